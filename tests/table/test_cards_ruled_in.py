"""A supervisor adds cards that an Angel Eye has also reported, which must still check them."""

import json

import pytest

from croupier_core.angel_eye import POSITIONS
from croupier_core.cards import Card
from tests.table.coups import PLAYER_NATURAL, with_a_bet
from tests.table.rulings import card, correction, layouts, nets, valid_layouts


def in_order(faces):
    return [(*at, face) for at, face in zip(POSITIONS, faces.split(), strict=False)]


NATURAL = in_order(PLAYER_NATURAL)


def shows_both_hands(table):
    table.does("reveal", hand="player")
    table.does("reveal", hand="banker")


def loses(table, cards):
    table.plugged_in = False
    table.draws(cards)
    table.plugged_in = True


def loses_the_first_card(table):
    table.burns("AC JD")  # or there is no earlier digit to show the loss
    loses(with_a_bet(table), "2S")


def draws_a_5h_after_a_squeeze(tabletop):
    table = tabletop(betting="terminals", deal="squeeze")
    loses_the_first_card(table)
    table.draws("7D KH KC")
    rules_in(table, *in_order("2S 7D KH KC"))
    shows_both_hands(table)
    table.draws("5H")
    return table


def rules_in(table, *cards):
    table.rules("resume", cards=[card(*each) for each in cards])
    assert table.hold == "out-of-order"
    table.rules("resume")


@pytest.mark.parametrize("result_first", [True, False])
@pytest.mark.parametrize(("keyed", "hold"), [("KH", None), ("5H", "entry-contradicted")])
def test_withheld_faces_check_the_cards_keyed_after_one(tabletop, result_first, keyed, hold):
    table = tabletop(betting="terminals", faces_at_draw=False)
    loses_the_first_card(table)
    table.draws("9D")
    rules_in(table, *in_order("2S 9D"))
    table.draws("KH KC")
    if result_first:
        table.presses_result()
    table.keys_in(f"{keyed} KC")
    if not result_first:
        table.does("confirm")
        table.presses_result()

    assert table.hold == hold
    assert table.state["cards"]["drawn"] == 2 + 4
    assert bool(table.results) != result_first


@pytest.mark.parametrize(("keyed", "hold"), [("5H", None), ("7H", "entry-contradicted")])
def test_the_shoe_checks_a_third_card_after_face_down_ones(tabletop, keyed, hold):
    table = draws_a_5h_after_a_squeeze(tabletop)
    table.keys_in(keyed)

    assert (table.hold, table.state["cards"]["drawn"]) == (hold, 2 + 5)


def test_the_shoe_checks_the_ruled_card_itself(tabletop):
    table = tabletop(betting="terminals")
    loses_the_first_card(table)
    table.draws("9D")
    rules_in(table, *in_order("2S 6D"))
    table.draws("6H KC")
    table.keys_in("6H KC")

    assert table.hold == "ruling-contradicted"


def lacks_only_its_first_face(table):
    table.draws("9S")
    loses(table, "3D")
    table.draws("KH 4C")
    rules_in(table, *NATURAL[1:])


def test_faces_that_have_come_check_a_complete_coup_before_it_is_confirmed(tabletop):
    table = tabletop(faces_at_draw=False)
    lacks_only_its_first_face(table)
    table.presses_result()
    table.keys_in("6S")

    assert (table.hold, table.results) == ("entry-contradicted", [])


@pytest.mark.parametrize(("keyed", "paid"), [("9S", [1000]), ("6S", [-1000, 1000])])
def test_faces_that_come_late_check_a_complete_coup(tabletop, keyed, paid):
    table = with_a_bet(tabletop(betting="terminals", faces_at_draw=False))
    lacks_only_its_first_face(table)
    table.keys_in(keyed)
    table.does("confirm")
    table.presses_result()
    if table.hold:
        table.rules("resume", cards=[card(*NATURAL[0])])

    assert (table.hold, valid_layouts(table), nets(table)) == (None, ["9S KH / 3D 4C"], paid)
    assert table.state["cards"]["drawn"] == 4


@pytest.mark.parametrize("deal", ["face-up", "squeeze"])
def test_faces_given_at_the_draw_check_a_coup_that_was_ruled_in_whole(tabletop, deal):
    table = tabletop(betting="terminals", deal=deal)
    table.burns("AC JD")
    loses(with_a_bet(table), "9S")
    table.draws("3D KH 4C")
    rules_in(table, *in_order("9S 5D KH 4C"))
    if deal == "squeeze":
        shows_both_hands(table)

    assert (table.hold, table.results) == ("ruling-contradicted", [])


