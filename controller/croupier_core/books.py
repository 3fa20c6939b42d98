"""The table's money, in double entry: every movement leaves one account and enters another.

So the balances always add up to zero. The cage's is negative by what has been bought in and not
cashed out, and a seat's wallet account is what the table has paid it, less what it has taken.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from croupier_core.frozen import Frozen
from croupier_core.rules import MoneySource

STAKES, BANK, HOUSE, CAGNOTTE, CAGE = "stakes", "bank", "house", "cagnotte", "cage"
SUSPENSE = "suspense"  # always the sum of the open items
_PREFIXES: Mapping[MoneySource, str] = {"cashier": "seat/", "wallet": "wallet/"}

Lock = Literal["staff", "unreconciled"]
ItemCause = Literal[
    "closed-account",  # a correction, for a player who has cashed out
    "overdrawn",  # what a player owed on cashing out
    "credit-refused",
    "rollback-refused",
    "no-wallet",  # a call that could not be made, as the table file no longer names a wallet
    "undecided-debit",  # this and the rest stood when the journal forked
    "unsettled-bets",
    "unsettled-bank",
    "unsettled-commission",
]


def account_of(seat: str, source: MoneySource) -> str:
    return _PREFIXES[source] + seat


@dataclass(frozen=True)
class Movement:
    """`seat` is whom it concerns, whichever the accounts. Only a cash-out's `amount` may be 0."""

    source: str
    target: str
    amount: int
    cause: str
    seat: str | None = None
    coup: int | None = None
    revision: int | None = None

    @classmethod
    def of(cls, source: str, target: str, amount: int, *about: Any) -> Self:
        """A negative amount goes the other way."""
        if amount < 0:
            return cls(target, source, -amount, *about)
        return cls(source, target, amount, *about)

    def change_to(self, account: str) -> int:
        return self.amount * ((account == self.target) - (account == self.source))


@dataclass(frozen=True)
class Receipt:
    """A buy-in or a cash-out. `amount` is what crosses the table.

    A cash-out has first taken `commission`. If that left the seat short, the player still `owes`.
    It keeps the time and the `journal` of its issue, so that a copy reads the same after a restore.
    """

    number: int
    kind: Literal["buy-in", "cash-out"]
    seat: str
    amount: int
    dealer: str | None
    commission: int = 0
    owes: int = 0
    at: str = ""
    journal: str = ""


@dataclass(frozen=True)
class OpenItem:
    """Money that only a supervisor can settle. `amount` is due to the player, or from if negative.

    `transaction` is the wallet call that it stands for, and `debits` are those behind it.
    """

    id: int
    cause: ItemCause
    seat: str
    amount: int
    coup: int | None = None
    transaction: str | None = None
    debits: tuple[str, ...] = ()
    player: int = 0  # how many had left that seat when it was listed


@dataclass(frozen=True)
class Books(Frozen):
    balances: Mapping[str, int] = field(default_factory=dict)  # none that is zero
    locks: Mapping[str, Lock] = field(default_factory=dict)
    closed: Mapping[str, int] = field(default_factory=dict)  # by seat, its last leaver's last coup
    receipts: tuple[Receipt, ...] = ()  # the latest few
    items: tuple[OpenItem, ...] = ()
    items_listed: int = 0
    players_left: Mapping[str, int] = field(default_factory=dict)  # how many, by seat

    def credit(self, seat: str) -> int:
        return self.balances.get(account_of(seat, "cashier"), 0)

    def credits(self) -> Iterator[tuple[str, int]]:
        """Each seat that has any, or is overdrawn."""
        prefix = _PREFIXES["cashier"]
        for account, balance in self.balances.items():
            if account.startswith(prefix):
                yield account.removeprefix(prefix), balance

    def has_left(self, seat: str, coup: int) -> bool:
        """Whether the player who sat there for that coup has gone."""
        return coup <= self.closed.get(seat, 0)

    def goes_with_credit(self, item: OpenItem) -> bool:
        """Whether a supervisor's figure for the seat's credit says what became of it."""
        sitting = item.player == self.players_left.get(item.seat, 0)
        return sitting and item.cause.startswith("unsettled-")

    @property
    def next_receipt(self) -> int:
        return self.receipts[-1].number + 1 if self.receipts else 1
