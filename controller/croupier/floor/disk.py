"""A floor's files. Each is private, and is written whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from croupier.errors import UserError
from croupier.files import replace_file, sync, sync_name
from croupier.journal.records import JournalError
from croupier.journal.writing import lock, lock_path
from croupier.troubles import explained


class Folder:
    """Names are relative to it. `made` lists the files that were not there before."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.made: list[str] = []

    @property
    def owner(self) -> str:
        try:
            return self.path.owner()
        except (KeyError, NotImplementedError):  # then only root or that very user can read it
            return "root"

    def read(self, name: str) -> bytes:
        """A missing file is empty, and so is one that a power cut caught."""
        with explained(file := self.path / name, writing=False):
            return file.read_bytes() if file.exists() else b""

    def text(self, name: str) -> str:
        return self.read(name).decode(errors="surrogateescape")

    def provide(self, name: str, content: Callable[[], str | bytes]) -> None:
        """Writes it only if it is missing."""
        if not self.read(name):
            self.write(name, content())

    def write(self, name: str, content: str | bytes, *, lasting: bool = False) -> None:
        """A new file is synced only if it must be `lasting`, as the next run can mend others."""
        data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
        file = self.path / name
        if before := self.read(name):
            if before != data:
                replace_file(file.resolve(), data, like=file)
            return
        draft = file.with_name(f"{file.name}.new")
        with explained(file):
            self._make(file.parent)
            draft.unlink(missing_ok=True)
            with open(draft, "xb", opener=lambda at, flags: os.open(at, flags, 0o600)) as written:
                written.write(data)
                if lasting:
                    written.flush()
                    sync(written.fileno())
            self.adopt(draft)
            draft.replace(file)
        if lasting:
            sync_name(file)
        self.made.append(name)

    def adopt(self, file: Path) -> None:
        """What root adds to somebody's floor is theirs, or their programs could not read it."""
        if os.name == "posix" and os.geteuid() == 0:
            owner = self.path.stat()
            os.chown(file, owner.st_uid, owner.st_gid)

    @contextmanager
    def locking(self, name: str) -> Iterator[None]:
        file = self.path / name
        self._make(file.parent)
        try:
            held = lock(file)
        except JournalError:
            raise self.busy() from None
        with closing(held):
            self.adopt(lock_path(file))
            yield

    def busy(self) -> UserError:
        return UserError(f"Another `croupier floor` is changing {self.path}. Run this one again.")

    def _make(self, folder: Path) -> None:
        if not folder.is_dir():
            if folder != self.path:
                self._make(folder.parent)
            try:
                folder.mkdir(0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise UserError(
                    f"Cannot make the folder {error.filename}: {error.strerror}. "
                    "Check the path, and that this user may write there."
                ) from None
            self.adopt(folder)
