"""What the shoe says next, once a supervisor has changed or ended a coup."""

import pytest

from tests.audit.helpers import corrects
from tests.table.coups import BANKER_NATURAL, BOTH_DRAW, PLAYER_NATURAL, TIE, with_a_bet
from tests.table.rulings import card, layouts, nets, resumes
from tests.tabletop import refusal


def test_a_void_coups_faces_do_not_settle_the_next_coups_bets(tabletop):
    table = tabletop(faces_at_draw=False, betting="terminals")
    table.draws(PLAYER_NATURAL)
    table.does("call_supervisor", cause="equipment")
    table.rules("void")
    with_a_bet(table)  # by someone who has seen the void coup's cards
    table.power_cycle(seconds=15)
    table.rules("resume")  # true: no card has left the shoe
    table.presses_result()  # the shoe must end the void coup before it deals another
    assert (layouts(table), nets(table)) == ([], [])


@pytest.mark.parametrize("then", ["keep", "discard"])
def test_a_ruled_draw_behind_the_shoes_result_is_one_card(tabletop, then):
    table = tabletop(faces_at_draw=False, camera=True)
    table.draws(PLAYER_NATURAL)  # the 9S is really a 2S
    table.camera_sees(player="2S KH", banker="3D 4C")
    table.presses_result()
    table.rules("resume", cards=[card("player", 0, "2S")])
    table.shoe.overdraw("6H")
    table.keys_in("6H")
    getattr(table.shoe, f"{then}_overdraw")()
    table.does("confirm")
    if then == "discard":
        assert table.state["cards"]["drawn"] == 5
    else:
        table.camera_sees()
        table.deals("6H 8D 4H QC")
        table.camera_sees(player="6H 4H", banker="8D QC")
        assert layouts(table) == ["2S KH 6H / 3D 4C"], table.alerts


@pytest.mark.parametrize("kept_first", [True, False])
def test_an_extra_card_is_the_third_once_a_misreading_is_put_right(reader, kept_first):
    table = with_a_bet(reader(betting="terminals"))
    table.draws(f"{PLAYER_NATURAL} 6H")  # the 9S is really a 2S, so Player rightly draws to 8
    assert table.hold == "extra-card"
    if kept_first:
        table.rules("dispose_card", remedy="keep")
        table.does("call_supervisor", cause="dispute")
    assert resumes(table, card("player", 0, "2S"))["ok"]
    table.does("confirm")
    assert (layouts(table), table.winners) == (["2S KH 6H / 3D 4C"], ["player"])


def test_a_shoes_face_that_contradicts_an_earlier_ruling_holds(tabletop):
    table = tabletop(faces_at_draw=False)
    for at, face in enumerate(PLAYER_NATURAL.split()):
        table.plugged_in = at != 1
        table.draws(face)
    table.rules("resume", cards=[card("banker", 0, "2D")])  # a slip for 3D
    table.presses_result()
    assert (layouts(table), table.hold) == ([], "ruling-contradicted")
    table.rules("resume", cards=[card("banker", 0, "3D")])
    assert layouts(table) == ["9S KH / 3D 4C"]


@pytest.mark.parametrize("faces_at_draw", [True, False])
def test_a_missed_third_card_added_late_keeps_its_place(tabletop, faces_at_draw):
    table = tabletop(faces_at_draw=faces_at_draw)
    for at, face in enumerate(BOTH_DRAW.split()):
        table.plugged_in = at != 4
        table.draws(face)
    table.presses_result()
    table.rules("resume")  # as for any other lost draw
    assert resumes(table, card("player", 2, "4S"))["ok"]
    if not faces_at_draw:
        table.keys_in("5H")
        table.does("confirm")
    assert (layouts(table), table.winners) == (["AS 2H 4S / 2D AC 5H"], ["banker"])


def test_a_failed_second_pass_is_not_another_card(reader):
    table = reader()
    table.draws("9S")
    for _ in range(2):
        table.shoe.draw_unreadable("3D", "banker", 0)
        table.wait(2)
    table.rules("rescan")
    table.draws("KH 4C")
    table.keys_in("3D")
    assert (table.hands, table.hold, table.state["cards"]["drawn"]) == ("9S KH / 3D 4C", None, 4)


