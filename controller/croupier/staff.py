"""The people who may sign in and rule, and their PINs. Several tables may share one file."""

import hashlib
import hmac
import os
import sqlite3
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from croupier.errors import UserError
from croupier.files import open_database
from croupier.troubles import FileFault, is_damage, trouble
from croupier_core.deciding import Refused
from croupier_core.events.staff import StaffAction

StaffRole = Literal["dealer", "supervisor", "terminal", "manager", "surveillance"]
TABLE_ROLES: tuple[StaffRole, ...] = ("dealer", "supervisor")
OFFICE_ROLES: tuple[StaffRole, ...] = ("manager", "surveillance")
NAME_LENGTH_MAX = 64
PIN_LENGTHS = range(4, 17)
OFFICE_PIN_LENGTHS = range(8, 17)  # they reach every table, from anywhere on the network
SALT_BYTES, HASH_BYTES = 16, 64
CHANGES_KEPT = 10_000
# Once a table has the floor's staff, its own members are numbered clear of them.
OWN_NUMBERS_FROM = 9001

_PEOPLE = """CREATE TABLE IF NOT EXISTS staff (
    key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL,
    salt BLOB NOT NULL, pin BLOB NOT NULL, number INTEGER)"""
_CHANGES = """CREATE TABLE IF NOT EXISTS changes (
    stamp INTEGER PRIMARY KEY, action TEXT NOT NULL, name TEXT NOT NULL, role TEXT NOT NULL,
    author TEXT NOT NULL, office TEXT, command TEXT, reason TEXT NOT NULL)"""
# What an office has sent, which `croupier.table.floor_staff` keeps. A dismissal has no role.
_FROM_OFFICE = """CREATE TABLE IF NOT EXISTS from_office (
    key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT, number INTEGER NOT NULL,
    made INTEGER NOT NULL, had_pin INTEGER NOT NULL, changed_here INTEGER)"""
_POSITION = "CREATE TABLE IF NOT EXISTS office_position (position TEXT NOT NULL)"


@dataclass(frozen=True)
class Member:
    """A supervisor may also deal. A terminal is a seat's page, named as in `clients.terminals`."""

    name: str
    role: StaffRole
    number: int  # stands for the name on a keypad
    salt: bytes = field(repr=False)
    hashed_pin: bytes = field(repr=False)

    @property
    def stamp(self) -> str:
        """Changes whenever a PIN is set, and tells nothing about it."""
        return hashlib.sha256(self.salt).hexdigest()

    @property
    def has_pin(self) -> bool:
        """An office has none for somebody whom it has learnt of from the tables."""
        return bool(self.hashed_pin)


@dataclass(frozen=True)
class Author:
    """Who makes a change. It reaches a table from an `office`, or as a console's `command`."""

    name: str
    office: str | None = None
    command: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Change:
    """Its `stamp` is its time in microseconds, which never goes back within one file."""

    stamp: int
    action: StaffAction
    name: str
    role: StaffRole
    by: Author


class PinRefused(Refused):
    """`name` is None for a name that is not on the staff: it may be a PIN typed too early."""

    def __init__(self, name: str | None) -> None:
        super().__init__("wrong-pin")
        self.name = name


class ChangeRefused(UserError):
    """A page words `refused` in its own language. The command line adds the `hint`."""

    def __init__(self, key: str, hint: str = "", /, **args: str | int) -> None:
        self.refused = Refused(key, **args)
        super().__init__(f"{self.refused} {hint}".strip())


