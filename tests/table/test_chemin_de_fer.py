import pytest

from tests.table.french import French
from tests.tabletop import layout, refusal

PONTE_WINS = "9S 3D KH 4C"
BANKER_WINS = "7S 8D KH KC"
TIED = "7S 7D KH KC"


def test_the_worked_example_comes_out_to_the_unit(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "player", 400), ("seat-3", "player", 200))
    assert table.transfers("seat-1") == [("uncovered", 400)]

    table.plays(BANKER_WINS, "stand")

    assert (table.bank["amount"], table.bank["cagnotte"], table.bank["holder"]) == (
        1170,
        30,
        "seat-1",
    )
    assert table.nets() == {"seat-2": -400, "seat-3": -200}


def test_the_bank_is_offered_round_to_the_right(chemmy):
    table = chemmy(bank=None, min_bank=500)
    assert table.refusal("post_bank", "seat-2", amount=500) == "out-of-turn"
    assert table.refusal("decline_bank", "seat-2") == "wrong-seat"
    assert table.refusal("post_bank", "seat-1", amount=499) == "below-minimum"
    assert refusal(table.command("open_betting")) == "not-now"
    late = table.bank["turn"]
    asked = []
    for _ in range(6):
        asked.append(table.state["prompt"]["seat"])
        table.does("decline_bank")  # The croupier answers for a silent seat.
    assert asked == ["seat-1", "seat-2", "seat-3", "seat-4", "seat-5", "seat-1"]
    assert table.refusal("post_bank", "seat-2", amount=500, turn=late) == "stale"


def test_stakes_are_taken_in_seat_order_and_the_highest_is_ponte(chemmy):
    table = chemmy()
    table.stakes(
        *((f"seat-{n}", "player", stake) for n, stake in ((6, 900), (4, 900), (3, 400), (2, 400)))
    )
    assert table.covered() == {"seat-2": 400, "seat-3": 400, "seat-4": 200, "seat-6": 0}
    assert table.bank["players"] == {"player": "seat-2"}

    table.plays(PONTE_WINS, "natural")

    assert table.nets() == {"seat-2": 400, "seat-3": 400, "seat-4": 200, "seat-6": 0}
    assert table.settlements("seat-4")[0]["bets"][0]["returned"] == 1100
    assert (table.bank["asked"], table.bank["amount"], table.bank["cagnotte"]) == ("seat-2", 0, 0)


def test_banco_goes_by_priority_and_suivi_beats_it(chemmy):
    table = chemmy()
    table.stakes(
        ("seat-6", "banco", 1000), ("seat-4", "banco", 1000), ("seat-3", "banco", 1000),
        ("seat-2", "banco-avec-la-table", 1000), ("seat-2", "player", 300),
    )  # fmt: skip
    table.plays(BANKER_WINS, "stand")
    assert table.nets() == {"seat-2": 0, "seat-3": -1000, "seat-4": 0, "seat-6": 0}
    assert (table.bank["amount"], table.bank["suivi"]) == (1950, "seat-3")

    table.does("open_betting")
    assert refusal(table.bets("banco-suivi", 1950, "seat-2")) == "not-suivi"
    assert refusal(table.bets("banco", 1000, "seat-2")) == "bad-stake"
    assert refusal(table.bets("player", 100, "seat-1")) == "wrong-seat"
    assert refusal(table.bets("tie", 100, "seat-2")) == "unknown-wager"
    table.bets("banco", 1950, "seat-2")
    table.bets("banco-suivi", 1950, "seat-3")
    table.does("close_betting")
    assert table.covered() == {"seat-2": 0, "seat-3": 1950}


@pytest.mark.parametrize(("others", "caller"), [(200, 800), (900, 500)])
def test_avec_la_table_the_caller_makes_good_what_the_table_leaves(chemmy, others, caller):
    table = chemmy()
    table.stakes(("seat-2", "player", others), ("seat-4", "banco-avec-la-table", 1000))
    assert table.covered() == {"seat-2": 1000 - caller, "seat-4": caller}
    assert table.bank["players"] == {"player": "seat-4"}


