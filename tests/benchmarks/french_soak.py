"""Plays many coups of each French game, checking money and secrecy after every input.

Usage: python -m tests.benchmarks.french_soak [COUPS]
"""

import itertools
import sys
import time

from tests.core.walk import Walk

STEPS_PER_TABLE = 3000


def soak(game, coups):
    played = inputs = 0
    for seed in itertools.count():
        walk = Walk(seed, game)
        try:
            for _ in range(STEPS_PER_TABLE):
                walk.step(chaos=0.02)
            walk.check_replay()
        except AssertionError as failure:
            failure.add_note(f"Reproduce with Walk({seed}, {game!r}).")
            raise
        played, inputs = played + walk.finished, inputs + STEPS_PER_TABLE
        if played >= coups:
            return f"{game}: {played} coups, {inputs} steps, {seed + 1} tables: all balanced"
    return None


if __name__ == "__main__":
    for game in ("chemin-de-fer", "banque"):
        started = time.process_time()
        outcome = soak(game, int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
        print(f"{outcome} ({time.process_time() - started:.0f} s of CPU)", flush=True)
