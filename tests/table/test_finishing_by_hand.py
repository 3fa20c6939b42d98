"""An Angel Eye goes on talking while people finish its coup."""

import pytest

from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL, with_a_bet
from tests.table.rulings import card, layouts, nets
from tests.tabletop import refusal


def overrules_the_first_card(table, face):
    table.does("call_supervisor", cause="dispute")
    table.rules("resume", cards=[card("player", 0, face)])


@pytest.mark.parametrize("faces_at_draw", [True, False])
def test_a_coup_dealt_behind_it_is_reported_and_takes_no_bets(tabletop, faces_at_draw):
    table = tabletop(faces_at_draw=faces_at_draw, betting="terminals", auto_open=True)
    table.burns("AC JD")
    table.draws(PLAYER_NATURAL)
    table.unplug()
    table.presses_result()
    table.draws("2S")
    table.plug()
    table.draws("8D 3H KC")  # Banker's natural lies face up
    while table.hold:
        table.rules("resume")  # true: the first coup's cards are as shown
    if not faces_at_draw:
        table.keys_in("9S KH 3D 4C")
    table.does("confirm")
    assert layouts(table) == ["9S KH / 3D 4C"]
    assert table.state["phase"] == "ready"
    assert "missed-coup" in table.alerts
    table.presses_result()
    with_a_bet(table).deals(BANKER_NATURAL)
    assert nets(table) == [-1000]


@pytest.mark.parametrize(("ruled", "winner"), [("4C", "player"), ("6C", "tie")])
def test_a_keyed_card_that_differs_from_the_shoes_holds(tabletop, ruled, winner):
    table = tabletop()
    table.draws("9C")
    overrules_the_first_card(table, "9S")
    table.deals("3D KH 4C")
    table.keys_in("3D KH 6C")
    assert table.hold == "entry-contradicted"
    assert table.state["readings"]["banker"][1].items() >= {("shoe", "4C"), ("person", "6C")}
    table.rules("resume", cards=[card("banker", 1, ruled)])
    table.does("confirm")
    assert table.winners == [winner]


def test_a_cut_card_after_the_shoes_result_leaves_one_more_coup(tabletop):
    table = tabletop(last_hand="finish")
    table.burns("AC JD")
    table.draws(PLAYER_NATURAL)
    overrules_the_first_card(table, "9H")
    table.presses_result()
    table.shoe.cut_card()
    table.does("confirm")
    assert (table.state["phase"], table.state["last_hand"]) == ("ready", True)


def test_ruled_draws_that_are_discarded_on_the_shoe_count_once_each(tabletop):
    table = tabletop()
    table.draws("9S 3D KH KC")
    overrules_the_first_card(table, "2S")
    for face in ("6H", "2C"):
        table.shoe.overdraw(face)
        table.shoe.discard_overdraw()
        table.keys_in(face)
    table.presses_result()
    table.does("confirm")
    assert (layouts(table), table.state["cards"]["drawn"]) == (["2S KH 6H / 3D KC 2C"], 6)


def taken_over(table):
    table.draws("9C")
    overrules_the_first_card(table, "9S")
    return table


def test_undo_of_a_face_down_card_does_not_shift_the_shoes_faces(tabletop):
    table = taken_over(tabletop(deal="squeeze"))
    table.deals("3D KH 4C")
    table.keys_in("?")
    table.does("undo_card")
    table.keys_in("? ? ?")
    table.does("reveal", hand="player")
    assert table.hands == "9S KH / ? ?"  # not Banker's 4C, which is still face down


def test_undo_does_not_hold_a_rightly_keyed_card(tabletop):
    table = taken_over(tabletop())
    table.deals("3D KH 4C")
    table.keys_in("3D")
    table.does("undo_card")
    table.keys_in("3D")
    assert table.hold is None


def test_undo_does_not_lose_the_shoes_reading(tabletop):
    table = taken_over(tabletop())
    table.deals("3D KH 4C")
    table.keys_in("3D KH 4C")
    table.does("undo_card")
    table.keys_in("6C")
    assert table.hold == "entry-contradicted"


def test_a_coup_dealt_behind_one_whose_cards_were_ruled_in_takes_no_bets(tabletop):
    table = tabletop(betting="terminals", auto_open=True)
    table.burns("AC JD")
    table.draws("9S")
    table.unplug()
    table.deals("3D KH 4C")
    table.draws("2S")
    table.plug()
    table.draws("8D 3H KC")
    table.rules(
        "resume", cards=[card("banker", 0, "3D"), card("player", 1, "KH"), card("banker", 1, "4C")]
    )
    while table.hold:
        table.rules("resume")
    table.does("confirm")
    assert layouts(table) == ["9S KH / 3D 4C"]
    assert (table.state["phase"], "missed-coup" in table.alerts) == ("ready", True)


def test_a_face_down_entry_is_not_taken_twice(tabletop):
    table = taken_over(tabletop(deal="squeeze"))
    table.draws("3D KH")
    turn = next(offer["turn"] for offer in table.state["offers"] if "turn" in offer)
    replies = [table.command("enter_card", turn=turn, card=None) for _ in range(2)]
    assert list(map(refusal, replies)) == [None, "stale"]
