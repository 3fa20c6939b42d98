"""Flat playing cards, each from a deck of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from croupier_core.cards import DECK, RANKS, Card
from croupier_vision.crops import Pixels
from training.art import Art
from training.chance import Colour, Dice
from training.glyphs import rank_glyph, suit_glyph

Box = tuple[float, float, float, float]  # centre x, centre y, width, height

_FOUR = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_FOUR, (-1, 0), (1, 0)]
_EIGHT = [*_FOUR, *((x, y / 3) for x, y in _FOUR)]
PIPS: dict[str, Sequence[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _FOUR,
    "5": [*_FOUR, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "T": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True)
class Cut:
    """What the cards of one scene share. Sizes are in pixels of the flat card."""

    width: int
    height: int
    index: float
    four_corners: bool

    @property
    def jumbo(self) -> bool:
        return self.index > 0.29 * self.height


@dataclass(frozen=True)
class Face:
    pixels: Pixels
    rank_box: Box  # of the top left index; the others mirror it
    suit_box: Box


def random_cut(dice: Dice, index: float) -> Cut:
    share = dice.uniform(0.27, 0.39) if dice.chance(0.25) else dice.uniform(0.15, 0.27)
    height = index / share
    return Cut(round(height * dice.uniform(0.61, 0.74)), round(height), index, dice.chance(0.25))


def stamp(image: Pixels, mask: Pixels, box: Box, colour: Colour) -> None:
    x, y, width, height = box
    size = max(1, round(width)), max(1, round(height))
    left, top = round(x - size[0] / 2), round(y - size[1] / 2)
    area = image[max(top, 0) : max(top + size[1], 0), max(left, 0) : max(left + size[0], 0)]
    if area.size:
        alpha = cv2.resize(mask, size, interpolation=cv2.INTER_AREA)[
            max(-top, 0) :, max(-left, 0) :
        ]
        alpha = alpha[: area.shape[0], : area.shape[1], None] * np.float32(1 / 255)
        area[:] = area + (np.array(colour, np.float32) - area) * alpha


def draw_face(art: Art, dice: Dice, cut: Cut, card: Card, paper: Colour) -> Face:
    pixels = blank(cut.width, cut.height, paper)
    ink, suit = _ink(dice, card), suit_glyph(art, dice, card.suit)
    rank_height = cut.index * dice.uniform(0.46, 0.62)
    suit_height = cut.index - rank_height - cut.index * dice.uniform(0.03, 0.17)
    rank_width = rank_height * dice.uniform(
        *{"T": (0.62, 1.15), "J": (0.4, 0.7)}.get(card.rank, (0.44, 0.88))
    )
    suit_width = suit_height * dice.uniform(0.66, 1.0 if card.suit == "D" else 1.08)
    x = max(rank_width, suit_width) / 2 + cut.height * dice.uniform(0.012, 0.05)
    top = cut.height * dice.uniform(0.025, 0.07)
    rank_box = (x, top + rank_height / 2, rank_width, rank_height)
    suit_x = x + dice.gauss(0, 0.015) * cut.index
    suit_box = (suit_x, top + cut.index - suit_height / 2, suit_width, suit_height)

    margin = x + max(rank_width * 0.8, suit_width) / 2 + cut.height * dice.uniform(-0.008, 0.03)
    _body(art, dice, pixels, cut, card, suit, ink, min(margin, cut.width * 0.36))

    rank = rank_glyph(art, dice, card.rank)
    lone_suits = dice.chance(0.03)
    for mask, (x, y, width, height) in ((rank, rank_box), (suit, suit_box)):
        _stamp_twice(pixels, mask, (x, y, width, height), ink)
        if cut.four_corners or (lone_suits and mask is suit):
            _stamp_twice(pixels, mask, (cut.width - x, y, width, height), ink)
    return Face(pixels, rank_box, suit_box)


def draw_back(art: Art, dice: Dice, cut: Cut, paper: Colour) -> Pixels:
    pixels = blank(cut.width, cut.height, paper)
    border = round(cut.width * dice.choice((0, 0.04, 0.06, 0.09)))
    size = cut.width - 2 * border, cut.height - 2 * border
    if dice.chance(0.6):
        pattern = cv2.resize(dice.choice(art.backs), size, interpolation=cv2.INTER_AREA)
    else:
        step = dice.randint(5, max(6, cut.width // 4))
        tile = blank(step, step, paper)
        motif = dice.choice([*dice.choice(art.suits).values(), dice.choice(art.fonts)["8"]])
        stamp(tile, motif, (step / 2, step / 2, step, step), dice.colour())
        tile = np.vstack([tile, tile[::-1]])
        pattern = np.tile(tile, (size[1] // step, size[0] // step + 1, 1))[: size[1], : size[0]]
    pixels[border : border + size[1], border : border + size[0]] = pattern[
        ..., dice.sample(range(3), 3)
    ]
    if dice.chance(0.3):  # the casino's name
        band = pixels[cut.height * 2 // 5 : cut.height * 3 // 5]
        band[:] = paper
        _lettering(
            art, dice, band, len(band) / 2, len(band) * dice.uniform(0.3, 0.7), dice.colour()
        )
    return pixels


def draw_joker(art: Art, dice: Dice, cut: Cut, paper: Colour) -> Pixels:
    """Its corners start with a J, and must not be read as a jack."""
    pixels, font = blank(cut.width, cut.height, paper), dice.choice(art.fonts)
    ink, size = _ink(dice, dice.choice(DECK)), cut.height * dice.uniform(0.05, 0.1)
    for row, letter in enumerate("JOKER", 1):
        _stamp_twice(pixels, font[letter], (size, row * size * 1.15, size * 0.75, size), ink)
    figure = pixels[cut.height // 6 : -cut.height // 6, cut.width // 4 : -cut.width // 4]
    figure[:] = cv2.resize(dice.choice(art.courts), figure.shape[1::-1])
    return pixels


def blank(width: int, height: int, colour: Colour) -> Pixels:
    return cv2.rectangle(
        np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, -1
    )


def _ink(dice: Dice, card: Card) -> Colour:
    if card.suit in "DC" and dice.chance(0.015):  # four-colour decks
        return (dice.uniform(130, 230), 70, 20) if card.suit == "D" else (40, 130, 20)
    if card.suit in "HD":
        green = dice.uniform(0, 65)
        return max(0, green + dice.uniform(-15, 35)), green, dice.uniform(110, 250)
    grey = dice.uniform(0, 55)
    return grey + dice.uniform(0, 16), grey + dice.uniform(0, 6), grey + dice.uniform(0, 8)


def _stamp_twice(pixels: Pixels, mask: Pixels, box: Box, ink: Colour) -> None:
    x, y, width, height = box
    stamp(pixels, mask, box, ink)
    stamp(pixels, mask[::-1, ::-1], (pixels.shape[1] - x, pixels.shape[0] - y, width, height), ink)


def _lettering(art: Art, dice: Dice, area: Pixels, y: float, height: float, ink: Colour) -> None:
    letters = list(dice.choice(art.fonts).values())
    for place in range(-4, 5):
        x = area.shape[1] / 2 + place * height * 0.75
        stamp(area, dice.choice(letters), (x, y, height * 0.65, height), ink)


def _body(
    art: Art,
    dice: Dice,
    pixels: Pixels,
    cut: Cut,
    card: Card,
    suit: Pixels,
    ink: Colour,
    margin: float,
) -> None:
    """Pips or a court figure, kept `margin` from the sides."""
    left, top = round(margin), round(cut.height * dice.uniform(0.06, 0.2 if cut.jumbo else 0.13))
    inner = pixels[top : cut.height - top, left : cut.width - left]
    height, width = inner.shape[:2]
    pip = min(cut.height * dice.uniform(0.13, 0.2), width * 0.45)
    pip_width = pip * dice.uniform(0.75, 1.0)
    court = RANKS.index(card.rank) >= 10
    if cut.jumbo and dice.chance(0.3):
        inner[:] = inner * np.array([dice.uniform(0.6, 1), 0.97, 1], np.float32)
    if court:
        figure = cv2.resize(dice.choice(art.courts), (width, height), interpolation=cv2.INTER_AREA)
        inner[:] = cv2.multiply(inner, figure[:, :: dice.choice((1, -1))], scale=1 / 255)
        if dice.chance(0.7):
            x = pip_width * 0.6 if dice.chance(0.7) else width - pip_width * 0.6
            _stamp_twice(inner, suit, (x, pip * 0.65, pip_width, pip), ink)
    elif card.rank == "A":
        size = min(width, pip * dice.spread(1, 3))
        stamp(inner, suit, (width / 2, height / 2, size * 0.9, size), ink)
        if dice.chance(0.3):  # the maker's name
            _lettering(art, dice, inner, height / 2 + size * 0.7, size * 0.15, ink)
    else:
        reach = (width - pip_width) / 2 * dice.uniform(0.8, 1), (height - pip) / 2
        for column, row in PIPS[card.rank]:
            box = (width / 2 + column * reach[0], height / 2 + row * reach[1], pip_width, pip)
            stamp(inner, suit[::-1] if row > 0 else suit, box, ink)
    if dice.chance(0.65 if court else 0.5 if cut.jumbo else 0.03):
        line = dice.choice((ink, (40, 30, 30), (140, 70, 30)))
        cv2.rectangle(inner, (0, 0), (width - 1, height - 1), line, max(1, cut.height // 150))
