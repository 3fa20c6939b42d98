"""The files that a table needs besides its journal, kept inside a backup."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from croupier.audit.journal_view import JournalView
from croupier.errors import UserError
from croupier.files import new_file
from croupier.settings import load_settings
from croupier.staff import Staff
from croupier.troubles import explained

Kind = Literal["table", "staff", "named"]


class Saved(NamedTuple):
    """`name` is relative to the table file's folder. The staff file goes where that file says."""

    kind: Kind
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


def gather(table_file: Path) -> tuple[list[Saved], list[str]]:
    """With those that it names in its own folder. Also gives why any had to be left out."""
    settings, folder = load_settings(table_file), table_file.resolve().parent
    inside = (p for p in settings.named_files if p.is_relative_to(folder) and ".." not in p.parts)
    wanted: list[tuple[Kind, str, Path]] = [
        ("table", table_file.name, table_file),
        *(("named", path.relative_to(folder).as_posix(), path) for path in inside),
        ("staff", settings.staff_path.name, settings.staff_path),
    ]
    files, troubles = [], []
    for kind, name, path in wanted:
        try:
            with explained(path, writing=False):
                if path.is_file() and path.stat().st_size:
                    content = _snapshot(path) if kind == "staff" else path.read_bytes()
                    files.append(Saved(kind, name, content))
        except UserError as error:
            troubles.append(f"{path} is left out. {error} Then back up again.")
    return files, troubles


def _snapshot(database: Path) -> bytes:
    Staff(database).members()  # it tells best what is wrong with the file
    with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as db:
        db.execute("SELECT count(*) FROM staff")
        return db.serialize()


def store(db: sqlite3.Connection, files: Sequence[Saved]) -> None:
    """With none, a copy of a backup keeps the ones that it has."""
    if files:
        db.execute("DROP TABLE IF EXISTS files")
        db.execute("CREATE TABLE files (kind TEXT, name TEXT, content BLOB)")
        db.executemany("INSERT INTO files VALUES (?, ?, ?)", files)


def saved_in(backup: JournalView) -> list[Saved]:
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
            make_folder_for(path, table_file)
            with new_file(path) as written:
                written.write(file.content)
            yield file, path


def make_folder_for(path: Path, table_file: Path) -> None:
    """Only inside the table's own, as any other may be on a disk that is not mounted."""
    if path.resolve().is_relative_to(table_file.resolve().parent) and table_file.exists():
        with suppress(OSError):  # writing the file then says why
            path.parent.mkdir(parents=True, exist_ok=True)
