"""Whether two looks could be at one card, judged without reading it."""

from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from croupier_vision.stillness import Image

ALIKE = 0.9  # correlation
CHANGE_LEVELS = 24
CHANGED_SHARE = 0.002


class Face(Protocol):
    @property
    def centre(self) -> tuple[float, float]: ...

    @property
    def index_px(self) -> float: ...

    @property
    def cuttings(self) -> Sequence[Image]: ...


def shares_an_index(one: Face, other: Face) -> bool:
    return any(likeness(a, b) > ALIKE for a in one.cuttings for b in other.cuttings)


def likeness(one: Image, other: Image) -> float:
    height, width = one.shape[:2]
    middle = one[height // 8 : -height // 8, width // 5 : -width // 5]
    return float(cv2.matchTemplate(other, middle, cv2.TM_CCOEFF_NORMED).max())


def same_picture(before: Image, after: Image) -> bool:
    """Whether two grey pictures of one place differ only by a shake and a change of exposure."""
    if not after.size:
        return True
    after = cv2.convertScaleAbs(after, alpha=(before.mean() + 1) / (after.mean() + 1))
    nearby = np.ones((3, 3), np.uint8)
    lighter = cv2.subtract(after, cv2.dilate(before, nearby))
    darker = cv2.subtract(cv2.erode(before, nearby), after)
    return bool(np.mean(cv2.max(lighter, darker) > CHANGE_LEVELS) < CHANGED_SHARE)
