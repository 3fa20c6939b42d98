"""Decides when the zones are worth reading, reads them, and counts the votes."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from croupier_vision.index_gauge import Range
from croupier_vision.reader import Reading
from croupier_vision.stillness import Stillness, footprint
from croupier_vision.thumbnails import Image
from croupier_vision.voting import VOTES_MIN, Ballot

Read = Callable[[Image, Range | None], list[Reading]]

# Seconds after a place has come to rest at which it is read again, for cards that are hard.
RETRIES = (0.04, 0.2, 0.4, 0.7)
# Each look is resized, and some turned over. A still table gives the same frame every time, and
# asking the same question twice would be no vote.
VIEWS = ((1.0, False), (0.88, True), (1.1, False), (1.0, True), (0.92, False), (1.06, True))
AMPLE_PX = 35  # A picture is shrunk by a whole factor, for as long as its indices stay this long.
WIDE_SECONDS = 2  # between searches for every length, while something keeps moving


class Survey:
    """The cards at rest in one box of a picture whose size does not change."""

    def __init__(
        self,
        stillness: Stillness,
        box: tuple[int, int, int, int],
        read: Read,
        rest_seconds: float,
        index_px: Range | None,
    ) -> None:
        self.index_px = index_px
        self.misfit = False  # whether there are cards, but none with an index in that range
        self._stillness = stillness
        self._box = box
        self._read = read
        self._rest_seconds = rest_seconds
        # The first look comes early, so that the second can decide as soon as the rest is over.
        self._settle_seconds = rest_seconds / 3
        retries = [rest_seconds + retry for retry in RETRIES]
        self._waits = np.array([self._settle_seconds, rest_seconds, *retries, np.inf])
        self._ballot = Ballot(self._still_since, self._settle_seconds)
        self._changed_at = stillness.changed_at[stillness.tiles(box)]  # a live view
        self._looks = np.zeros(self._changed_at.shape, int)
        self._view = 0
        self._now = self._wide_at = -np.inf

    @property
    def finished(self) -> bool:
        """Whether every look that the last change called for has been taken."""
        return bool(np.isinf(self._waits[self._looks]).all())

    @property
    def mostly_read(self) -> bool:
        """Whether there has been a vote on the greater part of the box."""
        return bool(np.mean(self._looks >= VOTES_MIN) > 0.5)

    @property
    def settled(self) -> Image:
        """Which tiles of the whole picture are at rest."""
        return self._stillness.changed_at + self._settle_seconds <= self._now

    @property
    def cards(self) -> list[Reading]:
        return self._ballot.winners(still_by=self._now - self._rest_seconds)

    def advance(self, now: float) -> bool:
        """Call after every frame that the stillness has seen. Says whether a look is due."""
        self._looks[self._changed_at > self._now] = 0
        self._now = now
        self._ballot.drop_disturbed()
        return bool((self._changed_at + self._waits[self._looks] <= now).any())

    def look(self, frame: Image) -> None:
        # One look serves every place that has settled, whichever of them called for it.
        served = self.settled[self._stillness.tiles(self._box)] & (self._looks < len(VIEWS))
        self._looks += served
        last = bool((self._looks[served] == len(VIEWS)).any())
        # Where all the other looks have found nothing, the last tries every length of index.
        rested = self.finished or self._now - self._wide_at >= WIDE_SECONDS
        if self.index_px and last and rested and not self.cards:
            self._wide_at = self._now
            readings = self._readings(frame, None)
            shortest, longest = self.index_px
            self.misfit = any(not shortest <= each.index_px <= longest for each in readings)
        else:
            readings = self._readings(frame, self.index_px)
        self._ballot.add_look(readings, self._now)

    def recount(self) -> None:
        """Forgets the looks so far. What is at rest is read again at once."""
        self._ballot = Ballot(self._still_since, self._settle_seconds)
        self._changed_at[:] = np.maximum(self._changed_at, self._now - 2 * self._settle_seconds)
        self._looks[:] = 0

    def has_voted_on(self, reading: Reading) -> bool:
        """Whether the place of this reading is at rest, and has been read enough to judge it."""
        rested = self._still_since(reading) + self._rest_seconds <= self._now
        return rested and self._ballot.looks_at(reading) >= VOTES_MIN

    def _still_since(self, reading: Reading) -> float:
        card, box = footprint(reading.centre, reading.unit_px), self._box
        left, top = map(max, card[:2], box[:2])
        right, bottom = map(min, card[2:], box[2:])
        return self._stillness.since((left, top, right, bottom))

    def _readings(self, frame: Image, index_px: Range | None) -> list[Reading]:
        scale, turned = VIEWS[self._view]
        self._view = (self._view + 1) % len(VIEWS)
        left, top, right, bottom = self._box
        image = frame[top:bottom, left:right]
        shrink = int(index_px[0] // AMPLE_PX) if index_px else 1
        if index_px and 1 < shrink <= min(image.shape[:2]):
            image = cv2.resize(image, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA)
            index_px = index_px[0] / shrink, index_px[1] / shrink
        else:
            shrink = 1
        # The range is not resized with the view: that could bring in a whole extra scale.
        if scale != 1:
            image = cv2.resize(image, None, fx=scale, fy=scale)
        if turned:
            image = cv2.flip(image, -1)
        found, scale = [], scale / shrink
        for reading in self._read(image, index_px):
            x, y = reading.centre[0] / scale, reading.centre[1] / scale
            centre = (right - x, bottom - y) if turned else (left + x, top + y)
            found.append(replace(reading, centre=centre, index_px=reading.index_px / scale))
        return found
