"""The devices, each with its own idea of the coup. A shoe's message is (kind, face, *details)."""

from dataclasses import dataclass

from tests.oracle import rules
from tests.oracle.cards import cards_of

DIGITS = 9
_ANOTHER_WINNER = {"player": "banker", "banker": "tie", "tie": "player"}


@dataclass
class AngelEye:
    withholds: bool
    coup: tuple = ()  # (reading, hand)
    kept: object = None  # the reading of an overdraw that is to open the next coup

    @property
    def hands(self):
        return {hand: cards_of(self._dealt, hand) for hand in rules.HANDS["punto-banco"]}

    @property
    def layout(self):
        return tuple((reading.card, hand) for reading, hand in self._dealt)

    @property
    def due(self):
        return rules.hand_due("punto-banco", self.hands)

    @property
    def _dealt(self):
        return self.coup or (((self.kept, "player"),) if self.kept else ())

    def draw(self, reading, hand):
        opening, index = self._open(), len(self.hands[hand])
        self.coup += ((reading, hand),)
        return [*opening, ("drawn", self._at_draw(reading), hand, index)]

    def overdraw(self, reading, *, keep):
        """What it says of the draw, and what it says once the dealer has decided."""
        self.kept = reading if keep else self.kept
        fate = [] if keep else [("discarded", reading)]
        return [("error", None), ("overdrawn", self._at_draw(reading))], [*fate, ("cleared", None)]

    def give_result(self, wrongly=False):
        hands, faces = self.hands, []
        if self.withholds:
            for at, (reading, hand) in enumerate(self.coup):
                faces.append(("face", reading, hand, len(cards_of(self.coup[:at], hand))))
        self.coup = ()
        winner = _ANOTHER_WINNER[rules.winner(hands)] if wrongly else rules.winner(hands)
        return [*faces, ("result", None, winner, *rules.pairs(hands))]

    def end_by_force(self):
        opening = self._open()
        self.coup, self.kept = (), None
        return [*opening, ("result", None, None, False, False)]

    def restart(self):
        self.coup, self.kept = (), None
        return [("started", None)]

    def burn(self, readings):
        self.coup, self.kept = (), None
        return [("burned", r, at == 0, len(readings) - at - 1) for at, r in enumerate(readings)]

    def _open(self):
        if self.coup or not self.kept:
            return []
        self.coup, self.kept = self._dealt, None
        return [("kept", self._at_draw(self.coup[0][0]))]

    def _at_draw(self, reading):
        return None if self.withholds else reading


@dataclass
class Link:
    """The line from the shoe. An Angel Eye's digits show a loss, unless it is of nine messages."""

    up: bool = True
    lost: int = 0
    followed: bool = True  # the table knows which digit came last
    losses: frozenset = frozenset()  # the kinds of message lost since this shoe began
    fates_lost: int = 0  # without these messages, the table cannot place an overdraw
    spoilt: bool = False  # a reader has failed in this coup, while it was dealt by hand
    doomed: frozenset = frozenset()  # the next message of each of these kinds fails its checksum
    backlog: tuple | None = None  # what it holds back while it is stalled

    def carry(self, message):
        """How many were lost just before this one, or None if it is lost too."""
        kind = message[0]
        if kind == "started":
            self.lost = 0
        if not self.up or kind in self.doomed:
            self.doomed -= {kind}
            self.lost, self.losses = (self.lost + 1) % DIGITS, self.losses | {kind}
            self.fates_lost += kind in ("kept", "discarded")
            return None
        lost, self.lost, self.followed = self.lost * self.followed, 0, True
        return lost


@dataclass
class Camera:
    up: bool = True
    last: tuple | None = None
    strays: tuple = ()  # (face, zone) of cards that were never dealt
    misplaced: int | None = None  # a card that lies in the next hand's zone
    misread: int | None = None
    covered: int | None = None  # a card that it cannot see

    def readings(self, cards, hands):
        """(reading, zone) for each dealt card that it can make out."""
        for card, hand in cards.felt:
            if card in cards.seen and card != self.covered:
                face = cards.lookalikes[card] if card == self.misread else None
                zone = hands[hands.index(hand) - 1] if card == self.misplaced else hand
                yield cards.read(card, face), zone

    def sight(self, cards, hands):
        lying = [*self.readings(cards, hands), *self.strays]
        return tuple((hand, tuple(sorted(map(str, cards_of(lying, hand))))) for hand in hands)

    def tidy(self):
        self.strays, self.misplaced = (), None

    def forget_coup(self):
        self.tidy()
        self.misread = self.covered = None
