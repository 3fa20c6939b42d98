"""Inputs that share one commit: what they would journal and publish. Nothing is sent from here."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from croupier.journal import codec
from croupier.journal.reading import JournalReader
from croupier.journal.records import Entry, Reply, Stored
from croupier.messages import body
from croupier.table.photographer import Photographer, Shot
from croupier_core.events import Event
from croupier_core.events.betting import BetCancelled, BetPlaced
from croupier_core.public import letters, news
from croupier_core.public.types import BoardView, StateView
from croupier_core.public.views import board_view, state_view
from croupier_core.state import Table

# A table that never starts a new shoe must still restart quickly.
ENTRIES_PER_CHECKPOINT_MAX = 20_000
Steps = Sequence[tuple[Event, Table]]


@dataclass
class Standing:
    """The table and what has been said of it."""

    table: Table
    seq: int
    since_checkpoint: int
    state: StateView | None = None
    board: BoardView | None = None


@dataclass
class Batch:
    now: Standing
    journal: JournalReader
    wallets: tuple[str, ...]
    at: str
    mono_ms: int
    photographer: Photographer | None = None
    entries: list[Entry] = field(default_factory=list)
    replies: dict[tuple[str, str], Reply] = field(default_factory=dict)
    live: list[tuple[str, str]] = field(default_factory=list)
    shots: list[Shot] = field(default_factory=list)
    _client_seqs: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.now = Standing(**vars(self.now))  # the caller's stands if the commit fails

    def record(
        self, source: str, steps: Steps, raw: bytes = b"", command_id: str | None = None
    ) -> str | None:
        """Makes one entry. Gives the reply to `command_id`, if that moved money."""
        before = self.now.table
        table = self.now.table = steps[-1][1] if steps else before
        stored, receipt = [], None
        for event, after in steps:
            if public := news.announce(event, after):
                stored.append(self._event(public))
        # Bets against the house are private, and a thousand may come in a second.
        if table.bank or not all(isinstance(event, BetPlaced | BetCancelled) for event, _ in steps):
            stored += self._refresh(before, announced=bool(stored))
        for event, after in steps:
            if letter := letters.letter(event, after):
                stored += self._deliver(letter, command_id)
                if isinstance(letter, letters.Receipt):
                    receipt = stored[-1].body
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
        return receipt

    def stamp(self, view: StateView | BoardView) -> str:
        return body(view, at=self.at, seq=self.now.seq)

    def client_seq(self, client: str) -> int:
        if client not in self._client_seqs:
            self._client_seqs[client] = self.journal.last_seq(f"client/{client}")
        return self._client_seqs[client]

    def _event(self, public: news.News) -> Stored:
        seq = self.now.seq = self.now.seq + 1
        return Stored("event", seq, body(public, type=public.type, at=self.at, seq=seq))

    def _refresh(self, before: Table, *, announced: bool) -> list[Stored]:
        """Each new state or board gets a new `seq`, or consumers would drop it as a repeat."""
        now, stored = self.now, []
        state = state_view(now.table)
        board = board_view(now.table) if now.board is None or _redraws(before, now.table) else None
        redrawn = board is not None and board != now.board
        if state != now.state or redrawn:
            stored.append(self._event(news.table_changed(state)))
        if stored or announced:
            now.state = state
            self.live.append(("state", self.stamp(state)))
        if board is not None and redrawn:
            now.board = board
            self.live.append(("board", self.stamp(board)))
        return stored

    def _deliver(self, letter: letters.Letter, command_id: str | None) -> list[Stored]:
        """The wallets' copies, then the terminal's own."""
        own: dict[str, Any] = {"type": letter.type}
        if isinstance(letter, letters.Payment):
            own["id"] = uuid.uuid4().hex
        stored = [self._letter(wallet, letter, **own) for wallet in self.wallets]
        if isinstance(letter, letters.Receipt):
            own = {"type": "reply", "id": command_id, "ok": True}
            own["cancelled"] = isinstance(letter, letters.BetCancelled)
        return [*stored, self._letter(letter.client, letter, **own)]

    def _letter(self, client: str, letter: letters.Letter, **first: Any) -> Stored:
        seq = self._client_seqs[client] = self.client_seq(client) + 1
        return Stored(f"client/{client}", seq, body(letter, **first, at=self.at, client_seq=seq))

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
    return shoe_changed or before.history is not after.history or before.rules is not after.rules
