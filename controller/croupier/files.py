"""Files that are written whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from croupier.errors import UserError


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Private to its owner. Never overwrites, and leaves nothing behind if the writing fails."""
    try:
        file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    except FileExistsError:
        raise UserError(f"{path} already exists. Give another name, or remove it.") from None
    except OSError as error:
        raise _unwritable(path, error) from None
    try:
        with file:
            yield file
    except BaseException as error:
        path.unlink()
        if isinstance(error, OSError):
            raise _unwritable(path, error) from None
        raise


def replace_file(path: Path, data: bytes, *, like: Path) -> None:
    """A power cut leaves the old file or the new one, with the owner and permissions of `like`."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        shutil.copymode(like, draft)
        if os.name == "posix" and os.geteuid() == 0:
            os.chown(draft, like.stat().st_uid, like.stat().st_gid)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _unwritable(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write {path}: {error.strerror}. Check the folder and its free space.")
