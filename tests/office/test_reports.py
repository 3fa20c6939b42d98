"""The gaming day's figures, on each database."""

import csv
import io
import json
from collections import Counter

import pytest

from croupier.office import review, sheets
from croupier.office.days import read_date
from tests.audit.helpers import (
    BANKER_WINS,
    PLAYER_WINS,
    TIE,
    an_evening,
    corrects,
    plays,
    sheet,
)
from tests.audit.random_play import TABLES, Evening
from tests.audit.released_tables import NAMES, UpgradedTable, copy_of
from tests.office.helpers import Bookkeeper, figures
from tests.table.french import French

PLAY = ("coups", "staked", "returned", "win")
OF_PLAY = ("settlement", "resettlement", "closed-account", "commission", "cagnotte")
NEXT_DAY = "2027-01-16"


def test_an_evening_by_table_dealer_seat_and_wager(tabletop, bookkeeper):
    bookkeeper.reads(an_evening(tabletop(betting="terminals")))

    whole = (3, 3500, 1950 + 3900 + 1800, -4150)
    assert figures(bookkeeper.report(), *PLAY) == {"t1": whole}
    assert figures(bookkeeper.report("dealer"), *PLAY) == {"Mei": whole}
    assert figures(bookkeeper.report("hour"), *PLAY) == {"2027-01-15T08:00:00.000Z": whole}
    assert figures(bookkeeper.report("seat"), *PLAY) == {
        "seat-1": (3, 3200, 7650, -4450),
        "seat-2": (1, 300, 0, 300),
    }
    # The edges of eight decks are 1.0579%, 1.2351% and 14.3596%.
    assert figures(bookkeeper.report("wager"), *PLAY, "commission", "theoretical_win") == {
        "banker": (2, 3000, 5850, -2850, 150, 32),
        "player": (1, 300, 0, 300, 0, 4),
        "tie": (1, 200, 1800, -1600, 0, 29),
    }
    assert figures(bookkeeper.report(), "voids", "corrections") == {"t1": (1, 1)}
    assert [row.figures["coups"] for row in bookkeeper.whole_report("seat").totals] == [3]


@pytest.mark.parametrize("timing", ["immediate", "deferred"])
def test_pushes_count_but_not_cancelled_or_void_bets(tabletop, bookkeeper, timing):
    table = tabletop(betting="terminals", commission_timing=timing)
    plays(table, BANKER_WINS, banker=1000)
    table.does("open_betting")
    table.command("cancel_bet", "seat-2", coup=2, bet=table.bets("tie", 700, "seat-2")["id"])
    table.bets("player", 500)
    table.deals(TIE)
    plays(table, PLAYER_WINS, banker=100, player=100, tie=100)
    assert table.command("void", coup=3, revision=1, **table.signature())["ok"]
    bookkeeper.reads(table)
    assert figures(bookkeeper.report("seat"), *PLAY) == {"seat-1": (2, 1500, 2450, -950)}
    assert set(bookkeeper.report("wager")) == {"banker", "player"}


def test_a_correction_belongs_to_whoever_dealt_the_coup(tabletop, bookkeeper):
    table = tabletop(betting="terminals")
    plays(table, PLAYER_WINS, player=100)
    table.hands_over("Mei")
    plays(table, PLAYER_WINS, player=1000)
    bookkeeper.reads(table)
    table.hands_over("Ana")
    corrects(table, 2, "2S 5H", "4D 4H")
    table.does("call_supervisor")
    bookkeeper.reads(table)
    assert figures(bookkeeper.report("dealer"), "win", "corrections", "holds") == {
        None: (-100, 0, 0),
        "Mei": (1000, 1, 0),
        "Ana": (0, 0, 1),
    }


def test_a_correction_after_the_days_end_leaves_that_day_as_it_closed(tabletop, bookkeeper):
    table = tabletop(betting="terminals")
    plays(table, PLAYER_WINS, player=1000)
    table.clock_offset += 24 * 3600
    plays(table, PLAYER_WINS, player=300)
    corrects(table, 1, "2S 5H", "4D 4H")
    bookkeeper.reads(table)

    shown = (*PLAY, "corrections", "win_from_earlier_days", "win_changed_later")
    for by, name in (("table", "t1"), ("dealer", None)):
        closed, today = bookkeeper.report(by), bookkeeper.report(by, NEXT_DAY)
        assert figures(closed, *shown) == {name: (1, 1000, 2000, -1000, 0, 0, 2000)}
        assert figures(today, *shown) == {name: (1, 300, 600, -300, 1, 2000, 0)}
    for day in ("2027-01-15", NEXT_DAY):
        report = bookkeeper.whole_report(day=day)
        assert [(e.coup, e.dealt_on, e.corrected_on, e.change) for e in report.late] == [
            (1, "2027-01-15", NEXT_DAY, 2000)
        ]
        told = list(sheets.as_lines(report, bookkeeper.calendar))[-1]
        assert told.endswith(f"was corrected on {NEXT_DAY}. That changes the win by +20.00 USD.")


