"""The table as a journal's entries unfold, whichever format each is in."""

import json
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import TypeVar

from croupier.journal import codec
from croupier.journal.format1 import checkpoints
from croupier.journal.format1.carrying import carried_over
from croupier.journal.format1.events import retell
from croupier.journal.format1.rows import Flags, renamed
from croupier.journal.names import NAMES
from croupier.journal.records import UPGRADE, Entry, Step
from croupier_core.events import Event, cards, shoe
from croupier_core.state import Table

_E = TypeVar("_E", bound=Event)
# Most of a journal. They change only the ledger and what the table has heard from the shoe, and
# no result, bet or sum of money is worked out from those in a replay.
CARD_EVENTS = frozenset((
    cards.CardDrawn, cards.CardHeard, cards.ShoeRead, cards.PersonRead, cards.CardSeen,
    cards.CardPlaced, cards.CardDealt, cards.CardStruck, shoe.EyeChanged, shoe.DealFollowed,
    shoe.ReportQueued, shoe.ReportTaken, shoe.ShoeRuled,
))  # fmt: skip


def events_of_kind(kind: type[_E], events: str) -> Iterator[_E]:
    """Picks them from an entry without replaying it, if both formats store that kind alike."""
    for data in map(renamed, json.loads(events)):
        if data["$"] == NAMES[kind]:
            yield codec.decode(kind, data)


class Replay:
    """Starts from a checkpoint or, with none, from before the first entry."""

    def __init__(self, checkpoint: str | None, *, format_1: bool) -> None:
        self.table = Table()
        self._flags = Flags() if format_1 else None
        if checkpoint and format_1:
            self.table, self._flags = checkpoints.read(checkpoint)
        elif checkpoint:
            self.table = codec.decode_table(checkpoint)

    def __copy__(self) -> "Replay":
        twin = Replay(None, format_1=False)
        twin.table, twin._flags = self.table, deepcopy(self._flags)
        return twin

    @property
    def in_format_1(self) -> bool:
        return self._flags is not None

    def play(self, number: int, entry: Entry, *, card_events: bool = True) -> Sequence[Step]:
        """Once `CARD_EVENTS` have been passed over, the table's ledger is not to be read."""
        if self._flags and entry.source == UPGRADE:
            self.table, self._flags = codec.decode_table(entry.checkpoint or ""), None
        if self._flags:
            steps, self.table = retell(self.table, self._flags, number, entry.events)
            return steps
        events = codec.decode_events(entry.events)
        if card_events:
            return self.apply(events)
        return self.apply([event for event in events if type(event) not in CARD_EVENTS])

    def apply(self, events: Iterable[Event]) -> Sequence[Step]:
        """Those of an entry in format 2."""
        steps = []
        for event in events:
            before, self.table = self.table, event.apply(self.table)
            steps.append(Step(event, before, self.table))
        return steps

    def agrees_with(self, checkpoint: str) -> bool:
        saved = Replay(checkpoint, format_1=self.in_format_1).table
        if self.in_format_1:
            return checkpoints.comparable(saved) == checkpoints.comparable(self.table)
        return saved == self.table

    def table_to_go_on_from(self) -> Table:
        return carried_over(self.table, self._flags) if self._flags else self.table
