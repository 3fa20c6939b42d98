"""Plays long nights of all three games against the oracle, in simulated time: `make torture`."""

import argparse
import gc
import itertools
import logging
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.tabletop import quick_pin_hash
from tests.torture.night import Night
from tests.torture.wire import Wire

COUPS_PER_NIGHT = 100
WIRED_ONE_IN = 11  # nights: prime to the turn of the games, so that each has its share
MEMORY = Path("/dev/shm")


def play_night(seed, coups=COUPS_PER_NIGHT):
    night = Night(seed)
    try:
        if seed % WIRED_ONE_IN:
            night.play(coups)
        else:
            _play_wired(night, seed, coups)
    except Exception as failure:
        again = f"Reproduce with: make torture ARGS='--seed {seed} --coups {coups}'"
        failure.add_note(f"{night.story()}\n{again}")
        raise
    return night.tally


def _play_wired(night, seed, coups):
    scratch = MEMORY if MEMORY.is_dir() else None
    with tempfile.TemporaryDirectory(dir=scratch) as folder, quick_pin_hash():
        wire = Wire(folder, night.house, seed)
        try:
            night.play(coups, wire.mirror)
            wire.close_the_books(night.world.book.paid_out)
        finally:
            wire.crash()
    night.tally += wire.tally + Counter(wired=night.world.ended)


def prepare_worker():
    logging.disable()
    gc.set_threshold(100_000)  # the default costs a fifth of the run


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
