"""What an office keeps of a journal. No record holds a concealed face, or a bet still in play."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from croupier_core.limits import Limits
from croupier_core.public.period import PeriodView
from croupier_core.public.types import ResultView


@dataclass(frozen=True)
class Record:
    """`entry`, `position` and `at` name it, in a journal and in every fork that shares it."""

    type: ClassVar[str]
    entry: int
    position: int
    at: str
    shoe: int
    coup: int | None
    dealer: str | None


@dataclass(frozen=True)
class SettledBet:
    """`returned` includes the stake, and is net of the `commission` even where that is deferred."""

    seat: str
    id: str
    wager: str
    stake: int
    returned: int
    commission: int


@dataclass(frozen=True)
class PayTable:
    """One wager's, with each line's odds to one and the percent of commission as fractions."""

    rule: str
    pays: Mapping[str, str]
    commission: str


@dataclass(frozen=True)
class CoupRecord(Record):
    """One revision of a result, with every bet as it settles them.

    In a French game the banker has a bet too: its wager is `bank`, its stake is what the bank
    covered, and its commission is the cagnotte. `pay_tables` has the wagers that the house banked.
    """

    type = "coup"
    result: ResultView
    game: str
    decks: int
    betting: str
    bets: tuple[SettledBet, ...]
    pay_tables: Mapping[str, PayTable]


@dataclass(frozen=True)
class HoldRecord(Record):
    """The table was held."""

    type = "hold"
    code: str


@dataclass(frozen=True)
class RulingRecord(Record):
    """A ruling, with the code of the `hold` under which it was made, if any.

    If it came from an `office`, that is the client's name, and `staff` is its manager.
    """

    type = "ruling"
    ruling: str
    staff: str
    reason: str
    hold: str | None
    office: str | None = None


@dataclass(frozen=True)
class WrongPinRecord(Record):
    """`staff` is null if the name was wrong too."""

    type = "wrong_pin"
    staff: str | None


@dataclass(frozen=True)
class ReceiptRecord(Record):
    """A buy-in or a cash-out."""

    type = "receipt"
    number: int
    kind: Literal["buy-in", "cash-out"]
    seat: str
    amount: int


@dataclass(frozen=True)
class AdjustmentRecord(Record):
    """A supervisor changed a seat's credit by `amount`."""

    type = "adjustment"
    seat: str
    amount: int
    against: str


@dataclass(frozen=True)
class CreditRecord(Record):
    """What the table now holds for each seat: its credit, and any that it has staked or banked."""

    type = "credit"
    seats: Mapping[str, int]


@dataclass(frozen=True)
class LimitsRecord(Record):
    """New limits came into force."""

    type = "limits"
    wagers: Mapping[str, Limits]


@dataclass(frozen=True)
class PeriodRecord(Record):
    """The table was opened or closed. `period` is as that left it."""

    type = "period"
    period: PeriodView


@dataclass(frozen=True)
class ChipsRecord(Record):
    """A fill brought chips from the cage to the tray, or a credit took them back."""

    type = "chips"
    kind: Literal["fill", "credit"]
    amount: int


@dataclass(frozen=True)
class ShoeRecord(Record):
    """A shoe began or ended, so there may be a new anchor."""

    type = "shoe"
    ended: bool


@dataclass(frozen=True)
class ForkRecord(Record):
    """What journal `parent` did after this point is lost."""

    type = "fork"
    parent: str
    cause: str


@dataclass(frozen=True)
class DamageRecord(Record):
    """The entries from this one `through` that one cannot be read, and have no records."""

    type = "damage"
    through: int


RECORDS: Mapping[str, type[Record]] = {kind.type: kind for kind in Record.__subclasses__()}
