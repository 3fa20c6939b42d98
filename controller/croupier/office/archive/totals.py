"""Each day's totals, kept up as records arrive, so that a report need not read every bet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from sqlalchemy import ColumnElement, Connection, Insert, and_, delete, insert, or_, select
from sqlalchemy.dialects import postgresql, sqlite

from croupier.office.archive.rows import Kept
from croupier.office.archive.schema import FIGURES, days, records, totals
from croupier.office.archive.tally import By, Key, Totals, tally
from croupier.office.days import Calendar, Day

ROWS_AT_A_TIME = 1000


def add(db: Connection, new: Sequence[Kept], calendar: Calendar) -> None:
    """Call it before those records are inserted."""
    change = tally(new, calendar)
    for day in {key.day for key in change}:
        if not _has_totals(db, day):
            _start_day(db, day, calendar)
    _add(db, change)


def of_day(db: Connection, day: Day, by: By, calendar: Calendar) -> Totals:
    if not _has_totals(db, day):  # the floor file has moved the day's start
        return {key: each for key, each in count(db, day, calendar).items() if key.by == by}
    rows = db.execute(select(totals).where(totals.c.day == day.name, totals.c.by == by)).all()
    return {Key(day, *row[1:5]): Counter(dict(zip(FIGURES, row[5:], strict=True))) for row in rows}


def count(db: Connection, day: Day, calendar: Calendar, *only: ColumnElement[bool]) -> Totals:
    """From the records themselves."""
    found = tally(concerning(db, day, *only), calendar)
    return {key: figures for key, figures in found.items() if key.day == day}


def concerning(db: Connection, day: Day, *only: ColumnElement[bool]) -> Iterator[Kept]:
    """The day's records, and later revisions of its coups."""
    times = (records.c.at, records.c.first_at)
    within = or_(*(and_(at >= day.starts, at < day.ends) for at in times))
    query = select(records).where(within, *only).execution_options(yield_per=ROWS_AT_A_TIME)
    with db.execute(query) as rows:
        yield from map(Kept.of, rows)


def _has_totals(db: Connection, day: Day) -> bool:
    bounds = db.execute(select(days.c.starts, days.c.ends).where(days.c.day == day.name)).first()
    return bounds == (day.starts, day.ends)


def _start_day(db: Connection, day: Day, calendar: Calendar) -> None:
    """Days that were totalled with another start would now miss records, so their totals go."""
    stale = or_(days.c.day == day.name, and_(days.c.starts < day.ends, days.c.ends > day.starts))
    db.execute(delete(totals).where(totals.c.day.in_(select(days.c.day).where(stale))))
    db.execute(delete(days).where(stale))
    db.execute(insert(days).values(day=day.name, starts=day.starts, ends=day.ends))
    _add(db, count(db, day, calendar))


def _add(db: Connection, change: Totals) -> None:
    rows = [
        key._asdict() | {"day": key.day.name} | {name: int(figures[name]) for name in FIGURES}
        for key, figures in change.items()
    ]
    if rows:
        db.execute(_upsert(db.dialect.name), rows)


@cache
def _upsert(dialect: str) -> Insert:
    new = sqlite.insert(totals) if dialect == "sqlite" else postgresql.insert(totals)
    sums = {name: totals.c[name] + new.excluded[name] for name in FIGURES}
    return new.on_conflict_do_update(index_elements=list(totals.primary_key), set_=sums)