def test_drop_and_credit_outstanding_at_each_days_end(tabletop, bookkeeper):
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(5000, "seat-1", "seat-2")
    plays(table, PLAYER_WINS, player=1000, banker=200)
    table.does("open_betting")
    table.bets("player", 400)
    table.buys_in(100, "seat-3")  # a stake that stands is still the player's
    table.clock_offset += 24 * 3600
    table.deals(BANKER_WINS)
    table.command("cash_out", seat="seat-2")
    table.command("adjust_credit", seat="seat-3", amount=-100, **table.signature())
    bookkeeper.reads(table)

    cash = ("drop", "cash_outs", "credit_adjusted", "credit_outstanding")
    assert figures(bookkeeper.report(), *cash) == {"t1": (10_100, 0, 0, 10_900)}
    assert figures(bookkeeper.report("seat", NEXT_DAY), *cash) == {
        "seat-1": (0, 0, 0, 5600),
        "seat-2": (0, 4800, 0, 0),
        "seat-3": (0, 0, -100, 0),
    }
    assert figures(bookkeeper.report(day="2027-03-01"), *cash) == {"t1": (0, 0, 0, 5600)}
    assert bookkeeper.report(day="2027-01-14") == {}


def test_credit_outstanding_is_the_latest_though_the_clock_was_set_back(tabletop, bookkeeper):
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(5000)
    table.clock_offset -= 600
    table.command("cash_out", seat="seat-1")
    table.buys_in(700)
    bookkeeper.reads(table)
    assert bookkeeper.report()["t1"]["credit_outstanding"] == 700


def test_play_by_a_clock_that_was_never_set_can_be_reported(tabletop, bookkeeper):
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(5000)
    table.clock_offset = 30_000
    plays(table, PLAYER_WINS, banker=100)
    bookkeeper.reads(table)
    assert bookkeeper.report(day=str(read_date("1970-01-01")))["t1"]["win"] == 100
    assert bookkeeper.report()["t1"]["credit_outstanding"] == 5000


def test_the_largest_stakes_add_up_exactly(tabletop, bookkeeper):
    stake = 10**12 - 1
    table = tabletop(betting="terminals", sections={"wagers": {"tie": {"max": stake}}})
    for _ in range(3):
        plays(table, TIE, tie=stake)
    bookkeeper.reads(table)
    assert figures(bookkeeper.report(), *PLAY) == {"t1": (3, 3 * stake, 27 * stake, -24 * stake)}


def test_an_outcome_that_is_taken_back_is_no_coup_and_no_rewriting(tabletop, bookkeeper):
    table = tabletop("results")
    table.does("enter_result", winner="player")
    table.does("cut_card")
    table.does("enter_result", winner="player")
    bookkeeper.reads(table)
    table.does("undo_result")
    bookkeeper.reads(table)
    table.does("enter_result", winner="banker")
    bookkeeper.reads(table)
    assert figures(bookkeeper.report(), "coups", "voids") == {"t1": (2, 1)}
    assert bookkeeper.query(review.latest_breaks) == []


def test_the_pace_leaves_out_long_pauses(tabletop, bookkeeper):
    table = tabletop()
    for seconds in (0, 40, 50, 3000, 45):
        table.clock_offset += seconds
        table.deals(TIE)
        bookkeeper.reads(table)
    assert bookkeeper.report()["t1"]["coups_per_hour"] == 80


def test_in_a_french_game_the_house_wins_the_cagnotte(tabletop, bookkeeper):
    table = French(tabletop("bee-tek", game="chemin-de-fer", betting="terminals"))
    table.does("new_shoe", join=True)
    table.says("post_bank", "seat-1", amount=5000)
    table.stakes(("seat-2", "player", 1000))
    for cards in (TIE, "8S 9D KS QC"):  # the stake stays up
        table.plays(cards, "natural")
        table.does("confirm")
    bookkeeper.reads(table)
    assert figures(bookkeeper.report(), "coups", "win", "commission") == {"t1": (2, 50, 50)}
    assert figures(bookkeeper.report("wager"), *PLAY) == {
        "bank": (1, 1000, 1950, -950),
        "player": (1, 1000, 0, 1000),
    }


@pytest.mark.parametrize(("banker", "staked"), [("8H QC", 1000), ("9H QC", 2000)])
def test_carried_stakes_count_again_only_if_a_late_correction_pays_them(
    tabletop, bookkeeper, banker, staked
):
    table = French(tabletop("bee-tek", game="chemin-de-fer", betting="terminals"))
    table.does("new_shoe", join=True)
    table.says("post_bank", "seat-1", amount=5000)
    table.stakes(("seat-2", "player", 1000))
    for cards in (TIE, "8S 9D KS QC"):
        table.plays(cards, "natural")
        table.does("confirm")
    table.corrects(1, player="8S KS", banker=banker)
    bookkeeper.reads(table)
    assert figures(bookkeeper.report("wager"), "staked", "win")["player"] == (staked, staked)


