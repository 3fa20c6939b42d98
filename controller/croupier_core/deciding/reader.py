"""Cards that come with no position, from a card reader or a person: the table places them."""

from dataclasses import replace

from croupier_core.cards import RANKS, Card
from croupier_core.deciding import cards
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import auto_open, begin_dealing, close_betting, start_shoe
from croupier_core.events.bank import Chose
from croupier_core.events.shoe import BurnSet
from croupier_core.games import game_of
from croupier_core.games.base import Choose, Draw
from croupier_core.games.french import CARD, STAND
from croupier_core.ledger import BURNED, DISCARDED, KEPT, SURPLUS, Place, ShoeCard
from croupier_core.phrases import phrase
from croupier_core.situation import is_burning, layout, next_step


def take(draft: Draft, card: ShoeCard) -> None:
    table = draft.table
    if is_burning(table):
        start_burn(draft)
        burn(draft, draft.table.ledger[card.id])
    elif table.coup and table.coup.betting and table.rules.early_card == "discard":
        close_betting(draft, "card")
        cards.move(draft, DISCARDED, card)
        draft.alert(phrase("early-card/discard"))
    else:
        begin_dealing(draft)
        step = next_step(draft.table)
        if isinstance(step, Draw):
            cards.deal(draft, draft.table.ledger[card.id], step.hand)


def start_burn(draft: Draft) -> None:
    if draft.table.shoe.stage in ("absent", "ended"):
        start_shoe(draft, burn=True)


def burn(draft: Draft, card: ShoeCard) -> None:
    if draft.table.shoe.stage == "turning":
        burn_by_value(draft, card)
    else:
        cards.move(draft, BURNED, card)
        set_burn(draft, max(draft.table.shoe.burn_left - 1, 0))
    auto_open(draft)


def burn_by_value(draft: Draft, card: ShoeCard, place: Place = BURNED) -> None:
    """Turns the card. As many more are burned as it counts, tens and courts counting 10."""
    cards.amend(draft, replace(card, place=place, facing="up"))
    set_burn(draft, min(RANKS.index(card.face.rank) + 1, 10) if card.face else None, card.face)


def set_burn(draft: Draft, left: int | None, turned: Card | None = None) -> None:
    """With `left` unknown, the dealer must first key in the card that was turned."""
    shown = turned or draft.table.shoe.burn_card
    if left is None:
        draft.emit(BurnSet("unread", 0, shown))
    else:
        draft.emit(BurnSet("burning" if left else "playing", left, shown))


def play_on_from_cards_set_aside(draft: Draft) -> bool:
    """When a ruling calls for another card, one that is already out comes before any new one."""
    table = draft.table
    if table.rules.shoe_leads or not (table.cards and (table.kept or table.surplus)):
        return False
    aside = next((card for card in table.cards_to_come if card.place in (KEPT, SURPLUS)), None)
    if aside is None:
        return False
    played, game = layout(table), game_of(table)
    match game.next_step(played):
        case Draw(hand):
            cards.deal(draft, aside, hand)
        case Choose(hand, options, question) if aside.seen and not played.concealed:
            # Nobody may choose knowing the card, so the tableau does.
            choice = CARD if game.by_the_table(played, hand) else STAND
            if choice not in options:
                return False
            draft.emit(Chose(question, choice, by="table"))
        case _:
            return False
    return True
