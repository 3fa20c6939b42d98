"""The files that a table needs besides its journal, kept inside a backup."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from croupier.audit.archive import Archive
from croupier.errors import UserError
from croupier.files import new_file
from croupier.settings import load_settings


class Saved(NamedTuple):
    """`name` is relative to the table file's folder. The staff file goes where that file says."""

    kind: Literal["table", "staff", "named"]
    name: str
    content: bytes


def table_file_of(journal: Path) -> Path | None:
    """The one beside it that uses it, if there is just one."""
    found = []
    for candidate in journal.parent.glob("*.toml"):
        try:
            if load_settings(candidate).journal_path.resolve() == journal.resolve():
                found.append(candidate)
        except UserError:  # it is some other program's
            continue
    return found[0] if len(found) == 1 else None


def gather(table_file: Path) -> list[Saved]:
    """With the files that it names in its own folder, such as a code table."""
    settings, folder = load_settings(table_file), table_file.resolve().parent
    try:
        files = [Saved("table", table_file.name, table_file.read_bytes())]
        for path in settings.named_files:
            if path.is_relative_to(folder) and ".." not in path.parts and path.is_file():
                files.append(Saved("named", path.relative_to(folder).as_posix(), path.read_bytes()))
        if (staff := settings.staff_path).exists() and staff.stat().st_size:
            with closing(sqlite3.connect(f"{staff.resolve().as_uri()}?mode=ro", uri=True)) as db:
                files.append(Saved("staff", staff.name, db.serialize()))
    except (OSError, sqlite3.Error) as error:
        raise UserError(
            f"Cannot read the files of {table_file}: {error}. Check their permissions."
        ) from None
    return files


def store(db: sqlite3.Connection, files: Sequence[Saved]) -> None:
    db.execute("CREATE TABLE IF NOT EXISTS files (kind TEXT, name TEXT, content BLOB)")
    db.executemany("INSERT INTO files VALUES (?, ?, ?)", files)


def erase(db: sqlite3.Connection) -> None:
    """A journal must hold no PIN's hash and no password."""
    db.execute("PRAGMA secure_delete = ON")
    db.execute("DROP TABLE IF EXISTS files")


def saved_in(backup: Archive) -> list[Saved]:
    with backup.reading():
        if not backup.db.execute("SELECT 1 FROM sqlite_master WHERE name = 'files'").fetchone():
            return []
        files = list(map(Saved._make, backup.db.execute("SELECT * FROM files")))
    for name in (PurePosixPath(file.name.replace("\\", "/")) for file in files):
        if name.is_absolute() or ".." in name.parts or ":" in str(name):
            raise UserError(f"{backup.path} names a file outside the table's folder. Use another.")
    return files


def bring_back(files: Sequence[Saved], table_file: Path) -> Iterator[tuple[Saved, Path]]:
    """Writes only those that are missing, or dismissed staff would return. Gives each."""
    for file in sorted(files, key=lambda each: each.kind == "staff"):
        if file.kind == "staff":
            path = load_settings(table_file).staff_path
        else:
            path = table_file if file.kind == "table" else table_file.parent / file.name
        if not path.exists():
            if file.kind == "named":
                path.parent.mkdir(parents=True, exist_ok=True)
            with new_file(path) as written:
                written.write(file.content)
            yield file, path