def test_an_entry_that_is_taken_back_is_checked_again(tabletop):
    table = draws_a_5h_after_a_squeeze(tabletop)
    table.keys_in("5H")
    table.does("undo_card")
    table.keys_in("7H")

    assert table.hold == "entry-contradicted"


def test_taking_back_a_face_leaves_its_card_in_the_hand(tabletop):
    table = tabletop(betting="terminals", deal="squeeze")
    loses_the_first_card(table)
    table.draws("7D")
    rules_in(table, *in_order("2S 7D"))
    table.draws("6H KC")
    table.keys_in("? ?")
    shows_both_hands(table)
    table.keys_in("6H KC")
    table.does("undo_card")

    assert (table.hands, table.state["cards"]["waiting"]) == ("2S 6H / 7D ?", 0)


def test_voiding_it_misses_no_coup(tabletop):
    table = tabletop(betting="terminals", faces_at_draw=False)
    loses_the_first_card(table)
    table.draws("9D")
    table.rules("resume", cards=[card(*each) for each in in_order("2S 9D")])
    table.rules("void")

    assert (table.state["cards"]["waiting"], "missed-coup" in table.alerts) == (0, False)


def is_behind_the_shoe(table, first, lost, later, ruled):
    """An outage loses the rest of this coup, and the first card of the next."""
    table.burns("AC JD")
    table.draws(first)
    table.unplug()
    table.deals(lost)
    table.draws("5S")
    table.plug()
    table.draws(later)
    table.rules("resume", cards=[card(*each) for each in in_order(ruled)])
    while table.hold:
        table.rules("resume")


@pytest.mark.parametrize("faces_at_draw", [True, False])
@pytest.mark.parametrize("later", ["8D KH KC", "3D"])
def test_a_later_coup_with_one_like_card_is_missed(tabletop, faces_at_draw, later):
    table = tabletop(
        betting="terminals", auto_open=True, faces_at_draw=faces_at_draw, deal="squeeze"
    )
    is_behind_the_shoe(table, "9S", "3D KH 4C", later, ruled=PLAYER_NATURAL)
    shows_both_hands(table)
    table.does("confirm")

    assert (table.state["phase"], "missed-coup" in table.alerts) == ("ready", True)
    table.presses_result()
    assert (table.hold, layouts(table)) == (None, ["9S KH / 3D 4C"])
    assert table.state["cards"]["discarded"] == len(later.split())


def test_a_later_coups_face_down_cards_stay_unseen_while_this_one_draws(tabletop):
    table = tabletop(betting="terminals", auto_open=True, deal="squeeze")
    is_behind_the_shoe(table, "2S", "7D 3H KC 4D", "8D QH 9C", ruled="2S 7D 3H KC")
    shows_both_hands(table)
    table.keys_in("4D")
    table.does("confirm")

    assert (table.state["phase"], "missed-coup" in table.alerts) == ("ready", True)
    assert not [face for face in ("8D", "QH", "9C") if f'"{face}"' in json.dumps(table.heard)]


def test_a_correction_takes_the_first_card_of_a_later_coup_that_was_discarded(tabletop):
    table = with_a_bet(tabletop(betting="terminals"))
    table.unplug()
    table.deals("2S KD 3H 7C")
    table.wait(12)
    table.plug()
    table.rules("resume", cards=[card(*each) for each in in_order("2S KD 6H 7C")])
    table.draws("4D")
    table.rules("resume")
    table.does("confirm")
    table.rules("void", discard_waiting=True)

    assert correction(table, 1, "2S 3H 4D", "KD 7C")["ok"]

    assert (table.hold, table.state["cards"]["drawn"]) == (None, 5)


def test_an_overdraw_among_cards_that_the_shoe_cannot_check_is_held(tabletop):
    table = tabletop(faces_at_draw=False)
    table.burns("AC JD")
    table.draws("2S KD")
    loses(table, "3H")
    table.draws("3C")
    table.rules("resume", cards=[card("player", 1, "3H"), card("banker", 1, "3C")])
    table.rules("resume", cards=[card("player", 0, "2S"), card("banker", 0, "KD")])
    table.draws("8D")
    table.keys_in("4D")
    table.shoe.overdraw(Card("9S"))
    table.keys_in("7S")
    assert (table.hold, "confirm" in table.offers) == ("entry-unchecked", False)
    table.rules("resume")
    assert table.hold is None
