"""Cards that come with no position, from a card reader or a person: the table places them."""

from croupier_core.cards import RANKS, Card
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.holds import hold
from croupier_core.deciding.opening import (
    auto_open,
    begin_dealing,
    close_betting,
    start_shoe,
)
from croupier_core.events.coup import CardDealt, SurplusDealt
from croupier_core.events.shoe import BurnSet, CardBurned, SurplusDiscarded, SurplusDrawn
from croupier_core.games import game_of
from croupier_core.games.base import Draw
from croupier_core.standing import is_burning, next_step
from croupier_core.state import Dealt, Table


def burn_count(card: Card) -> int:
    return min(RANKS.index(card.rank) + 1, 10)


def can_take(table: Table) -> bool:
    if is_burning(table):
        return table.shoe.stage != "unread"
    return isinstance(next_step(table), Draw)


def take(draft: Draft, card: Card | None) -> None:
    """`card` is None when the reader could not read it."""
    table = draft.table
    if is_burning(table):
        burn(draft, card)
    elif table.coup and table.coup.betting and table.rules.early_card == "discard":
        close_betting(draft, "card")
        draft.emit(SurplusDrawn(card))
        draft.emit(SurplusDiscarded())
        draft.alert("early-card", "A card was drawn while betting was open. Discard it.")
    else:
        deal(draft, shoe=card)
        if card is None:
            hold(draft, "unreadable-card")


def burn(draft: Draft, card: Card | None) -> None:
    if draft.table.shoe.stage in ("absent", "ended"):
        start_shoe(draft, burn=True)
    draft.emit(CardBurned(card))
    if draft.table.shoe.stage == "turning":
        draft.emit(BurnSet(burn_count(card) if card else None, card))
    else:
        draft.emit(BurnSet(max(draft.table.shoe.burn_left - 1, 0)))
    auto_open(draft)


def deal(draft: Draft, *, shoe: Card | None = None, person: Card | None = None) -> None:
    begin_dealing(draft)
    table = draft.table
    step = next_step(table)
    assert isinstance(step, Draw)
    index = len(table.current.hand(step.hand))
    exposed = person is not None or game_of(table).face_up(table.rules, index)
    if table.keyed and table.surplus:
        draft.emit(SurplusDealt(Dealt(step.hand, shoe or table.surplus[0], person, exposed)))
    else:
        draft.emit(
            CardDealt(Dealt(step.hand, shoe, person, exposed, unheard=table.keyed and not shoe))
        )
