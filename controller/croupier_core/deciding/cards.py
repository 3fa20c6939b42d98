"""The one module that moves cards. Every change says how a card now is, through `amend`."""

from croupier_core import claims, verdicts
from croupier_core.angel_eye import POSITIONS
from croupier_core.cards import Card
from croupier_core.deciding.draft import Draft
from croupier_core.events.cards import (
    CardDealt,
    CardDrawn,
    CardHeard,
    CardPlaced,
    CardSeen,
    CardStruck,
    PersonRead,
    ShoeRead,
)
from croupier_core.events.coup import CameraMuddled
from croupier_core.events.shoe import DealFollowed
from croupier_core.games import game_of
from croupier_core.ledger import (
    DISCARDED,
    IN_SHOE,
    KEPT,
    LEFT,
    WAITING,
    Claim,
    Place,
    ShoeCard,
    in_hand,
)
from croupier_core.situation import now
from croupier_core.state import Table


def amend(draft: Draft, *cards: ShoeCard) -> None:
    """These cards now have these readings and places. Whatever lies face up has been seen."""
    for card in cards:
        table = draft.table
        was = table.ledger[card.id]
        if (card.heard, card.claim) != (was.heard, was.claim):
            draft.emit(CardHeard(card.id, card.claim))
        if card.shoe != was.shoe:
            draft.emit(ShoeRead(card.id, card.shoe))
        if (card.person, card.keyed) != (was.person, was.keyed):
            draft.emit(PersonRead(card.id, card.person, card.keyed))
        if card.facing == "sighted" and card.face:  # the camera may have seen strays instead
            really = card.face in verdicts.strangers(table, card.hand)
            card = card.with_(facing="up" if really else "down")
        seen = card.seen or (now(table) if card.exposed else None)
        if (card.facing, seen) != (was.facing, was.seen):
            draft.emit(CardSeen(card.id, card.facing, seen))
        if (card.place, card.loan) != (was.place, was.loan):
            dealt = card.place.coup == table.coup_id and was.place.kind != "hand"
            draft.emit((CardDealt if dealt else CardPlaced)(card.id, card.place, card.loan))


def hear(draft: Draft, face: Card | None, claim: Claim | None) -> None:
    """The shoe reports a draw: of the card that was seen in it, if one was."""
    if claim and claim.to in claims.BURNS:  # this is another shoe
        move(draft, LEFT, *draft.table.ledger.at(IN_SHOE))
    if seen := draft.table.ledger.at(IN_SHOE):
        amend(draft, seen[0].with_(place=WAITING, shoe=face, heard=True, claim=claim))
    else:
        draft.emit(CardDrawn(_new(draft.table).with_(shoe=face, heard=True, claim=claim)))


def next_number(table: Table) -> int:
    seen = table.ledger.at(IN_SHOE)
    return seen[0].id if seen else table.ledger.numbered + 1


def unheard(draft: Draft, *, before: ShoeCard | None = None) -> ShoeCard:
    """A card that left the shoe unreported, ahead of any that are still to be dealt."""
    before = before or next(iter(draft.table.cards_to_come), None)
    # If the next card was seen in the shoe, either of the two may be that one.
    seen = before.seen if before and before.known_to(draft.table.coup_id) else None
    card = _new(draft.table).with_(seen=seen)
    draft.emit(CardDrawn(card, before.id if before else None))
    return card


def missed(draft: Draft, of_shoe: int, before: ShoeCard | None) -> ShoeCard:
    """A card that a finished coup turns out to have had."""
    card = _new(draft.table).with_(of_shoe=of_shoe, place=IN_SHOE)
    draft.emit(CardDrawn(card, before.id if before else None))
    return card


def in_shoe(draft: Draft) -> ShoeCard:
    """The next card in the shoe, which needs a number before it is drawn once it has been seen."""
    if not draft.table.ledger.at(IN_SHOE):
        draft.emit(CardDrawn(_new(draft.table).with_(place=IN_SHOE)))
    return draft.table.ledger.at(IN_SHOE)[0]


def deal(draft: Draft, card: ShoeCard, hand: str) -> None:
    """Gives the card to a hand of the coup in progress, face up if that is how the game has it."""
    table = draft.table
    coup, index, deal = table.current, len(table.hand(hand)), claims.claim_of(card).deal
    followed = table.followed
    is_new = deal >= followed.deal and (followed.deal, followed.coup) != (deal, coup.id)
    if is_new and claims.position_of(card) in POSITIONS:
        draft.emit(DealFollowed(deal, coup.id))
    if table.rules.camera and index == 2 and len(coup.seen.get(hand, ())) != 2:
        draft.emit(CameraMuddled(hand))
    facing = "up" if game_of(table).face_up(table.rules, index) else card.facing
    amend(draft, card.with_(place=in_hand(coup.id, hand), facing=facing))


def move(draft: Draft, place: Place, *cards: ShoeCard) -> None:
    """Sets cards aside. One that is kept or discarded is no longer shown, though it stays seen."""
    for card in cards:
        facing = "down" if place in (KEPT, DISCARDED) else card.facing
        amend(draft, card.with_(place=place, facing=facing, loan=None))


def merge(draft: Draft, given: ShoeCard, reported: ShoeCard) -> None:
    """A card that people gave and one that the shoe reported turn out to be the same."""
    amend(draft, given.with_(shoe=reported.shoe, heard=True, claim=reported.claim))
    strike(draft, reported)


def forget(draft: Draft, card: ShoeCard) -> None:
    """Strikes the shoe's report of a card, but not that the room has seen it."""
    strike(draft, card)
    if card.seen:
        amend(draft, in_shoe(draft).with_(seen=card.seen))


def strike(draft: Draft, *cards: ShoeCard) -> None:
    for card in cards:
        draft.emit(CardStruck(card.id))


def _new(table: Table) -> ShoeCard:
    return ShoeCard(table.ledger.numbered + 1, table.shoe.number, WAITING)
