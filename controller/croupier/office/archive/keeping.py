"""Stores a page of a table's history, with its totals and how far it goes, in one transaction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import TypeAdapter
from sqlalchemy import Connection, insert, select, update

from croupier.history.records import RECORDS, CoupRecord, Record
from croupier.history.replies import HistoryPage
from croupier.office.archive import anchors, lineages, totals
from croupier.office.archive.lineages import Lineage, Point
from croupier.office.archive.rows import Kept, adapter, storable
from croupier.office.archive.schema import records
from croupier.office.days import Calendar, moment, seconds_between

PAUSE_SECONDS = 600  # a longer wait between coups is not play, and so does not slow the pace
_PAGE = TypeAdapter(HistoryPage)


@dataclass(frozen=True)
class Page:
    """A reply to `history`."""

    journal: str
    at: str
    head: HistoryPage
    records: list[Record]

    @classmethod
    def of(cls, reply: dict[str, Any]) -> Self:
        """Raises `ValueError`. A later Croupier's new kinds of record are left out."""
        head = _PAGE.validate_python(reply)
        known = (each for each in head.records if str(each.get("type")) in RECORDS)
        found = [adapter(each["type"]).validate_python(each) for each in known]
        moment(at := str(reply.get("at")))
        return cls(str(reply.get("journal")), at, head, found)


def keep(
    db: Connection, lineage: Lineage, since: Point, page: Page, calendar: Calendar, *, broken: bool
) -> Lineage:
    """The page follows `since`. If the journal is `broken`, all beyond that is in doubt."""
    lineages.lock(db, lineage)
    if broken:
        lineage = lineages.go_back(db, lineage, page.journal, since)
    head, last_coup_at = page.head, lineage.last_coup_at
    new: list[Kept] = []
    again = _read_again(db, lineage, since, page)
    for record in page.records:
        dealer = record.dealer and storable(record.dealer)
        kept = Kept(
            lineage.table_id, record, dealer, storable(head.currency), head.minor_digits,
            lineage=lineage.id,
        )  # fmt: skip
        if isinstance(record, CoupRecord) and record.result.revision == 1:
            kept, last_coup_at = replace(kept, gap_ms=_gap_ms(last_coup_at, record.at)), record.at
        elif isinstance(record, CoupRecord):
            kept = _as_revision(kept, next(_earlier_revisions(db, kept, new), None))
        if (record.entry, record.position, record.at) not in again:
            new.append(kept)
    if new:
        totals.add(db, new, calendar)
        db.execute(insert(records), [kept.columns() for kept in new])
    lineage = replace(
        lineage,
        through=head.through,
        through_at=head.through_at,
        furthest=max(lineage.furthest, head.through),
        last_coup_at=last_coup_at,
        complete_at=lineage.complete_at if head.more else page.at,
    )
    lineages.save(db, lineage)
    return lineage


def agrees(db: Connection, lineage: Lineage, since: int, through: int, page: Page) -> bool:
    """Whether the page has the same records of those entries as were first read."""
    query = (
        select(records)
        .where(records.c.lineage == lineage.id, records.c.lost_in.is_(None))
        .where(records.c.entry.between(since + 1, through))
        .order_by(records.c.entry, records.c.position)
    )
    kept = [Kept.of(row).record for row in db.execute(query)]
    return kept == [record for record in page.records if record.entry <= through]


def _read_again(
    db: Connection, lineage: Lineage, since: Point, page: Page
) -> set[tuple[int, int, str]]:
    """The page's records that were marked as lost. The journal has them after all."""
    if since.entry >= lineage.furthest:
        return set()
    sent = {(each.entry, each.position, each.at) for each in page.records}
    query = select(*records.c["entry", "position", "at", "id", "lost_in"]).where(
        records.c.lineage == lineage.id, records.c.entry.between(since.entry + 1, page.head.through)
    )
    found = [row for row in db.execute(query.order_by(records.c.entry)) if row[:3] in sent]
    ids = [row.id for row in found]
    db.execute(update(records).where(records.c.id.in_(ids)).values(lost_in=None))
    for lost_in, entry in {row.lost_in: row.entry for row in found if row.lost_in}.items():
        anchors.take_back(db, lost_in, entry)
    return {(row.entry, row.position, row.at) for row in found}


def _gap_ms(earlier: str | None, at: str) -> int | None:
    seconds = seconds_between(earlier, at) if earlier else 0
    return round(seconds * 1000) if 0 < seconds <= PAUSE_SECONDS else None


def _earlier_revisions(db: Connection, kept: Kept, unsaved: list[Kept]) -> Iterator[Kept]:
    """The latest first."""
    record = kept.record
    yield from (e for e in unsaved[::-1] if (e.record.type, e.record.coup) == ("coup", record.coup))
    query = (
        select(records)
        .where(records.c.lineage == kept.lineage, records.c.coup == record.coup)
        .where(records.c.type == "coup", records.c.lost_in.is_(None))
        .where(records.c.entry < record.entry)
        .order_by(records.c.entry.desc(), records.c.position.desc())
    )
    yield from map(Kept.of, db.execute(query).all())


def _as_revision(kept: Kept, before: Kept | None) -> Kept:
    if before is None:  # its entry was damaged
        return kept
    assert isinstance(before.record, CoupRecord)
    first_at = before.first_at or before.record.at
    return replace(kept, dealer=before.dealer, first_at=first_at, replaces=before.record)
