"""Ranks and suits in endless styles: from fonts, from decks, and drawn afresh."""

import math

import cv2
import numpy as np

from croupier_vision.crops import Pixels
from training.art import Art, trimmed
from training.chance import Dice

# The square-shouldered lettering of card makers, which text fonts lack. Variants are split by
# "|" and strokes by ";". A point is x,y in a 10 by 10 box; a leading "~" rounds it off.
PEN = {
    "A": "1,10 5,0 9,10;2.4,7 7.6,7",
    "2": "0,2.6 ~0,0 ~10,0 ~10,4 ~0,7.5 0,10 10,10 10,8.3|0,2.5 ~0,0 ~10,0 ~10,4 0,10 10,10",
    "3": "0.5,1.6 0.5,0 9.5,0 4,4 ~10,4 ~10,10 ~0,10 0,8|0.5,0 9.5,0 4,4 ~10,4 ~10,10 ~0,10 0,8"
    "|0,2 ~0,0 ~9.5,0 ~9.5,4.6 4,4.6 ~10,4.6 ~10,10 ~0,10 0,8",
    "4": "7.4,10 7.4,0 0,7 10,7",
    "5": "9.3,0 0.7,0 0.3,4.8 ~2,3.6 ~10,3.6 ~10,10 ~0,10 0,8",
    "6": "8,0 ~0,0 ~0,10 ~10,10 ~10,3.9 ~0,3.9 0,7|9.5,1.6 ~9,0 ~0,0 ~0,10 ~10,10 ~10,4 ~0,4 0,7",
    "7": "0,1.8 0,0 10,0 ~4.5,6 4,10|0,0 10,0 3.5,10",
    "8": "5,4.5 ~0.6,4.5 ~0.6,0 ~9.4,0 ~9.4,4.5 5,4.5 ~0,4.5 ~0,10 ~10,10 ~10,4.5 5,4.5",
    "9": "2,10 ~10,10 ~10,0 ~0,0 ~0,6.1 ~10,6.1 10,3"
    "|.5,8.4 ~1,10 ~10,10 ~10,0 ~0,0 ~0,6 ~10,6 10,3",
    "T": "0,0 0,10;4,5 ~4,0 ~10,0 ~10,10 ~4,10 4,5",
    "J": "7.5,0 ~7.5,10 ~0,10 0,7",
    "Q": "1,5 ~1,0 ~9,0 ~9,9.4 ~1,9.4 1,5;0,6.5 ~5,6 ~8,10 10.5,10"
    "|0,5 ~0,0 ~9,0 ~9,9.6 ~0,9.6 0,5;5,6.8 10,10|0,5 ~0,0 ~9,0 ~9,9 ~0,9 0,5;4,7 ~6,10.5 10,10",
    "K": "1.5,0 1.5,10;8.5,0 1.5,6.3;4.3,4 8.8,10",
    "1": "2,2.2 5.5,0 5.5,10|2.5,1 5.5,0 5.5,10|1,3.5 5.5,0 5.5,10",
    "V": "1,0 5,10 9,0",
    "D": "1.5,0 1.5,10;1.5,0 ~10,0 ~10,10 1.5,10",
    "R": "1.5,0 1.5,10;1.5,0 ~9,0 ~9,5 1.5,5;5,5 9,10"
    "|1.5,0 1.5,10;1.5,0 ~9,0 ~9,5 1.5,5;4,5 ~8,5 ~8,10 10,10",
    "B": "1.5,0 1.5,10;1.5,0 ~9,0 ~9,4.6 1.5,4.6;1.5,4.6 ~10,4.6 ~10,10 1.5,10",
}
SERIFS = {
    "A": "-.7,10 3,10;7,10 10.7,10",
    "4": "5,10 9.8,10",
    "J": "4.5,0 10.5,0",
    "K": "-.5,0 3.7,0;-.5,10 3.7,10;6.3,0 10.3,0;6.3,10 10.5,10",
    "1": "1.8,10 9.2,10",
    "V": "-.7,0 3,0;7,0 10.7,0",
    "D": "-.8,0 2,0;-.8,10 2,10",
    "R": "-.8,0 2,0;-.8,10 3.8,10;8,10 10.7,10",
    "B": "-.8,0 2,0;-.8,10 2,10",
}
# Ranks of decks that the model does not read: Dutch, Nordic, Polish and Russian.
FOREIGN_RANKS = ("H", "H", "E", "Es", "Kn", "G", "W", "Д", "Д", "Д", "T", "T", "11", "12", "13")


