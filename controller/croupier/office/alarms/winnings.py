"""Whether a seat wins beyond chance.

The rule bets on the seat. A coup's `luck` is what the seat's bets returned above the worst that
they could have, as a share of the mean of that. So its mean is 1 for any bets at any stakes,
however they are hedged, and so is that of the factor 1 + share * (luck - 1).
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from croupier.history.records import CoupRecord, PayTable
from croupier.office.alarms.evidence import strength, weigh
from croupier.office.odds import as_offer
from croupier_core.odds import showdowns
from croupier_core.wagers import WAGERS, Showdown, odds_paid

# From a slight edge that is kept up for days to a seat that cannot lose.
SHARES = (0.03, 0.08, 0.2, 0.5, 0.95)
# Luck and foresight each count every coup alike, and again by its stake. Side bets count alone too.
LUCK_SUMS, SUMS = 3 * len(SHARES), 5 * len(SHARES)
STAKE_FADES = 0.99  # each coup, so that one huge bet does not make the rest look small for ever
# As the first card, these favour Player, and the other nine ranks favour Banker.
FAVOUR_PLAYER = "6789"
DECKS_MAX = 12
_Floats = NDArray[np.float64]


class Play(NamedTuple):
    """One seat's bets on one coup."""

    at_risk: float  # the mean return, less the worst
    luck: float
    side_luck: float  # that of its side bets, which a large main bet would hide
    foresight: float  # as luck, but for having backed the hand that the first card favoured


@dataclass
class Seat:
    sums: list[float] = field(default_factory=lambda: [0.0] * SUMS)
    earlier: list[float] = field(default_factory=lambda: [0.0] * SUMS)  # before the latest coup
    coup: int = 0
    top_risk: float = 0

    def take(self, coup: CoupRecord, play: Play | None) -> None:
        """A revision of its latest coup replaces that coup. One of an older coup is too late."""
        result = coup.result
        if result.revision > 1 and result.coup == self.coup:
            self.sums = self.earlier
        elif play is None or (result.revision > 1 and result.coup < self.coup):
            return
        if play:
            self.top_risk = max(self.top_risk * STAKE_FADES, play.at_risk)
            weight = play.at_risk / self.top_risk
            luck, foresight = play.luck - 1, play.foresight - 1
            gains = (luck, luck * weight, play.side_luck - 1, foresight, foresight * weight)
            factors = [1 + share * gain for gain in gains for share in SHARES]
            self.coup, self.earlier, self.sums = result.coup, self.sums, weigh(self.sums, factors)

    def verdict(self, threshold: float) -> Literal["luck", "foresight"] | None:
        """What is beyond chance, if anything. The seat then starts afresh."""
        if strength(self.sums) < threshold:
            return None
        lucky = sum(self.sums[:LUCK_SUMS]) >= sum(self.sums[LUCK_SUMS:])
        self.sums, self.earlier = [0.0] * SUMS, [0.0] * SUMS
        return "luck" if lucky else "foresight"


def plays(coup: CoupRecord) -> Iterator[tuple[str, Play | None]]:
    """Each seat that bet against the house. It has no play if the cards could change nothing."""
    wagers = [name for name, pays in coup.pay_tables.items() if _is_known(pays)]
    bets = [bet for bet in coup.bets if bet.wager in wagers]
    seats = {seat: row for row, seat in enumerate({bet.seat: None for bet in bets})}
    if not seats or coup.result.status == "void" or not 1 <= coup.decks <= DECKS_MAX:
        yield from ((seat, None) for seat in seats)
        return
    stakes, returned = np.zeros((2, len(seats), len(wagers)))
    for bet in bets:
        stakes[seats[bet.seat], wagers.index(bet.wager)] += bet.stake
        returned[seats[bet.seat], wagers.index(bet.wager)] += bet.returned
    pays = np.array([_returns_of(coup.pay_tables[name], coup.decks) for name in wagers])
    hands = np.array([{"player": 1, "banker": -1}.get(name, 0) for name in wagers])
    side, chances, first = hands == 0, _outcomes(coup.decks)[1], _first_rank(coup)
    at_risk, luck = _luck(stakes @ pays, returned.sum(axis=1), chances)
    _, side_luck = _luck((stakes * side) @ pays, returned @ side, chances)
    foresight = [_foresight(lean, first) for lean in (stakes @ hands).tolist()]
    for seat, *play in zip(seats, at_risk, luck, side_luck, foresight, strict=True):
        yield seat, Play(*play) if play[0] else None


def _luck(
    possible: _Floats, returned: _Floats, chances: _Floats
) -> tuple[list[float], list[float]]:
    """What each seat had at risk, and its luck. `possible` has its return in each outcome."""
    worst, mean = possible.min(axis=1), possible @ chances
    at_risk = np.where(mean - worst > 1e-9 * mean, mean - worst, 0)
    above = np.maximum(returned - worst, 0)  # payouts round down, never up
    luck = np.divide(above, at_risk, out=np.ones_like(above), where=at_risk > 0)
    return at_risk.tolist(), luck.tolist()


def _foresight(lean: float, first: str | None) -> float:
    if not lean or first is None:
        return 1
    chance = len(FAVOUR_PLAYER) / 13
    if lean > 0:
        return (first in FAVOUR_PLAYER) / chance
    return (first not in FAVOUR_PLAYER) / (1 - chance)


def _first_rank(coup: CoupRecord) -> str | None:
    """A table that keys in only outcomes has no cards."""
    hand = coup.result.hands.get("player")
    return hand.cards[0][0] if hand and hand.cards and hand.cards[0] else None


def _is_known(pays: PayTable) -> bool:
    """A table of a later version may offer a wager that this office cannot judge."""
    return pays.rule in WAGERS and WAGERS[pays.rule].pays.keys() <= pays.pays.keys()


def _returns_of(pays: PayTable, decks: int) -> _Floats:
    return _returns(pays.rule, tuple(pays.pays.items()), pays.commission, decks)


@lru_cache(maxsize=1024)
def _returns(rule: str, pays: tuple[tuple[str, str], ...], commission: str, decks: int) -> _Floats:
    """What one unit staked returns in each outcome."""
    offer = as_offer(rule, pays, commission)
    odds = np.array([float(odds_paid(offer, each)) for each in _outcomes(decks)[0]])
    return 1 + np.where(odds > 0, odds * float(1 - offer.commission / 100), odds)


@lru_cache(maxsize=DECKS_MAX)
def _outcomes(decks: int) -> tuple[list[Showdown], _Floats]:
    """One showdown of each kind that any wager can tell from the rest, and its chance."""
    examples: dict[tuple[str, ...], Showdown] = {}
    ways: dict[tuple[str, ...], int] = defaultdict(int)
    for showdown, count in showdowns(decks).items():
        lines = tuple(wager.judge(showdown) for wager in WAGERS.values())
        examples[lines] = showdown
        ways[lines] += count
    counts = np.array(list(ways.values()), float)
    return list(examples.values()), counts / counts.sum()
