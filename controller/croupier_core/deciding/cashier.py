"""The staff's commands about a seat: buying in, cashing out, adjusting, locking, reconciling."""

from dataclasses import replace

from croupier_core import commands
from croupier_core.books import CAGE, HOUSE, Receipt, account_of
from croupier_core.deciding import banking, items
from croupier_core.deciding.draft import (
    Draft,
    Refused,
    record_ruling,
    require,
    require_no_twin,
    require_none,
)
from croupier_core.doubts import is_twinned
from croupier_core.events.betting import CommissionCalled
from croupier_core.events.books import AccountClosed, CreditAdjusted, ReceiptIssued, SeatsLocked
from croupier_core.events.wallet import SeatVacated
from croupier_core.inputs import Request
from croupier_core.limits import AMOUNT_MAX
from croupier_core.state import Table


def buy_in(draft: Draft, command: commands.BuyIn, request: Request) -> None:
    table, seat, amount = draft.table, command.seat, command.amount
    require_none(why_no_buy_in(table, seat))
    _require_no_receipt(table, seat, command.since)
    require(amount > 0, "invalid/amount")
    _require_room(table.books.credit(seat) + amount)
    number = table.books.next_receipt
    _issue(draft, Receipt(number, "buy-in", seat, amount, table.dealer), request)


def cash_out(draft: Draft, command: commands.CashOut, request: Request) -> None:
    table, seat = draft.table, command.seat
    require_none(why_no_cash_out(table, seat))
    _require_no_receipt(table, seat, command.since)
    due, commission = payable(table, seat), table.debts.get(seat, 0)
    require(command.amount in (None, max(due, 0)), "stale/credit", amount=max(due, 0))
    _see_off(draft, seat)
    number, paid, owes = table.books.next_receipt, max(due, 0), max(-due, 0)
    if owes:
        items.add(draft, account_of(seat, "cashier"), "overdrawn", seat, -owes)
    receipt = Receipt(number, "cash-out", seat, paid, table.dealer, commission, owes)
    _issue(draft, receipt, request)
    draft.emit(AccountClosed(seat, table.last_finished))


def vacate_seat(draft: Draft, command: commands.VacateSeat, _: Request) -> None:
    require_none(why_no_vacating(draft.table, command.seat))
    vacate(draft, command.seat)


def vacate(draft: Draft, seat: str) -> None:
    """A wallet's counterpart of a cash-out."""
    _see_off(draft, seat)
    draft.emit(SeatVacated(seat, draft.table.last_finished))


def adjust_credit(draft: Draft, command: commands.AdjustCredit, _: Request) -> None:
    table, seat, amount = draft.table, command.seat, command.amount
    require_none(why_no_adjustment(table, seat))
    require(amount, "invalid/no-change")
    credit = table.books.credit(seat)
    require(amount > 0 or credit + amount >= 0, "insufficient-funds/seat", limit=max(credit, 0))
    _require_room(credit + amount)
    record_ruling(draft, command, None)
    against = CAGE if command.against == "cage" else HOUSE
    draft.emit(CreditAdjusted(seat, amount, against, "adjusted"))


def lock_seat(draft: Draft, command: commands.LockSeat, _: Request) -> None:
    lock = draft.table.books.locks.get(command.seat)
    require(draft.table.rules.betting == "terminals", "forbidden/chips")
    require(lock != "unreconciled", "seat-locked/unreconciled")
    require(bool(lock) != command.locked, "not-now/seat-is-so")
    draft.emit(SeatsLocked((command.seat,), "staff" if command.locked else None))


def reconcile_seats(draft: Draft, command: commands.Reconcile, _: Request) -> None:
    table, seat, credit = draft.table, command.seat, command.credit
    waiting = [name for name, lock in table.books.locks.items() if lock == "unreconciled"]
    seats = tuple(name for name in waiting if seat in (None, name))
    require_no_twin(table)
    require(seats, "not-now/reconciled")
    if credit is not None:
        if seat is None:
            raise Refused("invalid/no-seat")
        require(keeps_credit(table, seat), "not-offered/no-credit")
        require(credit >= 0, "invalid/credit")
        _require_room(credit)
    record_ruling(draft, command, None)
    if seat is not None and credit is not None:
        draft.emit(CreditAdjusted(seat, credit - table.books.credit(seat), HOUSE, "reconciled"))
        for item in table.books.items:
            if item.seat == seat and table.books.goes_with_credit(item):
                items.clear(draft, item, "dropped")
    draft.emit(SeatsLocked(seats, None))


def payable(table: Table, seat: str) -> int:
    return table.books.credit(seat) - table.debts.get(seat, 0)


def keeps_credit(table: Table, seat: str) -> bool:
    """A table that has changed its source of money still pays out what it was given."""
    return table.rules.money == "cashier" or table.books.credit(seat) != 0


def why_no_adjustment(table: Table, seat: str) -> str | None:
    """The key of a refusal, as in those below."""
    if not keeps_credit(table, seat):
        return "not-offered/no-credit"
    if is_twinned(table):
        return "not-now/twin"
    return "seat-locked/unreconciled" if table.books.locks.get(seat) == "unreconciled" else None


def why_no_buy_in(table: Table, seat: str) -> str | None:
    if table.rules.money != "cashier":
        return "not-offered/no-credit"
    return "not-now/closed" if table.period.closed else why_no_adjustment(table, seat)


def why_no_vacating(table: Table, seat: str) -> str | None:
    if table.rules.money != "wallet":
        return "not-offered/no-wallet"
    return "not-now/twin" if is_twinned(table) else _why_in_play(table, seat)


def why_no_cash_out(table: Table, seat: str) -> str | None:
    if in_play := _why_in_play(table, seat):
        return in_play
    if table.rules.money != "cashier" and seat in table.debts:  # that is not this credit's to pay
        return "not-now/seat-owes"
    return why_no_adjustment(table, seat)


def _why_in_play(table: Table, seat: str) -> str | None:
    reserved = any(each.debit.seat == seat for each in table.reserved.values())
    if reserved or (table.coup and seat in table.coup.bets):
        return "not-now/seat-has-bets"
    return "not-now/seat-has-bank" if table.bank and seat in table.bank.funds else None


def _see_off(draft: Draft, seat: str) -> None:
    """The next player must inherit no debt, and no bank that a correction would put back."""
    table = draft.table
    if seat in table.debts:
        draft.emit(CommissionCalled(seat, table.debts[seat]))
    if any(p.bank and seat in {*p.bets, *p.bank.funds} for p in banking.reversible(table)):
        banking.move_on(draft)


def _issue(draft: Draft, receipt: Receipt, request: Request) -> None:
    draft.emit(ReceiptIssued(replace(receipt, at=request.at, journal=request.journal)))


def _require_no_receipt(table: Table, seat: str, since: int | None) -> None:
    """One that is too old to be kept may have been this seat's."""
    if since is not None:
        books = table.books
        others = sum(each.number > since and each.seat != seat for each in books.receipts)
        require(since + others + 1 == books.next_receipt, "stale/receipt")


def _require_room(credit: int) -> None:
    require(credit <= AMOUNT_MAX, "above-maximum/credit", limit=AMOUNT_MAX)
