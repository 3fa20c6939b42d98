"""Plays one night, in the oracle alone or through the service too."""

import gc
import logging
import tempfile
from collections import Counter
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
