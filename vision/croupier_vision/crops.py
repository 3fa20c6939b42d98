"""Where a corner index lies, and the straightened views of it that the networks look at.

Points and vectors are complex numbers, x + iy in pixels, so one product turns and scales.
Training cuts its samples with this same code.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
Floats = NDArray[np.float32]

ONE_TINT = 0.08  # how little redness varies in a picture without colour


@dataclass(frozen=True)
class Pose:
    centre: complex
    axis: complex  # from the top of the rank to the foot of the suit
    # The logarithm of how perspective stretches and turns the direction across the card.
    # Only a studio card shows enough of itself to tell.
    skew: complex = 0j

    @property
    def length(self) -> float:
        return abs(self.axis)

    @property
    def across(self) -> complex:
        return self.axis * -1j * cmath.exp(self.skew)

    def point(self, offset: complex) -> complex:
        """The pixel at `offset`, counted in index lengths: 1 is down the index, -1j its right."""
        return self.centre + self.axis * offset.real - self.across * offset.imag

    def offset(self, point: complex) -> complex:
        """The inverse of `point`."""
        along, across = (point - self.centre) / self.axis, self.across / self.axis
        right = along.imag / across.imag
        return complex(along.real - right * across.real, -right)

    def moved(self, shift: complex, twist: complex, skew: complex = 0j) -> "Pose":
        """`twist` is the logarithm of a change of size, plus i times a turn in radians."""
        return Pose(self.point(shift), self.axis * cmath.exp(twist), self.skew + skew)


@dataclass(frozen=True)
class View:
    width: int
    height: int
    index_px: float  # how long the index appears
    focus: complex = 0j  # what appears in the middle, as an offset from the index


# A studio card has no index of the usual kind: its pip is beside its rank, a card's width away.
# Its pose is set by the card itself. The axis and the way across are this share of its sides,
STUDIO_INDEX = 0.6
STUDIO_CENTRE = 0.3 - 0.47j  # and the card's centre is at this offset.

INDEX_VIEW = View(width=40, height=48, index_px=36)
STUDIO_VIEW = View(width=56, height=56, index_px=27, focus=STUDIO_CENTRE)
CARD_VIEW = View(width=64, height=48, index_px=5.3, focus=2.55)


class Pyramid:
    """A picture and its halvings, made when first needed."""

    def __init__(self, image: Pixels) -> None:
        self._levels = [image]

    @cached_property
    def coloured(self) -> bool:
        """A camera in its night mode gives shades of one tint, in which red ink looks black."""
        step = max(1, max(self._levels[0].shape) // 160)
        sample = self._levels[0][::step, ::step].astype(np.float32)
        green, red = sample[..., 1], sample[..., 2]
        return bool(np.ptp((red - green) / (red + green + 60)) > ONE_TINT)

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
        finest = min(pose.length, abs(pose.across))
        halvings = max(0, math.floor(math.log2(finest / view.index_px) + 0.4))
        shrink = 2**halvings
        down, right = (way / view.index_px / shrink for way in (pose.axis, pose.across))
        centre = (pose.point(view.focus) + 0.5 + 0.5j) / shrink - (0.5 + 0.5j)
        origin = centre - (right * (view.width - 1) + down * (view.height - 1)) / 2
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
