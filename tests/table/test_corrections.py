"""A correction moves real cards: each stands in one result, and none is lost."""

import pytest

from tests.table.coups import BOTH_STAND, PLAYER_NATURAL, TIE, with_a_bet
from tests.table.rulings import correction, layouts, nets, valid_layouts
from tests.tabletop import refusal

MISREAD = "2S KD 6H 7C"  # the 6H is really a 3H, so Player should have drawn
AS_READ, AS_IT_WAS = ("2S 6H", "KD 7C"), ("2S 3H 4D", "KD 7C")


@pytest.fixture(params=["angel-eye", "withheld", "reader"])
def any_shoe(request, tabletop, reader):
    if request.param == "reader":
        return reader(betting="terminals", confirm="auto")
    return tabletop(betting="terminals", faces_at_draw=request.param == "angel-eye")


@pytest.fixture
def kept(reader):
    table = reader(betting="terminals")
    table.draws(f"{MISREAD} 4D")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    return table


def took_the_next_coups_card(table):
    table.deals(MISREAD)
    with_a_bet(table).deals("4D 9H 5S KC")
    assert correction(table, 1, *AS_IT_WAS)["ok"]
    return table


def test_a_card_taken_from_a_finished_coup_holds_until_that_coup_is_void(any_shoe):
    table = took_the_next_coups_card(any_shoe)
    assert (table.hold, table.state["hold"]["coup"]) == ("card-reassigned", 2)
    assert not {"resume", "open_betting"} & table.offers
    table.power_cycle()

    table.rules("void")

    assert (valid_layouts(table), nets(table)) == (["2S 3H 4D / KD 7C"], [0, 0])
    assert (table.hold, table.state["cards"]["played"]) == (None, 8)


def test_the_later_coup_cannot_be_corrected_to_use_that_card_too(any_shoe):
    table = took_the_next_coups_card(any_shoe)
    assert refusal(correction(table, 2, "4D 5S", "9H KD")) == "invalid"


def test_correcting_it_back_gives_the_later_coup_its_card_again(any_shoe):
    table = took_the_next_coups_card(any_shoe)
    assert correction(table, 1, *AS_READ)["ok"]
    assert (table.hold, valid_layouts(table)) == (None, ["2S 6H / KD 7C", "4D 5S / 9H KC"])


def test_a_card_that_the_shoe_missed_takes_nothing_from_the_next_coup(any_shoe):
    any_shoe.deals(MISREAD)
    any_shoe.deals(TIE)
    assert correction(any_shoe, 1, *AS_IT_WAS)["ok"]
    assert (any_shoe.hold, any_shoe.state["cards"]["played"]) == (None, 9)


def test_a_second_hold_does_not_make_the_table_forget_a_face_up_card(kept):
    with_a_bet(kept).does("call_supervisor", cause="face-up-card")
    assert correction(kept, 1, *AS_IT_WAS)["ok"]
    assert kept.hold == "face-up-card"

    kept.rules("void")

    assert refusal(kept.command("open_betting")) == "not-now"
    kept.draws(PLAYER_NATURAL)
    kept.does("confirm")
    assert (kept.results[-1]["free_hand"], nets(kept)) == (True, [0])


def test_a_finding_that_stood_behind_another_is_shown_next(kept):
    with_a_bet(kept).does("call_supervisor", cause="dispute")
    assert correction(kept, 1, *AS_IT_WAS)["ok"]
    kept.rules("resume")
    assert kept.hold == "card-reassigned"


@pytest.mark.parametrize("betting", [False, True])
def test_a_kept_card_that_is_corrected_in_and_out_opens_a_free_hand(kept, betting):
    assert correction(kept, 1, *AS_IT_WAS)["ok"]
    if betting:
        kept.does("open_betting")
        kept.bets("player", 1000)

    assert correction(kept, 1, *AS_READ)["ok"]

    assert (kept.state["free_hand"], kept.state["phase"] == "betting") == (True, False)
    kept.draws("9H 5S KC")
    kept.does("confirm")
    assert (layouts(kept)[-1], nets(kept)) == ("4D 5S / 9H KC", [0] * betting)
    assert kept.state["cards"]["drawn"] == kept.state["cards"]["played"] == 8


