"""Inputs that share one commit: what they would journal and publish. Nothing is sent from here."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from croupier.journal import codec
from croupier.journal.records import Entry, Stored
from croupier.journal.writing import Journal
from croupier.messages import Envelope, Message, Refusal, body, tagged
from croupier.table.photographer import Photographer, Shot
from croupier.table.public_state import PublicState
from croupier.table.replies import Replies, reply
from croupier_core.events import Event, wallet
from croupier_core.events.betting import BetCancelled, BetPlaced
from croupier_core.events.books import Booked
from croupier_core.phrases import Phrase
from croupier_core.public import announcements, seat_messages
from croupier_core.public.types import BoardView, StateView
from croupier_core.public.views import board_view
from croupier_core.state import Reservation, Table

# A table that never starts a new shoe must still restart quickly.
ENTRIES_PER_CHECKPOINT_MAX = 20_000
Steps = Sequence[tuple[Event, Table]]
# Bets against the house are private, and a thousand may come in a second.
_PRIVATE = (
    BetPlaced, BetCancelled, Booked, wallet.Reserved, wallet.Debited, wallet.Declined,
    wallet.CallQueued, wallet.CallEnded, wallet.BalanceHeard,
)  # fmt: skip


class Asked(NamedTuple):
    """The command behind an entry. A `slip` has one reply for all of its bets."""

    id: str
    slip: bool


@dataclass
class Current:
    """The table and what has been said of it."""

    table: Table
    seq: int
    since_checkpoint: int
    state: PublicState | None = None
    board: BoardView | None = None


@dataclass
class Batch:
    now: Current
    journal: Journal
    wallets: tuple[str, ...]
    at: str
    mono_ms: int
    photographer: Photographer | None = None
    entries: list[Entry] = field(default_factory=list)
    live: list[tuple[str, str | Callable[[], str]]] = field(default_factory=list)  # by topic
    shots: list[Shot] = field(default_factory=list)
    _client_seqs: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.now = Current(**vars(self.now))  # the caller's stands if the commit fails
        self.replies = Replies(self.journal)

    def record(
        self, source: str, steps: Steps, raw: bytes = b"", asked: Asked | None = None
    ) -> str | None:
        """Makes one entry. Gives the reply to what was `asked`, if that is a numbered one."""
        before = self.now.table
        table = self.now.table = steps[-1][1] if steps else before
        stored = []
        for event, after in steps:
            if public := announcements.announce(event, after):
                stored.append(self._event(public))
        if table.bank or not all(isinstance(event, _PRIVATE) for event, _ in steps):
            stored += self._refresh(before, announced=bool(stored))
            if self.now.state and (asked or table.hold):
                # Built first, as a table that cannot be shown must not reach the journal.
                _ = self.now.state.view
        numbered = self._write_to_seats(steps, asked, stored)
        shots = self.photographer.shots(steps) if self.photographer else []
        self.shots += shots
        kept = [shot.event() for shot in shots if shot.picture]
        events = codec.encode([*(event for event, _ in steps), *kept])
        self.entries.append(
            Entry(
                self.at, self.mono_ms, table.shoe.number, source, raw, events,
                self._checkpoint(before), tuple(stored),
            )
        )  # fmt: skip
        return numbered

    def stamp(self, view: StateView | BoardView) -> str:
        return tagged(view, at=self.at, seq=self.now.seq)

    def sealed(self, envelope: Envelope) -> tuple[list[Message], list[Message]]:
        """The live messages and the stored ones. Any thread may ask, once the batch is whole."""
        texts = ((topic, text if isinstance(text, str) else text()) for topic, text in self.live)
        rows = (row for entry in self.entries for row in entry.messages)
        return (
            [envelope.message(topic, text) for topic, text in texts],
            [message for row in rows for message in envelope.stored(row.topic, row.body)],
        )

    def client_seq(self, client: str) -> int:
        if client not in self._client_seqs:
            self._client_seqs[client] = self.journal.last_seq(f"client/{client}")
        return self._client_seqs[client]

    def latest(self, topic: str, limit: int) -> Iterator[str]:
        """Newest first, beginning with those that are not yet committed."""
        for entry in reversed(self.entries):
            yield from (each.body for each in reversed(entry.messages) if each.topic == topic)
        yield from self.journal.latest(topic, limit)

    def _event(self, public: announcements.Announcement) -> Stored:
        seq = self.now.seq = self.now.seq + 1
        return Stored("event", seq, body(public, type=public.type, at=self.at, seq=seq))

    def _refresh(self, before: Table, *, announced: bool) -> list[Stored]:
        """Each new state or board gets a new `seq`, or consumers would drop it as a repeat."""
        now, stored = self.now, []
        state = PublicState(now.table)
        board = board_view(now.table) if now.board is None or _redraws(before, now.table) else None
        redrawn = board is not None and board != now.board
        if redrawn or state.differs_from(now.state):
            stored.append(self._event(announcements.TableChanged(**vars(state.play))))
        if stored or announced:
            # Holding `self` would leave every batch to the garbage collector.
            now.state, at, seq = state, self.at, now.seq
            self.live.append(("state", lambda: tagged(state.view, at=at, seq=seq)))
        if board is not None and redrawn:
            now.board = board
            self.live.append(("board", self.stamp(board)))
        return stored

    def _write_to_seats(
        self, steps: Steps, asked: Asked | None, stored: list[Stored]
    ) -> str | None:
        """The wallets get their copies first. A terminal's confirmations are its one reply."""
        debited = self._end_waits(steps)
        asked = Asked(debited.command, debited.slip) if debited else asked
        written = [message for step in steps for message in seat_messages.messages_of(*step)]
        confirmed = [
            message for message in written if isinstance(message, seat_messages.Confirmation)
        ]
        numbered = None
        for message in written:
            fields: dict[str, Any] = {"type": message.type}
            if isinstance(message, seat_messages.Payment):
                fields["id"] = uuid.uuid4().hex
            copies = () if isinstance(message, seat_messages.Notice) else self.wallets
            stored += [self._number(name, fields | vars(message)) for name in copies]
            if not isinstance(message, seat_messages.Confirmation):
                stored.append(self._number(message.client, fields | vars(message)))
            elif asked and message is confirmed[-1]:
                stored.append(self._confirm(asked, confirmed))
                numbered = stored[-1].body
        if debited and numbered:
            shoe = self.now.table.shoe.number
            self.replies.complete(debited.debit.seat, debited.command, shoe, numbered)
        return numbered

    def _end_waits(self, steps: Steps) -> Reservation | None:
        """Refuses each command whose debit has failed. Gives the one whose debit is done."""
        debited = None
        for event, after in steps:
            if isinstance(event, wallet.Debited):
                debited = event.reservation
            elif isinstance(event, wallet.Declined):
                seat, command = event.reservation.debit.seat, event.reservation.command
                text = reply(command, self.at, Refusal.saying(Phrase(event.code, event.args)))
                self.replies.complete(seat, command, after.shoe.number, text)
                self.live.append((f"client/{seat}", text))
        return debited

    def _confirm(self, asked: Asked, confirmed: Sequence[seat_messages.Confirmation]) -> Stored:
        last = confirmed[-1]
        cancelled = isinstance(last, seat_messages.BetCancelled)
        fields = {"type": "reply", "id": asked.id, "ok": True, "cancelled": cancelled} | vars(last)
        if asked.slip:
            bets = [vars(message)["bet"] for message in confirmed]
            fields = {name: v for name, v in fields.items() if name != "bet"} | {"bets": bets}
            for bet in () if cancelled else bets:
                self.replies.use_up(last.client, bet.id, self.now.table.shoe.number)
        return self._number(last.client, fields)

    def _number(self, client: str, fields: dict[str, Any]) -> Stored:
        seq = self._client_seqs[client] = self.client_seq(client) + 1
        return Stored(f"client/{client}", seq, body(fields | {"at": self.at, "client_seq": seq}))

    def _checkpoint(self, before: Table) -> str | None:
        now = self.now
        now.since_checkpoint += 1
        same_shoe = now.table.shoe.number == before.shoe.number
        if same_shoe and now.since_checkpoint < ENTRIES_PER_CHECKPOINT_MAX:
            return None
        now.since_checkpoint = 0
        return codec.encode(now.table)


def _redraws(before: Table, after: Table) -> bool:
    shoe_changed = (before.shoe.number, before.shoe.partial) != (
        after.shoe.number,
        after.shoe.partial,
    )
    new_wagers = before.rules is not after.rules or before.overrides is not after.overrides
    return shoe_changed or new_wagers or before.history is not after.history
