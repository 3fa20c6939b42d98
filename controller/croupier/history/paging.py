"""Reads a journal's records a page at a time, going on from where the last page ended."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from croupier.audit.journal_view import JournalView, Played
from croupier.history.recording import records_of
from croupier.history.records import CoupRecord, CreditRecord, DamageRecord, Record
from croupier.journal.records import JournalDamage
from croupier.journal.replaying import Replay
from croupier_core.phrases import phrase

# So that a page takes a fraction of a second, and fits any broker's limit on a message.
ENTRIES_MAX = 2000
LINES_MAX = 2000
BOOKMARKS_MAX = 4


class Page(NamedTuple):
    records: list[Record]
    through: int


class Pager:
    def __init__(self, journal: JournalView) -> None:
        self._journal = journal
        self._bookmarks: dict[int, Replay] = {}  # by the last entry played

    def page(self, since: int) -> Page:
        """Raises `JournalDamage` only if no checkpoint follows the damage."""
        records: list[Record] = []
        through, lines = since, 0
        try:
            for played, replay in self._play(since):
                through, found = played.number, list(records_of(played))
                records += found
                lines += sum(map(_lines, found))
                full = lines >= LINES_MAX or through - since >= ENTRIES_MAX
                if full or through == self._journal.length:
                    self._bookmark(through, replay)
                    break
        except JournalDamage:
            if through == since:
                return self._past_damage(since)
        return Page(records, through)

    def _play(self, since: int) -> Iterator[tuple[Played, Replay]]:
        journal = self._journal
        if since == journal.length:
            return
        with journal.reading():
            start, replay = self._nearest(since)
            previous = journal.hash_of(start)
            for row in journal.rows(start + 1):
                if row.entry.hash(row.number, previous) != row.hash:
                    break
                previous, played = row.hash, Played.of(row, replay)
                if row.number > since:
                    yield played, replay
        raise JournalDamage(phrase("journal-entry-damaged", path=str(journal.path)))

    def _nearest(self, since: int) -> tuple[int, Replay]:
        """A bookmark is kept, or a second office would cost a shoe's replay at every coup."""
        starts = [*self._bookmarks]
        if since not in starts:
            starts += (each.number for each in self._journal.checkpoints)
        start = max(each for each in starts if each <= since)
        replay = self._bookmarks.get(start)
        return start, copy(replay) if replay else self._journal.replay_from(start)

    def _bookmark(self, entry: int, replay: Replay) -> None:
        self._bookmarks[entry] = replay
        if len(self._bookmarks) > BOOKMARKS_MAX:
            del self._bookmarks[next(iter(self._bookmarks))]

    def _past_damage(self, since: int) -> Page:
        """One bad entry must not keep every later shoe out of the office's reports."""
        later = next((each for each in self._journal.checkpoints if each.number > since), None)
        if later is None:
            raise JournalDamage(phrase("journal-entry-damaged", path=str(self._journal.path)))
        gap = DamageRecord(since + 1, 0, later.at, later.shoe, None, None, later.number)
        return Page([gap], later.number)


def _lines(record: Record) -> int:
    if isinstance(record, CoupRecord):
        return 5 + len(record.bets)
    return 1 + len(record.seats) // 4 if isinstance(record, CreditRecord) else 1
