"""Each of the table's bad moments, as the procedure has it."""

import random

import pytest

from croupier_core.cards import DECK
from tests.table.coups import BANKER_NATURAL, BOTH_STAND, PLAYER_NATURAL, TIE
from tests.tabletop import layout, refusal


@pytest.fixture
def reader(tabletop):
    return lambda **options: tabletop("bee-tek", burn="none", **options)


def with_a_bet(table):
    table.does("open_betting")
    table.bets("player", 1000)
    table.does("close_betting")
    return table


def test_an_overdraw_holds_the_result_even_across_a_power_cut(reader):
    table = with_a_bet(reader(betting="terminals"))
    table.draws(f"{PLAYER_NATURAL} 5H")
    table.power_cycle()
    assert table.prompt == "Extra card. Call the supervisor."
    assert table.results == table.settlements() == []

    table.rules("dispose_card", remedy="burn", reason="overdraw")
    table.does("confirm")

    assert layout(table.results[0]) == "9S KH / 3D 4C"
    assert table.state["cards"]["discarded"] == 1


def test_an_unexposed_surplus_card_opens_the_next_coup_and_stays_secret_during_betting(reader):
    table = reader(betting="terminals")
    table.draws(f"{PLAYER_NATURAL} 4S")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    table.does("open_betting")
    assert table.bets("tie", 100)["ok"]
    assert "4S" not in str(table.heard)

    table.does("close_betting")
    assert (table.hands, table.prompt) == ("4S / ", "Card to Banker")
    table.draws("8D 4H QC")
    table.does("confirm")
    assert (table.winners[-1], table.state["cards"]["drawn"]) == ("tie", 8)


@pytest.mark.parametrize("on_roads", [True, False])
def test_an_exposed_surplus_card_opens_a_free_hand(reader, on_roads):
    table = reader(betting="terminals", free_hand_on_roads=on_roads)
    table.draws(f"{PLAYER_NATURAL} 4S")
    table.rules("dispose_card", remedy="free-hand")
    table.does("confirm")
    assert refusal(table.command("open_betting")) == "not-now"

    table.draws("8D 4H QC")
    table.does("confirm")

    assert table.results[-1]["free_hand"]
    assert table.board["roads"]["outcomes"] == ("PT" if on_roads else "P")
    assert "open_betting" in table.offers


def test_an_exposed_surplus_card_may_be_burned_with_as_many_more_as_its_value(reader):
    table = reader(exposed_card="burn-by-value")
    table.draws(f"{PLAYER_NATURAL} 2H")
    assert refusal(table.command("dispose_card", coup=1, remedy="free-hand", **table.signature()))
    table.rules("dispose_card", remedy="burn-by-value")
    assert table.prompt == "Burn 2"
    table.draws("5C 5C")
    table.does("confirm")
    table.draws(TIE)
    table.does("confirm")
    assert table.winners == ["player", "tie"]


def test_a_dealer_who_forgot_to_confirm_may_do_so_after_the_next_deal(reader):
    table = reader()
    table.draws(f"{PLAYER_NATURAL} 4S 8D 4H")
    assert "confirm" not in table.offers
    table.draws("QC")
    table.does("confirm")
    table.does("confirm")
    assert table.winners == ["player", "tie"]


@pytest.mark.parametrize("faces_at_draw", [True, False])
def test_a_leading_shoes_own_keep_or_discard_is_followed(tabletop, faces_at_draw):
    table = tabletop(betting="terminals", faces_at_draw=faces_at_draw)
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("5H")
    assert "overdraw" in table.alerts
    table.shoe.discard_overdraw()
    assert table.alerts == []
    table.presses_result()

    table.draws(BOTH_STAND)
    table.shoe.overdraw("4S")
    table.shoe.keep_overdraw()
    table.presses_result()
    table.does("open_betting")
    table.draws("4S")
    assert (table.state["phase"], table.hands) == ("betting", "? / ")
    assert "4S" not in str(table.heard)
    assert table.bets("tie", 100)["ok"]
    table.deals("8D 4H QC")

    assert table.winners == ["player", "player", "tie"]
    assert (table.state["cards"]["drawn"], table.state["cards"]["discarded"]) == (13, 1)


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


