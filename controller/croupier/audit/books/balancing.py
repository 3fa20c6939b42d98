"""Balances every account after every entry."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager

from pydantic_core import from_json

from croupier.audit.books import conduct
from croupier.audit.books.movements import with_credit
from croupier.audit.books.postings import Postings, Purpose
from croupier.audit.books.sums import same_sums
from croupier.audit.books.wallet import TransactionIds, check_wallet
from croupier.audit.journal_view import Played
from croupier_core.books import BANK, STAKES, SUSPENSE, Movement
from croupier_core.events import Event, books, wallet
from croupier_core.events.coup import ResultRevised
from croupier_core.events.table import Forked
from croupier_core.state import Table

# With no source of money, only these can concern the books.
_OF_THE_BOOKS = frozenset(
    kind for kind in Event.__subclasses__() if kind.__module__ in (books.__name__, wallet.__name__)
) | {ResultRevised, Forked}
_HOLDS = {STAKES: "the bets that stand", BANK: "the bank or the bids", SUSPENSE: "the open items"}
_BALANCE_FIELDS = ("client", "available", "change", "cause", "coup", "revision")


class Balancer(AbstractContextManager["Balancer"]):
    """Judges each entry by the table around it, so it can go on from any checkpoint."""

    def __init__(self) -> None:
        self.movements = self.receipts = 0
        self.transactions = TransactionIds()

    def __exit__(self, *_: object) -> None:
        self.transactions.close()

    def faults(self, played: Played) -> Iterator[str]:
        before, after, events = played.before, played.after, played.events
        if not _balances_agree(played):
            yield "the balances that it published are not those that replay gives."
        if not events and _money_of(after) != _money_of(before):  # as an upgrade's checkpoint could
            yield "it changes the books without an event."
        has_books = before.rules.money or after.rules.money or before.books.locks
        if not has_books and _OF_THE_BOOKS.isdisjoint(map(type, events)):
            return
        moved = [each for e in events if isinstance(e, books.Booked) for each in e.movements]
        due = Postings(played)
        yield from _against_postings(moved, due)
        yield from _against_the_table(before, after)
        if not same_sums(_listed(played), due.listed):
            yield "what it put on the staff's list is not what its events give."
        yield from conduct.check_conduct(played)
        yield from check_wallet(played, due, self.transactions)
        self.movements += len(moved)
        self.receipts += [*map(type, events)].count(books.ReceiptIssued)


def _money_of(table: Table) -> object:
    return table.books, table.wallet, table.reserved


def _against_postings(moved: list[Movement], due: Postings) -> Iterator[str]:
    booked: dict[tuple[str, Purpose], int] = defaultdict(int)
    for each in moved:
        purpose = Purpose(each.seat, each.cause, each.coup)
        booked[each.source, purpose] -= each.amount
        booked[each.target, purpose] += each.amount
    if any(each.amount < 0 or each.source == each.target for each in moved):
        yield "one of its movements is negative, or goes nowhere."
    if same_sums(booked, due.accounts):
        return
    found, wanted = _by_account(booked), _by_account(due.accounts)
    for account in sorted({*found, *wanted}):
        if found[account] != wanted[account]:
            yield f"{account} changes by {found[account]}, where {wanted[account]} was due."
    if found == wanted:
        yield "a movement names the wrong seat, cause or coup."


def _by_account(postings: dict[tuple[str, Purpose], int]) -> Counter[str]:
    changes: Counter[str] = Counter()
    for (account, _), amount in postings.items():
        changes[account] += amount
    return changes


def _against_the_table(before: Table, after: Table) -> Iterator[str]:
    """A difference is a fault of the entry that made it, not of every later one."""
    old, new = _differences(before), _differences(after)
    for account, what in _HOLDS.items():
        if new[account] not in (0, old[account]):
            yield f"the {account} account differs from {what} by {new[account]}."


def _differences(table: Table) -> dict[str, int]:
    held = {STAKES: 0, BANK: 0, SUSPENSE: sum([item.amount for item in table.books.items])}
    if table.rules.money and (coup := table.coup):
        # A thousand bets may stand, and only those that a tie has left up have no totals.
        stakes = (bet.stake for bet in coup.all_bets()) if coup.carried else coup.staked.values()
        held[STAKES] = sum(stakes)
    if table.rules.money and table.bank:
        held[BANK] = sum(table.bank.funds.values())
    return {name: table.books.balances.get(name, 0) - amount for name, amount in held.items()}


def _listed(played: Played) -> dict[Purpose, int]:
    """An item that is listed again, or offset, counts by its difference."""
    listed: dict[Purpose, int] = defaultdict(int)
    for event, before, _ in played.steps:
        match event:
            case books.ItemListed(item):
                listed[Purpose(item.seat, item.cause, item.coup)] += item.amount
                replaced = [old for old in before.books.items if old.id == item.id]
            case books.ItemCleared(item, "offset"):
                replaced = [item]
            case _:
                continue
        for old in replaced:
            listed[Purpose(old.seat, old.cause, old.coup)] -= old.amount
    return listed


def _balances_agree(played: Played) -> bool:
    """Each went to its own seat alone, and in order."""
    sent = [
        (message.topic, tuple(map(from_json(message.body).get, _BALANCE_FIELDS)))
        for message in played.entry.messages
        if message.body.startswith('{"type":"balance"')
    ]
    return sent == [(f"client/{told[0]}", told) for told in _balances_due(played)]


def _balances_due(played: Played) -> Iterator[tuple[object, ...]]:
    for event, before, _ in played.steps:
        if isinstance(event, books.Booked):
            for moved, change, credit in with_credit(event, before):
                if credit is not None:
                    yield moved.seat, credit, change, moved.cause, moved.coup, moved.revision
        elif isinstance(event, wallet.SeatVacated):
            yield event.seat, 0, None, "vacated", None, None
        elif isinstance(event, wallet.BalanceHeard):
            if call := event.call:
                change = -call.amount if call.kind == "debit" else call.amount
                yield event.seat, event.available, change, call.cause, call.coup, call.revision
            else:
                yield event.seat, event.available, None, "wallet", None, None
