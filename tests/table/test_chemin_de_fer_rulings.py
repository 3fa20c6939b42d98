"""Chemin de Fer after a rebuild, an overdraw or a correction."""

import pytest

from tests.audit.helpers import journal
from tests.table.french import French
from tests.table.test_chemin_de_fer import BANKER_WINS, PONTE_WINS, TIED
from tests.tabletop import layout


def overdraws_a_banco(chemmy, cards, extra, remedy):
    table = chemmy(confirm="dealer")
    table.stakes(("seat-2", "banco", 1000))
    table.plays(cards, "stand")
    table.draws(extra)
    table.rules("dispose_card", remedy=remedy)
    table.does("confirm")
    return table


@pytest.mark.parametrize(
    ("cards", "answer", "rebuilt", "more"),
    [
        ("2S 4D 2H KC 3H", "stand", "2S 2H 3H / 4D KC AD", "AD"),
        ("6S 7D KH KC 3H", "card", "6S KH / 7D KC", ""),
        ("2S 7D 2H KC", "natural", "2S 2H AD / 7D KC", "AD"),
    ],
)
def test_a_wrong_answer_shows_only_when_the_cards_do_and_is_rebuilt(
    chemmy, cards, answer, rebuilt, more
):
    table = chemmy()
    table.plays(cards, answer)
    assert (table.hold, "?" in table.hands) == ("wrong-draw", False)
    table.rules("rebuild")
    if table.hold == "extra-card":
        table.rules("dispose_card", remedy="burn")
    table.draws(more)
    assert layout(table.results[0]) == rebuilt


