"""Answers an office's lookups from the journal, masked as the journal's tools mask it."""

import time
from base64 import b64encode
from collections.abc import Callable

from croupier.audit.secrecy import unsealed_through
from croupier.audit.timeline import Timeline, timeline
from croupier.audit.wording import printable
from croupier.history.live import LiveJournal
from croupier.history.paging import Pager
from croupier.history.replies import (
    AnchorView,
    HistoryPage,
    LineView,
    PicturePart,
    PictureView,
    TimelineView,
)
from croupier.journal.evidence import find_picture
from croupier.journal.records import JournalDamage, JournalFault
from croupier.messages import Refusal, utc
from croupier.settings import Settings
from croupier.table import service_commands
from croupier.table.floor_staff import StaffUpdates
from croupier.table.orders import Order, contained
from croupier.table.replies import reply
from croupier_core.deciding import Refused
from croupier_core.deciding.draft import require
from croupier_core.public.views import result_view

ANCHOR_ENTRIES_MAX = 5000
TIMELINE_LINES_MAX = 2000
PICTURE_BYTES_MAX = 300_000  # in one reply, as a broker hangs up on a message that is too large
FOLLOWING_SECONDS = 15  # an office that has not asked for so long is away


class Lookups:
    """For one thread."""

    def __init__(self, settings: Settings, wall: Callable[[], float] = time.time) -> None:
        self._table = settings.table
        self._wall = wall
        self._journal = LiveJournal(settings.journal_path)
        self._pager = Pager(self._journal)
        self._staff = StaffUpdates(settings.staff_path)
        self._unsealed = 0
        self._given: dict[str, tuple[float, int]] = {}  # each office's last page: when, and how far
        self._sending: tuple[int, str, bytes] | None = None  # a picture, with its coup and hash

    def close(self) -> None:
        self._journal.close()

    def is_awaited(self, length: int) -> bool:
        """Whether an office that is following the table has yet to be given so many entries."""
        lately = time.monotonic() - FOLLOWING_SECONDS
        return any(at > lately and through < length for at, through in self._given.values())

    def answer(self, order: Order) -> str:
        at, asked = utc(self._wall()), order.command  # a page has all that was done before `at`
        assert isinstance(asked, service_commands.Lookup)
        try:
            with contained(asked):
                if isinstance(asked, service_commands.StaffLookup):
                    return reply(order.id, at, **vars(self._staff.answer(order.client, asked)))
                if isinstance(found := self._read(asked), HistoryPage):
                    self._given[order.client] = (time.monotonic(), found.through)
                return reply(order.id, at, **vars(found))
        except Refused as refused:
            return reply(order.id, at, Refusal.of(refused))

    def _read(self, asked: service_commands.Lookup) -> object:
        try:
            with self._journal.as_it_stands():
                return self._find(asked)
        except JournalDamage:
            raise Refused("journal-damaged") from None
        except JournalFault as fault:
            raise Refused("busy/journal", fault=fault.phrase.code, **fault.phrase.args) from None

    def _find(self, asked: service_commands.Lookup) -> object:
        match asked:
            case service_commands.History(since, at):
                return self._history(since, at)
            case service_commands.Anchor(after, entry):
                return self._anchor(after, entry)
            case service_commands.Timeline(coup, skip):
                return _view(self._timeline(coup), max(skip, 0))
            case service_commands.Picture(coup, sha256, skip):
                return self._picture(coup, sha256, max(skip, 0))
        raise NotImplementedError(asked.type)

    def _history(self, since: int, at: str | None) -> HistoryPage:
        journal, money = self._journal, (self._table.currency, self._table.minor_digits)
        began = journal.time_of(1)
        if not (0 <= since <= journal.length and at in (None, journal.time_of(since))):
            return HistoryPage(began, False, 0, "", False, *money, ())
        found, through = self._pager.page(since)
        records = tuple({"type": each.type, **vars(each)} for each in found)
        more = through < journal.length
        return HistoryPage(began, True, through, journal.time_of(through), more, *money, records)

    def _anchor(self, after: int, entry: int | None) -> AnchorView:
        """A hash over the shoe in play could betray a card by trial."""
        journal = self._journal
        if (entry or after + ANCHOR_ENTRIES_MAX) > self._unsealed:
            self._unsealed = unsealed_through(journal)
        last = min(self._unsealed, after + ANCHOR_ENTRIES_MAX)
        if entry is None and last <= after:
            return AnchorView(None, None, altered=False)
        entry = last if entry is None else entry
        require(0 <= after < entry <= last, "not-now/no-anchor")
        digest = journal.hash_of(after)
        for row in journal.rows(after + 1):
            if row.number > entry:
                break
            digest = row.entry.hash(row.number, digest)
        return AnchorView(entry, digest, altered=digest != journal.hash_of(entry))

    def _timeline(self, coup: int) -> Timeline:
        require(1 <= coup <= self._journal.table.coups_opened, "invalid/no-such-coup")
        return timeline(self._journal, coup)

    def _picture(self, coup: int, sha256: str, skip: int) -> PicturePart:
        if not (skip and self._sending and self._sending[:2] == (coup, sha256)):
            shown = {each.sha256 for each in self._timeline(coup).pictures if not each.withheld}
            jpeg = find_picture(self._journal.path, coup, sha256) if sha256 in shown else None
            if jpeg is None:
                raise Refused("no-picture/kept")
            self._sending = (coup, sha256, jpeg)
        jpeg, end = self._sending[2], skip + PICTURE_BYTES_MAX
        return PicturePart(b64encode(jpeg[skip:end]).decode(), more=end < len(jpeg))


def _view(story: Timeline, skip: int) -> TimelineView:
    lines = story.lines[skip : skip + TIMELINE_LINES_MAX]
    return TimelineView(
        story.coup, story.shoe, story.number, story.sealed,
        tuple(map(result_view, story.results)),
        tuple(PictureView(*each) for each in story.pictures),
        tuple(LineView(e.entry, e.at, e.source, e.kind, printable(e.text)) for e in lines),
        more=skip + len(lines) < len(story.lines),
    )  # fmt: skip
