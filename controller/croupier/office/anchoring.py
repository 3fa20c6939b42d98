"""Fetches one table's anchors as its shoes end, and has the table work them out again in turn.

The shoe in play can have no anchor, so its records are read again after the table has been off.
"""

import asyncio
import random
import time

from croupier.office.archive import anchors
from croupier.office.archive.access import Archive
from croupier.office.archive.anchors import Anchor
from croupier.office.archive.keeping import Page, agrees
from croupier.office.archive.lineages import Lineage
from croupier.office.tables import TableRefused, Tables

ROUND_SECONDS = 300
ANCHORS_A_ROUND = 10
READ_AGAIN_MAX = 20_000  # entries, for a table whose shoes never end
REST_SECONDS = 0.05  # keeps within a table's limit on commands


class Anchoring:
    def __init__(self, table: str, tables: Tables, archive: Archive) -> None:
        self._table = table
        self._tables = tables
        self._archive = archive
        self._fetch = True
        self._next_round = 0.0
        self._in_doubt = 0  # the last entry that was read before the table may have been off

    def fetch_soon(self) -> None:
        self._fetch = True

    def check_soon(self, read_through: int) -> None:
        """A journal is most easily changed while its table is off."""
        self._next_round = 0.0
        self._in_doubt = max(self._in_doubt, read_through)

    async def keep_up(self, lineage: Lineage, read_through: int) -> None:
        if time.monotonic() >= self._next_round:
            await self._check(lineage)
            self._next_round = time.monotonic() + ROUND_SECONDS * random.uniform(0.5, 1)
        if self._in_doubt:
            await self._read_again(lineage, min(self._in_doubt, read_through))
        while self._fetch and not self._in_doubt:
            last = await self._archive.read(anchors.latest, lineage.id)
            after = last.entry if last else 0
            reply = await self._tables.ask(self._table, "anchor", after=after)
            if reply["journal"] != lineage.journal or (reply["entry"] or 0) > read_through:
                return  # the history must be read first
            if reply["entry"] is None:
                self._fetch = False
            else:
                found = (int(reply["entry"]), str(reply["hash"]))
                if reply.get("altered"):
                    await self._archive.write(anchors.note_altered, lineage, last, found[0])
                await self._archive.write(anchors.add, lineage.id, after, *found)
                await asyncio.sleep(REST_SECONDS)

    async def _read_again(self, lineage: Lineage, through: int) -> None:
        last = await self._archive.read(anchors.latest, lineage.id)
        since = max(last.entry if last else 0, through - READ_AGAIN_MAX)
        while since < through:
            await asyncio.sleep(REST_SECONDS)
            page = Page.of(await self._tables.ask(self._table, "history", since=since))
            if page.journal != lineage.journal or page.head.through <= since:
                return  # it has changed again, and the history must be read first
            end = min(page.head.through, through)
            if not await self._archive.read(agrees, lineage, since, end, page):
                await self._archive.write(anchors.note_rewriting, lineage, last)
                break
            since = end
        self._in_doubt = 0

    async def _check(self, lineage: Lineage) -> None:
        due = await self._archive.read(anchors.due, lineage.id, ANCHORS_A_ROUND)
        fits = {anchor: await self._fits(lineage, anchor) for anchor in due}
        sound, bad = ([each for each in due if fits[each] is wanted] for wanted in (True, False))
        if sound or bad:
            await self._archive.write(anchors.note_checked, lineage, sound, bad)
        self._fetch |= bool(bad)

    async def _fits(self, lineage: Lineage, anchor: Anchor) -> bool | None:
        """None if the table cannot say, as when an ended shoe has been dealt from again."""
        await asyncio.sleep(REST_SECONDS)
        try:
            reply = await self._tables.ask(
                self._table, "anchor", after=anchor.after, entry=anchor.entry
            )
        except TableRefused as refused:
            return False if refused.code == "journal-damaged" else None
        return reply["hash"] == anchor.hash if reply["journal"] == lineage.journal else None
