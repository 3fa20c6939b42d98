"""Notices each face that newly comes to rest on the felt, whether or not it can be read."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from croupier_vision.likeness import Face, same_picture, shares_an_index
from croupier_vision.stillness import Box, Image, Stillness, thumbnail

FindFaces = Callable[[Image, tuple[float, float] | None], Sequence[Face]]

REST_SECONDS = 0.09
FOOTPRINT = 2  # index lengths from a card's centre, within which nothing may move
SAME_PLACE = 0.7  # index lengths between two estimates of one card's centre
MEMORY_SECONDS = 8  # for which a face that was covered or picked up is known again
SNAPSHOTS = 24
MEASURES_MIN = 5  # landings, after which only indices of their size are searched for
VIEW_SIDE = 9  # index lengths
INDEX_LEEWAY = 1.3


@dataclass(eq=False)
class Landing:
    at: float  # when it came to rest
    looks: list[Face] = field(default_factory=list)  # They are added over the next few frames.


@dataclass
class _Known:
    face: Face
    seen_at: float
    missed_at: float = math.inf


@dataclass(frozen=True)
class _Snapshot:
    at: float
    grey: Image
    rested: NDArray[Any]  # by tile


@dataclass
class _Sitting:
    """A card that is having its looks taken."""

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
        self._sittings: list[_Sitting] = []
        self._surveyed_at = -math.inf

    def see(self, frame: Image, now: float) -> list[Landing]:
        last, self._frame = self._frame, frame
        if last is None or last.shape != frame.shape:
            self._begin(frame, now)
        elif frame is not last:
            self._stillness.update(thumbnail(frame), now)
        self._sittings = [each for each in self._sittings if self._sit(each, frame)]
        changed_at = self._stillness.changed_at
        rested = changed_at <= now - REST_SECONDS
        unsurveyed = changed_at > self._surveyed_at - REST_SECONDS
        if now - self._surveyed_at < REST_SECONDS or not (rested & unsurveyed).any():
            return []
        self._surveyed_at = now
        snapshot = _Snapshot(now, _grey(frame), rested)
        sittings = [
            _Sitting(Landing(self._still_since(face)), face, frame)
            for face in self._new_faces(snapshot, frame)
        ]
        self._snapshots.append(snapshot)
        self._lengths.extend(each.face.index_px for each in sittings)
        self._sittings += sittings
        return [each.landing for each in sittings]

    def _begin(self, frame: Image, now: float) -> None:
        self._stillness = Stillness(frame.shape, thumbnail(frame), -math.inf)
        everywhere = np.ones(self._stillness.changed_at.shape, bool)
        self._first = _Snapshot(-math.inf, _grey(frame), everywhere)
        self._snapshots: deque[_Snapshot] = deque(maxlen=SNAPSHOTS)
        self._known = [_Known(face, now) for face in self._faces(frame, None)]
        self._lengths: deque[float] = deque(maxlen=10 * MEASURES_MIN)
        self._surveyed_at = now
        self._sittings = []

    def _new_faces(self, snapshot: _Snapshot, frame: Image) -> list[Face]:
        now = snapshot.at
        strangers = []
        for face in self._faces(frame, self._index_range()):
            if self._still_since(face) > now - REST_SECONDS:
                continue
            known = next((each for each in self._known if self._lies_on(each, face)), None)
            if known:
                known.face, known.seen_at, known.missed_at = face, now, math.inf
            else:
                strangers.append(face)
        for known in self._known:
            if self._still_since(known.face) > known.seen_at:
                known.missed_at = min(known.missed_at, now)
        self._known = [each for each in self._known if each.missed_at > now - MEMORY_SECONDS]
        missed = [each.face for each in self._known if each.missed_at <= now]
        self._known += [_Known(face, now) for face in strangers]
        return [
            face
            for face in strangers
            if not self._looked_so_before(face, snapshot)
            and not any(shares_an_index(face, other) for other in missed)
        ]

    def _lies_on(self, known: _Known, face: Face) -> bool:
        if math.dist(known.face.centre, face.centre) > SAME_PLACE * face.index_px:
            return False
        return self._still_since(face) <= known.seen_at or shares_an_index(face, known.face)

    def _looked_so_before(self, face: Face, present: _Snapshot) -> bool:
        """Catches a face that was there all along and not found, such as the felt's print."""
        box, since = _footprint(face), self._still_since(face)
        return any(
            old.at <= since
            and old.rested[self._stillness.tiles(box)].all()
            and same_picture(_part(old.grey, box), _part(present.grey, box))
            for old in (self._first, *self._snapshots)
        )

    def _still_since(self, face: Face) -> float:
        return self._stillness.since(_footprint(face))

    def _index_range(self) -> tuple[float, float] | None:
        """Measured afresh, as the table's settings may be those of another deck."""
        if len(self._lengths) < MEASURES_MIN:
            return None
        shortest, longest = _rounded(min(self._lengths)), _rounded(max(self._lengths))
        return shortest / INDEX_LEEWAY, longest * INDEX_LEEWAY

    def _sit(self, sitting: _Sitting, frame: Image) -> bool:
        """Takes a look a frame, or all the rest once a hand comes. Says whether more are due."""
        disturbed = self._still_since(sitting.face) > sitting.landing.at
        if not disturbed:
            sitting.frame = frame
        while len(sitting.landing.looks) < self._looks and sitting.views < 2 * self._looks:
            sitting.landing.looks += self._view(sitting)
            sitting.views += 1
            if not disturbed:
                return True
        return False

    def _view(self, sitting: _Sitting) -> list[Face]:
        """A still table gives the same frame every time, so each view is turned and resized."""
        face, number = sitting.face, sitting.views
        length = _rounded(face.index_px)
        side = round(VIEW_SIDE * length)
        scale = 1 + 0.12 * math.sin(2.4 * number)
        move = cv2.getRotationMatrix2D(face.centre, 137.5 * number, scale)
        move[:, 2] += np.subtract(side / 2, face.centre)
        view = cv2.warpAffine(sitting.frame, move, (side, side), flags=cv2.INTER_CUBIC)
        found = [
            each
            for each in self._faces(view, (length / INDEX_LEEWAY, length * INDEX_LEEWAY))
            if math.dist(each.centre, (side / 2, side / 2)) < SAME_PLACE * length
            and shares_an_index(each, face)
        ]
        return found[:1]


def _footprint(face: Face) -> Box:
    (x, y), reach = face.centre, FOOTPRINT * face.index_px
    return x - reach, y - reach, x + reach, y + reach


def _rounded(length: float) -> float:
    """To a quarter of an octave, as the networks are planned afresh for each size of picture."""
    return math.pow(2, round(4 * math.log2(length)) / 4)


def _grey(frame: Image) -> Image:
    """At half size."""
    return cv2.pyrDown(cv2.extractChannel(frame, 1))


def _part(grey: Image, box: Box) -> Image:
    left, top, right, bottom = (max(0, round(edge / 2)) for edge in box)
    return grey[top:bottom, left:right]