def test_a_withdrawn_shoes_waiting_cards_do_not_start_the_next_shoe(tabletop):
    table = tabletop("bee-tek", decks=1)
    table.draws("AC JD")
    table.draws("9S 3D 9S 4C")
    assert table.hold == "impossible-card"
    table.rules("void")
    assert (table.state["phase"], table.state["shoe"]) == ("shoe-ended", 1)


def test_a_void_that_discards_waiting_cards_keeps_a_new_shoes_burn(tabletop):
    table = tabletop()
    table.burns("AC JD")
    table.deals(TIE)
    table.draws("9S 3D")
    table.does("call_supervisor", cause="equipment")
    table.draws("KH")
    table.shoe.power_up()
    table.abandons_coup()
    table.burns("AD JC")
    table.rules("void", discard_waiting=True)
    table.deals(BANKER_NATURAL)
    assert (table.state["shoe"], table.board["roads"]["outcomes"]) == (2, "B")


def test_a_corrected_card_no_longer_counts_towards_the_last_copy(tabletop):
    table = tabletop(decks=1)
    table.deals(PLAYER_NATURAL)
    corrects(table, 1, "9C KH", "3D 4C")
    table.draws("9S")
    assert table.hold is None


@pytest.mark.parametrize("betting", ["chips", "terminals"])
def test_a_missed_card_is_added_behind_a_kept_one(reader, betting):
    table = reader(betting=betting)
    table.draws(f"{PLAYER_NATURAL} 4H")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    if betting == "terminals":
        table.does("open_betting")
        table.bets("banker", 1000)
    table.unplug()
    table.draws("7D")  # Banker's first, as the kept 4H is Player's
    table.plug()
    if betting == "chips":
        table.does("call_supervisor", cause="equipment")
    table.rules("resume", cards=[card("banker", 0, "7D")])
    table.draws("2C")
    assert table.hands == "4H 2C / 7D"


@pytest.mark.parametrize("ruling", ["correction", "deal_by_hand"])
def test_waiting_cards_that_are_keyed_in_count_once(tabletop, ruling):
    table = tabletop()
    table.draws("8S")
    table.does("call_supervisor", cause="dispute")
    table.draws("3D KH 4C")
    if ruling == "correction":
        table.rules("resume", cards=[card("player", 0, "9S")])
    else:
        table.rules("deal_by_hand")
        table.rules("resume")
    table.keys_in("3D KH 4C")
    table.does("confirm")
    assert table.state["cards"]["drawn"] == 4, table.state["cards"]


@pytest.mark.parametrize("then", ["keep", "discard"])
@pytest.mark.parametrize("behind", ["nothing", "cut-card", "draw"])
def test_a_ruled_draw_is_one_card_whatever_waits_before_it(tabletop, behind, then):
    table = tabletop(confirm="dealer")
    table.burns("AC JD")
    table.draws("9S 3D KH" if behind == "draw" else PLAYER_NATURAL)  # the 9S is really a 2S
    if behind != "draw":
        table.presses_result()
    table.does("call_supervisor", cause="dispute")
    table.rules("resume", cards=[card("player", 0, "2S")])
    if behind == "draw":
        table.deals("4C")
        table.keys_in("4C")
    elif behind == "cut-card":
        table.shoe.cut_card()
    table.shoe.overdraw("6H")
    table.keys_in("6H")
    getattr(table.shoe, f"{then}_overdraw")()
    table.does("confirm")
    if then == "discard":
        assert table.state["cards"]["drawn"] == 7
    else:
        table.deals("6H 8D 4H QC")  # the shoe opens with the 6H that it kept
        assert (layouts(table), table.hands) == (["2S KH 6H / 3D 4C"], " / ")
        assert "kept-card" in table.alerts


def test_a_missed_coups_faces_do_not_settle_later_bets(tabletop):
    table = tabletop(faces_at_draw=False, betting="terminals")
    table.burns("AC JD")
    for at, face in enumerate(PLAYER_NATURAL.split()):
        table.plugged_in = at != 0
        table.draws(face)
    assert "missed-coup" in table.alerts  # "It will have no result."
    with_a_bet(table)  # by someone who has seen its cards
    table.power_cycle(seconds=15)
    table.rules("resume")
    table.presses_result()
    assert (layouts(table), nets(table)) == ([], [])


