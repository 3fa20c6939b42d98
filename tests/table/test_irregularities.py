"""Misdeals, and the rulings that put them right."""

import random

import pytest

from croupier_core.cards import DECK
from tests.table.coups import PLAYER_NATURAL, TIE, with_a_bet
from tests.tabletop import layout, refusal


def test_a_third_card_for_a_player_who_should_stand_goes_to_a_banker_who_must_draw(tabletop):
    table = tabletop()
    table.draws("6S 2D TH 3C")
    table.shoe.draw("2H", "player", 2)
    assert table.hold == "wrong-draw"
    assert "resume" not in table.offers

    table.rules("rebuild")
    table.presses_result()
    table.does("confirm")

    assert layout(table.results[0]) == "6S TH / 2D 3C 2H"
    assert table.results[0]["checked_by"] == ["person"]
    table.deals(TIE)
    assert table.winners == ["banker", "tie"]


def test_an_omitted_draw_is_made_now(tabletop):
    table = tabletop()
    table.deals("2S 7D 3H KC")
    assert table.hold == "unfinished-coup"

    table.rules("resume")
    table.shoe.overdraw("4D")
    assert table.prompt == "Player draws"
    table.keys_in("4D")
    table.does("confirm")

    assert layout(table.results[0]) == "2S 3H 4D / 7D KC"
    assert table.state["cards"]["drawn"] == 5


def test_an_omitted_draw_is_void_once_the_next_coup_has_begun(tabletop):
    table = tabletop()
    table.draws("2S 7D 3H KC")
    table.abandons_coup()
    table.deals(TIE)
    assert table.hold == "unfinished-coup"
    table.rules("void")
    assert table.winners == ["void", "tie"]


@pytest.mark.parametrize(
    ("cause", "setting"), [("wrong-hand", "wrong_hand"), ("two-cards", "two_cards")]
)
def test_a_house_may_insist_on_a_void(reader, cause, setting):
    table = reader(**{setting: "void"})
    table.draws("9S 3D")
    table.does("call_supervisor", cause=cause)
    assert "resume" not in table.offers
    table.rules("void")
    assert table.winners == ["void"]


def test_two_cards_together_are_put_in_order_by_the_supervisor(reader):
    table = reader()
    table.draws("9S KH")  # The reader saw only the second of two.
    table.does("call_supervisor", cause="two-cards")
    cards = [
        {"hand": "banker", "index": 0, "card": "3D"},
        {"hand": "player", "index": 1, "card": "KH"},
    ]
    table.rules("resume", cards=cards)
    table.draws("4C")
    table.does("confirm")
    assert layout(table.results[0]) == "9S KH / 3D 4C"


@pytest.mark.parametrize("cause", ["dropped-card", "wrong-hand"])
def test_a_dropped_or_misplaced_card_keeps_its_place(reader, cause):
    table = reader()
    table.draws("9S 3D")
    table.does("call_supervisor", cause=cause)
    table.draws("KH 4C")
    assert (table.hands, table.state["cards"]["waiting"]) == ("9S / 3D", 2)
    table.rules("resume")
    assert table.hands == "9S KH / 3D 4C"


def test_too_few_cards_void_the_coup_and_end_the_shoe(tabletop):
    table = tabletop("lines", decks=1, confirm="auto")
    deck = list(DECK)
    random.Random(5).shuffle(deck)  # Its last coup has four cards, and calls for a fifth.
    table.draws(" ".join(deck))
    assert table.hold == "out-of-cards"
    table.rules("void")
    assert table.state["phase"] == "shoe-ended"


def test_the_supervisor_rules_from_the_physical_card_and_both_readings_are_kept(reader):
    table = reader(camera=True)
    table.draws(PLAYER_NATURAL)
    table.camera_sees(player="2S KH", banker="3D 4C")
    table.rules("resume", cards=[{"hand": "player", "index": 0, "card": "2s"}])
    assert table.prompt == "Player draws"
    assert table.state["readings"]["player"][0].items() >= {"shoe": "9S", "person": "2S"}.items()

    table.draws("AS")
    table.does("confirm")

    assert (table.winners, table.results[0]["checked_by"]) == (["banker"], ["person"])


def test_an_impossible_card_is_void_and_the_shoe_withdrawn(tabletop):
    table = tabletop()
    for _ in range(2):
        table.deals("8S 8S 8S 8S")
    assert table.hold is None
    table.draws("8S")
    assert table.hold == "impossible-card"
    table.rules("void")
    assert table.state["phase"] == "shoe-ended"


def test_an_impossible_card_does_not_hold_before_it_is_exposed(tabletop):
    table = tabletop(decks=1, deal="squeeze")
    table.draws("8S 3D 8S 4C")
    assert table.hold is None
    table.does("reveal", hand="player")
    assert table.hold == "impossible-card"


def test_an_equipment_fault_voids_and_refunds(tabletop):
    table = with_a_bet(tabletop(betting="terminals"))
    table.draws("9S 3D")
    table.does("call_supervisor", cause="equipment")
    table.rules("void")
    table.deals("KH 4C")

    assert table.winners == ["void"]
    assert table.settlements()[0]["bets"][0]["returned"] == 1000
    assert "missed-coup" not in table.alerts


def test_a_void_may_discard_the_cards_drawn_during_the_hold(reader):
    table = reader()
    table.draws("9S 3D")
    table.does("call_supervisor", cause="dispute")
    table.draws("KH 4C")
    table.rules("void", discard_waiting=True)
    assert (table.state["phase"], table.state["cards"]["discarded"]) == ("ready", 2)


def test_a_wrong_result_is_corrected_resettled_and_redrawn(tabletop):
    table = with_a_bet(tabletop(betting="terminals"))
    table.deals(PLAYER_NATURAL)
    table.deals(TIE)
    ruling = {"coup": 1, "revision": 1, **table.signature("misread")}
    incomplete = {"player": ["2S", "KH"], "banker": ["3D", "4C"]}
    assert refusal(table.command("correct", hands=incomplete, **ruling)) == "invalid"

    hands = {"player": ["6S", "KH"], "banker": ["3D", "4C"]}
    assert table.command("correct", hands=hands, **ruling)["ok"]

    assert refusal(table.command("correct", hands=hands, **ruling)) == "stale"
    assert [(r["coup"], r["revision"], r["status"]) for r in table.results] == [
        (1, 1, "final"), (2, 1, "final"), (1, 2, "corrected")
    ]  # fmt: skip
    assert [(s["revision"], s["net"]) for s in table.settlements()] == [(1, 1000), (2, -1000)]
    assert table.board["roads"]["outcomes"] == "BT"

    assert table.command("void", **ruling | {"revision": 2})["ok"]
    assert (table.settlements()[-1]["net"], table.board["roads"]["outcomes"]) == (0, "T")


def test_a_void_meant_for_a_held_coup_does_not_undo_its_result(tabletop):
    table = tabletop()
    table.deals(TIE)
    assert refusal(table.command("void", coup=1, **table.signature())) == "stale"
