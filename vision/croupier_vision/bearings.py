"""Whether the camera still points where it did, judged by the print on the felt."""

from collections.abc import Iterable

import cv2
import numpy as np

from croupier_vision.stillness import Box, Image

WIDTH, HEIGHT, PATCH = 160, 90, 10
LANDMARK_DEVIATION = 5  # Plainer patches look the same wherever the camera points.
LANDMARKS_MIN = 8
ALIKE = 0.6  # correlation
KEPT_SHARE_MIN = 0.25  # Cards, chips and arms may hide the rest.
SHIFT_RESPONSE_MIN = 0.15


class Bearings:
    """The landmarks of one view."""

    def __init__(self, small: Image, cards: Iterable[Box]) -> None:
        """`cards` are boxes, in shares of the frame, that will not stay."""
        self._view = _view(small)
        self._patches = _patches(self._view)
        self._landmarks = self._patches.std(axis=2) > LANDMARK_DEVIATION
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
        deviations = patches.std(axis=2)
        covariance = (patches * self._patches).mean(axis=2)
        alike = covariance > ALIKE * deviations * self._patches.std(axis=2)
        if (alike & self._landmarks).sum() >= KEPT_SHARE_MIN * landmarks:
            return True
        # On a plain felt the landmarks were face-down cards or chips, and have just been cleared.
        return bool((deviations > LANDMARK_DEVIATION).sum() < LANDMARKS_MIN)

    def shift(self, small: Image) -> tuple[float, float]:
        """How far the table has slid in the picture, in shares; zero if this is another scene."""
        window = cv2.createHanningWindow((WIDTH, HEIGHT), cv2.CV_32F)
        (x, y), response = cv2.phaseCorrelate(self._view.copy(), _view(small), window)
        return (x / WIDTH, y / HEIGHT) if response > SHIFT_RESPONSE_MIN else (0, 0)


def _view(small: Image) -> Image:
    return cv2.resize(small, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)


def _patches(view: Image) -> Image:
    """Each patch as a row of pixels, less its own mean."""
    rows, columns = HEIGHT // PATCH, WIDTH // PATCH
    smooth = cv2.GaussianBlur(view, (0, 0), 1)
    patches = smooth.reshape(rows, PATCH, columns, PATCH).swapaxes(1, 2).reshape(rows, columns, -1)
    centred: Image = patches - patches.mean(axis=2, keepdims=True)
    return centred
