"""Where a corner index lies, and the straightened views of it that the networks look at.

Points and vectors are complex numbers, x + iy in pixels, so one product turns and scales.
Training cuts its samples with this same code.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Pose:
    centre: complex
    axis: complex  # from the top of the rank to the foot of the suit

    @property
    def length(self) -> float:
        return abs(self.axis)

    def point(self, offset: complex) -> complex:
        """The pixel at `offset`, counted in index lengths: 1 is down the index, -1j its right."""
        return self.centre + self.axis * offset

    def moved(self, shift: complex, twist: complex) -> "Pose":
        """`twist` is the logarithm of a change of size, plus i times a turn in radians."""
        return Pose(self.point(shift), self.axis * cmath.exp(twist))


@dataclass(frozen=True)
class View:
    width: int
    height: int
    index_px: float  # how long the index appears
    index_row: float  # where its centre appears


INDEX_VIEW = View(width=40, height=48, index_px=36, index_row=23.5)
CARD_VIEW = View(width=64, height=48, index_px=5.3, index_row=10)


class Pyramid:
    """A picture and its halvings, made when first needed."""

    def __init__(self, image: Pixels) -> None:
        self._levels = [image]

    def level(self, halvings: int) -> Pixels:
        while len(self._levels) <= halvings:
            last = self._levels[-1]
            if min(last.shape[:2]) < 2:
                return last
            even = last[: last.shape[0] // 2 * 2, : last.shape[1] // 2 * 2]
            self._levels.append(
                cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            )
        return self._levels[halvings]

    def crop(self, pose: Pose, view: View) -> Pixels:
        # Sampling from a picture much finer than the view would alias.
        halvings = max(0, math.floor(math.log2(pose.length / view.index_px) + 0.4))
        shrink = 2**halvings
        down = pose.axis / view.index_px / shrink
        right = down * -1j
        centre = (pose.centre + 0.5 + 0.5j) / shrink - (0.5 + 0.5j)
        origin = centre - right * (view.width - 1) / 2 - down * view.index_row
        matrix = np.array(
            [[right.real, down.real, origin.real], [right.imag, down.imag, origin.imag]]
        )
        return cv2.warpAffine(
            self.level(halvings),
            matrix,
            (view.width, view.height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )


def normalised(crops: Sequence[Pixels]) -> Floats:
    """A batch (crop, channel, row, column) with each crop's brightness and contrast taken out."""
    batch = np.stack(crops).astype(np.float32)
    flat = batch.reshape(len(crops), -1)
    flat -= flat.mean(axis=1, keepdims=True)
    flat /= np.sqrt(np.einsum("ij,ij->i", flat, flat) / flat.shape[1])[:, None] + 3
    return batch.transpose(0, 3, 1, 2)
