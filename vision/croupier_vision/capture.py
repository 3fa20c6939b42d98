"""Keeps a source open, and keeps only its newest frame."""

import math
import threading
import time
from contextlib import closing
from dataclasses import dataclass

from croupier_core.phrases import Phrase
from croupier_vision.frame import Frame, SignInRefused, SourceError
from croupier_vision.messages import Refusal
from croupier_vision.sources import frames, is_recording

RETRY_SECONDS = 0.5
# Cameras lock an account after about five wrong passwords, commonly for half an hour.
REST_SECONDS = (2 * 60, 30 * 60)
BRIEF_REST_SECONDS = 10  # A camera that is busy or starting may refuse anyone.
STARTING_SECONDS = 5  # Some cameras send nothing until their next key frame.
STOP_SECONDS = 3
STUCK_SECONDS = 20  # longer than any timeout a source is given


@dataclass(frozen=True)
class Arrival:
    frame: Frame
    at: float  # monotonic
    connection: int  # counts the times the source has been opened


class Capture:
    """Reads without pause, because a source that is left waiting hands over its oldest frame."""

    def __init__(self, source: int | str, refusal: Refusal | None = None) -> None:
        self.refusal = refusal
        # Why the source is closed, until a frame arrives.
        self.failure: Phrase | None = refusal.fault if refusal else None
        self._source = source
        self._newest: Arrival | None = None
        self._arrived = threading.Condition()
        self._reopen = threading.Event()
        self._stopping = threading.Event()
        self._alive_at = time.monotonic()
        self._heard_at = -math.inf
        self._has_worked = False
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

    @property
    def starting(self) -> bool:
        """Whether the source has answered, and its first picture is still to be expected."""
        return time.monotonic() - self._heard_at < STARTING_SECONDS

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
            self._alive_at = time.monotonic()
            if self.refusal and self._alive_at < self.refusal.retry_at:
                self._stopping.wait(RETRY_SECONDS)
                continue
            connection += 1
            self._reopen.clear()
            try:
                self._read(connection)
            except SourceError as error:
                self.failure = error.phrase
                if isinstance(error, SignInRefused):
                    self.refusal = self._rest_after(error)
                self._stopping.wait(RETRY_SECONDS)

    def _rest_after(self, error: SignInRefused) -> Refusal:
        tries = (self.refusal.tries if self.refusal else 0) + error.tried
        rests = (BRIEF_REST_SECONDS, *REST_SECONDS) if self._has_worked else REST_SECONDS
        rest = rests[:tries][-1] if error.tried else BRIEF_REST_SECONDS
        return Refusal(error.phrase, tries, time.monotonic() + rest)

    def _read(self, connection: int) -> None:
        started = False

        def heard() -> None:
            self._alive_at = time.monotonic()
            if not started:
                self._heard_at = self._alive_at

        with closing(frames(self._source, heard)) as stream:
            for frame in stream:
                self._alive_at, started = time.monotonic(), True
                with self._arrived:
                    self.failure = self.refusal = None
                    self._newest = Arrival(frame, self._alive_at, connection)
                    self._arrived.notify()
                self._heard_at, self._has_worked = -math.inf, True
                if self._reopen.is_set() or self._stopping.is_set():
                    return
