"""People have given a card where a leading shoe put one that the table did not take.

The two are one card, or else the shoe is on a later coup, and only their faces can tell which. If
they are one, the shoe's readings must check what people gave.
"""

from dataclasses import replace

from croupier_core import claims
from croupier_core.angel_eye import OPENING, Position
from croupier_core.cards import Card
from croupier_core.deciding import cards
from croupier_core.deciding.draft import Draft
from croupier_core.events.coup import EntriesChanged
from croupier_core.events.shoe import DealFollowed
from croupier_core.ledger import DISCARDED, WAITING
from croupier_core.reports import FaceGiven
from croupier_core.situation import cards_complete
from croupier_core.state import Table


def resolve(draft: Draft) -> bool:
    table, doubles = draft.table, claims.doubles(draft.table)
    in_progress = table.followed.coup == table.coup_id
    if not doubles or (in_progress and not cards_complete(table)):
        return False
    deal = table.followed.deal
    if _faces_agree(table):
        for given, reported in doubles:
            cards.merge(draft, given, reported)
        if in_progress:
            _let_undo_keep(draft, {given.id for given, _ in doubles})
    elif table.eye.deal > deal and all(reported.place == DISCARDED for _, reported in doubles):
        draft.emit(DealFollowed(deal, None))
    return draft.table is not table


def _faces_agree(table: Table) -> bool:
    """Half will do, or slips would pass. One will not, as a later coup may have it by chance."""
    theirs, own = _shoes_faces(table), table.ledger.of_coup(table.followed.coup or 0)
    lying = zip(own, claims.positions(own), strict=True)
    alike = [card.shown == theirs[at] for card, at in lying if at in theirs]
    return sum(alike) >= max(2, len(alike) / 2)


def _shoes_faces(table: Table) -> dict[Position, Card]:
    """Withheld faces come one by one, and the first few are too little to go by."""
    told = (each.report for each in table.queue if each.deal == table.followed.deal)
    faces: dict[Position, Card] = {
        (each.hand, each.index): each.card for each in told if isinstance(each, FaceGiven)
    }
    if len(faces) >= len(OPENING) or (faces and table.eye.deal > table.followed.deal):
        return faces
    return {claims.position_of(card): card.shoe for _, card in claims.doubles(table) if card.shoe}


def _let_undo_keep(draft: Draft, merged: set[int]) -> None:
    """An entry that is taken back must leave the shoe's card waiting, to check the next."""
    entries = draft.table.current.entries
    new = [each for each in entries if each.card in merged and each.place is None]
    kept = tuple(replace(each, place=WAITING) if each in new else each for each in entries)
    if kept != entries:
        draft.emit(EntriesChanged(kept))
