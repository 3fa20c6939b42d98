"""The staff's list: money that the table cannot settle by itself."""

from dataclasses import dataclass, replace
from typing import Literal

from croupier_core.books import CAGE, HOUSE, SUSPENSE, ItemCause, Movement, OpenItem, account_of
from croupier_core.deciding.declaring import Ruling
from croupier_core.deciding.draft import Draft, Refused, record_ruling, require, require_no_twin
from croupier_core.deciding.funding import has_wallet
from croupier_core.events.books import Booked, ItemCleared, ItemListed
from croupier_core.events.wallet import CallQueued
from croupier_core.inputs import Request
from croupier_core.state import Table
from croupier_core.wallet import Call, CallKind

ItemOutcome = Literal["paid", "dropped", "retry"]


def add(
    draft: Draft,
    source: str,
    cause: ItemCause,
    seat: str,
    amount: int,
    coup: int | None = None,
    *,
    transaction: str | None = None,
    debits: tuple[str, ...] = (),
) -> None:
    """Sets the money aside from the account `source`, until a supervisor clears it."""
    _book(draft, source, SUSPENSE, amount, cause, seat, coup)
    books = draft.table.books
    item = OpenItem(books.items_listed + 1, cause, seat, amount, coup, transaction, debits)
    draft.emit(ItemListed(replace(item, player=books.players_left.get(seat, 0))))


def add_correction(draft: Draft, source: str, seat: str, amount: int, coup: int) -> None:
    """For a player who has left. One item has the whole of what that coup still comes to."""
    about = ("closed-account", seat, coup)
    item = next((i for i in draft.table.books.items if (i.cause, i.seat, i.coup) == about), None)
    if item is None:
        add(draft, source, "closed-account", seat, amount, coup)
        return
    _book(draft, source, SUSPENSE, amount, item.cause, seat, coup)
    total = item.amount + amount
    draft.emit(ItemListed(replace(item, amount=total)) if total else ItemCleared(item, "offset"))


@dataclass(frozen=True)
class ClearItem(Ruling):
    """Takes an item off the staff's list: `paid` by hand, `dropped`, or sent again to the wallet.

    Given the `amount` that the supervisor saw, it is refused as stale if that has changed.
    """

    type = "clear_item"
    item: int
    outcome: ItemOutcome
    amount: int | None = None

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        item = next((item for item in table.books.items if item.id == self.item), None)
        if item is None or self.amount not in (None, item.amount):
            raise Refused("stale/item")
        require_no_twin(table)
        require(self.outcome in outcomes(table, item), "not-now/no-retry")
        record_ruling(draft, self, item.coup)
        clear(draft, item, self.outcome)


def outcomes(table: Table, item: OpenItem) -> tuple[ItemOutcome, ...]:
    refused = item.cause in ("credit-refused", "rollback-refused")
    return ("retry", "paid", "dropped") if refused and has_wallet(table) else ("paid", "dropped")


def clear(draft: Draft, item: OpenItem, outcome: ItemOutcome) -> None:
    target = {"paid": CAGE, "dropped": HOUSE, "retry": account_of(item.seat, "wallet")}[outcome]
    _book(draft, SUSPENSE, target, item.amount, outcome, item.seat, item.coup)
    draft.emit(ItemCleared(item, outcome))
    if outcome == "retry":  # under its old id, so that the wallet cannot take it twice
        assert item.transaction
        kind: CallKind = "rollback" if item.cause == "rollback-refused" else "credit"
        call = Call(kind, item.transaction, item.seat, item.amount, item.coup, outcome, item.debits)
        draft.emit(CallQueued(call))


def _book(
    draft: Draft, source: str, target: str, amount: int, cause: str, seat: str, coup: int | None
) -> None:
    if amount:
        draft.emit(Booked((Movement.of(source, target, amount, cause, seat, coup),)))
