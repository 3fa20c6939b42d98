"""The table's queue. Any thread may put; the shoe overtakes the wallet, and both people."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from croupier.messages import Device
from croupier.table.orders import Order, guess_id, read_order
from croupier.table.service_commands import Lookup
from croupier_core.commands import Role
from croupier_core.deciding import Refused
from croupier_core.events import Event
from croupier_core.inputs import Input, WalletSays

COMMANDS_PER_SECOND = 50
ORDERS_MAX = 10_000
LOOKUPS_MAX = 20
SIGNALS_MAX = 10_000
CLIENTS_MAX = 10_000
BATCH_MAX = 32
BUSY = Refused("busy/queue")
RATE_LIMITED = Refused("rate-limited/commands", count=COMMANDS_PER_SECOND)


@dataclass(frozen=True)
class Signal:
    """Something from a device, the clock or the service. `given` is None if only `raw` is."""

    source: str
    given: Input | Event | None
    raw: bytes = b""
    picture: bytes | None = None


@dataclass(frozen=True)
class DeviceReport:
    name: str
    device: Device


Item = Signal | DeviceReport | WalletSays | Order


class Inbox:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        lock = threading.RLock()
        self._changed, self._looked_up = threading.Condition(lock), threading.Condition(lock)
        self._signals: deque[Signal | DeviceReport] = deque()
        self._answers: deque[WalletSays] = deque()  # bounded by the calls that can be open
        self._orders: deque[Order] = deque()
        self._lookups: deque[Order] = deque()
        self._recent: dict[str, deque[float]] = {}
        self._closed = False

    def signal(self, signal: Signal | DeviceReport) -> None:
        """Waits when full, rather than lose a card: the port's own buffer then takes the strain."""
        with self._changed:
            self._changed.wait_for(lambda: len(self._signals) < SIGNALS_MAX or self._closed)
            self._signals.append(signal)
            self._changed.notify_all()

    def answer(self, answer: WalletSays) -> None:
        with self._changed:
            self._answers.append(answer)
            self._changed.notify_all()

    def submit(
        self, client: str, roles: tuple[Role, ...], payload: bytes, *, retained: bool = False
    ) -> Order | None:
        """Queues a command, or gives it back with the refusal for the caller to send at once."""
        with self._changed:
            if not self._within_rate(client):
                return Order(client, roles, guess_id(payload), RATE_LIMITED)
            if len(self._orders) >= ORDERS_MAX:
                return Order(client, roles, guess_id(payload), BUSY)
        order = read_order(client, roles, payload)
        if retained:
            refusal = Refused("retained")
            order = Order(client, roles, order.id, refusal, order.digest)
        with self._changed:
            if not (isinstance(order.command, Lookup) and "office" in roles):
                self._orders.append(order)
                self._changed.notify_all()
            elif order in self._lookups:  # sent again, and one answer will do
                pass
            elif len(self._lookups) < LOOKUPS_MAX:
                self._lookups.append(order)
                self._looked_up.notify()
            else:
                return Order(client, roles, order.id, BUSY)
        return None

    def take(self, timeout: float, *, signals: bool = True) -> list[Item]:
        """A small batch from the most urgent queue that has anything."""
        with self._changed:
            self._changed.wait_for(lambda: self._most_urgent(signals) or self._closed, timeout)
            waiting = self._most_urgent(signals)
            if len(self._signals) >= SIGNALS_MAX:
                self._changed.notify_all()
            return [waiting.popleft() for _ in range(min(len(waiting), BATCH_MAX))]

    def take_lookup(self) -> Order | None:
        """Waits for one, or until the inbox is closed."""
        with self._looked_up:
            self._looked_up.wait_for(lambda: self._lookups or self._closed)
            return None if self._closed else self._lookups.popleft()

    def take_late_lookup(self, timeout: float) -> Order | None:
        """One that was left, or that comes, after the inbox is closed."""
        with self._looked_up:
            waiting = self._looked_up.wait_for(lambda: self._lookups, timeout)
            return waiting.popleft() if waiting else None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._looked_up.notify_all()
            self._changed.notify_all()

    @property
    def closed(self) -> bool:
        return self._closed

    def _most_urgent(self, signals: bool) -> deque[Any]:
        return self._signals if signals and self._signals else self._answers or self._orders

    def _within_rate(self, client: str) -> bool:
        now = self._clock()
        if client not in self._recent and len(self._recent) >= CLIENTS_MAX:
            del self._recent[next(iter(self._recent))]
        times = self._recent.setdefault(client, deque(maxlen=COMMANDS_PER_SECOND))
        if len(times) == COMMANDS_PER_SECOND and now - times[0] < 1:
            return False
        times.append(now)
        return True
