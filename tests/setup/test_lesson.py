"""A deck dealt in front of the real reader, in simulated time."""

import random

import cv2
import numpy as np
import pytest

from croupier.calibration import lesson as lessons
from croupier.calibration.lesson import Lesson
from croupier_core.cards import DECK, Card, parse_cards
from croupier_core.reports import Drawn
from croupier_sim.camera import faces
from croupier_sim.camera.paint import lay
from croupier_sim.common.decks import DECKS
from croupier_vision.likeness import WINDOWS, unlikeness
from croupier_vision.reader import CardReader

LOOKS = 3
FELT = (60, 110, 30)
LEFT, MIDDLE, RIGHT = (130, 160), (320, 160), (510, 160)


@pytest.fixture(scope="module")
def reader():
    return CardReader()


class Table:
    """A strip of felt on which cards lie anywhere."""

    def __init__(self, reader, deck="english", shake=0, lying=()):
        self._reader, self._design, self._shake = reader, DECKS[deck], shake
        self._chance = random.Random(0)
        self.cards = [[Card(card), place, 0] for card, place in lying]  # None is face down
        self._shown = set()
        self.hand, self.zoom, self.now = None, 1, 0
        self.lesson = Lesson(reader.faces, LOOKS)
        self.wait(0.1)

    def wait(self, seconds):
        image = np.full((320, 640, 3), FELT, np.uint8)
        for card, place, degrees in self.cards:
            lay(image, faces.face(card, self._design) if card else faces.back(), place, degrees)
        self._shown |= {card for card, _, _ in self.cards if card}
        if self.hand:
            cv2.ellipse(image, self.hand, (80, 130), 0, 0, 360, (140, 172, 222), -1)
        image = cv2.resize(image, None, fx=self.zoom, fy=self.zoom)
        for _ in range(round(10 * seconds)):
            self.now += 0.1
            frame = image
            if self._shake:
                x, y = (self._chance.uniform(-self._shake, self._shake) for _ in "xy")
                frame = cv2.warpAffine(
                    image, np.array([[1, 0, x], [0, 1, y]]), (640, 320), None, 1, 1
                )
            self.lesson.see(frame, self.now)

    def draws(self, card):
        self.lesson.hear([Drawn(Card(card))], self.now)
        self.wait(0.3)

    def deals(self, cards, place, *, untidy=0, face_up=True):
        for card in parse_cards(cards):
            self.draws(card)
            x, y, degrees = (self._chance.uniform(-untidy, untidy) for _ in range(3))
            self.cards.append([card if face_up else None, (place[0] + x, place[1] + y), degrees])
            self.covers(place)

    def covers(self, place):
        self.hand = place
        self.wait(0.2)
        self.hand = None
        self.wait(0.5)

    def pauses(self):
        self.wait(0.5)
        self.now += 4
        self.wait(0.1)

    def learned(self):
        """The cards that have their looks, every index of which must be that card's."""
        self.pauses()
        shown = {card: self._index_of(card) for card in self._shown}
        for card, looks in self.lesson.looks.items():
            for look in looks:
                for cutting in look.cuttings:
                    window = WINDOWS[look.style]
                    assert card == min(shown, key=lambda c: unlikeness(cutting, shown[c], window))
        return {card for card in DECK if card not in self.lesson.progress.missing}

    def _index_of(self, card):
        image = np.full((320, 640, 3), FELT, np.uint8)
        lay(image, faces.face(card, self._design), MIDDLE, 0)
        return max(self._reader.faces(image), key=lambda face: len(face.cuttings)).cuttings[0]


def cards(text):
    return set(parse_cards(text))


def test_a_row_is_labelled_with_looks_that_differ(reader):
    table = Table(reader)
    for card, place in [("9H", LEFT), ("KS", MIDDLE), ("9H", RIGHT)]:
        table.deals(card, place)
    assert len(table.lesson.progress.missing) == 50
    assert table.lesson.looks == {}, "nothing is sure until the dealer pauses"
    assert table.learned() == cards("9H KS")
    looks = table.lesson.looks
    assert (len(looks["KS"]), len(looks["9H"])) == (LOOKS, 2 * LOOKS)
    assert len({round(look.index_px, 1) for look in looks["KS"]}) == LOOKS

    table.lesson.forget(cards("KS"))
    assert table.learned() == cards("9H")
    table.cards.clear()
    table.pauses()
    table.deals("KS", LEFT)
    assert table.learned() == cards("9H KS")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deck", "untidy"), [("english", 3), ("english", 14), ("greek", 4), ("studio", 4)]
)
def test_a_pile_under_a_shaking_camera(reader, deck, untidy):
    table = Table(reader, deck, shake=1)
    table.deals("5S 6S 8S 8H 8D QD KD KC", MIDDLE, untidy=untidy)
    # Indices that peep out from below may cost a card, which the dealer then deals again.
    assert len(table.learned()) >= (8 if untidy < 10 else 6)


