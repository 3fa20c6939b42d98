"""What the pages are told of each seat, so that they work out no rule and no sum."""

import pytest

from tests.table.french import French
from tests.tabletop import SEATS, refusal


@pytest.fixture
def banque(tabletop):
    return lambda **settings: French(
        tabletop("lines", game="banque", betting="terminals", standing=["seat-6"], **settings)
    )


def of_each(table, *names):
    places = table.bank["places"].items()
    return {seat: tuple(place[name] for name in names) for seat, place in places if place[names[0]]}


def seat_5_banks(table):
    table.says("post_bank", "seat-5", amount=1000)
    table.does("award_bank")
    return table


def test_the_board_says_which_wagers_are_calls(chemmy):
    calls = [name for name, wager in chemmy().board["wagers"].items() if wager["call"]]
    assert calls == ["banco", "banco-suivi", "banco-avec-la-table"]


@pytest.mark.parametrize("limit", ["limited", "open"])
def test_a_seats_wagers_are_those_that_the_table_takes_from_it(banque, limit):
    table = seat_5_banks(banque(bank_limit=limit))
    table.does("open_betting")
    for seat in SEATS:
        taken = []
        for wager in table.board["wagers"]:
            if refusal(reply := table.bets(wager, 1000, seat)) is None:
                taken.append(wager)
                table.command("cancel_bet", seat, coup=table.state["coup"], bet=reply["id"])
        assert table.bank["places"][seat]["wagers"] == taken
        assert bool(taken) == (seat != "seat-5")


def test_the_least_bid_counts_what_a_seat_has_bid_already(banque):
    table = banque(min_bank=500)
    assert table.bank["highest_bid"] is None
    table.says("post_bank", "seat-2", amount=600)
    table.says("post_bank", "seat-3", amount=500)
    assert table.bank["highest_bid"] == 600
    assert [table.bank["places"][seat]["least"] for seat in SEATS] == [500, 1, 1, 500, 500, None]


def test_only_the_seat_that_is_asked_may_post_and_a_passed_bank_has_its_price(chemmy):
    table = chemmy()
    assert of_each(table, "least") == {}
    table.says("pass_bank", "seat-1")
    assert of_each(table, "least") == {"seat-2": (1000,)}


def test_once_the_bank_has_covered_only_what_it_took_counts(banque):
    table = seat_5_banks(banque())
    table.does("open_betting")
    for seat, wager, stake in (
        ("seat-1", "a-cheval", 700), ("seat-2", "left", 400), ("seat-2", "a-cheval", 100),
        ("seat-3", "right", 200),
    ):  # fmt: skip
        assert table.bets(wager, stake, seat)["ok"]
    assert of_each(table, "staked", "refused", "sides") == {
        "seat-1": (700, False, ["right", "left"]),
        "seat-2": (500, False, ["right", "left"]),
        "seat-3": (200, False, ["right"]),
    }
    table.does("close_betting")
    assert of_each(table, "staked", "refused", "sides") == {
        "seat-1": (700, False, ["right", "left"]),
        "seat-2": (300, False, ["left"]),
        "seat-3": (200, True, []),
    }


def test_a_call_that_the_table_shares_becomes_an_amount(chemmy):
    table = chemmy()
    table.does("open_betting")
    table.bets("banco-avec-la-table", 1000, "seat-2")
    table.bets("player", 300, "seat-3")
    assert of_each(table, "staked", "banco") == {"seat-2": (1000, True), "seat-3": (300, False)}
    table.does("close_betting")
    assert of_each(table, "staked", "banco") == {"seat-2": (700, False), "seat-3": (300, False)}
