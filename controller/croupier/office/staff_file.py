"""The office's staff file: everybody on the floor, and the latest version of each name.

It is apart from the archive, which can be deleted and read again from the tables.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from croupier.staff import (
    OFFICE_ROLES,
    TABLE_ROLES,
    Author,
    ChangeRefused,
    Member,
    Staff,
    StaffRole,
    check_staff_name,
    key_of,
    latest_stamp,
    log_change,
    member_in,
    microseconds,
    put_member,
    require_member,
    salted,
)
from croupier.staff_messages import NAMES_MAX, StaffEntry, StaffVersion
from croupier.table.floor_staff import TableStaffFile
from croupier_core.events.staff import StaffAction

COMMAND_LINE = Author("the command line")
RECOVERY = Author("the office")
FIRST_NUMBER = 101  # clear of those that a table gave out before it joined the floor
UPDATE_BYTES_MAX = 48_000  # a command may have 64 KiB
ENTRIES_MAX = 200

# `stamp` orders the versions for delivery. It is `made`, but for one recovered from a table.
_VERSIONS = """CREATE TABLE IF NOT EXISTS versions (
    key TEXT PRIMARY KEY, name TEXT NOT NULL, number INTEGER NOT NULL, made INTEGER NOT NULL,
    author TEXT NOT NULL, stamp INTEGER NOT NULL UNIQUE, for_tables INTEGER NOT NULL)"""
_UNSENT = """
SELECT stamp, versions.name, role, versions.number, made, author, salt, pin
FROM versions LEFT JOIN staff USING (key)
WHERE stamp > ? AND for_tables ORDER BY stamp LIMIT ?"""


@dataclass(frozen=True)
class Position:
    """A table has been sent every version `through` one stamp, as of the file's `latest`."""

    through: int = 0
    latest: int = 0

    def __str__(self) -> str:
        return f"{self.through}/{self.latest}" if self.latest else ""


@dataclass(frozen=True)
class Update:
    entries: tuple[StaffEntry, ...]
    position: Position


