"""A card that a person gives may be one that the shoe has reported too."""

import pytest

from tests.table.coups import PLAYER_NATURAL, with_a_bet
from tests.table.rulings import card, correction, layouts, nets, resumes, valid_layouts
from tests.tabletop import refusal


@pytest.fixture
def table(reader):
    return with_a_bet(reader(confirm="auto", betting="terminals"))


@pytest.mark.parametrize(("ruling", "status"), [("void", "void"), ("resume", "final")])
def test_a_waiting_card_that_is_added_as_a_missed_one_holds(table, ruling, status):
    table.draws("AS 2D 2H AC")
    table.power_cycle()
    table.draws("4S")
    assert resumes(table, card("player", 2, "4S"))["ok"]
    assert (table.hold, table.results) == ("dealt-twice", [])
    table.rules(ruling)
    assert (table.results[0]["status"], table.hold) == (status, None)


def test_so_does_each_of_several(table):
    table.draws("AS")
    table.power_cycle()
    table.draws("2D 2H")
    assert resumes(table, card("banker", 0, "2D"), card("player", 1, "2H"))["ok"]
    assert table.hold == "dealt-twice"
    table.rules("void", discard_waiting=False)
    assert (table.hands, table.state["cards"]["waiting"]) == (" / ", 0)


def test_a_missed_card_that_differs_from_the_waiting_one_does_not(table):
    table.draws("9S 3D")
    table.power_cycle()
    table.draws("4C")
    assert resumes(table, card("player", 1, "KH"))["ok"]
    assert layouts(table) == ["9S KH / 3D 4C"]


def test_the_second_pass_of_an_unreadable_card_holds_if_it_is_dealt(table):
    table.draws("KS")
    table.shoe.draw_unreadable("8D", "banker", 0)
    table.wait(2)
    table.draws("8D 3H KC")
    assert resumes(table, card("banker", 0, "8D"))["ok"]
    assert (table.hold, table.results) == ("dealt-twice", [])


def test_concealed_copies_hold_only_once_both_are_shown(reader):
    table = reader(deal="squeeze")
    table.draws("9S 3D")
    table.power_cycle()
    table.draws("KH")
    assert resumes(table, card("player", 1, "KH"))["ok"]
    table.does("reveal", hand="player")
    assert table.hold is None
    table.does("reveal", hand="banker")
    assert table.hold == "dealt-twice"


def test_an_earlier_outage_does_not_let_a_later_ruling_add_the_waiting_card(reader):
    table = reader(confirm="auto", camera=True)
    table.draws("9S 3D")
    table.power_cycle()
    table.rules("resume")
    table.draws("KH 4C")
    table.camera_sees(player="2S KH", banker="3D 4C")
    table.draws("6H")
    assert refusal(resumes(table, card("player", 0, "2S"), card("player", 2, "6H"))) == "invalid"


def test_a_card_of_the_last_hand_that_was_taken_for_a_new_shoes_holds(reader):
    table = reader(confirm="auto")
    table.does("new_shoe")
    table.does("cut_card")
    table.draws(f"{PLAYER_NATURAL} 6H")
    assert correction(table, 1, "2S KH 6H", "3D 4C")["ok"]
    assert table.hold == "dealt-twice"


def test_an_angel_eyes_waiting_card_that_a_ruling_names_is_dealt_once(tabletop):
    table = tabletop()
    table.draws("AS")
    table.plugged_in = False
    table.draws("2D")
    table.plugged_in = True
    table.draws("2H")
    assert resumes(table, card("banker", 0, "2D"), card("player", 1, "2H"))["ok"]
    table.deals("AC 4S 5H")
    assert (layouts(table), table.state["cards"]["drawn"]) == (["AS 2H 4S / 2D AC 5H"], 6)


READ_TWICE = "9S 3D KH KH 4C"  # the felt has 9S KH / 3D 4C


def test_a_kept_card_that_a_correction_names_holds_the_coup_that_it_opens(reader):
    table = reader(betting="terminals")
    table.draws(READ_TWICE)
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    assert correction(table, 1, "9S KH", "3D 4C")["ok"]
    with_a_bet(table).draws("8D")
    assert table.hold == "dealt-twice"
    table.rules("void")
    assert (valid_layouts(table), nets(table)) == (["9S KH / 3D 4C"], [0])


def test_if_it_is_face_down_the_hold_comes_when_it_is_turned(reader):
    table = reader(deal="squeeze", confirm="auto")
    table.draws(READ_TWICE)
    for hand in ("player", "banker"):
        table.does("reveal", hand=hand)
    assert correction(table, 1, "9S KH", "3D 4C")["ok"]
    table.draws("8D 2S KC")
    assert table.hold is None
    table.does("reveal", hand="player")
    assert table.hold == "dealt-twice"


def test_a_camera_ruling_that_names_the_waiting_card_holds_the_next_coup(reader):
    table = reader(camera=True, confirm="auto")
    table.draws(READ_TWICE)
    table.camera_sees(player="9S KH", banker="3D 4C")
    assert resumes(table, card("banker", 1, "4C"))["ok"]
    table.does("confirm")
    assert (table.hold, table.state["hold"]["coup"]) == ("dealt-twice", 2)


@pytest.mark.parametrize(("ruling", "valid"), [("void", 1), ("resume", 2)])
@pytest.mark.parametrize(
    ("read", "corrections"),
    [
        ("9S 9S 3H KH 4C 8D 2S KC", [(1, "9S KH", "3D 4C")]),
        ("2S KD 6H 7C 4H 9H 5S KC", [(1, "2S 3H 4D", "KD 7C"), (2, "4D 5S", "9H KC")]),
    ],
)
def test_corrections_that_leave_a_card_in_two_results_hold_the_later(
    reader, read, corrections, ruling, valid
):
    table = reader(confirm="auto")
    table.draws(read)
    assert all(correction(table, *each)["ok"] for each in corrections)
    assert (table.hold, table.state["hold"]["coup"]) == ("dealt-twice", 2)
    table.rules(ruling)
    assert (table.hold, len(valid_layouts(table))) == (None, valid)


@pytest.mark.parametrize("read", [READ_TWICE, "9S 9S 3D 3D KH 4C"])
def test_so_does_a_card_read_twice_in_a_coup_that_was_keyed_in(reader, read):
    table = reader(confirm="auto")
    table.rules("deal_by_hand")
    table.draws(read)
    for face in PLAYER_NATURAL.split():
        table.keys_in(face)
        if table.hold == "entry-contradicted":
            table.rules("resume")
    table.does("confirm")
    table.rules("deal_by_hand", enabled=False)
    assert (table.hold, table.state["hold"]["coup"]) == ("dealt-twice", 2)


def test_a_corrected_face_that_merely_comes_up_in_the_next_coup_does_not(reader):
    table = reader(confirm="auto")
    table.draws("2S 9D 3H KC")
    assert correction(table, 1, "9D KC", "2S 3H")["ok"]
    table.draws("2S 9D 3H KC")
    assert (table.hold, len(valid_layouts(table))) == (None, 2)
