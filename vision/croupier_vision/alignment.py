"""Whether the camera still points where it did, judged by the print on the felt."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from croupier_vision.stillness import Box
from croupier_vision.thumbnails import Image

WIDTH, HEIGHT, PATCH = 160, 90, 10
LANDMARK_SLOPE = 1.5  # grey levels a pixel, in the direction where the patch varies least
LANDMARKS_MIN = 6
PRINTED_FELT_LANDMARKS = 20
ALIKE = 0.6  # correlation
KEPT_SHARE_MIN = 0.25  # Cards, chips and arms may hide the rest.
EDGE_LEVELS = 8
SHIFT_RESPONSE_MIN = 0.2
SHIFT_MAX = 0.025  # of the frame


class Alignment:
    """The landmarks of one view."""

    def __init__(self, small: Image, cards: Iterable[Box]) -> None:
        """`cards` are boxes, in shares of the frame, that will not stay."""
        self._edges = _edges(small)
        self._patches = _patches(_view(small))
        self._landmarks = _landmarks(self._patches)
        rows, columns = self._landmarks.shape
        for box in cards:
            left, top, right, bottom = (np.clip(box, 0, 1) * (columns, rows, columns, rows)).astype(
                int
            )
            self._landmarks[top : bottom + 1, left : right + 1] = False

    def match(self, small: Image) -> bool:
        landmarks = int(self._landmarks.sum())
        if landmarks < LANDMARKS_MIN:
            return True
        patches = _patches(_view(small))
        pixels = (2, 3)
        covariance = (patches * self._patches).mean(axis=pixels)
        alike = covariance > ALIKE * patches.std(axis=pixels) * self._patches.std(axis=pixels)
        if (alike & self._landmarks).sum() >= KEPT_SHARE_MIN * landmarks:
            return math.hypot(*self.shift(small) or (0, 0)) < SHIFT_MAX
        # On a plain felt the landmarks were face-down cards or chips, and have just been cleared.
        return landmarks < PRINTED_FELT_LANDMARKS and bool(
            _landmarks(patches).sum() < LANDMARKS_MIN
        )

    def shift(self, small: Image) -> tuple[float, float] | None:
        """How far the table has slid in the picture, in shares; None if this is another scene."""
        window = cv2.createHanningWindow((WIDTH, HEIGHT), cv2.CV_32F)
        (x, y), response = cv2.phaseCorrelate(self._edges * window, _edges(small) * window)
        return (x / WIDTH, y / HEIGHT) if response > SHIFT_RESPONSE_MIN else None


def _view(small: Image) -> Image:
    return cv2.resize(small, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)


def _edges(small: Image) -> Image:
    """Fine detail with its contrast capped, so that white cards do not outweigh the print."""
    view = _view(small)
    return np.clip(view - cv2.medianBlur(view, 5), -EDGE_LEVELS, EDGE_LEVELS)


def _patches(view: Image) -> Image:
    """A grid of square patches, each less its own mean."""
    smooth = cv2.GaussianBlur(view, (0, 0), 1)
    patches = smooth.reshape(HEIGHT // PATCH, PATCH, WIDTH // PATCH, PATCH).swapaxes(1, 2)
    centred: Image = patches - patches.mean(axis=(2, 3), keepdims=True)
    return centred


def _landmarks(patches: Image) -> Image:
    """Patches that vary in every direction. A line looks the same after sliding along it."""
    slopes = np.array(np.gradient(patches, axis=(2, 3)))
    structure = np.einsum("ircyx,jrcyx->rcij", slopes, slopes) / PATCH**2
    return np.linalg.eigvalsh(structure)[..., 0] > LANDMARK_SLOPE**2
