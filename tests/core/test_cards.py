import copy
import json
import pickle

import pytest

from croupier_core.cards import DECK, Card, parse_cards, total


@pytest.mark.parametrize("text", ["TH", "th", "tH", "10H", "10h", " TH\r\n"])
def test_a_card_has_one_spelling_however_it_was_typed(text):
    card = Card(text)
    assert (card, card.rank, card.suit) == ("TH", "T", "H")


@pytest.mark.parametrize(
    "text",
    ["", "T", "10", "HT", "1H", "0H", "11H", "100H", "TX", "THH", "T H", "A♠", "A\u017f", "A\0"],
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="is not a card"):
        Card(text)


def test_the_refusal_is_one_short_line():
    with pytest.raises(ValueError, match="is not a card") as refusal:
        Card("x\n" * 10_000)
    assert len(str(refusal.value)) < 150
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("suit", "SHDC")
def test_values(suit):
    values = [Card(rank + suit).value for rank in "A23456789TJQK"]
    assert values == [1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0]


def test_a_deck_has_52_different_cards():
    assert len(DECK) == len(set(DECK)) == 52


@pytest.mark.parametrize(
    ("cards", "points"), [("", 0), ("KS QH", 0), ("AS 8H", 9), ("5S 5H", 0), ("9S 9H 9D", 7)]
)
def test_a_total_drops_the_tens(cards, points):
    assert total(parse_cards(cards)) == points


def test_cards_are_separated_by_spaces_or_commas():
    assert parse_cards(" as,10h,  2D\tkc,") == ("AS", "TH", "2D", "KC")


def test_a_card_survives_copying_and_is_plain_text_in_json():
    card = Card("9d")
    assert pickle.loads(pickle.dumps(card)).value == copy.deepcopy(card).value == 9
    assert json.dumps([card]) == '["9D"]'
