"""Under `deal_by_hand`, a card reader may be ahead of the dealer, or have missed cards."""

import pytest

from tests.table.coups import PLAYER_NATURAL, TIE, with_a_bet
from tests.table.rulings import layouts
from tests.tabletop import refusal


@pytest.fixture
def ignored(reader):
    table = reader(betting="terminals")
    table.draws(TIE)
    table.does("confirm")
    table.rules("deal_by_hand")
    table.shoe.draw_unreadable("9S", "player", 0)
    return table


def test_betting_cannot_open_on_cards_that_an_ignored_reader_has_read(ignored):
    assert "open_betting" in ignored.offers  # a failing reader may report a card that is not there
    ignored.draws("3D KH 4C")
    assert "open_betting" not in ignored.offers
    ignored.does("call_supervisor", cause="equipment")
    ignored.rules("resume")
    assert "open_betting" not in ignored.offers
    ignored.keys_in("9S 3D KH 4C")
    ignored.does("confirm")
    assert (layouts(ignored)[-1], "open_betting" in ignored.offers) == ("9S KH / 3D 4C", True)


def test_going_back_to_a_reader_whose_cards_were_ignored_holds(ignored):
    ignored.draws("3D")
    ignored.rules("deal_by_hand")
    assert ignored.hold == "shoe-unheard"


@pytest.mark.parametrize(("keyed", "hold"), [("3D", "shoe-unheard"), ("3D KH 4C", None)])
def test_going_back_to_the_reader_holds_a_coup_that_is_not_complete(reader, keyed, hold):
    table = with_a_bet(reader(betting="terminals"))
    table.draws("9S")
    table.unplug()
    table.rules("deal_by_hand")
    table.keys_in(keyed)
    table.plug()
    table.rules("deal_by_hand")
    assert table.hold == hold


def test_a_void_takes_with_it_the_cards_that_were_not_keyed_in_yet(chemmy):
    table = chemmy()
    table.rules("deal_by_hand")
    table.stakes(("seat-2", "banco", 1000))
    table.draws("QS JD QH JC")
    table.keys_in("? ?")
    table.does("call_supervisor", cause="dropped-card")
    table.rules("void")
    count = table.state["cards"]
    assert (count["drawn"], count["waiting"], "'QH'" in str(table.heard)) == (4, 0, False)


@pytest.mark.parametrize(("keyed", "back_to_the_reader"), [("", False), ("? ?", True)])
def test_a_void_takes_them_however_far_the_keying_had_come(reader, keyed, back_to_the_reader):
    table = reader(deal="squeeze", betting="terminals")
    table.rules("deal_by_hand")
    with_a_bet(table).draws("QS JD QH JC")
    table.keys_in(keyed)
    if back_to_the_reader:
        table.rules("deal_by_hand", enabled=False)
    table.rules("void")
    count = table.state["cards"]
    assert (count["drawn"], count["waiting"], count["on_table"]) == (4, 0, 0)


def test_going_back_to_a_reader_that_failed_on_the_first_card_holds(ignored):
    ignored.rules("deal_by_hand", enabled=False)
    assert ignored.hold == "shoe-unheard"


def test_a_hold_does_not_put_a_reader_that_failed_on_the_first_card_back_in_step(ignored):
    ignored.does("call_supervisor", cause="equipment")
    ignored.rules("resume")
    ignored.draws("3D KH 4C")
    ignored.keys_in("9S 3D KH 4C")
    ignored.does("confirm")
    assert layouts(ignored)[-1] == "9S KH / 3D 4C"


@pytest.mark.parametrize("protocol", ["bee-tek", "manual"])
def test_betting_does_not_open_by_itself_after_a_hold_where_cards_are_keyed_in(tabletop, protocol):
    table = tabletop(protocol, burn="none", betting="terminals", auto_open=True)
    if protocol != "manual":
        table.rules("deal_by_hand")
    table.does("open_betting")
    table.does("close_betting")
    table.keys_in("9H")
    table.does("undo_card")  # a slip for the 9S, which lies face up
    table.does("call_supervisor")
    table.rules("resume")
    assert table.state["phase"] != "betting"
    assert {"open_betting", "enter_card"} <= table.offers


@pytest.mark.parametrize("read", ["", "3D KH 4C"])
def test_a_face_up_card_cannot_be_called_while_an_ignored_reader_is_ahead(ignored, read):
    ignored.draws(read)
    call = {"coup": ignored.state["coup"], "cause": "face-up-card"}
    assert refusal(ignored.command("call_supervisor", **call)) == "not-now"
    ignored.keys_in(f"9S {read}")
    assert ignored.command("call_supervisor", **call)["ok"]


