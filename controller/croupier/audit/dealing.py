"""Replays the entries that only deal cards, which are most of a journal, in the least time."""

from collections.abc import Sequence

from croupier.journal.replaying import CARD_EVENTS
from croupier_core.events import Event
from croupier_core.events.cards import CardDealt, CardDrawn, CardSeen
from croupier_core.events.coup import CoupOpened
from croupier_core.events.shoe import DealFollowed, EyeChanged
from croupier_core.ledger import ShoeCard
from croupier_core.state import Table

_OPENING_A_COUP = CARD_EVENTS | {CoupOpened}


class Dealing:
    """Gives the table that `apply` would, without making one for each event on the way."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._drawn: list[ShoeCard] = []  # not yet in its ledger
        self._eye = table.eye

    def takes(self, events: Sequence[Event]) -> bool:
        """Takes none, unless they only deal cards. No result or money is due for those."""
        table, drawn = self._table, self._drawn
        dealing = CARD_EVENTS if table.coup or table.reserved else _OPENING_A_COUP
        if not dealing.issuperset(map(type, events)):
            return False
        for event in events:
            if type(event) is EyeChanged:
                self._eye = event.eye
            elif type(event) is CardDrawn and event.before is None:
                drawn.append(event.card)
            elif type(event) is CardSeen and drawn and drawn[-1].id == event.card:
                drawn[-1] = drawn[-1].with_(facing=event.facing, seen=event.seen)
            elif type(event) is CardDealt and drawn and drawn[-1].id == event.card:
                drawn[-1] = drawn[-1].with_(place=event.place, loan=event.loan)
            elif type(event) in (CoupOpened, DealFollowed):  # neither reads the ledger
                self._table = event.apply(self._table)
            else:
                self._table = event.apply(self.table())
        return True

    def table(self) -> Table:
        if self._drawn or self._eye is not self._table.eye:
            ledger = self._table.ledger
            for card in self._drawn:
                ledger = ledger.with_new(card, None)
            self._drawn.clear()
            self._table = self._table.with_(ledger=ledger, eye=self._eye)
        return self._table
