import os
import socket
import termios
import threading
from contextlib import closing, contextmanager

import pytest

from croupier.cli.decode import decode
from croupier.cli.listen import listen
from croupier.errors import UserError
from croupier_core.cards import DECK
from croupier_drivers.codes import load_codes
from croupier_drivers.guess import Guess, guess_protocol
from croupier_drivers.probe import Probe, probe
from croupier_sim.network.serial_ports import PseudoTerminal, SerialServer
from tests.drivers.helpers import SHOES, deal, run, wait_for


@contextmanager
def serving(data):
    """A serial server that sends `data` to its first client and stays connected."""
    with SerialServer() as far_end:
        thread = threading.Thread(target=lambda: far_end.wait_connected() and far_end.write(data))
        thread.start()
        yield far_end.port
        thread.join()


@contextmanager
def serving_once(data):
    """Hangs up after `data`, which ends a command without a timer."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(20)

        def send():
            with server.accept()[0] as host:
                host.sendall(data)

        thread = threading.Thread(target=send)
        thread.start()
        yield f"socket://127.0.0.1:{server.getsockname()[1]}"
        thread.join()


def heard(capsys, data, **options):
    with serving_once(data) as port, pytest.raises(UserError, match="was lost"):
        listen(port, **options)
    return capsys.readouterr()


@pytest.mark.parametrize("name", SHOES)
def test_one_message_is_enough_to_guess(name):
    protocol, settings = SHOES[name]
    assert guess_protocol(b"\xff\r" + deal(name, 1)[0][0]) == Guess(protocol, settings.get("codes"))


@pytest.mark.parametrize(
    ("data", "protocol", "stage", "detail"),
    [
        (b"\x98\xe6" * 20, None, "bytes", "40 bytes received, no valid frames"),
        (b"*0D21D7\r\n", "angel-eye", "bytes", "look like bee-tek-star"),
        (b"*0D21D7\r\n", None, "frames", "bee-tek-star"),
        (b"04A1B2\r\n04A1B3\r\n", None, "frames", "--learn"),
    ],
)
def test_how_far_a_line_works(data, protocol, stage, detail):
    with serving_once(data) as port:
        finding = probe(port, 20, protocol)
    assert finding.stage == stage
    assert detail in finding.detail


def test_a_missing_port(tmp_path):
    assert probe(str(tmp_path / "shoe"), 0).stage == "closed"
    with pytest.raises(UserError, match="is missing"):
        run(listen, tmp_path / "shoe", "--save", tmp_path / "capture.hex")
    assert not (tmp_path / "capture.hex").exists()


def test_the_baud_rate_is_found():
    with PseudoTerminal() as far_end, closing(Probe(far_end.port)) as line:
        line.step()
        watcher, tried = os.open(far_end.port, os.O_RDONLY | os.O_NOCTTY), set()

        def draw():
            # A pty has no baud rate, so garble as a line would unless the host has set 19200.
            rate = termios.tcgetattr(watcher)[4]
            if rate not in tried:
                tried.add(rate)
                far_end.write(b"*0D21D7\r\n" if rate == termios.B19200 else b"\x98\xe6" * 70)
            return line.step().stage == "frames"

        wait_for(draw)
        os.close(watcher)
    assert (line.finding.baudrate, line.finding.guess) == (19200, Guess("bee-tek-star"))


@pytest.mark.parametrize("name", ["angel-eye", "bee-tek", "suit-letter"])
def test_faces_are_masked_unless_asked_for(capsys, name):
    sent, (coup,) = deal(name, 1)
    masked = heard(capsys, b"".join(sent))
    assert f"Valid frames: {SHOES[name][0]}" in masked.err
    assert masked.out.count("Card drawn") == len(coup.draws)
    words = set(masked.out.split())
    assert not words & {*DECK, coup.winner, "05"}
    shown = heard(capsys, b"".join(sent), faces=True)
    assert set(shown.out.split()) >= {*coup.player, *coup.banker}


@pytest.mark.parametrize("file", ["capture.hex", "capture.log", "capture.bin"])
def test_a_saved_capture_is_private_decodes_and_is_never_overwritten(capsys, tmp_path, file):
    path = tmp_path / file
    heard(capsys, b"".join(deal("angel-eye", 3)[0]), save=path)
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(UserError, match="File exists"):
        run(listen, tmp_path / "shoe", "--save", path)
    assert run(decode, path, "--protocol", "angel-eye").stdout.count("\n") == 3


def test_a_silent_line_says_so_when_time_is_up():
    with SerialServer() as far_end, pytest.raises(UserError, match="open but silent"):
        run(listen, far_end.port, "--seconds", 0)
    with SerialServer() as far_end:
        assert probe(far_end.port, 0).stage == "open"


def test_learning_survives_repeats_mistakes_and_an_interruption(capsys, tmp_path):
    path = tmp_path / "tags.csv"
    codes = ["=1+1", 'A,"B', *(f"04A1{number:02X}" for number in range(50))]
    scans = [codes[0], codes[0], codes[1], "NOREAD", codes[0], *codes[2:20]]
    assert "already AS" in heard(capsys, "\r\n".join([*scans, ""]).encode(), learn=path).err
    with serving("\r\n".join([*codes[20:], ""]).encode()) as port:
        result = run(listen, port, "--learn", path)
    assert result.stdout.startswith(f"Scan {DECK[20]}")
    assert load_codes("tags.csv", tmp_path).meanings == dict(zip(codes, DECK, strict=True))
    assert "\n'=1+1,AS\n" in path.read_text()


def test_learning_leaves_other_files_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match="not made by learning"):
        run(listen, tmp_path / "shoe", "--learn", tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"
