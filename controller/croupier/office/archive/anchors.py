"""Each journal's anchors, kept where whoever can write that journal cannot reach them."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, insert, select, update

from croupier.office.archive.lineages import Lineage, note_break
from croupier.office.archive.schema import anchors, breaks, records
from croupier.office.days import now


@dataclass(frozen=True)
class Anchor:
    """The hash of `entry`, which vouches for every entry since the anchor at `after`."""

    id: int
    lineage: int
    after: int
    entry: int
    hash: str
    kept_at: str
    checked_at: str
    lost_in: int | None


def latest(db: Connection, lineage: int) -> Anchor | None:
    query = select(anchors).where(anchors.c.lineage == lineage, anchors.c.lost_in.is_(None))
    row = db.execute(query.order_by(anchors.c.entry.desc()).limit(1)).first()
    return Anchor(*row) if row else None


def due(db: Connection, lineage: int, count: int) -> list[Anchor]:
    """Those that have gone longest unchecked, and the latest, which any new chain would change."""
    query = select(anchors).where(anchors.c.lineage == lineage, anchors.c.lost_in.is_(None))
    found = {Anchor(*row) for row in db.execute(query.order_by(anchors.c.checked_at).limit(count))}
    return sorted(filter(None, {*found, latest(db, lineage)}), key=lambda anchor: anchor.entry)


def add(db: Connection, lineage: int, after: int, entry: int, digest: str) -> None:
    times = {"kept_at": now(), "checked_at": now()}
    db.execute(
        insert(anchors).values(lineage=lineage, after=after, entry=entry, hash=digest, **times)
    )


def take_back(db: Connection, lost_in: int, through: int) -> None:
    """The journal has those entries after all, so it must still fit what was first kept of them."""
    own = (anchors.c.lost_in == lost_in, anchors.c.entry <= through)
    db.execute(update(anchors).where(*own).values(lost_in=None))


def note_checked(db: Connection, lineage: Lineage, sound: list[Anchor], bad: list[Anchor]) -> None:
    ids = [anchor.id for anchor in sound]
    db.execute(update(anchors).where(anchors.c.id.in_(ids)).values(checked_at=now()))
    for anchor in bad:
        lost_in = note_rewriting(db, lineage, anchor)
        db.execute(update(anchors).where(anchors.c.id == anchor.id).values(lost_in=lost_in))


def note_altered(db: Connection, lineage: Lineage, last: Anchor | None, entry: int) -> None:
    """Entries that were already bad when they were first read have been told of as damage."""
    damage = select(records.c.id).where(
        records.c.lineage == lineage.id,
        records.c.entry.between(last.entry + 1 if last else 1, entry),
        records.c.type == "damage",
    )
    if db.scalar(damage.limit(1)) is None:
        note_rewriting(db, lineage, last)


def note_rewriting(db: Connection, lineage: Lineage, since: Anchor | None) -> int:
    """One rewriting shows in many ways, so any that was noticed since that anchor stands for it."""
    known = select(func.max(breaks.c.id)).where(
        breaks.c.lineage == lineage.id,
        breaks.c.cause == "rewritten",
        breaks.c.noticed_at >= (since.kept_at if since else ""),
    )
    return db.scalar(known) or note_break(db, lineage, "rewritten", lineage.journal)
