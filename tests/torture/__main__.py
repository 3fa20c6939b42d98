"""Plays all three games under faults, in memory and in simulated time: `make torture`."""

import argparse
import gc
import hashlib
import itertools
import logging
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

from tests.torture.night import Night

COUPS_PER_NIGHT = 120
MEMORY = Path("/dev/shm")


def play_night(seed, coups=COUPS_PER_NIGHT):
    # The real PIN hash is slow on purpose, and is not what is being tortured.
    quick_hash = mock.patch(
        "croupier.staff._hash", lambda pin, _: hashlib.md5(pin.encode()).digest()
    )
    with tempfile.TemporaryDirectory(dir=MEMORY if MEMORY.is_dir() else None) as folder, quick_hash:
        night = Night(seed, folder)
        try:
            for _ in range(coups):
                night.play_coup()
        except Exception as failure:
            failure.add_note(f"Reproduce with: make torture ARGS='--seed {seed} --coups {coups}'")
            raise
        finally:
            night.table.crash()
    return night.tally


def prepare_worker():
    logging.disable()
    gc.set_threshold(100_000)  # the default costs a fifth of the run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--coups", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0, help="of the first night")
    options = parser.parse_args()
    starts = range(0, options.coups, COUPS_PER_NIGHT)
    nights = [min(COUPS_PER_NIGHT, options.coups - start) for start in starts]
    tally, played = Counter(), 0
    with ProcessPoolExecutor(initializer=prepare_worker) as pool:
        tallies = pool.map(play_night, itertools.count(options.seed), nights)
        for number, (coups, night) in enumerate(zip(nights, tallies, strict=True), 1):
            tally, played = tally + night, played + coups
            if number % 50 == 0:
                print(f"{played} coups", flush=True)
    print(f"{played} coups kept all four promises: {dict(tally.most_common())}")


if __name__ == "__main__":
    main()
