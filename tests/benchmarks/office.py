"""A real office on PostgreSQL and Mosquitto, with 1,000 tables that replay one real table's play.

It first reads a day of 10 million bets from them, and they then deal on at 30 s a coup.
Arguments: the tables, each one's earlier coups, and its further coups.
"""

import heapq
import json
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from statistics import median

import psutil
import psycopg

from croupier.office.days import now
from tests.benchmarks.harness import CROUPIER, Bench, percentile
from tests.benchmarks.recorded_table import BETS_A_COUP, COUP_SECONDS, OWN, Recording
from tests.office.helpers import RunningOffice
from tests.postgres import Postgres
from tests.tabletop import quick_pin_hash

TABLES, PAST, LIVE = 1000, 358, 12
GROUPINGS = ("table", "dealer", "seat", "wager")


class Replay:
    """Each table starts at its own moment within the first coup's time."""

    def __init__(self, bench, recording, count):
        self._bench, self._recording = bench, recording
        self._tables = [f"table-{number}" for number in range(count)]
        self._seconds = dict.fromkeys(self._tables, 0.0)
        self._beats = dict.fromkeys(self._tables, recording.idle_beat)
        self._client = bench.client(["croupier/v1/+/command/office"], self._answer)
        self.dealt_at, self.sent, self.late = {}, 0, 0.0
        for table in self._tables:
            for topic, payload in recording.retained.items():
                self._publish(table, topic, payload)

    def idle_until(self, done):
        due = time.monotonic()
        while not done():
            for table in self._tables:
                self._publish(table, "heartbeat", self._beats[table])
                due += 1 / len(self._tables)
                self._bench.pause(due - time.monotonic())

    def deal(self):
        messages, began, self.sent = self._recording.messages, time.monotonic(), 0
        starts = {
            t: began + n * COUP_SECONDS / len(self._tables) for n, t in enumerate(self._tables)
        }
        beat = ("heartbeat", self._recording.idle_beat)
        last = next(each for each in reversed(messages) if each[1] == "heartbeat")

        def script(wait):
            """It beats while it waits for its turn, and then until the last table has finished."""
            yield from ((-n, *beat) for n in range(wait, 0, -1))
            yield from messages
            yield from ((last[0] + n, *last[1:]) for n in range(1, COUP_SECONDS - wait))

        scripts = {table: script(int(start - began)) for table, start in starts.items()}
        self._beats = dict.fromkeys(self._tables, last[2])
        due = [(began, table, (-1, *beat)) for table in self._tables]
        while due:
            at, table, (second, topic, payload) = heapq.heappop(due)
            self._bench.pause(at - time.monotonic())
            self.late = max(self.late, time.monotonic() - at)
            self._seconds[table] = max(second + 0.001, 0)
            self._publish(table, topic, payload)
            if topic == "result":
                self.dealt_at[table, json.loads(payload)["coup"]] = time.monotonic()
            if following := next(scripts[table], None):
                heapq.heappush(due, (starts[table] + following[0], table, following))

    def _answer(self, topic, payload):
        table = topic.split("/")[2]
        reply = self._recording.reply(json.loads(payload), self._seconds[table])
        self._publish(table, "client/office", reply)

    def _publish(self, table, topic, payload):
        for ours in ('"table":"t1"', '"table": "t1"'):
            payload = payload.replace(ours, f'"table":"{table}"')
        if topic == "heartbeat":  # or the office would find the tables' clocks wrong
            payload = re.sub('"at":".*?"', f'"at":"{now()}"', payload)
        retain = topic in self._recording.retained
        self._client.publish(f"croupier/v1/{table}/{topic}", payload.replace(OWN, table), 0, retain)
        self.sent += 1


