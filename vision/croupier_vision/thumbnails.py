"""Small copies of frames, in which everything but the reading of cards is done."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]

THUMBNAIL_PX = 320  # along the longer side; a suit's pip still covers a few of its pixels
TILE_PX = 4  # of the thumbnail


@dataclass(frozen=True)
class Thumbnail:
    """Of one frame, in grey."""

    fine: Image  # at twice the size
    small: Image


def thumbnail(frame: Image) -> Thumbnail:
    fine = fine_thumbnail(grey(frame))
    return Thumbnail(fine, halved(fine))


def fine_thumbnail(frame: Image) -> Image:
    """The frame at twice a thumbnail's size, and as soft as one.

    A thumbnail can be sampled from it at any offset, without thin lines flickering.
    """
    shrunk = cv2.resize(frame, fine_size(frame), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(shrunk, (5, 5), 0)


def fine_size(frame: Image) -> tuple[int, int]:
    """Smaller by a whole factor, and a whole number of tiles."""
    height, width = frame.shape[:2]
    tile = 2 * TILE_PX * max(1, round(max(height, width) / (2 * THUMBNAIL_PX)))
    columns, rows = max(1, round(width / tile)), max(1, round(height / tile))
    return 2 * columns * TILE_PX, 2 * rows * TILE_PX


def halved(fine: Image) -> Image:
    return np.ascontiguousarray(fine[::2, ::2])


def in_pixels(tiles: Image) -> Image:
    return tiles.repeat(TILE_PX, 0).repeat(TILE_PX, 1)


def grey(picture: Image) -> Image:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def gain(picture: Image, reference: Image) -> float:
    """How many times brighter the reference is, over most of the picture."""
    sample = np.s_[::5, ::5]
    return float(np.median((reference[sample] + np.float32(1)) / (picture[sample] + np.float32(1))))
