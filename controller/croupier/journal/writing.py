"""The one writer of a journal. What `append` returns from is on disk."""

import logging
import sqlite3
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from croupier.files import open_database, sync_name
from croupier.journal import forks
from croupier.journal.mark import SUFFIX, Mark, mark_path, read_mark, write_mark
from croupier.journal.presence import Presence
from croupier.journal.reading import JournalReader, fault_of
from croupier.journal.records import (
    APPLICATION_ID,
    FORMAT,
    SCHEMA,
    Entry,
    Heard,
    JournalError,
    JournalFault,
    Reply,
)
from croupier.journal.upgrading import upgrade_entry
from croupier.troubles import explained, obstacle
from croupier_core.phrases import phrase

log = logging.getLogger(__name__)
LOCK_SUFFIX = ".lock"


class Journal(JournalReader):
    def __init__(self, path: Path, table_id: str) -> None:
        self.path, self._mark = path, mark_path(path)
        self._in_use = False
        require_writable(path)
        with ExitStack() as opened, self._writing():
            self._lock = opened.enter_context(closing(lock(path)))
            try:
                path.stat()
            except FileNotFoundError:
                _create(path, table_id)
            self._open(path, table_id, opened)
            opened.pop_all()

    def _open(self, path: Path, table_id: str, opened: ExitStack) -> None:
        wal = Path(f"{path.resolve()}-wal")
        had_log = wal.exists() and wal.stat().st_size > 0  # any reader may leave an empty one
        db = open_database(path, isolation_level=None, check_same_thread=False, timeout=1)
        opened.callback(db.close)
        super().__init__(path, db)
        db.execute("PRAGMA journal_mode = WAL")
        # A short log is soon being overwritten, which syncs faster than growing it.
        db.execute("PRAGMA wal_autocheckpoint = 250")
        with self.reading():
            self._head = self.head()
            self.fork = forks.pending_fork(db)
        if self.table_id != table_id:
            raise JournalError(
                f"{path} is the journal of table {self.table_id}. "
                f"Give table {table_id} its own journal.path."
            )
        self._presence = Presence(path)
        if self.format < FORMAT:
            self._upgrade()
        if self._is_behind(had_log):
            self.recover()  # one that is damaged must be left as it is
            with self._commit():
                self.id = forks.take_new_id(db, "rewound")
                self.fork = forks.pending_fork(db)
        write_mark(self._mark, Mark(self.id, self.length), lasting=True)
        query = "SELECT published, last_frame, heard_wall, heard_mono, heard_boot FROM journal"
        with self.reading():
            published, *heard = db.execute(query).fetchone()
        self.published: int = published
        self.heard = Heard(*heard)

    def _upgrade(self) -> None:
        with self.reading():
            entries = [upgrade_entry(self)] if self.length else []
        with self._commit():
            head = self._insert(entries)
            self.db.execute("ALTER TABLE journal ADD heard_boot TEXT NOT NULL DEFAULT ''")
            self.db.execute("ALTER TABLE journal ADD in_use INTEGER NOT NULL DEFAULT 0")
            self.db.execute("UPDATE journal SET head = ?, head_hash = ?", head)
            self.db.execute(f"PRAGMA user_version = {FORMAT}")
        self._head, self.format = head, FORMAT
        log.info("Journal: %s is now in format %d.", self.path, FORMAT)

    def _is_behind(self, had_log: bool) -> bool:
        mark = read_mark(self._mark)
        if mark and mark.is_past(self.id, self.length):
            return True
        if self.fork:
            return self.fork.is_copy
        with self.reading():
            never_closed = self.db.execute("SELECT in_use FROM journal").fetchone()[0]
        return bool(never_closed and not (had_log or mark))  # the main file has come alone

    def close(self) -> None:
        if self._in_use:
            with suppress(sqlite3.Error):  # its mark then tells whether it is whole
                self.db.execute("UPDATE journal SET in_use = 0")
        super().close()
        self._lock.close()

    @property
    def length(self) -> int:
        return self._head[0]

    def check(self) -> None:
        """Raises `JournalFault` if what was committed is no longer where a start would look."""
        with self._writing():
            present = self._presence.has(self._head)
        if not present:
            self._leave_mark()  # it may have gone with them
            raise JournalFault(phrase("journal-gone"))

    def append(
        self,
        entries: Sequence[Entry],
        replies: Sequence[Reply],
        heard: Heard,
        published: int,
        syncing: Callable[[], None] | None = None,
    ) -> None:
        """Commits all of it or, raising `JournalFault`, none. The first entry records any fork.

        `syncing` is called just before the wait for the disk.
        """
        self.check()
        with self._commit(syncing):
            head = self._insert(entries)
            if replies:
                self.db.executemany("REPLACE INTO replies VALUES (?, ?, ?, ?, ?)", replies)
            if entries and self.fork:
                forks.note_as_recorded(self.db)
            self.db.execute(
                "UPDATE journal SET head = ?, head_hash = ?, published = ?,"
                " last_frame = ?, heard_wall = ?, heard_mono = ?, heard_boot = ?, in_use = 1",
                (*head, published, *heard),
            )
        self._head, self.heard, self.published = head, heard, published
        if not self._in_use:  # so that the main file says so without its log
            self._in_use = True
            with suppress(sqlite3.Error):
                self.db.execute("PRAGMA wal_checkpoint")
        with suppress(OSError):  # the commit stands, and the next check says why
            self._presence.has(head)  # which notes how far the files have grown
        if entries:
            self.fork = None
            self._leave_mark()

    def _leave_mark(self) -> None:
        with suppress(OSError):  # a mark may lag, and the next commit tries again
            write_mark(self._mark, Mark(self.id, self.length))

    @contextmanager
    def _commit(self, syncing: Callable[[], None] | None = None) -> Iterator[None]:
        with self._writing():
            try:
                self.db.execute("BEGIN IMMEDIATE")
                yield
                if syncing:
                    syncing()
                self.db.commit()
            except sqlite3.Error:
                with suppress(sqlite3.Error):  # SQLite may have rolled back already
                    self.db.execute("ROLLBACK")
                raise

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise fault_of(error, self.path, writing=True) from None

    def _insert(self, entries: Sequence[Entry]) -> tuple[int, str]:
        """Gives the head that they lead to."""
        number, digest = self._head
        for e in entries:
            number += 1
            digest = e.hash(number, digest)
            self.db.execute(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (number, e.at, e.mono_ms, e.shoe, e.source, e.raw, e.events, e.checkpoint, digest),
            )
            self.db.executemany(
                "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?)",
                [(number, *message) for message in e.messages],
            )
        return number, digest

    def reply(self, client: str, command_id: str, since_shoe: int) -> Reply | None:
        query = "SELECT * FROM replies WHERE client = ? AND id = ? AND shoe >= ?"
        with self.reading():
            row = self.db.execute(query, (client, command_id, since_shoe)).fetchone()
        return Reply(*row) if row else None

    def forget_replies(self, before_shoe: int) -> None:
        with suppress(sqlite3.Error):  # they only take up room; the next shoe tries again
            self.db.execute("DELETE FROM replies WHERE shoe < ?", (before_shoe,))


