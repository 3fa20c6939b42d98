"""Whatever happens at a table, its journal verifies, and every tool can tell of it."""

import random
import re

import pytest

from croupier_core.cards import DECK
from tests.audit.helpers import croupier, journal, rechain, sheet, tamper
from tests.tabletop import SEATS

pytestmark = pytest.mark.usefixtures("quick_pins")

RARE = ("void", "new_shoe", "call_supervisor", "cut_card", "deal_by_hand", "pass_bank", "correct")
RULINGS = ("void", "resume", "rebuild", "rescan", "dispose_card", "deal_by_hand", "correct")
WAGERS = ("player", "banker", "tie", "banco", "right", "left", "a-cheval")
NATURALS = ("9S KH", "4D 4C", "8H QD")
TABLES = {
    "punto-banco": {"betting": "terminals", "commission_timing": "deferred", "deal": "squeeze"},
    "chemin-de-fer": {"betting": "terminals"},
    "banque": {"betting": "terminals"},
}


def acts(table, dice):
    """One thing that somebody might try. A refusal is as good as anything else."""
    state, roll = table.state, dice.random()
    if state["phase"] == "betting" and roll < 0.85:
        table.bets(dice.choice(WAGERS), dice.choice([100, 300, 1000]), dice.choice(SEATS))
    elif roll < (0.9 if state["prompt"]["action"] in ("draw", "burn") else 0.02):
        table.draws(dice.choice(DECK))
    elif roll > 0.96 and (last := state["last_result"]):
        hands = {hand: dice.choice(NATURALS).split() for hand in last["hands"]}
        fields = {"coup": last["coup"], "revision": last["revision"], **table.signature()}
        table.command("correct", hands=hands, **fields)
    elif state.get("bank") and not state["bank"]["holder"] and roll < 0.7:
        table.command("post_bank", dice.choice(SEATS), amount=1000, turn=state["bank"]["turn"])
    elif offers := state["offers"]:
        weights = [0.04 if offer["type"] in RARE else 1 for offer in offers]
        fields = dict(dice.choices(offers, weights)[0])
        kind = fields.pop("type")
        fields |= table.signature() if kind in RULINGS else {}
        fields |= {"card": dice.choice(DECK)} if kind == "enter_card" else {}
        table.command(kind, **fields)


def walk(tabletop, game):
    table, dice = tabletop("bee-tek", game=game, burn=1, **TABLES[game]), random.Random(0)
    for _ in range(400):
        acts(table, dice)
    return table


@pytest.mark.parametrize("game", TABLES)
def test_random_play_is_sound_and_accounted_for(tabletop, game):
    table = walk(tabletop, game)
    assert f"Results: {len(table.results)}." in journal("verify", table)
    assert len(sheet(table, "results")) == len(table.results) > 3
    report = journal("show", table, "--shoe", table.state["shoe"])
    assert re.search(r"Unaccounted +0\n", report)
    assert journal("export", table, "--coup", table.results[-1]["coup"])

    latest = {(m["client"], m["coup"]): m for m in table.settlements("cashier")}
    exported = sum(int(b["returned"]) for b in sheet(table, "bets") if b["revision"])
    assert exported == sum(bet["returned"] for m in latest.values() for bet in m["bets"])


def test_a_chemin_de_fer_coup_is_told_totalled_and_held_to_its_bank(tabletop):
    table = tabletop("bee-tek", game="chemin-de-fer", burn="none", betting="terminals")
    assert table.command("post_bank", "seat-1", amount=1000, turn=table.state["bank"]["turn"])["ok"]
    table.does("open_betting")
    assert table.bets("player", 600, "seat-2")["ok"]
    table.does("close_betting")
    table.draws("7S 9D KH KC")
    table.does("choose", choice="stand")
    assert "9D" not in journal("show", table, "--coup", 1)
    table.does("reveal", hand="banker")
    table.does("reveal", hand="player")
    table.does("confirm")

    assert "seat-1 holds a bank of 1170; cagnotte 30" in journal("show", table, "--coup", 1)
    assert "Cagnotte: 30" in journal("show", table, "--shoe", 1)
    moved = [(row["cause"], row["amount"]) for row in sheet(table, "transfers")]
    assert moved == [("posted", "-1000"), ("uncovered", "400")]
    journal("verify", table)

    path = table.settings.journal_path
    tamper(path, "UPDATE entries SET events = replace(events, ':1170,', ':1171,')")
    rechain(path)
    assert "the bank does not balance" in croupier("journal", "verify", path).out


def test_a_coup_that_was_adjusted_is_not_also_settled_again(tabletop):
    table = tabletop("manual", game="chemin-de-fer", betting="terminals")
    assert table.command("post_bank", "seat-1", amount=1000, turn=table.state["bank"]["turn"])["ok"]
    table.does("open_betting")
    assert table.bets("player", 1000, "seat-2")["ok"]
    table.rules("void")
    table.keys_in("2C")

    def correct(revision, player, banker):
        hands = {"player": player.split(), "banker": banker.split()}
        fields = {"coup": 1, "revision": revision, "hands": hands, **table.signature()}
        assert table.command("correct", **fields)["ok"]

    correct(1, "9S KH", "8H QD")
    table.does("undo_card")
    correct(2, "8H QD", "8S KH")
    assert sum(m["amount"] for m in table.on("client/seat-2") if m["type"] == "transfer") == 0
    journal("verify", table)
