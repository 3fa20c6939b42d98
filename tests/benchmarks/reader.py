"""The card reader's speed, and how often it miscounts cards that lie close together.

python -m tests.benchmarks.reader [--scenes N] [--threads N]
"""

import argparse
import math
import random
import statistics
import time
from collections import Counter

from croupier_vision.network import MODEL
from croupier_vision.reader import CardReader
from tests.vision.drawn_table import LAYOUTS, Laid, table, two_cards

COUP = [
    Laid("9S", 310 + 400j, 0.05),
    Laid("4H", 430 + 400j, -0.04),
    Laid("KC", 160 + 400j, math.pi / 2),
    Laid("2D", 850 + 400j, 0.02),
    Laid("TC", 970 + 400j, 0.06),
    Laid("6S", 1120 + 400j, math.pi / 2),
]


def speed(reader):
    frame = table(COUP, 32, size=(1280, 720))
    for name, image, index_px in (
        ("whole 1280x720 frame", frame, None),
        ("half the frame, calibrated", frame[220:580], (28, 36)),
    ):
        cards = len(reader.read(image, index_px))
        times, started = [], time.process_time()
        for _ in range(100):
            start = time.perf_counter()
            reader.read(image, index_px)
            times.append((time.perf_counter() - start) * 1000)
        cpu = (time.process_time() - started) * 1000 / len(times)
        print(
            f"{name}: {cards} of 6 cards; median {statistics.median(times):.1f} ms, "
            f"best {min(times):.1f} ms, {cpu:.1f} ms of CPU"
        )


def outcome(reader, dice, layout, index_px, **picture):
    cards = two_cards(dice, layout, index_px, twins=picture.pop("twins"))
    wanted = Counter(laid.card for laid in cards)
    got = Counter(reading.card for reading in reader.read(table(cards, index_px, **picture)))
    if got.keys() - wanted.keys():
        return "misread"
    return "counted twice" if got - wanted else "one short" if wanted - got else "right"


def pairing(reader, scenes):
    dice = random.Random(1)
    for twins in (True, False):
        for four_corners in (False, True):
            for layout in LAYOUTS:
                picture = {"twins": twins, "four_corners": four_corners}
                tally = Counter(
                    outcome(
                        reader,
                        dice,
                        layout,
                        dice.uniform(28, 44),
                        squash=dice.uniform(0.7, 1),
                        **picture,
                    )
                    for _ in range(scenes)
                )
                kind = "twins" if twins else "different cards"
                print(f"{kind}, {4 if four_corners else 2} indices, {layout}: {dict(tally)}")


def small_indices(reader, scenes):
    dice = random.Random(2)
    for index_px in (14, 16, 18, 20, 24):
        tally = Counter(
            outcome(reader, dice, "side by side", index_px, twins=False) for _ in range(scenes)
        )
        print(f"indices of {index_px} px: {dict(tally)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=100, help="of each kind; 0 for speed alone")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    reader = CardReader(options.threads)
    print(f"model: {sum(path.stat().st_size for path in MODEL.glob('*.onnx')) / 1e6:.2f} MB")
    speed(reader)
    if options.scenes:
        pairing(reader, options.scenes)
        small_indices(reader, options.scenes)


if __name__ == "__main__":
    main()
