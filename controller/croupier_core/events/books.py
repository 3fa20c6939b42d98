"""Events of the table's books. Only `Booked` moves money: the others say why."""

from dataclasses import dataclass
from typing import Literal

from croupier_core.books import Lock, Movement, OpenItem, Receipt
from croupier_core.events.base import Event
from croupier_core.state import Table

RECEIPTS_KEPT = 20


@dataclass(frozen=True)
class Booked(Event):
    movements: tuple[Movement, ...]

    def apply(self, table: Table) -> Table:
        balances = dict(table.books.balances)
        for movement in self.movements:
            for account in (movement.source, movement.target):
                balances[account] = balances.get(account, 0) + movement.change_to(account)
                if not balances[account]:
                    del balances[account]
        return table.with_books(balances=balances)


@dataclass(frozen=True)
class ReceiptIssued(Event):
    receipt: Receipt

    def apply(self, table: Table) -> Table:
        return table.with_books(receipts=(*table.books.receipts, self.receipt)[-RECEIPTS_KEPT:])


@dataclass(frozen=True)
class AccountClosed(Event):
    """Coups up to this one were the leaving player's."""

    seat: str
    coup: int

    def apply(self, table: Table) -> Table:
        books, seat = table.books, self.seat
        return table.with_books(
            closed={**books.closed, seat: self.coup},
            players_left={**books.players_left, seat: books.players_left.get(seat, 0) + 1},
        )


@dataclass(frozen=True)
class CreditAdjusted(Event):
    """By the supervisor of the `Ruled` before it."""

    seat: str
    amount: int
    against: str
    cause: Literal["adjusted", "reconciled"]


@dataclass(frozen=True)
class SeatsLocked(Event):
    """Or unlocked, with no `lock`."""

    seats: tuple[str, ...]
    lock: Lock | None

    def apply(self, table: Table) -> Table:
        locks = {**table.books.locks, **dict.fromkeys(self.seats, self.lock)}
        return table.with_books(locks={seat: lock for seat, lock in locks.items() if lock})


@dataclass(frozen=True)
class ItemListed(Event):
    """It replaces any item of the same id."""

    item: OpenItem

    def apply(self, table: Table) -> Table:
        books = table.books
        items = {item.id: item for item in (*books.items, self.item)}
        listed = max(books.items_listed, self.item.id)
        return table.with_books(items=tuple(items.values()), items_listed=listed)


@dataclass(frozen=True)
class ItemCleared(Event):
    """`offset` is by another correction. The other outcomes are a supervisor's."""

    item: OpenItem
    outcome: Literal["paid", "dropped", "retry", "offset"]

    def apply(self, table: Table) -> Table:
        others = (item for item in table.books.items if item.id != self.item.id)
        return table.with_books(items=tuple(others))
