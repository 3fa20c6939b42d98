"""Whatever happens at a table, its journal verifies, and every tool can tell of it."""

import random
import re

import pytest

from tests.audit.helpers import croupier, journal, rechain, row, sheet, tamper
from tests.audit.random_play import TABLES, Evening, acts, balances_of

pytestmark = pytest.mark.usefixtures("quick_pins")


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


def credit_outstanding(report, when):
    found = re.search(rf"Accounts at the {when}: (?:seats (-?\d+))?", report)
    return int(found[1] or 0) if found else 0


@pytest.mark.slow
@pytest.mark.parametrize("money", ["cashier", "wallet"])
@pytest.mark.parametrize("game", TABLES)
def test_random_play_with_money_balances_and_every_account_of_it_agrees(tabletop, game, money):
    table = tabletop("bee-tek", game=game, burn=1, money=money, **TABLES[game])
    evening = Evening(table, seed=1)
    for _ in range(20):
        evening.plays(200)
        if evening.settlements > 12:
            break
    now, movements, calls = (
        table.journal.recover(),
        sheet(table, "movements"),
        sheet(table, "calls"),
    )
    assert any(each["cause"] == "settlement" for each in movements)
    assert f"Movements: {len(movements)}." in journal("verify", table)
    assert balances_of(movements) == now.books.balances
    done = {call["transaction"]: int(call["net"]) for call in calls if call["outcome"] == "done"}
    rolled_back = {call["transaction"] for call in calls if call["outcome"] == "rolled-back"}
    assert done == {key: net for key, net in evening.taken.items() if key not in rolled_back}

    closing, by_shoe = 0, []
    for shoe in range(1, now.shoe.number + 1):
        report = journal("show", table, "--shoe", shoe)
        assert credit_outstanding(report, "opening") == closing
        closing = credit_outstanding(report, "closing")
        if "All seats" in report:
            *parts, total = map(int, row(report, "All seats"))
            assert sum(parts) == total == closing
        by_shoe += sheet(table, "movements", "--shoe", shoe)
    assert (closing, by_shoe) == (sum(dict(now.books.credits()).values()), movements)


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
    moved = [(each["cause"], each["amount"]) for each in sheet(table, "transfers")]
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
