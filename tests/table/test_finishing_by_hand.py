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


@pytest.mark.parametrize(("keyed", "hold"), [("4S", None), ("4D", "entry-contradicted")])
def test_voiding_the_cards_that_a_restarted_shoe_reported_counts_each_once(tabletop, keyed, hold):
    table = tabletop()
    table.draws("2S 7D 3H KC")
    table.shoe.power_up()
    table.abandons_coup()
    table.rules("resume")
    table.draws("4S")
    table.keys_in(keyed)
    table.does("confirm")

    table.rules("void")

    assert (table.hold, table.hands, table.state["cards"]["drawn"]) == (hold, " / ", 5)


def test_an_overdraw_from_before_the_last_card_is_not_taken_for_the_next(tabletop):
    table = tabletop()
    table.draws("2C 7D")
    table.shoe.overdraw("9H")
    table.draws("3H KC")
    overrules_the_first_card(table, "2S")
    table.keys_in("4D")
    assert (table.hands, table.hold) == ("2S 3H 4D / 7D KC", None)


def test_a_reader_that_was_given_up_on_does_not_stop_a_new_shoe(reader):
    table = reader()
    table.draws(PLAYER_NATURAL)
    table.does("confirm")
    table.rules("deal_by_hand")
    table.draws("2S")
    table.does("new_shoe", join=False)
    assert (table.state["shoe"], table.hands) == (2, " / ")


def test_a_card_that_was_keyed_into_a_void_coup_does_not_open_the_next(tabletop):
    table = tabletop()
    table.draws("2S 7D 3H KC")
    table.shoe.power_up()
    table.abandons_coup()
    table.rules("resume")
    table.draws("4D")
    table.keys_in("4D")
    table.rules("void")
    assert table.hold == "cards-waiting"


def test_a_reader_that_fails_again_is_not_matched_to_the_wrong_cards(reader):
    table = reader()
    table.rules("deal_by_hand")
    table.shoe.draw_unreadable("9S", "player", 0)
    table.draws("3D KH 4C")
    table.keys_in(PLAYER_NATURAL)
    table.does("confirm")
    assert (layouts(table), table.state["cards"]["drawn"]) == (["9S KH / 3D 4C"], 4)


def test_a_reader_that_is_out_of_step_shows_no_face_until_every_card_is_turned(reader):
    table = reader(deal="squeeze")
    table.rules("deal_by_hand")
    table.draws("3D KH 4C")  # it missed the 9S
    table.keys_in("? ? ? ?")
    table.does("reveal", hand="banker")
    assert (table.hands, "'KH'" in str(table.heard)) == ("? ? / ? ?", False)
    table.does("reveal", hand="player")
    table.keys_in("9S")
    assert table.hold == "entry-contradicted"


def test_a_burn_that_a_ruling_calls_for_takes_the_cards_that_the_shoe_reports(tabletop):
    table = tabletop(deal="squeeze", faces_at_draw=False, face_up_card="burn-by-value")
    table.burns("AD JD")
    table.rules("deal_by_hand")
    table.draws("2S 7D")
    table.keys_in("? ?")
    table.does("call_supervisor", cause="face-up-card")
    table.draws("AC")
    table.rules("dispose_card")
    table.keys_in("AC")
    table.draws("5C")
    table.keys_in("?")
    counts = table.state["cards"]
    assert (counts["burned"], counts["waiting"], counts["drawn"]) == (3, 0, 6)


def test_a_burn_is_keyed_in_before_a_hands_unread_card(tabletop):
    table = tabletop("manual", deal="squeeze", face_up_card="burn-by-value")
    table.keys_in("? ? ? ?")
    table.does("reveal")
    table.does("reveal")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    table.keys_in("2C ?")
    assert (table.state["cards"]["burned"], table.prompt) == (2, "Key in the card for Player")


def test_a_burn_that_the_shoe_takes_for_overdraws_is_counted_once(tabletop):
    table = tabletop(face_up_card="burn-by-value")
    table.burns("AD JD")
    table.draws("9S 3D KH 4C")
    table.rules("deal_by_hand")
    table.does("call_supervisor", cause="face-up-card")
    table.shoe.overdraw("AC")
    table.shoe.discard_overdraw()
    table.rules("dispose_card")
    table.shoe.overdraw("5C")
    table.shoe.discard_overdraw()
    table.keys_in("?")
    counts = table.state["cards"]
    assert (counts["burned"], counts["drawn"]) == (3, 8)


