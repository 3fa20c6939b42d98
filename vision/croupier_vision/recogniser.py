"""The recogniser process: carries frames to a watcher, and its findings to the controller.

Standard input brings a pickled `Setup`, then a byte for each card drawn. Standard output carries
pickled messages.
"""

import os
import pickle
import sys
import threading
import time
from collections import deque
from typing import IO

from croupier_core.phrases import Phrase, phrase
from croupier_vision.capture import Capture
from croupier_vision.reader import CardReader
from croupier_vision.sight import CameraHealth, Message, Pulse, Setup, Sight
from croupier_vision.sources import Frame
from croupier_vision.watcher import Watcher

PULSE_SECONDS = 0.4
STALL_SECONDS = 2
REOPEN_SECONDS = 3
# On a quiet table, frames are skipped so that watching takes about this share of a core.
QUIET_SHARE = 0.09
QUIET_PAUSE_SECONDS_MAX = 0.1


class Recogniser:
    def __init__(self, setup: Setup, draws: deque[float], output: IO[bytes]) -> None:
        self._draws = draws
        self._output = output
        self._watcher = Watcher(setup.zones, CardReader().read, setup.rest_seconds, setup.index_px)
        self._capture = Capture(setup.source)
        self._frame: Frame | None = None
        self._connection = 0
        self._health: CameraHealth | None = None
        self._pulse_at = self._reopen_at = 0.0

    def run(self) -> None:
        self._capture.start()
        seen_at = time.monotonic()
        while not self._capture.stuck:
            started = time.process_time()
            if self._watch_next_frame():
                seen_at = time.monotonic()
            elif failure := self._capture.failure:
                self._lose(failure)
            elif time.monotonic() - seen_at > STALL_SECONDS:
                self._lose(phrase("camera-stalled"))
            self._reopen_if_frozen()
            if time.monotonic() >= self._pulse_at:
                self._pulse()
            if self._watcher.quiet:
                cost = time.process_time() - started
                time.sleep(min(cost / QUIET_SHARE - cost, QUIET_PAUSE_SECONDS_MAX))

    def _watch_next_frame(self) -> bool:
        arrival = self._capture.take(timeout=0.1)
        while self._draws:
            self._watcher.expect_change(self._draws.popleft())
        if arrival is None or (pixels := arrival.frame.pixels) is None:
            return False
        if arrival.connection != self._connection:
            self._connection = arrival.connection
            self._watcher.connected()
        self._frame = arrival.frame
        layout = self._watcher.see(pixels, arrival.at)
        self._report_health()
        if layout is not None:
            self._send(Sight(layout, arrival.frame.jpeg))
        return True

    def _lose(self, cause: Phrase) -> None:
        self._frame = None
        self._watcher.lost(cause)
        self._report_health()

    def _reopen_if_frozen(self) -> None:
        frozen = self._health and self._health.state == "frozen"
        if frozen and time.monotonic() >= self._reopen_at:
            self._reopen_at = time.monotonic() + REOPEN_SECONDS
            self._capture.reopen()

    def _report_health(self) -> None:
        health = self._watcher.health
        if health and health != self._health:
            self._health = health
            self._pulse()  # Whoever hears "ok" can ask for a picture at once.
            self._send(health)

    def _pulse(self) -> None:
        self._pulse_at = time.monotonic() + PULSE_SECONDS
        self._send(Pulse(self._frame.jpeg if self._frame else None))

    def _send(self, message: Message) -> None:
        pickle.dump(message, self._output)
        self._output.flush()


def _hear_draws(draws: deque[float]) -> None:
    while sys.stdin.buffer.read(1):
        draws.append(time.monotonic())
    os._exit(0)  # The controller is gone. Other threads may be blocked in a driver.


def main() -> None:
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not land among the messages.
    setup: Setup = pickle.load(sys.stdin.buffer)
    draws: deque[float] = deque(maxlen=64)
    threading.Thread(target=_hear_draws, args=(draws,), daemon=True).start()
    try:
        Recogniser(setup, draws, output).run()
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200].rstrip(".")
        pickle.dump(CameraHealth("down", phrase("recogniser-failed", cause=cause)), output)
        output.flush()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
