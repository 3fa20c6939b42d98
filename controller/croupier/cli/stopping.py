"""How a command that runs until Ctrl-C or SIGTERM comes to its end."""

import faulthandler
import signal
import time
from collections.abc import Callable

STOP_SECONDS = 20
_GLANCE_SECONDS = 0.2
_STDERR = 2


class StopRequest:
    """`act` runs between any two steps of the main thread, so it must take none of its locks."""

    def __init__(self, act: Callable[[], object] = lambda: None) -> None:
        self._act = act
        self._made = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._hear)

    def wait(self) -> None:
        # A signal that comes just before a sleep, or to another thread, does not end the sleep.
        while not self._made:
            time.sleep(_GLANCE_SECONDS)

    def _hear(self, *_: object) -> None:
        if not self._made:
            self._made = True
            # It names each thread's line but no variable, so it cannot show a card.
            faulthandler.dump_traceback_later(STOP_SECONDS, exit=True, file=_STDERR)
            self._act()
