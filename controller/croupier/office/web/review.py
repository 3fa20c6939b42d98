"""Finds a coup in the archive, and asks its table for the timeline and the pictures."""

import asyncio
from base64 import b64decode
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from sqlalchemy import Connection

from croupier.display.floor import Fields
from croupier.office import review
from croupier.office.archive import lineages
from croupier.office.archive.access import Archive
from croupier.office.archive.rows import Kept
from croupier.office.days import Calendar
from croupier.office.tables import Tables
from croupier.office.web import queries
from croupier.office.web.controls import require_answering
from croupier.office.web.exchange import Query, answer, bad_request, not_found
from croupier.office.web.views import record_view
from croupier.web.json_bodies import refusal
from croupier_core.commands import Management, Ruling
from croupier_core.deciding import Refused

_KINDS = (*Ruling.__subclasses__(), *Management.__subclasses__())
RULINGS = (review.ANY, *(kind.type for kind in _KINDS if hasattr(kind, "type")))
PICTURE_PARTS_MAX = 120  # enough for the largest that a camera may give
REST_SECONDS = 0.03  # keeps within a table's limit on commands
NAMING = ("record", "table", "coup")


@dataclass(frozen=True)
class Subject:
    """`journal` is the one in which `coup` means this coup. It is None if the table has lost it."""

    table: str
    coup: int | None
    journal: str | None
    records: list[Kept]


class Review:
    def __init__(self, archive: Archive, tables: Tables, calendar: Calendar) -> None:
        self._archive = archive
        self._tables = tables
        self._calendar = calendar

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/review", self._find),
            web.get("/api/review/choices", self._choices),
            web.get("/api/coup", self._coup),
            web.get("/api/coup/timeline", self._timeline),
            web.get("/api/coup/picture", self._picture),
        ]

    async def _choices(self, _: web.Request) -> web.Response:
        tables = [each.table_id for each in await self._archive.read(lineages.all_current)]
        dealers = await self._archive.read(queries.recent_dealers)
        return answer(tables=tables, dealers=dealers, rulings=RULINGS)

    async def _find(self, request: web.Request) -> web.Response:
        query = Query(request, "table", "dealer", "ruling", "since", "until", "before")
        since, until = (query.time(name, self._calendar.zone) for name in ("since", "until"))
        if since and until and until <= since:
            raise bad_request("invalid/period")
        search = review.Search(
            query.text("table"), query.text("dealer"), query.choice("ruling", RULINGS),
            since, until, query.number("before"),
        )  # fmt: skip
        found = await self._archive.read(review.find, search)
        return answer(
            found=[
                {"match": record_view(each.match), "records": list(map(record_view, each.records))}
                for each in found
            ],
            before=found[-1].match.id if len(found) == review.FOUND_MAX else None,
        )

    async def _coup(self, request: web.Request) -> web.Response:
        subject = await self._subject(Query(request, *NAMING))
        records = [record_view(each, bets=True) for each in subject.records]
        return answer(table=subject.table, coup=subject.coup, records=records)

    async def _timeline(self, request: web.Request) -> web.Response:
        query = Query(request, *NAMING, "skip")
        return answer(**await self._ask(query, "timeline", skip=query.number("skip") or 0))

    async def _picture(self, request: web.Request) -> web.Response:
        query = Query(request, *NAMING, "sha256")
        jpeg, sha256 = b"", query.text("sha256") or ""
        for _ in range(PICTURE_PARTS_MAX):
            reply = await self._ask(query, "picture", sha256=sha256, skip=len(jpeg))
            jpeg += b64decode(reply["jpeg"])
            if not reply.get("more"):
                break
            await asyncio.sleep(REST_SECONDS)
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def _subject(self, query: Query) -> Subject:
        """A record's coup, or one of the journal that a table has now."""
        record, table, coup = query.number("record"), query.text("table"), query.number("coup")
        if record is not None:
            if subject := await self._archive.read(_of_record, record):
                return subject
            raise not_found("invalid/no-record")
        if table is None or coup is None:
            raise bad_request("invalid/no-subject")
        if (feed := self._tables.feed(table)) is None:
            raise not_found("invalid/no-table", table=table)
        journal = feed.latest("state").get("journal")
        records = await self._archive.read(queries.of_live_coup, table, journal, coup)
        return Subject(table, coup, journal, records)

    async def _ask(self, query: Query, kind: str, **fields: Any) -> Fields:
        """Coup ids are used again after a restore, so another journal's answer is another coup."""
        subject = await self._subject(query)
        if subject.coup is None:
            raise not_found("invalid/no-such-coup")
        if subject.journal is None:
            raise refusal(web.HTTPGone, Refused("stale/lost-coup"))
        require_answering(self._tables, subject.table)
        reply = await self._tables.ask(subject.table, kind, coup=subject.coup, **fields)
        if reply.get("journal") != subject.journal:
            raise refusal(web.HTTPGone, Refused("stale/journal"))
        return reply


def _of_record(db: Connection, record_id: int) -> Subject | None:
    if (kept := review.record(db, record_id)) is None:
        return None
    lineage = lineages.current(db, kept.table)
    journal = lineage.journal if lineage and lineage.id == kept.lineage else None
    records = review.of_coup(db, kept) or [kept]
    return Subject(kept.table, kept.record.coup, None if kept.lost_in else journal, records)
