"""A hand's cards, and what each witness made of them."""

from croupier_core import verdicts
from croupier_core.cards import Card, total
from croupier_core.ledger import ShoeCard
from croupier_core.public.types import HandView, Reading
from croupier_core.situation import may_show_shoes_reading
from croupier_core.state import Table


def hand_view(cards: tuple[Card | None, ...]) -> HandView:
    return HandView(cards, total(filter(None, cards)) if cards and None not in cards else None)


def readings(table: Table, hand: str) -> tuple[Reading, ...]:
    if table.coup is None:
        return ()
    pairs = zip(table.hand(hand), verdicts.checks(table, hand), strict=True)
    return tuple(
        reading(table, card, check.camera, check.verdict if table.uses_camera else None)
        for card, check in pairs
    )


def reading(
    table: Table,
    card: ShoeCard,
    camera: Card | None = None,
    verdict: verdicts.Verdict | None = None,
) -> Reading:
    shoe = card.shoe if may_show_shoes_reading(table, card) else None
    return Reading(verdict, shoe, camera, card.person if card.shown else None)
