"""The people who may sign in and rule, and their PINs. Several tables may share one file."""

import hashlib
import hmac
import os
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from croupier.errors import UserError

StaffRole = Literal["dealer", "supervisor", "terminal"]
ATTEMPTS_MAX = 5
NAME_LENGTH_MAX = 64
PIN_LENGTHS = range(4, 17)

_SCHEMA = """
CREATE TABLE IF NOT EXISTS staff (
    key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL,
    salt BLOB NOT NULL, pin BLOB NOT NULL, failures INTEGER NOT NULL DEFAULT 0
)"""


@dataclass(frozen=True)
class Member:
    """A supervisor may also deal. A terminal is a seat's page, named as in `clients.terminals`."""

    name: str
    role: StaffRole
    locked: bool = False


class PinRefused(Exception):
    """`name` is None for a name that is not on the staff: it may be a PIN typed too early."""

    def __init__(self, name: str | None, *, locked: bool) -> None:
        super().__init__(
            "That PIN is locked after too many wrong tries. `croupier staff unlock` frees it."
            if locked
            else "Wrong name or PIN. Try again."
        )
        self.name = name
        self.locked = locked


class Staff:
    """Opens the file for each call, so any thread may use it and changes apply at once."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def add(self, name: str, role: StaffRole, pin: str) -> None:
        name = check_staff_name(name)
        with self._open() as db:
            try:
                row = (_key(name), name, role, *_salted(pin))
                db.execute("INSERT INTO staff VALUES (?, ?, ?, ?, ?, 0)", row)
            except sqlite3.IntegrityError:
                raise UserError(
                    f"{name} is already on the staff. `croupier staff pin` changes a PIN."
                ) from None

    def set_pin(self, name: str, pin: str) -> None:
        self._change(name, "UPDATE staff SET salt = ?, pin = ?, failures = 0", *_salted(pin))

    def unlock(self, name: str) -> None:
        self._change(name, "UPDATE staff SET failures = 0")

    def remove(self, name: str) -> None:
        self._change(name, "DELETE FROM staff")

    def members(self) -> list[Member]:
        if not self._path.exists():
            return []
        with self._open() as db:
            rows = db.execute("SELECT name, role, failures FROM staff ORDER BY rowid").fetchall()
        return [Member(name, role, failures >= ATTEMPTS_MAX) for name, role, failures in rows]

    def verify(self, name: str, pin: str) -> Member:
        """Raises `PinRefused`. Takes some 30 ms, by design."""
        with self._open() as db:
            # The try is counted before it is judged, so guesses made at once all count.
            db.execute("UPDATE staff SET failures = failures + 1 WHERE key = ?", (_key(name),))
            row = db.execute(
                "SELECT name, role, salt, pin, failures FROM staff WHERE key = ?", (_key(name),)
            ).fetchone()
        if row is None:
            _hash(pin, b"")  # takes as long as for a real name
            raise PinRefused(None, locked=False)
        known, role, salt, hashed, tries = row
        if not hmac.compare_digest(_hash(pin, salt), hashed) or tries > ATTEMPTS_MAX:
            raise PinRefused(known, locked=tries >= ATTEMPTS_MAX)
        self.unlock(name)
        return Member(known, role)

    def _change(self, name: str, statement: str, *values: bytes) -> None:
        with self._open() as db:
            if not db.execute(f"{statement} WHERE key = ?", (*values, _key(name))).rowcount:
                raise UserError(f"{name} is not on the staff. `croupier staff list` shows who is.")

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._path.exists():
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, timeout=2)) as db, db:
                db.execute(_SCHEMA)
                yield db
        except (OSError, sqlite3.Error) as error:
            raise UserError(
                f"Cannot use the staff file {self._path}: {error}. Check its path and permissions."
            ) from None


def check_staff_name(name: str) -> str:
    name = name.strip()
    if not (0 < len(name) <= NAME_LENGTH_MAX and name.isprintable()):
        raise UserError(f"A name is 1 to {NAME_LENGTH_MAX} printable characters.")
    return name


def check_pin(pin: str) -> str:
    if not (pin.isascii() and pin.isdigit() and len(pin) in PIN_LENGTHS):
        raise UserError("A PIN is 4 to 16 digits, so that a keypad can type it.")
    return pin


def _key(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).strip().casefold()
    return folded.encode(errors="replace").decode()


def _salted(pin: str) -> tuple[bytes, bytes]:
    salt = os.urandom(16)
    return salt, _hash(check_pin(pin), salt)


def _hash(pin: str, salt: bytes) -> bytes:
    return hashlib.scrypt(pin.encode(errors="replace"), salt=salt, n=2**14, r=8, p=1)
