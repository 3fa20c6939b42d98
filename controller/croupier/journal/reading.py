"""Reads a journal, whether or not its table is running."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from croupier.journal.opening import ReadOnly
from croupier.journal.records import (
    APPLICATION_ID,
    FORMAT,
    UPGRADE,
    Entry,
    JournalDamage,
    JournalError,
    JournalFault,
    Stored,
)
from croupier.journal.replaying import Replay
from croupier.troubles import is_damage, obstacle, trouble
from croupier_core.phrases import phrase
from croupier_core.phrases.faults import RESTORE
from croupier_core.state import Table

NONSENSE = (ValueError, LookupError, TypeError, AttributeError)  # what a damaged row can raise
_tuple = tuple.__new__  # a named tuple's own constructor takes twice as long


class Row(NamedTuple):
    number: int
    entry: Entry
    hash: str


class JournalReader:
    """For use by one thread at a time."""

    def __init__(self, path: Path, db: sqlite3.Connection | None = None) -> None:
        self.path = path
        self._source: ReadOnly | None = None
        with self.reading():
            if db is None:
                if not os.path.isfile(path):  # noqa: PTH113 (`Path` raises for a closed folder)
                    raise _absence(path)
                self._source = ReadOnly(path)
                db = self._source.db
            self.db = db
            self.format = self._read_format()
            self.id: str
            self.table_id: str
            self.id, self.table_id = self.db.execute("SELECT id, table_id FROM journal").fetchone()

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, *NONSENSE) as error:
            self.require_undisturbed()
            raise fault_of(error, self.path, writing=False) from None

    def require_undisturbed(self) -> None:
        if self._source and self._source.was_disturbed():
            raise JournalError(
                f"{self.path} changed while it was being read, as its table started. Try again."
            )

    def head(self) -> tuple[int, str]:
        number, digest = self.db.execute("SELECT head, head_hash FROM journal").fetchone()
        return number, digest

    def last_checkpoint(self) -> int:
        query = "SELECT max(id) FROM entries INDEXED BY checkpoints WHERE checkpoint IS NOT NULL"
        return self.db.execute(query).fetchone()[0] or 0

    def rows(self, first: int = 1, *, messages: bool = True) -> Iterator[Row]:
        """Streams the entries from number `first` on. Their hashes cover their messages too."""
        query = "SELECT entry, topic, seq, body FROM messages WHERE id >= ? ORDER BY id"
        stored = self.db.execute(query, (self._first_message(first),)) if messages else iter(())
        message = next(stored, None)
        for row in self.db.execute("SELECT * FROM entries WHERE id >= ? ORDER BY id", (first,)):
            own: list[Stored] = []
            while message and message[0] <= row[0]:
                own.append(_tuple(Stored, message[1:]))
                message = next(stored, None)
            yield _tuple(Row, (row[0], _tuple(Entry, (*row[1:8], tuple(own))), row[8]))

    def in_format_1(self, number: int) -> bool:
        """Whether that entry is. Entry 0 stands for the journal's beginning."""
        return self.format == 1 or number < self._upgraded_at

    def replay_from(self, checkpoint: int) -> Replay:
        """From after that entry, which has a checkpoint or is 0."""
        query = "SELECT checkpoint FROM entries WHERE id = ?"
        text = self.db.execute(query, (checkpoint,)).fetchone()[0] if checkpoint else None
        return Replay(text, format_1=self.in_format_1(checkpoint))

    def recover(self, since: int | None = None) -> Table:
        """The table after the last entry, by a replay that verifies every entry that it reads.

        It starts at the checkpoint of entry `since`, or else at the last one.
        """
        with self.reading():
            first = self.last_checkpoint() if since is None else since
            before = self.db.execute("SELECT hash FROM entries WHERE id = ?", (first - 1,))
            last = (max(first - 1, 0), (before.fetchone() or [""])[0])
            # An upgrade writes a checkpoint, so the last one is in the journal's own format.
            replay = Replay(None, format_1=self.format == 1)
            for number, entry, digest in self.rows(first):
                if entry.hash(number, last[1]) != digest:
                    raise self._damaged(number)
                if number == first:
                    replay = Replay(entry.checkpoint, format_1=replay.in_format_1)
                else:
                    replay.play(number, entry)
                    if entry.checkpoint and not replay.agrees_with(entry.checkpoint):
                        raise self._damaged(number)
                last = (number, digest)
            if last != self.head():
                raise JournalError(f"The last entries of {self.path} are missing. {RESTORE}")
            return replay.table_to_go_on_from()

    def last_seq(self, topic: str) -> int:
        query = "SELECT max(seq) FROM messages WHERE topic = ?"
        with self.reading():
            return self.db.execute(query, (topic,)).fetchone()[0] or 0

    def since(self, topic: str, seq: int, limit: int) -> list[str]:
        query = "SELECT body FROM messages WHERE topic = ? AND seq > ? ORDER BY seq LIMIT ?"
        return [body for (body,) in self.db.execute(query, (topic, seq, limit))]

    def latest(self, topic: str, limit: int) -> Iterator[str]:
        """Newest first, and read only as far as the caller goes."""
        query = "SELECT body FROM messages WHERE topic = ? ORDER BY seq DESC LIMIT ?"
        with closing(self.db.execute(query, (topic, limit))) as rows:
            yield from (body for (body,) in rows)

    def outbox(self, after: int, limit: int) -> list[tuple[int, str, str]]:
        query = "SELECT id, topic, body FROM messages WHERE id > ? ORDER BY id LIMIT ?"
        with self.reading():
            return self.db.execute(query, (after, limit)).fetchall()

    def _first_message(self, entry: int) -> int:
        """Messages are in entry order, so bisection spares every commit an index."""
        if entry >= self.last_checkpoint():  # a start must not trip on damage in an old shoe
            query = "SELECT id FROM messages WHERE entry < ? ORDER BY id DESC LIMIT 1"
            return int((self.db.execute(query, (entry,)).fetchone() or [0])[0]) + 1
        low, high = 1, (self.db.execute("SELECT max(id) FROM messages").fetchone()[0] or 0) + 1
        while low < high:
            middle = (low + high) // 2
            query = "SELECT entry FROM messages WHERE id >= ? ORDER BY id LIMIT 1"
            if self.db.execute(query, (middle,)).fetchone()[0] < entry:
                low = middle + 1
            else:
                high = middle
        return low

    def _damaged(self, number: int) -> JournalError:
        return JournalError(f"Entry {number} of {self.path} is damaged. {RESTORE}")

    @cached_property
    def _upgraded_at(self) -> int:
        query = (
            "SELECT id FROM entries INDEXED BY checkpoints"
            " WHERE checkpoint IS NOT NULL AND source = ? ORDER BY id LIMIT 1"
        )
        return int((self.db.execute(query, (UPGRADE,)).fetchone() or [0])[0])

    def _read_format(self) -> int:
        if self.db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            cause = "it is empty, or another program's"
            raise JournalDamage(phrase("journal-foreign", path=str(self.path), cause=cause))
        version: int = self.db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise JournalError(
                f"{self.path} has format {version}, from a later Croupier. Upgrade to open it."
            )
        return version