def require_writable(path: Path) -> None:
    """Asked first, as SQLite opens what it cannot write, and leaves read-only files beside it."""
    found = obstacle(path, writing=True, beside=(LOCK_SUFFIX, SUFFIX))
    if found and found.code == "file-no-folder":
        raise JournalError(
            f"There is no folder {found.args['part']} for the journal. "
            "Make it, mount its disk, or correct journal.path."
        )
    if found:
        raise JournalFault(found)


def lock_path(journal: Path) -> Path:
    return Path(f"{journal.resolve()}{LOCK_SUFFIX}")


def lock(path: Path) -> sqlite3.Connection:
    """Held until closed or killed. SQLite's own locking works on every platform."""
    file = lock_path(path)
    with explained(file):
        if not file.exists():
            file.touch(mode=0o600)
        holder = sqlite3.connect(file, isolation_level=None, timeout=0.5, check_same_thread=False)
        try:
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            holder.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise JournalError(
                f"Another controller is using {path}, or `croupier calibrate` is learning a deck. "
                "Stop it first."
            ) from None
    return holder


def _create(path: Path, table_id: str) -> None:
    """Builds it under another name, so that a crash cannot leave half a journal."""
    if path.with_name(f"{path.name}-wal").exists():
        raise JournalError(
            f"{path} is missing, but its -wal file is there. Put the journal back, "
            "or remove that file to start a new one."
        )
    mark_path(path).unlink(missing_ok=True)
    draft = path.with_name(f"{path.name}-new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with closing(open_database(draft)) as db:
        db.executescript(
            f"PRAGMA journal_mode = OFF; BEGIN; PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT}; {SCHEMA}"
        )
        db.execute(
            "INSERT INTO journal VALUES (?, ?, 0, '', 0, x'', 0, 0, '', 0)",
            (uuid.uuid4().hex, table_id),
        )
        db.commit()
    draft.replace(path)
    sync_name(path)
