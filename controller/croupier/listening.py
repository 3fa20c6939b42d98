"""What the embedded broker and the web server share: one event loop, and a choice of port."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
SPARE_PORTS = 100
WIND_UP_SECONDS = 3


def ports_to_try(chosen: int | None, default: int) -> range:
    """A port that was asked for is the only one; otherwise the default, or the next free."""
    return range(default, default + SPARE_PORTS) if chosen is None else range(chosen, chosen + 1)


class ServerThread:
    def __init__(self, name: str = "servers") -> None:
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, name=name, daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T], timeout: float | None = None) -> T:
        return asyncio.run_coroutine_threadsafe(work, self.loop).result(timeout)

    def wind_up(self, stopping: Coroutine[Any, Any, object]) -> None:
        """Gives a server a while to close. The process's end closes whatever is left."""
        with suppress(TimeoutError):
            self.run(stopping, WIND_UP_SECONDS)

    def stop(self) -> None:
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join(2)
