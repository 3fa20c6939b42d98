"""Finds whatever looks like a corner index, at any angle."""

import cmath
import math
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import cv2
import numpy as np

from croupier_vision.crops import Floats, Pixels, Pose
from croupier_vision.network import Network
from croupier_vision.styles import Style

CELL_PX = 8
USUAL_PX, LONGEST_PX = 24.0, 34.0  # One scale is for an octave of index lengths.
CLOSE_PX = 34.0
HEAT_MIN = 0.3
PIXELS_MAX = 2_100_000  # larger pictures are searched from this size down
SMALL_PIXELS, ZOOM_MAX = 410_000, 1.5  # small pictures are enlarged, to find small indices
CANDIDATES_MAX = 400
UNDECIDED = 1.5  # log odds between the styles, within which both are tried
SKEW_MAX = 1.1

# In logarithms, a shadow shifts every pixel alike and leaves edges as they were.
_TONES = (np.log(np.arange(256) + 16) - 4.5).astype(np.float32)


@dataclass(frozen=True)
class Candidate:
    style: Style
    pose: Pose
    heat: float


def tiles(green: Pixels) -> Floats:
    """Each 4 by 4 tile as 16 channels, which `cv2.dnn` convolves far faster than 1 or 3."""
    rows, columns = green.shape[0] // 4, green.shape[1] // 4
    planes = green.reshape(rows, 4, columns, 4).transpose(1, 3, 0, 2).reshape(16 * rows, columns)
    return np.asarray(cv2.LUT(planes, _TONES), np.float32).reshape(16, rows, columns)


def scales(height: int, width: int, index_px: tuple[float, float] | None) -> list[float]:
    """The sizes at which to search a picture, largest first, each half the last."""
    largest = math.sqrt(PIXELS_MAX / (height * width))
    if index_px is None:
        first = min(ZOOM_MAX if height * width <= SMALL_PIXELS else 1.0, largest)
        longest = min(height, width) / 3
    else:
        shortest, longest = index_px
        # Centre the range within the octaves that it needs.
        octaves = max(1, math.ceil(math.log2(longest / shortest) - 0.2))
        first = USUAL_PX * 2 ** ((octaves - 1) / 2) / math.sqrt(shortest * longest)
        first = min(first, ZOOM_MAX, 2 * largest)
    count = max(1, math.ceil(math.log2(longest * first / LONGEST_PX) - 0.2) + 1)
    return [first / 2**halvings for halvings in range(count)]


class Detector:
    def __init__(self, model: Path) -> None:
        self._network = Network(model / "detector.onnx")

    def find(
        self, image: Pixels, index_px: tuple[float, float] | None, heat_min: float = HEAT_MIN
    ) -> list[Candidate]:
        """The likeliest first."""
        height, width = image.shape[:2]
        green: Pixels = cv2.extractChannel(image, 1)  # red ink is as dark as black in it
        found: list[Candidate] = []
        for scale in scales(height, width, index_px):
            green = _resized(green, max(1, round(width * scale)), max(1, round(height * scale)))
            found += self._search(green, width / green.shape[1], height / len(green), heat_min)
        return _distinct(found)

    def look_closer(self, image: Pixels, found: list[Candidate]) -> list[Candidate]:
        """Adds studio cards that overlap too closely to be told apart at the usual scale."""
        poses = [each.pose for each in found if each.style is Style.STUDIO and each.heat > 0.6]
        if not poses:
            return found
        length = median(pose.length for pose in poses)
        scale, margin = min(CLOSE_PX / length, ZOOM_MAX), 2.5 * length
        spots = np.array([(pose.centre.real, pose.centre.imag) for pose in poses])
        spots = spots.clip(0, image.shape[1::-1])
        left, top = np.maximum(spots.min(axis=0) - margin, 0).astype(int).tolist()
        right, bottom = (spots.max(axis=0) + margin).astype(int).tolist()
        area = cv2.extractChannel(image[top:bottom, left:right], 1)
        green = _resized(area, *(max(1, round(side * scale)) for side in area.shape[::-1]))
        # Few shapes, so that OpenCV seldom has to plan afresh.
        below, beside = (-side % 96 for side in green.shape)
        green = cv2.copyMakeBorder(green, 0, below, 0, beside, cv2.BORDER_CONSTANT)
        closer = [
            replace(each, pose=replace(each.pose, centre=each.pose.centre + complex(left, top)))
            for each in self._search(green, 1 / scale, 1 / scale, HEAT_MIN)
            if each.style is Style.STUDIO
        ]
        return _distinct(found + closer)

    def _search(
        self, green: Pixels, stretch_x: float, stretch_y: float, heat_min: float
    ) -> list[Candidate]:
        below, beside = (-extent % (2 * CELL_PX) for extent in green.shape)
        padded = cv2.copyMakeBorder(green, 0, below, 0, beside, cv2.BORDER_CONSTANT)
        maps = self._network.run(tiles(padded)[None])[0]
        heat = maps[0]
        peaks = heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))
        found = []
        for row, column in np.argwhere(peaks & (heat > math.log(heat_min / (1 - heat_min)))):
            logit, x, y, across, down, size, studio, *skew = maps[:, row, column].tolist()
            centre = complex(
                (column + 0.5 + x) * CELL_PX * stretch_x - 0.5,
                (row + 0.5 + y) * CELL_PX * stretch_y - 0.5,
            )
            axis = cmath.rect(USUAL_PX * math.exp(size) * stretch_x, math.atan2(down, across))
            chance = 1 / (1 + math.exp(-logit))
            if studio > -UNDECIDED:
                pose = Pose(centre, axis, complex(*np.clip(skew, -SKEW_MAX, SKEW_MAX)))
                found.append(Candidate(Style.STUDIO, pose, chance))
            if studio < UNDECIDED:
                found.append(Candidate(Style.CLASSIC, Pose(centre, axis), chance))
        return found


def _distinct(found: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in sorted(found, key=lambda candidate: -candidate.heat)[:CANDIDATES_MAX]:
        if not any(_same_index(candidate, other) for other in kept):
            kept.append(candidate)
    return kept


def _same_index(one: Candidate, other: Candidate) -> bool:
    twist = cmath.log(one.pose.axis / other.pose.axis)
    near = abs(one.pose.centre - other.pose.centre) < 0.3 * max(one.pose.length, other.pose.length)
    return one.style is other.style and near and abs(twist.real) < 0.4 and abs(twist.imag) < 0.7


def _resized(green: Pixels, width: int, height: int) -> Pixels:
    if green.shape == (height, width):
        return green
    # Down to a half, bilinear sampling misses no pixel, and it is several times quicker.
    method = cv2.INTER_LINEAR if width > 0.48 * green.shape[1] else cv2.INTER_AREA
    return cv2.resize(green, (width, height), interpolation=method)
