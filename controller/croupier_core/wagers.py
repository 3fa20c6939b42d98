"""What can be bet on, and what it pays.

A wager judges a finished coup and names one of its pay lines, a push or a loss. A table's
`Offer` puts odds and limits to it. To add a side bet, add an entry to `WAGERS`: settings,
settlement and house edges all read it from there.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, Self

from croupier_core.cards import Card, total
from croupier_core.tableau import is_natural, is_pair, winner


class Hand(NamedTuple):
    total: int
    size: int
    natural: bool
    pair: bool
    perfect_pair: bool

    @classmethod
    def of(cls, cards: Sequence[Card]) -> Self:
        if len(cards) not in (2, 3):
            raise ValueError(f"A finished hand has two or three cards, not {len(cards)}.")
        return cls(
            total(cards), len(cards), is_natural(cards), is_pair(cards), cards[0] == cards[1]
        )


class Showdown(NamedTuple):
    """All that a wager may know of a coup.

    `odds` counts the ways to deal each showdown, so any wager written on these facts gets an
    exact edge. Read that module's header before adding a fact.
    """

    winner: str
    player: Hand
    banker: Hand
    twin_pairs: bool

    @classmethod
    def of(cls, player: Sequence[Card], banker: Sequence[Card]) -> Self:
        hands = Hand.of(player), Hand.of(banker)
        twin_pairs = all(hand.pair for hand in hands) and player[0].rank == banker[0].rank
        return cls(winner(player, banker), *hands, twin_pairs)

    def won(self, side: str, *, on: int, size: int | None = None) -> bool:
        """Whether `side` won on that total, with that many cards if `size` is given."""
        hand = self.player if side == "player" else self.banker
        return self.winner == side and hand.total == on and size in (None, hand.size)


PUSH = "push"
LOSE = "lose"


@dataclass(frozen=True)
class Wager:
    title: str
    pays: Mapping[str, Fraction | int]  # Each pay line's standard odds, to one.
    judge: Callable[[Showdown], str]  # Names a pay line, PUSH or LOSE.


def _one_line(title: str, odds: Fraction | int, wins: Callable[[Showdown], bool]) -> Wager:
    return Wager(title, {"win": odds}, lambda coup: "win" if wins(coup) else LOSE)


def _player(coup: Showdown) -> str:
    return {"player": "win", "banker": LOSE, "tie": PUSH}[coup.winner]


def _banker(coup: Showdown) -> str:
    return {"player": LOSE, "banker": "win", "tie": PUSH}[coup.winner]


def _banker_super_6(coup: Showdown) -> str:
    return "six" if coup.won("banker", on=6) else _banker(coup)


def _banker_ez(coup: Showdown) -> str:
    return PUSH if coup.won("banker", on=7, size=3) else _banker(coup)


def _perfect_pair(coup: Showdown) -> str:
    return (LOSE, "one-hand", "both-hands")[coup.player.perfect_pair + coup.banker.perfect_pair]


def _tiger_pair(coup: Showdown) -> str:
    if coup.twin_pairs:
        return "twin"
    return (LOSE, "single", "double")[coup.player.pair + coup.banker.pair]


def _lucky_6(coup: Showdown) -> str:
    if not coup.won("banker", on=6):
        return LOSE
    return "two-cards" if coup.banker.size == 2 else "three-cards"


def _dragon_bonus(hand: Hand, other: Hand) -> str:
    lead = hand.total - other.total
    if hand.natural:
        return "natural" if lead > 0 else PUSH if lead == 0 else LOSE
    return f"by-{lead}" if lead >= 4 else LOSE


_LUCKY_6_PAYS = {"two-cards": 12, "three-cards": 20}
_BONUS_PAYS = {"natural": 1, "by-4": 1, "by-5": 2, "by-6": 4, "by-7": 6, "by-8": 10, "by-9": 30}

WAGERS: Mapping[str, Wager] = {
    "player": Wager("Player", {"win": 1}, _player),
    "banker": Wager("Banker", {"win": 1}, _banker),
    "banker-super-6": Wager("Banker (Super 6)", {"win": 1, "six": Fraction(1, 2)}, _banker_super_6),
    "banker-ez": Wager("Banker (EZ)", {"win": 1}, _banker_ez),
    "tie": _one_line("Tie", 8, lambda c: c.winner == "tie"),
    "dragon-7": _one_line("Dragon 7", 40, lambda c: c.won("banker", on=7, size=3)),
    "panda-8": _one_line("Panda 8", 25, lambda c: c.won("player", on=8, size=3)),
    "player-pair": _one_line("Player Pair", 11, lambda c: c.player.pair),
    "banker-pair": _one_line("Banker Pair", 11, lambda c: c.banker.pair),
    "either-pair": _one_line("Either Pair", 5, lambda c: c.player.pair or c.banker.pair),
    "perfect-pair": Wager("Perfect Pair", {"one-hand": 25, "both-hands": 25}, _perfect_pair),
    "dragon-bonus-player": Wager(
        "Player Dragon Bonus", _BONUS_PAYS, lambda c: _dragon_bonus(c.player, c.banker)
    ),
    "dragon-bonus-banker": Wager(
        "Banker Dragon Bonus", _BONUS_PAYS, lambda c: _dragon_bonus(c.banker, c.player)
    ),
    "lucky-6": Wager("Lucky 6", _LUCKY_6_PAYS, _lucky_6),
    "tiger": Wager("Tiger", _LUCKY_6_PAYS, _lucky_6),
    "super-6": _one_line("Super 6", 12, lambda c: c.won("banker", on=6)),
    "big-tiger": _one_line("Big Tiger", 50, lambda c: c.won("banker", on=6, size=3)),
    "small-tiger": _one_line("Small Tiger", 22, lambda c: c.won("banker", on=6, size=2)),
    "tiger-tie": _one_line("Tiger Tie", 35, lambda c: c.player.total == c.banker.total == 6),
    "tiger-pair": Wager("Tiger Pair", {"single": 4, "double": 20, "twin": 100}, _tiger_pair),
    "big": _one_line("Big", Fraction("0.54"), lambda c: c.player.size + c.banker.size > 4),
    "small": _one_line("Small", Fraction("1.5"), lambda c: c.player.size + c.banker.size == 4),
}

# The wager that `banker` becomes under each value of its `rule` setting.
BANKER_RULES = {"commission": "banker", "super-6": "banker-super-6", "ez": "banker-ez"}


def is_side_bet(name: str) -> bool:
    return name != "player" and name not in BANKER_RULES.values()


@dataclass(frozen=True)
class Offer:
    """One wager as a table offers it. Build it with `offer`, which checks the settings."""

    wager: str  # The name that bets use.
    rule: str  # Its key in WAGERS.
    pays: Mapping[str, Fraction]
    commission: Fraction  # Percent of the win.
    min: int
    max: int
    last_coup: int | None


class Payout(NamedTuple):
    returned: int  # Includes the stake. The commission has not been taken from it.
    commission: int


def odds_paid(offer: Offer, coup: Showdown) -> Fraction | int:
    """What one unit staked gains before commission: its odds, 0 for a push or -1 for a loss."""
    line = WAGERS[offer.rule].judge(coup)
    return -1 if line == LOSE else 0 if line == PUSH else offer.pays[line]


_showdown = lru_cache(maxsize=1)(Showdown.of)  # a coup may have thousands of bets


def settle(
    offer: Offer,
    stake: int,
    player: Sequence[Card],
    banker: Sequence[Card],
    commission_step: int = 1,
) -> Payout:
    """The win rounds down to a minor unit, and its commission up to the step."""
    _check_whole("stake", stake)
    _check_whole("commission_step", commission_step)
    odds, percent = odds_paid(offer, _showdown(tuple(player), tuple(banker))), offer.commission
    gain = stake * odds.numerator // odds.denominator
    win = max(gain, 0)
    steps = -(-win * percent.numerator // (100 * commission_step * percent.denominator))
    return Payout(stake + gain, min(steps * commission_step, win))


def offer(
    name: str,
    *,
    rule: str | None = None,
    pays: object = None,
    commission: object = None,
    min: int = 100,
    max: int = 1_000_000,
    last_coup: int | None = None,
) -> Offer:
    """Check one wager's settings, given as a TOML file holds them."""
    _check_choice(name, WAGERS, "a wager")
    key = _read_rule(name, rule)
    lines = _read_pays(name, WAGERS[key], pays)
    if key == "banker" and commission is None and lines["win"] < 1:
        raise ValueError(
            f"{name}.pays is below even money, and 5% commission would be taken as well. "
            "Remove pays, or set commission = 0."
        )
    _check_whole(f"{name}.min", min)
    _check_whole(f"{name}.max", max)
    if min > max:
        raise ValueError(f"{name}.min ({min}) is above its max ({max}). Lower min or raise max.")
    if last_coup is not None:
        _check_whole(f"{name}.last_coup", last_coup)
        if not is_side_bet(name):
            raise ValueError(f"{name}.last_coup is only for side bets. Remove it.")
    return Offer(name, key, lines, _read_commission(name, key, commission), min, max, last_coup)


