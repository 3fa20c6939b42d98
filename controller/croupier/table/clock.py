"""Time, which the core never reads: the clocks, and the waits that the table asks for."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from croupier_core.deciding import timers
from croupier_core.inputs import NoticeRan, Timer
from croupier_core.state import Table

NOTICE_STEP_SECONDS = 10


def boot_id() -> str:
    """Empty on a system that does not name its boots."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text("ascii").strip()
    except OSError:
        return ""


@dataclass(frozen=True)
class Clock:
    wall: Callable[[], float] = time.time
    mono: Callable[[], float] = time.monotonic
    boot: str = field(default_factory=boot_id)


class Countdowns:
    """On the monotonic clock, so that setting the time cannot open or close betting."""

    def __init__(self) -> None:
        self._started: dict[Timer, float] = {}
        self._ends: dict[Timer, float] = {}

    def follow(self, table: Table, now: float) -> None:
        lengths = timers(table)
        self._started = {timer: self._started.get(timer, now) for timer in lengths}
        self._ends = {timer: self._started[timer] + ms / 1000 for timer, ms in lengths.items()}

    def due(self, now: float) -> list[Timer]:
        return [timer for timer, end in self._ends.items() if end <= now]

    def next_end(self) -> float:
        return min(self._ends.values(), default=float("inf"))

    def betting_end(self) -> float | None:
        return next((end for timer, end in self._ends.items() if timer.kind == "betting"), None)


class Notices:
    """Counts down each notice of new limits, in steps, from where the journal has it.

    Only time that this run has measured counts, so no restart or change of the clock shortens one.
    """

    def __init__(self) -> None:
        self._ends: dict[int, float] = {}
        self._steps: dict[int, float] = {}  # when each next has less left to show

    def follow(self, table: Table, now: float) -> None:
        left = {notice.id: notice.seconds_left for notice in table.notices if notice.seconds_left}
        self._ends = {each: self._ends.get(each, now + seconds) for each, seconds in left.items()}
        self._steps = {each: self._ends[each] - _step_below(left[each]) for each in left}

    def due(self, now: float) -> list[NoticeRan]:
        due = (each for each, at in self._steps.items() if at <= now)
        return [NoticeRan(each, _step_from(self._ends[each] - now)) for each in due]

    def next_step(self) -> float:
        return min(self._steps.values(), default=float("inf"))


def _step_below(seconds: int) -> int:
    return (seconds - 1) // NOTICE_STEP_SECONDS * NOTICE_STEP_SECONDS


def _step_from(seconds: float) -> int:
    return max(math.ceil(seconds / NOTICE_STEP_SECONDS), 0) * NOTICE_STEP_SECONDS
