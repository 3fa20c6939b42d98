"""The shipped model against the simulator's decks, none of which it was trained on."""

import math

import cv2
import numpy as np
import pytest

from croupier_core.cards import DECK
from croupier_sim.camera import Felt
from croupier_vision.reader import CardReader
from croupier_vision.watcher import Watcher

HANDS = ("right", "left", "banker")
PLACES = [(hand, index) for hand in HANDS for index in range(3)]


@pytest.fixture(scope="module")
def read():
    return CardReader().read


def filmed(felt):
    return cv2.imdecode(np.frombuffer(felt.jpeg(), np.uint8), cv2.IMREAD_COLOR)


def whole_deck(read, deck):
    """Each reading of the deck, laid nine cards at a time, with the card that lay nearest."""
    felt, found = Felt(HANDS, deck=deck), []
    for start in range(0, len(DECK), len(PLACES)):
        lying = {}
        for card, (hand, index) in zip(DECK[start:], PLACES, strict=False):
            felt.place(hand, card)
            lying[card] = np.multiply(felt.where(hand, index), felt.size)
        for reading in read(filmed(felt), felt.index_range):
            _, nearest = min((math.dist(at, reading.centre), card) for card, at in lying.items())
            found.append((nearest, reading))
        felt.sweep()
    return found


@pytest.mark.parametrize("deck", ["english", "jumbo", "french", "german", "studio"])
def test_one_look_reads_a_known_deck_with_no_card_wrong_or_doubled(read, deck):
    """One look may leave a card in doubt. The table takes several."""
    found = whole_deck(read, deck)

    assert [each.card for _, each in found] == [card for card, _ in found]
    assert len({card for card, _ in found}) == len(found) >= len(DECK) - 1
    length = np.median([each.index_px for _, each in found])
    assert length == pytest.approx(Felt(deck=deck).index_px, rel=0.1)


@pytest.mark.parametrize(
    ("deck", "familiar"),
    [("dutch", "A23456789T"), ("russian", "23456789T"), ("greek", "23456789T"), ("chinese", "")],
)
def test_no_card_of_a_foreign_deck_is_misread(read, deck, familiar):
    found = whole_deck(read, deck)
    is_french = any(each.proves_french_deck for _, each in found)
    reported = [
        (card, each.card) for card, each in found if is_french or not each.needs_french_deck
    ]

    assert [(card, taken_for) for card, taken_for in reported if card != taken_for] == []
    assert {card for card in DECK if card.rank in familiar} <= {card for card, _ in reported}


@pytest.mark.parametrize(
    ("deck", "vee", "king", "in_the_end"),
    [("dutch", "QH", "KS", {"7C"}), ("french", "JH", "KS", {"7C", "JH", "KS"})],
)
def test_a_v_is_reported_only_once_the_deck_has_shown_itself_french(
    read, deck, vee, king, in_the_end
):
    felt = Felt(deck=deck)
    watcher, clock = Watcher(felt.zones, read, index_px=felt.index_range), iter(range(100))

    def reported():
        frame = filmed(felt)
        layouts = [watcher.see(frame, next(clock) / 10) for _ in range(10)]
        return {card for layout in layouts if layout for hand in layout.values() for card in hand}

    assert reported() == set()
    felt.place("player", vee)
    felt.place("player", "7C")
    assert reported() == {"7C"}
    felt.place("banker", king)
    assert reported() | {"7C"} == in_the_end
