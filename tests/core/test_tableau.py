from itertools import product

import pytest

from croupier_core.cards import Card, parse_cards
from croupier_core.tableau import banker_draws, is_natural, is_pair, next_hand, winner

# By Banker's total: when Player stood, then against a third card worth 0 to 9. D draws, S stands.
BANKER = {
    0: "D  D D D D D D D D D D",
    1: "D  D D D D D D D D D D",
    2: "D  D D D D D D D D D D",
    3: "D  D D D D D D D D S D",
    4: "D  S S D D D D D D S S",
    5: "D  S S S S D D D D S S",
    6: "S  S S S S S S D D S S",
    7: "S  S S S S S S S S S S",
}
THIRD_CARDS = [None, *range(10)]


def worth(value):
    return Card("KA23456789"[value] + "S")


def two_cards(points):
    return worth(7), worth((points - 7) % 10)


@pytest.mark.parametrize("banker", BANKER)
def test_banker_follows_every_cell_of_the_tableau(banker):
    for third, cell in zip(THIRD_CARDS, BANKER[banker].split(), strict=True):
        assert banker_draws(banker, third) == (cell == "D"), third
        if third is None:
            players = [two_cards(6), two_cards(7)]
        else:
            players = [(*two_cards(points), worth(third)) for points in range(6)]
        for player in players:
            expected = "banker" if cell == "D" else None
            assert next_hand(player, two_cards(banker)) == expected, player


def test_player_draws_on_0_to_5_and_stands_on_6_and_7():
    for player, banker in product(range(8), repeat=2):
        draws = next_hand(two_cards(player), two_cards(banker)) == "player"
        assert draws == (player in (0, 1, 2, 3, 4, 5))


def test_a_natural_in_either_hand_ends_the_coup():
    for natural, other in product((8, 9), range(10)):
        assert next_hand(two_cards(natural), two_cards(other)) is None
        assert next_hand(two_cards(other), two_cards(natural)) is None


@pytest.mark.parametrize(
    ("shoe", "order"),
    [("9S 9H KD KC", "pbpb"), ("6S KH KD KC KS", "pbpbb"), ("KS KH KD KC KS KH", "pbpbpb")],
)
def test_cards_go_to_the_hands_in_order(shoe, order):
    hands = {"player": [], "banker": []}
    for card, expected in zip(parse_cards(shoe), order, strict=True):
        hand = next_hand(**hands)
        assert hand[0] == expected
        hands[hand].append(card)
    assert next_hand(**hands) is None


@pytest.mark.parametrize(
    ("cards", "natural", "pair"),
    [
        ("9S", False, False),
        ("9S KH", True, False),
        ("4S 4H", True, True),
        ("7S KH", False, False),
        ("TS KS", False, False),
        ("2S 2H 5D", False, True),
        ("2S 3H 3D", False, False),
    ],
)
def test_naturals_and_pairs_are_made_by_the_first_two_cards(cards, natural, pair):
    assert (is_natural(parse_cards(cards)), is_pair(parse_cards(cards))) == (natural, pair)


def test_the_higher_total_wins():
    for low, high in product(range(10), repeat=2):
        if low < high:
            assert winner(two_cards(high), two_cards(low)) == "player"
            assert winner(two_cards(low), two_cards(high)) == "banker"
        assert winner(two_cards(low), (worth(0), worth(0), worth(low))) == "tie"
