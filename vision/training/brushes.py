"""Puts ink on a card or on the cloth."""

import cv2
import numpy as np

from croupier_vision.crops import Pixels
from training.art import Art
from training.chance import Colour, Dice

Box = tuple[float, float, float, float]  # centre x, centre y, width, height


def blank(width: int, height: int, colour: Colour) -> Pixels:
    return cv2.rectangle(
        np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, -1
    )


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


def stamp_twice(pixels: Pixels, mask: Pixels, box: Box, ink: Colour) -> None:
    x, y, width, height = box
    stamp(pixels, mask, box, ink)
    stamp(pixels, mask[::-1, ::-1], (pixels.shape[1] - x, pixels.shape[0] - y, width, height), ink)


def lettering(art: Art, dice: Dice, area: Pixels, y: float, height: float, ink: Colour) -> None:
    letters = list(dice.choice(art.fonts).values())
    for place in range(-4, 5):
        x = area.shape[1] / 2 + place * height * 0.75
        stamp(area, dice.choice(letters), (x, y, height * 0.65, height), ink)


def barcode(dice: Dice, pixels: Pixels, box: Box, *, upright: bool = False) -> None:
    bars = [dice.randint(1, 3) for _ in range(2 * dice.randint(5, 9) - 1)]
    column = np.repeat([255 * (1 - k % 2) for k in range(len(bars))], bars).astype(np.uint8)
    mask = np.tile(column[:, None], (1, len(column)))
    grey = dice.uniform(10, 130)
    stamp(pixels, mask.T.copy() if upright else mask, box, (grey, grey, grey))
