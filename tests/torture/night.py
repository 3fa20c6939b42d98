"""One table's night in the oracle: whole shoes, with departures at random and any ruling."""

import random
from collections import Counter, defaultdict, deque

from tests.oracle import dealer, departures, forks, hazards, network, rules, shoe, supervisor
from tests.oracle.broken import WAY_BACK, Broken, Declined
from tests.oracle.explorer import describe
from tests.oracle.house import SHOES, SOURCES, House
from tests.oracle.world import Move, World, departure

GAMES = ("punto-banco", "punto-banco", "chemin-de-fer", "punto-banco", "banque")
REMEDIES = ("free-hand", "burn", "burn-by-value")
DEPARTURE_RATES = (0.02, 0.06, 0.12)  # for each step
HAZARD_RATES = (0, 0.03, 0.15)  # besides, as most of them need the one step in which bets are taken
JOURNAL_RATES = (0, 0.003, 0.015)
MONEY_RATES = (0.05, 0.2, 0.4)  # and twice that while bets are taken, or calls are on their way
UPSET_RATES = (0.005, 0.02, 0.05)
NEW_SHOE_RATE = 0.1  # for each step while the table is closed
CLOSED_DEPARTURE_RATE = 0.5
SOURCE_CHANGES = 0.3  # of nights
RARER = {
    "lock": 0.05,
    "adjustment": 0.2,
    "buy-in": 0.2,
    "cash-out refused": 0.2,
    "balance asked": 0.2,
}
# These must never hold the table.
HARMLESS = {"camera down", "covered card", "needless deal_by_hand", "shoe dies", "closing"}
HARMLESS |= set(departures.OF_MONEY) - {"another source", "needless void"}
# A misread card stays in the count until its shoe ends, and a mended shoe may repeat a keyed face.
HELD_BY_CHANCE = ("impossible-card", "dealt-twice")
COUPS_TO_CALM_DOWN = 3
CUT_DEPTH = 45
STEPS_MAX = 150  # for one coup
STEPS_SHOWN = 40


def random_house(rng, game, money):
    french = game != "punto-banco"
    return House(
        game,
        shoe=rng.choice(SHOES[2:] if french else SHOES),
        squeezed=french or rng.random() < 0.4,
        camera=rng.random() < 0.5,
        decks=rng.choice([2, 3, 8]),
        burns=rng.random() < 0.7,
        exposed_card=rng.choice(REMEDIES),
        face_up_card=rng.choice(REMEDIES),
        defers_commission=not french and rng.random() < 0.5,
        money=money,
        tight=True,
    )


