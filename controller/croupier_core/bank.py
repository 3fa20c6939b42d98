"""The bank of the French games, where a player holds it and the house takes a cagnotte.

Money is conserved: all that was posted or staked, less all that was returned or transferred,
is always `amount`, plus the `bids`, plus the stakes standing, plus the `cagnotte`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Cause = Literal[
    "uncovered", "result", "refund", "correction", "passed", "outbid", "ended", "taken-back"
]


@dataclass(frozen=True)
class Covered:
    """The part of a bet that the bank accepted, on one hand."""

    seat: str
    bet: str
    hand: str
    amount: int


@dataclass(frozen=True)
class Vacancy:
    """How a bank stood just before its holder took it."""

    asked: tuple[str, ...]
    asking: int | None
    bids: Mapping[str, int]
    lost_bancos: Mapping[str, int]


@dataclass(frozen=True)
class Bank:
    """With no `holder` it is offered to the seats in `asked`, in turn, or else it is at auction."""

    holder: str | None = None
    amount: int = 0
    coups: int = 0  # dealt by this holder
    asked: tuple[str, ...] = ()
    asking: int | None = None  # a passed bank must be matched exactly
    passed_by: str | None = None
    bids: Mapping[str, int] = field(default_factory=dict)
    cover: tuple[Covered, ...] = ()
    banco: tuple[str, ...] = ()  # who went Banco on this coup
    players: Mapping[str, str] = field(default_factory=dict)  # who holds each hand in this coup
    next_players: Mapping[str, str] = field(default_factory=dict)
    suivi: str | None = None
    lost_bancos: Mapping[str, int] = field(default_factory=dict)
    cagnotte: int = 0
    turn: int = 0  # counts answers about the bank, so that a late one can be told
    # Paid out to each seat since the last result, less posted: what a correction must undo.
    paid_out: Mapping[str, int] = field(default_factory=dict)
    # What taking it back restores, until a coup is played against it.
    vacancy: Vacancy | None = None
    debits: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of each seat's last post

    @property
    def funds(self) -> Mapping[str, int]:
        """Whose money it holds."""
        return {self.holder: self.amount} if self.holder else self.bids


@dataclass(frozen=True)
class Due:
    """One thing for the croupier to do with chips.

    `take` is from the seat to the bank and `pay` the other way. `hand-back` returns a seat's own
    stake, bid or bank. `cagnotte` has no seat: it is from the bank, or back to it if negative.
    Lines that fell due together share a `batch`, which only grows. `number` is the coup's, if it
    has a result. A line with an `alert` stays in the state until that is acknowledged.
    """

    action: Literal["take", "pay", "hand-back", "cagnotte"]
    seat: str | None
    amount: int
    cause: Cause
    coup: int | None
    number: int | None
    batch: int
    alert: int | None = None


@dataclass(frozen=True)
class Takings:
    """What a result does to the money."""

    won: Mapping[tuple[str, str], int]  # by seat and bet; negative for a loss
    cagnotte: int

    @property
    def banker_gain(self) -> int:
        return -sum(self.won.values()) - self.cagnotte

    def net(self, seat: str) -> int:
        return sum(amount for (owner, _), amount in self.won.items() if owner == seat)
