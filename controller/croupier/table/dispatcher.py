"""Answers each command once: who may send it, whether it was answered before, and its PIN."""

import logging
from dataclasses import replace
from functools import partial
from typing import Any

from croupier.errors import UserError
from croupier.guesses import Guesses, insider
from croupier.messages import Refusal
from croupier.settings import Settings
from croupier.staff import PinRefused, Staff
from croupier.table.batch import Asked, Batch, Steps
from croupier.table.orders import Order, contained
from croupier.table.queries import Queries
from croupier.table.replies import AWAITED, reply
from croupier.table.roster import Roster
from croupier.table.service_commands import Query, StaffCommand
from croupier_core.commands import Command, Signed
from croupier_core.deciding import Refused, decide
from croupier_core.deciding.bets import PlaceBets
from croupier_core.deciding.cashier import BuyIn, SeatCommand
from croupier_core.deciding.dealer import HandOver
from croupier_core.deciding.draft import require
from croupier_core.events import table as table_events
from croupier_core.events.books import ReceiptIssued
from croupier_core.events.wallet import Reserved
from croupier_core.inputs import Request

log = logging.getLogger(__name__)


def refusal(order: Order, at: str, refused: Refused) -> str:
    return reply(order.id, at, Refusal.of(refused))


class Dispatcher:
    def __init__(self, settings: Settings, roster: Roster, queries: Queries) -> None:
        self._staff = Staff(settings.staff_path)
        self._terminals = frozenset(settings.clients.terminals)
        self._roster = roster
        self._queries = queries
        self._guesses = Guesses()

    def answer(self, batch: Batch, order: Order) -> None:
        text = self.answer_unwritten(batch, order)
        if text is None:
            text = self._decide(batch, order)
        if text:
            batch.live.append((f"client/{order.client}", text))

    def answer_unwritten(self, batch: Batch, order: Order) -> str | None:
        """The reply, if it needs no decision and so no commit. It may be `AWAITED`."""
        command, shoe = order.command, batch.now.table.shoe.number
        if isinstance(command, Query):
            try:
                return reply(order.id, batch.at, **self._queries.answer(batch, order, command))
            except Refused as refused:
                return refusal(order, batch.at, refused)
        if order.id and (earlier := batch.replies.earlier(order.client, order.id, shoe)):
            if earlier.digest == order.digest:
                return earlier.body
            return refusal(order, batch.at, Refused("id-reused"))
        if isinstance(command, Refused) and not (order.digest and order.roles):
            return refusal(order, batch.at, command)
        if not order.roles:
            return refusal(order, batch.at, Refused("forbidden/reader"))
        return None

    def _decide(self, batch: Batch, order: Order) -> str | None:
        """None if the reply is a numbered message, which goes out through the outbox."""
        assert order.id is not None
        numbered = None
        try:
            steps = self._steps(batch, order, order.id)
        except Refused as refused:
            text = refusal(order, batch.at, refused)
            if refused.code in ("busy", "rate-limited"):  # undecided, so not remembered
                return text
        else:
            asked = Asked(order.id, slip=isinstance(order.command, Command) and order.command.slip)
            numbered = batch.record(f"client/{order.client}", steps, asked=asked)
            awaited = any(isinstance(event, Reserved) for event, _ in steps)
            more = _receipt(steps) | self._roster.number_given(order.command)
            text = AWAITED if awaited else numbered or reply(order.id, batch.at, **more)
        batch.replies.keep(order.client, order.id, batch.now.table.shoe.number, order.digest, text)
        return None if numbered else text

    def _steps(self, batch: Batch, order: Order, command_id: str) -> Steps:
        command = order.command
        if isinstance(command, Refused):
            raise command
        fitting = [role for role in order.roles if role in command.roles] or order.roles
        # A client that is both dealer and terminal stakes its own money unless it names a seat.
        own_money = "terminal" in fitting and getattr(command, "seat", "") is None
        role = "terminal" if own_money else fitting[0]
        if role == "dealer" and isinstance(command, StaffCommand):
            return self._roster.change(batch, order, partial(self._signed, batch, order, command))
        if role == "dealer":
            command = self._vouched(batch, order, command)
        if role in command.roles:
            self._check_money(batch, order, command)
        request = Request(order.client, role, command_id, command, batch.at, batch.journal.id)
        with contained(command):
            return decide(batch.now.table, request)

    def _check_money(self, batch: Batch, order: Order, command: Command) -> None:
        """What the core cannot know: the table file's terminals, and the ids already used."""
        table = batch.now.table
        if command.stakes and "page" in order.roles:
            require(table.rules.money, "not-offered/no-money")
        if isinstance(command, SeatCommand) and command.seat not in self._terminals:
            dropped = table.books.credit(command.seat) and not isinstance(command, BuyIn)
            require(dropped, "wrong-seat/unknown")
        if isinstance(command, PlaceBets):
            shoe = table.shoe.number
            used = (batch.replies.earlier(order.client, bet.id, shoe) for bet in command.bets)
            require(not any(used), "id-reused/slip")

    def _vouched(self, batch: Batch, order: Order, command: Command) -> Command:
        """Checks any person whom a dealer's command names against the staff."""
        try:
            if isinstance(command, HandOver):
                return self._roster.checked(order.client, command, batch.now.table.dealer)
            return self._signed(batch, order, command) if isinstance(command, Signed) else command
        except UserError as error:
            log.error("%s", error)
            raise Refused("busy/staff-file") from None

    def _signed(self, batch: Batch, order: Order, ruling: Signed) -> Command:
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


def _receipt(steps: Steps) -> dict[str, Any]:
    for event, _ in steps:
        if isinstance(event, ReceiptIssued):
            fields = dict(vars(event.receipt))
            del fields["at"], fields["journal"]  # every message has them
            available = steps[-1][1].books.credit(event.receipt.seat)
            return {"receipt": fields.pop("number"), **fields, "available": available}
    return {}
