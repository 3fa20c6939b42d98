"""Studio faces: a huge rank with a pip beside it at each end, and a barcode between."""

import cv2

from croupier_vision.crops import STUDIO_CENTRE, STUDIO_INDEX
from training.art import Art
from training.brushes import barcode, blank, lettering, stamp_twice
from training.chance import Colour, Dice
from training.designs import Corner, Design, Face, Marks


def draw_studio(art: Art, dice: Dice, design: Design, marks: Marks, paper: Colour) -> Face:
    width, height = design.width, design.height
    pixels = blank(width, height, paper)
    size = dice.uniform(0.85, 1.1) if dice.chance(0.8) else dice.uniform(0.65, 0.9)
    widths = {"T": (0.42, 0.54), "J": (0.2, 0.34), "1": (0.16, 0.28)}.get(marks.label.glyph or "")
    widths = widths or ((0.28, 0.4) if marks.rank.isdigit() else (0.32, 0.48))
    rank_width = width * dice.uniform(*widths) * min(size, 1)
    rank_height = height * dice.uniform(0.27, 0.33) * size
    left, top = width * dice.uniform(0.025, 0.09), height * dice.uniform(0.02, 0.06)
    rank = (left + rank_width / 2, top + rank_height / 2, rank_width, rank_height)

    right = width * dice.uniform(0.86, 0.97)
    pip_width = width * dice.uniform(0.28, 0.4) * size
    if pip_width > right - left - rank_width - 0.03 * width:
        right = width * 0.97
        pip_width = min(pip_width, right - left - rank_width - 0.02 * width)
    pip_height = height * dice.uniform(0.22, 0.31) * size
    x, y = right - pip_width / 2, top + rank_height / 2 + height * dice.uniform(-0.025, 0.02)
    beside = (x, y, pip_width, pip_height)

    if dice.chance(0.88):
        extent = dice.uniform(0.22, 0.36) if dice.chance(0.8) else dice.uniform(0.36, 0.8)
        box = (width / 2, height / 2, width * extent, height * dice.uniform(0.13, 0.25))
        barcode(dice, pixels, box, upright=dice.chance(0.2))
    elif dice.chance(0.5):
        lettering(art, dice, pixels, height / 2, height * 0.08, dice.colour())
    if dice.chance(0.08):
        for edge in (0.06, 0.94):
            barcode(dice, pixels, (width * edge, height / 2, width * 0.08, height * 0.24))
    if dice.chance(0.04):
        cv2.rectangle(pixels, (1, 1), (width - 2, height - 2), marks.ink)
    stamp_twice(pixels, marks.glyph, rank, marks.ink)
    stamp_twice(pixels, marks.pip, beside, marks.ink)

    below = (width - x, height - y, pip_width, pip_height)
    centre = complex(
        width * (0.5 + STUDIO_INDEX * STUDIO_CENTRE.imag),
        height * (0.5 - STUDIO_INDEX * STUDIO_CENTRE.real),
    )
    return Face(pixels, marks.label, [Corner(centre, rank, (beside, below))])