def test_until_the_next_deal_a_correction_moves_the_bank_back(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.plays(PONTE_WINS, "natural")
    table.says("post_bank", "seat-2", amount=700)
    table.stakes(("seat-3", "player", 700))

    table.corrects(1, player="7S KH", banker="8D KC")

    assert (table.bank["holder"], table.bank["amount"], table.bank["cagnotte"]) == (
        "seat-1",
        1950,
        50,
    )
    assert table.nets() == {"seat-2": -1000, "seat-3": 0}
    assert table.transfers("seat-2") == [("correction", 700)]


def test_after_the_next_deal_a_correction_is_an_adjustment(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.plays(BANKER_WINS, "stand")
    table.draws("2S")

    table.corrects(1, player="9S KH", banker="3D 4C")

    assert (table.bank["holder"], table.bank["amount"], table.bank["cagnotte"]) == (
        "seat-1",
        1950,
        0,
    )
    assert table.transfers("seat-2") == [("adjustment", 2000)]
    assert table.transfers("seat-1") == [("adjustment", -1950)]
    assert table.board["roads"]["outcomes"] == "P"


def test_carried_stakes_that_a_free_hand_refunded_are_not_returned_again(chemmy):
    table = chemmy(face_up_card="free-hand")
    table.stakes(("seat-2", "player", 1000))
    table.plays(TIED, "stand")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    table.does("new_shoe")

    table.corrects(1, player="7S KH", banker="6D KC")

    assert [settlement["status"] for settlement in table.settlements("seat-2")] == ["void"]
    assert table.transfers("seat-2") == [("adjustment", 1000)]


def test_after_a_tie_the_prompt_places_a_kept_card(chemmy):
    table = overdraws_a_banco(chemmy, TIED, "9H", "keep")
    assert table.state["prompt"]["to"] == "banker"
    table.plays("7C KD KS", "natural")
    table.does("confirm")
    assert table.nets() == {"seat-2": 1000}


def test_a_rebuild_does_not_make_a_free_banker_draw_on_an_old_answer(chemmy):
    table = chemmy(banker_draw="free")
    table.stakes(("seat-2", "banco", 1000))
    table.plays("4S 5D KH KC 8H", "stand card")
    table.rules("rebuild")  # the 8 goes to the ponte, who now has 2 against 5

    assert (table.state["prompt"]["code"], table.state["prompt"]["to"]) == ("choose", "banker")


def test_a_tie_with_a_kept_card_can_be_corrected_until_the_next_deal(chemmy):
    # the banker's 6D is really a 5D, so 3H is drawn
    table = overdraws_a_banco(chemmy, "6S 6D KH KC", "3H", "keep")
    table.hands_over("Ann")  # any input will do, such as the camera seeing a sweep

    table.corrects(1, player="6S KH", banker="5D KC 3H")

    assert (table.bank["amount"], table.bank["stakes"], table.hands) == (1950, [], " / ")


def test_calling_the_supervisor_before_a_free_hand_leaves_the_bank_correctable(chemmy):
    table = overdraws_a_banco(chemmy, BANKER_WINS, "3H", "free-hand")
    table.does("call_supervisor", cause="dispute")

    table.corrects(1, player="7S KH", banker="6D KC")

    assert (table.bank["holder"], table.bank["asked"]) == (None, "seat-2")


def test_with_chips_each_adjustment_of_an_earlier_coup_stays_until_acknowledged(chemmy):
    table = chemmy(bank=None, betting="chips")
    table.does("post_bank", amount=1000)
    for seat, stake in [("seat-3", 1000), ("seat-4", 1950)]:
        table.does("open_betting")
        table.does("place_bet", seat=seat, wager="banco", stake=stake)
        table.plays(BANKER_WINS, "stand")
    table.plays(TIED, "stand")
    for coup in (1, 2):
        table.corrects(coup, player="7S KH", banker="6D KC")

    assert [alert["amounts"] for alert in table.state["alerts"]] == [
        {"seat-3": 2000, "seat-1": -1950},
        {"seat-4": 3900, "seat-1": -3802},
    ]


@pytest.mark.parametrize(
    ("ruling", "bank", "returned"), [("void", 1000, []), ("resume", 300, [("uncovered", 700)])]
)
def test_a_hold_during_the_calls_returns_the_uncovered_bank_only_if_play_goes_on(
    chemmy, ruling, bank, returned
):
    table = chemmy()
    table.does("open_betting")
    table.bets("player", 300, "seat-2")
    table.does("call_supervisor", cause="dispute")
    table.rules(ruling)
    assert (table.bank["amount"], table.transfers("seat-1")) == (bank, returned)


def test_stakes_that_a_void_left_uncovered_are_paid_if_it_is_corrected(chemmy):
    table = chemmy()
    table.does("open_betting")
    table.bets("player", 300, "seat-2")
    table.does("call_supervisor", cause="dispute")
    table.rules("void")

    table.corrects(1, player="9S KH", banker="3D 4C")

    assert (table.nets(), table.transfers("seat-1")) == ({"seat-2": 300}, [("ended", 700)])
    assert "is sound" in journal("verify", table)


@pytest.mark.parametrize(
    ("banker", "rebuilt"), [("5D", "6S KH / 5D KC 3H"), ("6D", "6S KH / 6D KC")]
)
def test_a_banker_who_has_seen_the_next_card_plays_by_the_tableau(chemmy, banker, rebuilt):
    table = chemmy(banker_draw="free")
    table.plays(f"6S {banker} KH KC 3H", "card stand")  # the ponte should have stood on 6

    table.rules("rebuild")

    if table.hold == "extra-card":
        table.rules("dispose_card", remedy="burn")
    assert layout(table.results[0]) == rebuilt


def test_voiding_a_coup_that_was_never_dealt_leaves_the_bank_to_go_back(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.plays(BANKER_WINS, "stand")
    table.stakes(("seat-3", "player", 950))
    table.rules("void")

    table.corrects(1, player="9S KH", banker="3D 4C")

    assert (table.bank["holder"], table.bank["amount"], table.bank["cagnotte"]) == (None, 0, 0)
    assert table.nets() == {"seat-2": 1000, "seat-3": 0}
    assert table.transfers("seat-1") == [("uncovered", 1000), ("correction", -1000)]


def test_with_chips_the_croupier_is_told_what_moves_when_the_bank_goes_back_past_a_void(chemmy):
    table = chemmy(bank=None, betting="chips")
    table.does("post_bank", amount=1000)
    table.does("open_betting")
    table.does("place_bet", seat="seat-3", wager="banco", stake=1000)
    table.plays(BANKER_WINS, "stand")
    table.does("open_betting")
    table.rules("void")

    table.corrects(1, player="7S KH", banker="6D KC")

    assert [alert["amounts"] for alert in table.state["alerts"]] == [{"seat-3": 2000}]


def test_a_free_hands_refund_does_not_make_a_correction_forget_a_posted_bank(tabletop):
    house = {"game": "chemin-de-fer", "betting": "terminals", "face_up_card": "free-hand"}
    table = French(tabletop("manual", **house))
    table.says("post_bank", "seat-1", amount=1000)
    table.stakes(("seat-2", "player", 1000))
    table.keys_in("9S 3D KH 4C")
    table.plays("", "natural")
    table.does("confirm")
    table.says("post_bank", "seat-2", amount=5000)
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    table.keys_in("?")
    table.does("undo_card")

    table.corrects(1, player="6S KH", banker="3D 4C")

    assert (table.bank["holder"], table.transfers("seat-2")) == ("seat-1", [("correction", 5000)])


def test_a_void_leaves_the_card_that_a_rebuild_freed_to_open_a_free_hand(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.plays("6S 7D KH KC 9H", "card")
    table.rules("rebuild")
    assert table.hold == "extra-card"
    table.rules("void")
    assert (table.state["free_hand"], "open_betting" in table.offers) == (True, False)