def test_a_card_drawn_after_a_natural_is_surplus(tabletop):
    table = tabletop(faces_at_draw=False)
    table.draws(PLAYER_NATURAL)
    table.shoe.draw("2H", "banker", 2)
    table.presses_result()
    table.rules("rebuild")
    table.does("confirm")
    assert layout(table.results[0]) == "9S KH / 3D 4C"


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


def test_a_card_face_up_in_the_shoe_is_discarded_and_wagers_stay(reader):
    table = with_a_bet(reader(betting="terminals"))
    table.draws("9S 3D")
    table.does("call_supervisor", cause="face-up-card")
    assert "dispose_card" not in table.offers, "no card of a hand may be taken for it"
    table.draws("5H")
    table.rules("dispose_card", remedy="burn")
    table.draws("KH 4C")
    table.does("confirm")

    assert layout(table.results[0]) == "9S KH / 3D 4C"
    assert table.settlements()[0]["net"] == 1000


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


@pytest.mark.parametrize(
    ("exposed_card", "remedy"), [("free-hand", "free-hand"), ("burn-one", "burn")]
)
def test_a_card_exposed_during_betting_refunds_every_wager(reader, exposed_card, remedy):
    table = reader(betting="terminals", exposed_card=exposed_card)
    table.does("open_betting")
    table.bets("player", 1000)
    table.draws("9S")
    table.does("call_supervisor", cause="early-card")
    table.rules("dispose_card", remedy=remedy)
    table.draws("3D KH 4C" if remedy == "free-hand" else PLAYER_NATURAL)
    table.does("confirm")

    assert [(s["status"], s["net"]) for s in table.settlements()] == [("void", 0)]
    assert table.winners[-1] == "player"


def test_a_house_may_always_discard_an_early_card(reader):
    table = reader(betting="terminals", early_card="discard")
    table.does("open_betting")
    table.bets("player", 1000)
    table.draws(f"5H {PLAYER_NATURAL}")
    table.does("confirm")
    assert table.settlements()[0]["net"] == 1000
    assert "5H" not in str(table.heard)


def test_too_few_cards_void_the_coup_and_end_the_shoe(tabletop):
    table = tabletop("lines", decks=1, confirm="auto")
    deck = list(DECK)
    random.Random(5).shuffle(deck)  # Its last coup has four cards, and calls for a fifth.
    table.draws(" ".join(deck))
    assert table.hold == "out-of-cards"
    table.rules("void")
    assert table.state["phase"] == "shoe-ended"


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


def test_a_face_up_card_at_a_keyed_table_takes_nothing_from_a_hand(tabletop):
    table = tabletop("manual")
    table.keys_in("9S 3D KH")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card", remedy="burn")
    assert (table.hands, table.state["cards"]["discarded"]) == ("9S KH / 3D", 1)


def remedies(table):
    return {offer["remedy"] for offer in table.state["offers"] if offer["type"] == "dispose_card"}


def test_kept_cards_never_make_up_a_whole_deal(reader):
    table = reader()
    table.draws(f"{PLAYER_NATURAL} {TIE}")
    for _ in range(3):
        table.rules("dispose_card", remedy="keep")
    assert remedies(table) == {"burn"}


def test_a_card_left_over_from_a_rebuilt_coup_counts_as_exposed(reader):
    table = reader()
    table.draws("2S 7H 2D KC 9D")
    table.does("call_supervisor", cause="dispute")
    table.rules("resume", cards=[{"hand": "player", "index": 0, "card": "4S"}])
    table.rules("rebuild")
    assert remedies(table) == {"burn", "free-hand"}


def test_no_void_opens_betting_on_an_exposed_card(reader):
    table = reader(betting="terminals")
    table.draws(f"{PLAYER_NATURAL} 8S")
    table.rules("dispose_card", remedy="free-hand")
    table.does("confirm")
    table.does("call_supervisor", cause="dispute")
    table.rules("void")
    assert refusal(table.command("open_betting")) == "not-now"


def test_an_overdraw_that_a_leading_shoe_kept_but_the_room_saw_makes_a_free_hand(tabletop):
    table = tabletop(betting="terminals")
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("4S")
    table.shoe.keep_overdraw()
    table.presses_result()
    table.does("call_supervisor", cause="early-card")
    table.rules("dispose_card", remedy="free-hand")
    assert "open_betting" not in table.offers
    table.deals(TIE)
    assert (table.winners[-1], table.results[-1]["free_hand"]) == ("tie", True)
