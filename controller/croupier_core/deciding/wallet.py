"""What follows from the wallet's answers, and from a debit that it has not answered in time."""

from dataclasses import replace

from croupier_core.books import ItemCause, account_of
from croupier_core.deciding import bets, cashier, funding, items, seats
from croupier_core.deciding.draft import Draft, Refused
from croupier_core.events.wallet import (
    BalanceHeard,
    CallEnded,
    CallQueued,
    Debited,
    Declined,
)
from croupier_core.inputs import WalletSays
from croupier_core.situation import bank_turn
from croupier_core.state import Reservation, Table
from croupier_core.wallet import Call


def hear(draft: Draft, answer: WalletSays) -> None:
    """An answer to a debit that has been rolled back meanwhile says nothing that still holds."""
    table, seat = draft.table, answer.seat
    if reservation := table.reserved.get(answer.transaction):
        _decide_on(draft, reservation, answer)
        _note_balance(draft, answer, reservation.debit)
    elif answer.outcome == "unknown":
        return
    elif call := table.wallet.outbox.get(answer.transaction):
        if answer.outcome == "done":
            draft.emit(CallEnded(call, taken=True))
        else:
            _give_up(draft, call, "credit-refused" if call.kind == "credit" else "rollback-refused")
        if not (call.coup and table.books.has_left(seat, call.coup)):
            _note_balance(draft, answer, call)
    elif not answer.transaction:
        if answer.outcome == "done":
            _note_balance(draft, answer, None)
        elif seat in table.wallet.available and not cashier.why_no_vacating(table, seat):
            cashier.vacate(draft, seat)  # it has nobody there


def roll_back_late_debits(draft: Draft) -> None:
    """Nobody, the wallet included, may decide on a bet once a card could be out."""
    for reservation in draft.table.reserved.values():
        if refusal := _why_too_late(draft.table, reservation):
            _roll_back(draft, reservation, refusal)


def roll_back_all(draft: Draft) -> None:
    """After a restart, nobody is waiting for their answers."""
    for reservation in draft.table.reserved.values():
        _roll_back(draft, reservation, Refused("wallet-down"))


def list_calls_with_no_wallet(draft: Draft) -> None:
    if not funding.has_wallet(draft.table):
        for call in draft.table.wallet.outbox.values():
            _give_up(draft, call, "no-wallet")


def list_undecided_debits(draft: Draft) -> None:
    """At a fork. Their bets may have been played in what was lost, so none is rolled back."""
    for reservation in draft.table.reserved.values():
        _decline(draft, reservation, Refused("seat-locked/unreconciled"))
        _list(draft, reservation.debit, "undecided-debit")


def _note_balance(draft: Draft, answer: WalletSays, call: Call | None) -> None:
    table, available = draft.table, answer.available
    # A rollback may have had nothing to undo.
    moved = call and answer.outcome == "done" and call.amount and call.kind != "rollback"
    changed = moved or available != table.wallet.available.get(answer.seat)
    if available is not None and changed and table.rules.money == "wallet":
        draft.emit(BalanceHeard(answer.seat, available, call if moved else None))


def _decide_on(draft: Draft, reservation: Reservation, answer: WalletSays) -> None:
    if answer.outcome == "refused":
        known = draft.table.wallet.available.get(answer.seat)
        available = known if answer.available is None else answer.available
        short = funding.shortfall(available, reservation.debit.amount, reservation.bets)
        _decline(draft, reservation, short)
    elif answer.outcome == "unknown":
        _roll_back(draft, reservation, Refused("wallet-down"))
    elif refusal := _objection(draft.table, reservation):
        _roll_back(draft, reservation, refusal)
    else:
        debit = reservation.debit
        draft.emit(Debited(reservation))
        if reservation.bets:
            paid_for = [replace(bet, debit=debit.transaction) for bet in reservation.bets]
            bets.accept_bets(draft, paid_for)
        else:
            seats.accept_post(draft, debit.seat, debit.amount, debit.transaction)


def _objection(table: Table, reservation: Reservation) -> Refused | None:
    """It may have leant on another reserved bet, or on one that has been cancelled since."""
    debit = reservation.debit
    try:
        funding.require_unlocked(table, debit.seat)
        if reservation.bets:
            bets.check_bets(table, reservation.bets)
        else:
            seats.check_post(table, debit.seat, debit.amount, reservation.turn)
    except Refused as refusal:
        return refusal
    return None


def _why_too_late(table: Table, reservation: Reservation) -> Refused | None:
    if not reservation.bets:
        same = table.rules.money == "wallet" and reservation.turn == bank_turn(table)
        return None if same else Refused("stale/bank")
    coup = table.coup
    in_time = coup and coup.betting and coup.id == reservation.debit.coup
    return None if in_time else Refused("betting-closed")


def _decline(draft: Draft, reservation: Reservation, refusal: Refused) -> None:
    draft.emit(Declined(reservation, refusal.code, refusal.phrase.args))


def _roll_back(draft: Draft, reservation: Reservation, refusal: Refused) -> None:
    _decline(draft, reservation, refusal)
    debit, transaction = reservation.debit, draft.table.wallet.next_transaction
    reverses = (debit.transaction,)
    rollback = Call("rollback", transaction, debit.seat, debit.amount, debit.coup, "rollback")
    draft.emit(CallQueued(replace(rollback, debits=reverses)))


def _give_up(draft: Draft, call: Call, cause: ItemCause) -> None:
    draft.emit(CallEnded(call, taken=False))
    _list(draft, call, cause)


def _list(draft: Draft, call: Call, cause: ItemCause) -> None:
    items.add(
        draft, account_of(call.seat, "wallet"), cause, call.seat, call.amount, call.coup,
        transaction=call.transaction, debits=call.debits,
    )  # fmt: skip
