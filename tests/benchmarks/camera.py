"""Measures the camera pipeline. Run from the repository's root:

python -m tests.benchmarks.camera coups 2000    coups of the known decks, through the controller
python -m tests.benchmarks.camera learned 2000  the same with a foreign deck, once it is learned
python -m tests.benchmarks.camera photos DIR    labelled photographs, each after an empty table
python -m tests.benchmarks.camera live          delay and processor use over a real stream (Linux)
python -m tests.benchmarks.camera faults        how soon each fault, and its cure, is reported
python -m tests.benchmarks.camera rtsp          delay through ffmpeg and mediamtx, over --minutes

camera_coups.py and camera_learning.py say exactly what the first two do. They take --seed, --jobs
and --deck, and exit with 1 if a target is missed. camera_rtsp.py describes the last.
"""

import argparse
import csv
import os
import queue
import statistics
import time
from collections import Counter
from pathlib import Path

import cv2

from croupier_core.cards import DECK
from croupier_sim.camera import Felt, SimCamera
from croupier_sim.common.decks import DECKS
from croupier_vision.camera import Camera
from croupier_vision.reader import CardReader
from croupier_vision.watcher import Watcher
from tests.benchmarks.camera_coups import KNOWN_DECKS, coups
from tests.benchmarks.camera_learning import learned
from tests.benchmarks.camera_rtsp import rtsp

FPS = 15
INDEX_PX = Felt().index_range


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
    play = argparse.ArgumentParser(add_help=False)
    play.add_argument("number", type=int)
    play.add_argument("--seed", type=int, default=0)
    play.add_argument("--jobs", type=int, default=1)
    mode = modes.add_parser("coups", parents=[play])
    mode.add_argument("--deck", dest="decks", nargs="+", choices=DECKS, default=KNOWN_DECKS)
    mode.set_defaults(run=coups)
    mode = modes.add_parser("learned", parents=[play])
    mode.add_argument("--deck", choices=DECKS, default="chinese")
    mode.add_argument("--before", type=int, default=50, help="coups before learning")
    mode.set_defaults(run=learned)
    mode = modes.add_parser("photos")
    mode.add_argument("folder", type=Path)
    mode.set_defaults(run=photos)
    modes.add_parser("faults").set_defaults(run=faults)
    modes.add_parser("live").set_defaults(run=live)
    mode = modes.add_parser("rtsp")
    mode.add_argument("--minutes", type=float, default=10)
    mode.add_argument("--fps", type=int, default=25)
    mode.set_defaults(run=rtsp)
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)