def test_a_correction_passes_over_a_card_that_was_burned_for_lying_face_up(kept):
    assert correction(kept, 1, *AS_IT_WAS)["ok"]
    with_a_bet(kept).draws(MISREAD)
    kept.does("call_supervisor", cause="face-up-card")
    kept.draws("5D")
    kept.rules("dispose_card", remedy="burn")
    kept.does("confirm")
    kept.draws("AD")

    assert correction(kept, 2, "2S 3H AD", "KD 7C")["ok"]

    assert (kept.hold, kept.state["cards"]["discarded"]) == ("card-reassigned", 1)


def test_a_correction_may_not_use_a_card_that_was_seen_before_the_wagers(reader):
    table = with_a_bet(reader(betting="terminals", face_up_card="free-hand"))
    table.draws(MISREAD)
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    table.does("confirm")
    table.draws("4D")
    assert refusal(correction(table, 1, *AS_IT_WAS)) == "invalid"


@pytest.mark.parametrize("dealt", [MISREAD, ""])
@pytest.mark.parametrize("new_shoe", [False, True])
def test_nor_if_the_shoe_ended_with_that_card_still_in_it(reader, dealt, new_shoe):
    table = reader(betting="terminals", confirm="dealer")
    table.draws(TIE)
    table.does("confirm")
    table.does("cut_card")
    with_a_bet(table).draws(dealt)
    table.does("call_supervisor", cause="face-up-card")
    table.rules("void")
    if new_shoe:
        table.does("new_shoe", join=False)
        assert "open_betting" in table.offers
    assert refusal(correction(table, 2, *AS_IT_WAS)) == "invalid"


def test_nor_if_that_was_the_first_coup_ever(reader):
    table = with_a_bet(reader(betting="terminals"))
    table.does("call_supervisor", cause="face-up-card")
    table.rules("void")
    table.does("new_shoe", join=True)
    assert refusal(correction(table, 1, *AS_IT_WAS)) == "invalid"


def test_nor_if_an_angel_eye_has_since_burned_a_new_shoe(tabletop):
    table = tabletop(betting="terminals")
    table.burns("AS 2C")
    with_a_bet(table).draws("2S KD 3H 7C")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("void")
    table.burns("AD 5C")
    assert refusal(correction(table, 1, *AS_IT_WAS)) == "invalid"


def test_nor_if_it_was_drawn_before_the_void_of_the_last_hand(reader):
    table = reader(betting="terminals")
    table.does("new_shoe", join=False)
    table.does("cut_card")
    with_a_bet(table).draws(MISREAD)
    table.does("call_supervisor", cause="face-up-card")
    table.draws("4D")
    table.rules("void")
    assert table.state["phase"] == "shoe-ended"
    assert refusal(correction(table, 1, *AS_IT_WAS)) == "invalid"


def test_the_shoes_reading_of_a_kept_card_checks_the_correction_that_plays_it(kept):
    assert correction(kept, 1, "2S 3H 5D", "KD 7C")["ok"]
    assert (kept.hold, kept.state["hold"]["coup"]) == ("ruling-contradicted", 1)
    assert correction(kept, 1, *AS_IT_WAS)["ok"]
    assert (kept.hold, valid_layouts(kept)) == (None, ["2S 3H 4D / KD 7C"])


def test_a_void_coup_that_is_given_the_cards_that_waited_takes_them_from_the_next(any_shoe):
    with_a_bet(any_shoe).does("call_supervisor")
    any_shoe.deals(PLAYER_NATURAL)
    any_shoe.rules("void")

    assert correction(any_shoe, 1, "9S KH", "3D 4C")["ok"]

    any_shoe.rules("void")
    assert (valid_layouts(any_shoe), nets(any_shoe)) == (["9S KH / 3D 4C"], [0, 1000])


def test_a_correction_that_changes_nothing_is_refused(any_shoe):
    any_shoe.deals(MISREAD)
    assert refusal(correction(any_shoe, 1, *AS_READ)) == "invalid"
    assert len(any_shoe.results) == 1


def test_a_void_coup_may_be_given_its_own_cards_back(any_shoe):
    with_a_bet(any_shoe).deals(BOTH_STAND)
    assert any_shoe.command("void", coup=1, revision=1, **any_shoe.signature())["ok"]
    assert correction(any_shoe, 1, "7S QH", "6D JC")["ok"]
    assert nets(any_shoe) == [1000, 0, 1000]


def test_a_coup_with_cards_is_not_corrected_by_its_winner(any_shoe):
    any_shoe.deals(TIE)
    fields = {"coup": 1, "revision": 1, "winner": "player", **any_shoe.signature()}
    assert refusal(any_shoe.command("correct", **fields)) == "invalid"


