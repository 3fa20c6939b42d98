"""A supervisor's rulings on a seat's credit."""

from dataclasses import dataclass
from typing import Literal

from croupier_core.books import CAGE, HOUSE
from croupier_core.deciding import items
from croupier_core.deciding.cashier import (
    SeatCommand,
    keeps_credit,
    require_room,
    why_no_adjustment,
)
from croupier_core.deciding.declaring import Ruling
from croupier_core.deciding.draft import (
    Draft,
    Refused,
    record_ruling,
    require,
    require_no_twin,
    require_none,
)
from croupier_core.events.books import CreditAdjusted, SeatsLocked
from croupier_core.inputs import Request


@dataclass(frozen=True)
class AdjustCredit(SeatCommand, Ruling):
    """Adds to a seat's credit, or takes from it if `amount` is negative.

    It is `against` the cage if it mends a buy-in or a cash-out, and otherwise against the house.
    """

    type = "adjust_credit"
    amount: int
    against: Literal["house", "cage"] = "house"

    def carry_out(self, draft: Draft, _: Request) -> None:
        table, seat, amount = draft.table, self.seat, self.amount
        require_none(why_no_adjustment(table, seat))
        require(amount, "invalid/no-change")
        credit = table.books.credit(seat)
        require(amount > 0 or credit + amount >= 0, "insufficient-funds/seat", limit=max(credit, 0))
        require_room(credit + amount)
        record_ruling(draft, self, None)
        against = CAGE if self.against == "cage" else HOUSE
        draft.emit(CreditAdjusted(seat, amount, against, "adjusted"))


@dataclass(frozen=True)
class Reconcile(Ruling):
    """Unlocks a seat after a restore or a rewind or, with no `seat`, all that are still locked.

    `credit` is what the seat should have by the house's own records, its unsettled bets, bank and
    commission included. Without it, the credit and the staff's list stay as they are.
    """

    type = "reconcile"
    seat: str | None = None
    credit: int | None = None

    def carry_out(self, draft: Draft, _: Request) -> None:
        table, seat, credit = draft.table, self.seat, self.credit
        waiting = [name for name, lock in table.books.locks.items() if lock == "unreconciled"]
        seats = tuple(name for name in waiting if seat in (None, name))
        require_no_twin(table)
        require(seats, "not-now/reconciled")
        if credit is not None:
            if seat is None:
                raise Refused("invalid/no-seat")
            require(keeps_credit(table, seat), "not-offered/no-credit")
            require(credit >= 0, "invalid/credit")
            require_room(credit)
        record_ruling(draft, self, None)
        if seat is not None and credit is not None:
            draft.emit(CreditAdjusted(seat, credit - table.books.credit(seat), HOUSE, "reconciled"))
            for item in table.books.items:
                if item.seat == seat and table.books.goes_with_credit(item):
                    items.clear(draft, item, "dropped")
        draft.emit(SeatsLocked(seats, None))
