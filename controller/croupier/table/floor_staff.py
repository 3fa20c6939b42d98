"""The floor's staff in a table's staff file, and the answers to the office that sends them."""

import logging
import secrets
import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from croupier.errors import UserError
from croupier.staff import (
    Author,
    Member,
    Staff,
    key_of,
    log_change,
    member_in,
    put_member,
)
from croupier.staff_messages import (
    NAMES_MAX,
    StaffDifference,
    StaffEntry,
    StaffStatus,
    StaffVersion,
    StaffVersions,
)
from croupier.table import service_commands
from croupier_core.deciding import Refused
from croupier_core.deciding.draft import require

log = logging.getLogger(__name__)
VERSIONS_AT_A_TIME = 500
DIFFERENCES_MAX = 100
_POSITION = "SELECT position FROM office_position"
_DIFFERENCES = """
SELECT name, 'removed' FROM from_office
WHERE role NOT NULL AND changed_here AND key NOT IN (SELECT key FROM staff)
UNION ALL SELECT name, kind FROM (
    SELECT here.name, CASE
        WHEN here.role = 'terminal' THEN iif(sent.role NOT NULL, 'terminal', NULL)
        WHEN sent.role IS NULL THEN 'own'
        WHEN sent.changed_here THEN 'changed'
        WHEN sent.number != here.number THEN 'number' END AS kind
    FROM staff AS here LEFT JOIN from_office AS sent USING (key)
) WHERE kind NOT NULL ORDER BY 1 LIMIT ?"""


class TableStaffFile(Staff):
    """It remembers the latest version of each name, so that no older one can take its place."""

    def position(self) -> str:
        rows = self._select("office_position", _POSITION)
        return str(rows[0][0]) if rows else ""

    def versions(self, after: str = "") -> tuple[StaffVersion, ...]:
        query = (
            "SELECT name, role, number, made FROM from_office WHERE key > ? ORDER BY key LIMIT ?"
        )
        rows = self._select("from_office", query, key_of(after), VERSIONS_AT_A_TIME)
        return tuple(StaffVersion(*row) for row in rows)

    def differences(self) -> tuple[StaffDifference, ...]:
        rows = self._select("from_office", _DIFFERENCES, DIFFERENCES_MAX)
        return tuple(StaffDifference(*row) for row in rows)

    def take(self, entries: Sequence[StaffEntry], old: str, new: str, office: str) -> None:
        """Moves from position `old` to `new`, unless a table that shares the file was quicker."""
        with self._writing() as db:
            (position,) = db.execute(_POSITION).fetchone() or ("",)
            if position != old:
                return
            for entry in entries:
                self._take(db, entry, Author(entry.by, office))
            (names,) = db.execute("SELECT count(*) FROM from_office").fetchone()
            require(names <= NAMES_MAX, "not-now/staff-full", count=NAMES_MAX)
            db.execute("DELETE FROM office_position")
            db.execute("INSERT INTO office_position VALUES (?)", (new,))

    def _take(self, db: sqlite3.Connection, entry: StaffEntry, by: Author) -> None:
        key, has_pin = key_of(entry.name), entry.secret is not None
        known = "SELECT made, had_pin, changed_here FROM from_office WHERE key = ?"
        made, had_pin, changed_here = db.execute(known, (key,)).fetchone() or (-1, False, None)
        if (entry.made, has_pin) <= (made, had_pin):
            return
        # A removal or a PIN at the table outranks what the office had done before it.
        outranked = bool(entry.role and changed_here and changed_here > entry.made)
        row = (key, entry.name, entry.role, entry.number, entry.made, has_pin)
        db.execute(
            "REPLACE INTO from_office VALUES (?, ?, ?, ?, ?, ?, ?)",
            (*row, changed_here if outranked else None),
        )
        old = member_in(db, entry.name)
        if old and old.role == "terminal":  # a seat must not stop because a person has its name
            return
        new = self._updated(db, old, replace(entry, secret=None) if outranked else entry)
        if new:
            put_member(db, new)
            if old and old.role != new.role:
                log_change(db, "change_role", new.name, new.role, by)
            if not old or old.salt != new.salt:
                log_change(db, "set_pin" if old else "add_staff", new.name, new.role, by)
        elif old:
            db.execute("DELETE FROM staff WHERE key = ?", (key,))
            log_change(db, "remove_staff", old.name, old.role, by)

    def _updated(
        self, db: sqlite3.Connection, old: Member | None, entry: StaffEntry
    ) -> Member | None:
        if entry.role and entry.secret:
            salt, hashed_pin = entry.salt_and_hash()
        elif entry.role and old:
            salt, hashed_pin = old.salt, old.hashed_pin
        else:
            return None
        number = entry.number
        if not number or member_in(db, number):  # whoever has it keeps it
            number = old.number if old else self._next_number(db)
        return Member(old.name if old else entry.name, entry.role, number, salt, hashed_pin)


class StaffUpdates:
    """For one thread, which is not the table's. That one journals the changes from the file."""

    def __init__(self, staff_path: Path) -> None:
        self._file = TableStaffFile(staff_path)
        self._tickets: dict[str, str] = {}  # by office
        self._trouble = ""

    def answer(
        self, client: str, asked: service_commands.StaffLookup
    ) -> StaffStatus | StaffVersions:
        """Raises `Refused`."""
        try:
            answer = self._answer(client, asked)
        except UserError as error:
            if str(error) != self._trouble:  # the office keeps asking
                log.error("%s", error)
            self._trouble = str(error)
            raise Refused("staff-file") from None
        self._trouble = ""
        return answer

    def _answer(
        self, client: str, asked: service_commands.StaffLookup
    ) -> StaffStatus | StaffVersions:
        match asked:
            case service_commands.ListStaffVersions(after):
                return StaffVersions(self._file.versions(after))
            case service_commands.UpdateStaff():
                # A file that was lost remembers no dismissal, so only this stops an old command.
                require(asked.ticket == self._tickets.get(client), "stale/ticket")
                self._file.take(asked.entries, asked.old_position, asked.position, client)
        ticket = self._tickets[client] = secrets.token_hex(8)
        return StaffStatus(ticket, self._file.position(), self._file.differences())
