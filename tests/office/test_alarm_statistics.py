"""The rules about seats and dealers. tests/benchmarks/alarms.py measures them at length."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from croupier.history.records import HoldRecord, RulingRecord
from croupier.messages import utc
from croupier.office.alarm_settings import AlarmsSection
from croupier.office.alarms import dealer_errors, winnings
from croupier.office.alarms.incidents import Rules
from croupier.office.alarms.wrong_pins import WrongPins
from croupier.office.archive.rows import Kept
from croupier_core.cards import parse_cards
from croupier_sim.rules.tableau import play_coup
from tests.office.fair_play import (
    CHEATS,
    FAIR,
    caught_at,
    coups,
    dealing,
    findings,
    record,
    table,
)

PLAYER_WINS, BANKER_WINS = (play_coup(parse_cards(c)) for c in ("4S 2H 5D 3C", "2H 4S 3C 5D"))
ON_PLAYER = {"seat": {"player": 100}}


def sums_after(*records):
    rules = Rules(AlarmsSection())
    for kept in records:
        rules.take(kept)
    return rules.reading.notes["seat", "t1/seat"].sums


@pytest.mark.slow
def test_fair_seats_raise_no_alarm_and_keep_within_the_bound_of_a_touchy_house():
    played = list(islice(table(FAIR, 1), 3000))
    assert list(findings(played, 3000)) == []
    touchy = list(findings(played, 3000, seat_false_alarm_coups=1000))
    assert 5 <= len(touchy) <= len(FAIR) * 3


@pytest.mark.slow
def test_every_measure_of_luck_averages_one_whatever_the_bets():
    totals, count = Counter(), 8000
    styles = {name: FAIR[name] for name in ("both hands", "hedged with side bets", "wild stakes")}
    for kept in islice(table(styles, 2), count):
        for seat, play in winnings.plays(kept.record):
            totals.update({(seat, n): getattr(play, n) / count for n in play._fields[1:]})
    assert list(totals.values()) == pytest.approx([1] * 9, abs=0.12)


@pytest.mark.parametrize(
    ("cheat", "within", "case"),
    [
        ("knows the first card", 60, "first-card"),
        ("knows it one coup in five, with twenty times more", 300, "first-card"),
        ("bets late on every coup", 45, None),
        ("bets late on one in twenty, with twenty times more", 1500, None),
        ("adds a late bet on one tie in three", 700, None),
    ],
)
def test_a_cheat_is_caught(cheat, within, case):
    _, said = next(findings(table({"seat": CHEATS[cheat]}, 3), within))
    assert (said.code, said.args["seat"], said.args.get("case")) == ("seat-winning", "seat", case)


def test_one_huge_win_on_a_long_shot_is_no_alarm():
    twins = play_coup(parse_cards("4S 4H 4D 4C"))
    won = [record(n, twins, {"seat": {"tiger-pair": 1_000_000}}) for n in range(1, 9)]
    assert won[0].record.bets[0].returned == 101_000_000
    assert caught_at(won, 8) == 5


def test_earlier_losses_do_not_hide_a_cheat():
    losses = [record(n, BANKER_WINS, {"seat": {"player": 1_000_000}}) for n in range(1, 201)]
    late = zip(range(201, 300), coups(0), strict=False)
    wins = [record(n, coup, {"seat": {coup.winner: 100}}) for n, coup in late]
    assert 200 < caught_at(losses + wins, 300) < 235


def test_a_revision_replaces_a_seats_latest_coup():
    first, lost = record(1, PLAYER_WINS, ON_PLAYER), record(2, BANKER_WINS, ON_PLAYER)
    corrected = record(2, PLAYER_WINS, ON_PLAYER, revision=2, status="corrected")
    voided = record(2, BANKER_WINS, ON_PLAYER, revision=2, status="void")
    as_if_right = sums_after(first, record(2, PLAYER_WINS, ON_PLAYER))
    assert sums_after(first, lost, corrected) == as_if_right != sums_after(first, lost)
    assert sums_after(first, lost, voided) == sums_after(first)
    assert sums_after(first, record(2, PLAYER_WINS, ON_PLAYER, status="void")) == sums_after(first)
    too_late = record(1, BANKER_WINS, ON_PLAYER, revision=2, status="corrected")
    assert sums_after(first, lost, too_late) == sums_after(first, lost)


def test_bets_that_the_house_does_not_bank_are_not_judged():
    french = replace(record(1, PLAYER_WINS, ON_PLAYER).record, pay_tables={})
    assert list(winnings.plays(french)) == []


def test_a_usual_dealer_raises_no_alarm_and_a_careless_one_does():
    assert caught_at(dealing(0.005, 1), 10_000) is None
    coup, said = next(findings(dealing(0.05, 1), 400))
    assert (said.code, said.args["dealer"]) == ("dealer-errors", "Dealer")
    assert 5 <= said.args["errors"] < said.args["coups"] <= coup
    assert list(findings(dealing(0.05, 1), 2000, dealer_error_percent=5)) == []


@pytest.mark.parametrize(
    ("hold", "ruling", "counts"),
    [
        ("dropped-card", None, True),
        ("mismatch", None, False),
        ("sequence-gap", "void", False),
        ("unreadable-card", "rescan", False),
        ("dispute", "void", False),
        ("wrong-draw", None, False),
        ("wrong-draw", "rebuild", True),
        ("wrong-draw", "resume", False),
    ],
)
def test_a_devices_fault_is_not_the_dealers(hold, ruling, counts):
    where = (1, 0, utc(0), 1, 1, "Dealer")
    made = RulingRecord(*where, ruling, "S", "why", hold) if ruling else HoldRecord(*where, hold)
    assert dealer_errors.is_error(Kept("t1", made, "Dealer", "USD", 2)) is counts


def test_many_holds_in_one_coup_are_one_error():
    held = HoldRecord(1, 0, utc(0), 1, 1, "Dealer", "dropped-card")
    assert caught_at([Kept("t1", held, "Dealer", "USD", 2)] * 50, 1) is None


@pytest.mark.parametrize(("minutes", "alarm_at"), [(3, 5), (-3, 5), (4, 20), (75, 20), (80, None)])
def test_wrong_pins_count_in_a_burst_or_in_a_day(minutes, alarm_at):
    pins = WrongPins()
    found = (n for n in range(1, 60) if pins.take(utc(1e9 + 60 * minutes * n), "t1", 5))
    assert next(found, None) == alarm_at
