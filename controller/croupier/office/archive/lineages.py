"""How far each table's journal has been read, and each break in it."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from sqlalchemy import Connection, case, insert, select, update

from croupier.office.archive.schema import anchors, breaks, lineages, records
from croupier.office.days import now

# forked: the table took a new id, as after a restore. rewound: it lacks entries and did not.
# replaced: it is another journal altogether. rewritten: an anchor no longer fits.
Cause = Literal["forked", "rewound", "replaced", "rewritten"]


class Point(NamedTuple):
    """An entry and its time. Two forks share it only if they share all that came before."""

    entry: int
    at: str


START = Point(0, "")


@dataclass(frozen=True)
class Lineage:
    id: int
    table_id: str
    began: str
    journal: str
    current: bool
    through: int
    through_at: str
    furthest: int
    last_coup_at: str | None
    complete_at: str | None

    @property
    def point(self) -> Point:
        return Point(self.through, self.through_at)


class Overtaken(Exception):
    """Another office on the same archive has read those entries."""


def current(db: Connection, table: str) -> Lineage | None:
    query = select(lineages).where(lineages.c.table_id == table, lineages.c.current)
    return Lineage(*row) if (row := db.execute(query).first()) else None


def all_current(db: Connection) -> list[Lineage]:
    query = select(lineages).where(lineages.c.current).order_by(lineages.c.table_id)
    return [Lineage(*row) for row in db.execute(query)]


def take_up(db: Connection, table: str, journal: str, began: str) -> Lineage:
    """Makes that journal's lineage the table's current one, whether or not it is known."""
    if (before := current(db, table)) and before.began != began:  # or another office was first
        note_break(db, before, "replaced", journal)
    own, is_it = lineages.c.table_id == table, lineages.c.began == began
    db.execute(update(lineages).where(own).values(current=case((is_it, True), else_=False)))
    if known := current(db, table):
        return known
    new = Lineage(0, table, began, journal, True, *START, 0, None, None)
    columns = {name: value for name, value in vars(new).items() if name != "id"}
    return replace(new, id=db.scalars(insert(lineages).returning(lineages.c.id), columns).one())


def lock(db: Connection, lineage: Lineage) -> None:
    query = select(lineages).where(lineages.c.id == lineage.id).with_for_update()
    if (row := db.execute(query).first()) is None or Lineage(*row) != lineage:
        raise Overtaken


def save(db: Connection, lineage: Lineage) -> None:
    db.execute(update(lineages).where(lineages.c.id == lineage.id), vars(lineage))


def point_before(db: Connection, lineage: Lineage, entry: int, skip: int) -> Point:
    """That of an earlier record which the journal is thought to have."""
    query = (
        select(records.c.entry, records.c.at)
        .where(records.c.lineage == lineage.id, records.c.lost_in.is_(None))
        .where(records.c.entry < entry)
        .order_by(records.c.entry.desc())
    )
    return Point(*(db.execute(query.offset(skip).limit(1)).first() or START))


def go_back(db: Connection, lineage: Lineage, journal: str, shared: Point) -> Lineage:
    """Marks all that follows as lost. What the journal still has is unmarked as it is read."""
    lost_in = note_break(
        db, lineage, "rewound" if journal == lineage.journal else "forked", journal
    )
    for table in (records, anchors):
        own = (table.c.lineage == lineage.id, table.c.lost_in.is_(None))
        db.execute(update(table).where(*own, table.c.entry > shared.entry).values(lost_in=lost_in))
    last_coup = (
        select(records.c.at)
        .where(records.c.lineage == lineage.id, records.c.lost_in.is_(None))
        .where(records.c.type == "coup", records.c.first_at.is_(None))
        .order_by(records.c.entry.desc())
    )
    return replace(lineage, journal=journal, last_coup_at=db.scalar(last_coup.limit(1)))


def note_break(db: Connection, lineage: Lineage, cause: Cause, journal: str) -> int:
    new = insert(breaks).values(
        lineage=lineage.id, table_id=lineage.table_id, noticed_at=now(), cause=cause,
        old_journal=lineage.journal, new_journal=journal, complete_at=lineage.complete_at,
    )  # fmt: skip
    found: int = db.scalars(new.returning(breaks.c.id)).one()
    return found