def _read_rule(name: str, rule: str | None) -> str:
    if rule is None:
        return name
    if name != "banker":
        raise ValueError(f"{name}.rule is only for the banker wager. Remove it.")
    _check_choice(rule, BANKER_RULES, "a banker rule")
    return BANKER_RULES[rule]


def _read_pays(name: str, wager: Wager, pays: object) -> dict[str, Fraction]:
    lines = {line: Fraction(odds) for line, odds in wager.pays.items()}
    if pays is None:
        return lines
    if isinstance(pays, Mapping):
        for line, odds in pays.items():
            _check_choice(line, lines, f"a pay line of {name}")
            lines[line] = _read_odds(f"{name}.pays.{line}", odds)
        return lines
    if len(set(lines.values())) > 1:
        example = ", ".join(f"{line} = {float(odds):g}" for line, odds in lines.items())
        raise ValueError(f"{name} has several pay lines. Name them: pays = {{ {example} }}.")
    return dict.fromkeys(lines, _read_odds(f"{name}.pays", pays))


def _read_odds(setting: str, value: object) -> Fraction:
    parts = re.split(r":|/|to", value) if isinstance(value, str) else [value]
    match [_exact(part) for part in parts]:
        case [odds] if odds:
            return odds
        case [won, staked] if won and staked:
            return won / staked
    raise ValueError(
        f'{setting} cannot be {value!r:.40}. Write odds above zero, as 8, 0.95 or "3:2".'
    )


