"""Alarms in the archive, with what their rules remember."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json
from sqlalchemy import Connection, Insert, Table, delete, literal, select, tuple_
from sqlalchemy.dialects import postgresql, sqlite

from croupier.office.alarms.alarm import Alarm
from croupier.office.archive.schema import alarm_notes, alarms
from croupier.office.days import now

PAST_MAX = 100_000
NAMES_AT_A_TIME = 1000
Notes = dict[tuple[str, str], Any]  # by kind and name
_ALARM = TypeAdapter(Alarm)


def live(db: Connection) -> list[Alarm]:
    query = select(alarms.c.body).where(alarms.c.live).order_by(alarms.c.raised_at, alarms.c.id)
    return [_ALARM.validate_json(body) for body in db.scalars(query)]


def find(db: Connection, id: str) -> Alarm | None:
    body = db.scalar(select(alarms.c.body).where(alarms.c.id == id))
    return _ALARM.validate_json(body) if body else None


def finished(db: Connection, before: Alarm | None, count: int) -> list[Alarm]:
    """Those that are no longer live, the latest first."""
    query = select(alarms.c.body).where(~alarms.c.live)
    if before:
        place = tuple_(literal(before.raised_at), literal(before.id))
        query = query.where(tuple_(alarms.c.raised_at, alarms.c.id) < place)
    query = query.order_by(alarms.c.raised_at.desc(), alarms.c.id.desc()).limit(count)
    return [_ALARM.validate_json(body) for body in db.scalars(query)]


def was_raised(db: Connection, subject: str, since: str) -> bool:
    query = select(alarms.c.id).where(alarms.c.subject == subject, alarms.c.raised_at >= since)
    return db.scalar(query.limit(1)) is not None


def notes(db: Connection, kind: str, names: Collection[str] | None = None) -> dict[str, Any]:
    query = select(alarm_notes.c.name, alarm_notes.c.body).where(alarm_notes.c.kind == kind)
    wanted, step = list(names or ()), NAMES_AT_A_TIME
    parts = [wanted[start : start + step] for start in range(0, len(wanted), step)]
    queries = [query] if names is None else [query.where(alarm_notes.c.name.in_(p)) for p in parts]
    return {name: from_json(body) for each in queries for name, body in db.execute(each)}


def save(db: Connection, changed: Sequence[Alarm], noted: Mapping[tuple[str, str], Any]) -> None:
    """It may be repeated, as a commit that seemed to fail may have been made."""
    if changed:
        db.execute(_upsert(db.dialect.name, alarms), [_columns(alarm) for alarm in changed])
    if noted:
        at = now()
        rows = [
            {"kind": kind, "name": name, "noted_at": at, "body": to_json(note).decode()}
            for (kind, name), note in noted.items()
        ]
        db.execute(_upsert(db.dialect.name, alarm_notes), rows)


def prune(db: Connection, kinds: Collection[str], before: str) -> None:
    """Drops the oldest alarms, and those kinds of note if they have not changed since."""
    latest = select(alarms.c.id).where(~alarms.c.live).order_by(alarms.c.raised_at.desc())
    db.execute(delete(alarms).where(alarms.c.id.in_(latest.offset(PAST_MAX))))
    stale = (alarm_notes.c.kind.in_(kinds), alarm_notes.c.noted_at < before)
    db.execute(delete(alarm_notes).where(*stale))


def _columns(alarm: Alarm) -> dict[str, Any]:
    searched = {name: getattr(alarm, name) for name in ("id", "subject", "raised_at")}
    return searched | {"live": alarm.is_live, "body": to_json(alarm).decode()}


@cache
def _upsert(dialect: str, table: Table) -> Insert:
    new = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    rest = {each.name: new.excluded[each.name] for each in table.c if not each.primary_key}
    return new.on_conflict_do_update(index_elements=list(table.primary_key), set_=rest)
