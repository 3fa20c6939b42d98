"""Answers the commands that only ask. They decide nothing, so each is answered afresh."""

import json
from collections.abc import Callable
from typing import Any

from croupier.journal.records import JournalDamage, JournalFault
from croupier.messages import Envelope, OpenBet, Refusal
from croupier.table import service_commands
from croupier.table.batch import Batch
from croupier.table.orders import Order, contained
from croupier.table.public_state import PublicState
from croupier_core.deciding import Refused
from croupier_core.deciding.draft import require
from croupier_core.deciding.periods import why_it_must_wait
from croupier_core.events.table import AlertRaised
from croupier_core.phrases import phrase
from croupier_core.public.accounts import accounts, available
from croupier_core.public.period import period_view
from croupier_core.public.previews import preview
from croupier_core.public.recall import past_coups
from croupier_core.public.statement import statement
from croupier_core.public.views import board_view
from croupier_core.state import Coup

CATCH_UP_MAX = 500
STATEMENT_MESSAGES_MAX = 2000
SEQ_MAX = 2**62
DAMAGED = AlertRaised.of(phrase("journal-damaged"))

Fields = dict[str, Any]


class Queries:
    def __init__(
        self, terminals: tuple[str, ...], envelope: Envelope, status: Callable[[], str]
    ) -> None:
        self._terminals = terminals
        self._envelope = envelope
        self._status = status

    def answer(self, batch: Batch, order: Order, asked: service_commands.Query) -> Fields:
        """Raises `Refused`."""
        if not isinstance(asked, service_commands.OpenQuery):
            require(order.roles, "forbidden/reader")
            allowed = {*order.roles} & {*asked.roles}
            require(allowed, "forbidden/role", role=order.roles[0], command=asked.type)
        try:
            return self._fields(batch, order, asked)
        except JournalDamage:
            raise _note_damage(batch) from None
        except JournalFault as fault:
            raise Refused("busy/journal", fault=fault.phrase.code, **fault.phrase.args) from None

    def _fields(self, batch: Batch, order: Order, asked: service_commands.Query) -> Fields:
        table = batch.now.table
        match asked:
            case service_commands.Snapshot():
                return self._snapshot(batch, order)
            case service_commands.CatchUp():
                return self._catch_up(batch, order, asked)
            case service_commands.Accounts():
                return vars(accounts(table, self._terminals))
            case service_commands.Period():
                waits = why_it_must_wait(table)
                objection = waits and Refusal.saying(phrase(waits))
                return {"period": period_view(table), "objection": objection}
            case service_commands.Statement():
                own = batch.latest(f"client/{order.client}", STATEMENT_MESSAGES_MAX)
                with batch.journal.reading():
                    return vars(statement(table, order.client, map(json.loads, own)))
            case service_commands.TryCards():
                with contained(asked):
                    shown, refusal = preview(table, asked.coup, asked.revision, asked.hands)
                return {"preview": shown, "objection": refusal and Refusal.of(refusal)}
        return {"coups": past_coups(table)}

    def _snapshot(self, batch: Batch, order: Order) -> Fields:
        table = batch.now.table
        coup = table.coup or Coup(0)
        visible = coup.all_bets() if "wallet" in order.roles else coup.bets.get(order.client, ())
        bets = [OpenBet(bet.id, bet.wager, bet.stake, bet.client, coup.id) for bet in visible]
        return {
            "status": self._opened(self._status()),
            "state": self._opened(batch.stamp((batch.now.state or PublicState(table)).view)),
            "board": self._opened(batch.stamp(batch.now.board or board_view(table))),
            "bets": bets,
            "available": available(table, order.client) if "terminal" in order.roles else None,
            "seq": batch.now.seq,
            "client_seq": batch.client_seq(order.client),
        }

    def _catch_up(self, batch: Batch, order: Order, asked: service_commands.CatchUp) -> Fields:
        # A client's own messages come first: they are few, and money waits on them.
        own = f"client/{order.client}"
        messages = self._since(batch, own, asked.client_since, CATCH_UP_MAX + 1)
        room = max(CATCH_UP_MAX - len(messages), 0)
        events = self._since(batch, "event", asked.since, room + 1)
        return {
            "events": events[:room],
            "messages": messages[:CATCH_UP_MAX],
            "more": len(events) > room or len(messages) > CATCH_UP_MAX,
        }

    def _since(self, batch: Batch, topic: str, seq: int | None, limit: int) -> list[Any]:
        if seq is None:
            return []
        with batch.journal.reading():
            bodies = batch.journal.since(topic, min(max(seq, 0), SEQ_MAX), limit)
            return [self._opened(text) for text in bodies]

    def _opened(self, text: str) -> Any:
        return json.loads(self._envelope.seal(text))


def _note_damage(batch: Batch) -> Refused:
    """Play goes on, as it needs no old message."""
    table = batch.now.table
    if all(alert.code != DAMAGED.code for alert in table.alerts):
        batch.record("journal", [(DAMAGED, DAMAGED.apply(table))])
    return Refused("journal-damaged")
