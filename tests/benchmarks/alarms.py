"""The alarms' false alarms on fair play, how soon they catch cheats, and what they cost.

Usage: python -m tests.benchmarks.alarms [DAYS]
"""

import itertools
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from sqlalchemy import insert

from croupier.office.alarm_settings import AlarmsSection
from croupier.office.archive import lineages
from croupier.office.archive.schema import records
from tests.office import fair_play
from tests.office.alarm_helpers import Lookout, WatchedFloor
from tests.office.helpers import Bookkeeper

DAY, SHIFT = 1500, 400  # coups
TOUCHY = 1000  # the lowest seat_false_alarm_coups, at which false alarms can be counted
TRIALS, TABLES, COUPS_A_SECOND = 30, 1000, 40


def fair_seats(days):
    usual, touchy = Counter(), Counter()
    for week in range(days // 7):
        played = list(itertools.islice(fair_play.table(fair_play.FAIR, week), 7 * DAY))
        for alarms, settings in ((usual, {}), (touchy, {"seat_false_alarm_coups": TOUCHY})):
            found = fair_play.findings(played, len(played), **settings)
            alarms.update(said.args["seat"] for _, said in found)
    coups = days // 7 * 7 * DAY
    print(f"Fair seats, each for {coups:,} coups. Alarms by default, and at {TOUCHY:,}")
    for style in fair_play.FAIR:
        print(f"  {style:<30}{usual[style]:>4}{touchy[style]:>6} (bound {coups // TOUCHY})")
    return not usual and touchy.total() <= len(fair_play.FAIR) * coups / TOUCHY


def fair_dealers(shifts):
    alarms = {}
    for rate in (AlarmsSection().dealer_error_percent / 100, 0.001):
        alarms[rate] = len(list(fair_play.findings(fair_play.dealing(rate, 0), shifts * SHIFT)))
        print(f"Fair dealer at {rate:.1%}, {shifts:,} shifts: {alarms[rate]} alarms")
    return not any(alarms.values())


def catching(name, play, limit):
    found = [fair_play.caught_at(play(seed), limit) for seed in range(TRIALS)]
    times = sorted(coup or float("inf") for coup in found)
    print(
        f"  {name:<64}{sum(map(bool, found)):>3} of {TRIALS} within {limit} coups; "
        f"median {statistics.median(times):.0f}, slowest {times[-1]}"
    )


def cheats():
    print("Caught")
    for name, style in fair_play.CHEATS.items():
        catching(name, lambda seed, style=style: fair_play.table({"seat": style}, seed), 2 * DAY)
    for rate in (0.02, 0.05, 0.1):
        name = f"a dealer who errs in {rate:.0%} of coups"
        catching(name, lambda seed, rate=rate: fair_play.dealing(rate, seed), 5 * SHIFT)


def cost(folder, seconds=50):
    """Processor time for each second of a floor, in every thread, on SQLite."""
    with Bookkeeper(folder, f"sqlite:///{folder}/floor.db") as books, Lookout(books) as lookout:
        with books.database.writing() as db:
            ids = [lineages.take_up(db, f"t{n}", "j", "began").id for n in range(TABLES)]
        play, spent = enumerate(fair_play.table(fair_play.FAIR, 0)), []
        for _ in range(seconds):
            batch = itertools.islice(play, COUPS_A_SECOND)
            new = [replace(k, table=f"t{n % TABLES}", lineage=ids[n % TABLES]) for n, k in batch]
            with books.database.writing() as db:
                db.execute(insert(records), [kept.columns() for kept in new])
            began = time.process_time()
            lookout.catches_up()
            spent.append(time.process_time() - began)
    print(f"{COUPS_A_SECOND} coups of 7 seats: {statistics.median(spent) * 1000:.0f} ms")
    with WatchedFloor() as floor:
        floor.start(*(f"t{n}" for n in range(TABLES)))
        floor.wait(12)
        began = time.process_time()
        for _ in range(seconds):
            floor.conditions.check(None)
    print(f"A look at {TABLES:,} tables: {(time.process_time() - began) / seconds * 1000:.0f} ms")


def main(days):
    sound = fair_seats(days) & fair_dealers(15 * days)
    cheats()
    with tempfile.TemporaryDirectory() as folder:
        cost(Path(folder))
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 70))
