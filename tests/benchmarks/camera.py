"""Measures the camera pipeline. Run from the repository's root:

python -m tests.benchmarks.camera coups 200     simulated coups with nuisances, in simulated time
python -m tests.benchmarks.camera photos DIR    labelled photographs, each after an empty table
python -m tests.benchmarks.camera live          delay and processor use over a real stream (Linux)
python -m tests.benchmarks.camera faults        how soon each fault, and its cure, is reported
"""

import argparse
import csv
import os
import queue
import random
import statistics
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from croupier_core.cards import DECK, RANKS, SUITS, Card
from croupier_sim.camera import Felt, SimCamera
from croupier_vision.camera import Camera
from croupier_vision.reader import CardReader
from croupier_vision.watcher import Watcher

FPS = 15
INDEX_PX = (42.0, 52.0)  # the simulated deck's
NUISANCES = ["none", "overlap", "glare", "blur", "resting hand", "bettor", "squeeze"]


class Table:
    """A felt filmed through JPEG. Every layout reported is checked against what lies face up."""

    def __init__(self, seed):
        self.felt = Felt(seed=seed)
        self.reader = CardReader(threads=1)
        self.watcher = Watcher(self.felt.zones, self.read, index_px=INDEX_PX)
        self.face_up = {"player": [], "banker": []}
        self.seen = {}
        self.matched = {}
        self.bettor = False
        self.frame = 0
        self.jpeg = self.pixels = None
        self.count = Counter()
        self.read_seconds = []
        self.label = ""

    def read(self, image, index_px):
        started = time.process_time()
        readings = self.reader.read(image, index_px)
        self.read_seconds.append(time.process_time() - started)
        return readings

    def wait(self, seconds):
        for _ in range(round(seconds * FPS)):
            self.frame += 1
            if self.bettor:
                self.felt.reach((0.46 + 0.02 * (self.frame % 4), 0.88))
            if (jpeg := self.felt.jpeg(self.frame)) is not self.jpeg:
                self.jpeg = jpeg
                self.pixels = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
            layout = self.watcher.see(self.pixels, self.frame / FPS)
            self.count["frames not ok"] += self.watcher.health.state != "ok"
            if layout is not None:
                self.check(layout)

    def check(self, layout):
        self.seen = layout
        self.count["sights"] += 1
        if any(Counter(layout[hand]) - Counter(cards) for hand, cards in self.face_up.items()):
            self.count["wrong sights"] += 1
            print(f"{self.label}: saw {layout}, laid {self.face_up}", flush=True)
        for hand, cards in layout.items():
            self.matched[hand] = self.matched.get(hand, Counter()) | Counter(cards)

    def withdraw_hand(self, point):
        for step in 0, 0.2:
            self.felt.reach((point[0], point[1] + step))
            self.wait(1 / FPS)
        self.felt.reach(None)


def play_coup(table, chance, nuisance):
    felt = table.felt
    felt.noise(chance.choice([0, 0, 3, 6]))
    felt.blur(chance.uniform(0.8, 1.6) if nuisance == "blur" else 0)
    table.bettor = nuisance == "bettor"
    table.matched = {}
    thirds = [hand for hand in table.face_up if chance.random() < 0.45]
    for hand in ["player", "banker", "player", "banker", *thirds]:
        cards = table.face_up[hand]
        card = cards[-1] if cards and chance.random() < 0.05 else chance.choice(DECK)
        felt.place(hand, card, overlap=nuisance == "overlap")
        point = felt.where(hand, len(cards))
        if nuisance == "squeeze" and len(cards) == 1:
            felt.squeeze(hand, 1)
            table.wait(0.5)
            felt.turn(hand)
        cards.append(card)
        near = (point[0] + chance.uniform(-0.06, 0.06), point[1] + chance.uniform(-0.14, 0.14))
        if nuisance == "glare" and len(cards) == 1:
            felt.glare(near)
        if nuisance == "resting hand":
            felt.reach(near)
            table.wait(0.4)
        table.withdraw_hand(point)
        table.wait(0.3)
    table.wait(0.8)

    unread = sum(
        (Counter(cards) - table.matched.get(hand, Counter())).total()
        for hand, cards in table.face_up.items()
    )
    table.count["cards"] += 4 + len(thirds)
    table.count["unread cards"] += unread
    table.count["coups fully read"] += not unread
    if unread:
        print(f"{table.label}: {unread} unread, saw {table.seen} of {table.face_up}", flush=True)


def plant_swap(table, chance):
    """Changes a card with no hand in sight; every other time, only within its colour."""
    hand = chance.choice(list(table.face_up))
    cards = table.face_up[hand]
    index = chance.randrange(len(cards))
    old = cards[index]
    if table.count["swaps"] % 2:
        new = Card(old.rank + SUITS[3 - SUITS.index(old.suit)])
    else:
        new = Card(chance.choice(RANKS.replace(old.rank, "")) + old.suit)
    dealt = Counter(cards)
    table.felt.swap(hand, index, new)
    cards[index] = new
    table.wait(1)
    table.count["swaps"] += 1
    if Counter(table.seen[hand]) - dealt:
        table.count["swaps caught"] += 1
    else:
        passed = Counter(table.seen[hand]) == dealt
        table.count["swaps passed as a match" if passed else "swaps left unsure"] += 1
        print(f"{table.label}: {old} swapped for {new}, saw {table.seen}", flush=True)


