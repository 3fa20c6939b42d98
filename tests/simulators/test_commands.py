"""`croupier sim`, as somebody else's software meets it."""

import json
import socket
import urllib.request
from urllib.parse import urlsplit

import pytest
import serial

from croupier_sim.camera import Felt
from croupier_sim.network.brokers import Address, BrokerProcess
from croupier_sim.network.client import Client
from croupier_sim.processes.children import Reaper
from tests.audit.helpers import croupier as in_process
from tests.simulators.helpers import croupier, hands, json_lines, running


def shoe_bytes(*options):
    with running("sim", "shoe", "--coups", 3, *options) as shoe:
        port = urlsplit(json.loads(shoe.stdout.readline())["port"]).port
        with socket.create_connection(("127.0.0.1", port), timeout=60) as line:
            return line.makefile("rb").read(), json_lines(shoe.stdout.read())


def test_a_shoe_alone_sends_the_coups_that_it_prints(tmp_path):
    sent, dealt = shoe_bytes("--seed", 5)
    (capture := tmp_path / "capture.bin").write_bytes(sent)
    decoded = json_lines(in_process("decode", capture, "--protocol", "angel-eye", "--json").out)
    assert len(decoded) == 3
    assert [(" ".join(c["player"]), " ".join(c["banker"])) for c in decoded] == [*map(hands, dealt)]


def test_a_shoe_on_a_pty_takes_verbs(tmp_path):
    options = ("--protocol", "lines", "--codes", "suit-letter", "--paced", "--verbs")
    with running("sim", "shoe", "--pty", tmp_path / "shoe", *options) as shoe:
        with serial.Serial(json.loads(shoe.stdout.readline())["port"], timeout=60) as line:
            print('{"verb": "draw", "args": ["9H", "KD"]}\nvoid', file=shoe.stdin, flush=True)
            assert line.read(10) == b"H09\r\nD13\r\n"
        drawn, void = (json.loads(shoe.stdout.readline()) for _ in range(2))
    assert drawn["ok"]
    assert "needs a controller" in void["error"]["message"]


def test_a_camera_alone_streams_the_deal():
    def picture():
        with urllib.request.urlopen(url, timeout=60) as stream:
            *_, length, _ = (stream.readline() for _ in range(4))
            return stream.read(int(length.split()[1]))

    with running("sim", "camera", "--verbs", "--speed", 100, "--deck", "studio") as camera:
        url = json.loads(camera.stdout.readline())["camera"]
        bare = picture()
        print("draw 9H", file=camera.stdin, flush=True)
        assert json.loads(camera.stdout.readline())["ok"]
        assert bare.startswith(b"\xff\xd8")
        studio = Felt(deck="studio")
        studio.place("player", "9H")
        assert picture() == studio.jpeg() != bare


def test_a_table_on_the_vendors_broker_takes_json_verbs_and_simulated_terminals(tmp_path):
    def ask(line):
        print(line, file=table.stdin, flush=True)
        return json.loads(table.stdout.readline())

    reaper = Reaper()
    broker = BrokerProcess("mosquitto", tmp_path, reaper)
    url, ready = broker.address.url, tmp_path / "ready.json"
    options = ("--mqtt", url, "--id", "t9", "--betting", "terminals", "--ready-file", ready)
    try:
        broker.start()
        with (
            running("sim", "table", *options) as table,
            running(
                "sim", "terminals", "--mqtt", url, "--table", "t9", "--coups", 1, "seat-2"
            ) as s,
        ):
            details = json.loads(table.stdout.readline())
            assert details == json.loads(ready.read_text())
            assert (details["mqtt"], details["prefix"]) == (url, "croupier/v1/t9/")
            vendor = Client(Address.parse(url), "t9", details["clients"]["dealer"])
            vendor.wait(lambda: vendor.connected)

            assert ask('{"id": 7, "verb": "open_betting"}') == {"id": 7, "ok": True, "value": 1}
            assert json.loads(s.stdout.readline())["ok"]
            dealt = ask('{"verb": "deal", "args": "tie"}')["value"]
            assert vendor.wait(lambda: vendor.messages("result")) == [dealt]
            assert json_lines(s.stdout.read())[-1]["type"] == "settlement"

            staff, pin = details["supervisor"].values()
            vendor.command("void", coup=1, revision=1, staff=staff, pin=pin, reason="test")
            vendor.close()
            for mistake in ("{", "[]", '{"verb": 1}', '{"verb": "deal", "cards": "9S"}', "dael"):
                assert ask(mistake)["error"]["code"] == "mistake"
            assert ask("bet seat-1 tie 100")["error"]["code"] == "refused"
            table.stdin.close()
            assert table.wait(60) == 0
    finally:
        broker.kill()
        reaper.close()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sim table --scenario absent.txt", "Cannot read absent.txt"),
        ("sim table --mqtt http://127.0.0.1", "looks like mqtt://"),
        ("demo --speed 0", "speed cannot be 0"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    done = croupier(*arguments.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
