"""A controller's memory and idle cost over many coups, and the cost of auditing them.

Usage: python -m tests.benchmarks.footprint [COUPS]
"""

import os
import subprocess
import sys
import time

import psutil

from tests.benchmarks.harness import CROUPIER, Bench, Table

IDLE_SECONDS = 20
COUPS_AT_ONCE = 20


def deal(bench, table, coups):
    for _ in range(coups // COUPS_AT_ONCE):
        last = table.latest.get("result", {}).get("coup", 0) + COUPS_AT_ONCE
        for _ in range(COUPS_AT_ONCE):
            for draw in table.next_coup():
                table.shoe.draw(*draw)
            table.shoe.end_coup()
        bench.until(lambda last=last: table.latest.get("result", {}).get("coup") == last)


def audit(verb, journal):
    began = time.perf_counter()
    tool = subprocess.Popen([*CROUPIER, "journal", verb, journal], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(tool.pid, 0)
    tool.returncode = os.waitstatus_to_exitcode(status)
    assert tool.returncode == 0
    return f"{verb} {time.perf_counter() - began:.0f} s in {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def main(coups=20_000):
    with Bench() as bench:
        table = Table(bench, "t1").start().wait_until_ready()
        process = psutil.Process(table.process.pid)
        deal(bench, table, 1000)
        sizes = [process.memory_info().rss]
        used, began = sum(process.cpu_times()[:2]), time.monotonic()
        bench.pause(IDLE_SECONDS)
        idle = (sum(process.cpu_times()[:2]) - used) / (time.monotonic() - began)
        for _ in range(4):
            deal(bench, table, (coups - 1000) // 4)
            sizes.append(process.memory_info().rss)
        played = table.latest["result"]["coup"]
        journal = bench.folder / "t1.db"
        size = journal.stat().st_size / played
        audits = [audit(verb, journal) for verb in ("verify", "export")]
    print(
        f"Idle: {idle:.2%} of a core. Memory from 1,000 to {played:,} coups: "
        f"{', '.join(f'{rss / 1e6:.1f}' for rss in sizes)} MB. "
        f"Journal: {size:.0f} bytes a coup; {', '.join(audits)}"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
