"""Keeps a table from starting while another command has its devices."""

import sqlite3
from pathlib import Path

from croupier.errors import UserError
from croupier.journal.records import JournalError
from croupier.journal.writing import lock


class TableLock:
    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._held: sqlite3.Connection | None = None

    def take(self) -> bool:
        """False if the table is running.

        No lock file is made, as it might get the wrong owner. So a table that has never run can
        still start, and only asking again will tell.
        """
        try:
            if not self._held and Path(f"{self._journal.resolve()}.lock").exists():
                self._held = lock(self._journal)
        except JournalError:
            return False
        except (OSError, sqlite3.Error):
            raise UserError(
                f"Cannot tell whether {self._journal} is in use. Run this as the table's own user."
            ) from None
        return True

    def close(self) -> None:
        if self._held:
            self._held.close()
            self._held = None
