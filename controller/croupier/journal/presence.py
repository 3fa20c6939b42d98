"""Notices that an open journal's files have gone. SQLite would go on committing to nowhere."""

import os
from contextlib import closing
from pathlib import Path

from croupier.journal.reading import JournalReader
from croupier.journal.records import JournalError


class Presence:
    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._paths = (str(journal), f"{journal.resolve()}-wal")
        self._files = list(map(os.stat, self._paths))

    def has(self, head: tuple[int, str]) -> bool:
        """Whether a start from these paths would find that head. Raises if it cannot tell."""
        try:
            files = list(map(os.stat, self._paths))
        except (FileNotFoundError, NotADirectoryError):
            return False
        if not all(map(os.path.samestat, self._files, files)):
            return False
        (main, log), (main_now, log_now) = self._files, files
        if main_now.st_size < main.st_size:
            return False
        # Another program's checkpoint may rightly empty the log.
        if log_now.st_size < log.st_size and (log_now.st_size or not self._reads_back(head)):
            return False
        self._files = files
        return True

    def _reads_back(self, head: tuple[int, str]) -> bool:
        try:
            with closing(JournalReader(self._journal)) as reader, reader.reading():
                return reader.head() == head
        except JournalError:
            return False
