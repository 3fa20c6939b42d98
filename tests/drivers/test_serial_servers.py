"""A serial server's own words are not the shoe's."""

import os
import socket
import termios
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from croupier_core.cards import Card
from croupier_core.reports import Drawn, Unreadable
from croupier_drivers.codes import PRESETS, CodeTable
from croupier_drivers.connection import PortError, connect
from croupier_drivers.connection.greeting import WithoutGreeting
from croupier_drivers.probe import Probe, probe
from croupier_sim.network.serial_ports import PseudoTerminal
from tests.drivers.helpers import deal, reports_of, wait_for
from tests.ser2net import DEBIAN_BANNER, Ser2net

BOTH = pytest.mark.parametrize("mode", ["socket", "rfc2217"])


@pytest.fixture
def shoe():
    with PseudoTerminal() as shoe:
        yield shoe


@pytest.fixture
def ser2net(tmp_path, shoe):
    with ExitStack() as servers:
        yield lambda *how: servers.enter_context(Ser2net(tmp_path, shoe.port, *how))


def address(server):
    return f"socket://127.0.0.1:{server.getsockname()[1]}"


@pytest.mark.parametrize("mode", ["socket", "rfc2217", "telnet"])
@pytest.mark.parametrize("name", ["angel-eye", "bee-tek", "bee-tek-star", "three-digit"])
def test_debians_banner_is_neither_a_card_nor_noise(shoe, ser2net, link_to, mode, name):
    sent = b"".join(deal(name, 2)[0])
    seen = link_to(ser2net(mode).url, name)
    assert shoe.wait_connected()
    shoe.write(sent)
    wait_for(lambda: len(seen.reports()) >= len(reports_of(name, sent)))
    assert (seen.reports(), seen.states(), seen.noise) == (reports_of(name, sent), ["ok"], [])
    assert not shoe.host_transmitted


@pytest.mark.parametrize(
    "banner",
    [
        DEBIAN_BANNER,
        r"Welcome\r\n---\r\nshoe-server-1\r\nCasino reader, table 4\r\n",
        r"==========\r\n* Table 036 *\r\n\r\nAuthorised use only.\r\n==========\r\n",
        r"欢迎\r\n四号桌 036\r\n",
    ],
)
@pytest.mark.parametrize("unknown", [b"999", b"NOREAD", b"No Read", b"A1010", b"04 A1 B2", b"xyz"])
def test_an_unknown_code_straight_after_any_banner_is_a_card(
    shoe, ser2net, link_to, banner, unknown
):
    seen = link_to(ser2net("socket", banner).url, "three-digit")
    assert shoe.wait_connected()
    shoe.write(unknown + b"\r036\r")
    wait_for(lambda: Drawn("9S") in seen.reports())
    assert seen.reports() == [Unreadable(), Drawn("9S")]


def test_an_unknown_tag_with_words_in_it_is_a_card(server, link_to):
    codes = CodeTable({"Card UID: 04 A1 B2 C3": Card("9S")})
    seen = link_to(address(server), "three-digit", codes=codes)
    with server.accept()[0] as host:
        host.sendall(b"Reader ready\r\nCard UID: 04 A1 B2 77\r\nCard UID: 04 A1 B2 C3\r\n")
        wait_for(lambda: Drawn("9S") in seen.reports())
    assert seen.reports() == [Unreadable(), Drawn("9S")]


@pytest.mark.parametrize(
    ("first", "then", "cards"),
    [
        (b"", b"Arduino reader is ready\r\nv2 by us\r\n036\r", [Drawn("9S")]),
        (b"", b"Joker\r036\r", [Unreadable(), Drawn("9S")]),
        (b"Welcome\r\n", b"Nothing was decoded\r036\r", [Unreadable(), Drawn("9S")]),
    ],
)
def test_after_a_pause_only_a_first_sentence_is_a_greeting(server, first, then, cards):
    codes = PRESETS["three-digit"]
    with closing(connect(address(server), 9600, codes)) as connection, server.accept()[0] as host:
        host.sendall(first)
        assert connection.read() == b""
        host.sendall(then)
        assert reports_of("three-digit", connection.read()) == cards


def test_a_code_that_follows_a_banner_without_a_line_end_is_a_card():
    reads = iter([b"Welcome to table four ", b"036\r"])
    line = WithoutGreeting(SimpleNamespace(read=reads.__next__), "port", PRESETS["three-digit"])
    assert reports_of("three-digit", line.read()) == [Unreadable()]


