"""Events of the table's dealings with the casino's wallet."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from croupier_core.events.base import Event
from croupier_core.events.books import AccountClosed
from croupier_core.phrases import Args
from croupier_core.state import Reservation, Table
from croupier_core.wallet import Call

_T = TypeVar("_T")


def _without(mapping: Mapping[str, _T], key: str) -> dict[str, _T]:
    rest = dict(mapping)
    rest.pop(key, None)
    return rest


@dataclass(frozen=True)
class Seeded(Event):
    seed: str

    def apply(self, table: Table) -> Table:
        return table.with_wallet(seed=self.seed)


@dataclass(frozen=True)
class Reserved(Event):
    reservation: Reservation

    def apply(self, table: Table) -> Table:
        reserved = {**table.reserved, self.reservation.debit.transaction: self.reservation}
        return table.with_(reserved=reserved).with_wallet(minted=table.wallet.minted + 1)


@dataclass(frozen=True)
class Debited(Event):
    """In time. The bets or the bank follow."""

    reservation: Reservation

    def apply(self, table: Table) -> Table:
        return table.with_(reserved=_without(table.reserved, self.reservation.debit.transaction))


@dataclass(frozen=True)
class Declined(Event):
    """Its command gets the refusal of this `code`."""

    reservation: Reservation
    code: str
    args: Args

    def apply(self, table: Table) -> Table:
        return table.with_(reserved=_without(table.reserved, self.reservation.debit.transaction))


@dataclass(frozen=True)
class CallQueued(Event):
    call: Call

    def apply(self, table: Table) -> Table:
        outbox = {**table.wallet.outbox, self.call.transaction: self.call}
        return table.with_wallet(outbox=outbox, minted=table.wallet.minted + 1)


@dataclass(frozen=True)
class CallEnded(Event):
    """The wallet has `taken` it, or else it goes on the staff's list."""

    call: Call
    taken: bool

    def apply(self, table: Table) -> Table:
        return table.with_wallet(outbox=_without(table.wallet.outbox, self.call.transaction))


@dataclass(frozen=True)
class BalanceHeard(Event):
    """In answer to that `call`, if it was done, or else to a question."""

    seat: str
    available: int
    call: Call | None = None

    def apply(self, table: Table) -> Table:
        return table.with_wallet(available={**table.wallet.available, self.seat: self.available})


@dataclass(frozen=True)
class SeatVacated(Event):
    """Says the wallet or the dealer. Coups up to this one were the leaving player's."""

    seat: str
    coup: int

    def apply(self, table: Table) -> Table:
        table = AccountClosed(self.seat, self.coup).apply(table)
        return table.with_wallet(available=_without(table.wallet.available, self.seat))