class Staff:
    """Opens the file for each call, so any thread may use it and changes apply at once.

    A change made `by` somebody is logged in the same commit, and tables journal it from there.
    Such a change never removes the last of the `keeper` role, who could undo it.
    """

    roles: ClassVar[tuple[StaffRole, ...]] = (*TABLE_ROLES, "terminal")
    keeper: ClassVar[StaffRole] = "supervisor"
    _schema: ClassVar[tuple[str, ...]] = (_FROM_OFFICE, _POSITION)

    def __init__(self, path: Path, *, patience: float = 2) -> None:
        self.path = path
        self._patience = patience

    def add(self, name: str, role: StaffRole, pin: str, by: Author | None = None) -> int:
        """Gives the new member's number."""
        name = check_staff_name(name)
        secret = salted(pin, self._checked(role))
        with self._writing() as db:
            if member_in(db, name):
                raise ChangeRefused("invalid/on-staff", "`croupier staff pin` changes a PIN.")
            member = Member(name, role, self._next_number(db), *secret)
            put_member(db, member)
            self._note(db, "add_staff", member, by)
            return member.number

    def set_pin(self, name: str, pin: str, by: Author | None = None) -> None:
        known = self.find(name)
        secret = salted(pin, known.role if known else "dealer")  # slow, so not under the lock
        with self._writing() as db:
            old = require_member(db, name)
            check_pin(pin, old.role)
            put_member(db, member := Member(old.name, old.role, old.number, *secret))
            self._note(db, "set_pin", member, by)

    def remove(self, name: str, by: Author | None = None) -> bool:
        """Gives whether the name was in this file, as only an office's may remove any other."""
        with self._writing() as db:
            member = require_member(db, name)
            self._require_successor(db, member, by)
            db.execute("DELETE FROM staff WHERE key = ?", (key_of(name),))
            self._note(db, "remove_staff", member, by)
            return True

    def members(self) -> list[Member]:
        with self._reading("staff") as db:
            return _members(db, "ORDER BY 3") if db else []

    def named(self, names: Iterable[str]) -> list[Member]:
        with self._reading("staff") as db:
            return [member for name in names if db and (member := member_in(db, name))]

    def find(self, who: str | int) -> Member | None:
        """By name, or by number."""
        with self._reading("staff") as db:
            return member_in(db, who) if db else None

    def verify(self, who: str | int, pin: str) -> Member:
        """Raises `PinRefused`. Takes some 30 ms, by design, whether or not `who` is anybody."""
        member = self.find(who)
        hashed = _hash(pin, member.salt if member else b"")
        if member is None or not hmac.compare_digest(hashed, member.hashed_pin):
            raise PinRefused(member.name if member else None)
        return member

    def changes(self, *, after: int = 0, limit: int = CHANGES_KEPT) -> list[Change]:
        """The oldest first."""
        query = "SELECT * FROM changes WHERE stamp > ? ORDER BY stamp LIMIT ?"
        return [_change(row) for row in self._select("changes", query, after, limit)]

    def latest_stamp(self) -> int:
        with self._reading("changes") as db:
            return latest_stamp(db) if db else 0

    def has_done(self, command: str) -> bool:
        return bool(self._select("changes", "SELECT 1 FROM changes WHERE command = ?", command))

    def changed_at(self) -> int | None:
        try:
            return self.path.stat().st_mtime_ns
        except OSError:
            return None

    def _checked(self, role: StaffRole) -> StaffRole:
        if role not in self.roles:
            raise ChangeRefused("invalid/staff-role", names=", ".join(self.roles))
        return role

    def _require_successor(self, db: sqlite3.Connection, member: Member, by: Author | None) -> None:
        (count,) = db.execute(
            "SELECT count(*) FROM staff WHERE role = ?", (member.role,)
        ).fetchone()
        if by and member.role == self.keeper and count == 1:
            raise ChangeRefused(f"forbidden/last-{self.keeper}")

    def _next_number(self, db: sqlite3.Connection) -> int:
        (highest,) = db.execute("SELECT coalesce(max(number), 0) FROM staff").fetchone()
        on_a_floor = db.execute("SELECT 1 FROM from_office").fetchone()
        return int(max(highest + 1, OWN_NUMBERS_FROM if on_a_floor else 1))

    def _note(
        self, db: sqlite3.Connection, action: StaffAction, member: Member, by: Author | None
    ) -> None:
        if member.role != "terminal":
            mark = "UPDATE from_office SET changed_here = ? WHERE key = ?"
            db.execute(mark, (microseconds(), key_of(member.name)))
        if by:
            log_change(db, action, member.name, member.role, by)

    def _select(self, table: str, query: str, *values: object) -> list[Any]:
        with self._reading(table) as db:
            return db.execute(query, values).fetchall() if db else []

    @contextmanager
    def _reading(self, table: str) -> Iterator[sqlite3.Connection | None]:
        """Gives None if the file lacks that table.

        It writes nothing, so that a read-only file or a full disk keeps nobody from ruling.
        """
        with self._explained(writing=False):
            if not self.path.exists():
                yield None
                return
            with closing(open_database(self.path, timeout=self._patience)) as db:
                db.execute("BEGIN")
                yield db if _columns(db, table) else None

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._explained(writing=True):
            if not self.path.exists():
                self.path.touch(mode=0o600)
            with closing(open_database(self.path, timeout=self._patience)) as db, db:
                db.execute("PRAGMA synchronous = EXTRA")  # or a power cut could undo a dismissal
                db.execute("BEGIN IMMEDIATE")
                db.execute(_PEOPLE)
                _give_numbers(db)
                for statement in (_CHANGES, *self._schema):
                    db.execute(statement)
                yield db
                db.execute(
                    "DELETE FROM changes WHERE stamp <="
                    " (SELECT stamp FROM changes ORDER BY stamp DESC LIMIT 1 OFFSET ?)",
                    (CHANGES_KEPT,),
                )

    @contextmanager
    def _explained(self, *, writing: bool) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if not is_damage(error):
                raise FileFault(trouble(error, self.path, writing=writing)) from None
            raise UserError(
                f"{self.path} is damaged, or is not a staff file: {error}. Check staff.path. "
                "If that is right, move the file away, and add the staff again."
            ) from None