def test_betting_does_not_open_on_cards_that_a_failing_reader_reported(reader):
    table = reader(betting="terminals", auto_open=True)
    table.does("new_shoe")
    table.rules("deal_by_hand")
    table.shoe.draw_unreadable("9S", "player", 0)
    table.wait(2)
    table.draws("3D KH 4C")
    table.keys_in(PLAYER_NATURAL)
    table.draws(BANKER_NATURAL)
    table.does("confirm")
    assert (table.state["cards"]["waiting"], table.state["phase"] == "betting") == (4, False)


def test_a_burn_that_is_keyed_in_too_early_is_not_matched_to_the_coup(tabletop):
    table = tabletop("bee-tek")
    table.does("new_shoe")
    table.rules("deal_by_hand")
    table.draws("3S 7C")
    table.keys_in("3S ?")
    table.draws("7D 7H 9S")
    table.keys_in("9S")
    assert (table.hold, "'7D'" in str(table.heard)) == (None, False)
    assert (table.state["cards"]["drawn"], table.state["cards"]["waiting"]) == (5, 0)


def test_nor_is_it_if_the_turned_card_was_unreadable(tabletop):
    table = tabletop("bee-tek")
    table.rules("deal_by_hand")
    table.shoe.draw_unreadable("3S", "player", 0)
    table.keys_in("3S ?")
    table.draws("7C 7D 7H 9S")
    table.keys_in("9S")
    assert (table.hold, "'7C'" in str(table.heard)) == (None, False)
    assert (table.state["cards"]["drawn"], table.state["cards"]["waiting"]) == (5, 0)


@pytest.fixture
def squeezed_by_hand(tabletop):
    table = tabletop(deal="squeeze", betting="terminals")
    table.burns("AS 2C")
    table.rules("deal_by_hand")
    return with_a_bet(table)


def finishes_a_natural(table):
    table.keys_in("? ? ? ?")
    for hand in ("player", "banker"):
        table.does("reveal", hand=hand)
    table.does("confirm")


def test_a_coup_that_is_voided_before_any_card_is_keyed_in_is_not_dealt_again(squeezed_by_hand):
    table = squeezed_by_hand
    table.draws(PLAYER_NATURAL)
    table.rules("void")
    table.presses_result()
    table.deals(BANKER_NATURAL)
    finishes_a_natural(table)
    assert (layouts(table), "'9S'" in str(table.heard)) == (["2S 3H / 8D KC"], False)


def test_a_card_drawn_to_end_a_void_coup_on_the_shoe_does_not_open_the_next(squeezed_by_hand):
    table = squeezed_by_hand
    table.draws("2S 7D 3H KC")
    table.keys_in("? ? ? ?")
    table.rules("void")
    table.deals("4D")
    assert table.hold == "cards-waiting"
    table.rules("void")
    with_a_bet(table).deals(PLAYER_NATURAL)
    finishes_a_natural(table)
    assert (layouts(table), "'4D'" in str(table.heard)) == (["9S KH / 3D 4C"], False)


def test_nor_do_those_drawn_to_end_a_deal_whose_first_card_was_burned(squeezed_by_hand):
    table = squeezed_by_hand
    table.does("call_supervisor", cause="face-up-card")
    table.draws("9S")
    table.rules("dispose_card", remedy="burn")
    table.deals("3D KH 4C")
    assert table.hold == "cards-waiting"


def test_unless_a_supervisor_says_that_it_does_and_then_it_checks_the_keyed_card(tabletop):
    table = tabletop()
    table.rules("deal_by_hand")
    table.draws("2S 7D 3H KC")
    table.keys_in("2S 7D 3H KC")
    table.rules("void")
    table.deals("9S")
    table.rules("resume")
    table.keys_in("6S")
    assert table.hold == "entry-contradicted"


def test_a_burn_card_can_be_keyed_in_after_going_back_to_the_shoe(tabletop):
    table = tabletop(face_up_card="burn-by-value")
    table.burns("AD JD")
    table.rules("deal_by_hand")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    table.rules("deal_by_hand", enabled=False)
    table.keys_in("2C")
    assert table.prompt == "Burn 2"