@pytest.mark.slow
def test_each_card_of_a_spread_is_labelled_as_it_covers_the_last(reader):
    table = Table(reader)
    for number, card in enumerate(parse_cards("3H QD 9D 9S JH KD")):
        table.deals(card, (90 + 42 * number, 160), untidy=3)
    assert table.learned() == cards("3H QD 9D 9S JH KD")


@pytest.mark.slow
@pytest.mark.parametrize("hand", [(-20, 75), (-10, 55), (10, 45), (25, 30)])
def test_a_card_that_is_glimpsed_under_the_hand_lands_once(reader, hand):
    table = Table(reader)
    for card, place in [("9H", LEFT), ("KS", MIDDLE), ("4D", RIGHT)]:
        table.draws(card)
        table.cards.append([Card(card), place, 0])
        table.covers((place[0] + 30 + hand[0], place[1] + hand[1]))
    assert table.learned() == cards("9H KS 4D")
    assert table.lesson.progress.landed == 3


def test_a_card_can_be_picked_up_and_dealt_again_at_once(reader):
    table = Table(reader)
    table.deals("7D", MIDDLE)
    table.pauses()
    table.lesson.forget(cards("7D"))
    table.cards.clear()
    table.deals("7D", MIDDLE, untidy=12)
    assert table.learned() == cards("7D")


def moves_a_card(table):
    table.cards[1][1:] = (500, 170), 50


def nudges_a_card(table):
    table.cards[1][1:] = (MIDDLE[0] + 9, MIDDLE[1] + 5), 6


def uncovers_a_card(table):
    del table.cards[2]


def half_covers_a_card(table):
    table.cards.append([None, (MIDDLE[0] + 50, MIDDLE[1] + 30), 0])


def half_covers_an_index(table):
    table.cards.append([None, (MIDDLE[0] - 10, MIDDLE[1] + 42), 0])


def passes_a_hand_over_the_print(table):
    table.covers(RIGHT)


@pytest.mark.parametrize(
    "meanwhile",
    [
        moves_a_card,
        nudges_a_card,
        uncovers_a_card,
        half_covers_a_card,
        half_covers_an_index,
        passes_a_hand_over_the_print,
    ],
)
def test_a_card_that_never_shows_does_not_name_one_that_was_there(reader, meanwhile):
    table = Table(reader, lying=[("AS", RIGHT)])
    if meanwhile is moves_a_card:
        table.cards[0][1] = (-200, 0)
    table.deals("7D", MIDDLE)
    if meanwhile is uncovers_a_card:
        table.deals("QC", MIDDLE, untidy=2)
    before = table.learned()
    assert "7D" in before
    table.now += 60
    table.draws("2C")
    meanwhile(table)
    assert table.learned() == before


def test_a_change_of_the_frames_size_is_no_landing(reader):
    table = Table(reader)
    table.deals("7D", MIDDLE)
    table.pauses()
    table.draws("2C")
    table.zoom = 1.5
    table.pauses()
    table.deals("QC", LEFT)
    assert table.learned() == cards("7D QC")


def test_the_looks_of_endless_twins_are_let_go(reader, monkeypatch):
    monkeypatch.setattr(lessons, "LANDINGS_WITH_LOOKS", 3)
    table = Table(reader)
    table.deals("QC", RIGHT)
    for _ in range(5):
        table.now += 10
        table.deals("7D", LEFT, untidy=9)
        table.cards.pop()
        table.pauses()
        table.now += 10
        table.wait(0.1)
    assert table.learned() == cards("7D QC")
    assert table.lesson.progress.matched == 6
    assert sum(bool(landing.looks) for landing in table.lesson._landings) <= 4
