"""A port has one reader, and a name that leads to one adapter."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from serial.tools.list_ports_common import ListPortInfo

from croupier.cli.ports import ports
from croupier_drivers.connection import PortError, connect
from croupier_drivers.ports import list_ports, stable_name
from croupier_sim.network.serial_ports import PseudoTerminal
from tests.drivers.helpers import run, wait_for
from tests.programs import program

NOBODY = 65534


@pytest.fixture
def shoe():
    with PseudoTerminal() as shoe:
        Path(shoe.port).chmod(0o666)
        yield shoe


def opened_by_another(port):
    """What a program is told that asks for no lock. Root would be let in."""
    user = {"user": NOBODY} if os.geteuid() == 0 else {}
    command = ["head", "--bytes=0", os.path.realpath(port)]
    return subprocess.run(command, capture_output=True, text=True, env={}, **user).stderr or "open"


def test_no_other_program_can_open_the_port_until_it_is_closed(shoe):
    with closing(connect(shoe.port, 9600)):
        assert "Device or resource busy" in opened_by_another(shoe.port)
    assert opened_by_another(shoe.port) == "open"


def test_a_pseudo_terminal_is_free_again_after_its_holder_is_killed(shoe):
    script = "import sys; from croupier_drivers.connection import connect\n"
    script += "held = connect(sys.argv[1], 9600); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, shoe.port], **pipes) as holder:
        holder.stdout.readline()
        assert "busy" in opened_by_another(shoe.port)
        holder.kill()
        wait_for(lambda: opened_by_another(shoe.port) == "open")


def test_a_program_that_opened_the_port_first_is_named(shoe, link_to):
    with subprocess.Popen(["cat", shoe.port], stdout=subprocess.DEVNULL) as other:
        try:
            assert shoe.wait_connected()
            seen = link_to(shoe.port)
            wait_for(lambda: seen.health)
            assert f"is busy: cat ({other.pid}) has it open" in seen.fault().english("fault")
        finally:
            other.kill()
    wait_for(lambda: not seen.fault())


def test_the_program_that_made_a_pseudo_terminal_may_keep_it_open(tmp_path):
    ends = [f"pty,raw,echo=0,link={tmp_path / end}" for end in ("shoe", "table")]
    with subprocess.Popen([program("socat"), *ends]) as socat:
        try:
            wait_for((tmp_path / "table").exists)
            with closing(connect(str(tmp_path / "table"), 9600)) as connection:
                (tmp_path / "shoe").write_bytes(b"\x05")
                wait_for(lambda: connection.read() == b"\x05")
        finally:
            socat.kill()


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """Names adapters as udev does: of two that claim one name, the later has it."""
    adapters = []
    monkeypatch.setattr("croupier_drivers.ports.NAMES", tmp_path)
    monkeypatch.setattr("croupier_drivers.ports.comports", lambda: adapters)

    def plug_in(serial_number, socket, interface=0):
        port = ListPortInfo(str(tmp_path / f"ttyUSB{len(adapters)}"))
        port.vid, port.pid, port.serial_number = 0x1A86, 0x7523, serial_number
        port.location, port.description = f"{socket}:1.{interface}", "USB Serial"
        adapters.append(port)
        for name in (f"by-id/usb-{serial_number}-if{interface}", f"by-path/{port.location}"):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).unlink(missing_ok=True)
            (tmp_path / name).symlink_to(port.device)

    return plug_in


@pytest.mark.parametrize(
    ("adapters", "names"),
    [
        ([("A1", "1-1"), ("B2", "1-2")], ["by-id/usb-A1-if0", "by-id/usb-B2-if0"]),
        ([("A1", "1-1", 0), ("A1", "1-1", 1)], ["by-id/usb-A1-if0", "by-id/usb-A1-if1"]),
        ([(None, "1-1"), (None, "1-2")], ["by-path/1-1:1.0", "by-path/1-2:1.0"]),
        ([("A1", "1-1"), ("A1", "1-2")], ["by-path/1-1:1.0", "by-path/1-2:1.0"]),
        ([(None, "1-1")], ["by-path/1-1:1.0"]),
        ([("0001", "1-1")], ["by-path/1-1:1.0"]),
    ],
    ids=["numbered", "two-ports", "no-numbers", "clones", "one-with-no-number", "makers-default"],
)
def test_only_a_name_that_no_other_adapter_can_claim_is_offered(tmp_path, plug_in, adapters, names):
    for adapter in adapters:
        plug_in(*adapter)
    assert [port.name for port in list_ports()] == [str(tmp_path / name) for name in names]
    assert stable_name(str(tmp_path / "ttyUSB0")) == str(tmp_path / names[0])
    listed = run(ports)
    assert listed.stdout.startswith(f"{tmp_path / names[0]}  USB Serial  (now {tmp_path}/ttyUSB0)")
    assert ("Keep it in that socket" in listed.stderr) == names[0].startswith("by-path")


def test_a_name_that_may_be_another_tables_shoe_is_not_opened(tmp_path, plug_in):
    name = str(tmp_path / "by-id" / "usb-None-if0")
    plug_in(None, "1-1")
    with pytest.raises(PortError, match="is missing"):  # It got as far as opening the device.
        connect(name, 9600)
    plug_in(None, "1-2")
    with pytest.raises(PortError, match=r"Two adapters share the name .* by-path"):
        connect(name, 9600)


def test_no_ports(plug_in):
    assert "No serial ports" in run(ports).stderr
    assert stable_name("COM3") == "COM3"
