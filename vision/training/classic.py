"""Classic faces: a rank above a pip in the corners, and pips or a court figure between."""

from collections.abc import Sequence

import cv2
import numpy as np

from croupier_vision.crops import Pixels
from training.art import Art
from training.brushes import Box, barcode, blank, lettering, stamp, stamp_twice
from training.chance import Colour, Dice
from training.designs import ENGLISH, Corner, Design, Face, Marks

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


# A glyph's width, as a share of its height.
WIDTHS = {"T": (0.62, 1.2), "J": (0.4, 0.7), "1": (0.3, 0.62), None: (0.5, 1.1)}
WIDTHS |= dict.fromkeys("VDRBK", (0.5, 1.02))


def draw_classic(art: Art, dice: Dice, design: Design, marks: Marks, paper: Colour) -> Face:
    width, height, index = design.width, design.height, design.index
    pixels = blank(width, height, paper)
    rank_height = index * dice.uniform(0.46, 0.63)
    pip_height = index - rank_height - index * dice.uniform(0.03, 0.17)
    rank_width = rank_height * dice.uniform(*WIDTHS.get(marks.label.glyph, (0.44, 0.88)))
    pip_width = pip_height * dice.uniform(0.66, 1.0 if marks.label.suit == "D" else 1.1)
    court = marks.rank in "JQK"
    framed = not design.jumbo and dice.chance(
        0.02 if not court else 0.08 if design.glyphs == ENGLISH else 0.65
    )
    inset = height * dice.uniform(0.03, 0.06) if framed else 0
    half = max(rank_width, pip_width) / 2
    x = half + inset + height * dice.uniform(*((0.002, 0.02) if framed else (0.012, 0.05)))
    top = inset + height * dice.uniform(*((0.004, 0.025) if framed else (0.025, 0.07)))
    rank = (x, top + rank_height / 2, rank_width, rank_height)
    pip = (x + dice.gauss(0, 0.015) * index, top + index - pip_height / 2, pip_width, pip_height)

    if framed:
        _framed_body(art, dice, pixels, design, marks, inset, complex(x + half, top + index))
    else:
        margin = x + max(rank_width * 0.8, pip_width) / 2 + height * dice.uniform(-0.008, 0.03)
        _body(art, dice, pixels, design, marks, min(margin, width * 0.36))
    if dice.chance(0.02):
        _stray_index(dice, pixels, marks, rank, pip)
        return Face(pixels, marks.label, [])

    stamp_twice(pixels, marks.glyph, rank, marks.ink)
    stamp_twice(pixels, marks.pip, pip, marks.ink)
    corners = [Corner(complex(x, top + index / 2), rank, (pip,))]
    rank, pip = (width - rank[0], *rank[1:]), (width - pip[0], *pip[1:])
    if design.four_corners or dice.chance(0.03):
        stamp_twice(pixels, marks.pip, pip, marks.ink)
    if design.four_corners:
        stamp_twice(pixels, marks.glyph, rank, marks.ink)
        named = framed and dice.chance(0.1)
        if named:
            _name(art, dice, pixels, rank[0], top, index * 0.25, marks.ink)
        centre = complex(rank[0], top + index / 2)
        corners.append(Corner(centre, rank, (pip,), on_right=True, clear=0.4 if named else 1))
    return Face(pixels, marks.label, corners)


def _stray_index(dice: Dice, pixels: Pixels, marks: Marks, rank: Box, pip: Box) -> None:
    """A layout that the model does not read: the pip above the rank, beside it, or missing."""
    x, y, width, height = rank
    layout = dice.choice(("above", "beside", "missing"))
    if layout == "above":
        rank, pip = (x, pip[1] + (pip[3] - height) / 2, width, height), (x, y * 0.8, *pip[2:])
    elif layout == "beside":
        pip = (x + (width + pip[2]) * 0.6, y, *pip[2:])
    stamp_twice(pixels, marks.glyph, rank, marks.ink)
    if layout != "missing":
        stamp_twice(pixels, marks.pip, pip, marks.ink)


def _name(
    art: Art, dice: Dice, pixels: Pixels, x: float, y: float, size: float, ink: Colour
) -> None:
    """The figure's name, down the side of the card."""
    font = dice.choice(art.fonts)
    for place in range(dice.randint(5, 9)):
        letter = np.rot90(font[dice.choice("ACEGHILNORST")], 3)
        stamp_twice(pixels, letter, (x, y + (place + 0.5) * size * 0.9, size, size * 0.8), ink)


