"""Studio cards that overlap, as they do when a hand is stepped."""

import numpy as np
import pytest

from croupier_core.cards import Card
from croupier_sim.camera.faces import back, face
from croupier_sim.camera.paint import lay
from croupier_sim.common.decks import DECKS
from croupier_vision.reader import CardReader

# Puts a card's lower pip on the upper pip of the card beneath.
STEP = np.array([74, -128])
FIRST = np.array([200, 420])


@pytest.fixture(scope="module")
def reader():
    return CardReader()


def read(reader, *laid):
    image = np.full((640, 640, 3), (90, 70, 90), np.uint8)
    for card, centre in laid:
        lay(image, face(Card(card), DECKS["studio"]) if card else back(), tuple(centre), 0)
    return sorted(reading.card for reading in reader.read(image, (100, 140)))


@pytest.mark.parametrize("cards", ["2S KC KD", "9H 4D 7S", "QD QH 3H"])
def test_each_card_of_a_stepped_hand_has_its_own_suit(reader, cards):
    laid = [(card, FIRST + STEP * number) for number, card in enumerate(cards.split())]
    assert read(reader, *laid) == sorted(cards.split())


@pytest.mark.parametrize("under", ["KD", "KH", "KS", "KC"])
@pytest.mark.parametrize("over", ["7S", "7H", "7D", "7C"])
def test_a_card_whose_pips_are_hidden_does_not_borrow_one(reader, under, over):
    laid = (under, FIRST), (over, FIRST + STEP), (None, FIRST + np.array([-66, 126]))
    assert read(reader, *laid) == [over]
