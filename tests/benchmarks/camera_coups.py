"""Plays Punto Banco through the whole controller under a shaking camera, in simulated time.

The shoe is an Angel Eye that withholds faces until its result button. Its bytes go through the
real decoder, and JPEG frames of 1280x720, at 10 a second, through the real recogniser. The
table has its journal and its default camera policy, and is calibrated for the deck.

Each shoe has a new table and eight shuffled decks. It plays up to 50 clean coups and, after every
fifth, one more with a planted swap: a card reaches the felt as another than the shoe read, every
other time differing only in suit within its colour. One shoe in four has cards printed on its felt.

Each coup has its own shake of 0.5 to 1 px and the next of NUISANCES; half have sensor noise, and
one in twenty gives Player twins. It goes so:

1. Betting opens, a terminal bets, and betting closes, all in an instant.
2. The first four cards are laid together, and a hand leaves them.
3. When the table stops checking them, any third cards are laid together in the same way.
4. When it stops again the result button is pressed, and it publishes, holds or asks for the
   dealer's eye. A held coup is voided.
5. The cards are swept, and the felt is filmed for 0.3 s, or until it is reported empty.

So a card that is read at once gets only two or three of the six looks that follow a change, and two
more if third cards follow. Under "slow dealer", each laying rests until all six are taken.

A false hold is any hold in a clean coup. A coup is verified if the camera is among those that
checked its result. A card is read if it was reported in its own zone during a clean coup, and wrong
if it was reported at any time in a zone where it did not lie face up.
"""

import logging
import math
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

from croupier_core.cards import RANKS, Card
from croupier_sim.camera import Felt
from croupier_sim.rules.tableau import burn_count, play_coup
from croupier_sim.shoes.stack import Stack
from tests.benchmarks.camera_table import FPS, FilmedTable
from tests.tabletop import quick_pin_hash

KNOWN_DECKS = ("english", "jumbo", "french", "german", "studio")
NUISANCES = (
    "none", "overlap", "glare", "blur", "resting hand", "bettor", "squeeze", "slow dealer",
)  # fmt: skip
COUPS_A_SHOE, COUPS_A_SWAP = 50, 5
SAME_COLOUR = {"S": "C", "C": "S", "H": "D", "D": "H"}
PATIENCE_SECONDS = 10
COLUMNS = (
    "Deck", "Coups", "False holds", "Verified", "Cards", "Read", "Wrong", "Swaps", "Held", "Missed",
)  # fmt: skip


@dataclass(frozen=True)
class Shoe:
    """One job. What happens in it depends on nothing else, so not on --jobs."""

    row: str
    deck: str
    seed: int
    number: int
    coups: int
    swaps: bool = True
    deck_file: Path | None = None


class Stuck(Exception):
    """The table did not do what lets the dealer go on."""


