"""Reads one table's history into the archive, from wherever the archive has got to."""

import asyncio
import itertools
import logging

from croupier.display.floor import Fields, TableFeed
from croupier.history.records import DamageRecord, ShoeRecord
from croupier.office.anchoring import Anchoring
from croupier.office.archive import lineages
from croupier.office.archive.access import Archive
from croupier.office.archive.database import ArchiveFault
from croupier.office.archive.keeping import Page, keep
from croupier.office.archive.lineages import START, Lineage, Overtaken, Point
from croupier.office.days import Calendar, seconds_between
from croupier.office.polling import Poll
from croupier.office.tables import TableRefused, Tables, Unanswered

log = logging.getLogger(__name__)
POLL_SECONDS = 5  # a buy-in or a wrong PIN is in no public message
REST_SECONDS = 0.1  # between questions, so that a table has time for its cards
NOTE_SECONDS = 60  # how stale the archive's note of an idle table may grow
PAGES_AT_ONCE = 16  # on the whole floor, which bounds the memory that a rebuild takes
CAUSE_LENGTH_MAX = 200
SILENCES_MAX = 3
NOWHERE = Point(-1, "")  # which costs a table nothing to answer


class Follower:
    def __init__(
        self, table: str, feed: TableFeed, tables: Tables, archive: Archive, calendar: Calendar,
        turns: asyncio.Semaphore,
    ) -> None:  # fmt: skip
        self.table = table
        self.trouble: str | None = None  # why the table's history cannot be read, in English
        self._feed = feed
        self._tables = tables
        self._archive = archive
        self._calendar = calendar
        self._turns = turns
        self._anchoring = Anchoring(table, tables, archive)
        self._lineage: Lineage | None = None  # as the archive has it
        self._point = START  # ahead of that, over entries that had no records
        self._silences = 0
        self._instance: object = None
        self._poll = Poll(POLL_SECONDS)

    def hear(self, kind: str, fields: Fields) -> None:
        if kind == "heartbeat" and fields.get("instance") != self._instance:
            self._instance = fields.get("instance")
            self._anchoring.check_soon(self._point.entry)
            self._poll.bring_forward()
        elif kind in ("result", "status") or (kind == "state" and fields.get("hold")):
            self._poll.bring_forward()

    async def run(self) -> None:
        while True:
            await self._poll.wait()
            if self._feed.may_be_asked:
                await self.catch_up()
                await asyncio.sleep(REST_SECONDS)

    async def catch_up(self) -> None:
        try:
            if self._silences:  # a table that never answers must not use up the others' turns
                await self._ask(NOWHERE)
            while await self._read_page():
                await asyncio.sleep(REST_SECONDS)
            if self._lineage:
                await self._anchoring.keep_up(self._lineage, self._point.entry)
        except Unanswered:
            self._silences += 1
            if self._silences >= SILENCES_MAX:
                self._note("It does not answer. Check its log, and the broker's access rules.")
        except (ArchiveFault, Overtaken):
            self._lineage = None  # a commit that seemed to fail may have been made
        except TableRefused as refused:
            self._note(refused.explained_to(self._tables.name))
        except Exception as error:  # one table's nonsense must not stop the others
            self._lineage = None
            cause = " ".join(str(error).split())[:CAUSE_LENGTH_MAX]
            self._note(f"Its reply cannot be understood: {type(error).__name__}, {cause}")
        else:
            self._note(None)

    async def _read_page(self) -> bool:
        """Gives whether there is more."""
        if self._lineage is None:
            self._follow(await self._archive.read(lineages.current, self.table))
        async with self._turns:
            lineage, since, page = self._lineage, self._point, await self._ask(self._point)
            if lineage is None or not _is_of(page, lineage):
                known = (self.table, page.journal, page.head.began)
                self._follow(await self._archive.write(lineages.take_up, *known))
                return True
            broken = page.journal != lineage.journal or not page.head.follows
            if not page.head.follows:
                since, page = await self._search(lineage)
            if broken or page.records or self._is_stale(lineage, page):
                self._lineage = await self._archive.write(
                    keep, lineage, since, page, self._calendar, broken=broken
                )
        self._point, self._silences = Point(page.head.through, page.head.through_at), 0
        if broken or any(isinstance(each, ShoeRecord | DamageRecord) for each in page.records):
            self._anchoring.fetch_soon()
        return page.head.more

    async def _search(self, lineage: Lineage) -> tuple[Point, Page]:
        """Goes back in doubling steps, to a point that the table's journal has."""
        point = self._point
        for step in itertools.count():
            point = await self._archive.read(
                lineages.point_before, lineage, point.entry, 2**step - 1
            )
            page = await self._ask(point)
            if not _is_of(page, lineage) or (point == START and not page.head.follows):
                break
            if page.head.follows:
                return point, page
        raise Unanswered  # the journal has changed again meanwhile

    async def _ask(self, point: Point) -> Page:
        return Page.of(
            await self._tables.ask(self.table, "history", since=point.entry, at=point.at)
        )

    def _follow(self, lineage: Lineage | None) -> None:
        if lineage and (self._point == START or self._lineage):  # it was out of our sight
            self._anchoring.check_soon(lineage.through)
        self._lineage, self._point = lineage, lineage.point if lineage else START
        self._anchoring.fetch_soon()

    def _is_stale(self, lineage: Lineage, page: Page) -> bool:
        """A report says which tables it may lack, so the archive notes that this one is whole."""
        if (noted := lineage.complete_at) is None:
            return True
        same_day = self._calendar.day_of(noted).has(page.at)
        return not same_day or abs(seconds_between(noted, page.at)) > NOTE_SECONDS

    def _note(self, trouble: str | None) -> None:
        if trouble and trouble != self.trouble:
            log.warning("The history of table %s cannot be read. %s", self.table, trouble)
        self.trouble = trouble


def _is_of(page: Page, lineage: Lineage) -> bool:
    return page.journal == lineage.journal or page.head.began == lineage.began
