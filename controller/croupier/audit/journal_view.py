"""One unchanging view of a journal, replayed from whichever checkpoint is nearest."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from croupier.journal.mark import Mark, mark_path, read_mark
from croupier.journal.reading import JournalReader, Row, rule_out_the_disk
from croupier.journal.records import Entry, JournalDamage, Step
from croupier.journal.replaying import Replay
from croupier_core.events import Event
from croupier_core.state import Table

Progress = Callable[[int, int], None]  # how much is done, and of how much


class Checkpoint(NamedTuple):
    number: int
    shoe: int
    at: str


BEGINNING = Checkpoint(0, 0, "")


class Played(NamedTuple):
    """An entry, and the table around each of its events. It holds concealed faces."""

    number: int
    entry: Entry
    before: Table
    steps: Sequence[Step]
    after: Table

    @classmethod
    def of(cls, row: Row, replay: Replay) -> Self:
        number, entry, before = row.number, row.entry, replay.table
        return cls(number, entry, before, replay.play(number, entry), replay.table)

    @property
    def events(self) -> list[Event]:
        return [step.event for step in self.steps]


def has_backlog(table: Table) -> bool:
    """Whether anything that the shoe has sent is waiting its turn."""
    return bool(table.waiting or table.queue)


class JournalView(JournalReader):
    """What a running table commits after this is opened stays out of sight."""

    def __init__(self, path: Path, progress: Progress = lambda done, total: None) -> None:
        self.mark: Mark | None = None
        with suppress(OSError):  # a reader may have been given the journal alone
            self.mark = read_mark(mark_path(path))  # first, or a running table would pass us
        super().__init__(path)
        self.progress = progress
        # SQLite's own complaint about bad UTF-8 would quote the entry.
        self.db.text_factory = lambda data: data.decode(errors="replace")
        with self.reading():
            self.db.execute("BEGIN")
            self.length, self.head_hash = self.head()
            self.format = self._read_format()  # the table may have upgraded it just now

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self.require_undisturbed()  # or whatever came of the reading is void

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            with super().reading():
                yield
        except JournalDamage:
            rule_out_the_disk(self.path)
            raise

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        query = (
            "SELECT id, shoe, at FROM entries INDEXED BY checkpoints"
            " WHERE checkpoint IS NOT NULL ORDER BY id"
        )
        with self.reading():
            return [BEGINNING, *map(Checkpoint._make, self.db.execute(query))]

    @cached_property
    def table(self) -> Table:
        """The table after the last entry."""
        start = self.checkpoints[-1].number
        with self.reading():
            replay = self.replay_from(start)
            for row in self.rows(start + 1, messages=False):
                replay.play(row.number, row.entry)
            return replay.table_to_go_on_from()

    def table_at(self, checkpoint: Checkpoint) -> Table:
        with self.reading():
            return self.replay_from(checkpoint.number).table

    def play(self, start: Checkpoint = BEGINNING) -> Iterator[Played]:
        """Streams the entries that follow a checkpoint."""
        with self.reading():
            replay = self.replay_from(start.number)
            for row in self.rows(start.number + 1):
                yield Played.of(row, replay)

    def skim(self, start: Checkpoint) -> Iterator[Played]:
        """As `play`, in far less time, for a reader of neither the ledger nor the messages.

        It leaves out `CARD_EVENTS`, and the entries that have no others.
        """
        with self.reading():
            replay = self.replay_from(start.number)
            for number, entry, _ in self.rows(start.number + 1, messages=False):
                before = replay.table
                if steps := replay.play(number, entry, card_events=False):
                    yield Played(number, entry, before, steps, replay.table)

    def start_of_shoe(self, shoe: int) -> Checkpoint:
        return self.checkpoints[self._position_of_shoe(shoe)]

    def before_shoe(self, shoe: int) -> Checkpoint:
        return self.checkpoints[max(self._position_of_shoe(shoe) - 1, 0)]

    def before_coup(self, coup: int) -> Checkpoint:
        """Early enough for all that led to the coup, cards that waited their turn included."""
        after = bisect_left(
            self.checkpoints, coup - 1, key=lambda each: self.table_at(each).coups_opened
        )
        earlier = reversed(self.checkpoints[:after])
        return next((each for each in earlier if not has_backlog(self.table_at(each))), BEGINNING)

    def table_after(self, number: int) -> Table:
        start = next(each for each in reversed(self.checkpoints) if each.number <= number)
        if start.number == number:
            return self.table_at(start)
        return next(played.after for played in self.play(start) if played.number >= number)

    def time_of(self, number: int) -> str:
        return self._column("at", number)

    def hash_of(self, number: int) -> str:
        return self._column("hash", number)

    def _position_of_shoe(self, shoe: int) -> int:
        return bisect_left(self.checkpoints, shoe, key=lambda checkpoint: checkpoint.shoe)

    def _column(self, name: str, number: int) -> str:
        with self.reading():
            row = self.db.execute(f"SELECT {name} FROM entries WHERE id = ?", (number,)).fetchone()
        return str(row[0]) if row else ""
