"""Learns a deck on a thread of its own, so that it goes on whatever becomes of the page."""

import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from croupier.calibration.lesson import Lesson
from croupier.calibration.preview import Preview
from croupier.calibration.saving import save_deck
from croupier.calibration.shoe import Shoe, why_unfit
from croupier.calibration.status import READY, STUDYING, Status, next_step
from croupier.errors import UserError
from croupier.settings import load_settings
from croupier.setup.table_lock import TableLock
from croupier_core.cards import DECK
from croupier_vision.house import HouseDeck
from croupier_vision.learning import LOOKS_NEEDED, learn
from croupier_vision.reader import CardReader

RUNNING = (
    "The table is running, and the camera never learns during play. "
    "Stop the table, then start learning again."
)
NO_PICTURE = "Do not deal until the camera sends a picture."
NO_SHOE = "Do not deal until the shoe can be heard."
FAULT = "Learning stopped on a fault, which the terminal shows. Nothing was changed."
FRAME_WAIT_SECONDS = 0.25
BLIND_WAITS = 8
STOP_SECONDS = 5


class Learning:
    """Any thread may call it."""

    def __init__(self, path: Path, preview: Preview) -> None:
        self._path, self._preview = path, preview
        self._turn = threading.RLock()
        self._session: _Session | None = None
        unfit = why_unfit(load_settings(path).shoe)
        self._idle = Status("unfit", unfit) if unfit else Status("ready", READY)

    @property
    def status(self) -> Status:
        session = self._session
        return session.status if session else self._idle

    def start(self) -> None:
        with self._turn:
            if not self.status.busy:
                self.stop()
                self._session = _Session(self._path, self._preview)

    def stop(self) -> None:
        """What has been dealt is forgotten."""
        with self._turn:
            if self._session:
                self._session.stop()
                self._session = None

    def save_again(self) -> None:
        with self._turn:
            if self._session and self.status.stage == "unsaved":
                self._session.save()

    def scanned(self, code: bytes) -> None:
        """A keyboard-mode scanner's code."""
        session = self._session
        if not (session and session.status.busy and session.shoe.is_keyboard):
            raise UserError("No scan is expected from this page. Start learning first.")
        session.shoe.scanned(code)


class _Session:
    """From opening the shoe to saving the deck. The table cannot start meanwhile."""

    def __init__(self, path: Path, preview: Preview) -> None:
        settings = load_settings(path)
        self._path, self._preview = path, preview
        self.shoe = Shoe(settings.shoe)
        self._lesson = Lesson(CardReader().faces, LOOKS_NEEDED)
        self._lock = TableLock(settings.journal_path)
        self._keep_table_stopped()
        self._deck: HouseDeck | None = None
        self.status = Status("dealing", NO_PICTURE, DECK, keyboard=self.shoe.is_keyboard)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="learning", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(STOP_SECONDS)

    def save(self) -> None:
        assert self._deck is not None
        try:
            file = save_deck(self._path, self._deck.to_bytes())
        except UserError as error:
            self.status = replace(self.status, stage="unsaved", advice=f"Not saved. {error}")
            return
        self._preview.use(self._deck)
        told = f"Learned the deck, and saved it as {file}."
        print(told, flush=True)
        advice = f"{told} Take it out of the shoe, and start the table."
        self.status = replace(self.status, stage="learned", advice=advice)

    def _run(self) -> None:
        failure = FAULT
        try:
            with closing(self._lock), closing(self.shoe):
                self._teach()
            self.status = replace(self.status, shoe=None)
            if not self._stopping.is_set():
                self.save()
        except UserError as error:
            failure = str(error)
        finally:
            if self.status.busy:
                self.status = replace(self.status, stage="failed", advice=failure, shoe=None)

    def _teach(self) -> None:
        started, waits = False, BLIND_WAITS
        while self._deck is None and not self._stopping.is_set():
            arrival = self._preview.take(FRAME_WAIT_SECONDS)
            heard = self.shoe.take()
            self._keep_table_stopped()
            for reports, at in heard:
                self._lesson.hear(reports, at)
            waits += 1
            if arrival and (image := arrival.frame.pixels) is not None:
                self._lesson.see(image, arrival.at)
                if not started:  # Only now is it known what lay on the felt before.
                    self.shoe.start()
                started, waits = True, 0
            if not started:
                continue
            progress, shoe = self._lesson.progress, self.shoe.state
            advice = next_step(progress) if shoe[0] else NO_SHOE
            self.status = replace(
                self.status,
                stage="studying" if progress.complete else "dealing",
                advice=NO_PICTURE if waits >= BLIND_WAITS else advice,
                missing=progress.missing,
                drawn=progress.drawn,
                matched=progress.matched,
                shoe=shoe,
            )
            if progress.complete:
                self._study()

    def _study(self) -> None:
        self.status = replace(self.status, advice=STUDYING, scores=None, refusal=None)
        outcome = learn(self._lesson.looks, self._preview.deck)
        scores = (outcome.before, outcome.after)
        self.status = replace(self.status, scores=scores, refusal=outcome.refusal)
        if outcome.deck:
            self._deck = outcome.deck
        elif outcome.suspects:
            self._lesson.forget(outcome.suspects)
        else:
            raise UserError("The deck was refused, and nothing was changed.")

    def _keep_table_stopped(self) -> None:
        if not self._lock.take():
            raise UserError(RUNNING)
