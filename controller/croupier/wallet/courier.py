"""Makes the calls that the table has committed to, on a thread of its own.

It keeps nothing that matters: after a restart, the journal's outbox has all that is still to send.
"""

import asyncio
import itertools
import logging
from collections import defaultdict
from collections.abc import Coroutine, Mapping
from dataclasses import dataclass
from typing import Any

from croupier.listening import ServerThread
from croupier.messages import Device
from croupier.settings import Settings
from croupier.table.inbox import DeviceReport, Inbox
from croupier.wallet.line import Answer, Line
from croupier_core.inputs import WalletSays
from croupier_core.phrases import phrase
from croupier_core.state import Reservation, Table
from croupier_core.wallet import Call

log = logging.getLogger(__name__)
FAILURES_UNTIL_DOWN = 3
ATTEMPTS_UNTIL_STUCK = 4
RETRY_SECONDS = (0.1, 0.3, 1, 2)
PROBE_SECONDS = 0.25
REFRESH_SECONDS = 2
# Debits never wait, and questions wait apart, so that neither holds up a payment.
PAYMENTS_AT_ONCE, QUESTIONS_AT_ONCE = 100, 25


@dataclass
class _Seat:
    flying: int = 0  # calls that may be moving its money
    sent: int = 0
    stale: bool = False  # its balance is to be asked for
    asking: bool = False


class Courier:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self._settings, self._inbox = settings, inbox
        self._thread = ServerThread("wallet")
        self._followed: tuple[object, object] = (None, None)
        self._begun: dict[str, asyncio.Task[None]] = {}  # by transaction
        self._stuck: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._seats: defaultdict[str, _Seat] = defaultdict(_Seat)
        self._payments = asyncio.Semaphore(PAYMENTS_AT_ONCE)
        self._questions = asyncio.Semaphore(QUESTIONS_AT_ONCE)
        self._single_file = asyncio.Lock()
        self._failures = 0
        self._health: Device | None = None

    def start(self) -> None:
        self._thread.run(self._start())

    def stop(self) -> None:
        self._thread.wind_up(self._stop())
        self._thread.stop()

    def follow(self, table: Table) -> None:
        """From the table's thread, after each commit."""
        reserved, outbox = table.reserved, table.wallet.outbox
        if self._followed[0] is not reserved or self._followed[1] is not outbox:
            self._followed = (reserved, outbox)
            self._thread.loop.call_soon_threadsafe(self._take_up, reserved, outbox)

    def refresh(self, seat: str) -> None:
        """From any thread. A player may have been paid into the wallet elsewhere."""
        self._thread.loop.call_soon_threadsafe(self._doubt, seat)

    async def _start(self) -> None:
        self._line = Line(self._settings)
        for seat in self._settings.clients.terminals:
            self._doubt(seat)

    async def _stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self._line.close()

    def _take_up(self, reserved: Mapping[str, Reservation], outbox: Mapping[str, Call]) -> None:
        calls = {name: each.debit for name, each in reserved.items()} | dict(outbox)
        self._begun = {name: task for name, task in self._begun.items() if name in calls}
        self._stuck &= calls.keys()
        for name, call in calls.items():
            if name in self._begun:
                continue
            if call.kind == "debit":
                self._begun[name] = self._spawn(self._debit(call))
            else:
                begun = self._begun.items() if call.amount < 0 else ()
                ahead = [task for other, task in begun if _undoes(call, calls[other])]
                self._begun[name] = self._spawn(self._pay(call, ahead))

    async def _debit(self, call: Call) -> None:
        """It is tried once. If the outcome is unknown, the table rolls it back."""
        self._tell(call.seat, call, await self._move(call))

    async def _pay(self, call: Call, ahead: list[asyncio.Task[None]]) -> None:
        await asyncio.gather(*ahead)
        for attempts in itertools.count():
            await self._await_turn()
            async with self._payments:
                answer = await self._move(call)
            if answer.outcome != "unknown":
                break
            if attempts == ATTEMPTS_UNTIL_STUCK:
                self._note_stuck(call, answer)
            await asyncio.sleep(RETRY_SECONDS[min(attempts, len(RETRY_SECONDS) - 1)])
        self._stuck.discard(call.transaction)
        self._report_as_up()
        self._tell(call.seat, call, answer)
        if attempts:  # a repeat may be answered with the balance that the first attempt left
            self._doubt(call.seat)

    def _note_stuck(self, call: Call, answer: Answer) -> None:
        """Staff must hear of it even while the wallet answers everything else."""
        cause = answer.fault and answer.fault.english("fault")
        log.warning("Wallet: %s %s is stuck. %s", call.kind, call.transaction, cause)
        self._stuck.add(call.transaction)
        if self._failures < FAILURES_UNTIL_DOWN:
            self._report_as_up()

    async def _move(self, call: Call) -> Answer:
        seat = self._seats[call.seat]
        alone = not seat.flying
        seat.flying += 1
        sent = seat.sent = seat.sent + 1
        answer = await self._ask(call.seat, call)
        seat.flying -= 1
        if not alone or seat.sent != sent:  # there is no telling which answer is the later
            self._doubt(call.seat)
        return answer

    def _doubt(self, name: str) -> None:
        seat = self._seats[name]
        seat.stale = True
        if not seat.asking:
            seat.asking = True
            self._spawn(self._keep_fresh(name, seat))

    async def _keep_fresh(self, name: str, seat: _Seat) -> None:
        while seat.stale:
            await self._await_turn()
            async with self._questions:
                seat.stale, quiet, sent = False, not seat.flying, seat.sent
                answer = await self._ask(name, None)
            if answer.outcome == "unknown" or not quiet or seat.sent != sent:
                seat.stale = True
            else:
                self._tell(name, None, answer)
            await asyncio.sleep(REFRESH_SECONDS)
        seat.asking = False

    async def _await_turn(self) -> None:
        """A wallet that is down gets a few calls a second, however many are waiting."""
        async with self._single_file:
            if self._failures >= FAILURES_UNTIL_DOWN:
                await asyncio.sleep(PROBE_SECONDS)

    async def _ask(self, seat: str, call: Call | None) -> Answer:
        answer = await self._line.ask(seat, call)
        self._failures = self._failures + 1 if answer.fault else 0
        if answer.fault is None:
            self._report_as_up()
        elif self._failures == FAILURES_UNTIL_DOWN:
            self._report(Device.faulty("down", answer.fault))
        return answer

    def _report_as_up(self) -> None:
        stuck = Device.faulty("stuck", phrase("wallet-stuck"))
        self._report(stuck if self._stuck else Device("ok"))

    def _report(self, health: Device) -> None:
        if health != self._health:
            self._health = health
            self._inbox.signal(DeviceReport("wallet", health))

    def _tell(self, seat: str, call: Call | None, answer: Answer) -> None:
        transaction = call.transaction if call else ""
        self._inbox.answer(WalletSays(seat, transaction, answer.outcome, answer.available))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _undoes(call: Call, earlier: Call) -> bool:
    """Money is not taken back before it has been paid. Nothing else waits for another call."""
    return earlier.amount > 0 and not set(call.debits).isdisjoint(earlier.debits)