def test_currencies_are_never_added_together(tabletop, bookkeeper):
    for name, money in (("t1", {}), ("t2", {"currency": "KRW", "minor_digits": 0})):
        table = tabletop(betting="terminals", **money)
        plays(table, PLAYER_WINS, banker=1250)
        bookkeeper.reads(table, name)
    report = bookkeeper.whole_report("wager")
    rows = list(csv.DictReader(io.StringIO(sheets.as_csv(report))))
    assert [(row["currency"], row["win"]) for row in rows] == [("KRW", "1250"), ("USD", "12.50")]
    assert [row.currency for row in report.totals] == ["KRW", "USD"]


@pytest.mark.parametrize("name", ["=HYPERLINK(1)", "'); DROP TABLE totals; --", '龍 "x", %s'])
def test_a_dealers_name_stays_text(tabletop, bookkeeper, name):
    table = tabletop()
    table.hands_over(name)
    table.deals(TIE)
    bookkeeper.reads(table)
    report = bookkeeper.whole_report("dealer")
    assert [json.loads(line)["dealer"] for line in sheets.as_json(report)] == [name]
    (row,) = csv.DictReader(io.StringIO(sheets.as_csv(report)))
    assert row["dealer"] == ("'" + name if name[0] == "=" else name)


def test_moving_the_days_start_regroups_what_was_read_before(tabletop, tmp_path, archive_url):
    table = tabletop()

    def coups(day_starts, *, dealing):
        with Bookkeeper(tmp_path, archive_url, day_starts=day_starts) as office:
            if dealing:
                table.deals(TIE)
                table.clock_offset += 3600
                office.reads(table)
            days = [office.report(day=day) for day in ("2027-01-14", "2027-01-15")]
            return [day["t1"]["coups"] if day else 0 for day in days]

    assert coups("06:00", dealing=True) == [0, 1]
    assert coups("09:00", dealing=False) == [1, 0]
    assert coups("09:00", dealing=True) == [1, 1]
    assert coups("11:00", dealing=True) == [3, 0]
    assert coups("09:00", dealing=False) == [1, 2]
    assert coups("06:00", dealing=True) == [0, 4]


def test_a_report_names_each_table_that_may_have_more_of_its_day(tabletop, bookkeeper):
    table, day = tabletop(), "2020-09-13"
    table.crash()
    for path in table.folder.glob("t1.db*"):
        path.unlink()
    table.clock_offset = 1_600_000_000
    table.start()
    bookkeeper.reads(table)
    report = bookkeeper.whole_report(day=day)
    (caution,) = sheets.cautions(report, bookkeeper.calendar)
    assert report.closed
    assert "lacks any play at t1 after 2020-09-13 12:43" in caution
    table.clock_offset += 24 * 3600
    bookkeeper.reads(table)
    assert bookkeeper.whole_report(day=day).awaited == {}


@pytest.fixture
def on_sqlite(tmp_path):
    with Bookkeeper(tmp_path, "sqlite:///floor.db") as made:
        yield made


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_play_under_the_first_release_is_reported(name, tmp_path, on_sqlite, quick_pins):
    copy_of(name, tmp_path)
    table = UpgradedTable(name, tmp_path)
    assert [on_sqlite.reads(table), on_sqlite.reads(table)] == [None, None]
    assert on_sqlite.query(review.latest_breaks) == []
    table.crash()

    old = {kind: list(csv.DictReader(rows)) for kind, rows in table.recorded["sheets"].items()}
    stand = [row for row in old["results"] if row["latest"] == "yes" and row["status"] != "void"]
    assert sum(row["coups"] for row in on_sqlite.report().values()) == len(stand)
    staked = Counter()
    for bet in old["bets"]:
        if bet["status"] in ("final", "corrected"):
            staked[bet["wager"]] += int(bet["stake"])
    wagers = on_sqlite.report("wager")
    assert {name: row["staked"] for name, row in wagers.items() if name != "bank"} == staked


@pytest.mark.slow
@pytest.mark.parametrize("game", TABLES)
def test_after_any_play_the_win_is_what_the_books_say(tabletop, on_sqlite, game):
    table = tabletop("bee-tek", game=game, burn=1, money="cashier", **TABLES[game])
    evening = Evening(table, seed=1)
    del evening._doings[evening.changes_source]
    table.buys_in(20_000, *table.settings.clients.terminals)
    while evening.settlements < 12:
        for _ in range(300):
            evening.step()
        assert on_sqlite.reads(table) is None

    assert on_sqlite.query(review.latest_breaks) == []
    now, (row,) = table.journal.recover(), on_sqlite.report().values()
    moved = sheet(table, "movements")
    taken = sum(
        int(each["amount"]) * ((each["to"] == account) - (each["from"] == account))
        for account in ("house", "cagnotte")
        for each in moved
        if each["cause"] in OF_PLAY
    )
    assert row["win"] == taken + sum(now.debts.values())
    in_play = now.books.balances.get("stakes", 0)
    banked = sum(now.bank.funds.values()) if now.bank else 0
    assert row["credit_outstanding"] == sum(dict(now.books.credits()).values()) + in_play + banked
