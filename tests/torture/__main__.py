"""Plays long nights of all three games against the oracle, in simulated time: `make torture`."""

import argparse
import itertools
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.torture.playing import COUPS_PER_NIGHT, play_night, prepare_worker


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--coups", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0, help="of the first night")
    parser.add_argument("--processes", type=int, default=2)
    options = parser.parse_args()
    starts = range(0, options.coups, COUPS_PER_NIGHT)
    nights = [min(COUPS_PER_NIGHT, options.coups - start) for start in starts]
    tally = Counter()
    with ProcessPoolExecutor(options.processes, initializer=prepare_worker) as pool:
        for number, night in enumerate(
            pool.map(play_night, itertools.count(options.seed), nights), 1
        ):
            tally += night
            if number % 100 == 0:
                print(f"{number * COUPS_PER_NIGHT:,} coups", flush=True)
    final, void, wired = (tally.pop(name, 0) for name in ("final", "voided", "wired"))
    print(f"{final + void:,} coups broke no invariant: {final:,} final and {void:,} void.")
    print(f"{wired:,} of them also went through bytes, the loop and SQLite.")
    print(f"Taken: {dict(tally.most_common())}")


if __name__ == "__main__":
    main()
