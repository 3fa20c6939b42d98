"""The printed layout, and where cards lie on it."""

from functools import lru_cache

import cv2
import numpy as np

from croupier_core.cards import Card
from croupier_sim.camera.faces import PAPER, face
from croupier_sim.camera.paint import Colour, Image, lay, lettering, rounded_box, stamp
from croupier_sim.common.decks import DECKS

WIDTH, HEIGHT = 1280, 720
GOLD: Colour = (112, 190, 220)
IVORY: Colour = (196, 220, 224)
PRINTED_SIZE = 0.58  # of a real card


def slot(hands: int, column: int, index: int) -> tuple[float, float, float]:
    """The x, y and angle of a hand's card: two upright, the third sideways, then any extras."""
    middle = WIDTH * (column + 0.5) / hands
    if index < 2:
        return middle + (-80, 80)[index], 250, 0
    if index == 2:
        return middle, 438, 90
    return middle - 60 + 60 * ((index - 3) % 3), 598, 90


@lru_cache(maxsize=4)
def cloth(hands: tuple[str, ...], printed_cards: bool) -> Image:
    """Green baize under a lamp, with a box for each hand. Copy it before drawing on it."""
    x, y = np.meshgrid(np.linspace(-1, 1, WIDTH), np.linspace(-1, 1, HEIGHT), sparse=True)
    nap = np.random.default_rng(0).standard_normal((HEIGHT, WIDTH), np.float32)
    light = 1 - 0.2 * x**2 - 0.14 * y**2 + 0.03 * cv2.blur(nap, (2, 2))
    image = (light[..., None] * np.array([72, 116, 22], np.float32)).astype(np.uint8)

    width = WIDTH // len(hands)
    box = np.zeros((440, min(width - 44, 480)), np.uint8)
    rounded_box(box, 1, 28, 230)
    rounded_box(box, 4, 25, 0)
    for column, hand in enumerate(hands):
        middle = width * (column + 0.5)
        stamp(image, box, (middle, 330), GOLD)
        stamp(image, lettering(" ".join(hand.upper()), 34, width - 80), (middle, 68), GOLD)
        if printed_cards:  # where a third card covers part of them
            _print_card(image, Card("JS"), (middle - 146, 452), 14)
            _print_card(image, Card("AH"), (middle - 108, 452), -10)
    stamp(image, lettering("TIE PAYS 8 TO 1", 26), (WIDTH / 2, 604), IVORY)
    stamp(image, lettering("C R O U P I E R", 15), (WIDTH / 2, 650), GOLD)
    for side, text in (0.16, "PAIR 11 TO 1"), (0.84, "NATURAL 8 OR 9"):
        stamp(image, lettering(text, 17), (WIDTH * side, 590), IVORY)
    across = np.arange(0, WIDTH + 1, 16)
    for lowest in 694, 702:
        arc = np.c_[across, lowest - (across - WIDTH / 2) ** 2 / 4800]
        cv2.polylines(image, [(16 * arc).astype(np.int32)], False, GOLD, 2, cv2.LINE_AA, shift=4)
    return image


def _print_card(image: Image, card: Card, centre: tuple[float, float], degrees: float) -> None:
    """Jumbo indices, so that on a small card they are as long as a real card's."""
    sprite = face(card, DECKS["jumbo"])
    small = cv2.resize(sprite, None, fx=PRINTED_SIZE, fy=PRINTED_SIZE, interpolation=cv2.INTER_AREA)
    # Paper beyond the outline too, or turning it would leave a dark rim.
    padded = cv2.copyMakeBorder(small, 2, 2, 2, 2, cv2.BORDER_CONSTANT, value=(*PAPER, 0))
    lay(image, padded, centre, degrees, lift=0)
