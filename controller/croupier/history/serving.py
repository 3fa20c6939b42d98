"""The thread on which a table answers its offices, and its last answers as it stops."""

import threading
import time
from collections.abc import Callable

from croupier.history.lookups import Lookups
from croupier.journal.writing import Journal
from croupier.messages import Message
from croupier.table.loop import TableLoop
from croupier.table.orders import Order

LEAVING_SECONDS = 2


class LookupThread:
    def __init__(
        self, lookups: Lookups, table: TableLoop, journal: Journal, send: Callable[[Message], None]
    ) -> None:
        self._lookups = lookups
        self._table = table
        self._journal = journal
        self._send = send
        self._thread = threading.Thread(target=self._run, name="lookups", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._table.inbox.close()
        self._thread.join()
        self._let_offices_finish()
        self._lookups.close()

    def _run(self) -> None:
        while order := self._table.inbox.take_lookup():
            self._answer(order)

    def _let_offices_finish(self) -> None:
        """Or the day's last coups and cash-outs would be in no report until the next start."""
        table, length = self._table, self._journal.length
        deadline = time.monotonic() + LEAVING_SECONDS
        if self._lookups.is_awaited(length):  # an office asks whenever it hears a status
            self._send(table.envelope.message("status", table.status("online")))
        while self._lookups.is_awaited(length) and (left := deadline - time.monotonic()) > 0:
            if order := table.inbox.take_late_lookup(left):
                self._answer(order)

    def _answer(self, order: Order) -> None:
        reply = self._lookups.answer(order)
        self._send(self._table.envelope.message(f"client/{order.client}", reply))