def deals(table, cards):
    """`?` is a card that the reader fails on."""
    for face in cards.split():
        table.shoe.draw_unreadable("5D", "player", 0) if face == "?" else table.draws(face)
        table.wait(2)


@pytest.mark.parametrize(
    ("before_keying", "after", "one_too_many"),
    [("? 8D 4H QC", "", False), ("? 8D 4H QC 9S", "", True), (TIE, "?", True)],
)
def test_a_draw_that_nobody_keyed_in_outlasts_its_coup(reader, before_keying, after, one_too_many):
    table = reader(betting="terminals", auto_open=True)
    table.rules("deal_by_hand")
    deals(table, before_keying)
    table.keys_in(TIE)
    deals(table, after)
    table.does("confirm")
    assert table.state["phase"] == ("ready" if one_too_many else "betting")
    assert ("shoe-unheard" in table.alerts) == one_too_many
    table.rules("deal_by_hand", enabled=False)
    assert table.hold == ("shoe-unheard" if one_too_many else None)


def test_the_reader_checks_cards_again_once_the_dealer_has_opened_betting(ignored):
    with_a_bet(ignored).draws("8S")
    ignored.keys_in("6S")
    assert ignored.hold == "entry-contradicted"


def test_so_does_one_that_was_dead_for_the_whole_burn(tabletop):
    table = tabletop("bee-tek")
    table.unplug()
    table.rules("deal_by_hand")
    table.keys_in("KS ?")
    table.plug()
    table.draws(PLAYER_NATURAL)
    table.keys_in("6S")
    assert table.hold == "entry-contradicted"


def test_a_burn_that_the_reader_failed_in_is_finished_by_hand(tabletop):
    table = tabletop("bee-tek")
    table.rules("deal_by_hand")
    deals(table, "? 7C")
    assert "deal_by_hand" not in table.offers
    table.keys_in("AS ?")
    table.rules("deal_by_hand", enabled=False)
    assert (table.hold, "'7C'" in str(table.heard)) == (None, False)


def test_a_correction_does_not_call_off_a_coup_that_an_ignored_reader_has_read(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.plays("9S 7D KH KC", "natural")
    table.says("post_bank", "seat-2", amount=700)
    table.rules("deal_by_hand")
    table.stakes(("seat-3", "player", 700))
    deals(table, "? 3D KS 4C")
    table.corrects(1, player="7S KH", banker="8D KC")
    assert (table.state["coup"], "open_betting" in table.offers) == (2, False)


def test_a_failed_read_of_no_card_does_not_stop_the_checking_of_later_coups(reader):
    table = reader()
    table.rules("deal_by_hand")
    deals(table, f"? {TIE}")
    table.keys_in(TIE)
    table.does("confirm")
    table.draws("9S")
    table.keys_in("6S")
    assert table.hold == "entry-contradicted"


def test_betting_cannot_open_on_a_further_deal_that_an_ignored_reader_has_read(ignored):
    ignored.draws(f"3D KH 4C {TIE}")
    ignored.keys_in(PLAYER_NATURAL)
    ignored.does("confirm")
    assert "open_betting" not in ignored.offers
    ignored.keys_in(TIE)
    ignored.does("confirm")
    assert "open_betting" in ignored.offers


def test_voiding_a_complete_coup_does_not_explain_a_later_failed_read(reader):
    table = reader(betting="terminals", auto_open=True)
    table.rules("deal_by_hand")
    table.draws(TIE)
    table.keys_in(TIE)
    deals(table, "?")
    table.rules("void")
    assert (table.state["phase"], "shoe-unheard" in table.alerts) == ("ready", True)


@pytest.fixture
def burning(tabletop):
    table = tabletop("bee-tek", betting="terminals")
    table.rules("deal_by_hand")
    return table


def test_burned_cards_that_went_unheard_do_not_explain_a_coups(burning):
    deals(burning, "?")
    burning.keys_in("KS ?")
    burning.draws(PLAYER_NATURAL)
    assert "open_betting" not in burning.offers


def test_a_reader_that_reported_the_whole_burn_checks_the_first_coup(burning):
    deals(burning, "2S ? 7C")
    burning.keys_in("2S ?")
    burning.draws("9S")
    burning.keys_in("6S")
    assert burning.hold == "entry-contradicted"


def test_a_card_that_was_seen_in_the_shoe_explains_its_own_failed_read(reader):
    table = reader(face_up_card="free-hand")
    table.does("new_shoe", join=False)
    table.rules("deal_by_hand")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    deals(table, "? 3D KH 4C")
    table.keys_in(PLAYER_NATURAL)
    table.does("confirm")
    table.rules("deal_by_hand", enabled=False)
    assert (table.hold, table.state["cards"]["drawn"]) == (None, 4)
