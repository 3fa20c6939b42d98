"""Where a journal lost play, and the money that it left for a supervisor to reconcile."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from croupier.audit import wording
from croupier.audit.books.reports import at_a_fork, keeps_books
from croupier.audit.journal_view import Checkpoint, JournalView
from croupier.journal.forks import Fork, pending_fork
from croupier.journal.replaying import events_of_kind
from croupier_core.deciding.starting import left_open
from croupier_core.events.betting import Unreconciled
from croupier_core.events.books import ItemListed
from croupier_core.events.table import Forked
from croupier_core.events.wallet import Declined
from croupier_core.state import Table

_WILL_LOCK = (
    "When the table starts, every seat is locked, and stays locked until a supervisor has "
    "reconciled it at the console."
)
_NOTE_FIRST = (
    "Note what each terminal shows before you start the table, as it then shows the restored "
    "credit."
)


def forks(journal: JournalView) -> Iterator[str]:
    """Those on record, and the one that the table will record when it starts."""
    yield from _recorded(journal)
    if fork := _pending(journal):
        table = journal.table
        yield from _told(journal, fork, table, left_open(table))
        yield from at_a_fork(table.books, table.reserved.values(), table.wallet.outbox.values())
        if table.rules.money or any(table.books.credits()):
            yield _WILL_LOCK
        if table.rules.money == "cashier" or any(table.books.credits()):
            yield _NOTE_FIRST


def _recorded(journal: JournalView) -> Iterator[str]:
    with journal.reading():
        # A fork starts a shoe, so its entry has a checkpoint.
        recorded = journal.db.execute(
            "SELECT id, shoe, at, events FROM entries INDEXED BY checkpoints"
            " WHERE checkpoint IS NOT NULL AND source = 'controller' ORDER BY id"
        ).fetchall()
        for *checkpoint, events in recorded:
            for forked in events_of_kind(Forked, events):
                table = journal.table_at(Checkpoint(*checkpoint))
                yield from _told(journal, forked, table, events_of_kind(Unreconciled, events))
                if keeps_books(table):
                    yield from _books_then(table, events)


def _books_then(table: Table, events: str) -> Iterator[str]:
    """`table` is as the fork left it, so the items that it listed would be told twice."""
    fresh = [listed.item for listed in events_of_kind(ItemListed, events)]
    kept = (item for item in table.books.items if item not in fresh or item.cause == "no-wallet")
    undecided = (declined.reservation for declined in events_of_kind(Declined, events))
    books = replace(table.books, items=tuple(kept))
    return at_a_fork(books, undecided, table.wallet.outbox.values())


def _pending(journal: JournalView) -> Fork | None:
    with journal.reading():
        noted = pending_fork(journal.db)
    if noted:
        return None if noted.is_copy else noted
    if journal.mark and journal.mark.is_past(journal.id, journal.length):
        return Fork(journal.id, journal.length, "rewound", is_copy=False)
    return None


def _told(
    journal: JournalView, fork: Fork | Forked, table: Table, left: Iterable[Unreconciled]
) -> Iterator[str]:
    on_credit = table.rules.money == "cashier"
    records = (
        "the receipts and what the terminals showed" if on_credit else "the wallet's own records"
    )
    yield ""
    yield (
        f"It was {fork.cause} to entry {fork.entry} of journal {fork.parent}, at "
        f"{journal.time_of(fork.entry)}. Reconcile that journal's later play with {records}."
    )
    if lines := [f"  {wording.unreconciled(each)}" for each in left]:
        yield "The table settles none of this, as it may have been paid already:"
        yield from lines