def rank_glyph(art: Art, dice: Dice, glyph: str, boldness: float = 1) -> Pixels:
    source = dice.random()
    if source < 0.22:
        return penned(dice, pen_strokes(dice, glyph), wide=glyph in "TAKV", boldness=boldness)
    deck = dice.choice(art.deck_ranks)
    font = dice.choice(art.fonts)
    if source < 0.4 and glyph in deck:
        mask = deck[glyph]
    elif glyph == "T":
        one = font["1"] if dice.chance(0.6) else np.full((9, 9), 255, np.uint8)
        narrow = dice.randint(16, 36) if one is font["1"] else dice.randint(6, 13)
        gap = np.zeros((64, dice.randint(3, 10)), np.uint8)
        mask = np.hstack([cv2.resize(one, (narrow, 64)), gap, cv2.resize(font["0"], (40, 64))])
    elif glyph == "1":
        # A bare stroke is no French ace, and would be stretched into a slab.
        while font["1"].shape[1] < 0.33 * len(font["1"]):
            font = dice.choice(art.fonts)
        mask = font["1"]
    else:
        mask = font[glyph]
    return inked(dice, mask, boldness)


def strange_glyph(art: Art, dice: Dice, boldness: float = 1) -> Pixels:
    """Something in a rank's place that is no rank to the model."""
    source, font = dice.random(), dice.choice(art.fonts)
    if source < 0.25:
        letters = [font.get(letter, font["H"]) for letter in dice.choice(FOREIGN_RANKS)]
        spaced = [
            np.pad(each, ((max(map(len, letters)) - len(each), 0), (3, 3))) for each in letters
        ]
        mask = trimmed(np.hstack(spaced))
    elif source < 0.62:
        mask = dice.choice(art.strange_letters)
    elif source < 0.7:
        mask = np.rot90(font[dice.choice("A2347JKRB")], dice.choice((1, 3)))
    elif source < 0.75:
        mask = font[dice.choice("47JKRD")][:, ::-1]
    else:
        return penned(dice, _scribble(dice), wide=True, boldness=boldness)
    return inked(dice, np.ascontiguousarray(mask), boldness)


def inked(dice: Dice, mask: Pixels, boldness: float) -> Pixels:
    mask = np.pad(cv2.resize(mask, (dice.randint(40, 60), 64)), 8)
    for _ in range(round(boldness)):
        if trimmed(mask).mean() < dice.uniform(33, 118) + 45 * (boldness - 1):
            mask = cv2.dilate(mask, np.ones((dice.randint(2, 4), dice.randint(2, 5)), np.uint8))
    return trimmed(mask)


def suit_glyph(art: Art, dice: Dice, suit: str) -> Pixels:
    if dice.chance(0.45):
        mask = dice.choice(art.suits)[suit]
        if dice.chance(0.3):  # ink spreads, and fills the notches that set a club apart
            spread = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (dice.randint(3, 7),) * 2)
            mask = trimmed(cv2.dilate(np.pad(cv2.resize(mask, (60, 64)), 4), spread))
        return mask
    mask = np.zeros((128, 128), np.uint8)
    for outline in {"S": _spade, "H": _heart, "D": _diamond, "C": _club}[suit](dice):
        points = np.stack([outline.real, outline.imag], axis=1) * 45 + 64
        cv2.fillPoly(mask, [(points * 16).astype(np.int32)], 255, cv2.LINE_AA, shift=4)
    return trimmed(mask)


def _curve(*controls: complex) -> Pixels:
    """A Bézier curve."""
    along, order = np.linspace(0, 1, 12), len(controls) - 1
    terms = [
        math.comb(order, k) * along**k * (1 - along) ** (order - k) * point
        for k, point in enumerate(controls)
    ]
    return np.asarray(np.sum(terms, axis=0))


def _mirrored(*right_side: Pixels) -> Pixels:
    half = np.concatenate(right_side)
    return np.concatenate([half, -half[::-1].conj()])


def _diamond(dice: Dice) -> list[Pixels]:
    waist = dice.uniform(0.33, 0.52)
    return [_mirrored(_curve(-1j, waist - waist * 1j, 1), _curve(1, waist + waist * 1j, 1j))]


