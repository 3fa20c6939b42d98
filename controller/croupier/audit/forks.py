"""Where a journal lost play, and the money that it left for a supervisor to reconcile."""

from collections.abc import Iterable, Iterator

from croupier.audit import wording
from croupier.audit.archive import Archive
from croupier.journal.forks import pending_fork
from croupier.journal.replaying import events_of_kind
from croupier_core.deciding.starting import left_open
from croupier_core.events.betting import Unreconciled
from croupier_core.events.table import Forked


def forks(archive: Archive) -> Iterator[str]:
    """Those on record, and the one that the table will record when it starts."""
    with archive.reading():
        # A fork starts a shoe, so its entry has a checkpoint.
        recorded = archive.db.execute(
            "SELECT events FROM entries INDEXED BY checkpoints"
            " WHERE checkpoint IS NOT NULL AND source = 'controller' ORDER BY id"
        ).fetchall()
        for (events,) in recorded:
            for forked in events_of_kind(Forked, events):
                left = events_of_kind(Unreconciled, events)
                yield from _told(archive, forked.parent, forked.entry, forked.cause, left)
        pending = pending_fork(archive.db)
    if pending and not pending.is_copy:
        yield from _told(
            archive, pending.parent, pending.entry, pending.cause, left_open(archive.table)
        )


def _told(
    archive: Archive, parent: str, entry: int, cause: str, left: Iterable[Unreconciled]
) -> Iterator[str]:
    yield ""
    yield (
        f"It was {cause} to entry {entry} of journal {parent}, at {archive.time_of(entry)}. "
        "Reconcile that journal's later play with the wallet's own records."
    )
    if lines := [f"  {wording.unreconciled(each)}" for each in left]:
        yield "The table settles none of this, as it may have been paid already:"
        yield from lines
