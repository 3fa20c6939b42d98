"""Explores every table, or those whose names hold the given words: `make explore`."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.oracle import departures, supervisor
from tests.oracle.explorer import MONEY_WALKS, explore, replay, report
from tests.oracle.house import TABLES


def explore_all(houses, options):
    """Whether no invariant was broken, and the moves that were taken."""
    sound, states, seconds, taken, holds = True, 0, 0, Counter(), Counter()
    with ProcessPoolExecutor(options.processes) as pool:
        each = partial(explore, k=options.k, unabridged=options.unabridged, only=options.only)
        runs = pool.map(each, houses)
        for house, (found, spent) in zip(houses, runs, strict=True):
            print(f"{house.name:32} {found.states:9,} states in {spent:4.0f} s", flush=True)
            if found.breaches:
                sound = False
                print(report(house, found), flush=True)
            states, seconds = states + found.states, seconds + spent
            taken, holds = taken + found.taken, holds + found.holds
    print(f"{'In all':32} {states:9,} states in {seconds:4.0f} s of CPU")
    print(f"Moves: {dict(taken.most_common())}\nHolds: {dict(holds.most_common())}")
    return sound, taken


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help="such as reader/squeezed, banque or money")
    parser.add_argument("-k", type=int, help="departures: by default 2, or 1 for French cards")
    parser.add_argument(
        "--only",
        nargs="+",
        default=(),
        choices=departures.NAMES,
        metavar="DEPARTURE",
        help="and no others",
    )
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument(
        "--unabridged", action="store_true", help="deals on after every history, even a like one"
    )
    parser.add_argument("--replay", metavar="STEPS", help="shows one trace, on one table")
    options = parser.parse_args()
    houses = [h for name, h in TABLES.items() if any(w in name for w in options.tables or [""])]
    if not houses:
        parser.error(f"The tables are {', '.join(TABLES)}")
    if options.replay:
        print(*replay(houses[0], options.replay.split("; ")), sep="\n")
        return
    sound, taken = explore_all(houses, options)
    if not sound:
        sys.exit("An invariant was broken.")
    due = {*departures.NAMES, *supervisor.REMEDIES} - {*departures.OF_MONEY}
    untaken = sorted(name for name in due.union(*MONEY_WALKS.values()) if not taken[name])
    if untaken and not (options.tables or options.k or options.only):
        sys.exit(f"Never taken: {', '.join(untaken)}.")


if __name__ == "__main__":
    main()