def _framed_body(
    art: Art, dice: Dice, pixels: Pixels, design: Design, marks: Marks, inset: float, tip: complex
) -> None:
    """A frame outside the indices or notched around them. `tip` is an index's inner corner."""
    height, width = pixels.shape[:2]
    edge, line = round(inset), dice.choice((marks.ink, (40, 30, 30), (40, 30, 30), (140, 70, 30)))
    notch = tip + design.index * complex(dice.uniform(0.02, 0.15), dice.uniform(0.05, 0.3))
    columns, rows = min(round(notch.real), width * 2 // 5), round(notch.imag)
    paper = pixels[0, 0].tolist()
    if marks.rank in "JQK":
        inner = pixels[edge : height - edge, edge : width - edge]
        spare = round(inner.shape[1] * dice.uniform(0, 0.14))
        _figure(art, dice, inner[:, spare : inner.shape[1] - spare])
    else:
        _body(art, dice, pixels, design, marks, min(notch.real, width * 0.36))
    for down in (np.s_[:rows], np.s_[height - rows :]):
        pixels[down, :columns] = pixels[down, width - columns :] = paper

    quarter = [(edge, edge)]
    if dice.chance(0.3):
        quarter = [(edge, rows), (columns, rows), (columns, edge)]
    upper = [*quarter, *((width - 1 - x, y) for x, y in reversed(quarter))]
    outline = [*upper, *((width - 1 - x, height - 1 - y) for x, y in upper)]
    cv2.polylines(pixels, [np.array(outline)], True, line, max(1, height // 220))
    if marks.rank in "JQK" and dice.chance(0.9):
        size = width * dice.uniform(0.13, 0.22)
        x = tip.real + size * dice.uniform(0.4, 0.75)
        y = edge + size * dice.uniform(0.6, 1.1)
        x = x if dice.chance(0.7) else width - x
        clearing = cv2.dilate(np.pad(marks.pip, 8), np.ones((15, 15), np.uint8))
        stamp_twice(pixels, clearing, (x, y, size * 1.4, size * 1.5), paper)
        stamp_twice(pixels, marks.pip, (x, y, size, size * dice.uniform(1, 1.2)), marks.ink)


def _figure(art: Art, dice: Dice, area: Pixels) -> None:
    figure = cv2.resize(dice.choice(art.courts), area.shape[1::-1], interpolation=cv2.INTER_AREA)
    area[:] = cv2.multiply(area, figure[:, :: dice.choice((1, -1))], scale=1 / 255)


def _body(
    art: Art, dice: Dice, pixels: Pixels, design: Design, marks: Marks, margin: float
) -> None:
    """Pips, a court figure or a barcode, kept `margin` from the sides."""
    left = round(margin)
    top = round(design.height * dice.uniform(0.06, 0.2 if design.jumbo else 0.13))
    inner = pixels[top : design.height - top, left : design.width - left]
    height, width = inner.shape[:2]
    pip = min(design.height * dice.uniform(0.13, 0.2), width * 0.45)
    pip_width = pip * dice.uniform(0.75, 1.0)
    court, ink = marks.rank in "JQK", marks.ink
    if design.jumbo and dice.chance(0.3):
        inner[:] = inner * np.array([dice.uniform(0.6, 1), 0.97, 1], np.float32)
    if dice.chance(0.2 if design.jumbo else 0.03):
        x = dice.choice((width / 2, left * 0.4 + width, width * 0.8))
        box = (left + x, design.height / 2, design.width * 0.14, height * dice.uniform(0.2, 0.35))
        barcode(dice, pixels, box)
        if dice.chance(0.6):
            return
    if court:
        _figure(art, dice, inner)
        if dice.chance(0.7):
            x = pip_width * 0.6 if dice.chance(0.7) else width - pip_width * 0.6
            stamp_twice(inner, marks.pip, (x, pip * 0.65, pip_width, pip), ink)
    elif marks.rank == "A":
        size = min(width, pip * dice.spread(0.9, 3))
        stamp(inner, marks.pip, (width / 2, height / 2, size * 0.9, size), ink)
        if dice.chance(0.3):  # the maker's name
            lettering(art, dice, inner, height / 2 + size * 0.7, size * 0.15, ink)
    else:
        reach = (width - pip_width) / 2 * dice.uniform(0.8, 1), (height - pip) / 2
        for column, row in PIPS[marks.rank]:
            box = (width / 2 + column * reach[0], height / 2 + row * reach[1], pip_width, pip)
            stamp(inner, marks.pip[::-1] if row > 0 else marks.pip, box, ink)
    if dice.chance(0.65 if court else 0.5 if design.jumbo else 0.03):
        line = dice.choice((ink, (40, 30, 30), (140, 70, 30)))
        cv2.rectangle(inner, (0, 0), (width - 1, height - 1), line, max(1, design.height // 150))
