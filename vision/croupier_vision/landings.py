"""Notices each face that newly comes to rest on the felt, whether or not it can be read."""

import math
import statistics
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from croupier_vision.house import Face
from croupier_vision.likeness import same_picture, shared_indices, shares_an_index
from croupier_vision.stillness import Box, Stillness, footprint
from croupier_vision.thumbnails import Image, thumbnail
from croupier_vision.zones import CARD_REACH

FindFaces = Callable[[Image, tuple[float, float] | None], Sequence[Face]]

REST_SECONDS = 0.09
SAME_PLACE = 0.7  # index lengths between two estimates of one card's centre
# A face that was covered or picked up is known again for this long.
MEMORY_SECONDS = 3
# A card that was glimpsed under the hand lands afresh, if it shows this soon and this near.
GLIMPSE_SECONDS, GLIMPSE_PLACE = 1, 1.5
SNAPSHOTS = 24
MEASURES_MIN = 5  # landings, after which only indices of their size are searched for
RECENT = 30
VIEW_SIDE = 9  # index lengths
INDEX_LEEWAY = 1.3


@dataclass(eq=False)
class Landing:
    at: float  # when it came to rest
    looks: list[Face] = field(default_factory=list)  # They are added over the next few frames.


@dataclass(eq=False)
class _Known:
    face: Face
    seen_at: float
    missed_at: float = math.inf
    expected: bool = False  # to land again


@dataclass(frozen=True)
class _Snapshot:
    at: float
    grey: Image
    rested: NDArray[Any]  # by tile


@dataclass(eq=False)
class _LookSeries:
    """The looks still being taken at a card that has landed."""

    landing: Landing
    face: Face
    frame: Image  # the newest in which it lay undisturbed
    views: int = 0


