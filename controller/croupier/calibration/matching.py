"""Which draw each landing belongs to, judged by their times alone.

A landing belongs to the last draw before it. But the picture lags the shoe, or leads it, by an
unknown time, and at a card a second that can put every landing beside its neighbour's draw. So
each lag is tried, and a match stands only if all the lags that best explain the dealing give it.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from croupier.calibration.draws import Draw

LAGS = tuple(tenths / 10 for tenths in range(-6, 17))  # seconds
PAUSE_SECONDS = 4  # So long with no draw and no landing ends a run of cards.
HAND_SECONDS = 0.35  # by which a card may land sooner than most do
TWIN_DRAWS = 10  # A twin of so recent a card may be taken for that card, moved.

Match = tuple[int, int]  # the numbers of a draw and of a landing


@dataclass
class _Run:
    draws: list[int] = field(default_factory=list)
    landings: list[int] = field(default_factory=list)
    heard_until: float = math.inf  # finite while the run is still going on


class Dealing:
    def __init__(self, draws: Sequence[Draw], landings: Sequence[float], *, paused: bool) -> None:
        """Until the dealer has `paused`, what comes next can undo any match of the last run."""
        self._draws, self._landings = draws, landings
        events = sorted(
            [(draw.at, False, number) for number, draw in enumerate(draws)]
            + [(at, True, number) for number, at in enumerate(landings)]
        )
        self._runs: list[_Run] = []
        last = -math.inf
        for at, landed, number in events:
            if at - last > PAUSE_SECONDS:
                self._runs.append(_Run())
            (self._runs[-1].landings if landed else self._runs[-1].draws).append(number)
            last = at
        if self._runs and not paused:
            self._runs[-1].heard_until = last

    def matches(self) -> set[Match]:
        misfits = {lag: sum(self._misfits(run, lag) for run in self._runs) for lag in LAGS}
        fewest = min(misfits.values())
        agreed = set.intersection(*(self._matches(lag) for lag in LAGS if misfits[lag] == fewest))
        if not agreed:
            return agreed
        # A longer lag would also explain away two cards that were drawn before either landed.
        delays = sorted(self._landings[landing] - self._draws[draw].at for draw, landing in agreed)
        return agreed & self._matches(delays[len(delays) // 5] - HAND_SECONDS)

    def _turns(self, run: _Run, lag: float) -> list[list[int]]:
        """The landings before the run's first draw, then those after each draw."""
        starts = [self._draws[draw].at + lag for draw in run.draws]
        turns: list[list[int]] = [[] for _ in range(len(starts) + 1)]
        for landing in run.landings:
            turns[bisect_right(starts, self._landings[landing])].append(landing)
        return turns

    def _misfits(self, run: _Run, lag: float) -> int:
        """How many draws have no landing, and landings no draw."""
        strays, *turns = self._turns(run, lag)
        ends = [self._draws[draw].at + lag for _, draw in pairwise(run.draws)] + [math.inf]
        over = turns[: bisect_right(ends, run.heard_until)]
        return len(strays) + sum(abs(len(landed) - 1) for landed in over)

    def _matches(self, lag: float) -> set[Match]:
        tally = _Tally()
        for run in self._runs:
            strays, *turns = self._turns(run, lag)
            tally.start_run(len(strays))
            awaited = False  # whether an earlier card could still be in the dealer's hand
            for draw, landed in zip(run.draws, turns, strict=True):
                if landed:
                    tally.extra(len(landed) - 1)
                    if len(landed) == 1 and not awaited:
                        tally.matches.append((draw, landed[0]))
                    awaited = False
                elif not self._is_twin(draw):
                    tally.lacking()
                    awaited = True
        return set(tally.matches)

    def _is_twin(self, draw: int) -> bool:
        card = self._draws[draw].card
        recent = self._draws[max(0, draw - TWIN_DRAWS) : draw]
        return card is not None and any(card == other.card for other in recent)


class _Tally:
    """Between a landing too few and one too many, every card may have been one place out."""

    def __init__(self) -> None:
        self.matches: list[Match] = []
        self._lacking: list[int] = []  # each is the number of matches made before it
        self._extra: list[int] = []

    def start_run(self, strays: int) -> None:
        """A card that lands before any draw may have been held through the pause."""
        self.extra(strays)
        self._lacking.clear()
        self._extra = [len(self.matches)] * strays

    def lacking(self) -> None:
        self._offset(self._lacking, self._extra)

    def extra(self, count: int) -> None:
        for _ in range(count):
            self._offset(self._extra, self._lacking)

    def _offset(self, alike: list[int], opposite: list[int]) -> None:
        if opposite:
            del self.matches[opposite.pop() :]
        else:
            alike.append(len(self.matches))
