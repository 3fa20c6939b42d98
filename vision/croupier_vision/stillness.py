"""When each part of the table last changed. The camera's own shaking is no change."""

import math

import cv2
import numpy as np

from croupier_vision.shake import Edges, Shake
from croupier_vision.thumbnails import TILE_PX, Image, Thumbnail, gain, in_pixels

Box = tuple[float, float, float, float]  # left, top, right, bottom, in pixels
Tiles = tuple[slice, slice]

CHANGE_LEVELS = 8
NOISE_FACTOR = 9  # times the median difference: six deviations of Gaussian noise
NOISE_LEVELS_MAX = 4
GAIN_MAX = 1.15  # Flicker and automatic exposure, up to this much, are not motion.
# A shake is never undone exactly, and it smears. This share of the contrast nearby is allowed for.
SLACK = 0.06
SLIGHT_PX = 0.1  # of the thumbnail. A shake of less gets less slack.
RIM_PX = 3  # of the thumbnail, where a shake brings in what the last picture did not show
# Tiles from different frames never fit exactly, so after this long a change renews them all.
PATCHED_SECONDS = 2
UNSETTLED_SECONDS = 0.3
CHANGED_TRUST, UNSETTLED_TRUST = 0.1, 0.01
FOOTPRINT = 2  # index lengths from a card's centre


def footprint(centre: tuple[float, float], unit_px: float) -> Box:
    """Where nothing may move while a card counts as being at rest."""
    (x, y), reach = centre, FOOTPRINT * unit_px
    return x - reach, y - reach, x + reach, y + reach


class Stillness:
    """Compares each tile with how it looked when it last changed, so slow creep counts too."""

    def __init__(self, frame_shape: tuple[int, ...], view: Thumbnail, now: float) -> None:
        small = view.small
        self._anchor = small.astype(np.float32)
        self._whole_at = now
        self._patched_by = 0.0  # the largest shake that was undone in a part of the anchor
        self._edges: Edges | None = None  # of the anchor, found when they are first needed
        rows, columns = small.shape[0] // TILE_PX, small.shape[1] // TILE_PX
        self._tile_height, self._tile_width = frame_shape[0] / rows, frame_shape[1] / columns
        self.changed_at = np.full((rows, columns), now, float)

    def update(self, view: Thumbnail, now: float) -> bool:
        """Takes the next thumbnail, and says whether anything changed."""
        small = view.small
        exposure = np.float32(min(max(gain(small, self._anchor), 1 / GAIN_MAX), GAIN_MAX))
        picture = small * exposure
        difference = cv2.absdiff(picture, self._anchor)
        noise = min(float(np.median(difference[::5, ::5])), NOISE_LEVELS_MAX)
        allowed = max(CHANGE_LEVELS, NOISE_FACTOR * noise)
        differs = difference > allowed
        if not differs.any():
            return False
        self._edges = self._edges or Edges(self._anchor)
        trust = None
        for _ in range(2):
            if shake := self._edges.shake_of(small * exposure, trust):
                picture = shake.undo(view.fine) * exposure
                differs &= cv2.absdiff(picture, self._anchor) > allowed + self._slack(shake)
                if not differs.any():
                    return False
            # A new card or a moving hand says nothing of the camera, so measure again without it.
            changed = _any_in_tile(differs)
            trust = np.where(changed, CHANGED_TRUST, 1)
            trust[self.changed_at > now - UNSETTLED_SECONDS] = UNSETTLED_TRUST
        self.changed_at[changed] = now
        if shake and shake.in_place > 0.5 and now < self._whole_at + PATCHED_SECONDS:
            # The fringe of a change is in the next tiles, though too faint to count there.
            around = cv2.dilate(changed.astype(np.uint8), np.ones((5, 5), np.uint8)).astype(bool)
            np.copyto(self._anchor, picture, where=in_pixels(around))
            self._patched_by = max(self._patched_by, shake.size)
        else:
            self._anchor, self._whole_at, self._patched_by = small * exposure, now, 0
        self._edges = None
        return True

    def _slack(self, shake: Shake) -> Image:
        contrast = cv2.morphologyEx(self._anchor, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        slack = np.full_like(contrast, np.inf)
        inside = np.s_[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX]
        size = max(shake.size, self._patched_by)
        slack[inside] = SLACK * min(size / SLIGHT_PX, 1) * contrast[inside]
        return slack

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


def _any_in_tile(pixels: Image) -> Image:
    rows, columns = (side // TILE_PX for side in pixels.shape)
    return np.asarray(pixels.reshape(rows, TILE_PX, columns, TILE_PX).any(axis=(1, 3)))


def _span(start: float, stop: float, count: int) -> slice:
    first = min(max(math.floor(start), 0), count - 1)
    return slice(first, max(math.ceil(stop), first + 1))