def fault_of(error: Exception, path: Path, *, writing: bool) -> JournalFault:
    if not is_damage(error):
        return JournalFault(trouble(error, path, writing=writing))
    match getattr(error, "sqlite_errorcode", None):
        case None:  # only SQLite's own text is safe to show: the others may quote a concealed card
            return JournalDamage(phrase("journal-entry-damaged", path=str(path)))
        case sqlite3.SQLITE_NOTADB:
            return JournalDamage(phrase("journal-foreign", path=str(path), cause=str(error)))
    return JournalDamage(phrase("journal-unreadable", path=str(path), cause=str(error)))


def rule_out_the_disk(path: Path) -> None:
    """SQLite reports most failed reads as damage, so a plain read must tell which it was.

    Never for a table that is dealing: it is slow, and drops this process's locks on the file.
    """
    try:
        for name in (path, Path(f"{path.resolve()}-wal")):
            with suppress(FileNotFoundError), name.open("rb") as file:
                while file.read(1 << 20):
                    pass
    except OSError as error:
        raise fault_of(error, path, writing=False) from None


def _absence(path: Path) -> JournalError:
    found = obstacle(path, writing=False)
    if found and found.code != "file-missing":
        return JournalFault(found)
    return JournalError(f"There is no journal at {path}. Check the path.")
