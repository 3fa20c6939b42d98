"""Time, which the core never reads: the clocks, and the waits that the table asks for."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from croupier_core.deciding import timers
from croupier_core.inputs import Timer
from croupier_core.state import Table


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
