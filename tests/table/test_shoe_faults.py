"""A shoe that misreads, restarts, loses messages or dies."""

import pytest

from tests.table.coups import BANKER_NATURAL, BOTH_STAND, PLAYER_NATURAL, TIE, with_a_bet
from tests.tabletop import layout


@pytest.mark.parametrize("remedy", ["rescan", "key it in"])
def test_an_unreadable_card_keeps_its_place(reader, remedy):
    table = reader()
    table.draws("9S")
    table.shoe.draw_unreadable("3D", "banker", 0)
    assert (table.hold, table.hands) == ("unreadable-card", "9S / ?")
    if remedy == "rescan":
        table.draws("3D")
        table.rules("rescan")
        table.draws("KH 4C")
    else:
        table.rules("resume")
        table.draws("KH 4C")
        table.keys_in("3D")
    table.does("confirm")

    assert layout(table.results[0]) == "9S KH / 3D 4C"
    assert table.state["cards"]["drawn"] == 4


def test_each_unreadable_card_needs_its_own_ruling(reader):
    table = reader()
    table.shoe.draw_unreadable("9S", "player", 0)
    table.rules("resume")
    table.wait(1)
    table.shoe.draw_unreadable("3D", "banker", 0)
    assert table.hold == "unreadable-card"


def test_an_unreadable_burn_card_is_keyed_in(tabletop):
    table = tabletop("bee-tek")
    table.shoe.draw_unreadable("2H", "player", 0)
    table.draws("5C 5C 9S")
    table.keys_in("2H")
    assert table.hands == "9S / "


def test_a_shoe_is_finished_by_hand_when_the_reader_dies(tabletop):
    table = tabletop(faces_at_draw=False)
    table.draws("9S 3D KH")
    table.unplug()
    assert "enter_card" not in table.offers
    table.rules("deal_by_hand", reason="reader dead")
    table.keys_in("4C 9S KH 3D")
    table.does("confirm")
    table.keys_in(TIE)
    table.does("confirm")
    assert table.winners == ["player", "tie"]

    table.plug()
    table.burns("AC JD")
    table.abandons_coup()
    table.deals(BANKER_NATURAL)
    assert (table.results[-1]["checked_by"], table.state["by_hand"]) == (["shoe"], False)


def test_a_shoes_result_is_checked_against_its_cards(tabletop):
    table = tabletop()
    table.draws(PLAYER_NATURAL)
    table.shoe._send("G", 0xC0)
    assert (table.hold, table.results) == ("wrong-result", [])
    table.rules("resume")
    table.does("confirm")
    assert (table.winners, table.results[0]["checked_by"]) == (["player"], ["person"])


def test_a_coup_ended_by_force_holds(tabletop):
    table = tabletop()
    table.draws("9S 3D")
    table.shoe.abandon_coup()
    assert table.hold == "ended-by-force"


def test_a_shoe_restart_is_harmless_between_coups_and_holds_within_one(tabletop):
    table = tabletop()
    table.deals(TIE)
    table.shoe.power_up()
    table.draws("9S 3D")
    assert table.alerts == []
    table.shoe.power_up()
    table.abandons_coup()
    table.deals(BANKER_NATURAL)
    assert (table.hold, table.winners) == ("shoe-restarted", ["tie"])

    table.rules("void")

    assert table.winners == ["tie", "void", "banker"]


@pytest.mark.parametrize("lost", range(1, 4))
def test_a_lost_draw_holds_and_a_supervisor_can_vouch_for_the_layout(tabletop, lost):
    table = tabletop(faces_at_draw=False)
    for at, card in enumerate(PLAYER_NATURAL.split()):
        table.plugged_in = at != lost
        table.draws(card)
    table.plugged_in = True
    table.presses_result()
    assert (table.hold, table.results) == ("sequence-gap", [])

    table.rules("resume")

    assert layout(table.results[0]) == "9S KH / 3D 4C"
    assert table.results[0]["checked_by"] == ["shoe", "person"]


@pytest.mark.parametrize("bets", [False, True])
def test_a_gap_between_coups_is_an_alert_and_a_hold_if_bets_stand(tabletop, bets):
    table = tabletop(betting="terminals")
    table.deals(TIE)
    if bets:
        with_a_bet(table)
    table.plugged_in = False
    table.deals(BOTH_STAND)
    table.plugged_in = True
    table.deals(BANKER_NATURAL)

    assert "sequence-gap" in table.alerts
    assert table.winners == (["tie"] if bets else ["tie", "banker"])
    assert table.settlements() == []


