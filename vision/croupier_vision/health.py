"""Judges from the pictures alone whether a camera is dark, frozen or out of place."""

import math
from collections.abc import Sequence

from croupier_core.phrases import Phrase, phrase
from croupier_vision.alignment import Alignment
from croupier_vision.messages import CameraHealth
from croupier_vision.stillness import Box
from croupier_vision.thumbnails import Image

FAULT_SECONDS = 1  # A sleeve across the lens is not a fault.
FROZEN_SECONDS = 2.8  # reported within three
EARLY_CHANGE_SECONDS = 1  # The picture can be ahead of the report of a draw.
NEW_VIEW_SECONDS = 4

OK = CameraHealth("ok")
DARK = CameraHealth("dark", phrase("camera-dark"))
FROZEN = CameraHealth("frozen", phrase("camera-frozen"))
MOVED = CameraHealth("moved", phrase("camera-moved"))
# One outage shows as each of these in turn, so none of them replaces an earlier cause.
OUTAGES = ("camera-stalled", "camera-ended", "camera-unreachable", "camera-port-closed")


class Monitor:
    def __init__(self) -> None:
        self.health: CameraHealth | None = None  # None until a picture has shown either way
        self.shift = (0.0, 0.0)  # of the table in the picture since the first view, in shares
        self._changed_at = -math.inf
        self._drawn_at = math.inf
        self._dark_since = math.inf
        self._strange_since = math.inf
        self._first_view: Alignment | None = None
        self._new_view: Alignment | None = None

    def lost(self, cause: Phrase) -> None:
        if self.health is None or self.health.state != "down" or cause.code not in OUTAGES:
            self.health = CameraHealth("down", cause)
        self._drawn_at = self._dark_since = math.inf

    def expect_change(self, now: float) -> None:
        watching = self.health in (OK, MOVED)
        if watching and now - self._changed_at > EARLY_CHANGE_SECONDS:
            self._drawn_at = min(self._drawn_at, now)

    def see(self, small: Image, now: float, *, changed: bool, dark: bool) -> None:
        if changed:
            self._changed_at, self._drawn_at = now, math.inf
        self._dark_since = min(self._dark_since, now) if dark else math.inf
        if dark:
            if now - self._dark_since >= FAULT_SECONDS:
                self.health = DARK
            return
        if changed or self.health not in (OK, MOVED, FROZEN):
            self._check_alignment(small, now)
        if now - self._drawn_at >= FROZEN_SECONDS:
            self.health = FROZEN
        else:
            self.health = MOVED if now - self._strange_since >= FAULT_SECONDS else OK

    def learn_view(self, small: Image, cards: Sequence[Box], now: float) -> None:
        """Takes a resting picture and the cards read in it. A new view that works is accepted."""
        if self._first_view is None:
            self._first_view = Alignment(small, cards)
        elif cards and now - self._strange_since >= NEW_VIEW_SECONDS:
            self._new_view = Alignment(small, cards)
            self._strange_since = math.inf

    def _check_alignment(self, small: Image, now: float) -> None:
        if self._first_view is None or self._first_view.match(small):
            self.shift, self._strange_since = (0, 0), math.inf
            return
        self.shift = self._first_view.shift(small) or self.shift
        accepted = self._new_view and self._new_view.match(small)
        self._strange_since = math.inf if accepted else min(self._strange_since, now)
