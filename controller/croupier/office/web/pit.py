"""Adds to the live pit what the office knows, and the broker does not."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from sqlalchemy import Connection

from croupier.display.pit import Fields, Pit, Wait
from croupier.office.archive import lineages
from croupier.office.archive.access import Archive
from croupier.office.archive.database import ArchiveFault
from croupier.office.days import moment, now, spelled
from croupier.office.following import Follower
from croupier.office.reports import RETIRED
from croupier.office.web import queries

RECALL_SECONDS = 2
Began = dict[Wait, str]


class PitHistory:
    """Tables that are silent, waits that began unheard, and histories that cannot be read."""

    def __init__(self, pit: Pit, archive: Archive, followers: Mapping[str, Follower]) -> None:
        self._pit = pit
        self._archive = archive
        self._followers = followers
        self._began: dict[str, Began] = {}
        self._asked: dict[str, tuple[object, ...]] = {}

    async def run(self) -> None:
        while True:
            with suppress(ArchiveFault):  # the pit must outlast the archive
                await self._recall()
            for table, tile in self._pit.tiles.items():
                follower = self._followers.get(table)
                tile.recall(self._began.get(table, {}), follower.trouble if follower else None)
            await asyncio.sleep(RECALL_SECONDS)

    async def _recall(self) -> None:
        retired = spelled(moment(now()) - RETIRED)
        for lineage in await self._archive.read(lineages.all_current):
            table, alive_at = lineage.table_id, lineage.complete_at or lineage.through_at
            if table not in self._pit.tiles and alive_at < retired:
                continue
            tile = self._pit.tile(table)
            # The archive may itself be catching up, so it is asked again whenever it has more.
            waits = frozenset(tile.guessed)
            asked = (lineage.point, waits, tile.state is None)
            if not waits or self._asked.get(table) == asked:
                continue
            began: Began = {"offline": alive_at}
            if tile.state and waits != {"offline"}:
                began |= await self._archive.read(_began, table, waits, tile.state)
            self._began[table], self._asked[table] = began, asked


def _began(db: Connection, table: str, waits: frozenset[Wait], state: Fields) -> Began:
    found: dict[Wait, str | None] = {}
    match state:
        case {"hold": {"coup": int(coup), "code": str(code)}} if "held" in waits:
            found["held"] = queries.held_since(db, table, coup, code)
    if "unverified" in waits:
        without_camera = state.get("without_camera") is True
        found["unverified"] = queries.unverified_since(db, table, without_camera)
    return {wait: at for wait, at in found.items() if at}