@pytest.mark.parametrize("by_way_of", [[], [AS_READ]])
def test_a_slip_in_a_correction_does_not_hide_the_next_coups_card(any_shoe, by_way_of):
    any_shoe.deals(MISREAD)
    any_shoe.deals("4D 9H 5S KC")
    for hands in [("2S 3H 4H", "KD 7C"), *by_way_of, AS_IT_WAS]:
        assert correction(any_shoe, 1, *hands)["ok"]
    assert (any_shoe.hold, any_shoe.state["cards"]["drawn"]) == ("card-reassigned", 8)


def test_a_card_that_was_misread_as_the_next_one_does_not_hide_it(any_shoe):
    any_shoe.deals("7S KD QH 7C")  # that 7C is really a 2C, and the next card is a real 7C
    any_shoe.deals("7C 9H KS KC")
    assert correction(any_shoe, 1, "7S QH", "KD 2C 7C")["ok"]
    assert any_shoe.hold == "card-reassigned"


def test_a_chain_of_corrections_can_be_taken_back(reader):
    table = reader(confirm="auto")
    table.draws(f"{MISREAD} 4D 9H 5S KC 8C 2D AH 5C")
    before = valid_layouts(table)
    chain = [(1, *AS_IT_WAS), (2, "9H KC", "5S 8C"), (1, *AS_READ), (2, "4D 5S", "9H KC")]
    assert all(correction(table, *each)["ok"] for each in chain)
    assert (valid_layouts(table), table.hold) == (before, None)
    assert table.state["cards"]["played"] == table.state["cards"]["drawn"] == 12


@pytest.mark.parametrize(
    ("then", "hold"), [("8H 2C QS 5D", None), ("KH 4C QS 5D", "card-reassigned")]
)
def test_restoring_a_coup_that_was_cut_short_waits_until_the_next_cards_are_shown(
    reader, then, hold
):
    table = reader(deal="squeeze")
    table.draws("9S 3D")
    table.power_cycle()  # KH and 4C may leave the shoe meanwhile
    table.rules("void")
    table.draws(then)
    assert refusal(correction(table, 1, "9S KH", "3D 4C")) == "not-now"
    table.does("reveal")
    table.does("reveal")
    assert correction(table, 1, "9S KH", "3D 4C")["ok"]
    assert table.hold == hold


def test_a_correction_passes_over_a_burn_and_keeps_it_concealed(reader):
    table = reader(face_up_card="burn-by-value")
    table.draws(MISREAD)
    table.does("call_supervisor", cause="face-up-card")
    table.draws("AD QS")
    table.rules("dispose_card")
    table.does("confirm")
    table.draws("4D")
    assert correction(table, 1, *AS_IT_WAS)["ok"]
    assert (table.hold, "'QS'" in str(table.heard)) == ("card-reassigned", False)


@pytest.mark.parametrize(
    ("hands", "hold", "burned"),
    [(("2S 3H AD", "KD 2C 4S"), None, 0), (("2S 3H 4D", "KD 7C"), "card-reassigned", 1)],
)
def test_a_later_burn_goes_with_the_card_that_called_for_it(reader, hands, hold, burned):
    table = reader(face_up_card="burn-by-value")
    table.draws(MISREAD)
    table.does("confirm")
    table.does("call_supervisor", cause="face-up-card")
    table.draws("AD")
    table.rules("dispose_card")
    table.draws("4S")
    if hold:
        table.draws("4D")
    drawn = table.state["cards"]["drawn"]

    assert correction(table, 1, *hands)["ok"]

    count = table.state["cards"]
    assert (table.hold, count["drawn"], count["burned"]) == (hold, drawn, burned)


def test_a_correction_may_not_use_a_face_up_card_that_is_still_in_the_shoe(tabletop):
    table = with_a_bet(tabletop("manual", betting="terminals", face_up_card="free-hand"))
    table.keys_in(MISREAD)
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    table.does("confirm")
    assert refusal(correction(table, 1, *AS_IT_WAS)) == "invalid"


def test_a_void_coup_may_not_be_given_the_face_up_card_that_it_discarded(reader):
    table = with_a_bet(reader(betting="terminals"))
    table.does("call_supervisor", cause="face-up-card")
    table.draws(PLAYER_NATURAL)
    table.rules("void", discard_waiting=True)
    assert refusal(correction(table, 1, "9S KH", "3D 4C")) == "invalid"


