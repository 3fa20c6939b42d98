"""Cards that come out too early, face up, or one too many."""

import pytest

from tests.table.coups import BANKER_NATURAL, BOTH_STAND, PLAYER_NATURAL, TIE, with_a_bet
from tests.tabletop import layout, refusal


def remedies(table):
    return {offer["remedy"] for offer in table.state["offers"] if offer["type"] == "dispose_card"}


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


def test_a_card_drawn_after_a_natural_is_surplus(tabletop):
    table = tabletop(faces_at_draw=False)
    table.draws(PLAYER_NATURAL)
    table.shoe.draw("2H", "banker", 2)
    table.presses_result()
    table.rules("rebuild")
    table.does("confirm")
    assert layout(table.results[0]) == "9S KH / 3D 4C"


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


def test_a_face_up_card_at_a_keyed_table_takes_nothing_from_a_hand(tabletop):
    table = tabletop("manual")
    table.keys_in("9S 3D KH")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card", remedy="burn")
    assert (table.hands, table.state["cards"]["discarded"]) == ("9S KH / 3D", 1)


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


def test_a_face_up_card_that_this_coup_cannot_use_frees_the_next_one(tabletop):
    table = with_a_bet(tabletop(betting="terminals"))
    table.draws(PLAYER_NATURAL)
    table.does("call_supervisor", cause="face-up-card")

    table.rules("dispose_card", remedy="free-hand")
    table.presses_result()

    assert (table.settlements()[0]["net"], table.state["free_hand"]) == (1000, True)
    assert "open_betting" not in table.offers


@pytest.mark.parametrize(("cards", "status"), [(PLAYER_NATURAL, "final"), ("2S 7D 3H KC", "void")])
def test_under_a_squeeze_the_cards_decide_which_coup_a_face_up_card_frees(reader, cards, status):
    house = {"deal": "squeeze", "face_up_card": "free-hand", "confirm": "auto"}
    table = with_a_bet(reader(betting="terminals", **house))
    table.draws(cards)
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card", remedy="free-hand")
    assert not table.settlements()

    table.does("reveal", hand="player")
    table.does("reveal", hand="banker")

    assert (table.settlements()[0]["status"], table.state["free_hand"]) == (status, True)


def test_the_cut_card_may_come_during_a_ruled_burn(reader):
    table = reader(face_up_card="burn-by-value")
    table.draws("9S")
    table.does("call_supervisor", cause="face-up-card")
    table.draws("2C")
    table.rules("dispose_card")

    table.does("cut_card")

    table.draws("5C 5D")
    assert (table.state["cut_card"], table.prompt) == (True, "Card to Banker")


def test_a_free_hand_outlasts_a_void_before_its_card(reader):
    table = reader(betting="terminals", face_up_card="free-hand")
    table.draws(PLAYER_NATURAL)
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    table.does("confirm")

    table.does("call_supervisor", cause="dispute")
    table.rules("void")

    assert (table.state["free_hand"], "open_betting" in table.offers) == (True, False)


def test_an_early_card_behind_a_kept_one_has_a_remedy(reader):
    table = reader(betting="terminals")
    table.draws(f"{PLAYER_NATURAL} 4S")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    table.does("open_betting")
    table.bets("player", 1000)
    table.draws("8D")
    table.does("call_supervisor", cause="early-card")
    table.rules("dispose_card", remedy="free-hand")
    assert (table.hands, table.settlements()[0]["status"]) == ("4S / 8D", "void")


def test_a_face_up_card_is_reported_once_earlier_cards_have_their_place(reader):
    table = reader(deal="squeeze", confirm="auto")
    table.draws("2S 7D 3H KC 4D")  # Player's third is drawn before the hands are turned
    assert refusal(table.command("call_supervisor", coup=1, cause="face-up-card")) == "not-now"
    table.does("reveal")
    table.does("reveal")
    table.does("call_supervisor", cause="face-up-card")
    table.draws("9C")
    table.rules("dispose_card")
    table.does("reveal")
    assert layout(table.results[0]) == "2S 3H 4D / 7D KC"


def test_the_last_coups_other_hand_does_not_expose_a_squeezed_one(tabletop):
    table = tabletop(deal="squeeze", camera=True)
    table.draws(PLAYER_NATURAL)
    table.camera_sees(player="9S KH")
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.presses_result()
    assert table.winners == ["player"]
    table.draws(BANKER_NATURAL)
    table.camera_sees(player="3D 4C")  # the sweep stops with Banker's old cards in Player's zone
    assert not any(face in str(table.heard) for face in ("'2S'", "'3H'"))
    table.camera_sees()
    assert (table.hands, table.hold) == ("? ? / ? ?", None)
