"""The floor file, the archive that it names, and the command that reports from it."""

import json
import sqlite3
import stat
from contextlib import closing
from datetime import date, time
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from croupier.office.archive.database import VERSION_TABLE
from croupier.office.archive.schema import metadata
from croupier.office.days import Calendar
from croupier.office.settings import load_floor
from croupier_sim.network.ports import free_port
from tests.audit.helpers import an_evening, croupier, refused, row, tamper
from tests.office.helpers import Bookkeeper

BROKER = '[mqtt]\nurl = "mqtt://127.0.0.1:1883"\n'


@pytest.fixture
def floor(tmp_path):
    def write(text="", broker=BROKER, encoding="utf-8"):
        (path := tmp_path / "floor.toml").write_text(broker + text, encoding)
        return path

    return write


def test_only_the_broker_is_required_and_paths_are_beside_the_file(floor, tmp_path):
    settings = load_floor(floor(encoding="utf-16"))
    assert settings.mqtt.brokers[0].username == "office"
    assert settings.archive.database.database == str(tmp_path / "floor.db")
    assert settings.calendar == Calendar(ZoneInfo("UTC"), time(6))


@pytest.mark.parametrize("typed", ['"18:30"', "18:30:00", '"6:30 PM"', '"18h30"', '" 1830"'])
def test_the_days_start_as_people_type_it(floor, typed):
    settings = load_floor(floor(f'[floor]\ntimezone = "asia/macau"\nday_starts = {typed}'))
    assert settings.calendar == Calendar(ZoneInfo("Asia/Macau"), time(18, 30))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[floor]\ntimezone = "Macau"', 'Did you mean "Asia/Macau"? (line 4)'),
        ('[floor]\ntimezone = "../../etc/passwd"', "is not a time zone"),
        ('[floor]\nday_starts = "24:00"', "must be a time of day"),
        ("[floor]\nday_starts = 6", "must be a time of day"),
        ('[floor]\ntime_zone = "UTC"', "Did you mean floor.timezone?"),
        ('username = "the office"', "user name that cannot be in a topic"),
        ('[archive]\nurl = "floor.db"', "sqlite:///floor.db"),
        ('[archive]\nurl = "sqlite://floor.db"', "sqlite:///floor.db"),
        ('[archive]\nurl = "mysql://office:hush@host/floor"', "postgresql://"),
        ('[archive]\nurl = "sqlite:///no/such/floor.db"', "no/such"),
    ],
)
def test_a_mistake_is_named(floor, text, said):
    error = refused("office", "run", floor(text))
    assert said in error
    assert "hush" not in error


def test_a_file_with_no_broker_or_no_file_is_named(floor, tmp_path):
    assert "[mqtt] is missing" in refused("office", "run", floor(broker=""))
    assert "needs mqtt.url" in refused("office", "run", floor(broker="[mqtt]"))
    assert "`croupier floor init` writes one" in refused("office", "run", tmp_path / "none.toml")


def test_a_server_that_is_down_is_named_without_its_password(floor):
    url = f"postgres://office:hush@127.0.0.1:{free_port()}/floor"
    error = refused("office", "report", floor(f'[archive]\nurl = "{url}"'))
    assert "Check the server, and archive.url" in error
    assert "hush" not in error


@pytest.mark.parametrize(
    ("day", "starts", "hours"),
    [("2027-03-27", "01:30", 24), ("2027-03-28", "01:30", 23), ("2027-10-31", "00:30", 25)],
)
def test_days_meet_exactly_where_summer_time_skips_or_repeats_their_start(day, starts, hours):
    calendar = Calendar(ZoneInfo("Europe/Paris"), time(2, 30))
    this = calendar.day(date.fromisoformat(day))
    assert this.starts == f"{day}T{starts}:00.000Z"
    assert calendar.day_of(this.starts) == this
    assert calendar.day_of(this.ends).starts == this.ends
    assert {calendar.day_of(hour) for hour in this.hours()} == {this}
    assert len(this.hours()) == hours


def test_the_migrations_give_the_schema(bookkeeper):
    with bookkeeper.database.reading() as db:
        context = MigrationContext.configure(db, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []


def test_another_file_is_never_taken_for_the_archive(floor, tabletop, tmp_path):
    table = tabletop()
    table.crash()
    journal = table.settings.journal_path
    (tmp_path / "notes.txt").write_text("Not a database, whatever else it may be.")
    for path, said in ((journal, "is not an office's"), (tmp_path / "notes.txt", "not a database")):
        before = path.read_bytes()
        assert said in refused("office", "run", floor(f'[archive]\nurl = "sqlite:///{path}"'))
        assert path.read_bytes() == before


@pytest.fixture
def evening(tabletop, floor, tmp_path):
    with Bookkeeper(tmp_path, "sqlite:///floor.db") as office:
        office.reads(an_evening(tabletop(betting="terminals")))
    return floor()


def test_the_archive_is_private_and_a_later_one_is_left_alone(evening):
    archive = evening.with_name("floor.db")
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    with closing(sqlite3.connect(archive)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    tamper(archive, f"UPDATE {VERSION_TABLE} SET version_num = '99'")
    for command in ("run", "report"):
        assert "from a later Croupier" in refused("office", command, evening)


@pytest.mark.parametrize("day", ["2027-01-15", "2027/1/15", "20270115"])
def test_the_report_as_json_csv_and_text(evening, day):
    def report(*options):
        ran = croupier("office", "report", evening, "--day", day, *options)
        assert ran.code == 0, ran
        return ran.out

    first = json.loads(report("--by", "Seat", "--json").splitlines()[0])
    assert {"seat": "seat-1", "coups": 3, "staked": 3200, "win": -4450}.items() <= first.items()
    assert report("--csv").splitlines()[1].startswith('"2027-01-15","t1","USD",3,4,35.00,76.50,')
    assert row(report(), "All")[:6] == ["USD", "3", "4", "35.00", "76.50", "-41.50"]


def test_a_report_needs_an_archive_and_a_date_that_means_one_thing(floor):
    assert "`croupier office run` makes it" in refused("office", "report", floor())
    assert not floor().with_name("floor.db").exists()
    for day in ("01/02/2027", "2027-02-30", "0001-01-01"):
        assert "with the year first" in refused("office", "report", floor(), "--day", day)
