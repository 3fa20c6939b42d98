"""How long a simulated table takes to start, and to deal a shoe through serial and MQTT.

Usage: python -m tests.benchmarks.simulators [RUNS]
"""

import os
import statistics
import sys
import time

from croupier_sim import SimTable


def measure(broker, seed):
    began = time.perf_counter()
    with SimTable(broker=broker, line="pty", seed=seed) as table:
        started = time.perf_counter()
        coups = len(table.dealer.deals_shoe())
        return started - began, time.perf_counter() - started, coups


def main(runs):
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; median (slowest) of {runs} runs")
    for broker in ("embedded", "mosquitto"):
        starts, shoes, coups = zip(*(measure(broker, seed) for seed in range(runs)), strict=True)
        print(
            f"{broker:<10} start {statistics.median(starts):.2f} s ({max(starts):.2f})   "
            f"shoe of {min(coups)} to {max(coups)} coups "
            f"{statistics.median(shoes):.2f} s ({max(shoes):.2f})"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
