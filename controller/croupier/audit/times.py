"""Finds entries by the time on them, which need not rise with their number.

A clock can be set back, and then shows some times twice, or forward, and never shows others.
That can happen between any two entries, so each search reads the time of every one.
"""

from datetime import datetime, timedelta
from typing import NamedTuple, Self

from croupier.audit.journal_view import JournalView

SLACK = timedelta(seconds=1)  # between the two clocks, before one counts as having been set

_AROUND_OR_SET = """
SELECT this.id, this.at, next.at, next.mono_ms - this.mono_ms
FROM entries AS this LEFT JOIN entries AS next ON next.id = this.id + 1
WHERE next.id IS NULL OR next.at < this.at OR (this.at <= :at AND :at < next.at)
    OR next.mono_ms - this.mono_ms - (julianday(next.at) - julianday(this.at)) * 864e5 > :slack
ORDER BY this.id"""


class _Interval(NamedTuple):
    """From one entry to the next, by the wall clock. At least `elapsed` truly passed."""

    entry: int
    start: datetime
    end: datetime | None
    elapsed: timedelta

    @classmethod
    def of(cls, entry: int, start: str, end: str | None, mono_ms: int | None) -> Self:
        """The monotonic clock starts again at a boot, so it can only understate."""
        parse, elapsed = datetime.fromisoformat, timedelta(milliseconds=max(mono_ms or 0, 0))
        return cls(entry, parse(start), parse(end) if end else None, elapsed)

    def spans(self, moment: datetime) -> bool:
        return self.start <= moment and (self.end is None or moment < self.end)

    def may_have_shown(self, moment: datetime) -> bool:
        """If the clock was set meanwhile, nothing tells when, so both of its readings count."""
        if self.end is None:
            return moment == self.start
        before = timedelta() <= moment - self.start <= self.elapsed + SLACK
        after = timedelta() < self.end - moment <= self.elapsed
        set_back = self.end < self.start or self.end - self.start < self.elapsed - SLACK
        return (before or after) and (set_back or self.spans(moment))


def entries_at(journal: JournalView, at: str) -> list[int]:
    """The latest entry at each moment when the clock showed that time, in order.

    If it was skipped, or passed while the table was off, it is the entry before the last such gap.
    """
    moment = datetime.fromisoformat(at)
    with journal.reading():
        rows = journal.db.execute(_AROUND_OR_SET, {"at": at, "slack": SLACK.seconds * 1000})
        intervals = [_Interval.of(*row) for row in rows]
        shown = [each.entry for each in intervals if each.may_have_shown(moment)]
        return shown or [each.entry for each in intervals if each.spans(moment)][-1:]


def shoes_between(
    journal: JournalView, since: str | None, until: str | None
) -> tuple[int, int] | None:
    """The first and the last that an entry in the period may have touched."""
    query = "SELECT min(shoe), max(shoe) FROM entries WHERE at >= ? AND coalesce(at < ?, 1)"
    with journal.reading():
        first, last = journal.db.execute(query, (since or "", until)).fetchone()
    return None if first is None else (first - 1, last)  # an entry has the shoe that it led to
