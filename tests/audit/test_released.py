"""Journals written by released versions. Never rewrite one: add a new file for a new format.

Each holds a void and a correction, and stops in mid-coup with a bet of 200 standing.
"""

import shutil
from pathlib import Path

import pytest

from tests.audit.helpers import journal
from tests.tabletop import Tabletop

RELEASED = Path(__file__).with_name("released")
WON, LOST = {"player": "win"}, {"player": "lose"}
SIDES = ("right", "left")
RESULTS = {
    "punto-banco": [(1, "final", LOST), (2, "void", {}), (1, "corrected", WON)],
    "chemin-de-fer": [(1, "void", {}), (2, "final", WON), (2, "corrected", LOST)],
    "banque": [
        (1, "void", {}),
        (2, "final", dict.fromkeys(SIDES, "lose")),
        (2, "corrected", dict.fromkeys(SIDES, "win")),
    ],
}


@pytest.mark.parametrize(
    ("game", "hands", "seat", "bank"),
    [
        ("punto-banco", "4S / 8D", "seat-1", None),
        ("chemin-de-fer", "? / ?", "seat-3", 200),
        ("banque", "? / ? / ", "seat-2", 800),
    ],
)
def test_a_released_journal_opens_whole_and_play_goes_on(tmp_path, game, hands, seat, bank):
    shutil.copy(RELEASED / f"format-1-{game}.db", tmp_path / "t1.db")
    protocol = "lines" if bank else "angel-eye"
    table = Tabletop(tmp_path, protocol, game=game, betting="terminals")

    events = table.command("catch_up", since=0)["events"]
    results = [(e["coup"], e["status"], e["outcomes"]) for e in events if e["type"] == "result"]
    assert results == RESULTS[game]
    assert (table.hands, (table.state["bank"] or {}).get("amount")) == (hands, bank)

    table.rules("void", id="after-the-upgrade")

    assert table.settlements(seat)[0]["bets"][0]["returned"] == 200
    table.crash()
    assert "is sound" in journal("verify", table)