class Dealer:
    def __init__(self, shoe, folder):
        self.shoe = shoe
        self.chance = random.Random(f"{shoe.seed}/{shoe.deck}/{shoe.number}")
        self.felt = Felt(
            seed=self.chance.getrandbits(32), deck=shoe.deck, printed_cards=shoe.number % 4 == 3
        )
        self.stack = Stack(self.chance.getrandbits(32))
        self.table = FilmedTable(folder, self.felt, shoe.deck_file)
        self.count = Counter()
        self.played = 0
        self.nuisance = "none"
        self.lying, self.read, self.wrong = Counter(), Counter(), Counter()  # of (hand, card)

    def deals_shoe(self):
        self.felt.shake(1)
        self.sees_empty_felt()
        first = self.stack.draw()
        self.table.burns(" ".join([first, *(self.stack.draw() for _ in range(burn_count(first)))]))
        for clean in range(1, self.shoe.coups + 1):
            self.deals_clean_coup()
            if self.shoe.swaps and clean % COUPS_A_SWAP == 0:
                self.deals_swap()

    def deals_clean_coup(self):
        draws = self.next_draws()
        ending = self.plays(draws, draws)
        self.count["coups"] += 1
        self.count["verified"] += ending == "verified"
        self.count["false holds"] += ending.startswith("held")
        self.count["cards"] += len(draws)
        self.count["read"] += self.read.total()
        if unread := self.lying - self.read:
            self.remark(f"{ending}; unread: {listed(unread)}")
        elif ending != "verified":
            self.remark(ending)
        self.sweeps()

    def deals_swap(self):
        draws = self.next_draws()
        at = self.chance.randrange(len(draws))
        old, hand, index = draws[at]
        if self.count["swaps"] % 2:
            new = Card(self.chance.choice(RANKS.replace(old.rank, "")) + old.suit)
        else:
            new = Card(old.rank + SAME_COLOUR[old.suit])
        ending = self.plays(draws, [*draws[:at], (new, hand, index), *draws[at + 1 :]])
        self.count["swaps"] += 1
        self.count["held"] += ending.startswith("held")
        self.count["missed"] += ending == "verified"
        if not ending.startswith("held"):
            self.remark(f"{hand}'s {old} swapped for {new}: {ending}")
        self.sweeps()

    def next_draws(self):
        first = self.stack.cards[:2]
        if self.chance.random() < 0.05 and first[0] in self.stack.cards[2:]:
            self.stack.stack([*first, first[0]])
        return play_coup(self.stack).draws

    def plays(self, draws, landed):
        """The shoe reads `draws`, and `landed` reach the felt. Says how the coup ended."""
        table, felt, chance = self.table, self.felt, self.chance
        self.played += 1
        self.nuisance = NUISANCES[(self.shoe.number + self.played) % len(NUISANCES)]
        felt.shake(chance.uniform(0.5, 1))
        felt.noise(chance.choice([0, 0, 3, 6]))
        felt.blur(chance.uniform(0.8, 1.6) if self.nuisance == "blur" else 0)
        self.takes_a_bet()
        results = len(table.results)
        for batch in slice(4), slice(4, None):
            if draws[batch] and not table.hold:
                table.draws(" ".join(card for card, _, _ in draws[batch]))
                self.lays(landed[batch])
                self.films_until(lambda: not self.checking, "read the cards")
        if not table.hold:
            table.presses_result()
            self.films_until(lambda: not self.checking, "judge the coup")
        if code := table.hold:
            table.rules("void")
            if table.shoe.in_coup:
                table.shoe.abandon_coup()
            table.abandons_coup()
            return f"held as {code}"
        if len(table.results) == results:
            table.does("confirm")
        return "verified" if "camera" in table.results[-1]["checked_by"] else "confirmed by eye"

    @property
    def checking(self):
        return self.table.prompt == "Checking the cards"

    def takes_a_bet(self):
        self.films_until(lambda: "open_betting" in self.table.offers, "offer to open betting")
        self.table.does("open_betting")
        assert self.table.bets("banker", 100)["ok"]
        self.table.does("close_betting")

    def lays(self, cards):
        felt, nuisance = self.felt, self.nuisance
        for card, hand, _ in cards:
            felt.place(hand, card, overlap=nuisance == "overlap")
        _, hand, index = self.chance.choice(cards)
        x, y = felt.where(hand, index)
        near = x + self.chance.uniform(-0.06, 0.06), y + self.chance.uniform(-0.14, 0.14)
        squeezed = [(hand, card) for card, *place in cards if place == [hand, index]]
        self.lying += Counter((hand, card) for card, hand, _ in cards)
        if nuisance == "squeeze":
            self.lying -= Counter(squeezed)
            felt.squeeze(hand, index)
            self.films(0.4)
            felt.turn(hand)
            self.lying += Counter(squeezed)
        elif nuisance == "glare" and index < 2:
            felt.glare(near)
        felt.reach(near)
        self.films(0.4 if nuisance == "resting hand" else 1 / FPS)
        felt.reach(None)
        if nuisance == "slow dealer":
            self.films(1)

    def sweeps(self):
        self.felt.sweep()
        self.felt.glare(None)
        self.lying = Counter()
        self.sees_empty_felt()
        self.count["wrong"] += self.wrong.total()
        if self.wrong:
            self.remark(f"WRONG: {listed(self.wrong)}")
        self.read, self.wrong = Counter(), Counter()

    def sees_empty_felt(self):
        self.films(0.3)
        sights = self.table.sights
        self.films_until(lambda: sights and not any(sights[-1].values()), "see the empty felt")

    def films(self, seconds):
        for _ in range(round(seconds * FPS)):
            if self.nuisance == "bettor":
                self.felt.reach((0.46 + 0.02 * (self.table.frames % 4), 0.88))
            for layout in self.table.film():
                seen = Counter((hand, card) for hand, cards in layout.items() for card in cards)
                self.read |= seen & self.lying
                self.wrong |= seen - self.lying

    def films_until(self, condition, what):
        deadline = self.table.now + PATIENCE_SECONDS
        while not condition():
            if self.table.now > deadline:
                raise Stuck(f"the table did not {what}")
            self.films(1 / FPS)

    def remark(self, text):
        shoe = self.shoe
        print(f"  {shoe.row}, shoe {shoe.number}, coup {self.played} ({self.nuisance}): {text}")