def _read_commission(name: str, key: str, value: object) -> Fraction:
    if value is None:
        return Fraction(5 if key == "banker" else 0)
    percent = _exact(value.strip().removesuffix("%") if isinstance(value, str) else value)
    # 0.05 is far likelier to mean 5% than a twentieth of one percent.
    if percent is None or not (percent == 0 or 1 <= percent < 100):
        raise ValueError(
            f"{name}.commission cannot be {value!r:.40}. "
            "Write a percent, 0 or from 1 to below 100: 5 means 5%."
        )
    if percent and key != "banker":
        raise ValueError(
            f'{name}.commission is only for banker with rule = "commission". Remove it.'
        )
    return percent


def _exact(value: object) -> Fraction | None:
    """A number as it was written (the float 0.54 is 27/50), or None. Never negative."""
    if isinstance(value, Fraction):
        return value if value >= 0 else None
    text = str(value).strip()
    return Fraction(text) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,18})?", text) else None


def _check_whole(setting: str, value: object) -> None:
    if type(value) is not int or value < 1:
        raise ValueError(f"{setting} cannot be {value!r:.40}. Write a whole number, 1 or more.")


def _check_choice(value: object, choices: Collection[str], kind: str) -> None:
    if isinstance(value, str) and value in choices:
        return
    close = get_close_matches(str(value)[:40].lower(), choices, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(choices)}."
    raise ValueError(f"{value!r:.40} is not {kind}. {advice}")
