"""An Angel Eye's frames are lost or repeated while something else is also amiss."""

import json

import pytest

from tests.table.coups import BANKER_NATURAL, BOTH_STAND, PLAYER_NATURAL, with_a_bet
from tests.table.rulings import card, correction, layouts, lost, nets
from tests.tabletop import refusal

MISREAD = "2S KD 6H 7C"  # the 6H is really a 3H, so Player should have drawn


def keeps_the_4d(table):
    table.draws(MISREAD)
    table.shoe.overdraw("4D")
    table.shoe.keep_overdraw()
    table.presses_result()
    return table


@pytest.fixture(params=["faces at the draw", "withheld"])
def eye(request, tabletop):
    table = tabletop(betting="terminals", faces_at_draw=request.param != "withheld")
    table.burns("AS 5C")
    return table


@pytest.mark.parametrize("ending", ["void", "keyed"])
def test_the_faces_of_a_coup_that_ended_in_an_outage_do_not_settle_the_next(tabletop, ending):
    table = tabletop(betting="terminals", faces_at_draw=False)
    table.deals(BOTH_STAND)
    table.unplug()
    table.draws(PLAYER_NATURAL)
    if ending == "void":
        table.does("call_supervisor", cause="equipment")
        table.rules("void")
    else:
        table.rules("deal_by_hand")
        table.keys_in(PLAYER_NATURAL)
        table.does("confirm")
        table.rules("deal_by_hand", enabled=False)
    table.plug()
    with_a_bet(table).presses_result()

    table.rules("resume")  # true: neither the felt nor the screen has a card

    assert (table.hold, nets(table)) == ("out-of-order", [])


def test_a_kept_card_whose_frame_was_lost_is_still_one_card(eye):
    with_a_bet(keeps_the_4d(eye))
    with lost(eye):
        eye.draws("4D")
    eye.draws("9H")
    eye.rules("resume")
    eye.deals("5S KC")
    if eye.hold:  # no face will come for it
        eye.rules("resume")
        eye.keys_in("4D")
        eye.does("confirm")

    assert correction(eye, 1, "2S 3H 4D", "KD 7C")["ok"]

    assert (eye.hold, eye.state["cards"]["drawn"]) == ("card-reassigned", 10)


def test_a_repeated_keep_is_the_same_card(eye):
    keeps_the_4d(eye).shoe._send("R", 0x81, 0x80)
    with_a_bet(eye).deals("4D 9H 5S KC")
    assert (eye.hold, nets(eye), eye.state["cards"]["drawn"]) == (None, [0], 10)


def test_a_shoe_that_restarts_has_forgotten_its_kept_card(eye):
    keeps_the_4d(eye).draws("4D")
    eye.shoe.power_up()
    assert (eye.hands, eye.alerts) == (" / ", ["kept-card"])


def test_the_dealer_is_told_when_a_correction_takes_the_card_that_the_shoe_kept(eye):
    keeps_the_4d(eye).draws("4D")
    assert correction(eye, 1, "2S 3H 4D", "KD 7C")["ok"]
    assert eye.alerts == ["kept-card"]


def test_a_missed_card_is_not_taken_for_the_one_that_lies_face_up(reader):
    table = reader(betting="terminals", confirm="auto", face_up_card="free-hand")
    with_a_bet(table).draws("9S 3D KH")
    table.unplug()  # the 4C leaves the shoe, and the card behind it is face up
    table.does("call_supervisor", cause="face-up-card")
    table.plug()
    table.rules("dispose_card")
    table.rules("resume", cards=[card("banker", 1, "4C")])
    assert (layouts(table), table.state["free_hand"]) == (["9S KH / 3D 4C"], True)


def test_a_correction_for_a_lost_overdraw_does_not_take_a_face_down_card(tabletop):
    table = tabletop(deal="squeeze")
    table.draws(MISREAD)
    table.does("reveal")
    table.does("reveal")
    with lost(table):
        table.shoe.overdraw("4D")
        table.shoe.discard_overdraw()
    table.presses_result()
    table.rules("resume")
    table.draws("9H 5S KC 2D")
    assert refusal(correction(table, 1, "2S 3H 4D", "KD 7C")) == "not-now"


def test_an_overdraw_whose_discard_was_lost_does_not_open_a_keyed_coup(eye):
    eye.rules("deal_by_hand")
    eye.draws(PLAYER_NATURAL)
    eye.keys_in(PLAYER_NATURAL)
    eye.shoe.overdraw("8D")
    with lost(eye):
        eye.shoe.discard_overdraw()
    eye.presses_result()
    eye.does("confirm")
    eye.deals(BANKER_NATURAL)
    eye.keys_in(BANKER_NATURAL)
    assert (eye.hold, eye.state["cards"]["discarded"]) == (None, 1)


def test_a_later_coups_faces_are_not_checked_against_a_keyed_one(eye):
    eye.rules("deal_by_hand")
    eye.draws(PLAYER_NATURAL)
    eye.keys_in(PLAYER_NATURAL)
    with lost(eye):
        eye.presses_result()
        eye.does("confirm")
        eye.draws(BANKER_NATURAL)
    eye.presses_result()
    assert eye.hold is None


def test_going_back_to_the_shoe_with_open_bets_needs_a_look_at_the_felt(eye):
    with_a_bet(eye).unplug()
    eye.draws(BANKER_NATURAL)
    eye.rules("deal_by_hand")
    eye.wait(20)
    eye.plug()
    eye.rules("deal_by_hand", enabled=False)
    assert eye.hold == "shoe-unheard"


