"""Punto Banco's wagers and a table's pay for them, sharing no code with the controller."""

import random
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

from croupier_sim.common.options import Options
from croupier_sim.network.client import Body
from croupier_sim.rules.ledger import Bet, Payout
from croupier_sim.rules.tableau import Coup, total

Test = Callable[[Coup], bool]
LOSE, PUSH = Fraction(-1), Fraction(0)


class Line(NamedTuple):
    """One way to win. The first that holds is paid."""

    name: str
    odds: float
    holds: Test


class Wager(NamedTuple):
    lines: tuple[Line, ...]
    pushes: Test = lambda _: False

    def odds(self, coup: Coup, pays: object = None) -> Fraction:
        """`pays` is the setting: odds for every line, or for those that it names."""
        if self.pushes(coup):
            return PUSH
        for line in self.lines:
            if line.holds(coup):
                own = pays.get(line.name) if isinstance(pays, Mapping) else pays
                return _ratio(line.odds if own is None else own)
        return LOSE


def _ratio(odds: object) -> Fraction:
    won, staked = [*re.split(":|/|to", str(odds)), "1"][:2]
    return Fraction(won) / Fraction(staked)


def _wins(hand: str, points: int | None = None, size: int | None = None) -> Test:
    def holds(coup: Coup) -> bool:
        cards = getattr(coup, hand)
        return coup.winner == hand and points in (None, total(cards)) and size in (None, len(cards))

    return holds


def _tied(coup: Coup) -> bool:
    return coup.winner == "tie"


def _at(odds: float, holds: Test, pushes: Test = lambda _: False) -> Wager:
    return Wager((Line("win", odds, holds),), pushes)


def _dragon_bonus(hand: str) -> Wager:
    def by(margin: int) -> Test:
        return lambda c: c.winner == hand and abs(c.player_total - c.banker_total) == margin

    natural = Line("natural", 1, lambda c: c.natural and c.winner == hand)
    margins = {4: 1, 5: 2, 6: 4, 7: 6, 8: 10, 9: 30}
    lines = (Line(f"by-{margin}", odds, by(margin)) for margin, odds in margins.items())
    return Wager((natural, *lines), lambda c: c.natural and _tied(c))


def _pairs(coup: Coup) -> int:
    return coup.player_pair + coup.banker_pair


def _perfect_pairs(coup: Coup) -> int:
    return sum(hand[0] == hand[1] for hand in (coup.player, coup.banker))


_DRAGON_7 = _wins("banker", 7, 3)
_LUCKY_6 = Wager(
    (Line("two-cards", 12, _wins("banker", 6, 2)), Line("three-cards", 20, _wins("banker", 6, 3)))
)
WAGERS: dict[str, Wager] = {
    "player": _at(1, _wins("player"), _tied),
    "banker": _at(1, _wins("banker"), _tied),
    "banker-super-6": Wager(
        (Line("six", 0.5, _wins("banker", 6)), Line("win", 1, _wins("banker"))), _tied
    ),
    "banker-ez": _at(1, _wins("banker"), lambda c: _tied(c) or _DRAGON_7(c)),
    "tie": _at(8, _tied),
    "dragon-7": _at(40, _DRAGON_7),
    "panda-8": _at(25, _wins("player", 8, 3)),
    "player-pair": _at(11, lambda c: c.player_pair),
    "banker-pair": _at(11, lambda c: c.banker_pair),
    "either-pair": _at(5, lambda c: _pairs(c) > 0),
    "perfect-pair": Wager(
        (
            Line("one-hand", 25, lambda c: _perfect_pairs(c) == 1),
            Line("both-hands", 25, lambda c: _perfect_pairs(c) == 2),
        )
    ),
    "dragon-bonus-player": _dragon_bonus("player"),
    "dragon-bonus-banker": _dragon_bonus("banker"),
    "lucky-6": _LUCKY_6,
    "tiger": _LUCKY_6,
    "super-6": _at(12, _wins("banker", 6)),
    "big-tiger": _at(50, _wins("banker", 6, 3)),
    "small-tiger": _at(22, _wins("banker", 6, 2)),
    "tiger-tie": _at(35, lambda c: c.player_total == c.banker_total == 6),
    "tiger-pair": Wager(
        (
            Line("twin", 100, lambda c: _pairs(c) == 2 and c.player[0].rank == c.banker[0].rank),
            Line("double", 20, lambda c: _pairs(c) == 2),
            Line("single", 4, lambda c: _pairs(c) == 1),
        )
    ),
    "big": _at(0.54, lambda c: len(c.draws) > 4),
    "small": _at(1.5, lambda c: len(c.draws) == 4),
}


def payout(options: Options, coup: Coup, bet: Bet) -> Payout:
    """By the table's settings, as the simulator wrote them."""
    offer: Mapping[str, Any] = options.settings.get("wagers", {}).get(bet.wager) or {}
    rule = offer.get("rule", "commission")
    name = bet.wager if rule == "commission" else f"banker-{rule}"
    if name not in WAGERS:
        raise ValueError(f"The simulator's ledger does not know {name}. Add it to its WAGERS.")
    won = bet.stake * WAGERS[name].odds(coup, offer.get("pays")) // 1
    commission = 0
    if name == "banker" and won > 0:
        percent = Fraction(str(offer.get("commission", 5)).strip().removesuffix("%"))
        step = options.house("commission_step", 1)
        commission = min(won, ceil(won * percent / (100 * step)) * step)
    if options.house("commission_timing", "") == "deferred":
        return Payout(bet.stake + won, commission)
    return Payout(bet.stake + won - commission)


def fancy(chance: random.Random, board: Body, number: int) -> list[tuple[str, int]]:
    """What a player bets on a coup: one main wager, and now and then a side bet."""
    offers = {
        name: offer
        for name, offer in board["wagers"].items()
        if offer["last_coup"] is None or number <= offer["last_coup"]
    }
    main = [name for name in offers if name in ("player", "banker", "banker-ez", "banker-super-6")]
    sides = [name for name in offers if name not in main]
    wagers = chance.sample(main, min(len(main), 1))
    if sides and chance.random() < 0.4:
        wagers.append(chance.choice(sides))
    chips = {name: chance.choice((5, 10, 25, 50) if name in main else (1, 2, 5)) for name in wagers}
    return [(name, min(offers[name]["min"] * n, offers[name]["max"])) for name, n in chips.items()]
