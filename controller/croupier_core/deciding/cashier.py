"""The dealer's commands about a seat: buying in, cashing out, vacating and locking."""

from dataclasses import dataclass, replace

from croupier_core.books import Receipt, account_of
from croupier_core.deciding import banking, items
from croupier_core.deciding.declaring import TableCommand
from croupier_core.deciding.draft import Draft, require, require_none
from croupier_core.doubts import is_twinned
from croupier_core.events.betting import CommissionCalled
from croupier_core.events.books import AccountClosed, ReceiptIssued, SeatsLocked
from croupier_core.events.wallet import SeatVacated
from croupier_core.inputs import Request
from croupier_core.limits import AMOUNT_MAX
from croupier_core.state import Table


@dataclass(frozen=True)
class SeatCommand(TableCommand):
    """The service checks that `seat` is one of the table file's terminals."""

    seat: str


@dataclass(frozen=True)
class BuyIn(SeatCommand):
    """Adds to a seat's credit. The reply is a numbered receipt.

    `since` is the latest receipt that the sender knows of. If the seat has had a later one, this is
    refused as stale: it may have been done from another console while this copy was delayed.
    """

    type = "buy_in"
    amount: int
    since: int | None = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        table, seat, amount = draft.table, self.seat, self.amount
        require_none(why_no_buy_in(table, seat))
        _require_no_receipt(table, seat, self.since)
        require(amount > 0, "invalid/amount")
        require_room(table.books.credit(seat) + amount)
        number = table.books.next_receipt
        _issue(draft, Receipt(number, "buy-in", seat, amount, table.dealer), request)


@dataclass(frozen=True)
class CashOut(SeatCommand):
    """Takes any commission owed, empties the seat and closes its account. The reply is a receipt.

    Given the `amount` that the dealer has confirmed, it is refused as stale if that has changed.
    `since` is as in `buy_in`.
    """

    type = "cash_out"
    amount: int | None = None
    since: int | None = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        table, seat = draft.table, self.seat
        require_none(why_no_cash_out(table, seat))
        _require_no_receipt(table, seat, self.since)
        due, commission = payable(table, seat), table.debts.get(seat, 0)
        require(self.amount in (None, max(due, 0)), "stale/credit", amount=max(due, 0))
        _clear_for_next_player(draft, seat)
        number, paid, owes = table.books.next_receipt, max(due, 0), max(-due, 0)
        if owes:
            items.add(draft, account_of(seat, "cashier"), "overdrawn", seat, -owes)
        receipt = Receipt(number, "cash-out", seat, paid, table.dealer, commission, owes)
        _issue(draft, receipt, request)
        draft.emit(AccountClosed(seat, table.last_finished))


@dataclass(frozen=True)
class VacateSeat(SeatCommand):
    """With a wallet, says that the player has left. It calls in commission, as a cash-out does."""

    type = "vacate_seat"

    def carry_out(self, draft: Draft, _: Request) -> None:
        require_none(why_no_vacating(draft.table, self.seat))
        vacate(draft, self.seat)


def vacate(draft: Draft, seat: str) -> None:
    """A wallet's counterpart of a cash-out."""
    _clear_for_next_player(draft, seat)
    draft.emit(SeatVacated(seat, draft.table.last_finished))


@dataclass(frozen=True)
class LockSeat(SeatCommand):
    """Stops a seat from betting or banking, or lets it again. Its bets stand."""

    type = "lock_seat"
    locked: bool = True

    def carry_out(self, draft: Draft, _: Request) -> None:
        lock = draft.table.books.locks.get(self.seat)
        require(draft.table.rules.betting == "terminals", "forbidden/chips")
        require(lock != "unreconciled", "seat-locked/unreconciled")
        require(bool(lock) != self.locked, "not-now/seat-is-so")
        draft.emit(SeatsLocked((self.seat,), "staff" if self.locked else None))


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


def _clear_for_next_player(draft: Draft, seat: str) -> None:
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


def require_room(credit: int) -> None:
    require(credit <= AMOUNT_MAX, "above-maximum/credit", limit=AMOUNT_MAX)
