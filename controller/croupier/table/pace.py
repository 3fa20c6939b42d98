"""Tells a stalled link's backlog from live dealing, by how fast the draws arrive."""

import time
from collections.abc import Callable, Sequence

from croupier_core.reports import CardOut, Report

DRAW_SECONDS_MIN = 0.1  # no hand draws two cards faster


class Pace:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._drawn_at = float("-inf")

    def is_bunched(self, reports: Sequence[Report]) -> bool:
        """Call it as each frame arrives."""
        if not any(isinstance(report, CardOut) for report in reports):
            return False
        last, self._drawn_at = self._drawn_at, self._clock()
        return self._drawn_at - last < DRAW_SECONDS_MIN
