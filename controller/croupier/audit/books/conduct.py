"""Whether the table was entitled to do what it booked: funds, locks, receipts and rulings."""

from collections import defaultdict
from collections.abc import Iterator

from croupier.audit.journal_view import Played
from croupier_core.books import CAGE, HOUSE, Receipt
from croupier_core.events.bank import BankPosted
from croupier_core.events.betting import BetCancelled, BetPlaced, CommissionCalled
from croupier_core.events.books import (
    AccountClosed,
    CreditAdjusted,
    ItemCleared,
    ReceiptIssued,
    SeatsLocked,
)
from croupier_core.events.table import Forked, Ruled
from croupier_core.state import Table

_ADJUSTED_BY = {"adjusted": "adjust_credit", "reconciled": "reconcile"}
_OF_THE_STAFF = frozenset(
    (AccountClosed, CreditAdjusted, Forked, ItemCleared, ReceiptIssued, SeatsLocked)
)


def check_conduct(played: Played) -> Iterator[str]:
    yield from _stakes(played)
    if not _OF_THE_STAFF.isdisjoint(map(type, played.events)):
        yield from _receipts(played)
        yield from _rulings(played)
        yield from _reconciling(played)


def _stakes(played: Played) -> Iterator[str]:
    taken: dict[str, int] = defaultdict(int)
    for event, table, _ in played.steps:
        match event:
            case BetPlaced(coup, bet) | BetCancelled(coup, bet) if not is_betting(table, coup):
                yield f"a bet of {bet.client} was placed or cancelled while betting was closed."
            case BetCancelled(_, bet) if bet not in table.current.bets.get(bet.client, ()):
                yield f"{bet.client} took back a bet that did not stand."
            case BetPlaced(_, bet):
                taken[bet.client] += bet.stake
            case BankPosted(seat, amount):
                taken[seat] += amount
    books = played.before.books
    for seat, amount in taken.items():
        if seat in books.locks:
            yield f"{seat} put up {amount} while it was locked."
        if played.before.rules.money == "cashier" and amount > books.credit(seat):
            yield f"{seat} put up {amount} with a credit of {books.credit(seat)}."


def is_betting(table: Table, coup: int | None) -> bool:
    return bool(table.coup and table.coup.betting and table.coup.id == coup)


def _receipts(played: Played) -> Iterator[str]:
    leaving = []
    for event, table, _ in played.steps:
        if isinstance(event, ReceiptIssued):
            receipt, latest = event.receipt, table.books.receipts
            if receipt.number != (due := latest[-1].number + 1 if latest else 1):
                yield f"its receipt is number {receipt.number}, where {due} was due."
            if not _is_in_order(receipt, played):
                yield f"receipt {receipt.number} does not say what happened."
            if receipt.kind != "buy-in":
                leaving.append(AccountClosed(receipt.seat, table.last_finished))
                if _has_money(played.after, receipt.seat):
                    yield f"its cash-out does not empty {receipt.seat}."
    if leaving != [step.event for step in played.steps if isinstance(step.event, AccountClosed)]:
        yield "the accounts that it closes are not those that were cashed out."


def _is_in_order(receipt: Receipt, played: Played) -> bool:
    called = (step.event for step in played.steps if isinstance(step.event, CommissionCalled))
    commission = sum(each.amount for each in called if each.client == receipt.seat)
    if (receipt.dealer, receipt.commission) != (played.before.dealer, commission):
        return False
    if receipt.kind == "buy-in":
        return receipt.amount > 0 and not receipt.owes and played.before.rules.money == "cashier"
    return receipt.kind == "cash-out" and min(receipt.amount, receipt.owes) == 0


def _has_money(table: Table, seat: str) -> bool:
    staked = table.coup and seat in table.coup.bets
    banked = table.bank and seat in table.bank.funds
    return bool(table.books.credit(seat) or seat in table.debts or staked or banked)


def _rulings(played: Played) -> Iterator[str]:
    ruling = None
    for event, table, _ in played.steps:
        match event:
            case Ruled() if event.staff and event.reason.strip():
                ruling = event.ruling
            case CreditAdjusted(seat, _, against, cause):
                if ruling != _ADJUSTED_BY[cause]:
                    yield f"its adjustment of {seat} has no ruling."
                if against not in (HOUSE, CAGE):
                    yield f"its adjustment of {seat} is against neither the house nor the cage."
            case ItemCleared(item) if item not in table.books.items:
                yield f"item {item.id} was cleared, but is not the one on the list."
            case ItemCleared(item, "dropped") if ruling == "reconcile":
                if not item.cause.startswith("unsettled-"):
                    yield f"item {item.id} was cleared without its ruling."
            case ItemCleared(item, outcome) if outcome != "offset" and ruling != "clear_item":
                yield f"item {item.id} was cleared without its ruling."
            case SeatsLocked(seats, lock) if lock != "unreconciled" and ruling != "reconcile":
                if any(_awaits_reconciling(table, seat) for seat in seats):
                    yield "a seat was unlocked after a fork without a ruling."


def _reconciling(played: Played) -> Iterator[str]:
    for event, table, _ in played.steps:
        match event:
            case Forked():
                for seat, _ in table.books.credits():
                    if not _awaits_reconciling(played.after, seat):
                        yield f"the journal forks, and {seat} is not locked."
            case ReceiptIssued(Receipt(seat=seat)) | CreditAdjusted(seat, _, _, "adjusted"):
                if _awaits_reconciling(table, seat):
                    yield f"the credit of {seat} was changed before it was reconciled."


def _awaits_reconciling(table: Table, seat: str) -> bool:
    return table.books.locks.get(seat) == "unreconciled"
