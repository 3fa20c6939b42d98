"""Answers each command once: who may send it, whether it was answered before, and its PIN."""

import json
import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from croupier.errors import UserError
from croupier.guesses import Guesses, insider
from croupier.journal.records import JournalError, Reply
from croupier.journal.writing import Journal
from croupier.messages import Envelope, OpenBet, Refusal, body
from croupier.staff import PinRefused, Staff
from croupier.table.batch import Batch, Steps
from croupier.table.orders import CatchUp, Order, Recall, Snapshot, TryCards
from croupier.table.roster import Roster
from croupier_core.commands import Command, HandOver, Ruling
from croupier_core.deciding import Refused, decide
from croupier_core.deciding.draft import require
from croupier_core.events import table as table_events
from croupier_core.inputs import Request
from croupier_core.phrases import phrase
from croupier_core.public.previews import preview
from croupier_core.public.recall import past_coups
from croupier_core.public.views import board_view, state_view
from croupier_core.state import Coup

log = logging.getLogger(__name__)
CATCH_UP_MAX = 500
SEQ_MAX = 2**62
DAMAGED = table_events.AlertRaised.of(phrase("journal-damaged"))


def reply(order: Order, at: str, refusal: Refused | None = None, **more: Any) -> str:
    if refusal:
        more["error"] = Refusal.of(refusal)
    return body(more, type="reply", id=order.id, ok=refusal is None, at=at)


def _note_damage(batch: Batch) -> Refused:
    """Play goes on, as it needs no old message."""
    table = batch.now.table
    if all(alert.code != DAMAGED.code for alert in table.alerts):
        batch.record("journal", [(DAMAGED, DAMAGED.apply(table))])
    return Refused("journal-damaged")


