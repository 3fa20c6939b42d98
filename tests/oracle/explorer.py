"""Walks every sequence of play with up to k departures, taking every remedy on offer."""

import gc
import sys
import time
import traceback
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from tests.oracle import cage, corrections, dealer, departures, network, shoe
from tests.oracle.broken import WAY_BACK, Broken, Declined
from tests.oracle.house import SEATS
from tests.oracle.results import words
from tests.oracle.world import World, departure

COUPS_MAX = 5
STEPS_MAX = 90
AMPLE = 100_000  # so that no walk turns on what a seat has left
# What may still go wrong once an earlier trouble has been cleared away with its coup.
REOPENING = (
    "lost frame", "garbled link", "mistaken correction", "void taken back",
    "coup run out on the shoe",
)  # fmt: skip
# The departures of a walk where money is tight, unless others are named.
MONEY_WALKS = {
    "cashier": (
        "cash-out", "beyond credit", "cancellation", "needless void", "closing", "restart",
    ),
    "wallet": (
        "slow wallet", "call arrives", "call refused", "stray call", "no answer", "closing",
        "restart",
    ),
}  # fmt: skip


@dataclass
class Findings:
    states: int = 0
    taken: Counter = field(default_factory=Counter)  # moves, by name
    holds: Counter = field(default_factory=Counter)
    breaches: dict = field(default_factory=dict)  # (breach, shortest trace), by kind


def first_state(house):
    world = World(house, *house.cards)
    for seat in () if house.tight else SEATS:
        cage.provide(world, seat, AMPLE)
    world.wallet.slow = house.money == "wallet"  # so that a departure can befall the first debit
    shoe.start(world)
    world.look()
    return world


def is_over(world):
    """A coup has been dealt after the one that went wrong, and nothing is left to the next."""
    if world.screen.phase == "shoe-ended":
        return True
    if world.ended < 2 or not world.between_coups or world.screen.closed:
        return False
    cards, (_, last) = world.cards, world.results.recent[-1]
    left_over = cards.aside or cards.drawn in cards.seen or world.book.open_bets
    left_over = left_over or world.wallet.slow
    return world.ended >= COUPS_MAX or (last.stands and not left_over)


def moves(world, departed=False):
    """Things go wrong in the first coup, and in the second until it has two cards."""
    if is_over(world):
        return corrections.moves(world)
    normal = dealer.moves(world)
    in_time = world.ended == 0 or (world.ended == 1 and len(world.cards.felt) <= 1)
    if world.house.tight:
        return _with_money(world, normal, in_time and len(world.cards.felt) <= 1)
    found = departures.moves(world, normal) if in_time else []
    if world.ended and departed and not _lingers(world):
        found = [move for move in found if move.name in REOPENING]
        normal = [move for move in normal if move.name != "close betting"] or normal
    return normal + found


def _with_money(world, normal, in_time):
    """Nothing befalls the cards, and money is left alone in mid-coup."""
    normal = [move for move in normal if move.name != "close betting"] or normal
    if not in_time:
        waiting = network.recoveries(world) if world.ended else []
        return waiting or [move for move in normal if move.act is not network.catch_up]
    restart = departure("restart", departures.restart, shoe.SHORT, 0)
    return [*normal, *departures.of_money(world), *departures.upsetting_money(world), restart]


def _lingers(world):
    """Whether trouble has outlived the first coup, as far as the room could tell."""
    cards = world.cards
    carried = cards.aside or cards.kept or cards.drawn in cards.seen or world.screen.free_hand
    wrong = any(r.stands and r.misread(cards, coup) for coup, r in world.results.recent)
    return bool(carried or wrong or world.screen.hold or world.link.lost or world.rival)


