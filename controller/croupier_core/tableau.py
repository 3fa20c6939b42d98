"""Who draws a third card."""

from collections.abc import Sequence

from croupier_core.cards import Card, total

# For each Banker total, the values of Player's third card against which Banker draws.
_BANKER_DRAWS_AGAINST = {
    3: {0, 1, 2, 3, 4, 5, 6, 7, 9},
    4: {2, 3, 4, 5, 6, 7},
    5: {4, 5, 6, 7},
    6: {6, 7},
}


def is_natural(cards: Sequence[Card]) -> bool:
    return len(cards) == 2 and total(cards) >= 8


def is_pair(cards: Sequence[Card]) -> bool:
    return len(cards) >= 2 and cards[0].rank == cards[1].rank


def player_draws(player_total: int) -> bool:
    return player_total <= 5


def banker_draws(banker_total: int, player_third: int | None) -> bool:
    """`player_third` is the value of Player's third card, or None if Player stood."""
    if player_third is None:
        return banker_total <= 5
    return banker_total <= 2 or player_third in _BANKER_DRAWS_AGAINST.get(banker_total, ())


def next_hand(player: Sequence[Card], banker: Sequence[Card]) -> str | None:
    """The hand that takes the next card in Punto Banco, or None when the coup is complete."""
    if len(banker) < 2:
        return "player" if len(player) == len(banker) else "banker"
    if len(banker) == 3 or is_natural(player) or is_natural(banker):
        return None
    if len(player) == 2 and player_draws(total(player)):
        return "player"
    third = player[2].value if len(player) == 3 else None
    return "banker" if banker_draws(total(banker), third) else None


def winner(player: Sequence[Card], banker: Sequence[Card]) -> str:
    lead = total(player) - total(banker)
    return "player" if lead > 0 else "banker" if lead < 0 else "tie"
