"""Reads the words that follow a scenario's verb. A mistake is a ValueError."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Any

from croupier_core.cards import Card, parse_cards
from croupier_sim.common.options import Options, check_choice
from croupier_sim.games import dealer_of
from croupier_sim.table.fault_rig import FaultRig

Action = Callable[[FaultRig], Any]
Reader = Callable[[list[str], Options], Action]
COUNT_MAX = 1_000_000
_DIGITS_MAX = 12


def plain(action: Action) -> Reader:
    def read(words: list[str], _: Options) -> Action:
        at_most(0, words)
        return action

    return read


def at_most(count: int, words: list[str]) -> None:
    if words[count:]:
        raise ValueError(f"{words[count][:30]!r} is one word too many. A comment starts with #.")


def count_of(words: list[str]) -> int:
    at_most(1, words)
    word = words[0] if words else "1"
    if not (word.isascii() and word.isdigit() and len(word) < 9 and 0 < int(word) <= COUNT_MAX):
        raise ValueError(f"{word[:30]!r} is not a count. Write a whole number, 1 to {COUNT_MAX}.")
    return int(word)


def amount_of(words: list[str], *, signed: bool = False) -> int:
    at_most(1, words)
    word = "".join(words)
    digits = word.removeprefix("-") if signed else word
    if not (digits.isascii() and digits.isdigit() and len(digits) <= _DIGITS_MAX):
        raise ValueError(f"{word[:30]!r} is not an amount. Write whole minor units, as 1000.")
    return int(word)


def one_of(what: str, words: list[str], choices: Collection[str]) -> str:
    """Gives the choice in its own spelling, as a scenario's words are all in lower case."""
    at_most(1, words)
    word = "".join(words)
    if word not in choices:
        word = next((choice for choice in choices if choice.lower() == word), word)
    check_choice(what, word, choices)
    return word


def cards_of(words: list[str], options: Options) -> tuple[Card, ...]:
    cards = parse_cards(" ".join(words))
    decks = options.house("decks", dealer_of(options.game).decks)
    for card, copies in Counter(cards).items():
        if copies > decks:
            raise ValueError(f"{card} comes {copies} times, but the shoe holds only {decks}.")
    return cards
