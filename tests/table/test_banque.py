"""Seats 1, 3 and 5 are on the right, 2 and 4 on the left; 6 stands. Seat 5 banks."""

import pytest

from tests.table.french import French
from tests.tabletop import layout, refusal

STAND = "no-natural no-natural no-natural stand stand"
BANKER_WINS = ("6S 6H 7D KS KH KD", STAND)
BANKER_LOSES = ("7S 7H 6D KS KH KD", STAND)
RIGHT_WINS_LEFT_TIES = ("7S 6H 6D KS KH KD", STAND)
RIGHT_WINS_LEFT_LOSES = ("8S 6H 7D KS KH KD", "natural no-natural no-natural stand")


@pytest.fixture
def banque(tabletop):
    def make(bank=1000, **settings):
        settings = {"betting": "terminals", "standing": ["seat-6"], "confirm": "auto"} | settings
        table = French(tabletop("lines", game="banque", decks=6, **settings))
        if bank:
            table.says("post_bank", "seat-5", amount=bank)
            table.does("award_bank")
        return table

    return make


def test_the_highest_bid_banks_and_equal_bids_draw_lots(banque):
    table = banque(bank=None)
    for seat, amount in (("seat-1", 500), ("seat-2", 900), ("seat-3", 700), ("seat-1", 400)):
        table.says("post_bank", seat, amount=amount)
    assert table.refusal("post_bank", "seat-6", amount=2000) == "wrong-seat"
    assert {o["seat"] for o in table.state["offers"] if o["type"] == "award_bank"} == {
        "seat-1",
        "seat-2",
    }

    table.does("award_bank", seat="seat-2")

    assert (table.bank["holder"], table.bank["amount"]) == ("seat-2", 900)
    assert [table.transfers(f"seat-{n}") for n in (1, 2, 3)] == [
        [("outbid", 900)],
        [],
        [("outbid", 700)],
    ]


def test_both_sides_together_are_capped_by_the_bank_in_alternating_order(banque):
    table = banque()
    table.stakes(
        ("seat-6", "left", 500), ("seat-3", "right", 500), ("seat-2", "a-cheval", 301),
        ("seat-1", "right", 400),
    )  # fmt: skip
    assert {s["seat"]: s["covered"] for s in table.bank["stakes"]} == {
        "seat-1": {"right": 400}, "seat-2": {"right": 151, "left": 150}, "seat-3": {"right": 299},
        "seat-6": {},
    }  # fmt: skip


@pytest.mark.parametrize(
    ("coup", "net", "bank"),
    [(BANKER_LOSES, 200, 800), (RIGHT_WINS_LEFT_LOSES, 0, 1000), (RIGHT_WINS_LEFT_TIES, 100, 900),
     (BANKER_WINS, -200, 1196)],
)  # fmt: skip
def test_a_cheval_is_two_half_stakes_and_the_cagnotte_is_on_the_net_gain(banque, coup, net, bank):
    table = banque()
    table.stakes(("seat-1", "a-cheval", 200))
    table.plays(*coup)
    assert (table.nets(), table.bank["amount"], table.bank["holder"]) == (
        {"seat-1": net},
        bank,
        "seat-5",
    )


def test_a_seat_stakes_on_its_own_side(banque):
    table = banque()
    table.does("open_betting")
    assert refusal(table.bets("left", 100, "seat-1")) == "wrong-side"
    assert refusal(table.bets("banco-right", 1000, "seat-2")) == "wrong-side"


def test_a_natural_on_one_side_beats_a_banker_who_draws_to_nine(banque):
    table = banque()
    table.plays("8S 2H 2D KS KH KD 5H 7D", "natural no-natural no-natural card")
    (result,) = table.results
    assert layout(result) == "8S KS / 2H KH 5H / 2D KD 7D"
    assert (result["winner"], result["outcomes"]) == (None, {"right": "win", "left": "lose"})
    assert [side["roads"]["outcomes"] for side in table.board["tableaux"].values()] == ["P", "B"]


@pytest.mark.parametrize(
    ("cards", "answers"),
    [
        ("2S 2H 9D KS KH KD", "no-natural no-natural natural"),
        ("8S 9H 2D KS KH KD", "natural natural"),
    ],
)
def test_a_bankers_natural_or_two_others_end_the_drawing(banque, cards, answers):
    table = banque()
    table.plays(cards, answers)
    assert table.results[0]["status"] == "final"


