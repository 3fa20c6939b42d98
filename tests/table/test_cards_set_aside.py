"""A card that is kept, surplus, waiting or face up is played once, and never bet on once seen."""

import re

import pytest

from tests.audit.helpers import corrects, journal
from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL, TIE, with_a_bet
from tests.table.rulings import card, layouts, nets, resumes
from tests.tabletop import layout, refusal

# In these coups the 9S is really a 2S, so Player rightly draws.
MISREAD = card("player", 0, "2S")


def test_a_ruling_may_not_add_a_card_while_one_is_kept(reader):
    table = reader()
    table.draws(f"{PLAYER_NATURAL} 6H")
    table.rules("dispose_card", remedy="keep")
    table.does("call_supervisor", cause="dispute")
    assert refusal(resumes(table, MISREAD, card("player", 2, "6H"))) == "invalid"


def test_a_ruling_may_not_add_a_card_while_one_waits(reader):
    table = reader()
    table.draws("9S 3D KH")
    table.does("call_supervisor", cause="dispute")
    table.draws("KC")
    assert refusal(resumes(table, MISREAD, card("banker", 1, "KC"))) == "invalid"
    table.rules("resume", cards=[MISREAD])
    assert table.hands == "2S KH / 3D KC"


def overdraws_and_keeps(tabletop, faces_at_draw):
    table = tabletop(faces_at_draw=faces_at_draw, betting="terminals", confirm="dealer")
    table.burns("AC JD")
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("9H")
    table.shoe.keep_overdraw()
    table.presses_result()
    return table


@pytest.mark.parametrize("faces_at_draw", [True, False])
@pytest.mark.parametrize("ruling", ["resume", "correct"])
def test_an_overdraw_that_a_ruling_plays_does_not_settle_the_next_bets(
    tabletop, ruling, faces_at_draw
):
    table = overdraws_and_keeps(tabletop, faces_at_draw)
    if ruling == "resume":
        table.does("call_supervisor", cause="dispute")
        assert refusal(resumes(table, MISREAD, card("player", 2, "9H"))) == "invalid"
        table.rules("resume", cards=[MISREAD])
        table.keys_in("9H")
    table.does("confirm")
    if ruling == "correct":
        corrects(table, 1, "2S KH 9H", "3D 4C")
    with_a_bet(table)  # by someone who knows that the shoe will open with the 9H
    table.deals("9H 3C KD 4D")
    assert (table.hold, nets(table)) == ("out-of-order", [])


@pytest.mark.parametrize(
    ("player", "next_coup", "played"), [("2S KH 6H", " / ", 5), ("9C KH", "6H / ", 4)]
)
def test_a_correction_takes_the_kept_card_only_if_it_adds_one(reader, player, next_coup, played):
    table = reader(betting="terminals")
    table.draws(f"{PLAYER_NATURAL} 6H")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    corrects(table, 1, player, "3D 4C")
    with_a_bet(table)
    assert (table.hands, table.state["cards"]["played"]) == (next_coup, played)


@pytest.mark.parametrize("protocol", ["angel-eye", "bee-tek"])
@pytest.mark.parametrize("drawn", [False, True])
def test_a_void_does_not_open_betting_on_a_face_up_card(tabletop, protocol, drawn):
    table = tabletop(protocol, betting="terminals", auto_open=True, confirm="auto")
    table.burns("AC JD")
    table.does("call_supervisor", cause="face-up-card")
    table.draws("9S" if drawn else "")
    table.rules("void")
    assert table.state["free_hand"]
    assert "open_betting" not in table.offers
    table.deals("3D KH 4C" if drawn else PLAYER_NATURAL)
    assert (layouts(table), table.state["phase"]) == (["9S KH / 3D 4C"], "betting")


