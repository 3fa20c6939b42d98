"""Replays the events that only deal cards, which are most of a journal, in the least time."""

from collections.abc import Sequence

from croupier.journal.replaying import CARD_EVENTS
from croupier_core.events import Event
from croupier_core.events.cards import CardDealt, CardDrawn, CardSeen
from croupier_core.events.coup import CoupOpened
from croupier_core.events.shoe import DealFollowed, EyeChanged
from croupier_core.ledger import ShoeCard
from croupier_core.state import Table


class Dealing:
    """Gives the table that `apply` would, without making one for each event on the way."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._drawn: list[ShoeCard] = []  # not yet in its ledger
        self._eye = table.eye

    def take(self, events: Sequence[Event]) -> Sequence[Event]:
        """Takes as many as only deal cards, for which no result or money is due. Gives the rest."""
        drawn = self._drawn
        for taken, event in enumerate(events):
            if type(event) is EyeChanged:
                self._eye = event.eye
            elif type(event) is CardDrawn and event.before is None:
                drawn.append(event.card)
            elif type(event) is CardSeen and drawn and drawn[-1].id == event.card:
                drawn[-1] = drawn[-1].with_(facing=event.facing, seen=event.seen)
            elif type(event) is CardDealt and drawn and drawn[-1].id == event.card:
                drawn[-1] = drawn[-1].with_(place=event.place, loan=event.loan)
            elif type(event) is DealFollowed or (type(event) is CoupOpened and self._is_idle()):
                self._table = event.apply(self._table)  # neither reads the ledger
            elif type(event) in CARD_EVENTS:
                self._table = event.apply(self.table())
            else:
                return events[taken:]
        return ()

    def table(self) -> Table:
        if self._drawn or self._eye is not self._table.eye:
            ledger = self._table.ledger
            for card in self._drawn:
                ledger = ledger.with_new(card, None)
            self._drawn.clear()
            self._table = self._table.with_(ledger=ledger, eye=self._eye)
        return self._table

    def _is_idle(self) -> bool:
        """Or opening a coup could lose its bets, or make a debit late."""
        return not (self._table.coup or self._table.reserved)