def test_with_no_stakes_the_banker_calls_again_or_passes(chemmy):
    table = chemmy()
    table.stakes()
    assert (table.state["phase"], table.bank["amount"]) == ("ready", 1000)
    assert {"open_betting", "pass_bank"} <= table.offers


def test_after_a_tie_bank_and_stakes_stay_up(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.plays(TIED, "stand")
    assert (table.nets(), table.state["phase"], table.covered()) == (
        {},
        "dealing",
        {"seat-2": 1000},
    )
    table.plays(PONTE_WINS, "natural")
    assert table.nets() == {"seat-2": 1000}
    assert table.board["roads"]["outcomes"] == "TP"


def test_a_tie_is_called_although_a_card_is_kept_for_the_next_coup(chemmy):
    table = chemmy(confirm="dealer")
    table.stakes(("seat-2", "banco", 1000))
    table.plays(f"{TIED} 2C", "stand")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    assert table.prompt == "Égalité. The stakes stay up. Kept card to Ponte. Card to Banker"


def test_a_house_may_release_tied_stakes_and_keep_the_uncovered_part_in_the_bank(chemmy):
    table = chemmy(tie_stakes="released", uncovered_bank="stays")
    table.stakes(("seat-2", "player", 300))
    table.plays(TIED, "stand")
    assert (table.nets(), table.bank["amount"]) == ({"seat-2": 0}, 1000)
    table.stakes(("seat-2", "player", 300))
    table.plays(PONTE_WINS, "natural")
    assert table.transfers("seat-1") == [("ended", 700)]


def test_a_passed_bank_is_taken_at_its_amount_and_then_returns_to_its_order(chemmy):
    table = chemmy()
    assert table.refusal("pass_bank", "seat-2") == "wrong-seat"
    table.says("pass_bank", "seat-1")
    assert table.transfers("seat-1") == [("passed", 1000)]
    table.says("decline_bank", "seat-2")
    assert table.refusal("post_bank", "seat-3", amount=500) == "bad-stake"
    table.says("post_bank", "seat-3", amount=1000)
    table.stakes(("seat-1", "banco", 1000))
    table.plays(PONTE_WINS, "natural")
    assert table.bank["asked"] == "seat-2"


def test_a_passed_bank_that_nobody_takes_is_offered_at_any_amount(chemmy):
    table = chemmy()
    table.says("pass_bank", "seat-1")
    for _ in range(4):
        table.does("decline_bank")
    assert (table.bank["asked"], table.bank["asking"]) == ("seat-2", None)


def test_with_auto_open_the_calls_wait_for_the_bankers_word(chemmy):
    table = chemmy(auto_open=True)
    table.bets("banco", 1000, "seat-2")
    table.plays(BANKER_WINS, "stand")
    assert table.state["prompt"]["code"] == "keep-bank"
    table.says("keep_bank", "seat-1")
    assert table.state["phase"] == "betting"


def test_only_the_ponte_or_the_croupier_answers_and_only_when_asked(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    card = {"coup": table.state["coup"], "hand": "player", "choice": "card"}
    assert refusal(table.command("choose", "seat-2", **card)) == "out-of-turn"
    table.draws("2S 7D 3H KC")
    assert (table.hands, table.state["prompt"]["seat"]) == ("? ? / ? ?", "seat-2")
    assert refusal(table.command("reveal", coup=card["coup"], hand="player")) == "not-now"
    assert refusal(table.command("choose", "seat-3", **card)) == "wrong-seat"
    assert refusal(table.command("choose", "seat-1", **card | {"hand": "banker"})) == "out-of-turn"
    assert table.command("choose", "seat-2", **card)["ok"]

    table.does("reveal", hand="banker")
    assert table.prompt == "Carte. Ponte draws"
    table.draws("4D")
    assert table.hands == "? ? 4D / 7D KC"


def test_a_bankers_natural_ends_the_coup_before_the_requested_card(chemmy):
    table = chemmy()
    table.draws("2S 8D AH KC")
    table.does("choose", choice="card")
    table.does("reveal")
    assert table.prompt == "Banker: Huit. Show Ponte"
    table.does("reveal")
    assert layout(table.results[0]) == "2S AH / 8D KC"


def test_a_void_returns_the_stakes_and_leaves_the_bank(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.draws("2S 7D")
    table.rules("void")
    assert (table.nets(), table.bank["amount"], table.bank["holder"]) == (
        {"seat-2": 0},
        1000,
        "seat-1",
    )
    assert "2S" not in str(table.heard)


def test_the_bank_survives_a_restart_and_a_new_shoe(chemmy):
    table = chemmy(cagnotte_step=10)
    table.stakes(("seat-2", "player", 330))
    table.power_cycle()
    table.rules("resume")
    table.plays(BANKER_WINS, "stand")
    table.does("new_shoe", join=False)
    table.power_cycle()
    assert (table.bank["holder"], table.bank["amount"], table.bank["cagnotte"]) == (
        "seat-1",
        640,
        20,
    )


def test_with_chips_the_croupier_enters_the_money_and_no_wallet_hears_of_it(chemmy):
    table = chemmy(bank=None, betting="chips")
    assert table.refusal("post_bank", "seat-1", amount=1000) == "forbidden"
    table.does("post_bank", amount=1000)
    table.does("open_betting")
    table.wait(60)
    table.does("place_bet", seat="seat-3", wager="banco", stake=1000)
    table.plays(BANKER_WINS, "stand")
    assert (table.bank["amount"], table.on("client/cashier")) == (1950, [])


def test_with_terminals_the_croupier_cannot_stake_for_a_seat(chemmy):
    table = chemmy()
    table.does("open_betting")
    assert refusal(table.bets("player", 100, "console", seat="seat-2")) == "forbidden"
    assert refusal(table.bets("player", 100, "seat-3", seat="seat-2")) == "wrong-seat"


def test_an_unread_third_card_is_keyed_in_beside_the_two_that_are_face_down(tabletop):
    table = French(tabletop("bee-tek", game="chemin-de-fer", burn="none", confirm="auto"))
    table.draws("4S KH KS 5H")
    table.does("choose", choice="card")
    table.does("reveal")
    table.shoe.draw_unreadable("2D", "player", 2)
    table.rules("resume")

    table.keys_in("2D")

    assert table.hands == "? ? 2D / KH 5H"
    table.plays("", "")
    assert layout(table.results[0]) == "4S KS 2D / KH 5H"


def test_undo_takes_back_what_was_keyed_last_whatever_its_place_in_the_shoe(tabletop):
    table = French(tabletop("manual", game="chemin-de-fer"))
    table.keys_in("? ? ? ?")
    table.does("undo_card")
    assert table.hands == "? ? / ?"
    table.keys_in("?")
    table.plays("", "stand")
    table.keys_in("KH 7H")
    table.plays("", "")
    table.keys_in("KS 7S")

    table.does("undo_card")

    assert table.hands == "KS ? / KH 7H"
    table.keys_in("6S")
    table.does("confirm")
    assert table.winners == ["banker"]


def test_a_correction_does_not_lift_a_hold_about_the_next_coups_cards(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "player", 1000))
    table.plays(BANKER_WINS, "stand")
    table.does("call_supervisor", cause="face-up-card")

    reply = table.command("void", coup=1, revision=1, **table.signature())

    assert (refusal(reply), table.hold, len(table.results)) == ("not-now", "face-up-card", 1)


def test_suivi_lapses_once_somebody_else_has_played_a_coup(chemmy):
    table = chemmy(tie_stakes="released")
    table.stakes(("seat-4", "banco", 1000))
    table.plays(BANKER_WINS, "stand")
    table.stakes(("seat-2", "banco", 1950))  # seat 4 does not follow
    table.plays(TIED, "stand")

    assert table.bank["suivi"] is None