@contextmanager
def _contained(command: Command) -> Iterator[None]:
    """A fault in answering one command must not stop the table."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        # Its message is left out, as it could quote a concealed card.
        where = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s failed with %s:\n%s", command.type, type(error).__name__, where)
        raise Refused("internal") from None


def _preview(batch: Batch, order: Order, asked: TryCards) -> str:
    try:
        require(order.roles, "forbidden/reader")
        require("dealer" in order.roles, "forbidden/role", role=order.roles[0], command=asked.type)
        with _contained(asked):
            shown, refusal = preview(batch.now.table, asked.coup, asked.revision, asked.hands)
    except Refused as unanswerable:
        return reply(order, batch.at, unanswerable)
    return reply(order, batch.at, preview=shown, objection=refusal and Refusal.of(refusal))


class Desk:
    def __init__(
        self,
        journal: Journal,
        staff: Staff,
        roster: Roster,
        envelope: Envelope,
        status: Callable[[], str],
    ) -> None:
        self._journal = journal
        self._staff = staff
        self._roster = roster
        self._guesses = Guesses()
        self._envelope = envelope
        self._status = status

    def answer(self, batch: Batch, order: Order) -> None:
        text = self.answer_unwritten(batch, order) or self._decide(batch, order)
        if text:
            batch.live.append((f"client/{order.client}", text))

    def answer_unwritten(self, batch: Batch, order: Order) -> str | None:
        """The reply, if it needs no decision and so no commit."""
        command = order.command
        if isinstance(command, Snapshot):
            return reply(order, batch.at, **self._snapshot(batch, order))
        if isinstance(command, CatchUp):
            try:
                return reply(order, batch.at, **self._catch_up(batch, order, command))
            except JournalError:
                return reply(order, batch.at, _note_damage(batch))
        if isinstance(command, Recall):
            return reply(order, batch.at, coups=past_coups(batch.now.table))
        if isinstance(command, TryCards):
            return _preview(batch, order, command)
        if earlier := self._earlier(batch, order):
            if earlier.digest == order.digest:
                return earlier.body
            return reply(order, batch.at, Refused("id-reused"))
        if isinstance(command, Refused) and not (order.digest and order.roles):
            return reply(order, batch.at, command)
        if not order.roles:
            return reply(order, batch.at, Refused("forbidden/reader"))
        return None

    def _earlier(self, batch: Batch, order: Order) -> Reply | None:
        if order.id is None:
            return None
        return batch.replies.get((order.client, order.id)) or self._journal.reply(
            order.client, order.id, since_shoe=batch.now.table.shoe.number - 1
        )

    def _decide(self, batch: Batch, order: Order) -> str | None:
        """None if the reply is a numbered message, which goes out through the outbox."""
        assert order.id is not None
        receipt = None
        try:
            steps = self._steps(batch, order, order.id)
        except Refused as refusal:
            text = reply(order, batch.at, refusal)
            if refusal.code in ("busy", "rate-limited"):  # undecided, so not remembered
                return text
        else:
            receipt = batch.record(f"client/{order.client}", steps, command_id=order.id)
            text = receipt or reply(order, batch.at)
        shoe = batch.now.table.shoe.number
        batch.replies[order.client, order.id] = Reply(
            order.client, order.id, shoe, order.digest, text
        )
        return None if receipt else text

    def _steps(self, batch: Batch, order: Order, command_id: str) -> Steps:
        command = order.command
        if isinstance(command, Refused):
            raise command
        fitting = [role for role in order.roles if role in command.roles] or order.roles
        # A client that is both dealer and terminal stakes its own money unless it names a seat.
        own_money = "terminal" in fitting and getattr(command, "seat", "") is None
        role = "terminal" if own_money else fitting[0]
        if role == "dealer":
            command = self._vouched(batch, order, command)
        with _contained(command):
            return decide(batch.now.table, Request(order.client, role, command_id, command))

    def _vouched(self, batch: Batch, order: Order, command: Command) -> Command:
        """Checks any person whom a dealer's command names against the staff."""
        try:
            if isinstance(command, HandOver):
                return self._roster.checked(order.client, command, batch.now.table.dealer)
            return self._signed(batch, order, command) if isinstance(command, Ruling) else command
        except UserError as error:
            log.error("%s", error)
            raise Refused("busy/staff-file") from None

    def _signed(self, batch: Batch, order: Order, ruling: Ruling) -> Command:
        if not order.pin:
            raise Refused("invalid/missing", command=ruling.type, field="pin")
        now, source = batch.mono_ms / 1000, insider(order.client)
        try:
            self._guesses.allow(now, source)
            member = self._staff.verify(ruling.staff, order.pin)
        except PinRefused as refusal:
            self._guesses.count(now, refusal.name, source)
            event = table_events.PinRefused(refusal.name)
            batch.record(f"client/{order.client}", [(event, batch.now.table)])
            raise
        self._guesses.forgive(member.name, source)
        if member.role != "supervisor":
            raise Refused("forbidden/not-a-supervisor")
        return replace(ruling, staff=member.name)

    def _snapshot(self, batch: Batch, order: Order) -> dict[str, Any]:
        table = batch.now.table
        coup = table.coup or Coup(0)
        visible = coup.all_bets() if "wallet" in order.roles else coup.bets.get(order.client, ())
        bets = [OpenBet(bet.id, bet.wager, bet.stake, bet.client, coup.id) for bet in visible]
        return {
            "status": self._opened(self._status()),
            "state": self._opened(batch.stamp(batch.now.state or state_view(table))),
            "board": self._opened(batch.stamp(batch.now.board or board_view(table))),
            "bets": bets,
            "seq": batch.now.seq,
            "client_seq": batch.client_seq(order.client),
        }

    def _catch_up(self, batch: Batch, order: Order, asked: CatchUp) -> dict[str, Any]:
        # A client's own messages come first: they are few, and money waits on them.
        messages = self._since(f"client/{order.client}", asked.client_since, CATCH_UP_MAX + 1)
        room = max(CATCH_UP_MAX - len(messages), 0)
        events = self._since("event", asked.since, room + 1)
        return {
            "events": events[:room],
            "messages": messages[:CATCH_UP_MAX],
            "more": len(events) > room or len(messages) > CATCH_UP_MAX,
        }

    def _since(self, topic: str, seq: int | None, limit: int) -> list[Any]:
        if seq is None:
            return []
        with self._journal.reading():
            bodies = self._journal.since(topic, min(max(seq, 0), SEQ_MAX), limit)
            return [self._opened(text) for text in bodies]

    def _opened(self, text: str) -> Any:
        return json.loads(self._envelope.seal(text))
