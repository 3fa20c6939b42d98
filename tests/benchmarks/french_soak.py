"""Plays many coups of each French game, in two ways.

`upsets` checks money and secrecy after every random input. `chips` has the simulated croupier move
chips as the dues say, among corrections and voids, and holds every pile to the simulator's ledger.

Usage: python -m tests.benchmarks.french_soak [COUPS] [--only upsets|chips] [--game GAME]
"""

import argparse
import itertools
import tempfile
import time
from collections import Counter

from tests.audit.helpers import journal
from tests.core.walk import Walk
from tests.simulators.chips_night import ChipsNight
from tests.tabletop import quick_pin_hash

GAMES = ("chemin-de-fer", "banque")
STEPS_PER_TABLE = 3000
COUPS_PER_NIGHT = 125


def upsets(game, coups):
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
            return f"{played} coups, {inputs} steps, {seed + 1} tables: all balanced"
    return None


def chips(game, coups):
    counts = Counter()
    while (left := coups - counts["coups"]) > 0:
        with tempfile.TemporaryDirectory() as folder, quick_pin_hash():
            night = ChipsNight(folder, game, seed := counts["tables"])
            try:
                night.plays(min(left, COUPS_PER_NIGHT))
                assert "is sound" in journal("verify", night.table)
            except Exception as failure:
                failure.add_note(f"Reproduce with ChipsNight(folder, {game!r}, {seed}).")
                raise
            finally:
                night.table.crash()
        counts += night.counts + Counter(tables=1)
    return ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))


if __name__ == "__main__":
    soaks = {"upsets": upsets, "chips": chips}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coups", type=int, nargs="?", default=100_000)
    parser.add_argument("--only", choices=soaks)
    parser.add_argument("--game", choices=GAMES)
    asked = parser.parse_args()
    for name, game in itertools.product(soaks, GAMES):
        if asked.only in (None, name) and asked.game in (None, game):
            started = time.process_time()
            outcome = soaks[name](game, asked.coups)
            seconds = time.process_time() - started
            print(f"{game}, {name}: {outcome} ({seconds:.0f} s of CPU)", flush=True)