def test_betting_does_not_open_over_cards_of_a_deal_that_nobody_ended(eye):
    eye.rules("deal_by_hand")
    eye.draws("2S 8D")
    eye.keys_in("2S 8D")
    eye.rules("void")
    eye.draws("9S KC")
    assert "open_betting" not in eye.offers
    eye.keys_in("9S KC")
    assert (eye.hold, eye.state["cards"]["drawn"]) == (None, 6)


def test_a_new_shoes_cards_are_not_suspected_of_finishing_the_last_coup(tabletop):
    table = tabletop()
    table.draws("9S 3D KH")
    with lost(table):
        table.deals("4C")
    table.burns("AS 5C")
    table.draws("2S")
    table.rules("resume")
    table.keys_in("4C")
    table.does("confirm")
    assert (table.hold, table.state["shoe"], table.hands) == (None, 2, "2S / ")


def test_a_correction_waits_while_the_shoe_may_have_dealt_its_card_unheard(tabletop):
    table = tabletop(betting="terminals")
    keeps_the_4d(table)
    with_a_bet(table)
    with lost(table):
        table.draws("4D")
    table.draws("9H")
    assert refusal(correction(table, 1, "2S 3H 4D", "KD 7C")) == "not-now"
    table.rules("resume")
    assert correction(table, 1, "2S 3H 4D", "KD 7C")["ok"]
    assert table.hold == "card-reassigned"


def test_a_first_card_that_passes_for_a_repeat_settles_no_bet(tabletop):
    table = tabletop(betting="terminals", faces_at_draw=False)
    table.draws("9S")
    table.rules("void")
    with lost(table):  # eight frames, after which the next first card has the same bytes
        for _ in range(8):
            table.shoe.cut_card()
    table.abandons_coup()
    with_a_bet(table)
    table.deals(BANKER_NATURAL)
    assert (table.hold, nets(table)) == ("out-of-order", [])


def test_restoring_an_unheard_coup_takes_no_card_from_a_later_deal(tabletop):
    table = with_a_bet(tabletop(betting="terminals", faces_at_draw=False))
    with lost(table):
        table.deals(BOTH_STAND)
    table.rules("void")
    table.does("call_supervisor", cause="dispute")
    table.draws("2S")
    table.rules("void", discard_waiting=True)
    assert correction(table, 1, "9S KH", "3D 4C")["ok"]
    assert table.state["cards"]["drawn"] == 5


def test_a_shoe_that_restarts_has_forgotten_the_card_that_it_kept(tabletop):
    table = tabletop()
    keeps_the_4d(table)
    table.shoe.power_up()
    assert (table.state["cards"]["on_table"], table.state["cards"]["discarded"]) == (0, 1)


def test_restoring_an_unheard_coup_takes_no_card_from_an_earlier_deal(tabletop):
    table = tabletop(betting="terminals")
    table.burns("AC JD")
    with lost(table):
        table.draws("2S")
    table.deals("8D 3H KC")
    with_a_bet(table).unplug()
    table.deals(PLAYER_NATURAL)
    table.wait(12)
    table.plug()
    table.rules("void")

    assert correction(table, 1, "9S KH", "3D 4C")["ok"]

    assert (table.hold, table.state["cards"]["drawn"], nets(table)) == (None, 9, [0, 1000])


@pytest.mark.parametrize("ended", [True, False])
def test_a_void_coup_that_is_run_out_on_the_shoe_is_not_taken_for_the_next(tabletop, ended):
    table = tabletop(betting="terminals", deal="squeeze")
    table.draws("9S")
    table.rules("void")
    with_a_bet(table).draws("3D KH 4C")
    if ended:
        table.presses_result()
    table.rules("resume")  # true: neither the felt nor the screen has a card

    assert table.hold == "cards-waiting"
    table.rules("void")
    with_a_bet(table)
    assert (table.state["cards"]["waiting"], table.state["cards"]["discarded"]) == (0, 3)


def test_restoring_a_coup_that_was_just_missed_takes_the_cards_that_were_heard(tabletop):
    table = tabletop(faces_at_draw=False)
    table.burns("AC JD")
    with lost(table):
        table.draws("9S")
    table.deals("3D KH 4C")
    table.does("call_supervisor", cause="dispute")
    table.rules("void")

    assert correction(table, 1, "9S KH", "3D 4C")["ok"]

    assert (table.hold, table.state["cards"]["drawn"]) == (None, 2 + 4)


def test_a_void_that_is_taken_back_does_not_show_a_later_coups_face_down_card(tabletop):
    table = tabletop(deal="squeeze")
    table.draws("9S 9H")
    with lost(table):
        table.draws("6C 8D KC")
        table.presses_result()
        table.draws("TD 8S")
    table.reboot(30)
    table.rules("void")
    table.draws("TC QH")
    assert correction(table, 1, "9S 6C KC", "9H 8D")["ok"]
    assert (table.hold, '"TC"' in json.dumps(table.heard)) == (None, False)


def test_the_faces_of_a_discarded_deal_check_a_void_that_is_taken_back(tabletop):
    table = tabletop(faces_at_draw=False)
    table.burns("AC JD")
    table.does("call_supervisor", cause="dispute")
    table.draws(PLAYER_NATURAL)
    table.rules("void", discard_waiting=True)
    assert correction(table, 1, "9H KH", "3D 4C")["ok"]
    table.presses_result()
    assert table.hold == "ruling-contradicted"


@pytest.mark.parametrize("hidden", ["3C", "7C"])
def test_a_correction_says_nothing_of_a_face_down_card_that_passes_for_a_seen_one(tabletop, hidden):
    table = tabletop(deal="squeeze")
    table.burns("AC JD")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("void")
    with lost(table):
        table.deals("8H 4D 7C 5H")
    table.does("call_supervisor", cause="equipment")
    table.rules("void")
    table.draws(f"{hidden} AS")
    assert refusal(correction(table, 2, "8H 7C", "4D 5H")) == "not-now"
