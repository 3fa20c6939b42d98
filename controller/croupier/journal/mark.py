"""How far a journal has been published, kept beside it so that a journal that falls behind shows.

It is written after each commit and is not synced, so it can lag the journal but never lead it.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SUFFIX = ".mark"


class Mark(NamedTuple):
    journal: str
    entry: int

    def is_past(self, journal: str, length: int) -> bool:
        """Another id counts too: the commit that gave the journal that id may be what was lost."""
        return self.journal != journal or self.entry > length


def mark_path(journal: Path) -> Path:
    return Path(f"{journal.resolve()}{SUFFIX}")


def read_mark(path: Path) -> Mark | None:
    """None if there is none, or a power cut has left it unreadable."""
    try:
        name, entry = path.read_text("ascii").split()
        return Mark(name, int(entry))
    except (OSError, ValueError):
        return None


def write_mark(path: Path, mark: Mark) -> None:
    """In place and at one length, so that it needs no room on a full disk."""
    with suppress(OSError):  # the commit stands, and the next one tries again
        file = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            os.write(file, f"{mark.journal} {mark.entry:020}\n".encode())
        finally:
            os.close(file)