class Night:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.house = random_house(self.rng, GAMES[seed % len(GAMES)], SOURCES[seed % len(SOURCES)])
        self.rate = self.rng.choice(DEPARTURE_RATES)
        self.hazard_rate, self.journal_rate = map(self.rng.choice, (HAZARD_RATES, JOURNAL_RATES))
        self.money_rate, self.upset_rate = map(self.rng.choice, (MONEY_RATES, UPSET_RATES))
        self.changes_source = self.rng.random() < SOURCE_CHANGES
        self.tally, self.recent = Counter(), deque(maxlen=STEPS_SHOWN)
        self.calm_from = 0  # the coup by which the last harmful departure is behind us

    def play(self, coups, tap=None):
        world = self.world = World(self.house, *self._shuffle(), tap=tap)
        self._take(Move("new shoe", shoe.start))
        while (ended := world.ended) < coups:
            for _ in range(STEPS_MAX):
                while move := self._money_trouble():
                    self._take(move)
                self._take(self._choose())
                if world.ended > ended:
                    break
            else:
                raise Broken(WAY_BACK, "play goes round in circles")
            for _, result in world.results.recent[ended - world.ended :]:
                self.tally["final" if result.stands else "voided"] += 1
        self._take(Move("wallet catches up", network.catch_up))

    def story(self):
        return "\n".join([str(self.house), *(describe(*step) for step in self.recent)])

    def _take(self, move):
        world = self.world
        if not HARMLESS.issuperset(move.departures) or "correct" in move.name:
            self.calm_from = world.ended + COUPS_TO_CALM_DOWN
        listed = world.accounts.items
        try:
            world.play(move)
        except Declined:
            return
        finally:
            self.recent.append((move, world.copy()))
        self.tally[move.name] += 1
        self.tally.update(f"listed: {i.cause}" for i in world.accounts.items if i not in listed)
        hold = world.screen.hold
        if hold and world.ended >= self.calm_from and hold.code not in HELD_BY_CHANCE:
            raise Broken(WAY_BACK, "the table holds though nothing went wrong", hold.code)

    def _choose(self):
        world, rng = self.world, self.rng
        if chore := self._chore():
            return chore
        moves = dealer.moves(world)
        room = len(world.cards.faces) - world.cards.drawn > CUT_DEPTH // 2
        if room and (move := self._journal_trouble()):
            return move
        rate = CLOSED_DEPARTURE_RATE if world.screen.closed else self.rate
        if moves and room and rng.random() < rate:
            moves = departures.moves(world, moves) or moves
        elif moves and room and not world.screen.hold and rng.random() < self.hazard_rate:
            moves = hazards.moves(world, {move.name: move for move in moves}) or moves
        if not moves:
            raise Broken(WAY_BACK, "play cannot go on from here")
        if world.wallet.slow and moves[1:] and rng.random() < 0.9:
            moves = [move for move in moves if move.act is not network.catch_up]
        return self._pick(moves)

    def _pick(self, moves):
        kinds = defaultdict(list)
        for move in moves:
            kinds[move.name].append(move)
        return self.rng.choice(self.rng.choice(list(kinds.values()))) if moves else None

    def _money_trouble(self):
        """Before any step, even under a hold or between shoes."""
        world, rng = self.world, self.rng
        busy = world.screen.phase == "betting" or world.screen.coup is None or world.calls.open
        if rng.random() < self.upset_rate * (3 if busy else 0.5):
            return self._pick(self._thinned(departures.upsetting_money(world)))
        if rng.random() < self.money_rate * (2 if busy else 0.5):
            return self._pick(self._thinned(departures.of_money(world)))
        return None

    def _thinned(self, moves):
        """These are nearly always possible, and would crowd out the rest."""
        luck = self.rng.random()
        chances = RARER | {"another source": 0.3 * self.changes_source}
        return [move for move in moves if luck < chances.get(move.name, 1)]

    def _journal_trouble(self):
        """At any step, even under a hold. The same backup may be restored again."""
        world, rng = self.world, self.rng
        saved = world.saved
        if rng.random() < self.journal_rate:
            cause = rng.choice(forks.CAUSES)
            return Move("save", forks.save, (cause,), f"to be {cause}")
        if saved and saved.controller is not world.controller and rng.random() < self.journal_rate:
            if forks.may_leave_the_felt(world) and rng.random() < 0.5:
                return departure(saved.cause, forks.go_back, False, detail="in mid-coup")
            return departure(saved.cause, forks.go_back)
        return None

    def _chore(self):
        """What the explorer's short stack never comes to: repairs, the cut card, a new shoe."""
        world, screen = self.world, self.world.screen
        left = len(world.cards.faces) - world.cards.drawn
        idle = world.between_coups and screen.coup is None
        if screen.phase == "shoe-ended" or (idle and left < CUT_DEPTH // 3):
            return Move("new shoe", self._change_shoe)
        if screen.closed and idle and self._may_change_overnight():
            return Move("new shoe", self._change_shoe, (), "overnight")
        if left < CUT_DEPTH and not screen.hold and world.offer("cut_card"):
            return Move("cut card", cut_card)
        if not idle or screen.prompt.action == "burn" or self.rng.random() < 0.5:
            return None
        if not world.link.up and screen.by_hand:
            return Move("mend the shoe", mend_shoe)
        if not world.camera.up:
            return Move("mend the camera", mend_camera)
        if world.cards.missed.intersection(world.cards.aside):  # only keying it in can place it
            return None
        for kind in ("deal_by_hand", "play_without_camera"):
            if offer := world.offer(kind, enabled=False):
                return Move(f"end {kind}", supervisor.sign, (offer,))
        return None

    def _may_change_overnight(self):
        world = self.world
        ready = world.screen.prompt.code == "closed" and world.offer("new_shoe", join=False)
        return ready and self.rng.random() < NEW_SHOE_RATE

    def _change_shoe(self, world):
        if not world.link.up:
            mend_shoe(world)
        world.change_cards(*self._shuffle())
        shoe.start(world)

    def _shuffle(self):
        faces = list(rules.DECK * self.house.decks)
        self.rng.shuffle(faces)
        lookalikes = self.rng.choices(rules.DECK, k=len(faces))
        pairs = zip(faces, lookalikes, strict=True)
        return tuple(faces), tuple(None if other == face else other for face, other in pairs)


def cut_card(world):
    if shoe.follows_the_eye(world) and world.link.up:
        world.hear([("cut", None)])
    else:
        world.command(world.offer("cut_card"))


def mend_shoe(world):
    shoe.reconnect(world, ("link", "ok"), departures.LONG)
    if world.house.angel_eye:
        shoe.restart_shoe(world)


def mend_camera(world):
    world.camera.up = True
    world.tell(("camera", "ok"))
