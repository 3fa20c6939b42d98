"""Which of a wallet's calls go wrong, and how."""

import math
import random
from dataclasses import dataclass

from croupier_sim.common.options import check_choice

_MOVES = ("debit", "credit", "rollback")
# A table asks for balances in its own time, so they would use up "the next call" by chance.
FAULTS = {
    "slow": _MOVES,
    "stall": _MOVES,
    "late": ("debit",),
    "lose-request": _MOVES,
    "lose-answer": _MOVES,
    "error": _MOVES,
    "repeat": _MOVES,
    "refuse": ("credit",),
}
"""Each with the calls that it strikes, unless another kind is named."""
_MAY_STRIKE = {"late": ("debit",), "refuse": ("credit", "rollback")}
TOO_SLOW_SECONDS, SECONDS_MAX = 3.5, 3600


@dataclass
class Fault:
    name: str
    count: int = 1
    on: str | None = None
    rate: float | None = None
    seconds: float = TOO_SLOW_SECONDS

    def __post_init__(self) -> None:
        check_choice("wallet's fault", self.name, FAULTS)
        if self.on is not None:
            kinds = _MAY_STRIKE.get(self.name, (*_MOVES, "balance"))
            check_choice(f"call for `{self.name}`", self.on, kinds)
        if self.count < 1:
            raise ValueError(f"The count cannot be {self.count}. Use 1 or more.")
        if self.rate is not None and not 0 <= self.rate <= 1:
            raise ValueError(f"The rate cannot be {self.rate}. Use 0 to 1, or 0% to 100%.")
        check_seconds(self.seconds)


class Faults:
    def __init__(self, seed: int) -> None:
        self._chance = random.Random(f"{seed}/wallet")
        self._armed: list[Fault] = []

    def arm(self, fault: Fault) -> None:
        """It replaces the same fault on the same calls."""
        others = [each for each in self._armed if (each.name, each.on) != (fault.name, fault.on)]
        self._armed = [*others, fault]

    def disarm(self) -> None:
        self._armed = []

    def strike(self, kind: str, *, taken: bool) -> dict[str, Fault]:
        """Those that befall one call of this kind. What has been `taken` cannot be refused."""
        struck = {}
        for fault in self._armed:
            kinds = (fault.on,) if fault.on else FAULTS[fault.name]
            if kind not in kinds or (taken and fault.name == "refuse"):
                continue
            if fault.rate is None and fault.count:
                fault.count -= 1
                struck[fault.name] = fault
            elif fault.rate and self._chance.random() < fault.rate:
                struck[fault.name] = fault
        return struck


def check_seconds(seconds: float) -> None:
    if math.isnan(seconds) or not 0 <= seconds <= SECONDS_MAX:
        raise ValueError(f"A call cannot take {seconds} seconds. Use 0 to {SECONDS_MAX}.")
