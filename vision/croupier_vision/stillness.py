"""When each part of the picture last changed."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
Box = tuple[float, float, float, float]  # left, top, right, bottom, in pixels
Tiles = tuple[slice, slice]

THUMBNAIL_PX = 320  # along the longer side; a suit's pip still covers a few of its pixels
TILE_PX = 4  # of the thumbnail
CHANGE_LEVELS = 14
NOISE_FACTOR = 9  # times the median difference: six deviations of Gaussian noise
NOISE_LEVELS_MAX = 4
GAIN_MAX = 1.15  # Flicker and automatic exposure, up to this much, are not motion.


def thumbnail(frame: Image) -> Image:
    """The frame in grey, shrunk by a whole factor to a whole number of tiles."""
    height, width = frame.shape[:2]
    tile = TILE_PX * max(1, round(max(height, width) / THUMBNAIL_PX))
    columns, rows = max(1, round(width / tile)), max(1, round(height / tile))
    grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (columns * TILE_PX, rows * TILE_PX), interpolation=cv2.INTER_AREA)


class Stillness:
    """Compares each tile with how it looked when it last changed, so slow creep counts too."""

    def __init__(self, frame_shape: tuple[int, ...], small: Image, now: float) -> None:
        self._anchor = small.astype(np.float32)
        rows, columns = small.shape[0] // TILE_PX, small.shape[1] // TILE_PX
        self._tile_height, self._tile_width = frame_shape[0] / rows, frame_shape[1] / columns
        self.changed_at = np.full((rows, columns), now)

    def update(self, small: Image, now: float) -> bool:
        """Takes the next thumbnail, and says whether anything changed."""
        sample = np.s_[::5, ::5]
        gain = float(np.median((self._anchor[sample] + 1) / (small[sample] + np.float32(1))))
        picture = small * np.float32(min(max(gain, 1 / GAIN_MAX), GAIN_MAX))
        difference = cv2.absdiff(picture, self._anchor)
        noise = min(float(np.median(difference[sample])), NOISE_LEVELS_MAX)
        differs = difference > max(CHANGE_LEVELS, NOISE_FACTOR * noise)
        if not differs.any():
            return False
        rows, columns = self.changed_at.shape
        changed = differs.reshape(rows, TILE_PX, columns, TILE_PX).any(axis=(1, 3))
        self.changed_at[changed] = now
        np.copyto(self._anchor, picture, where=changed.repeat(TILE_PX, 0).repeat(TILE_PX, 1))
        return True

    def tiles(self, box: Box) -> Tiles:
        """The tiles that a box touches; always at least one."""
        rows, columns = self.changed_at.shape
        left, top, right, bottom = box
        return (
            _span(top / self._tile_height, bottom / self._tile_height, rows),
            _span(left / self._tile_width, right / self._tile_width, columns),
        )

    def since(self, box: Box) -> float:
        """When anything in the box last changed."""
        return float(self.changed_at[self.tiles(box)].max())


def _span(start: float, stop: float, count: int) -> slice:
    first = min(max(math.floor(start), 0), count - 1)
    return slice(first, max(math.ceil(stop), first + 1))