def check_staff_name(name: str) -> str:
    name = name.strip()
    if not (0 < len(name) <= NAME_LENGTH_MAX and name.isprintable()):
        raise ChangeRefused("invalid/staff-name", count=NAME_LENGTH_MAX)
    return name


def check_pin(pin: str, role: StaffRole = "dealer") -> str:
    lengths = OFFICE_PIN_LENGTHS if role in OFFICE_ROLES else PIN_LENGTHS
    if not (pin.isascii() and pin.isdigit() and len(pin) in lengths):
        raise ChangeRefused("invalid/new-pin", least=lengths[0], most=lengths[-1])
    return pin


def salted(pin: str, role: StaffRole = "dealer") -> tuple[bytes, bytes]:
    salt = os.urandom(SALT_BYTES)
    return salt, _hash(check_pin(pin, role), salt)


def key_of(name: str) -> str:
    """Two spellings with one key are one person."""
    folded = unicodedata.normalize("NFKC", name).strip().casefold()
    return folded.encode(errors="replace").decode()


def microseconds() -> int:
    return time.time_ns() // 1000


def member_in(db: sqlite3.Connection, who: str | int) -> Member | None:
    if isinstance(who, str):
        found = _members(db, "WHERE key = ?", key_of(who))
    else:
        found = _members(db, "WHERE {number} = ?", who) if 0 < who < 2**63 else []
    return found[0] if found else None


def require_member(db: sqlite3.Connection, name: str) -> Member:
    if member := member_in(db, name):
        return member
    raise ChangeRefused("invalid/not-on-staff", "`croupier staff list` shows who is.")


def put_member(db: sqlite3.Connection, member: Member) -> None:
    db.execute(
        "REPLACE INTO staff (key, name, role, number, salt, pin) VALUES (?, ?, ?, ?, ?, ?)",
        (key_of(member.name), *vars(member).values()),
    )


def latest_stamp(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(stamp), 0) FROM changes").fetchone()[0])


def log_change(
    db: sqlite3.Connection, action: StaffAction, name: str, role: str, by: Author
) -> int:
    """Gives its stamp."""
    stamp = max(microseconds(), latest_stamp(db) + 1)
    row = (stamp, action, name, role, *vars(by).values())
    db.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    return stamp


def _change(row: Any) -> Change:
    stamp, action, name, role, *author = row
    return Change(stamp, action, name, role, Author(*author))


def _members(db: sqlite3.Connection, clause: str, *values: object) -> list[Member]:
    number = "number" if "number" in _columns(db, "staff") else "rowid"
    query = f"SELECT name, role, {number}, salt, pin FROM staff {clause.format(number=number)}"
    return [Member(*row) for row in db.execute(query, values)]


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def _give_numbers(db: sqlite3.Connection) -> None:
    """The first release had none. Its count of wrong PINs is left in the file, unread."""
    if "number" not in _columns(db, "staff"):
        db.execute("ALTER TABLE staff ADD COLUMN number INTEGER")
        db.execute("UPDATE staff SET number = rowid")


def _hash(pin: str, salt: bytes) -> bytes:
    secret = pin.encode(errors="replace")
    return hashlib.scrypt(secret, salt=salt, n=2**14, r=8, p=1, dklen=HASH_BYTES)
