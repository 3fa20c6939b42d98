"""Punto Banco's wagers at their standard pay, sharing no code with the controller."""

import random
from collections.abc import Callable
from fractions import Fraction

from croupier_sim.client import Body
from croupier_sim.options import Options
from croupier_sim.rules import Coup, total
from croupier_sim.terminals import Bet

Odds = Fraction | int
LOSE, PUSH = -1, 0
_MARGINS = {4: 1, 5: 2, 6: 4, 7: 6, 8: 10, 9: 30}


def wins(coup: Coup, hand: str, points: int, *sizes: int) -> bool:
    cards = getattr(coup, hand)
    return coup.winner == hand and total(cards) == points and len(cards) in (sizes or (2, 3))


def _main(coup: Coup, hand: str) -> Odds:
    return {hand: 1, "tie": PUSH}.get(coup.winner, LOSE)


def _dragon_bonus(coup: Coup, hand: str) -> Odds:
    if coup.natural:
        return _main(coup, hand)
    margin = abs(coup.player_total - coup.banker_total)
    return _MARGINS.get(margin, LOSE) if coup.winner == hand else LOSE


def _lucky_six(coup: Coup) -> Odds:
    return {2: 12, 3: 20}[len(coup.banker)] if wins(coup, "banker", 6) else LOSE


def _tiger_pair(coup: Coup) -> Odds:
    if coup.player_pair and coup.banker_pair:
        return 100 if coup.player[0].rank == coup.banker[0].rank else 20
    return 4 if coup.player_pair or coup.banker_pair else LOSE


def _at(odds: Odds, won: Callable[[Coup], bool]) -> Callable[[Coup], Odds]:
    return lambda coup: odds if won(coup) else LOSE


ODDS: dict[str, Callable[[Coup], Odds]] = {
    "player": lambda c: _main(c, "player"),
    "banker": lambda c: _main(c, "banker"),
    "banker-super-6": lambda c: Fraction(1, 2) if wins(c, "banker", 6) else _main(c, "banker"),
    "banker-ez": lambda c: PUSH if wins(c, "banker", 7, 3) else _main(c, "banker"),
    "tie": _at(8, lambda c: c.winner == "tie"),
    "dragon-7": _at(40, lambda c: wins(c, "banker", 7, 3)),
    "panda-8": _at(25, lambda c: wins(c, "player", 8, 3)),
    "player-pair": _at(11, lambda c: c.player_pair),
    "banker-pair": _at(11, lambda c: c.banker_pair),
    "either-pair": _at(5, lambda c: c.player_pair or c.banker_pair),
    "perfect-pair": _at(25, lambda c: c.player[0] == c.player[1] or c.banker[0] == c.banker[1]),
    "dragon-bonus-player": lambda c: _dragon_bonus(c, "player"),
    "dragon-bonus-banker": lambda c: _dragon_bonus(c, "banker"),
    "lucky-6": _lucky_six,
    "tiger": _lucky_six,
    "super-6": _at(12, lambda c: wins(c, "banker", 6)),
    "big-tiger": _at(50, lambda c: wins(c, "banker", 6, 3)),
    "small-tiger": _at(22, lambda c: wins(c, "banker", 6, 2)),
    "tiger-tie": _at(35, lambda c: c.player_total == c.banker_total == 6),
    "tiger-pair": _tiger_pair,
    "big": _at(Fraction(54, 100), lambda c: len(c.draws) > 4),
    "small": _at(Fraction(3, 2), lambda c: len(c.draws) == 4),
}


def returned(options: Options, coup: Coup, bet: Bet) -> int:
    offer = options.settings.get("wagers", {}).get(bet.wager, {})
    if bet.wager not in ODDS or "pays" in offer or "commission" in offer:
        raise ValueError(f"The simulator's ledger knows only standard pay, not this {bet.wager}.")
    rule = offer.get("rule", "commission")
    name = bet.wager if rule == "commission" else f"banker-{rule}"
    won = bet.stake * ODDS[name](coup) // 1
    if name == "banker" and won > 0 and options.house("commission_timing", "") != "deferred":
        step = options.house("commission_step", 1)
        won -= min(won, -(-won // (20 * step)) * step)
    return bet.stake + won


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
