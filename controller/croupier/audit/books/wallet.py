"""Holds the calls to the casino's wallet to the bets and the books."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from croupier.audit.books.conduct import is_betting
from croupier.audit.books.postings import Postings, Purpose
from croupier.audit.books.sums import same_sums
from croupier.audit.journal_view import Played
from croupier.errors import UserError
from croupier_core.events import Event
from croupier_core.events.bank import BankPosted
from croupier_core.events.betting import BetPlaced
from croupier_core.events.books import ItemCleared, ItemListed
from croupier_core.events.table import ControllerStarted, Forked, RulesAdopted
from croupier_core.events.wallet import CallEnded, CallQueued, Debited, Declined, Reserved
from croupier_core.state import Reservation, Table
from croupier_core.wallet import Call

REFUSED = "insufficient-funds"  # the code of a debit that the wallet has said no to
_OF_BETS = ("cancel", "settlement", "resettlement")
# With no wallet and no debit awaited, only these can concern one.
_OF_A_WALLET = frozenset(
    (CallEnded, CallQueued, Debited, Declined, Reserved, ItemCleared, ItemListed, RulesAdopted)
)


class TransactionIds:
    """Every id so far. They go to a temporary file, as a long journal has millions."""

    def __init__(self) -> None:
        self.count = 0
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE ids (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def is_new(self, transaction: str) -> bool:
        self.count += 1
        try:
            added = self._db.execute("INSERT OR IGNORE INTO ids VALUES (?)", (transaction,))
        except sqlite3.OperationalError as error:
            raise UserError(
                f"Cannot write a temporary file: {error}. Set TMPDIR to a folder with free space."
            ) from None
        return added.rowcount == 1

    def close(self) -> None:
        self._db.close()


def check_wallet(played: Played, due: Postings, ids: TransactionIds) -> Iterator[str]:
    events, table = played.events, played.before
    has_wallet = table.rules.money == "wallet" or table.reserved or due.credits
    if not has_wallet and _OF_A_WALLET.isdisjoint(map(type, events)):
        return
    queued = [event.call for event in events if isinstance(event, CallQueued)]
    fresh = [call for call in queued if call.cause != "retry"]
    yield from _reservations(played)
    yield from _debits(played)
    yield from _credits([call for call in fresh if call.kind == "credit"], due)
    others = [replace(call, transaction="") for call in fresh if call.kind != "credit"]
    if others != (rollbacks := [*_rollbacks_due(events)]) and Counter(others) != Counter(rollbacks):
        yield "its rollbacks are not one for each debit that was declined."
    if [call for call in queued if call.cause == "retry"] != list(_retries_due(events)):
        yield "its retries are not the refused calls that a supervisor sent again."
    yield from _endings(played)
    debits = [event.reservation.debit for event in events if isinstance(event, Reserved)]
    for call in (*debits, *fresh):
        if not ids.is_new(call.transaction):
            yield f"transaction {call.transaction} has been used before."


def _reservations(played: Played) -> Iterator[str]:
    for event, table, _ in played.steps:
        match event:
            case Reserved(reservation) if not _is_in_order(reservation, table):
                yield f"debit {reservation.debit.transaction} is not one that could be made."
            case Debited(reservation) | Declined(reservation):
                transaction = reservation.debit.transaction
                if table.reserved[transaction] != reservation:
                    yield f"debit {transaction} ends as another than was reserved."
                if isinstance(event, Debited) and not _in_time(reservation, table):
                    yield f"debit {transaction} was confirmed after betting had closed."
            case Forked() if table.reserved:
                yield "the journal forks, and forgets a debit that was awaited."
    before, after = played.before, played.after
    restarted = ControllerStarted in map(type, played.events)
    if after.reserved and (restarted or not _same_window(before, after)):
        for transaction, reservation in after.reserved.items():
            if restarted or (_in_time(reservation, before) and not _in_time(reservation, after)):
                yield f"debit {transaction} is still awaited, though it is too late."


def _is_in_order(reservation: Reservation, table: Table) -> bool:
    debit, bets = reservation.debit, reservation.bets
    if table.rules.money != "wallet" or debit.seat in table.books.locks:
        return False
    staked = sum(bet.stake for bet in bets) if bets else debit.amount
    for_them = debit.amount == staked > 0 and all(bet.client == debit.seat for bet in bets)
    return debit.kind == "debit" and for_them and _in_time(reservation, table)


def _in_time(reservation: Reservation, table: Table) -> bool:
    """A bank is posted between coups."""
    return is_betting(table, reservation.debit.coup) if reservation.bets else table.coup is None


def _same_window(one: Table, other: Table) -> bool:
    return len({table.coup and (table.coup.id, table.coup.betting) for table in (one, other)}) == 1


def _debits(played: Played) -> Iterator[str]:
    paid_for: list[Event] = []
    accepted: list[Event] = []
    for event, table, _ in played.steps:
        match event:
            case Debited(Reservation(debit, _, ())):
                paid_for.append(BankPosted(debit.seat, debit.amount))
            case Debited(Reservation(debit, _, bets)):
                paid = (replace(bet, debit=debit.transaction) for bet in bets)
                paid_for += [BetPlaced(debit.coup or 0, bet) for bet in paid]
            case BetPlaced() | BankPosted() if table.rules.money == "wallet":
                accepted.append(event)
    if accepted != paid_for:
        yield "the bets or banks that it accepts are not those that the wallet was debited for."


def _credits(calls: list[Call], due: Postings) -> Iterator[str]:
    amounts: dict[Purpose, int] = defaultdict(int)
    settles: dict[Purpose, set[str | None]] = defaultdict(set)
    for call in calls:
        purpose = Purpose(call.seat, call.cause, call.coup)
        amounts[purpose] += call.amount
        if call.cause in _OF_BETS:
            settles[purpose].update(call.debits)
        elif not call.debits:
            yield f"credit {call.transaction} names no debit."
    if not same_sums(amounts, due.credits):
        yield "the credits that it queued are not what it owes the wallet."
    elif settles != due.settles:
        yield "its credits do not settle the debits of their bets."


def _rollbacks_due(events: list[Event]) -> Iterator[Call]:
    """Without their ids. At a fork there are none, as the bets may have been played."""
    if Forked not in map(type, events):
        for event in events:
            if isinstance(event, Declined) and event.code != REFUSED:
                debit = event.reservation.debit
                reverses = (debit.transaction,)
                yield Call(
                    "rollback", "", debit.seat, debit.amount, debit.coup, "rollback", reverses
                )


def _retries_due(events: list[Event]) -> Iterator[Call | None]:
    for event in events:
        if isinstance(event, ItemCleared) and event.outcome == "retry":
            item = event.item
            about = (item.seat, item.amount, item.coup, "retry", item.debits)
            if item.cause == "credit-refused":
                yield Call("credit", item.transaction or "", *about)
            elif item.cause == "rollback-refused":
                yield Call("rollback", item.transaction or "", *about)
            else:
                yield None  # nothing else may be sent again


def _endings(played: Played) -> Iterator[str]:
    """A call that the wallet did not take is on the list, even if it is for nothing."""
    forks = Forked in map(type, played.events)
    untaken, listed = [], []
    for event, table, _ in played.steps:
        match event:
            case CallEnded(call, taken):
                if table.wallet.outbox[call.transaction] != call:
                    yield f"call {call.transaction} ends as another than was queued."
                untaken += [call] * (not taken)
            case Declined(reservation) if forks:
                untaken.append(reservation.debit)
            case ItemListed(item) if item.transaction:
                listed.append((item.transaction, item.amount, item.debits))
    if listed != [(call.transaction, call.amount, call.debits) for call in untaken]:
        yield "the calls on its staff's list are not those that the wallet has not taken."
