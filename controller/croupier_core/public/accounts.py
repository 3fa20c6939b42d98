"""What the dealer's console is told of the seats' money. It is never published."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from croupier_core.books import Lock, OpenItem, Receipt
from croupier_core.deciding import cashier, items
from croupier_core.deciding.items import ItemOutcome
from croupier_core.rules import MoneySource
from croupier_core.state import Table

SeatCommand = Literal[
    "buy_in", "cash_out", "vacate_seat", "adjust_credit", "lock_seat", "reconcile"
]


@dataclass(frozen=True)
class SeatAccount:
    """`payable` is what a cash-out would hand over, and `may` has the commands open to it now.

    `available` is null with no source of money, or until the wallet has told.
    """

    seat: str
    available: int | None
    staked: int
    banked: int
    commission_owed: int
    payable: int
    lock: Lock | None
    may: tuple[SeatCommand, ...]


@dataclass(frozen=True)
class ItemView(OpenItem):
    """Money that only a supervisor can settle, with the `outcomes` that `clear_item` would take.

    `amount` is due to the player, or from the player if negative. `number` is the coup's, if the
    table still recalls it. `transaction` is its wallet call, and `debits` are those behind it.
    If it goes `with_credit`, reconciling its seat to a figure clears it.
    """

    number: int | None = None
    with_credit: bool = False
    outcomes: tuple[ItemOutcome, ...] = ()


@dataclass(frozen=True)
class Accounts:
    """Every seat's money, the staff's list, and the latest receipts, newest first.

    `credit` and `staked` are the table's totals. `unanswered` counts the credits and rollbacks
    that are still being sent to the wallet.
    """

    source: MoneySource | None
    seats: tuple[SeatAccount, ...]
    credit: int
    staked: int
    items: tuple[ItemView, ...]
    receipts: tuple[Receipt, ...]
    unanswered: int


def available(table: Table, seat: str) -> int | None:
    if table.rules.money == "wallet":
        return table.wallet.available.get(seat)
    return table.books.credit(seat) if cashier.keeps_credit(table, seat) else None


def accounts(table: Table, terminals: Iterable[str]) -> Accounts:
    """A seat that the table file has dropped is listed for as long as it has credit."""
    credits = dict(table.books.credits())
    seats = tuple(_seat(table, seat) for seat in dict.fromkeys((*terminals, *credits)))
    return Accounts(
        source=table.rules.money,
        seats=seats,
        credit=sum(credits.values()),
        staked=sum(seat.staked for seat in seats),
        items=tuple(_item(table, item) for item in table.books.items),
        receipts=table.books.receipts[::-1],
        unanswered=len(table.wallet.outbox),
    )


def _seat(table: Table, seat: str) -> SeatAccount:
    lock = table.books.locks.get(seat)
    open_to_it: dict[SeatCommand, bool] = {
        "buy_in": not cashier.why_no_buy_in(table, seat),
        "cash_out": not cashier.why_no_cash_out(table, seat),
        "vacate_seat": not cashier.why_no_vacating(table, seat),
        "adjust_credit": not cashier.why_no_adjustment(table, seat),
        "lock_seat": lock != "unreconciled" and table.rules.betting == "terminals",
        "reconcile": lock == "unreconciled",
    }
    return SeatAccount(
        seat,
        available(table, seat),
        staked=sum(bet.stake for bet in table.coup.bets.get(seat, ())) if table.coup else 0,
        banked=table.bank.funds.get(seat, 0) if table.bank else 0,
        commission_owed=table.debts.get(seat, 0),
        payable=max(cashier.payable(table, seat), 0),
        lock=lock,
        may=tuple(command for command, is_open in open_to_it.items() if is_open),
    )


def _item(table: Table, item: OpenItem) -> ItemView:
    past = table.finished(item.coup) if item.coup else None
    number = past.result.number if past else None
    with_credit, outcomes = table.books.goes_with_credit(item), items.outcomes(table, item)
    return ItemView(**vars(item), number=number, with_credit=with_credit, outcomes=outcomes)
