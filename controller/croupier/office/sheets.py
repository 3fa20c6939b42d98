"""A report as text: for a spreadsheet, for a program, or for a terminal."""

import csv
import io
import json
from collections.abc import Iterator
from decimal import Decimal

from croupier.audit.columns import columns
from croupier.audit.sheets import as_text
from croupier.audit.wording import printable
from croupier.office.days import Calendar
from croupier.office.reports import COLUMNS, COUNTS, Report, Row

ALWAYS_SHOWN = ("coups", "staked", "returned", "win")


def as_json(report: Report) -> Iterator[str]:
    for row in report.rows:
        about = {"day": str(report.day.name), "currency": row.currency}
        yield json.dumps(
            {report.by: row.name, **row.figures, **about, "minor_digits": row.minor_digits}
        )


def as_csv(report: Report) -> str:
    """Money is in whole units, as 12.50. There is no row of totals, so columns can be summed."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["day", report.by, "currency", *COLUMNS[report.by]])
    for row in report.rows:
        about = (str(report.day.name), as_text(row.name or ""), as_text(row.currency))
        writer.writerow([*about, *(_figure(row, name) for name in COLUMNS[report.by])])
    return text.getvalue()


def as_lines(report: Report, calendar: Calendar) -> Iterator[str]:
    """Without the columns that are empty."""
    day, state = report.day, "closed" if report.closed else "still open"
    start, end = (f"{calendar.local(at):%Y-%m-%d %H:%M}" for at in (day.starts, day.ends))
    yield f"Gaming day {day.name}, from {start} to {end} {calendar.zone}: {state}."
    if not report.rows:
        yield "The archive has no play on that day."
        return
    shown = [
        name
        for name in COLUMNS[report.by]
        if name in ALWAYS_SHOWN or any(row.figures[name] for row in report.rows)
    ]
    heading = [name.replace("_", " ").capitalize() for name in (report.by, "currency", *shown)]
    named = [(row.name or "(nobody)", row) for row in report.rows]
    cells = [
        [printable(name), printable(row.currency), *(_figure(row, each) for each in shown)]
        for name, row in (*named, *(("All", total) for total in report.totals))
    ]
    yield ""
    yield from columns([heading, *([("" if c is None else c) for c in row] for row in cells)])
    for late in report.late:
        change = _units(late.change, late.minor_digits)
        yield printable(
            f"{late.table}, shoe {late.shoe}, number {late.number}, dealt on {late.dealt_on}, was "
            f"{'voided' if late.status == 'void' else 'corrected'} on {late.corrected_on}. "
            f"That changes the win by {change:+} {late.currency}."
        )


def cautions(report: Report, calendar: Calendar) -> Iterator[str]:
    for table, at in report.awaited.items():
        since = f"after {calendar.local(at):%Y-%m-%d %H:%M}" if at else "that is still being read"
        yield f"The report lacks any play at {table} {since}. Check that it and the office run."


def _figure(row: Row, name: str) -> Decimal | int | None:
    value = row.figures[name]
    return value if value is None or name in COUNTS else _units(value, row.minor_digits)


def _units(amount: int, minor_digits: int) -> Decimal:
    return Decimal(amount).scaleb(-minor_digits)
