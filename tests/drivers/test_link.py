import errno
import os
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
import serial
from serial.rfc2217 import PortManager

from croupier_core.phrases import Phrase
from croupier_drivers.connection import PortError, connect
from croupier_drivers.link import check_port
from croupier_sim.network.serial_ports import PseudoTerminal, SerialServer
from tests.drivers.helpers import deal, decoder_for, wait_for

SENT = deal("angel-eye", 2)[0]
FRAMES = decoder_for("angel-eye").feed(b"".join(SENT))


@pytest.fixture(params=[SerialServer, PseudoTerminal])
def far_end(request):
    with request.param() as far_end:
        yield far_end


def test_the_shoe_may_start_late_die_and_come_back(far_end, link_to):
    far_end.unplug()
    seen = link_to(far_end.port)
    wait_for(lambda: seen.health)
    code = "server-refused" if "://" in far_end.port else "port-missing"
    assert seen.health[0].fault == Phrase(code, {"port": far_end.port})
    for copies, frames in ((SENT[:9], 3), (SENT[9:], len(FRAMES))):
        far_end.plug()
        assert far_end.wait_connected()
        far_end.write(b"".join(copies))
        wait_for(lambda frames=frames: len(seen.frames) == frames)
        assert seen.states()[-1] == "ok"
        far_end.unplug()
        wait_for(lambda: seen.states()[-1] == "down")
    assert seen.frames == FRAMES
    assert not far_end.host_transmitted


def test_a_wrong_baud_rate_is_named_once_until_a_good_frame(far_end, link_to):
    seen = link_to(far_end.port)
    assert far_end.wait_connected()
    far_end.write(b"\xff\xfc" + SENT[0] + b"\x98\xe6" * 200 + SENT[3])
    wait_for(lambda: len(seen.frames) == 2)
    assert seen.states() == ["ok", "garbled", "ok"]
    said = seen.health[1].fault.english("fault")
    assert "bytes received, no valid frames. Check the baud rate (now 9600)" in said
    assert sum(len(noise.raw) for noise in seen.noise) == 402


def test_a_busy_port_is_named_and_taken_when_free(link_to):
    with PseudoTerminal() as far_end:
        with serial.Serial(far_end.port, exclusive=True):
            seen = link_to(far_end.port)
            wait_for(lambda: seen.health)
            assert "is busy" in seen.health[0].fault.english("fault")
        wait_for(lambda: seen.states() == ["down", "ok"])
        seen.link.stop()
        assert not far_end.connected


def test_a_password_in_a_servers_address_is_never_repeated(link_to):
    with SerialServer() as far_end:
        far_end.unplug()
        seen = link_to(far_end.port.replace("://", "://admin:s3cret@"))
        wait_for(lambda: seen.health)
    assert seen.health[0].fault == Phrase("server-refused", {"port": far_end.port})
    with pytest.raises(ValueError, match=r"'socket://127\.0\.0\.1' is not"):
        check_port("socket://admin:s3cret@127.0.0.1")


def test_a_file_is_not_a_port(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file"):
        with pytest.raises(PortError, match="not a serial port"):
            connect(str(path), 9600)


def test_no_permission_names_the_group(monkeypatch, tmp_path):
    def refuse(*_):  # File modes do not stop root, who may be running the tests.
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        with pytest.raises(PortError, match=r"No permission .* dialout"):
            connect(str(tmp_path / "port"), 9600)


def test_opening_keeps_waiting_bytes():
    with PseudoTerminal() as far_end, serial.Serial(far_end.port) as idle:
        far_end.write(SENT[0])
        wait_for(lambda: idle.in_waiting == len(SENT[0]))
        with closing(connect(far_end.port, 4800)) as connection:
            assert connection.read() == SENT[0]


def test_a_server_that_sends_at_once_and_hangs_up_loses_nothing(server, link_to):
    seen = link_to(f"socket://127.0.0.1:{server.getsockname()[1]}")
    with server.accept()[0] as host:
        host.sendall(b"".join(SENT))
    wait_for(lambda: "down" in seen.states())
    assert seen.frames == FRAMES


def test_a_server_that_keeps_hanging_up_does_not_make_health_flap(server, link_to):
    seen = link_to(f"socket://127.0.0.1:{server.getsockname()[1]}")
    for _ in range(2):
        server.accept()[0].close()
    with server.accept()[0] as host:
        host.sendall(SENT[0])
        wait_for(lambda: seen.frames)
        assert seen.states() == ["ok", "down", "ok"]


def test_rfc2217_sets_the_baud_rate_and_loses_nothing(server, link_to):
    seen = link_to(f"rfc2217://127.0.0.1:{server.getsockname()[1]}")
    line = serial.serial_for_url("loop://", baudrate=300)
    to_shoe = []
    with server.accept()[0] as host:
        manager = PortManager(line, SimpleNamespace(write=host.sendall))
        host.sendall(b"".join(manager.escape(SENT[0])))
        host.settimeout(0.02)

        def negotiated():
            with suppress(TimeoutError):
                to_shoe.extend(manager.filter(host.recv(1024)))
            return seen.health

        wait_for(negotiated)
        host.sendall(b"".join(manager.escape(b"".join(SENT[3:]))))
    wait_for(lambda: "down" in seen.states())
    assert (seen.frames, line.baudrate, to_shoe) == (FRAMES, 9600, [])


@pytest.mark.parametrize(
    "port", ["COM3", "/dev/ttyUSB0", "socket://moxa:4001", "rfc2217://[::1]:7?ign_set_control"]
)
def test_well_formed_ports(port):
    assert check_port(port) is None


@pytest.mark.parametrize(
    "port",
    [
        *("", "a\0b", "tcp://moxa:4001", "socket:/moxa:4001", "socket://moxa", "socket://:4001"),
        *("socket://moxa:99999", "socket://moxa:x", "socket://a..b:1", "socket://[::1:1"),
    ],
)
def test_malformed_ports(port):
    with pytest.raises(ValueError, match="is not a"):
        check_port(port)
