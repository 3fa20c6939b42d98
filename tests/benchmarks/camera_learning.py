"""Measures a foreign deck before and after it is learned, in simulated time.

1. It plays some coups with the shipped model alone, as camera_coups.py describes, with no swaps.
2. One shuffled deck is dealt face up through an Angel Eye that withholds faces, a card every 1.3 s,
   with up to five cards again to end the last coup. The camera shakes by 1 px and has sensor noise.
   Decoded bytes and JPEG frames go to the lesson of `croupier calibrate`, without its page.
3. It learns, and writes the file. Cards that the lesson asks for again are dealt again, which
   misses a target but lets the rest be measured.
4. It plays the coups asked for, and their swaps, at tables that name that file.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from croupier.calibration.lesson import Lesson
from croupier_drivers.frames import DecoderOptions, Frame
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim.camera import Felt
from croupier_sim.people.teaching import deal_deck
from croupier_sim.shoes import make_shoe
from croupier_vision.house import SUFFIX
from croupier_vision.learning import LOOKS_NEEDED, learn
from croupier_vision.reader import CardReader
from tests.benchmarks.camera_coups import Shoe, conclude, play_all, print_table, shoes_of
from tests.benchmarks.camera_table import FPS, frame_of

DEALINGS_MAX = 3
LEARNING_SECONDS_MAX = 120


class Classroom:
    def __init__(self, deck, seed):
        self.chance = random.Random(f"{seed}/{deck}/lesson")
        self.felt = Felt(seed=seed, deck=deck)
        self.felt.shake(1)
        self.felt.noise(3)
        self.frames = 0
        self.lesson = Lesson(CardReader(threads=1).faces, LOOKS_NEEDED)
        self.decoder = PROTOCOLS["angel-eye"].decoder(DecoderOptions(b"", clock=lambda: self.now))
        self.shoe = make_shoe("angel-eye", self.line)

    @property
    def now(self):
        return self.frames / FPS

    def line(self, data):
        for found in self.decoder.feed(data):
            if isinstance(found, Frame):
                self.lesson.hear(found.reports, self.now)

    def films(self, seconds):
        for _ in range(round(seconds * FPS)):
            self.frames += 1
            self.lesson.see(frame_of(self.felt.jpeg(self.frames)).pixels, self.now)

    def deals(self, cards):
        started = time.process_time()
        dealt = deal_deck(self.shoe, self.felt, self.films, self.chance, cards)
        while not self.lesson.progress.paused:
            self.films(1)
        print(
            f"Dealt {len(dealt)} cards in {time.process_time() - started:.0f} s of processor time."
        )


def teach(deck, seed):
    """Gives the house deck, how many dealings it took, and the seconds of the last learning."""
    room, wanted = Classroom(deck, seed), ()
    for dealings in range(1, DEALINGS_MAX + 1):
        room.deals(wanted)
        if wanted := room.lesson.progress.missing:
            print("Still missing:", *wanted, flush=True)
            continue
        started = time.process_time()
        outcome = learn(room.lesson.looks)
        seconds = time.process_time() - started
        print(f"Learning took {seconds:.1f} s: from {outcome.before} to {outcome.after}.")
        if outcome.deck:
            return outcome.deck, dealings, seconds
        print("Refused:", outcome.refusal, *outcome.suspects, flush=True)
        if not (wanted := outcome.suspects):
            break
        room.lesson.forget(wanted)
    sys.exit("MISSED: the deck was not learned.")


def learned(number, deck, before, seed, jobs):
    unlearned = f"{deck}, before learning"
    shoes = [
        Shoe(unlearned, deck, seed, at, size, swaps=False)
        for at, size in enumerate(shoes_of(before))
    ]
    rows = play_all(shoes, jobs)
    house, dealings, seconds = teach(deck, seed)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"house{SUFFIX}")
        print(f"The file has {file.write_bytes(house.to_bytes()):,} bytes.", flush=True)
        shoes = [
            Shoe(f"{deck}, learned", deck, seed, at, size, deck_file=file)
            for at, size in enumerate(shoes_of(number), len(shoes))
        ]
        rows |= play_all(shoes, jobs)
    print_table(rows)
    first, then = rows[unlearned], rows[f"{deck}, learned"]
    conclude(
        first + then,
        {
            "no wrong card before learning": first["cards"] > 0 and not first["wrong"],
            "one dealt deck is enough": dealings == 1,
            "learning takes under two minutes": seconds < LEARNING_SECONDS_MAX,
            "99% of cards are read after it": 0 < 99 * then["cards"] <= 100 * then["read"],
            "no wrong card after it": not then["wrong"],
            "no false hold": not first["false holds"] + then["false holds"],
        },
    )