def listed(cards):
    return ", ".join(f"{hand}'s {card}" for hand, card in cards.elements())


def play(shoe):
    logging.disable(logging.WARNING)  # The table warns of every swap that it holds.
    started = time.process_time()
    with tempfile.TemporaryDirectory() as folder, quick_pin_hash():
        dealer = Dealer(shoe, folder)
        table, count = dealer.table, dealer.count
        try:
            dealer.deals_shoe()
        except (Stuck, AssertionError) as error:  # The other shoes' figures are still wanted.
            dealer.remark(f"STUCK at {table.prompt!r}, seeing {table.sights[-1:]}: {error}")
            count["stuck"] += 1
            count["wrong"] += dealer.wrong.total()
        finally:
            table.crash()
    sys.stdout.flush()
    count.update(frames=table.frames, looks=table.looks, seconds=time.process_time() - started)
    return count


def shoes_of(coups):
    """The clean coups of each shoe."""
    return [min(COUPS_A_SHOE, coups - done) for done in range(0, coups, COUPS_A_SHOE)]


def play_all(shoes, jobs):
    """Gives the counts of each row."""
    rows = defaultdict(Counter)
    # After a fork, OpenCV would wait for ever for threads that only the parent has.
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for done, (shoe, count) in enumerate(zip(shoes, pool.map(play, shoes), strict=True), 1):
            rows[shoe.row].update(count)
            print(
                f"{done} of {len(shoes)} shoes: {shoe.row}, {count['verified']} of "
                f"{count['coups']} coups verified, {count['seconds']:.0f} s of processor time",
                flush=True,
            )
    return rows


def share(count, part, whole):
    """Rounded down, so that no miss is printed as its target."""
    return f"{math.floor(10_000 * count[part] / count[whole]) / 100:.2f}%" if count[whole] else ""


def print_table(rows):
    print("\n|", " | ".join(COLUMNS), "|")
    print("|---" + "|--:" * len(COLUMNS[1:]) + "|")
    for name, count in rows.items():
        cells = (
            name, count["coups"], count["false holds"], share(count, "verified", "coups"),
            count["cards"], share(count, "read", "cards"), count["wrong"],
            count["swaps"], count["held"], count["missed"],
        )  # fmt: skip
        print("|", " | ".join(map(str, cells)), "|")
    print("\nA missed swap was verified. One neither held nor missed was left to the dealer's eye.")


def conclude(total, targets):
    played = max(1, total["coups"] + total["swaps"])
    print(
        f"A coup took {total['seconds'] / played:.2f} s of processor time, "
        f"{total['frames'] / played:.1f} frames and {total['looks'] / played:.1f} looks."
    )
    targets = {"every shoe is played out": not total["stuck"], **targets}
    for target, met in targets.items():
        print("Met:" if met else "MISSED:", target)
    sys.exit(not all(targets.values()))


def coups(number, decks, seed, jobs):
    """Shares the clean coups among decks that the shipped model reads."""
    shoes = [
        Shoe(deck, deck, seed, at, size)
        for turn, deck in enumerate(decks)
        for at, size in enumerate(shoes_of(len(range(turn, number, len(decks)))))
    ]
    rows = play_all(sorted(shoes, key=lambda shoe: shoe.number), jobs)
    total = sum(rows.values(), Counter())
    print_table({**rows, "all": total})
    conclude(
        total,
        {
            "no false hold": not total["false holds"],
            "99% of swaps are held": 0 < 99 * total["swaps"] <= 100 * total["held"],
        },
    )
