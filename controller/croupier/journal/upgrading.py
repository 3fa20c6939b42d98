"""The entry with which a format-1 journal goes on in format 2. No earlier row changes."""

from croupier.journal import codec
from croupier.journal.reading import JournalReader
from croupier.journal.records import UPGRADE, Entry


def upgrade_entry(journal: JournalReader) -> Entry:
    """It has the time of the entry before it, as it tells of the table at that moment."""
    table = journal.recover(since=_before_any_correctable_coup(journal))
    query = "SELECT at, mono_ms FROM entries ORDER BY id DESC LIMIT 1"
    at, mono_ms = journal.db.execute(query).fetchone()
    return Entry(at, mono_ms, table.shoe.number, UPGRADE, b"", "[]", codec.encode(table))


def _before_any_correctable_coup(journal: JournalReader) -> int:
    """A format-1 checkpoint lacks the burned and discarded cards, and the order of the rest."""
    last = journal.replay_from(journal.last_checkpoint()).table
    oldest = last.history[0].result.coup if last.history else last.coup_id
    query = (
        "SELECT id FROM entries INDEXED BY checkpoints"
        " WHERE checkpoint IS NOT NULL AND shoe < ? ORDER BY id DESC"
    )
    for (number,) in journal.db.execute(query, (last.shoe.number,)).fetchall():
        table = journal.replay_from(number).table
        if table.coups_opened < oldest and not table.waiting:
            return int(number)
    return 0
