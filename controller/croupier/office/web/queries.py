"""What only the pages ask of the archive."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile

from sqlalchemy import ColumnElement, Connection, func, select

from croupier.history.records import CoupRecord, HoldRecord
from croupier.office import review
from croupier.office.archive import lineages, schema
from croupier.office.archive.anchors import Anchor
from croupier.office.archive.rows import Kept, storable
from croupier.office.archive.schema import anchors, breaks, records, totals

RECENT = timedelta(days=60)
NAMES_MAX = 5000
ANCHORS_MAX = 100
UNVERIFIED_COUPS_MAX = 500


def recent_dealers(db: Connection) -> list[str]:
    if (last_day := db.scalar(select(func.max(totals.c.day)))) is None:
        return []
    named = (totals.c.day >= last_day - RECENT, totals.c.by == "dealer", totals.c.name != "")
    query = select(totals.c.name).where(*named).distinct().order_by(totals.c.name)
    return list(db.scalars(query.limit(NAMES_MAX)))


def of_live_coup(db: Connection, table: str, journal: object, coup: int) -> list[Kept]:
    """The records of a coup of the journal that the table has now."""
    lineage = lineages.current(db, storable(table))
    if lineage is None or lineage.journal != journal:
        return []
    own = (records.c.lineage == lineage.id, records.c.coup == coup, records.c.lost_in.is_(None))
    row = db.execute(select(records).where(*own).limit(1)).first()
    return review.of_coup(db, Kept.of(row)) if row else []


def held_since(db: Connection, table: str, coup: int, code: str) -> str | None:
    """None unless the table's latest hold in the archive is that one."""
    for kept in _latest(db, table, 1, records.c.type == "hold"):
        if isinstance(hold := kept.record, HoldRecord) and (hold.coup, hold.code) == (coup, code):
            return hold.at
    return None


def unverified_since(db: Connection, table: str, without_camera: bool) -> str | None:
    """The ruling to play without the camera, or the first of the results that it did not check."""

    def is_unverified(kept: Kept) -> bool:
        return isinstance(kept.record, CoupRecord) and "camera" not in kept.record.result.checked_by

    finals = (records.c.type == "coup", records.c.code == "final")
    run = list(takewhile(is_unverified, _latest(db, table, UNVERIFIED_COUPS_MAX, *finals)))
    if without_camera:
        run += _latest(
            db, table, 1, records.c.type == "ruling", records.c.code == "play_without_camera"
        )
    return min((kept.record.at for kept in run), default=None)


@dataclass(frozen=True)
class Anchored:
    count: int
    latest: Anchor


def anchored(db: Connection) -> dict[int, Anchored]:
    """By lineage."""
    sums = (
        select(func.max(anchors.c.id).label("last"), func.count().label("held"))
        .where(anchors.c.lost_in.is_(None))
        .group_by(anchors.c.lineage)
        .subquery()
    )
    query = select(sums.c.held, anchors).join(sums, sums.c.last == anchors.c.id)
    return {row.lineage: Anchored(row[0], Anchor(*row[1:])) for row in db.execute(query)}


def latest_anchors(db: Connection, table: str) -> list[Anchor]:
    own = (schema.lineages.c.table_id == storable(table), schema.lineages.c.current)
    query = select(anchors).join(schema.lineages).where(*own, anchors.c.lost_in.is_(None))
    query = query.order_by(anchors.c.entry.desc()).limit(ANCHORS_MAX)
    return [Anchor(*row) for row in db.execute(query)]


def one_break(db: Connection, break_id: int) -> review.Break | None:
    row = db.execute(select(breaks).where(breaks.c.id == break_id)).first()
    return review.Break(*row) if row else None


def _latest(db: Connection, table: str, count: int, *only: ColumnElement[bool]) -> list[Kept]:
    query = select(records).where(records.c.table_id == table, records.c.lost_in.is_(None), *only)
    query = query.order_by(records.c.at.desc(), records.c.id.desc()).limit(count)
    return [Kept.of(row) for row in db.execute(query)]
