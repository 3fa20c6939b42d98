"""What happened at the table. Recovery and dispute replay are `replay` over the journal.

The journal stores events by class and field name, so neither may ever be renamed or removed,
and `apply` must keep its meaning. Decisions belong in `deciding`, where they are free to change.
"""

from collections.abc import Iterable

from croupier_core.events import bank, betting, coup, shoe, table
from croupier_core.events.base import Event
from croupier_core.state import Table

__all__ = ["Event", "bank", "betting", "coup", "replay", "shoe", "table"]


def replay(state: Table, events: Iterable[Event]) -> Table:
    for event in events:
        state = event.apply(state)
    return state
