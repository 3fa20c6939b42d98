"""Whether a dealer errs in more coups than the house expects."""

from dataclasses import dataclass, field

from croupier.history.records import CoupRecord, HoldRecord, RulingRecord
from croupier.office.alarms.evidence import strength, weigh
from croupier.office.archive.rows import Kept

THRESHOLD = 10_000_000
TIMES_THE_RATE = (3, 10, 30)
RATE_MAX = 0.9
HANDLING = (
    "dropped-card", "early-card", "entry-contradicted", "misplaced-card", "two-cards",
    "unfinished-coup", "wrong-hand",
)  # fmt: skip
# A misread card causes these too, and is put right by `resume`. So the ruling decides.
MISDEALS = ("extra-card", "wrong-draw")
MISDEAL_RULINGS = ("dispose_card", "rebuild", "void")


def is_error(kept: Kept) -> bool:
    match record := kept.record:
        case HoldRecord():
            return record.code in HANDLING
        case RulingRecord():
            return record.hold in MISDEALS and record.ruling in MISDEAL_RULINGS
        case CoupRecord() if record.result.status == "corrected" and kept.replaces:
            before = kept.replaces.result
            return before.status == "final" and "shoe" not in before.checked_by
    return False


def is_coup(kept: Kept) -> bool:
    return isinstance(kept.record, CoupRecord) and kept.record.result.revision == 1


@dataclass
class Dealer:
    sums: list[float] = field(default_factory=lambda: [0.0] * len(TIMES_THE_RATE))
    erred_in: str = ""  # the latest coup with an error, which counts only once
    # For the wording: the run since the dealer's record was last clean, and its likelihood ratio.
    errors: int = 0
    coups: int = 0
    run: float = 0

    def take(self, coup: str, usual: float, *, erred: bool) -> None:
        if coup == self.erred_in:
            return
        rates = [min(usual * times, RATE_MAX) for times in TIMES_THE_RATE]
        factors = [rate / usual if erred else (1 - rate) / (1 - usual) for rate in rates]
        self.sums = weigh(self.sums, factors)
        if self.run <= 1:
            self.errors, self.coups, self.run = 0, 0, 1
        self.errors, self.coups, self.run = (
            self.errors + erred,
            self.coups + 1,
            self.run * factors[0],
        )
        if erred:
            self.erred_in = coup

    def verdict(self) -> tuple[int, int] | None:
        """The errors and the coups, if they are too many. The dealer then starts afresh."""
        if strength(self.sums) < THRESHOLD:
            return None
        self.sums, self.run = [0.0] * len(TIMES_THE_RATE), 0
        return self.errors, self.coups