def test_a_void_that_discards_the_face_up_card_opens_betting(reader):
    table = reader(betting="terminals", auto_open=True, confirm="auto")
    table.draws(BANKER_NATURAL)
    table.does("call_supervisor", cause="face-up-card")
    table.draws("9S")
    table.rules("void", discard_waiting=True)
    assert (table.state["phase"], table.state["free_hand"]) == ("betting", False)


def test_a_void_does_not_open_betting_on_an_exposed_kept_card(reader):
    table = reader(betting="terminals", auto_open=True)
    table.draws(f"{TIE} 9S")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    table.does("call_supervisor", cause="early-card")  # the kept 9S was turned over
    table.rules("void")
    assert (table.state["phase"], table.state["free_hand"]) == ("ready", True)


def test_an_earlier_outage_does_not_let_a_ruling_add_the_kept_card(reader):
    table = reader(betting="terminals")
    table.draws("9S 3D")
    table.power_cycle()
    table.rules("resume")  # nothing was lost
    table.draws("KH 4C 6H")
    table.rules("dispose_card", remedy="keep")
    table.does("call_supervisor", cause="dispute")
    reply = resumes(table, card("player", 0, "2S"), card("player", 2, "6H"))
    assert refusal(reply) == "invalid"


def test_a_correction_holds_a_coup_that_has_opened_with_the_kept_card(reader):
    table = reader(betting="terminals", auto_open=True)
    table.draws(f"{PLAYER_NATURAL} 6H")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    table.bets("player", 1000)
    table.wait(25)  # no card has left the shoe
    corrects(table, 1, "2S KH 6H", "3D 4C")
    assert (table.hold, "resume" in table.offers) == ("card-reassigned", False)
    table.rules("void")
    assert nets(table) == [0]


def test_the_shoe_report_accounts_for_a_kept_card_that_a_correction_plays(reader):
    table = reader()
    table.draws(f"{PLAYER_NATURAL} 6H")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    corrects(table, 1, "2S KH 6H", "3D 4C")
    assert re.search(r"Unaccounted +(\S+)", journal("show", table, "--shoe", 1))[1] == "0"


@pytest.mark.parametrize("hold", ["outage", "dispute"])
def test_a_kept_card_that_may_have_been_laid_goes_with_the_void_coup(reader, hold):
    table = reader(betting="terminals")
    table.draws(f"{PLAYER_NATURAL} 6H")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    table.does("open_betting")
    table.bets("player", 1000)
    if hold == "outage":  # which closes betting, and so puts the 6H on the screen
        table.unplug()
        table.plug()
    else:  # the dealer has laid it face up
        table.does("call_supervisor")

    table.rules("void")

    told = layout(table.results[-1]), "kept-card" in table.alerts
    assert told == (("6H / ", False) if hold == "outage" else (" / ", True))
    assert with_a_bet(table).hands == " / "


def test_a_kept_card_is_discarded_with_the_rest_of_its_deal(reader):
    table = reader()
    table.draws(f"{TIE} 9S")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    table.does("call_supervisor")
    table.draws("3D KH 4C")
    table.rules("void", discard_waiting=True)
    assert (table.hands, table.state["cards"]["discarded"]) == (" / ", 4)


def test_an_overdraw_that_the_camera_took_for_a_covered_card_makes_a_free_hand(tabletop):
    table = tabletop(betting="terminals", faces_at_draw=False, camera=True)
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("2S")
    table.camera_sees(player="9S 2S", banker="3D 4C")
    table.shoe.keep_overdraw()
    table.presses_result()
    table.rules("void")
    assert table.state["free_hand"]


def test_an_overdraw_that_the_camera_took_for_a_third_card_makes_a_free_hand(tabletop):
    table = tabletop(betting="terminals", deal="squeeze", faces_at_draw=False, camera=True)
    table.draws("2S KD 3H 3C")
    table.camera_sees(player="2S 3H")
    table.camera_sees(player="2S 3H", banker="KD 3C")
    table.draws("8D")
    table.shoe.overdraw("9S")
    table.camera_sees(player="2S 3H 9S", banker="KD 3C")
    table.shoe.keep_overdraw()
    table.camera_sees(player="2S 3H 8D", banker="KD 3C")
    table.presses_result()
    assert (table.winners, table.state["free_hand"]) == (["tie"], True)


