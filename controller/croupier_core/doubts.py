"""Why the table cannot be sure that a terminal's bet would be a fair one, and so takes none."""

from typing import get_args

from croupier_core import verdicts
from croupier_core.ledger import BURNED
from croupier_core.multiset import without
from croupier_core.state import Doubt, Table

DOUBTS = get_args(Doubt)


def doubt(table: Table) -> Doubt | None:
    """With chips, the dealer sees for themselves whether a card is out."""
    if table.rules.betting != "terminals":
        return None
    if is_twinned(table):
        return "twin"
    if table.doubts and not table.keyed:
        return table.doubts[0]
    return "card-in-sight" if new_cards_in_sight(table) else None


def is_twinned(table: Table) -> bool:
    """Whether another controller is answering the same terminals."""
    return "twin" in table.doubts and table.rules.betting == "terminals"


def new_cards_in_sight(table: Table) -> int:
    """How many the camera sees before a coup, that neither the shoe nor the dealer has told of."""
    if not table.uses_camera or table.cards or table.waiting:
        return 0
    seen = (card for hand in table.felt.cards for card in verdicts.in_sight(table, hand))
    just_burned = any(card.place == BURNED for card in table.ledger.cards[-1:])
    new = len(without(seen, filter(None, [table.shoe.burn_card] * just_burned)))
    last = table.last_dealt.result.cards if table.last_dealt else ()
    # While some of the last coup's cards still lie there, one of them may be read as another.
    misread = new == 1 and 1 < sum(map(len, table.felt.cards.values())) <= len(last)
    return 0 if misread else new