class Watch(threading.Thread):
    """Notes when each coup is in the archive, and the office's memory."""

    def __init__(self, url, process):
        super().__init__(daemon=True)
        self._url, self._process = url, process
        self.coups, self.kept_at, self.memory = 0, {}, []
        self.timing, self.finished = False, threading.Event()

    def run(self):
        last = 0
        with closing(psycopg.connect(self._url, autocommit=True)) as db:
            while not self.finished.wait(0.1):
                query = "SELECT id, type, table_id, coup FROM records WHERE id > %s ORDER BY id"
                for last, kind, *coup in db.execute(query, [last]):  # noqa: B020, B007
                    self.coups += kind == "coup"
                    if self.timing and kind == "coup":
                        self.kept_at[tuple(coup)] = time.monotonic()
                self.memory.append(self._process.memory_info().rss / 1e6)

    def quarters(self):
        """The most memory in each quarter of the time since it was last asked."""
        seen, self.memory = self.memory, []
        ends = [len(seen) * quarter // 4 for quarter in range(5)]
        return ", ".join(f"{max(seen[a:b]):.0f}" for a, b in pairwise(ends))


def timed_report(office, by):
    began = time.monotonic()
    command = [*CROUPIER, "office", "report", office.file, "--by", by, "--json"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    return time.monotonic() - began, lines


def main(tables=TABLES, past=PAST, live=LIVE):
    with Bench() as bench, Postgres(durable=True) as postgres, quick_pin_hash():
        recording = Recording(bench.folder / "table", past, live, time.time())
        replay, url = Replay(bench, recording, tables), postgres.new_database()
        day_starts = f"{datetime.now(UTC) - timedelta(seconds=past * COUP_SECONDS + 3600):%H:%M}"
        sections = {"archive": {"url": url}, "floor": {"day_starts": day_starts}}
        office = RunningOffice(
            bench.folder / "office", f"mqtt://127.0.0.1:{bench.port}", **sections
        )
        process = psutil.Process(bench.enter_context(office).process.pid)
        (watch := Watch(url, process)).start()

        began = time.monotonic()
        replay.idle_until(lambda: watch.coups >= tables * past or not office.process.running)
        seconds, bets = time.monotonic() - began, watch.coups * BETS_A_COUP
        print(f"Read {bets:,} bets of {tables} tables in {seconds:.0f} s.")
        print(f"  Memory in each quarter of that: {watch.quarters()} MB", flush=True)

        settled = time.monotonic() + COUP_SECONDS  # for the anchors of all those shoes
        replay.idle_until(lambda: time.monotonic() > settled)
        watch.timing, watch.memory = True, []
        began, used = time.monotonic(), sum(process.cpu_times()[:2])
        replay.deal()
        seconds, used = time.monotonic() - began, sum(process.cpu_times()[:2]) - used
        sent, end = replay.sent, time.monotonic() + 60
        replay.idle_until(lambda: len(watch.kept_at) == tables * live or time.monotonic() > end)
        lags = [at - replay.dealt_at[coup] for coup, at in watch.kept_at.items()]
        print(
            f"At a dealer's pace, {sent / seconds:.0f} messages a second for {seconds:.0f} s, "
            f"sent at most {replay.late:.1f} s late: {len(lags)} of {tables * live} coups kept.\n"
            f"  From a result to the archive: median {median(lags):.2f} s, "
            f"p99 {percentile(lags, 0.99):.2f} s, worst {max(lags):.2f} s\n"
            f"  The office took {used / seconds:.0%} of a core. "
            f"Memory in each quarter: {watch.quarters()} MB",
            flush=True,
        )
        watch.finished.set()

        staked = tables * sum(bet["stake"] for e in recording.records for bet in e.get("bets", ()))
        for by in GROUPINGS:
            with ThreadPoolExecutor(1) as thread:  # while the tables beat, and the office polls
                reports = [thread.submit(timed_report, office, by) for _ in range(3)]
                replay.idle_until(reports[-1].done)
            runs = [each.result() for each in reports]
            rows = [json.loads(line) for line in runs[0][1]]
            assert sum(row["staked"] for row in rows) == staked
            print(
                f"`office report --by {by}`: {sum(row['bets'] for row in rows):,} bets in "
                f"{len(rows):,} rows, slowest of three {max(run[0] for run in runs):.2f} s"
            )
        with closing(psycopg.connect(url)) as db:
            (size,) = db.execute("SELECT pg_database_size(current_database())").fetchone()
        print(f"The archive takes {size / 1e6:.0f} MB.")
        assert " WARNING " not in office.log, office.log  # nor any alarm
        assert " ERROR " not in office.log, office.log


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
