from collections import Counter
from itertools import product

import pytest

from croupier_core import tableau
from croupier_core.cards import DECK, Card, parse_cards
from croupier_sim.rules.tableau import Coup, burn_count, play_coup
from croupier_sim.shoes.stack import Stack

VALUES = [Card(rank + "S") for rank in "KA23456789"]


def test_the_two_tableaus_agree_in_every_cell():
    for player, banker, third in product(VALUES, repeat=3):
        cards = iter([player, banker, Card("TH"), Card("QH"), third, Card("2D")])
        coup = Coup()
        while position := coup.next_position:
            assert position[0] == tableau.next_hand(coup.player, coup.banker)
            coup = coup.with_card(next(cards), position[0])
        assert tableau.next_hand(coup.player, coup.banker) is None
        assert coup.winner == tableau.winner(coup.player, coup.banker)


def test_a_coup_takes_only_the_cards_it_needs():
    cards = iter(parse_cards("3S TD 3H KD 7C 9C"))
    coup = play_coup(cards)
    assert coup.draws[-1] == ("7C", "banker", 2)
    assert (coup.player_total, coup.banker_total, coup.winner) == (6, 7, "banker")
    assert (coup.player_pair, coup.banker_pair, coup.natural) == (True, False, False)
    assert list(cards) == ["9C"]


def test_too_few_cards():
    with pytest.raises(ValueError, match="another card for Player"):
        play_coup(parse_cards("2S 2D 2H 2C"))


def test_tens_and_courts_burn_ten():
    assert [burn_count(card) for card in parse_cards("AS 9S TS KS")] == [1, 9, 10, 10]


def test_a_seed_fixes_the_order():
    assert list(Stack(1)) == list(Stack(1)) != list(Stack(2))


def test_stacking_keeps_the_decks_whole():
    stack = Stack(1, decks=2)
    stack.stack(parse_cards("AS KD"))
    stack.stack(parse_cards("AS"))
    with pytest.raises(ValueError, match="too few of AS"):
        stack.stack(parse_cards("2H AS"))
    cards = list(stack)
    assert cards[:3] == ["AS", "KD", "AS"]
    assert Counter(cards) == Counter(DECK * 2)


def test_the_cut_card():
    stack = Stack(1, decks=1, cut_depth=51)
    seen = []
    for _ in range(3):
        seen.append((stack.at_cut_card, stack.past_cut_card))
        stack.draw()
    assert seen == [(False, False), (True, False), (False, True)]
