"""A supervisor adds cards that an Angel Eye has also reported, which must still check them."""

import pytest

from tests.table.coups import PLAYER_NATURAL, with_a_bet
from tests.table.rulings import card, layouts, nets, standing_layouts

NATURAL = [("player", 0, "9S"), ("banker", 0, "3D"), ("player", 1, "KH"), ("banker", 1, "4C")]


def loses(table, cards):
    table.plugged_in = False
    table.draws(cards)
    table.plugged_in = True


def loses_the_first_card(table):
    table.burns("AC JD")  # or there is no earlier digit to show the loss
    loses(with_a_bet(table), "2S")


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
    rules_in(table, ("player", 0, "2S"), ("banker", 0, "9D"))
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
    assert "missed-coup" not in table.alerts


@pytest.mark.parametrize(("keyed", "hold"), [("5H", None), ("7H", "entry-contradicted")])
def test_the_shoe_checks_a_third_card_after_face_down_ones(tabletop, keyed, hold):
    table = tabletop(betting="terminals", deal="squeeze")
    loses_the_first_card(table)
    table.draws("7D KH KC")
    rules_in(
        table, ("player", 0, "2S"), ("banker", 0, "7D"), ("player", 1, "KH"), ("banker", 1, "KC")
    )
    table.does("reveal", hand="player")
    table.does("reveal", hand="banker")
    table.draws("5H")
    table.keys_in(keyed)

    assert (table.hold, table.state["cards"]["drawn"]) == (hold, 2 + 5)


def test_the_shoe_checks_the_ruled_card_itself(tabletop):
    table = tabletop(betting="terminals")
    loses_the_first_card(table)
    table.draws("9D")
    rules_in(table, ("player", 0, "2S"), ("banker", 0, "6D"))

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

    assert (table.hold, standing_layouts(table), nets(table)) == (None, ["9S KH / 3D 4C"], paid)
    assert table.state["cards"]["drawn"] == 4


def test_a_later_coup_behind_a_complete_one_is_reported_and_takes_no_bets(tabletop):
    table = tabletop(betting="terminals", auto_open=True, faces_at_draw=False)
    table.burns("AC JD")
    table.draws("9S")
    table.unplug()
    table.deals(PLAYER_NATURAL[3:])
    table.draws("2S")
    table.plug()
    table.draws("8D 3H KC")
    table.rules("resume", cards=[card(*each) for each in NATURAL])
    while table.hold:
        table.rules("resume")
    table.does("confirm")

    assert layouts(table) == ["9S KH / 3D 4C"]
    assert (table.state["phase"], "missed-coup" in table.alerts) == ("ready", True)