def test_an_overdraw_kept_after_the_last_hand_does_not_reopen_the_shoe(tabletop):
    table = tabletop(betting="terminals")
    table.burns("AC JD")
    table.shoe.cut_card()
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("8D")
    table.shoe.keep_overdraw()
    table.presses_result()

    table.draws("8D")  # the shoe reports the kept card

    assert (table.state["phase"], "open_betting" in table.offers) == ("shoe-ended", False)
    assert "past-last-hand" not in table.alerts
    table.deals("3D KH 4C")
    assert (table.winners, "past-last-hand" in table.alerts) == (["player", "player"], True)


def test_the_shoes_last_word_on_a_rebuilt_coup_is_no_missed_coup(tabletop):
    table = tabletop()
    table.burns("AC JD")
    table.draws("6S 2D TH 3C")
    table.shoe.draw("2H", "player", 2)
    table.rules("rebuild")
    table.presses_result()

    table.does("confirm")

    assert (table.alerts, table.board["partial"], table.state["cards"]["left"]) == ([], False, 409)


def test_a_coup_of_which_only_the_end_was_heard_can_be_keyed_in(tabletop):
    table = with_a_bet(tabletop(faces_at_draw=False, betting="terminals"))
    table.plugged_in = False
    table.draws(PLAYER_NATURAL)
    table.plugged_in = True
    table.presses_result()
    assert table.hold == "out-of-order"

    table.rules("resume")
    table.keys_in(PLAYER_NATURAL)
    table.does("confirm")

    assert (table.settlements()[0]["net"], table.hold) == (1000, None)
    with_a_bet(table).deals(TIE)
    assert table.winners == ["player", "tie"]


def test_a_second_pass_is_not_guessed_among_several_cards(reader):
    table = reader()
    table.draws("9S")
    table.shoe.draw_unreadable("8D", "banker", 0)

    table.draws("KH 8D")

    assert "rescan" not in table.offers


def test_cards_that_finish_a_coup_by_hand_are_not_dealt_again(tabletop):
    table = tabletop()
    table.draws("AS 2D 2H AC")
    table.shoe.power_up()
    table.abandons_coup()
    table.rules("resume")
    for card in ("4S", "5H"):
        table.draws(card)
        table.keys_in(card)

    table.does("confirm")

    assert (table.winners, table.hold) == (["banker"], "cards-waiting")
    table.rules("void", discard_waiting=True)
    assert (table.hands, table.state["cards"]["waiting"]) == (" / ", 0)


def test_the_shoe_may_take_over_again_while_betting_is_open(tabletop):
    table = tabletop(betting="terminals")
    table.rules("deal_by_hand")
    table.does("open_betting")

    table.rules("deal_by_hand", enabled=False)

    table.deals(BOTH_STAND)
    assert table.results[0]["checked_by"] == ["shoe"]


@pytest.mark.parametrize("kept_first", [True, False])
def test_an_overdraw_that_was_played_is_not_kept_for_the_next_coup(tabletop, kept_first):
    table = tabletop()
    table.draws("2S 7D 3H KC")
    table.presses_result()
    table.rules("resume")
    table.shoe.overdraw("4D")
    table.keys_in("4D")
    table.shoe.keep_overdraw()

    steps = [lambda: table.draws("4D"), lambda: table.does("confirm")]
    for step in steps if kept_first else reversed(steps):
        step()

    assert (table.winners, table.hands, table.alerts) == (["player"], " / ", ["kept-card"])


@pytest.mark.parametrize("held_first", [True, False])
def test_a_kept_card_is_discarded_with_the_void_coup_that_it_opened(tabletop, held_first):
    table = tabletop()
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("4S")
    table.shoe.keep_overdraw()
    table.presses_result()
    steps = [lambda: table.does("call_supervisor"), lambda: table.draws("4S")]
    for step in steps if held_first else reversed(steps):
        step()
    table.deals("8D 4H QC")

    table.rules("void", discard_waiting=True)

    assert table.hands == " / "
    table.deals(BOTH_STAND)
    assert (table.winners, table.alerts) == (["player", "void", "player"], [])
