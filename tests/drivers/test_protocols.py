"""The recipe for a new protocol, as docs/design.md gives it."""

import os
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import croupier_drivers
import croupier_sim
from croupier_drivers.prose import is_text
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim.network.serial_ports import SerialServer
from croupier_sim.shoes import SHOES
from tests.setup.helpers import repeating
from tests.simulators.helpers import ROOT, croupier, json_lines

TOY_PROTOCOL = """
from croupier_core.cards import DECK
from croupier_core.reports import Drawn, Unreadable
from croupier_drivers.frames import Frame, Noise, ShoeProtocol

REPORTS = {0x80 + number: Drawn(card) for number, card in enumerate(DECK)} | {0xFE: Unreadable()}

class ToyDecoder:
    def __init__(self, options):
        pass

    def feed(self, data):
        return [
            Frame(bytes([b]), (REPORTS[b],)) if b in REPORTS else Noise(bytes([b]), "no card")
            for b in data
        ]

PROTOCOL = ShoeProtocol(name="toy", device="plaything", baudrate=2400, decoder=ToyDecoder)
"""
TOY_SHOE = """
from croupier_core.cards import DECK
from croupier_sim.shoes.card_reader import CardReader

class ToyShoe(CardReader):
    protocol = "toy"
    baudrate = 2400

    def _message(self, card, hand, index):
        return bytes([0x80 + DECK.index(card)])

    def _failed_read(self):
        return bytes([0xFE])
"""


@pytest.fixture
def with_toy(tmp_path):
    """Gives a command line whose packages have two more files, and no other change."""
    for package in (croupier_drivers, croupier_sim):
        shutil.copytree(Path(package.__file__).parent, tmp_path / package.__name__)
    (tmp_path / "croupier_drivers/protocols/toy.py").write_text(TOY_PROTOCOL)
    (tmp_path / "croupier_sim/shoes/toy.py").write_text(TOY_SHOE)
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "COLUMNS": "400"}

    def run(*arguments):
        ran = croupier(*arguments, cwd=tmp_path, env=environment)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    return run


@pytest.mark.slow
def test_a_declared_protocol_is_offered_guessed_and_examined(with_toy, tmp_path):
    assert "toy (plaything)" in with_toy("init", "--help")
    with SerialServer() as shoe, repeating(lambda: shoe.write(b"\x81")):
        with_toy("init", "table.toml", "--port", shoe.port, "--supervisor", "Mei", "--pin", "2468")
        assert tomllib.loads((tmp_path / "table.toml").read_text())["shoe"]["protocol"] == "toy"
        assert "Valid frames: toy, at 2400 baud" in with_toy("doctor", "table.toml")


@pytest.mark.slow
def test_a_declared_protocol_deals_at_a_simulated_table(with_toy, tmp_path):
    (tmp_path / "coup").write_text("set protocol toy\ndeal 9S 3D KH 4C\nexpect cards 9S 3D KH 4C")
    published = json_lines(with_toy("sim", "table", "--scenario", "coup"))[-1]["value"]
    assert published["winner"] == "player"


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_each_protocol_has_a_simulated_shoe_and_a_row_in_the_manual(protocol):
    shoe = SHOES[protocol.name]
    assert (shoe.baudrate, shoe.leads) == (protocol.baudrate, protocol.leads)
    row = rf"(?m)^\| `{protocol.name}` \|.*\| {protocol.baudrate} \|"
    assert re.search(row, (ROOT / "docs/shoes.md").read_text())


@pytest.mark.parametrize("mark", [each.card_mark for each in PROTOCOLS.values() if each.card_mark])
@given(before=st.binary(max_size=250), after=st.binary())
def test_a_card_mark_is_only_a_short_cut(mark, before, after):
    def printable(data):
        return bytes(32 + byte % 95 for byte in data)

    assert not is_text(printable(before) + mark + printable(after) + b"\n")
