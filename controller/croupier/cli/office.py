"""`croupier office`"""

import atexit
import gc
import sys
from contextlib import closing
from datetime import date, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.run import say_running, start_logging
from croupier.cli.stopping import StopRequest
from croupier.errors import UserError

office = typer.Typer(help="Watch and run a whole floor, and report on it.", no_args_is_help=True)

FloorFile = Annotated[Path, typer.Argument(metavar="FLOOR.toml", help="The floor's settings.")]


class Grouping(StrEnum):
    table = "table"
    dealer = "dealer"
    seat = "seat"
    wager = "wager"
    hour = "hour"


@office.callback()
def collect_seldom() -> None:
    # A page of history or a report is many small objects and no cycles.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # a last collection would only delay the end


@office.command()
def run(
    floor: FloorFile,
    ready_file: Annotated[
        Path | None, typer.Option(help="Write the office's addresses here, as JSON, once it is up.")
    ] = None,
) -> None:
    """Run the office until it is stopped."""
    from croupier.listening import ServerThread
    from croupier.office.service import Office
    from croupier.office.settings import load_floor

    settings = load_floor(floor)
    start_logging()
    sys.setswitchinterval(0.001)  # or each query would wait 5 ms for any thread that is busy
    servers = ServerThread()
    running = Office(settings, servers.loop)
    try:
        servers.run(running.start())
        stop = StopRequest()
        say_running("The office", running.addresses, ready_file)
        stop.wait()
    finally:
        servers.wind_up(running.stop())
        servers.stop()


@office.command()
def report(
    floor: FloorFile,
    day: Annotated[
        str,
        typer.Option(metavar="DATE", help="The date on which it starts, or `yesterday`."),
    ] = "today",
    by: Annotated[Grouping, typer.Option(case_sensitive=False)] = Grouping.table,
    as_json: Annotated[bool, typer.Option("--json", help="A line of JSON for each row.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="For a spreadsheet.")] = False,
) -> None:
    """Print a gaming day from the archive, whether or not the office is running."""
    from croupier.office import reports, sheets
    from croupier.office.archive.database import Database
    from croupier.office.days import now
    from croupier.office.settings import load_floor

    if as_json and as_csv:
        raise UserError("Give --json or --csv, not both.")
    settings = load_floor(floor)
    calendar = settings.calendar
    wanted = calendar.day(_date(day, calendar.day_of(now()).name))
    with closing(Database(settings.archive.database)) as database:
        database.require_prepared()
        with database.reading() as db:
            found = reports.report(db, calendar, wanted, by.value)
    if as_csv:
        sys.stdout.buffer.write(sheets.as_csv(found).encode("utf-8-sig"))  # as spreadsheets expect
    else:
        for line in sheets.as_json(found) if as_json else sheets.as_lines(found, calendar):
            print(line)
    for caution in sheets.cautions(found, calendar):
        print(caution, file=sys.stderr)


def _date(text: str, today: date) -> date:
    from croupier.office.days import read_date

    named = {"today": today, "yesterday": today - timedelta(days=1)}
    try:
        return named.get(text.strip().lower()) or read_date(text)
    except ValueError as error:
        raise UserError(f"--day {error}") from None
