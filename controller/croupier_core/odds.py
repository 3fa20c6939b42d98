"""Exact outcome counts and house edges for Punto Banco, off the top of a full shoe.

Everything is counted over ordered six-card sequences. Sequences that no wager can tell apart are
counted together, and one of them is dealt by the real tableau and judged as `settle` would.

The grouping follows `Showdown`, so a new fact there is counted exactly if it depends only on each
hand's first two ranks (in either order) and whether they share a suit, or only on the totals and
the third cards' values. Anything else, such as a particular suit, needs a finer grouping here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations_with_replacement, product
from math import perm, prod

from croupier_core.cards import DECK, RANKS, SUITS, Card
from croupier_core.tableau import next_hand
from croupier_core.wagers import Offer, Showdown, odds_paid

_Cards = tuple[Card, ...]
_Values = tuple[int, ...]

_CARDS: Mapping[str, Card] = {card: card for card in DECK}
_VALUES = {card: card.value for card in DECK}
_PER_DECK = Counter(_VALUES.values())
_ONE_OF_EACH_VALUE = {card.value: card for card in DECK}


def outcome_counts(decks: int) -> dict[str, int]:
    """How many ordered six-card sequences give each winner."""
    counts = {"banker": 0, "player": 0, "tie": 0}
    for coup, ways in showdowns(decks).items():
        counts[coup.winner] += ways
    return counts


def edges(offers: Mapping[str, Offer], decks: int) -> dict[str, Fraction]:
    """The house's edge on each offer, in percent of the stake, pushes counted, before rounding."""
    coups = showdowns(decks)
    return {name: _edge(offer, coups) for name, offer in offers.items()}


def _edge(offer: Offer, coups: Mapping[Showdown, int]) -> Fraction:
    ways_by_odds: Counter[Fraction | int] = Counter()
    for coup, ways in coups.items():
        ways_by_odds[odds_paid(offer, coup)] += ways
    kept = 1 - offer.commission / 100
    gain = sum(ways * (odds * kept if odds > 0 else odds) for odds, ways in ways_by_odds.items())
    return -100 * Fraction(gain) / ways_by_odds.total()


@lru_cache(maxsize=4)
def showdowns(decks: int) -> Mapping[Showdown, int]:
    """How many ordered six-card sequences end in each showdown."""
    if decks < 1:
        raise ValueError(f"A shoe cannot hold {decks} decks. Use 1 or more.")
    examples: dict[Showdown, tuple[_Cards, _Cards]] = {}
    # Openings that look alike still differ in the values that they take out of the shoe.
    taken: defaultdict[Showdown, Counter[_Values]] = defaultdict(Counter)
    for player, banker, ways in _openings(decks):
        opening = Showdown.of(player, banker)
        examples[opening] = player, banker
        taken[opening][tuple(sorted(_VALUES[card] for card in player + banker))] += ways

    coups: Counter[Showdown] = Counter()
    for opening, example in examples.items():
        shoes = [(ways, _left(values, decks)) for values, ways in taken[opening].items()]
        for player, banker in _endings(*example):
            drawn = [_VALUES[card] for card in player[2:] + banker[2:]]
            undealt = perm(len(DECK) * decks - 4 - len(drawn), 2 - len(drawn))
            coups[Showdown.of(player, banker)] += _ways_to_draw(drawn, shoes) * undealt
    return +coups


def _openings(decks: int) -> Iterator[tuple[_Cards, _Cards, int]]:
    """An example of each kind of four-card deal, with the ways to deal that kind."""
    for player, banker in product(combinations_with_replacement(RANKS, 2), repeat=2):
        ranks = player + banker
        orders = len(set(player)) * len(set(banker))
        for suits, ways in _suitings(tuple(map(ranks.index, ranks)), decks):
            cards = tuple(_CARDS[rank + suit] for rank, suit in zip(ranks, suits, strict=True))
            yield cards[:2], cards[2:], orders * ways


@cache
def _suitings(pattern: _Values, decks: int) -> list[tuple[tuple[str, ...], int]]:
    """Suits for four cards whose ranks repeat as `pattern` does, by which hands are suited."""
    examples = {}
    ways: Counter[tuple[bool, bool]] = Counter()
    for suits in product(SUITS, repeat=4):
        suited = suits[0] == suits[1], suits[2] == suits[3]
        copies = Counter(zip(pattern, suits, strict=True))
        examples[suited] = suits
        ways[suited] += prod(perm(decks, count) for count in copies.values())
    return [(examples[suited], count) for suited, count in ways.items() if count]


def _left(taken: _Values, decks: int) -> list[int]:
    """How many cards of each value remain."""
    return [_PER_DECK[value] * decks - taken.count(value) for value in range(10)]


def _endings(player: _Cards, banker: _Cards) -> Iterator[tuple[_Cards, _Cards]]:
    """Each way that the tableau can finish these hands, by the values drawn."""
    hand = next_hand(player, banker)
    if hand is None:
        yield player, banker
        return
    for card in _ONE_OF_EACH_VALUE.values():
        if hand == "player":
            yield from _endings((*player, card), banker)
        else:
            yield from _endings(player, (*banker, card))


def _ways_to_draw(values: list[int], shoes: list[tuple[int, list[int]]]) -> int:
    match values:
        case [first, second]:
            repeat = first == second
            return sum(ways * left[first] * (left[second] - repeat) for ways, left in shoes)
        case [only]:
            return sum(ways * left[only] for ways, left in shoes)
        case _:
            return sum(ways for ways, _ in shoes)
