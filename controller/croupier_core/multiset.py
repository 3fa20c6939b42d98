"""Cards as bags: a multi-deck shoe deals twins, so sets will not do. Order is kept."""

from collections.abc import Iterable

from croupier_core.cards import Card


def without(cards: Iterable[Card], others: Iterable[Card]) -> tuple[Card, ...]:
    left = list(cards)
    for card in others:
        if card in left:
            left.remove(card)
    return tuple(left)


def common(cards: tuple[Card, ...], others: Iterable[Card]) -> tuple[Card, ...]:
    return without(cards, without(cards, others))


def either(cards: tuple[Card, ...], others: Iterable[Card]) -> tuple[Card, ...]:
    return cards + without(others, cards)
