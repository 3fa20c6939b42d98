"""An office as a process, and its archive alone for tables that have no broker."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import date
from types import SimpleNamespace
from unittest.mock import patch

import tomlkit

from croupier.history.lookups import Lookups
from croupier.office import anchoring, following, reports
from croupier.office.archive.access import Archive
from croupier.office.archive.database import Database
from croupier.office.following import Follower
from croupier.office.settings import FloorSettings
from croupier.office.tables import TableRefused
from croupier.table.orders import read_order
from croupier_sim.processes.children import CROUPIER, Child, Reaper
from tests.audit.helpers import croupier
from tests.end_to_end.floor import until

LISTED = {"clients": {"offices": ["office"]}}  # a simulated table's `settings`


class RunningOffice:
    """`croupier office run`. Keyword arguments are sections of its floor file."""

    def __init__(self, folder, broker, **sections):
        self.folder, self.file = folder, folder / "floor.toml"
        self.sections = {"mqtt": {"url": broker}, "web": {"listen": "127.0.0.1:0"}} | sections
        self.process = None

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self._reaper = Reaper()
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._reaper.close()

    def start(self):
        self.file.write_text(tomlkit.dumps(self.sections))
        ready = self.folder / "ready.json"
        ready.unlink(missing_ok=True)
        command = [*CROUPIER, "office", "run", self.file, "--ready-file", ready]
        self.process = Child(command, self.folder / "office.log", self._reaper)
        until(lambda: ready.exists() or not self.process.running, "the office")
        assert self.process.running, self.log
        self.addresses = json.loads(ready.read_text())

    def kill(self):
        if self.process:
            self.process.kill()
        self.process = None

    @property
    def log(self):
        return (self.folder / "office.log").read_text()

    def report(self, by="table", *options):
        """`croupier office report --json`, as rows by name."""
        ran = croupier("office", "report", self.file, "--by", by, "--json", *options)
        assert ran.code == 0, ran.err
        return {row[by]: row for row in map(json.loads, ran.out.splitlines())}


def figures(report, *names):
    return {key: tuple(row[name] for name in names) for key, row in report.items()}


def eventually(check, *arguments, seconds=60):
    """Waits until the check's assertions hold, or else fails with them."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(AssertionError):
            return check(*arguments)
        time.sleep(0.1)
    return check(*arguments)


def look_up(table, kind, lookups=None, **fields):
    """A tabletop's reply to an office's lookup."""
    payload = json.dumps({"id": "q", "type": kind, **fields}).encode()
    order = read_order("office", ("office",), payload)
    if lookups is None:
        with closing(Lookups(table.settings, lambda: table.clock_offset + table.now)) as lookups:
            return look_up(table, kind, lookups, **fields)
    return json.loads(table.loop.envelope.seal(lookups.answer(order)))


@contextmanager
def without_rests():
    with patch.object(following, "REST_SECONDS", 0), patch.object(anchoring, "REST_SECONDS", 0):
        yield


class Bookkeeper:
    """The real follower and database, with a function call in place of the broker."""

    name = "office"

    def __init__(self, folder, url, **floor):
        document = {"mqtt": {"url": "mqtt://127.0.0.1"}, "archive": {"url": url}, "floor": floor}
        self.settings = FloorSettings.model_validate(document, context={"folder": folder})
        self.calendar = self.settings.calendar
        self.database = Database(self.settings.archive.database)
        self.archive = Archive(self.database)

    def __enter__(self):
        self.database.prepare()
        return self

    def __exit__(self, *_):
        self.archive.close()

    def reads(self, table, name="t1"):
        """As an office does that has just started. Gives any trouble that it has with the table."""
        with self.following(table, name) as catch_up:
            return catch_up()

    @contextmanager
    def following(self, table, name="t1"):
        """Gives a function that reads on, with neither the table nor the office restarted."""
        feed, self._table = SimpleNamespace(), table
        follower = Follower(name, feed, self, self.archive, self.calendar, asyncio.Semaphore())

        def catch_up():
            # In a thread, as a browser test's own loop may be running in this one.
            with without_rests(), ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, follower.catch_up()).result()
            return follower.trouble

        with closing(Lookups(table.settings, lambda: table.clock_offset + table.now)) as lookups:
            self._lookups = lookups
            yield catch_up

    async def ask(self, _, kind, **fields):
        reply = look_up(self._table, kind, self._lookups, **fields)
        if not reply["ok"]:
            raise TableRefused(reply["error"])
        return reply

    def query(self, work, *args):
        with self.database.reading() as db:
            return work(db, *args)

    def whole_report(self, by="table", day="2027-01-15"):
        """A tabletop's clock starts at 08:16:40 UTC on that day."""
        day = self.calendar.day(date.fromisoformat(day))
        return self.query(reports.report, self.calendar, day, by)

    def report(self, by="table", day="2027-01-15"):
        return {row.name: row.figures for row in self.whole_report(by, day).rows}