def test_the_banker_stays_concealed_while_the_sides_draw_and_chooses_when_they_differ(banque):
    table = banque()
    table.stakes(("seat-1", "right", 100), ("seat-2", "left", 100))
    table.draws("2S 2H 4D KS KH KD")
    for answer in ("no-natural", "no-natural", "no-natural", "card"):
        table.does("choose", choice=answer)
    table.draws("AS")
    assert table.state["prompt"]["seat"] == "seat-2"
    table.does("choose", choice="card")
    table.draws("5H")
    assert table.hands == "? ? AS / ? ? 5H / ? ?"
    table.does("reveal", hand="banker")
    assert (table.state["prompt"]["seat"], table.state["prompt"]["options"]) == (
        "seat-5",
        ["card", "stand"],
    )


def test_the_cards_pass_along_a_side_when_it_loses(banque):
    table, holders = banque(), []
    for coup in (RIGHT_WINS_LEFT_LOSES, BANKER_WINS, BANKER_WINS, BANKER_WINS):
        table.stakes(*((f"seat-{n}", "a-cheval", 100) for n in range(1, 5)))
        holders.append(tuple(table.bank["players"].values()))
        table.plays(*coup)
    assert holders == [
        ("seat-1", "seat-2"), ("seat-1", "seat-4"), ("seat-3", "seat-2"), ("seat-1", "seat-4")
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("stakes", "asked"),
    [
        ([("seat-3", "right", 100), ("seat-4", "a-cheval", 100)], ["seat-3", "seat-4"]),
        ([("seat-3", "right", 100)], ["seat-3", None]),
        ([("seat-3", "a-cheval", 100), ("seat-6", "left", 100)], ["seat-3", None]),
        ([("seat-1", "right", 1000), ("seat-2", "left", 100)], ["seat-1", None]),
        ([("seat-4", "banco-left", 1000), ("seat-1", "right", 100)], [None, "seat-4"]),
    ],
)
def test_only_a_seat_with_money_on_its_side_is_asked_and_else_the_croupier(banque, stakes, asked):
    table = banque()
    table.stakes(*stakes)
    table.draws(BANKER_WINS[0])
    for hand, seat in zip(("right", "left"), asked, strict=True):
        assert (table.state["prompt"]["to"], table.state["prompt"]["seat"]) == (hand, seat)
        table.does("choose", choice="no-natural")


def test_a_seat_keeps_the_cards_that_came_to_it_past_an_empty_one(banque):
    table = banque()
    table.stakes(("seat-3", "right", 100))
    table.plays(*BANKER_LOSES)
    table.stakes(("seat-1", "right", 100), ("seat-3", "right", 100))
    assert table.bank["players"] == {"right": "seat-3"}


def test_callers_from_opposite_sides_take_half_each(banque):
    table = banque(bank=1001)
    table.stakes(
        *(
            (f"seat-{n}", f"banco-{side}", 1001)
            for n, side in ((3, "right"), (4, "left"), (1, "right"))
        )
    )
    assert table.covered() == {"seat-1": 501, "seat-3": 0, "seat-4": 500}
    assert table.bank["players"] == {"right": "seat-1", "left": "seat-4"}


def test_three_lost_bancos_bar_a_fourth_and_a_tie_does_not_count(banque):
    table = banque()
    for coup in (BANKER_WINS, RIGHT_WINS_LEFT_TIES, BANKER_WINS, BANKER_WINS):
        table.stakes(("seat-2", "banco-left", table.bank["amount"]))
        table.plays(*coup)
    table.does("open_betting")
    assert refusal(table.bets("banco-left", table.bank["amount"], "seat-2")) == "barred"
    assert table.bank["barred"] == ["seat-2"]
    assert table.bets("left", 100, "seat-2")["ok"]


@pytest.mark.parametrize(
    ("wager", "settings", "asked"),
    [("banco-a-cheval", {}, "seat-2"), ("banco-a-cheval", {"banco_takes_bank": False}, "seat-5"),
     ("left", {}, "seat-5")],
)  # fmt: skip
def test_a_broken_bank_is_offered_once_and_then_auctioned(banque, wager, settings, asked):
    table = banque(**settings)
    table.stakes(("seat-2", wager, 1000))
    table.plays(*BANKER_LOSES)
    assert table.bank["asked"] == asked
    table.says("decline_bank", asked)
    assert table.bank["stage"] == "auction"


