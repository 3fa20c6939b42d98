"""Which draw each landing belongs to, judged by their times alone.

A landing belongs to the last draw before it. But the picture lags the shoe, or leads it, by an
unknown time, and at a card a second that can put every landing beside its neighbour's draw. So
each lag is tried. A wrong one shows where a run of cards begins and ends, and a match stands only
if all the lags that best explain the dealing give it.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from croupier.calibration.draws import Draw

LAGS = tuple(tenths / 10 for tenths in range(-7, 16, 2))  # seconds
PAUSE_SECONDS = 4  # So long with no draw and no landing ends a run of cards.
# By how much a card may land sooner than most do: a time, and a share of that between draws.
HAND_SECONDS, HAND_SHARE = 0.35, 0.45
SLIPS = 0.4  # misfits a draw
TWIN_DRAWS = 4  # A twin of so recent a card may be taken for that card, moved.

Match = tuple[int, int]  # the numbers of a draw and of a landing


@dataclass
class _Run:
    draws: list[int] = field(default_factory=list)
    landings: list[int] = field(default_factory=list)
    heard_until: float = math.inf  # finite while the run is still going on


class Matcher:
    def __init__(self, draws: Sequence[Draw], landings: Sequence[float], *, paused: bool) -> None:
        """Until the dealer has `paused`, what comes next can undo any match of the last run."""
        self._draws, self._landings, self._paused = draws, landings, paused
        paces = [after.at - before.at for before, after in pairwise(draws)]
        self._leeway = min(HAND_SECONDS, HAND_SHARE * median(paces or [math.inf]))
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
        misfits = {lag: self._misfits(lag) for lag in self._lags()}
        # A steady dealer's slips can happen to fit a wrong lag better, so only many of them count.
        allowed = min(inner for inner, _ in misfits.values()) + SLIPS * len(self._draws)
        at_ends = {lag: outer for lag, (inner, outer) in misfits.items() if inner <= allowed}
        # A wrong lag shows at both ends of a run. One end could be a card that was left face down.
        most = min(at_ends.values()) + (1 if self._paused else 0)
        return set.intersection(*(self._matches(lag) for lag in at_ends if at_ends[lag] <= most))

    def _lags(self) -> set[float]:
        """One or a few for each draw that a landing could be taken to follow."""
        lags = {self._fitted(lag) for lag in {self._fitted(lag) for lag in LAGS}}
        return {lag for lag in lags if LAGS[0] <= lag <= LAGS[-1]} or {min(lags, key=abs)}

    def _fitted(self, lag: float) -> float:
        """Just short of the quicker delays that it gives. More would hide a card that was held."""
        delays = sorted(
            self._landings[landed[0]] - self._draws[draw].at
            for run in self._runs
            for draw, landed in zip(run.draws, self._turns(run, lag)[1:], strict=True)
            if len(landed) == 1
        )
        if not delays:
            return LAGS[-1] + 1
        return round(delays[len(delays) // 5] - self._leeway, 2)

    def _turns(self, run: _Run, lag: float) -> list[list[int]]:
        """The landings before the run's first draw, then those after each draw."""
        starts = [self._draws[draw].at + lag for draw in run.draws]
        turns: list[list[int]] = [[] for _ in range(len(starts) + 1)]
        for landing in run.landings:
            turns[bisect_right(starts, self._landings[landing])].append(landing)
        return turns

    def _misfits(self, lag: float) -> tuple[int, int]:
        """How many draws have no landing and landings no draw: within runs, and at their ends."""
        inner = outer = 0
        for run in self._runs:
            strays, *turns = self._turns(run, lag)
            ends = [self._draws[draw].at + lag for draw in run.draws[1:]] + [math.inf]
            misses = [
                abs(len(landed) - 1) for landed in turns[: bisect_right(ends, run.heard_until)]
            ]
            fits = [number for number, miss in enumerate(misses) if not miss] or [0]
            # A run that is still going on has no end yet.
            within = sum(misses[fits[0] : fits[-1] if len(misses) == len(turns) else None])
            inner += within
            outer += len(strays) + sum(misses) - within
        return inner, outer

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
                else:
                    tally.lacking()
                    awaited = awaited or not self._is_twin(draw)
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
