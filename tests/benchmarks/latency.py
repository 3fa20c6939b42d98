"""From a card's last byte to `state` at a subscriber, card for card against a bare loop."""

import json
import subprocess
import sys
import time
from statistics import median

from croupier.staff import Staff
from croupier_sim.network.serial_ports import PseudoTerminal
from tests.benchmarks import bare_loop
from tests.benchmarks.harness import CROUPIER, Bench, Table, ms, percentile

COUPS = 80
REST_SECONDS = 0.01


def measure(bench, table):
    line, heard = bench.enter_context(PseudoTerminal()), []
    bench.client(["bare"], lambda *_: heard.append(time.perf_counter()))
    bench.spawn(
        [sys.executable, bare_loop.__file__, line.port, bench.folder / "b", str(bench.port)]
    )
    bench.until(lambda: heard)
    ours, bare = [], []
    for _ in range(COUPS):
        for count, draw in enumerate(table.next_coup(), 1):
            bench.pause(REST_SECONDS)
            table.shoe.draw(*draw)
            bench.until(lambda count=count: table.cards_shown == count)
            ours.append(table.heard_at["state"] - table.written_at)
            bench.pause(REST_SECONDS)
            heard.clear()
            began = time.perf_counter()
            line.write(bytes(bare_loop.FRAME_BYTES))
            bench.until(lambda: heard)
            bare.append(heard[0] - began)
        table.shoe.end_coup()
        bench.until(lambda: table.cards_shown == 0)
    return (
        f"median {ms(median(ours))} (p99 {ms(percentile(ours, 0.99))}), bare loop "
        f"{ms(median(bare))}: {median(ours) / median(bare):.2f} times"
    )


def watching_a_felt(bench):
    """The camera reads a felt that is dealt on all the time, but has no say in our coups."""
    felt = bench.spawn([*CROUPIER, "sim", "camera"], stdout=subprocess.PIPE)
    url = json.loads(felt.stdout.readline())["camera"]
    Staff(bench.folder / "staff.db").add("Bench", "supervisor", "1234")
    more = f'[camera]\nsource = "{url}"\nindex_px = [42, 52]\n[clients]\ndealers = ["console"]'
    table = Table(bench, "t1", more=more).start().wait_until_ready()
    table.command("play_without_camera", staff="Bench", pin="1234", reason="benchmark")
    bench.until(lambda: table.latest["state"]["without_camera"])
    return table


def main():
    with Bench() as bench:
        print("Card to state:", measure(bench, Table(bench, "t1").start().wait_until_ready()))
    with Bench() as bench:
        print("With the camera running:", measure(bench, watching_a_felt(bench)))


if __name__ == "__main__":
    main()
