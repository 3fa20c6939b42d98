"""A supervisor has added a card where a leading shoe had put one that was still waiting.

The two are one card, or else the shoe is on a later coup. Once that is known they are made one, or
the shoe's word would check none of the cards that the dealer goes on to key in.
"""

from croupier_core import claims
from croupier_core.deciding import cards
from croupier_core.deciding.draft import Draft
from croupier_core.events.shoe import DealFollowed
from croupier_core.games.base import Draw
from croupier_core.ledger import DISCARDED
from croupier_core.reports import FaceGiven
from croupier_core.standing import next_step
from croupier_core.state import Table


def resolve(draft: Draft) -> bool:
    table, doubles = draft.table, claims.doubles(draft.table)
    if not doubles:
        return False
    deal = table.followed.deal
    if _is_one_coup(table):
        for ruled, reported in doubles:
            cards.merge(draft, ruled, reported)
    elif table.eye.deal > deal and all(reported.place == DISCARDED for _, reported in doubles):
        draft.emit(DealFollowed(deal, None))  # it has ended, and none of its faces agreed
    return draft.table is not table


def _is_one_coup(table: Table) -> bool:
    deal, coup = table.followed.deal, table.followed.coup or 0
    if coup == table.coup_id and isinstance(next_step(table), Draw):
        return True  # no later coup can have begun
    if any(claims.claim_of(card).deal == deal for card in table.ledger.of_coup(coup)):
        return True
    told = (each.report for each in table.queue if each.deal == deal)
    faces = [((each.hand, each.index), each.card) for each in told if isinstance(each, FaceGiven)]
    return any(
        (claims.position_of(reported), ruled.shown) in faces
        for ruled, reported in claims.doubles(table)
    )
