"""A live camera, as the controller sees it.

Capture and recognition run in a process of their own, so a crash, a hang or a slow frame never
touches the table. This side only keeps that process alive, and imports neither OpenCV nor numpy.
"""

import contextlib
import logging
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, TypeVar

from croupier_core.phrases import phrase
from croupier_vision.messages import (
    CARDS_OUT,
    DRAWN,
    NO_CARDS_OUT,
    CameraHealth,
    Message,
    Pulse,
    Setup,
    Sight,
    Zone,
)

__all__ = ["Camera", "CameraHealth", "Sight", "Zone"]

log = logging.getLogger(__name__)
T = TypeVar("T")

START_SECONDS = 30  # loading OpenCV and the model on a busy machine
HANG_SECONDS = 5
RESTART_SECONDS = 0.5
RESTART_SECONDS_MAX = 8

STOPPED = CameraHealth("down", phrase("recogniser-stopped"))


class Camera:
    """Reports what lies in the zones. The callbacks run in order on one of its own threads."""

    def __init__(
        self,
        source: int | str,
        zones: Mapping[str, Zone],
        on_sight: Callable[[Sight], None],
        on_health: Callable[[CameraHealth], None],
        *,
        rest_seconds: float = 0.15,
        index_px: tuple[float, float] | None = None,
        frame_px: tuple[int, int] | None = None,
        deck: Path | None = None,
        felt_file: Path | None = None,
    ) -> None:
        self._setup = Setup(source, dict(zones), rest_seconds, index_px, frame_px, deck, felt_file)
        self._cards_out = True
        self._telling = threading.Lock()
        self._on_sight = on_sight
        self._on_health = on_health
        self._health: CameraHealth | None = None
        self._picture: bytes | None = None
        self._recogniser: _Recogniser | None = None
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        if self._thread is None:
            self._stopping.clear()
            self._health = None
            self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if recogniser := self._recogniser:
            recogniser.kill()
        thread, self._thread = self._thread, None
        if thread and thread is not threading.current_thread():
            thread.join()

    def expect_change(self) -> None:
        """Says that a card was just drawn, so a picture that stays the same is frozen."""
        if recogniser := self._recogniser:
            recogniser.signals.put(DRAWN)

    def cards_out(self, out: bool) -> None:
        """Says whether a coup's cards are out. Only while none are is the felt's print learned."""
        with self._telling:
            if out != self._cards_out and (recogniser := self._recogniser):
                recogniser.signals.put(CARDS_OUT if out else NO_CARDS_OUT)
            self._cards_out = out

    def picture(self) -> bytes | None:
        """A recent frame as a JPEG, or None while the camera is down."""
        return self._picture

    def _run(self) -> None:
        pause = RESTART_SECONDS
        while True:
            started = time.monotonic()
            try:
                self._follow_recogniser()
            except OSError as error:
                log.warning("The card recogniser could not be started: %s.", error.strerror)
            self._picture = None
            if self._stopping.is_set():
                return
            # A recogniser that could say why it was stopping has already done so.
            if self._health is None or self._health.state != "down":
                self._deliver(STOPPED)
            if time.monotonic() - started > START_SECONDS:
                pause = RESTART_SECONDS
            if self._stopping.wait(pause):
                return
            pause = min(2 * pause, RESTART_SECONDS_MAX)

    def _follow_recogniser(self) -> None:
        recogniser = _Recogniser(self._setup)
        with self._telling:
            self._recogniser = recogniser
            recogniser.signals.put(CARDS_OUT if self._cards_out else NO_CARDS_OUT)
        try:
            while not self._stopping.is_set() and (message := recogniser.receive()):
                self._deliver(message)
        finally:
            self._recogniser = None
            recogniser.close()

    def _deliver(self, message: Message) -> None:
        match message:
            case Pulse(picture, refusal):
                self._picture = picture
                self._setup = replace(self._setup, refusal=refusal)
            case Sight(picture=picture):
                self._picture = picture
                _call(self._on_sight, message)
            case CameraHealth() if message != self._health:
                self._health = message
                if message.state == "down":
                    self._picture = None
                _call(self._on_health, message)


def _call(callback: Callable[[T], None], message: T) -> None:
    try:
        callback(message)
    except Exception:
        log.exception("A camera callback failed.")


class _Recogniser:
    """One run of the process. It ends when its input closes, however the controller ends."""

    def __init__(self, setup: Setup) -> None:
        self.signals: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "croupier_vision.recogniser"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # FFmpeg's chatter includes URLs with their passwords.
            start_new_session=True,  # Ctrl-C is for the controller.
        )
        assert self._process.stdin
        assert self._process.stdout
        self._input: IO[bytes] = self._process.stdin
        self._output: IO[bytes] = self._process.stdout
        self._patience = START_SECONDS
        self._deadline: float | None = None
        threading.Thread(target=self._tend, args=(setup,), name="camera-watch", daemon=True).start()

    def receive(self) -> Message | None:
        """The next message, or None once the process has ended or been killed for hanging."""
        self._deadline = time.monotonic() + self._patience
        try:
            message: Message = pickle.load(self._output)
        except (EOFError, pickle.UnpicklingError):
            return None
        self._deadline, self._patience = None, HANG_SECONDS
        return message

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._output.close()

    def _tend(self, setup: Setup) -> None:
        with contextlib.suppress(OSError), self._input:
            # The setup goes by pipe: anyone on the machine can read a command line.
            pickle.dump(setup, self._input)
            while self._process.poll() is None:
                self._input.flush()
                with contextlib.suppress(queue.Empty):
                    self._input.write(self.signals.get(timeout=0.25))
                if (deadline := self._deadline) and time.monotonic() > deadline:
                    self.kill()