class Explorer:
    """Breadth first, and all that takes fewer departures before any that takes more."""

    def __init__(self, house, k, *, abridged=False, only=()):
        self.house, self.k, self.abridged, self.found = house, k, abridged, Findings()
        self.only = frozenset(only or (MONEY_WALKS[house.money] if house.tight else ()))
        self._numbers, self._paths = {}, []
        self._sources = defaultdict(list)  # of each state, by moves that are no departure
        self._ends = []
        self._queues = [deque() for _ in range(k + 1)]

    def run(self, until=None):
        """To the end, or `until` that invariant is broken."""
        gc.disable()  # it would search the waiting states over and over, and free nothing
        try:
            return self._run(until)
        finally:
            gc.enable()

    def _run(self, until):
        self._visit(first_state(self.house), (), 0)
        for used, queue in enumerate(self._queues):
            while queue:
                self._take(*queue.popleft(), used)
                if any(invariant == until for invariant, _ in self.found.breaches):
                    return self.found
        self._find_dead_ends()
        return self.found

    def _take(self, number, before, move, used):
        world, path = before.copy(), (*self._paths[number], sys.intern(str(move)))
        try:
            world.play(move)
            if len(path) > STEPS_MAX:
                raise Broken(WAY_BACK, "play goes round in circles")
            if world.screen.hold and not used:
                raise Broken(WAY_BACK, "the table holds though nothing went wrong")
        except Declined:
            return
        except Broken as breach:
            self._note(breach, path)
            self._ends.append(number)
            return
        except Exception as error:
            self._note(Broken(WAY_BACK, f"play stops with {error!r}"), path)
            self._ends.append(number)
            return
        self.found.taken[move.name] += 1
        reached = self._visit(world, path, used)
        if not move.departures:
            self._sources[reached].append(number)

    def _visit(self, world, path, used):
        number = self._numbers.setdefault(self._key(world, used), len(self._paths))
        if number < len(self._paths):
            return number
        self._paths.append(path)
        self.found.states += 1
        if hold := world.screen.hold:
            self.found.holds[hold.code] += 1
        if is_over(world):
            self._ends.append(number)
        for move in moves(world, departed=used > 0):
            cost = used + len(move.departures)
            if cost <= self.k and (not self.only or self.only.issuperset(move.departures)):
                self._queues[cost].append((number, world, move))
        return number

    def _key(self, world, used):
        """Once all is cleared away and no more can go wrong, the past is left out of account."""
        clear = used == self.k and world.ended and world.between_coups and not _lingers(world)
        return world.outlook() if clear and self.abridged and not is_over(world) else world.key()

    def _find_dead_ends(self):
        alive, frontier = set(self._ends), list(self._ends)
        while frontier:
            fresh = set(self._sources[frontier.pop()]) - alive
            alive |= fresh
            frontier += fresh
        stuck = next((n for n in range(len(self._paths)) if n not in alive), None)
        if stuck is not None:
            self._note(Broken(WAY_BACK, "play cannot go on from here"), self._paths[stuck])

    def _note(self, breach, path):
        self.found.breaches.setdefault((breach.invariant, breach.how), (breach, path))


def explore(house, k, unabridged, only):
    k = k or (1 if house.french and not house.tight else 2)
    started = time.process_time()
    found = Explorer(house, k, abridged=k > 1 and not unabridged, only=only).run()
    return found, time.process_time() - started


def report(house, found):
    """Each kind of breach, with its shortest trace and the command that shows it again."""
    lines = []
    for breach, trace in found.breaches.values():
        steps = list(replay(house, trace))
        again = f"python -m tests.oracle {house.name} --replay '{'; '.join(trace)}'"
        lines += [*steps, *[str(breach)] * (str(breach) not in steps), again, ""]
    return "\n".join(lines)


def replay(house, trace):
    """A line for each step: what lies on the felt, and what the table makes of it."""
    world = first_state(house)
    for step in trace:
        possible = {str(move): move for move in moves(world)}
        if step not in possible:
            yield f"Cannot {step}, only: {'; '.join(possible)}"
            return
        try:
            world.play(possible[step])
        except Declined:
            yield f"The table declines to {step}"
            return
        except Exception as error:
            yield describe(step, world)
            yield str(error) if isinstance(error, Broken) else traceback.format_exc()
            return
        yield describe(step, world)


def describe(step, world):
    cards, screen = world.cards, world.screen
    felt = words(cards.hands(cards.felt, world.house.hands))
    aside = "".join(f" +{cards.faces[card]}" for card in cards.aside)
    shown = words({hand: view.cards for hand, view in screen.hands.items()})
    says = f"HELD {screen.hold.code}" if screen.hold else screen.prompt.text
    return f"  {step!s:36} felt {felt + aside:24} coup {screen.coup or '-'}: {shown:20} {says}"