def test_a_banner_that_comes_a_byte_at_a_time(server, link_to):
    seen = link_to(address(server), "three-digit")
    with server.accept()[0] as host:
        host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in b"\r\nNPort 5110 port 001 is ready\r\n036\r":
            host.send(bytes([byte]))
        wait_for(seen.reports)
    assert seen.reports() == [Drawn("9S")]


def test_words_among_cards_are_a_failed_read_unless_the_server_then_hangs_up(server, link_to):
    seen = link_to(address(server), "three-digit")
    with server.accept()[0] as host:
        for count, line in enumerate((b"036\r", b"Nothing decoded here\r\n", b"009\r"), 1):
            host.sendall(line)
            wait_for(lambda count=count: len(seen.frames) == count)
        server.close()
        host.sendall(b"kicked off, new user is coming\r\n")
    wait_for(lambda: "down" in seen.states())
    assert seen.reports() == [Drawn("9S"), Unreadable(), Drawn("3D")]
    assert seen.health[1].fault.code == "server-busy"


@BOTH
def test_a_port_in_use_is_named_at_every_retry_and_taken_when_free(
    shoe, ser2net, link_to, mode, monkeypatch
):
    tries = []
    monkeypatch.setattr("croupier_drivers.link.RETRY_SECONDS", 0.01)
    monkeypatch.setattr(
        "croupier_drivers.link.connect", lambda *to: tries.append(1) or connect(*to)
    )
    server = ser2net(mode)
    with server.client():
        seen = link_to(server.url, "three-digit")
        wait_for(lambda: len(tries) > 5)
        assert seen.fault().english("fault") == (
            f"{server.url} is in use by another program, and says: Port already in use. "
            "Disconnect that program."
        )
        assert seen.states().count("down") == 1
        assert "in use by another program" in probe(server.url, 20).detail
    wait_for(lambda: not seen.fault())
    assert shoe.wait_connected()
    shoe.write(b"036\r")
    wait_for(seen.reports)
    assert seen.reports() == [Drawn("9S")]


@BOTH
def test_a_server_that_cannot_open_its_device_says_so(shoe, ser2net, link_to, mode):
    shoe.unplug()
    seen = link_to(ser2net(mode).url, "three-digit")
    wait_for(seen.fault)
    assert "cannot open its serial port, and says: Device open failure" in seen.fault().english(
        "fault"
    )
    assert not seen.frames


@pytest.mark.parametrize(
    ("words", "hangs_up", "said"),
    [
        (b"Access denied.\r\n", True, "hung up after saying: Access denied. Check"),
        (b"Too many clients", True, "in use by another program"),
        (b"\r\nNPort 5110\r\nPassword: ", False, "asks for a sign-in"),
    ],
)
def test_another_servers_refusal_is_named(server, words, hangs_up, said):
    with closing(connect(address(server), 9600)) as connection, server.accept()[0] as host:
        host.sendall(words)
        if hangs_up:
            host.close()
        with pytest.raises(PortError, match=said):
            connection.read()


def test_rfc2217_sets_a_pseudo_terminals_rate_and_carries_every_byte(shoe, ser2net):
    with closing(connect(ser2net("rfc2217").url, 19200)) as connection:
        terminal = os.open(shoe.port, os.O_RDONLY | os.O_NOCTTY)
        speed = termios.tcgetattr(terminal)[4]
        os.close(terminal)
        sent, heard = bytes(range(256)) + b"\xff\xff\r\0\r\n", b""
        shoe.write(sent)
        while len(heard) < len(sent):
            heard += connection.read()
    assert (speed, heard) == (termios.B19200, sent)


@pytest.mark.parametrize("mode", ["socket", "telnet"])
def test_rfc2217_to_a_server_without_it_is_named_and_sends_the_shoe_nothing(shoe, ser2net, mode):
    with pytest.raises(PortError, match="does not speak RFC 2217"):
        connect(ser2net(mode).url.replace("socket", "rfc2217"), 9600)
    assert not shoe.host_transmitted


def test_guessing_the_protocol_is_not_misled_by_a_banner(shoe, ser2net):
    with closing(Probe(ser2net("socket").url)) as line:
        line.step()
        assert shoe.wait_connected()
        shoe.write(b"036\r")
        wait_for(lambda: line.step().stage == "frames")
    assert line.sample == b"036\r"