def coups(number, seed):
    table, chance = Table(seed), random.Random(seed)
    table.wait(1)
    for coup in range(number):
        nuisance = NUISANCES[coup % len(NUISANCES)]
        table.label = f"coup {coup} ({nuisance})"
        play_coup(table, chance, nuisance)
        if coup % 2:
            plant_swap(table, chance)
        table.felt.sweep()
        table.felt.glare(None)
        table.face_up = {"player": [], "banker": []}
        table.wait(0.3)
        table.count["sweeps unseen"] += any(table.seen.values())
    for name in [
        *("cards", "unread cards", "coups fully read", "sights", "wrong sights", "sweeps unseen"),
        *("swaps", "swaps caught", "swaps left unsure", "swaps passed as a match", "frames not ok"),
    ]:
        print(f"{name}: {table.count[name]}")
    median_ms = 1000 * statistics.median(table.read_seconds)
    print(f"looks: {len(table.read_seconds)}, median {median_ms:.0f} ms of processor time")


def photos(folder):
    reader, empty, count = CardReader(threads=1), Felt().picture(), Counter()
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        watcher = Watcher({"table": (0, 0, 1, 1)}, reader.read)
        watcher.see(empty, 0)
        photo, labelled = cv2.imread(str(folder / row["file"])), Counter(row["cards"].split())
        seen = Counter()
        for frame in range(1, 20):
            if layout := watcher.see(photo, frame / FPS):
                seen |= Counter(layout["table"])
        count["cards"] += labelled.total()
        count["read"] += (seen & labelled).total()
        count["wrong"] += (seen - labelled).total()
        count["exact"] += seen == labelled
        if seen != labelled:
            print(
                row["file"], "wrong", *(seen - labelled), "unread", *(labelled - seen), flush=True
            )
    print(f"{count['read']} of {count['cards']} cards read, {count['wrong']} wrong")
    print(f"{count['exact']} of {len(rows)} photographs exactly right")


def recogniser_seconds():
    """Processor time used so far by this process's only child."""
    tasks = Path("/proc/self/task").glob("*/children")
    (child,) = [pid for task in tasks for pid in task.read_text().split()]
    fields = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def faults():
    felt, states = Felt(), queue.Queue()
    with SimCamera(felt) as stream:
        camera = Camera(stream.url, felt.zones, lambda _: None, states.put, index_px=INDEX_PX)
        camera.start()
        try:
            states.get(timeout=30)
            for name, cause, cure in [
                ("unplugged", stream.unplug, stream.plug),
                ("stalled", stream.stall, stream.plug),
                ("dark", felt.darken, lambda: felt.darken(False)),
                ("knocked", felt.knock, lambda: felt.knock(None)),
                ("frozen", camera.expect_change, lambda: felt.place("player", "AS")),
            ]:
                time.sleep(2)
                for step in cause, cure:
                    started = time.monotonic()
                    step()
                    state = states.get(timeout=10).state
                    print(f"{name}: {state} after {time.monotonic() - started:.1f} s")
        finally:
            camera.stop()


def live():
    for noise in 0, 3:
        felt, sights, delays = Felt(), queue.Queue(), []
        felt.noise(noise)
        with SimCamera(felt, fps=30) as stream:
            camera = Camera(stream.url, felt.zones, sights.put, lambda _: None, index_px=INDEX_PX)
            camera.start()
            try:
                sights.get(timeout=30)
                for card in DECK[::3]:
                    felt.sweep()
                    time.sleep(1.2)
                    felt.place("player", card)
                    placed = time.monotonic()
                    while card not in sights.get(timeout=10).cards["player"]:
                        pass
                    delays.append(1000 * (time.monotonic() - placed))
                time.sleep(2)
                before = recogniser_seconds()
                time.sleep(10)
                share = (recogniser_seconds() - before) / 10
            finally:
                camera.stop()
        print(
            f"noise {noise}: card to sight median {statistics.median(delays):.0f} ms, "
            f"worst {max(delays):.0f} ms of {len(delays)}; still table {share:.1%} of a core; "
            f"load average {os.getloadavg()[0]:.1f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    modes = parser.add_subparsers(required=True)
    mode = modes.add_parser("coups")
    mode.add_argument("number", type=int)
    mode.add_argument("--seed", type=int, default=0)
    mode.set_defaults(run=coups)
    mode = modes.add_parser("photos")
    mode.add_argument("folder", type=Path)
    mode.set_defaults(run=photos)
    modes.add_parser("faults").set_defaults(run=faults)
    modes.add_parser("live").set_defaults(run=live)
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)
