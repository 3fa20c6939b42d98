"""The card reader's speed, its counting of cards that lie close, and its answer to unseen scripts.

python -m tests.benchmarks.reader [--scenes N] [--threads N]
"""

import argparse
import math
import random
import statistics
import time
from collections import Counter

from croupier_core.cards import SUITS
from croupier_sim.camera import Felt
from croupier_vision.network import MODEL
from croupier_vision.reader import CardReader
from tests.benchmarks.camera_coups import KNOWN_DECKS
from tests.vision.drawn_table import LAYOUTS, Laid, table, two_cards

COUP = [
    Laid("9S", 310 + 400j, 0.05),
    Laid("4H", 430 + 400j, -0.04),
    Laid("KC", 160 + 400j, math.pi / 2),
    Laid("2D", 850 + 400j, 0.02),
    Laid("TC", 970 + 400j, 0.06),
    Laid("6S", 1120 + 400j, math.pi / 2),
]


# Training has none of these. Greek letters that are also Latin ones are left out.
UNSEEN = {
    "Greek": "ΓΔΘΛΞΠΣΦΨΩαγδεζηλμξπστφψω",
    "Chinese": "一二三四五六七八九十士兵后王将相皇侍女",
    "Japanese": "アイウエオカキクケコサシスセソタチツテトナニヌネハヒホマミムメモ",
    "Korean": "가나다라마바사아자차카타파하일이삼왕",
}


def frames():
    """Each holds six cards."""
    frame = table(COUP, 32, size=(1280, 720))
    yield "whole 1280x720 frame", frame, None
    yield "half the frame, calibrated", frame[220:580], (28, 36)
    for deck in KNOWN_DECKS:
        felt = Felt(deck=deck)
        for number, laid in enumerate(COUP):
            felt.place(("player", "banker")[number % 2], laid.card)
        yield f"simulated {deck} deck, whole frame, calibrated", felt.picture(), felt.index_range


def speed(reader):
    for name, image, index_px in frames():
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


def unseen_scripts(reader):
    """Each letter in each suit, as the rank of a court card."""
    dice = random.Random(3)
    for script, letters in UNSEEN.items():
        seen, misread = 0, Counter()
        for letter in letters:
            laid = [
                Laid(letter + suit, complex(130 + 250 * n, 140), dice.uniform(0, math.tau))
                for n, suit in enumerate(SUITS)
            ]
            length = dice.uniform(28, 44)
            picture = table(laid, length, size=(1024, 288)), (length / 1.2, length * 1.2)
            seen += len(reader.faces(*picture))
            misread.update(f"{letter} as {each.card.rank}" for each in reader.read(*picture))
        print(f"{script}: {4 * len(letters)} cards, {seen} seen, misread: {dict(misread)}")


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
        unseen_scripts(reader)


if __name__ == "__main__":
    main()
