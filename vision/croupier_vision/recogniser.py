"""The recogniser process: carries frames to a watcher, and its findings to the controller.

Standard input brings a pickled `Setup`, then a byte for each signal from the table. Standard
output carries pickled messages.
"""

import math
import os
import pickle
import sys
import threading
import time
from collections import deque
from typing import IO

from croupier_core.phrases import Phrase, phrase
from croupier_vision.capture import Capture
from croupier_vision.felt_file import FeltFile
from croupier_vision.frame import Frame
from croupier_vision.house import BadDeck, HouseDeck
from croupier_vision.messages import CARDS_OUT, DRAWN, CameraHealth, Message, Pulse, Setup, Sight
from croupier_vision.reader import CardReader
from croupier_vision.sources import is_recording, is_still
from croupier_vision.watcher import Watcher

PULSE_SECONDS = 0.4
STALL_SECONDS = 2
REOPEN_SECONDS = 3
WARM_UP_SECONDS = 1  # A camera's first pictures can be junk, which must not be learned as the felt.
# On a quiet table, frames are skipped so that watching takes about this share of a core.
QUIET_SHARE = 0.09
QUIET_PAUSE_SECONDS_MAX = 0.1

Signals = deque[tuple[bytes, float]]  # each with the time at which it was heard


class Recogniser:
    def __init__(self, setup: Setup, signals: Signals, output: IO[bytes]) -> None:
        self._signals = signals
        self._output = output
        # A still picture never shows its felt bare, and its cards would pass for print.
        self._is_live = not is_still(setup.source)
        self._felt_file = FeltFile(setup.felt_file if self._is_live else None)
        deck = HouseDeck.load(setup.deck) if setup.deck else None
        self._watcher = Watcher(
            setup.zones, CardReader(deck=deck).read, setup.rest_seconds,
            setup.index_px, setup.frame_px, self._felt_file.picture,
        )  # fmt: skip
        self._capture = Capture(setup.source, setup.refusal)
        learns_felt = self._felt_file.picture is None and not is_recording(setup.source)
        self._warm_up_seconds = WARM_UP_SECONDS if learns_felt else 0
        self._warm_at = math.inf
        self._frame: Frame | None = None
        self._connection = 0
        self._health: CameraHealth | None = None
        self._pulse_at = self._reopen_at = 0.0

    def run(self) -> None:
        self._capture.start()
        seen_at = time.monotonic()
        while not self._capture.stuck:
            started = time.process_time()
            starting = self._capture.starting  # asked first, as a frame may be on its way
            if self._watch_next_frame():
                seen_at = time.monotonic()
            elif failure := self._capture.failure:
                self._lose(failure)
            elif time.monotonic() - seen_at > STALL_SECONDS and not starting:
                self._lose(phrase("camera-stalled"))
            self._reopen_if_frozen()
            if time.monotonic() >= self._pulse_at:
                self._pulse()
            if self._watcher.quiet:
                cost = time.process_time() - started
                time.sleep(min(cost / QUIET_SHARE - cost, QUIET_PAUSE_SECONDS_MAX))

    def _watch_next_frame(self) -> bool:
        arrival = self._capture.take(timeout=0.1)
        self._pass_on_signals()
        if arrival is None or (pixels := arrival.frame.pixels) is None:
            return False
        self._warm_at = min(self._warm_at, arrival.at + self._warm_up_seconds)
        if arrival.at < self._warm_at:
            return True
        if arrival.connection != self._connection:
            self._connection = arrival.connection
            self._watcher.connected()
        self._frame = arrival.frame
        layout = self._watcher.see(pixels, arrival.at)
        self._report_health()
        if layout is not None:
            self._send(Sight(layout, arrival.frame.jpeg))
        self._felt_file.keep(self._watcher.bare_felt)
        return True

    def _pass_on_signals(self) -> None:
        while self._signals:
            signal, at = self._signals.popleft()
            if signal == DRAWN:
                self._watcher.expect_change(at)
            elif self._is_live:
                self._watcher.cards_out(signal == CARDS_OUT)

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
        self._send(Pulse(self._frame.jpeg if self._frame else None, self._capture.refusal))

    def _send(self, message: Message) -> None:
        pickle.dump(message, self._output)
        self._output.flush()


def _listen(signals: Signals) -> None:
    while byte := sys.stdin.buffer.read(1):
        signals.append((byte, time.monotonic()))
    os._exit(0)  # The controller is gone. Other threads may be blocked in a driver.


def _fault(error: Exception) -> Phrase:
    if isinstance(error, BadDeck):
        return phrase("camera-deck")
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:200].rstrip(".")
    return phrase("recogniser-failed", cause=cause)


def main() -> None:
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not land among the messages.
    setup: Setup = pickle.load(sys.stdin.buffer)
    signals: Signals = deque()
    threading.Thread(target=_listen, args=(signals,), daemon=True).start()
    try:
        Recogniser(setup, signals, output).run()
    except Exception as error:
        pickle.dump(CameraHealth("down", _fault(error)), output)
        output.flush()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
