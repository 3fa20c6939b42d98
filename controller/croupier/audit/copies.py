"""Backs a journal up and brings it back. Neither ever overwrites a file."""

import os
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from croupier.audit import table_files
from croupier.audit.journal_view import JournalView
from croupier.errors import UserError
from croupier.files import new_file, open_database, sync_name
from croupier.journal import forks, mark
from croupier.journal.evidence import DISPUTED, evidence_folder
from croupier.journal.reading import fault_of
from croupier.journal.writing import lock
from croupier.troubles import explained

PAGES_PER_STEP = 4096
_COMPANIONS = ("", "-wal", "-shm", mark.SUFFIX)
_OF_THE_ORIGINAL = (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_CORRUPTFS)


def stamped(path: Path, label: str) -> Path:
    """A free name beside `path`, with the time in it."""
    stem = f"{path.stem}-{label}-{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    while (free := path.with_name(stem + path.suffix)).exists():
        stem += "-again"
    return free


def back_up(journal: JournalView, copy: Path, files: Sequence[table_files.Saved]) -> None:
    taken = UserError(f"{copy} already exists, and a backup never overwrites. Give another name.")
    if _in_use(copy):
        raise taken
    with _draft_of(journal, copy) as draft:
        with closing(open_database(draft)) as db, db:
            forks.note_as_copy(db)
            table_files.store(db, files)
        if _in_use(copy):
            raise taken
        _put_in_place(draft, copy)


def restore(backup: JournalView, journal: Path, *, replace: bool) -> tuple[str, Path | None]:
    """Gives the journal's new id, and where the one that it replaces was moved to."""
    journal, aside = journal.resolve(), None
    if journal == backup.path.resolve():
        raise UserError(f"{journal} is the backup itself. Give the path of the table's journal.")
    if journal.is_dir():
        raise UserError(f"{journal} is a folder. Move it, or correct journal.path.")
    with explained(journal), closing(lock(journal)):
        if _in_use(journal) and not replace:
            raise UserError(
                f"{journal} already exists. Add --replace to move it aside; nothing is deleted."
            )
        with _draft_of(backup, journal) as draft:
            with closing(open_database(draft)) as db, db:
                new_id = forks.take_new_id(db, "restored")
            if _in_use(journal):
                aside = _move_aside(journal)
            mark.mark_path(journal).unlink(missing_ok=True)
            _put_in_place(draft, journal)
    return new_id, aside


def copy_pictures(journal: Path, copy: Path) -> int:
    source, target = evidence_folder(journal), evidence_folder(copy)
    copied = 0
    # A picture can move to the folder of disputed ones meanwhile, so that is listed last.
    for folder in ("", DISPUTED):
        for picture in _pictures_in(source / folder):
            with explained(picture, writing=False):
                try:
                    content = picture.read_bytes()
                except FileNotFoundError:  # a running table has pruned it
                    continue
            twin = target / folder / picture.name
            with explained(twin):
                target.mkdir(mode=0o700, exist_ok=True)
                twin.parent.mkdir(exist_ok=True)
                if not twin.exists():
                    with new_file(twin) as file:
                        file.write(content)
            copied += 1
    return copied


def _pictures_in(folder: Path) -> list[Path]:
    """Not by `glob`, which takes a folder that it may not read for an empty one."""
    with explained(folder / "*.jpg", writing=False):
        return sorted(f for f in folder.iterdir() if f.suffix == ".jpg") if folder.exists() else []


def _in_use(path: Path) -> bool:
    return any(os.path.lexists(f"{path}{suffix}") for suffix in ("", "-wal"))


def _move_aside(journal: Path) -> Path:
    aside = stamped(journal, "replaced")
    for suffix in _COMPANIONS:
        with suppress(FileNotFoundError):
            Path(f"{journal}{suffix}").rename(f"{aside}{suffix}")
    with suppress(FileNotFoundError):
        evidence_folder(journal).rename(evidence_folder(aside))
    return aside


@contextmanager
def _draft_of(journal: JournalView, target: Path) -> Iterator[Path]:
    """A copy under another name, so that a crash cannot leave half a journal."""
    draft = target.with_name(f"{target.name}-{uuid.uuid4().hex[:8]}.partial")
    with explained(target):
        draft.touch(mode=0o600, exist_ok=False)
        try:
            with closing(open_database(draft)) as db:
                _copy(journal, db)
                db.execute("PRAGMA journal_mode = DELETE")  # one file, readable on any medium
            yield draft
        finally:
            for suffix in ("", "-journal", "-wal", "-shm"):
                Path(f"{draft}{suffix}").unlink(missing_ok=True)


def _copy(journal: JournalView, db: sqlite3.Connection) -> None:
    try:
        journal.db.backup(
            db,
            pages=PAGES_PER_STEP,
            progress=lambda _, left, total: journal.progress(total - left, total),
        )
    except sqlite3.Error as error:
        if error.sqlite_errorcode in _OF_THE_ORIGINAL:
            raise fault_of(error, journal.path, writing=False) from None
        raise
    journal.require_undisturbed()


def _put_in_place(draft: Path, target: Path) -> None:
    draft.rename(target)
    sync_name(target)