def test_a_second_contradicted_ruling_holds_too(tabletop):
    table = tabletop(faces_at_draw=False)
    table.draws("9S 3D")
    table.unplug()
    table.draws("KH 4C")
    table.wait(12)
    table.plug()
    table.rules("resume", cards=[card("player", 1, "QH"), card("banker", 1, "2C")])
    table.presses_result()
    while table.hold == "sequence-gap":
        table.rules("resume")
    assert table.hold == "ruling-contradicted"
    table.rules("resume", cards=[card("player", 1, "KH")])
    assert (table.hold, layouts(table)) == ("ruling-contradicted", [])


def test_a_ruling_may_not_name_the_extra_card_as_the_third(reader):
    table = reader()
    table.draws(f"{PLAYER_NATURAL} 6H")
    assert refusal(resumes(table, card("player", 0, "2S"), card("player", 2, "6H"))) == "invalid"


def voids_with_a_second_coup_waiting(tabletop):
    table = tabletop(faces_at_draw=False, betting="terminals")
    table.burns("AC JD")
    table.draws(TIE)
    table.does("call_supervisor", cause="dispute")
    table.presses_result()
    table.draws(PLAYER_NATURAL)  # the dealer deals on while the table is held
    table.rules("void", discard_waiting=True)
    return with_a_bet(table)


def test_a_discarded_coups_faces_do_not_settle_later_bets(tabletop):
    table = voids_with_a_second_coup_waiting(tabletop)
    table.power_cycle(seconds=15)
    table.rules("resume")  # true: no card has left the shoe
    table.presses_result()  # ends the discarded coup on the shoe
    assert (layouts(table), nets(table)) == ([], [])


def test_ending_a_discarded_coup_on_the_shoe_does_not_hold(tabletop):
    table = voids_with_a_second_coup_waiting(tabletop)
    table.presses_result()
    assert table.hold is None
    table.deals(BANKER_NATURAL)
    assert nets(table) == [-1000]


def test_faces_that_may_be_this_coups_or_a_missed_ones_hold_the_bets(tabletop):
    table = tabletop(faces_at_draw=False, betting="terminals")
    table.burns("AC JD")
    for at, face in enumerate(TIE.split()):
        table.plugged_in = at != 0
        table.draws(face)
    table.unplug()  # the same loose cable
    table.presses_result()
    table.plug()
    with_a_bet(table)  # on Player
    table.unplug()
    table.draws(PLAYER_NATURAL)
    table.wait(12)
    table.plug()
    table.rules("resume")
    table.presses_result()
    while table.hold == "sequence-gap":
        table.rules("resume")
    assert (table.hold, nets(table)) == ("out-of-order", [])


@pytest.mark.parametrize("last_hand", ["finish", "finish-unless-tie"])
def test_a_cut_card_after_a_corrected_coup_leaves_one_more(tabletop, last_hand):
    table = tabletop(confirm="dealer", betting="terminals", last_hand=last_hand)
    table.burns("AC JD")
    table.deals(PLAYER_NATURAL)
    table.does("call_supervisor", cause="dispute")
    table.rules("resume", cards=[card("player", 0, "9H")])
    table.shoe.cut_card()  # between coups, so the next is the last
    table.does("confirm")
    assert table.state["phase"] != "shoe-ended"
    table.does("open_betting")


def test_a_void_coups_cards_are_not_taken_for_the_next_keyed_ones(tabletop):
    table = tabletop()
    table.draws("8S")
    table.does("call_supervisor", cause="dispute")
    table.rules("resume", cards=[card("player", 0, "9S")])
    table.draws("3D KH 4C")
    table.does("call_supervisor", cause="equipment")
    table.rules("void")
    table.rules("deal_by_hand")
    table.keys_in(BANKER_NATURAL)
    table.does("confirm")
    assert table.state["cards"]["drawn"] == 8
