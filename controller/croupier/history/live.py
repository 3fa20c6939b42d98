"""The journal of a table that is dealing, as one of that table's own threads reads it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from croupier.audit.journal_view import JournalView
from croupier.journal.reading import JournalReader


class LiveJournal(JournalView):
    """It stays open, as a path that is opened again may no longer be the table's file."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.db.rollback()

    def reading(self) -> AbstractContextManager[None]:  # type: ignore[override]
        # Without reading the whole file on meeting damage, which would drop the table's locks.
        return JournalReader.reading(self)

    @contextmanager
    def as_it_stands(self) -> Iterator[None]:
        """Briefly, as the table's log cannot be emptied meanwhile."""
        with self.reading():
            self.db.execute("BEGIN")
            try:
                head = self.head()
                if head != (self.length, self.head_hash):
                    self.length, self.head_hash = head
                    for cached in ("checkpoints", "table"):
                        vars(self).pop(cached, None)
                yield
            finally:
                self.db.rollback()