def test_a_readers_extra_card_that_the_camera_saw_cannot_be_kept(reader):
    table = reader(camera=True)
    table.draws(f"{PLAYER_NATURAL} 6H")
    table.camera_sees(player="9S KH 6H", banker="3D 4C")
    table.camera_sees(player="9S KH", banker="3D 4C")
    remedies = [offer.get("remedy") for offer in table.state["offers"] if "remedy" in offer]
    assert remedies == ["free-hand", "burn"]


def test_the_extra_card_of_a_void_coup_stays_concealed_and_takes_no_wagers(reader):
    table = reader()
    table.draws(f"{PLAYER_NATURAL} 6H")
    table.rules("void")
    assert ("6H" in str(table.heard), table.state["free_hand"]) == (False, True)
    table.draws("3D")
    assert table.hands == "6H / 3D"


def test_the_extra_card_of_a_void_last_hand_does_not_start_a_new_shoe(tabletop):
    table = tabletop("bee-tek")
    table.draws("AS 5C")
    table.does("cut_card")
    table.draws(f"{PLAYER_NATURAL} 3H")
    table.rules("void")
    assert table.prompt == "Shuffle and start a new shoe"


@pytest.mark.parametrize("held", [False, True])
def test_an_overdraw_that_the_camera_may_have_seen_in_a_void_coup_frees_a_hand(tabletop, held):
    table = tabletop(betting="terminals", deal="squeeze", faces_at_draw=False, camera=True)
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("2S")
    table.shoe.keep_overdraw()
    if held:
        table.does("call_supervisor", cause="dispute")
    table.camera_sees(player="9S 2S")
    table.rules("void")
    table.presses_result()
    table.draws("2S")
    assert table.state["free_hand"]


@pytest.mark.parametrize(
    ("sights", "seen"),
    [
        pytest.param([{}, {"player": "9S"}], True, id="on the swept felt"),
        pytest.param([{"banker": "3D"}, {"player": "9S", "banker": "3D"}], True, id="in mid-sweep"),
        pytest.param([{"player": "9S KH", "banker": "3D 4C 9S"}], True, id="beside its twin"),
        pytest.param([{"banker": "9S 3D"}, {}], False, id="its twin is swept across"),
        pytest.param([{}, {"player": "9S KH", "banker": "3D 4C"}], False, id="an arm passes"),
    ],
)
def test_a_kept_card_is_not_taken_for_its_twin_in_the_last_coup(tabletop, sights, seen):
    table = tabletop(betting="terminals", camera=True)
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("9S")
    table.shoe.keep_overdraw()
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.presses_result()
    assert (table.winners, table.state["free_hand"]) == (["player"], False)
    for sight in sights:
        table.camera_sees(**sight)
    assert table.state["free_hand"] == seen


def test_a_kept_card_does_not_make_a_stranger_of_another_that_comes_back_into_sight(tabletop):
    table = tabletop(betting="terminals", camera=True)
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("2H")
    table.shoe.keep_overdraw()
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.presses_result()
    table.camera_sees()
    table.does("open_betting")
    table.bets("player", 1000)
    table.camera_sees(banker="3D")
    assert (table.hold, table.state["phase"]) == (None, "betting")


def test_an_extra_card_is_seen_on_the_felt_after_the_camera_was_overruled(reader):
    table = reader(camera=True, betting="terminals")
    table.camera_sees(player="KH", banker="3D 4C")
    table.draws("9S")
    table.rules("resume")
    table.draws("3D KH 4C 7S")
    table.camera_sees(player="KH 7S", banker="3D 4C")
    remedies = [offer["remedy"] for offer in table.state["offers"] if "remedy" in offer]
    assert (table.hold, "keep" in remedies) == ("extra-card", False)
