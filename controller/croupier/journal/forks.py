"""A journal that lacks some of what was published from it must not go on under the same id.

The `fork` table says that it is such a journal, until the table starts and records that.
"""

import sqlite3
import uuid
from typing import Literal, NamedTuple

Cause = Literal["restored", "rewound"]


class Fork(NamedTuple):
    parent: str
    entry: int
    cause: Cause
    is_copy: bool  # it still has the id of the journal that it was copied from


def note_as_copy(db: sqlite3.Connection) -> None:
    """So that a backup forks even if it is put in place by hand."""
    if pending_fork(db) is None:
        _note(db, "restored")
    db.execute("UPDATE fork SET is_copy = 1")


def take_new_id(db: sqlite3.Connection, cause: Cause) -> str:
    if pending_fork(db) is None:
        _note(db, cause)
    new_id = uuid.uuid4().hex
    # Its old messages stay for `catch_up`, but are not published again.
    sent = "(SELECT coalesce(max(id), 0) FROM messages)"
    db.execute(
        f"UPDATE journal SET id = ?, published = {sent}, last_frame = x'', heard_wall = 0",
        (new_id,),
    )
    db.execute("UPDATE fork SET id = ?, is_copy = 0", (new_id,))
    # It is no backup any longer, and a journal must hold no PIN's hash and no password.
    db.execute("PRAGMA secure_delete = ON")
    db.execute("DROP TABLE IF EXISTS files")
    return new_id


def pending_fork(db: sqlite3.Connection) -> Fork | None:
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'fork'").fetchone() is None:
        return None
    query = "SELECT parent, entry, cause, is_copy FROM fork JOIN journal USING (id)"
    row = db.execute(query).fetchone()
    return Fork(*row) if row else None


def note_as_recorded(db: sqlite3.Connection) -> None:
    db.execute("DROP TABLE fork")


def _note(db: sqlite3.Connection, cause: Cause) -> None:
    db.execute("DROP TABLE IF EXISTS fork")
    db.execute("CREATE TABLE fork (id TEXT, parent TEXT, entry INTEGER, cause TEXT, is_copy)")
    db.execute("INSERT INTO fork SELECT id, id, head, ?, 0 FROM journal", (cause,))