def test_the_banker_may_retire_after_a_coup_and_another_continue(banque):
    table = banque()
    assert table.refusal("pass_bank", "seat-5") == "not-now"
    table.stakes(("seat-1", "right", 100))
    table.plays(*BANKER_LOSES)
    table.says("pass_bank", "seat-5")
    table.says("post_bank", "seat-1", amount=900)
    assert (table.transfers("seat-5"), table.bank["holder"]) == ([("passed", 900)], "seat-1")


def test_the_end_of_the_shoe_returns_the_bank_and_leads_to_auction(banque):
    table = banque()
    table.stakes(("seat-1", "right", 100))
    table.does("cut_card")
    table.plays(*BANKER_WINS)
    assert (table.transfers("seat-5"), table.bank["stage"]) == ([("ended", 1098)], "auction")


def test_an_open_bank_takes_every_stake_and_makes_good_its_loss(banque):
    table = banque(bank_limit="open")
    assert list(table.board["wagers"]) == ["right", "left", "a-cheval"]
    table.stakes(("seat-1", "right", 4000))
    table.plays(*BANKER_WINS)
    assert (table.bank["amount"], table.bank["cagnotte"]) == (4950, 50)
    table.stakes(("seat-1", "right", 6000))
    table.plays(*BANKER_LOSES)
    assert (table.nets(), table.transfers("seat-5")) == ({"seat-1": 6000}, [("ended", -1050)])


def test_a_correction_settles_each_side_again(banque):
    table = banque()
    table.stakes(("seat-1", "right", 100), ("seat-2", "left", 300))
    table.plays(*BANKER_WINS)
    table.corrects(1, right="6S KS", left="9H KH", banker="7D KD")
    assert table.nets() == {"seat-1": -100, "seat-2": 300}
    assert (table.bank["amount"], table.bank["cagnotte"]) == (800, 0)


def test_a_correction_does_not_bring_back_the_last_shoes_banker(banque):
    table = banque()
    table.stakes(("seat-1", "right", 100))
    table.plays(*BANKER_WINS)
    table.does("new_shoe", join=False)
    table.corrects(1, right="9S KS", left="9H KH", banker="7D KD")
    assert table.bank["stage"] == "auction"
    assert sum(amount for _, amount in table.transfers("seat-5")) == 900


def test_a_rebuild_asks_the_banker_again_about_new_third_cards(banque):
    table = banque()
    table.stakes(("seat-1", "right", 500), ("seat-2", "left", 500))
    # Right stands on 4 in error. Left draws an ace, and the banker, on 5, chooses to stand.
    table.plays("4S 2H 5D KS KH KD AC", "no-natural no-natural no-natural stand card stand")
    assert table.hold == "wrong-draw"
    table.rules("rebuild")
    table.draws("6C")  # now right has the ace and left a 6, which the banker never faced

    assert (table.state["prompt"]["code"], table.state["prompt"]["to"]) == ("choose", "banker")


def test_the_cards_go_to_the_next_seat_when_their_holder_takes_the_bank(banque):
    table = banque()
    table.stakes(("seat-1", "right", 500))
    table.plays(*BANKER_WINS)  # seat 1 has lost the right's cards to seat 3
    table.says("pass_bank", "seat-5")
    table.says("decline_bank", "seat-1")
    table.says("decline_bank", "seat-2")
    table.says("post_bank", "seat-3", amount=table.bank["asking"])

    table.stakes(("seat-1", "right", 100), ("seat-5", "right", 100))

    assert table.bank["players"]["right"] == "seat-5"


def test_a_punter_who_has_not_lost_keeps_the_cards_when_the_banker_changes(banque):
    table = banque(bank=None)
    table.says("post_bank", "seat-1", amount=1000)
    table.does("award_bank")
    table.stakes(("seat-3", "right", 100))
    assert table.bank["players"]["right"] == "seat-3"
    table.plays("7S 7H 6D KS KH KD", "no-natural no-natural no-natural stand stand")
    table.says("pass_bank", "seat-1")
    table.says("post_bank", "seat-2", amount=table.bank["asking"])

    table.stakes(("seat-3", "right", 100))

    assert table.bank["players"]["right"] == "seat-3"
