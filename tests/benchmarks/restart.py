"""From starting the process to a table that is online, with a short journal and a year's.

The long journal is the short one behind copies of its own rows. It has a year's size and indexes,
but `journal verify` would reject its made-up past.

Usage: python -m tests.benchmarks.restart [COUPS]
"""

import sqlite3
import sys
import time
from contextlib import closing
from statistics import median

from croupier.journal.reading import JournalReader
from tests.benchmarks.footprint import deal
from tests.benchmarks.harness import Bench, Table

SHORT = 1000


def time_restart(bench, table):
    seconds = []
    for _ in range(5):
        table.process.kill()
        bench.until(lambda: table.latest["status"]["state"] == "offline")
        began = time.perf_counter()
        table.start().wait_until_ready()
        seconds.append(time.perf_counter() - began)
    return median(seconds)


def lengthen(path, copies):
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        for name in ("entries", "messages"):
            db.execute(f"CREATE TEMP TABLE short_{name} AS SELECT * FROM {name}")
        messages, events = db.execute("SELECT max(id), max(seq) FROM messages").fetchone()
        entries = db.execute("SELECT max(id) FROM entries").fetchone()[0]
        for copy in range(1, copies):
            db.execute(
                "INSERT INTO entries SELECT id + ?, at, mono_ms, shoe, source, raw, events,"
                " checkpoint, hash FROM short_entries",
                (copy * entries,),
            )
            db.execute(
                "INSERT INTO messages SELECT id + ?, entry + ?, topic, seq + ?, body"
                " FROM short_messages",
                (copy * messages, copy * entries, copy * events),
            )
        db.commit()
        rechain(db, JournalReader(path, db), published=copies * messages)


def rechain(db, journal, published):
    """Recovery checks the hashes from the last checkpoint on."""
    first = journal.last_checkpoint()
    (digest,) = db.execute("SELECT hash FROM entries WHERE id = ?", (first - 1,)).fetchone()
    for number, entry, _ in list(journal.rows(first)):
        digest = entry.hash(number, digest)
        db.execute("UPDATE entries SET hash = ? WHERE id = ?", (digest, number))
    db.execute(
        "UPDATE journal SET head = ?, head_hash = ?, published = ?", (number, digest, published)
    )
    db.commit()


def main(coups=500_000):
    with Bench() as bench:
        table = Table(bench, "t1").start().wait_until_ready()
        deal(bench, table, SHORT)
        short = time_restart(bench, table)
        table.process.terminate()
        table.process.wait()
        lengthen(journal := bench.folder / "t1.db", coups // SHORT)
        long = time_restart(bench, table.start().wait_until_ready())
        size = journal.stat().st_size / 1e9
    print(f"Restart: {short:.2f} s on {SHORT:,} coups, {long:.2f} s on {coups:,} ({size:.1f} GB)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
