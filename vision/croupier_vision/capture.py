"""Keeps a source open, and keeps only its newest frame."""

import threading
import time
from contextlib import closing
from dataclasses import dataclass

from croupier_core.phrases import Phrase
from croupier_vision.sources import Frame, SourceError, frames, is_recording

RETRY_SECONDS = 0.5
STOP_SECONDS = 3
STUCK_SECONDS = 20  # longer than any timeout a source is given


@dataclass(frozen=True)
class Arrival:
    frame: Frame
    at: float  # monotonic
    connection: int  # counts the times the source has been opened


class Capture:
    """Reads without pause, because a source that is left waiting hands over its oldest frame."""

    def __init__(self, source: int | str) -> None:
        self.failure: Phrase | None = None  # why the source is closed, until a frame arrives
        self._source = source
        self._newest: Arrival | None = None
        self._arrived = threading.Condition()
        self._reopen = threading.Event()
        self._stopping = threading.Event()
        self._alive_at = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Leaves behind a source that does not return, for the process's end to close."""
        self._stopping.set()
        self._thread.join(STOP_SECONDS)

    @property
    def stuck(self) -> bool:
        """Whether a driver has stopped returning. Only a new process can cure that."""
        return not self._thread.is_alive() or time.monotonic() - self._alive_at > STUCK_SECONDS

    def take(self, timeout: float) -> Arrival | None:
        """The newest frame not yet taken."""
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest, timeout)
            arrival, self._newest = self._newest, None
        return arrival

    def reopen(self) -> None:
        # A recording would start again, and show cards that are long gone.
        if not is_recording(self._source):
            self._reopen.set()

    def _run(self) -> None:
        connection = 0
        while not self._stopping.is_set():
            connection += 1
            self._reopen.clear()
            self._alive_at = time.monotonic()
            try:
                self._read(connection)
            except SourceError as error:
                self.failure = error.phrase
                self._stopping.wait(RETRY_SECONDS)

    def _read(self, connection: int) -> None:
        with closing(frames(self._source)) as stream:
            for frame in stream:
                self._alive_at = time.monotonic()
                with self._arrived:
                    self.failure = None
                    self._newest = Arrival(frame, self._alive_at, connection)
                    self._arrived.notify()
                if self._reopen.is_set() or self._stopping.is_set():
                    return