def _heart(dice: Dice) -> list[Pixels]:
    cleft, shoulder = dice.uniform(-0.7, -0.35) * 1j, 1 + dice.uniform(-0.55, -0.35) * 1j
    lobe = _curve(cleft, dice.uniform(0.05, 0.25) - 1.15j, 1 - 1.15j, shoulder)
    flank = _curve(
        shoulder, 1 + 0.05j, complex(dice.uniform(0.15, 0.5), dice.uniform(0.3, 0.6)), 1j
    )
    return [_mirrored(lobe, flank)]


def _stem(dice: Dice) -> Pixels:
    foot = complex(dice.uniform(0.14, 0.45), dice.uniform(0.92, 1.1))
    return _mirrored(_curve(dice.uniform(0.03, 0.08), dice.uniform(0.04, 0.14) + 0.8j, foot))


def _spade(dice: Dice) -> list[Pixels]:
    blade, height = _heart(dice)[0], dice.uniform(0.76, 0.9)
    return [blade.real * 0.9 + 1j * (height - 1 - blade.imag * height), _stem(dice)]


def _club(dice: Dice) -> list[Pixels]:
    radius = dice.uniform(0.38, 0.5)
    leaf = radius * np.exp(1j * np.linspace(0, 2 * np.pi, 24))
    top = (radius - 1) * 1j
    side = complex(radius * dice.uniform(0.9, 1.35), dice.uniform(0.08, 0.32))
    core = np.array([top, side, -side.conjugate()])
    if dice.chance(0.5):  # the leaves run together into one trefoil
        neck = radius * dice.uniform(0.55, 0.95)
        core = np.array([top - neck, top + neck, side, -side.conjugate()])
    return [leaf + top, leaf + side, leaf - side.conjugate(), core, _stem(dice)]


def pen_strokes(dice: Dice, glyph: str) -> str:
    strokes = dice.choice(PEN[glyph].split("|"))
    return f"{strokes};{SERIFS[glyph]}" if glyph in SERIFS and dice.chance(0.8) else strokes


def _scribble(dice: Dice) -> str:
    """A letter of no alphabet: bars, stems, slants and bows."""
    grid = [f"{x},{y}" for x in (0, 5, 10) for y in (0, 5, 10)]
    bows = ("0,5 ~0,0 ~10,0 ~10,10 ~0,10 0,5", "0,10 ~0,0 ~10,0 10,10", "0,0 ~0,10 ~10,10 10,0")
    strokes = [" ".join(dice.sample(grid, 2)) for _ in range(dice.randint(2, 4))]
    level = dice.choice((0, 3, 5, 7, 10))
    strokes.append(f"0,{level} 10,{level}")
    if dice.chance(0.25):
        strokes[:2] = [dice.choice(bows)]
    return ";".join(strokes)


def penned(
    dice: Dice, strokes: str, *, wide: bool, boldness: float, squarest: float = 14
) -> Pixels:
    width, rounding = dice.uniform(3.2, 4.6) * (1.3 if wide else 1), dice.uniform(squarest, 30)
    weight = dice.randint(4, 11) + round(3 * (boldness - 1))
    mask: Pixels = np.zeros((96, 96), np.uint8)
    for stroke in strokes.split(";"):
        words = stroke.split()
        spots = [complex(*map(float, word.lstrip("~").split(","))) for word in words]
        spots = [complex(spot.real * width + 12, spot.imag * 6.4 + 12) for spot in spots]
        path: list[complex] = []
        for k, spot in enumerate(spots):
            if words[k].startswith("~"):
                before, after = (
                    spot + leg * min(0.9 if words[near][0] != "~" else 0.5, rounding / abs(leg))
                    for near in (k - 1, k + 1)
                    for leg in [spots[near] - spot]
                )
                path.extend(_curve(before, spot, after))
            else:
                path.append(spot)
        points = np.array([(spot.real, spot.imag) for spot in path]) * 16
        cv2.polylines(mask, [points.astype(np.int32)], False, 255, weight, cv2.LINE_8, shift=4)
    if weight < 8 and dice.chance(0.4):  # thick stems and thin bars
        mask = cv2.dilate(mask, np.ones((1, dice.randint(3, 7)), np.uint8))
    return trimmed(mask)