class Landings:
    """A card that lay there at first, or is printed there, moved or uncovered, has not landed."""

    def __init__(self, faces: FindFaces, looks: int) -> None:
        self._faces = faces
        self._looks = looks
        self._frame: Image | None = None
        self._series: list[_LookSeries] = []
        self._surveyed_at = -math.inf
        self._last: _Known | None = None
        self._last_series: _LookSeries | None = None

    def expect_last_again(self) -> None:
        """The face that landed last is being dealt again, so it has not merely been moved."""
        if self._last:
            self._last.expected = True

    def see(self, frame: Image, now: float) -> list[Landing]:
        """Gives the new landings. One that was only glimpsed may come again, with a later time."""
        last, self._frame = self._frame, frame
        if last is None or last.shape != frame.shape:
            self._begin(frame, now)
        elif frame is not last:
            self._stillness.update(thumbnail(frame), now)
        self._series = [each for each in self._series if self._take_looks(each, frame)]
        changed_at = self._stillness.changed_at
        rested = changed_at + REST_SECONDS <= now
        unsurveyed = changed_at + REST_SECONDS > self._surveyed_at
        if now - self._surveyed_at < REST_SECONDS or not (rested & unsurveyed).any():
            return []
        snapshot = _Snapshot(now, _grey(frame), rested)
        faces = self._new_faces(snapshot, frame)
        started = [_LookSeries(self._landing(face), face, frame) for face in faces]
        self._last_series = started[-1] if started else self._last_series
        self._surveyed_at = now
        self._snapshots.append(snapshot)
        self._recent.extend(each.face for each in started)
        self._series += started
        return [each.landing for each in started]

    def _begin(self, frame: Image, now: float) -> None:
        self._stillness = Stillness(frame.shape, thumbnail(frame), -math.inf)
        everywhere = np.ones(self._stillness.changed_at.shape, bool)
        self._first = _Snapshot(-math.inf, _grey(frame), everywhere)
        self._snapshots: deque[_Snapshot] = deque(maxlen=SNAPSHOTS)
        self._known = [_Known(face, now) for face in self._faces(frame, None)]
        self._recent: deque[Face] = deque(maxlen=RECENT)
        self._surveyed_at = now
        self._series = []

    def _new_faces(self, snapshot: _Snapshot, frame: Image) -> list[Face]:
        now = snapshot.at
        for known in self._known:
            if self._still_since(known.face) > known.seen_at:
                known.missed_at = min(known.missed_at, now)
        before = [each for each in self._known if each.missed_at > now - MEMORY_SECONDS]
        self._known = list(before)
        found = [face for face in self._faces(frame, self._index_range()) if face.cuttings]
        new = []
        for face in found:
            if not self._surveyed_at < self._still_since(face) + REST_SECONDS <= now:
                continue
            if self._glimpse_of(face):
                self._last = _Known(face, now)
                self._known.append(self._last)
                new.append(face)
            elif same := _recognised(face, before):
                self._known = [each for each in self._known if each is not same]
                self._known.append(_Known(face, now))
            elif self._is_on_top(face, found):
                self._known.append(_Known(face, now))
                if not self._looked_so_before(face, snapshot):
                    self._last = self._known[-1]
                    new.append(face)
        return new

    def _glimpse_of(self, face: Face) -> Landing | None:
        """The last landing, if it was here a moment ago and could not be looked at properly."""
        last = self._last_series
        if last is None or last in self._series or len(last.landing.looks) >= self._looks:
            return None
        soon = 0 < self._still_since(face) - last.landing.at < GLIMPSE_SECONDS
        near = math.dist(face.centre, last.face.centre) < GLIMPSE_PLACE * face.unit_px
        return last.landing if soon and near else None

    def _landing(self, face: Face) -> Landing:
        landing = self._glimpse_of(face) or Landing(0)
        landing.at, landing.looks = self._still_since(face), []
        return landing

    def _is_on_top(self, face: Face, found: Sequence[Face]) -> bool:
        """A card that shows few of its indices among others may be an old one, found late."""
        usual = statistics.median_high(len(each.cuttings) for each in self._recent or [face])
        alone = not any(other is not face and _within_reach(face, other) for other in found)
        return alone or len(face.cuttings) > usual / 2

    def _looked_so_before(self, face: Face, present: _Snapshot) -> bool:
        """Catches a face that was there all along and not found, such as the felt's print."""
        box, since = footprint(face.centre, face.unit_px), self._still_since(face)
        return any(
            old.at <= since
            and old.rested[self._stillness.tiles(box)].all()
            and same_picture(_part(old.grey, box), _part(present.grey, box))
            for old in (self._first, *self._snapshots)
        )

    def _still_since(self, face: Face) -> float:
        return self._stillness.since(footprint(face.centre, face.unit_px))

    def _index_range(self) -> tuple[float, float] | None:
        """Measured afresh, as the table's settings may be those of another deck."""
        if len(self._recent) < MEASURES_MIN:
            return None
        lengths = [_rounded(face.index_px) for face in self._recent]
        return min(lengths) / INDEX_LEEWAY, max(lengths) * INDEX_LEEWAY

    def _take_looks(self, series: _LookSeries, frame: Image) -> bool:
        """Takes a look a frame, or all the rest once a hand comes. Says whether more are due."""
        disturbed = self._still_since(series.face) > series.landing.at
        if not disturbed:
            series.frame = frame
        while len(series.landing.looks) < self._looks and series.views < 2 * self._looks:
            series.landing.looks += self._view(series)
            series.views += 1
            if not disturbed:
                return True
        return False

    def _view(self, series: _LookSeries) -> list[Face]:
        """A still table gives the same frame every time, so each view is turned and resized."""
        face, number = series.face, series.views
        length = _rounded(face.index_px)
        side = round(VIEW_SIDE * length)
        scale = 1 + 0.12 * math.sin(2.4 * number)
        move = cv2.getRotationMatrix2D(face.centre, 137.5 * number, scale)
        move[:, 2] += np.subtract(side / 2, face.centre)
        view = cv2.warpAffine(series.frame, move, (side, side), flags=cv2.INTER_CUBIC)
        for each in self._faces(view, (length / INDEX_LEEWAY, length * INDEX_LEEWAY)):
            near = math.dist(each.centre, (side / 2, side / 2)) < SAME_PLACE * length
            # An index of a card beneath may have been taken for one of this card's.
            if near and (own := tuple(shared_indices(each, face))):
                return [replace(each, cuttings=own)]
        return []


def _recognised(face: Face, known: Sequence[_Known]) -> _Known | None:
    """A partly covered card seems to have shifted, and one that is missed may be anywhere."""
    for each in sorted(known, key=lambda each: math.dist(each.face.centre, face.centre)):
        missed = each.missed_at < math.inf
        likely = not each.expected if missed else _within_reach(face, each.face)
        if likely and shares_an_index(face, each.face):
            return each
    return None


def _within_reach(one: Face, other: Face) -> bool:
    return math.dist(one.centre, other.centre) < CARD_REACH * one.unit_px


def _rounded(length: float) -> float:
    """To a quarter of an octave, as the networks are planned afresh for each size of picture."""
    return math.pow(2, round(4 * math.log2(length)) / 4)


def _grey(frame: Image) -> Image:
    """At half size."""
    return cv2.pyrDown(cv2.extractChannel(frame, 1))


def _part(grey: Image, box: Box) -> Image:
    left, top, right, bottom = (max(0, round(edge / 2)) for edge in box)
    return grey[top:bottom, left:right]
