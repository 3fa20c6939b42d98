"""Whether two looks could be at one card, even one that cannot be read."""

from collections.abc import Iterator
from contextlib import suppress

import cv2
import numpy as np

from croupier_vision.house import Face
from croupier_vision.styles import Style
from croupier_vision.thumbnails import Image

# The width and height, in the middle of a cutting, that show nothing but the card.
WINDOWS = {Style.CLASSIC: (20, 38), Style.STUDIO: (40, 40)}
FIT_MIN = 0.6  # correlation, before the finer alignment
UNLIKE = 0.3  # Taking two cards for one costs a label, where the reverse could spoil one.
CHANGE_LEVELS = 24
CHANGED_SHARE = 0.002


def shares_an_index(one: Face, other: Face) -> bool:
    return next(shared_indices(one, other), None) is not None


def shared_indices(one: Face, other: Face) -> Iterator[Image]:
    """The cuttings of one that the other has too."""
    for cutting in () if _read_apart(one, other) else one.cuttings:
        if any(unlikeness(cutting, each, WINDOWS[one.style]) < UNLIKE for each in other.cuttings):
            yield cutting


def _read_apart(one: Face, other: Face) -> bool:
    """The reader tells a spade from a club far better than their pixels do."""
    parts = (one.style, other.style), (one.rank, other.rank), (one.suit, other.suit)
    return any(mine and theirs and mine != theirs for mine, theirs in parts)


def unlikeness(one: Image, other: Image, window: tuple[int, int]) -> float:
    """The largest difference between two cuttings once they are aligned; ink on paper is 1.

    A six and an eight differ in only a stroke, which an average would lose.
    """
    width, height = window
    left, top = (one.shape[1] - width) // 2, (len(one) - height) // 2
    one, other = (cv2.GaussianBlur(each, (0, 0), 0.8) for each in (one, other))
    inside = np.s_[top : top + height, left : left + width]
    green, other_green = (cv2.GaussianBlur(each[..., 1], (0, 0), 1.3) for each in (one, other))
    index, green = one[inside], green[inside]
    _, fit, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(other_green, green, cv2.TM_CCOEFF_NORMED))
    if fit < FIT_MIN:
        return 1.0
    move: Image = np.array([[1, 0, x], [0, 1, y]], np.float32)
    steps = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.001)
    with suppress(cv2.error):  # which is how it says that they do not converge
        _, move = cv2.findTransformECC(green, other_green, move.copy(), cv2.MOTION_AFFINE, steps)
    aligned = cv2.warpAffine(other, move, window, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return float(np.abs(cv2.blur(_ink(index) - _ink(aligned), (3, 3))).max())


def _ink(index: Image) -> Image:
    """From 0 for the darkest ink to 1 for the paper."""
    darkest, paper = np.percentile(index[..., 1], (2, 90))
    levels: Image = (index - darkest) / (paper - darkest + 1)
    return levels


def same_picture(before: Image, after: Image) -> bool:
    """Whether two grey pictures of one place differ only by a shake and a change of exposure."""
    if not after.size:
        return True
    after = cv2.convertScaleAbs(after, alpha=(before.mean() + 1) / (after.mean() + 1))
    nearby = np.ones((3, 3), np.uint8)
    lighter = cv2.subtract(after, cv2.dilate(before, nearby))
    darker = cv2.subtract(cv2.erode(before, nearby), after)
    return bool(np.mean(cv2.max(lighter, darker) > CHANGE_LEVELS) < CHANGED_SHARE)
