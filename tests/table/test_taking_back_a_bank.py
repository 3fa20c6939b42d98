"""A bank or a bid that the croupier mistyped."""

import pytest

from tests.table.french import French
from tests.tabletop import refusal


@pytest.fixture
def chips(tabletop):
    return lambda game="chemin-de-fer", **settings: French(
        tabletop("lines", game=game, betting="chips", confirm="auto", **settings)
    )


def may_take_back(table):
    return [offer["seat"] for offer in table.state["offers"] if offer["type"] == "take_back_bank"]


def but_for_the_turn(table):
    return table.bank | {"turn": None}


@pytest.mark.parametrize("betting_has_opened", [False, True])
def test_the_same_seat_is_asked_again(chips, betting_has_opened):
    table = chips()
    table.does("decline_bank")
    before = but_for_the_turn(table)
    table.does("post_bank", amount=100_000)
    table.power_cycle()
    if betting_has_opened:
        table.does("open_betting")

    table.does("take_back_bank", seat="seat-2")

    assert (but_for_the_turn(table), table.state["phase"]) == (before, "ready")


def test_a_passed_bank_is_on_offer_again_at_its_price(chips):
    table = chips()
    table.does("post_bank", amount=1000)
    table.does("pass_bank")
    assert may_take_back(table) == []
    table.does("post_bank", amount=1000)
    table.does("take_back_bank")
    assert (table.bank["asked"], table.bank["asking"]) == ("seat-2", 1000)


def test_the_auction_goes_on_with_its_bids_and_then_without_the_wrong_one(chips):
    table = chips("banque")
    table.does("post_bank", seat="seat-1", amount=500)
    table.does("post_bank", seat="seat-2", amount=60_000)
    table.does("award_bank")
    assert may_take_back(table) == ["seat-2"]

    table.does("take_back_bank")
    assert table.bank["bids"] == {"seat-1": 500, "seat-2": 60_000}
    assert may_take_back(table) == ["seat-1", "seat-2"]

    turn = table.bank["turn"]
    table.does("take_back_bank", seat="seat-2")
    table.does("post_bank", seat="seat-2", amount=600)
    assert refusal(table.command("take_back_bank", turn=turn, seat="seat-2")) == "stale"
    assert (table.bank["stage"], table.bank["bids"]) == ("auction", {"seat-1": 500, "seat-2": 600})


def test_it_is_too_late_while_a_stake_stands_and_once_a_card_is_dealt(chips):
    table = chips()
    table.does("post_bank", amount=1000)
    table.does("open_betting")
    stake = table.bets("player", 200, "console", seat="seat-2")
    assert may_take_back(table) == []
    table.command("cancel_bet", coup=table.state["coup"], bet=stake["id"], seat="seat-2")
    assert may_take_back(table) == ["seat-1"]
    table.draws("9S")
    assert may_take_back(table) == []
    table.plays("3D KH 4C", "natural")
    assert (table.bank["holder"], may_take_back(table)) == ("seat-1", [])


def test_what_a_terminal_has_posted_is_binding(chemmy):
    table = chemmy()
    reply = table.command("take_back_bank", turn=table.bank["turn"], seat="seat-1")
    assert (refusal(reply), may_take_back(table)) == ("forbidden", [])