@pytest.mark.parametrize("faces_at_draw", [True, False])
@pytest.mark.parametrize(("before", "held"), [("3S 7D 8C TS", "4D"), ("", "3S 7D 8C TS 4D")])
def test_nor_one_that_an_angel_eye_dealt_under_the_hold(tabletop, faces_at_draw, before, held):
    table = with_a_bet(tabletop(betting="terminals", faces_at_draw=faces_at_draw))
    table.draws(before)
    table.does("call_supervisor", cause="face-up-card")
    table.draws(held)
    table.rules("void", discard_waiting=True)
    assert refusal(correction(table, 1, "3S 8C 4D", "7D TS")) == "invalid"


def test_a_kept_card_is_given_back_although_a_later_extra_one_was_burned(reader):
    table = reader()
    table.draws(f"{MISREAD} 4D QS")
    table.rules("dispose_card", remedy="keep")
    table.rules("dispose_card", remedy="burn")
    table.does("confirm")
    assert all(correction(table, 1, *hands)["ok"] for hands in (AS_IT_WAS, AS_READ))
    assert (table.hands, table.state["free_hand"]) == ("? / ", True)


@pytest.mark.parametrize("read", ["9S 9S 3D KH", "9S 3D KH KH"])
def test_a_correction_for_a_card_read_twice_takes_the_next_coups_first(reader, read):
    table = reader(confirm="auto")
    table.draws(f"{read} 4C 8D")
    assert correction(table, 1, "9S KH", "3D 4C")["ok"]
    assert (table.hold, table.hands) == ("card-reassigned", " / 8D")


def test_a_correction_for_a_card_read_twice_takes_the_kept_card(reader):
    table = reader(betting="terminals")
    table.draws("9S 9S 3D KH 4C")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    assert correction(table, 1, "9S KH", "3D 4C")["ok"]
    assert (table.hands, table.state["cards"]["on_table"]) == (" / ", 0)


@pytest.mark.parametrize(
    ("hands", "hold"), [(("9S KH", "3D 2S"), "dealt-twice"), (("9S QC", "3D KH"), None)]
)
def test_a_misread_or_swapped_last_card_takes_nothing_from_the_next_coup(reader, hands, hold):
    table = reader(confirm="auto")
    table.draws("9S 3D KH QC 2S")
    assert correction(table, 1, *hands)["ok"]
    assert (table.hold, table.hands) == (hold, "2S / ")


def test_correcting_the_later_coup_first_also_moves_its_cards(reader):
    table = reader(confirm="auto")
    table.draws(f"{MISREAD} 4D 9S 8H KH QC 8C 9D JC")
    assert correction(table, 2, "9S KH", "8H QC")["ok"]
    assert (table.hold, table.state["hold"]["coup"]) == ("card-reassigned", 3)
    table.rules("void", coup=3)
    assert correction(table, 1, *AS_IT_WAS)["ok"]
    assert valid_layouts(table) == ["2S 3H 4D / KD 7C", "9S KH / 8H QC"]
    assert (table.hold, table.state["cards"]["drawn"]) == (None, 12)


def test_a_withheld_face_checks_the_correction_that_took_its_card(tabletop):
    table = tabletop(faces_at_draw=False)
    table.deals(MISREAD)
    table.draws("4D 8D 4H QC")
    assert correction(table, 1, "2S 3H 5D", "KD 7C")["ok"]
    table.rules("void")
    table.presses_result()
    assert (table.hold, table.state["hold"]["coup"]) == ("ruling-contradicted", 1)


def test_a_void_coups_withheld_faces_stay_secret_and_check_its_restoring(tabletop):
    table = tabletop(faces_at_draw=False)
    table.draws(PLAYER_NATURAL)
    table.rules("void")
    table.presses_result()
    assert "'4C'" not in str(table.heard)
    assert correction(table, 1, "9S KH", "3D 6C")["ok"]
    assert table.hold == "ruling-contradicted"


def test_the_cameras_sight_of_a_card_that_was_taken_does_not_expose_its_copy(reader):
    table = reader(deal="squeeze", camera=True)
    table.draws("2S KD 6H 7C")
    table.camera_sees(player="2S 6H", banker="KD 7C")
    table.does("confirm")
    table.camera_sees()
    table.draws("4D 7H AS KC")
    table.camera_sees(player="4D AS", banker="7H KC")
    table.draws("4D")
    assert correction(table, 1, *AS_IT_WAS)["ok"]
    assert table.hold == "card-reassigned"
    assert [reading["shoe"] for reading in table.state["readings"]["player"]] == ["AS", None]