class OfficeStaffFile(Staff):
    """With no `by`, a change is the command line's, which may even remove the last manager."""

    roles = (*TABLE_ROLES, *OFFICE_ROLES)
    keeper = "manager"
    _schema = (_VERSIONS, "CREATE INDEX IF NOT EXISTS version_numbers ON versions (number)")

    def change_role(
        self, name: str, role: StaffRole, pin: str | None = None, by: Author | None = None
    ) -> None:
        """It takes a new PIN to move between the tables and the office, so none opens both."""
        self._checked(role)
        secret = salted(pin, role) if pin else None
        with self._writing() as db:
            old = require_member(db, name)
            if not secret and (old.role in OFFICE_ROLES) != (role in OFFICE_ROLES):
                raise ChangeRefused("invalid/role-needs-pin")
            if role != old.role:
                self._require_successor(db, old, by)
            member = Member(old.name, role, old.number, *secret or (old.salt, old.hashed_pin))
            if member != old:
                put_member(db, member)
                self._note(db, "change_role" if role != old.role else "set_pin", member, by)

    def remove(self, name: str, by: Author | None = None) -> bool:
        """Even a name that the office lacks, as a table may have it for its own."""
        name = check_staff_name(name)
        with self._writing() as db:
            if member := member_in(db, name):
                self._require_successor(db, member, by)
                db.execute("DELETE FROM staff WHERE key = ?", (key_of(name),))
            self._note(db, "remove_staff", member or Member(name, "dealer", 0, b"", b""), by)
            return member is not None

    def seed(self, table_staff_path: Path) -> None:
        """Does to a table's staff file what the running office would do through the broker."""
        table = TableStaffFile(table_staff_path)
        old = table.position()
        if (position := self.recognise(old)) is None:
            after, position = "", Position()
            while versions := table.versions(after):
                self.recover(versions)
                after = versions[-1].name
        while update := self.update_after(position):
            table.take(update.entries, old, str(update.position), "office")
            position, old = update.position, str(update.position)

    def recognise(self, text: str) -> Position | None:
        """None unless this file gave that position, and has lost nothing that it had then."""
        with suppress(ValueError, TypeError, OverflowError):
            position = Position(*map(int, text.split("/") if text else ()))
            known = "SELECT 1 FROM changes WHERE stamp = ?1 AND stamp >= ?2"
            if not text or self._select("changes", known, position.latest, position.through):
                return position
        return None

    def update_after(self, position: Position) -> Update | None:
        """The next that a table at that position lacks, and no more than fits in a command."""
        with self._reading("versions") as db:
            if not db or (latest := latest_stamp(db)) <= position.through:
                return None
            rows = db.execute(_UNSENT, (position.through, ENTRIES_MAX + 1)).fetchall()
        entries: list[StaffEntry] = []
        room, through = UPDATE_BYTES_MAX, position.through
        for stamp, *row in rows:
            entry = _entry(*row)
            room -= len(to_json(entry))
            if room < 0 or len(entries) == ENTRIES_MAX:
                return Update(tuple(entries), Position(through, latest))
            entries.append(entry)
            through = stamp
        return Update(tuple(entries), Position(latest, latest))

    def recover(self, versions: Sequence[StaffVersion]) -> int:
        """Takes up those that this file has lost, with no PINs. Gives how many there were."""
        with self._reading("versions") as db:
            if db and not any(_is_later(db, version) for version in versions):
                return 0
        with self._writing() as db:
            lost = [version for version in versions if _is_later(db, version)]
            for version in lost:
                self._recover(db, version)
            return len(lost)

    def _recover(self, db: sqlite3.Connection, version: StaffVersion) -> None:
        name, old = version.name, member_in(db, version.name)
        if not old and _made(db, name) and version.made > microseconds():
            # It came from a clock that was ahead, which must not outlast a dismissal.
            version = replace(version, role=None, made=version.made + 1)
        db.execute("DELETE FROM staff WHERE key = ?", (key_of(name),))
        member = Member(name, version.role or "dealer", version.number, b"", b"")
        if version.role and (not version.number or member_in(db, version.number)):
            member = replace(member, number=self._next_number(db))
        if version.role:
            put_member(db, member)
        self._record(db, "add_staff" if version.role else "remove_staff", member, RECOVERY)
        db.execute("UPDATE versions SET made = ? WHERE key = ?", (version.made, key_of(name)))

    def _next_number(self, db: sqlite3.Connection) -> int:
        """A dismissed member's is not used again."""
        (highest,) = db.execute("SELECT coalesce(max(number), 0) FROM versions").fetchone()
        return int(max(highest + 1, FIRST_NUMBER))

    def _note(
        self, db: sqlite3.Connection, action: StaffAction, member: Member, by: Author | None
    ) -> None:
        self._record(db, action, member, by or COMMAND_LINE)

    def _record(
        self, db: sqlite3.Connection, action: StaffAction, member: Member, by: Author
    ) -> None:
        key = key_of(member.name)
        stamp = log_change(db, action, member.name, member.role, by)
        known = "SELECT made, number, for_tables FROM versions WHERE key = ?"
        made, number, for_tables = db.execute(known, (key,)).fetchone() or (0, 0, False)
        if not made and db.execute("SELECT count(*) FROM versions").fetchone()[0] >= NAMES_MAX:
            raise ChangeRefused("not-now/staff-full", count=NAMES_MAX)
        # Tables hear of a manager only to remove one, who was dismissed or has left the tables.
        for_tables |= member.role in TABLE_ROLES or action == "remove_staff"
        row = (key, member.name, member.number or number, max(stamp, made + 1), by.name, stamp)
        db.execute("REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, for_tables))


def _entry(
    name: str, role: Any, number: int, made: int, author: str, salt: bytes, pin: bytes
) -> StaffEntry:
    if role not in TABLE_ROLES:
        return StaffEntry(name, None, number, made, author, None)
    secret = f"{salt.hex()}:{pin.hex()}" if pin else None
    return StaffEntry(name, role, number, made, author, secret)


def _made(db: sqlite3.Connection, name: str) -> int:
    row = db.execute("SELECT made FROM versions WHERE key = ?", (key_of(name),)).fetchone()
    return int(row[0]) if row else 0


def _is_later(db: sqlite3.Connection, version: StaffVersion) -> bool:
    return version.made > _made(db, version.name)
