"""The calls to the wallet, each with what became of it, streamed in bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from croupier.audit.accounts import Span
from croupier.audit.books.movements import shoe_of
from croupier.audit.books.wallet import REFUSED
from croupier.audit.journal_view import JournalView, Played
from croupier_core.events.books import ItemListed
from croupier_core.events.wallet import CallEnded, CallQueued, Debited, Declined, Reserved
from croupier_core.wallet import Call

Outcome = Literal["done", "refused", "rolled-back", "unknown", "unanswered"]


@dataclass
class CallRecord:
    call: Call
    at: str
    shoe: int
    outcome: Outcome = "unanswered"
    ended: str | None = None
    item: int | None = None  # on the staff's list

    @property
    def net(self) -> int | None:
        """What the player has gained by it. A rolled-back debit and its rollback cancel out."""
        if self.outcome not in ("done", "rolled-back"):
            return 0 if self.outcome == "refused" else None
        return -self.call.amount if self.call.kind == "debit" else self.call.amount


def calls(journal: JournalView, span: Span) -> Iterator[CallRecord]:
    """Those that began in the span, in the order that they ended, however much later."""
    waiting: dict[str, CallRecord] = {}
    for played in span.play(journal, and_while=lambda: bool(waiting)):
        at, shoe = played.entry.at, shoe_of(played)
        for event, _, _ in played.steps:
            if isinstance(event, Reserved | CallQueued):
                call = event.call if isinstance(event, CallQueued) else event.reservation.debit
                if span.holds(shoe, at):
                    waiting[call.transaction] = CallRecord(call, at, shoe)
        for call, outcome, item in _ended(played):
            if record := waiting.pop(call.transaction, None):
                record.outcome, record.ended, record.item = outcome, at, item
                yield record
    yield from waiting.values()


def _ended(played: Played) -> Iterator[tuple[Call, Outcome, int | None]]:
    events = played.events
    listed = {e.item.transaction: e.item for e in events if isinstance(e, ItemListed)}
    outcome: Outcome
    for event in events:
        match event:
            case Debited(reservation):
                call, outcome = reservation.debit, "done"
            case Declined(reservation, code):
                call, outcome = reservation.debit, "refused" if code == REFUSED else "rolled-back"
            case CallEnded(call):
                outcome = "done"
            case _:
                continue
        if item := listed.get(call.transaction):
            yield call, "refused" if item.cause.endswith("-refused") else "unknown", item.id
        else:
            yield call, outcome, None
