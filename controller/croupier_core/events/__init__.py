"""What happened at the table. Recovery and dispute replay are `replay` over the journal.

The journal stores fields by name, so none may be renamed or removed, and `apply` must keep its
meaning. It only writes down what the event says: every decision belongs in `deciding`.
"""

from collections.abc import Iterable

from croupier_core.events import (
    bank,
    betting,
    books,
    cards,
    coup,
    limits,
    period,
    shoe,
    staff,
    table,
    wallet,
)
from croupier_core.events.base import Event
from croupier_core.state import Table

__all__ = [
    "Event",
    "bank",
    "betting",
    "books",
    "cards",
    "coup",
    "limits",
    "period",
    "replay",
    "shoe",
    "staff",
    "table",
    "wallet",
]


def replay(state: Table, events: Iterable[Event]) -> Table:
    for event in events:
        state = event.apply(state)
    return state
