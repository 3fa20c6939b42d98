"""Reads a journal, whether or not its table is running."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from croupier.journal import codec
from croupier.journal.records import APPLICATION_ID, FORMAT, Entry, JournalError, Stored
from croupier_core.events import replay
from croupier_core.state import Table

RESTORE = "Restore a backup with `croupier journal restore`, or give the table a new journal.path."
UNREADABLE = (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError)


class Row(NamedTuple):
    number: int
    entry: Entry
    hash: str


class JournalReader:
    """For use by one thread at a time."""

    def __init__(self, path: Path, db: sqlite3.Connection | None = None) -> None:
        self.path = path
        if not path.is_file():
            raise JournalError(f"There is no journal at {path}. Check the path.")
        with self.reading():
            self.db = db or sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False
            )
            self._check_format()
            self.id: str
            self.table_id: str
            self.id, self.table_id = self.db.execute("SELECT id, table_id FROM journal").fetchone()

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except UNREADABLE as error:
            # Only SQLite's own text is safe to show: the others may quote a concealed card.
            cause = error if isinstance(error, sqlite3.Error) else "an entry is damaged"
            raise JournalError(f"Cannot read the journal {self.path}: {cause}. {RESTORE}") from None

    def head(self) -> tuple[int, str]:
        number, digest = self.db.execute("SELECT head, head_hash FROM journal").fetchone()
        return number, digest

    def last_checkpoint(self) -> int:
        query = "SELECT max(id) FROM entries INDEXED BY checkpoints WHERE checkpoint IS NOT NULL"
        return self.db.execute(query).fetchone()[0] or 0

    def rows(self, first: int = 1) -> Iterator[Row]:
        """Streams the entries from number `first` on, each with its messages."""
        messages = self.db.execute(
            "SELECT entry, topic, seq, body FROM messages WHERE id >= ? ORDER BY id",
            (self._first_message(first),),
        )
        message = next(messages, None)
        for number, *columns, digest in self.db.execute(
            "SELECT * FROM entries WHERE id >= ? ORDER BY id", (first,)
        ):
            own = []
            while message and message[0] <= number:
                own.append(Stored(*message[1:]))
                message = next(messages, None)
            yield Row(number, Entry(*columns, tuple(own)), digest)  # type: ignore[call-arg]

    def recover(self) -> Table:
        """The table after the last entry. Every entry since the last checkpoint is verified."""
        with self.reading():
            first = self.last_checkpoint()
            before = self.db.execute("SELECT hash FROM entries WHERE id = ?", (first - 1,))
            table, last = Table(), (max(first - 1, 0), (before.fetchone() or [""])[0])
            for number, entry, digest in self.rows(first):
                if entry.hash(number, last[1]) != digest:
                    raise JournalError(f"Entry {number} of {self.path} is damaged. {RESTORE}")
                if entry.checkpoint:
                    table = codec.decode_table(entry.checkpoint)
                else:
                    table = replay(table, codec.decode_events(entry.events))
                last = (number, digest)
            if last != self.head():
                raise JournalError(f"The last entries of {self.path} are missing. {RESTORE}")
            return table

    def last_seq(self, topic: str) -> int:
        query = "SELECT max(seq) FROM messages WHERE topic = ?"
        return self.db.execute(query, (topic,)).fetchone()[0] or 0

    def since(self, topic: str, seq: int, limit: int) -> list[str]:
        query = "SELECT body FROM messages WHERE topic = ? AND seq > ? ORDER BY seq LIMIT ?"
        return [body for (body,) in self.db.execute(query, (topic, seq, limit))]

    def outbox(self, after: int, limit: int) -> list[tuple[int, str, str]]:
        query = "SELECT id, topic, body FROM messages WHERE id > ? ORDER BY id LIMIT ?"
        return self.db.execute(query, (after, limit)).fetchall()

    def _first_message(self, entry: int) -> int:
        """Messages are in entry order, so bisection spares every commit an index."""
        low, high = 1, (self.db.execute("SELECT max(id) FROM messages").fetchone()[0] or 0) + 1
        while low < high:
            middle = (low + high) // 2
            query = "SELECT entry FROM messages WHERE id >= ? ORDER BY id LIMIT 1"
            if self.db.execute(query, (middle,)).fetchone()[0] < entry:
                low = middle + 1
            else:
                high = middle
        return low

    def _check_format(self) -> None:
        if self.db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise JournalError(f"{self.path} is not a Croupier journal. {RESTORE}")
        version = self.db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise JournalError(
                f"{self.path} has format {version}, from a later Croupier. Upgrade to open it."
            )
