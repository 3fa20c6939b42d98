"""Finds a coup in the archive, and asks its table for the timeline and the pictures."""

import asyncio
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from pydantic import Base64Bytes, BaseModel, TypeAdapter
from sqlalchemy import Connection

from croupier.display.floor import Fields
from croupier.history.replies import TimelineView
from croupier.office import review
from croupier.office.archive import lineages
from croupier.office.archive.access import Archive
from croupier.office.archive.rows import Kept
from croupier.office.days import Calendar
from croupier.office.tables import Tables
from croupier.office.web import queries
from croupier.office.web.controls import require_answering
from croupier.office.web.exchange import Query, answer, bad_request, not_found, understood
from croupier.office.web.views import record_view
from croupier.web.json_bodies import refusal
from croupier_core.deciding import TABLE_COMMANDS, Refused
from croupier_core.deciding.declaring import Ruling

RULINGS = (review.ANY, *(name for name, kind in TABLE_COMMANDS.items() if issubclass(kind, Ruling)))
PICTURE_PARTS_MAX = 120  # enough for the largest that a camera may give
REST_SECONDS = 0.03  # keeps within a table's limit on commands
NAMING = ("record", "table", "coup")


class _DecodedPart(BaseModel):
    jpeg: Base64Bytes
    more: bool


_TIMELINE, _PICTURE = TypeAdapter(TimelineView), TypeAdapter(_DecodedPart)


@dataclass(frozen=True)
class Subject:
    """A coup, or a record that concerns none, with what the archive has of it."""

    table: str
    coup: int | None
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
        subject = await self._subject(query)
        reply = await self._ask(subject, "timeline", skip=query.number("skip") or 0)
        timeline = understood(_TIMELINE, reply)
        if subject.records:
            await self._require_still_journalled(subject.records[-1])
        return answer(**vars(timeline))

    async def _picture(self, request: web.Request) -> web.Response:
        """Its hash comes from a timeline, and can name no other coup's picture."""
        query = Query(request, *NAMING, "sha256")
        subject, sha256, jpeg = await self._subject(query), query.text("sha256") or "", b""
        for _ in range(PICTURE_PARTS_MAX):
            reply = await self._ask(subject, "picture", sha256=sha256, skip=len(jpeg))
            part = understood(_PICTURE, reply)
            jpeg += part.jpeg
            if not part.more:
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
        return Subject(table, coup, records)

    async def _ask(self, subject: Subject, kind: str, **fields: Any) -> Fields:
        if subject.coup is None:
            raise not_found("invalid/no-such-coup")
        if any(each.lost_in for each in subject.records):
            raise refusal(web.HTTPGone, Refused("stale/lost-coup"))
        require_answering(self._tables, subject.table)
        return await self._tables.ask(subject.table, kind, coup=subject.coup, **fields)

    async def _require_still_journalled(self, kept: Kept) -> None:
        """A journal that goes back uses coup ids again, maybe before the archive has noticed."""
        record = kept.record
        page = await self._tables.ask(kept.table, "history", since=record.entry, at=record.at)
        if page.get("follows") is not True:
            raise refusal(web.HTTPGone, Refused("stale/lost-coup"))


def _of_record(db: Connection, record_id: int) -> Subject | None:
    if (kept := review.record(db, record_id)) is None:
        return None
    return Subject(kept.table, kept.record.coup, review.of_coup(db, kept) or [kept])
