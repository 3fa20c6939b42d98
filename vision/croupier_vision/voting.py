"""Turns the readings of several looks into the cards that are surely there."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean

from croupier_vision.reader import Reading

VOTES_MIN = 2  # enough only if every look agrees, and confidently
DOUBTFUL_VOTES_MIN = 3
CONFIDENT = 0.95
LOOKS_KEPT = 8

# Distances between centres, in index lengths.
SAME_CARD = 6  # A centre worked out from one corner can be far off.
SAME_PLACE = 2


def distance(one: Reading, other: Reading) -> float:
    return math.dist(one.centre, other.centre) / one.unit_px


@dataclass(eq=False)
class Candidate:
    reading: Reading  # the most confident so far
    still_since: float
    votes: dict[float, float]  # the confidence of each look that saw it, by the look's time
    elected: bool = False

    @property
    def confident(self) -> bool:
        return fmean(self.votes.values()) >= CONFIDENT

    def distance(self, reading: Reading) -> float:
        return distance(self.reading, reading)


class Ballot:
    """Only looks taken while a card lay still count, and any change around it starts it afresh."""

    def __init__(self, still_since: Callable[[Reading], float], settle_seconds: float) -> None:
        self._still_since = still_since
        self._settle_seconds = settle_seconds
        self._looks: deque[float] = deque(maxlen=LOOKS_KEPT)
        self._candidates: list[Candidate] = []

    def drop_disturbed(self) -> None:
        self._candidates = [
            each for each in self._candidates if self._still_since(each.reading) <= each.still_since
        ]

    def add_look(self, readings: Iterable[Reading], now: float) -> None:
        self._looks.append(now)
        unplaced = [each for each in readings if self.looks_at(each)]
        pairs = [
            (candidate, reading)
            for candidate in self._candidates
            for reading in unplaced
            if candidate.reading.card == reading.card and candidate.distance(reading) < SAME_CARD
        ]
        for candidate, reading in sorted(pairs, key=lambda pair: pair[0].distance(pair[1])):
            if now not in candidate.votes and reading in unplaced:
                unplaced.remove(reading)
                candidate.votes[now] = reading.confidence
                if reading.confidence > candidate.reading.confidence:
                    candidate.reading, candidate.still_since = reading, self._still_since(reading)
        self._candidates += [
            Candidate(each, self._still_since(each), {now: each.confidence}) for each in unplaced
        ]
        for candidate in self._candidates:
            candidate.votes = {
                at: vote for at, vote in candidate.votes.items() if at in self._looks
            }
        self._candidates = [each for each in self._candidates if each.votes]

    def looks_at(self, reading: Reading) -> int:
        """How many looks have been taken since this place came to rest."""
        settled = self._still_since(reading) + self._settle_seconds
        return sum(look >= settled for look in self._looks)

    def winners(self, still_by: float) -> list[Reading]:
        """The cards that have won, among those already at rest at the given time."""
        for candidate in self._candidates:
            if candidate.still_since <= still_by and not candidate.elected:
                candidate.elected = self._wins(candidate)
        return [each.reading for each in self._candidates if each.elected]

    def _wins(self, candidate: Candidate) -> bool:
        votes, looks = len(candidate.votes), self.looks_at(candidate.reading)
        needed = VOTES_MIN if votes >= looks and candidate.confident else DOUBTFUL_VOTES_MIN
        if votes < needed or 2 * votes < looks:
            return False
        for other in self._candidates:
            apart = other.distance(candidate.reading)
            same = other.reading.card == candidate.reading.card
            # Two corners that failed to pair look like twins, so a twin has more to prove.
            twin = same and other.elected and apart < SAME_CARD
            steady = votes >= DOUBTFUL_VOTES_MIN and 4 * votes >= 3 * looks
            if twin and not (steady and candidate.confident and other.confident):
                return False
            # Different cards in one place, never seen together, are two readings of one card.
            rival = (
                not same and apart < SAME_PLACE and other.votes.keys().isdisjoint(candidate.votes)
            )
            if rival and (other.elected or votes < 3 * len(other.votes)):
                return False
        return True
