"""A gaming day's report. Money is in minor units, and no row adds two currencies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, func, select

from croupier.history.records import CoupRecord, CreditRecord
from croupier.office.archive import lineages, totals
from croupier.office.archive.rows import Kept, storable
from croupier.office.archive.schema import IS_CREDIT, records
from croupier.office.archive.schema import lineages as lineages_table
from croupier.office.archive.tally import THEORETICAL_SCALE, By, Figures, Key, Totals, win_of
from croupier.office.days import Calendar, Day, moment, now, seconds_between, spelled

BEHIND_SECONDS = 180
RETIRED = timedelta(days=30)  # a table that has been silent so long is no longer awaited

_PLAY = ("coups", "bets", "staked", "returned", "win", "theoretical_win", "commission")
_CASH = ("drop", "cash_outs", "credit_adjusted")
_CHIPS = ("fills", "credits", "chip_win")
_CONDUCT = ("coups_per_hour", "holds", "voids", "corrections")
_ASIDE = ("win_from_earlier_days", "win_changed_later", "lost_coups", "lost_win")
COLUMNS: Mapping[By, tuple[str, ...]] = {
    "table": (*_PLAY, *_CASH, "credit_outstanding", *_CHIPS, *_CONDUCT, *_ASIDE),
    "dealer": (*_PLAY, *_CASH, *_CONDUCT, *_ASIDE),
    "seat": (*_PLAY, *_CASH, "credit_outstanding", *_ASIDE),
    "wager": (*_PLAY, *_ASIDE),
    "hour": (*_PLAY, *_CASH, *_CHIPS, *_CONDUCT, *_ASIDE),
}
COUNTS = ("coups", "bets", "lost_coups", *_CONDUCT)  # every other column is money


@dataclass(frozen=True)
class Row:
    """`name` is None for the coups of no named dealer, and for a total."""

    name: str | None
    currency: str
    minor_digits: int
    figures: Mapping[str, int | None]


@dataclass(frozen=True)
class LateCorrection:
    """A revision made after its coup's day had ended. `change` is to the house's win."""

    id: int
    table: str
    coup: int
    shoe: int
    number: int
    status: str
    dealt_on: str
    corrected_on: str
    at: str
    change: int
    currency: str
    minor_digits: int


@dataclass(frozen=True)
class Report:
    """`awaited` has each table that may have more of this day, and when it was last read whole."""

    day: Day
    by: By
    closed: bool
    rows: list[Row]
    totals: list[Row]
    late: list[LateCorrection]
    awaited: Mapping[str, str | None]


def report(db: Connection, calendar: Calendar, day: Day, by: By) -> Report:
    return grouped(db, calendar, day, by)[by]


def grouped(db: Connection, calendar: Calendar, day: Day, *groupings: By) -> dict[By, Report]:
    """The same day in each of those ways. What they share is read once."""
    lost = totals.count(db, day, calendar, records.c.lost_in.is_not(None))
    credit = list(_credit_at_the_end(db, day))
    needed: set[By] = {"table", *groupings}
    found = {by: _figures(db, calendar, day, by, lost, credit) for by in needed}
    closed, late, awaited = now() >= day.ends, list(_late(db, calendar, day)), _awaited(db, day)
    return {
        by: Report(day, by, closed, _rows(found[by]), _sums(found["table"], by), late, awaited)
        for by in groupings
    }


def _sums(tables: Totals, by: By) -> list[Row]:
    """A coup has many seats and wagers, so their rows do not add up to the floor's coups."""
    sums: Totals = defaultdict(Counter)
    for key, figures in tables.items():
        sums[key._replace(by=by, name="")].update(figures)
    return _rows(sums)


def _figures(
    db: Connection, calendar: Calendar, day: Day, by: By, lost: Totals, credit: list[Kept]
) -> Totals:
    found: Totals = defaultdict(Counter, totals.of_day(db, day, by, calendar))
    for key, figures in lost.items():
        if key.by == by:
            found[key].update(lost_coups=figures["coups"], lost_win=_win(figures))
    for kept in credit if "credit_outstanding" in COLUMNS[by] else ():
        assert isinstance(kept.record, CreditRecord)
        for seat, amount in kept.record.seats.items():
            name = kept.table if by == "table" else storable(seat)
            key = Key(day, by, name, kept.currency, kept.minor_digits)
            found[key]["credit_outstanding"] += amount
    return found


def _win(figures: Figures) -> int:
    return figures["staked"] - figures["returned"]


def _rows(found: Totals) -> list[Row]:
    rows = []
    for key, figures in sorted(found.items()):
        hours = figures["paced_ms"] / 3_600_000
        derived = {
            "win": _win(figures),
            "theoretical_win": round(figures["theoretical"] / THEORETICAL_SCALE),
            "coups_per_hour": round(figures["paced_coups"] / hours) if hours else None,
        }
        shown = {name: derived.get(name, int(figures.get(name, 0))) for name in COLUMNS[key.by]}
        if any(shown.values()):  # or all that it had was voided
            rows.append(Row(key.name or None, key.currency, key.minor_digits, shown))
    return rows


def _credit_at_the_end(db: Connection, day: Day) -> Iterator[Kept]:
    """Each table's last word on its seats' credit, even if its clock has been set back."""
    own = records.alias()
    credits = select(own.c.id).where(own.c.table_id == lineages_table.c.table_id, IS_CREDIT)
    latest = credits.order_by(own.c.id.desc()).limit(1).scalar_subquery()
    in_time = credits.where(own.c.at < day.ends).order_by(own.c.at.desc(), own.c.id.desc())
    of_the_day = select(records.c.id).where(
        records.c.id == latest.correlate(lineages_table),
        records.c.at >= day.starts,
        records.c.at < day.ends,
    )
    either = func.coalesce(of_the_day.scalar_subquery(), in_time.limit(1).scalar_subquery())
    ids = db.scalars(select(either).where(lineages_table.c.current)).all()
    return map(Kept.of, db.execute(select(records).where(records.c.id.in_(ids))))


def _late(db: Connection, calendar: Calendar, day: Day) -> Iterator[LateCorrection]:
    """Those made on this day, and those made since to its coups."""
    revisions = totals.concerning(db, day, records.c.first_at.is_not(None))
    for kept in sorted(revisions, key=lambda each: (each.record.at, each.table)):
        coup, before = kept.record, kept.replaces
        if not (isinstance(coup, CoupRecord) and before and kept.first_at):
            continue
        dealt_on, corrected_on = (calendar.day_of(at).name for at in (kept.first_at, coup.at))
        if corrected_on > dealt_on:
            result = coup.result
            yield LateCorrection(
                kept.id, kept.table, result.coup, result.shoe, result.number, result.status,
                str(dealt_on), str(corrected_on), coup.at, win_of(coup) - win_of(before),
                kept.currency, kept.minor_digits,
            )  # fmt: skip


def _awaited(db: Connection, day: Day) -> dict[str, str | None]:
    retired = spelled(moment(day.starts) - RETIRED)

    def may_have_more(complete_at: str | None) -> bool:
        if complete_at is None:
            return True
        behind = now() >= day.ends or seconds_between(complete_at, now()) > BEHIND_SECONDS
        return behind and retired < complete_at < day.ends

    return {
        each.table_id: each.complete_at
        for each in lineages.all_current(db)
        if each.began < day.ends and may_have_more(each.complete_at)
    }
