"""The alarms without a broker, and a receiver for their webhook."""

import asyncio
import json
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from unittest.mock import patch

from standardwebhooks import Webhook

from croupier.display import floor as feeds
from croupier.display import heartbeats
from croupier.messages import Device, utc
from croupier.office.alarm_settings import AlarmsSection
from croupier.office.alarms import conditions
from croupier.office.alarms.register import Register
from croupier.office.alarms.service import Alarms
from croupier_core.phrases import phrase
from tests.end_to_end.floor import until

SECRET = "whsec_" + "QUJD" * 8
NO_SOURCE = SimpleNamespace(ask_for_snapshot=lambda table: None, fetch=lambda table, kinds: None)
LOST = Device.faulty("down", phrase("broker-lost", broker="mqtt://127.0.0.1:1883"))


class Lookout:
    """The real alarms on a bookkeeper's archive. Their tasks run only during these calls."""

    def __init__(self, bookkeeper, **settings):
        self._runner, self._tasks = asyncio.Runner(), []
        floor = feeds.Floor(self._runner.get_loop(), NO_SOURCE)
        floor.trouble = None
        self._tables = SimpleNamespace(floor=floor)
        self.alarms = Alarms(AlarmsSection(**settings), bookkeeper.archive, self._tables, {})

    def __enter__(self):
        self.run(self.alarms.start(self._launch))
        return self

    def __exit__(self, *_):
        self._runner.close()

    def _launch(self, work):
        if work.__name__ == "_keep_reading":  # `catches_up` says when
            work.close()
        else:
            self.starts(work)

    def starts(self, work):
        self._tasks.append(self._runner.get_loop().create_task(work))

    def run(self, work):
        return self._runner.run(work)

    def catches_up(self, table=None):
        """`table` is the tabletop whose clock it goes by. Gives the open alarms' codes."""
        if table:
            beat = {"at": utc(table.clock_offset + table.now)}
            self._tables.floor.hear("t1", "heartbeat", beat)
        self.run(self.alarms.catch_up())
        return sorted(alarm.code for alarm in self.alarms.open)

    def until(self, condition, what):
        return until(lambda: self.run(asyncio.sleep(0.02)) or condition(), what)


class WatchedFloor:
    """The rules about conditions, with tables that are only messages and a clock that we turn."""

    def __init__(self, **settings):
        self.now, self.beating, self.followers, self.archive_trouble = 0.0, set(), {}, None
        self._settings, self._stack = AlarmsSection(**settings), ExitStack()

    def __enter__(self):
        clock = SimpleNamespace(monotonic=lambda: self.now)
        for module in (conditions, feeds, heartbeats):
            self._stack.enter_context(patch.object(module, "time", clock))
        self._stack.enter_context(patch.object(conditions, "now", self._time))
        self._loop = self._stack.enter_context(asyncio.Runner()).get_loop()
        self.register, self.conditions = Register(None, has_webhook=False), None
        self.restart_office()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _time(self):
        return utc(1_800_000_000 + self.now)

    def restart_office(self):
        """With what the archive would give it, and nothing retained on the broker."""
        duties = self.conditions.duties if self.conditions else {}
        self.floor = feeds.Floor(self._loop, NO_SOURCE)
        self.floor.trouble = None
        self.conditions = conditions.Conditions(
            self._settings, self.register, self.floor, self.followers
        )
        self.conditions.duties |= duties

    def says(self, table, kind, **fields):
        fields = {"table": table, "journal": "j", "at": self._time(), **fields}
        self.floor.hear(table, kind, fields)

    def start(self, *tables):
        for table in tables:
            self.says(table, "status", state="online", devices={"shoe": {"state": "ok"}})
            self.says(table, "state", hold=None, closed=False)
        self.beating.update(tables)

    def wait(self, seconds):
        """Gives the open alarms' codes and tables."""
        for _ in range(seconds):
            self.now += 1
            for table in self.beating if self.floor.trouble is None else ():
                self.says(table, "heartbeat")
            self.conditions.check(self.archive_trouble)
        return sorted((alarm.code, alarm.table) for alarm in self.register.open.values())

    @property
    def raised(self):
        return [alarm.code for alarm in self.register.alarms.values()]


class Receiver:
    """It checks each call's signature. `answer` gives the status for a message, and may stall."""

    def __init__(self):
        self.calls, self.answer = [], lambda message: 204
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                Webhook(SECRET).verify(body, dict(self.headers))
                call = SimpleNamespace(
                    id=self.headers["webhook-id"], body=body, path=self.path, status=None,
                    at=time.monotonic(), **json.loads(body),
                )  # fmt: skip
                receiver.calls.append(call)
                call.status = receiver.answer(call)
                self.send_response(call.status)
                self.send_header("location", "/elsewhere")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a caller that has been killed
        url = f"http://127.0.0.1:{self._server.server_port}/hook"
        self.settings = {"url": url, "secret": SECRET}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def taken(self, change="raised"):
        """The codes of those that it accepted, once for each id."""
        wanted = (c for c in list(self.calls) if c.status == 204 and c.type == f"alarm.{change}")
        return sorted({call.id: call.data["code"] for call in wanted}.values())
