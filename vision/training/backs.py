"""Cards that have no rank to read: backs and jokers."""

import cv2
import numpy as np

from croupier_vision.crops import Pixels
from training.art import Art
from training.brushes import blank, lettering, stamp, stamp_twice
from training.chance import Colour, Dice
from training.designs import Design, random_ink


def draw_back(art: Art, dice: Dice, design: Design, paper: Colour) -> Pixels:
    pixels = blank(design.width, design.height, paper)
    border = round(design.width * dice.choice((0, 0.04, 0.06, 0.09)))
    size = design.width - 2 * border, design.height - 2 * border
    if dice.chance(0.6):
        pattern = cv2.resize(dice.choice(art.backs), size, interpolation=cv2.INTER_AREA)
    else:
        step = dice.randint(5, max(6, design.width // 4))
        tile = blank(step, step, paper)
        motif = dice.choice([*dice.choice(art.suits).values(), dice.choice(art.fonts)["8"]])
        stamp(tile, motif, (step / 2, step / 2, step, step), dice.colour())
        tile = np.vstack([tile, tile[::-1]])
        pattern = np.tile(tile, (size[1] // step, size[0] // step + 1, 1))[: size[1], : size[0]]
    pixels[border : border + size[1], border : border + size[0]] = pattern[
        ..., dice.sample(range(3), 3)
    ]
    if dice.chance(0.3):  # the casino's name
        band = pixels[design.height * 2 // 5 : design.height * 3 // 5]
        band[:] = paper
        lettering(art, dice, band, len(band) / 2, len(band) * dice.uniform(0.3, 0.7), dice.colour())
    return pixels


def draw_joker(art: Art, dice: Dice, design: Design, paper: Colour) -> Pixels:
    """Its corners start with a J, and must not be read as a jack."""
    pixels, font = blank(design.width, design.height, paper), dice.choice(art.fonts)
    ink, size = random_ink(dice, red=dice.chance(0.5)), design.height * dice.uniform(0.05, 0.1)
    for row, letter in enumerate("JOKER", 1):
        stamp_twice(pixels, font[letter], (size, row * size * 1.15, size * 0.75, size), ink)
    figure = pixels[
        design.height // 6 : -design.height // 6, design.width // 4 : -design.width // 4
    ]
    figure[:] = cv2.resize(dice.choice(art.courts), figure.shape[1::-1])
    return pixels
