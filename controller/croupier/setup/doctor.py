"""Examines each part of a table in turn, and never takes a device from a running one."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress

from croupier.audit.journal_view import JournalView
from croupier.errors import UserError
from croupier.journal.records import JournalError
from croupier.settings import Settings
from croupier.settings.sections import KEYBOARD
from croupier.setup import brokers, computer, devices, money
from croupier.setup.diagnosis import Diagnosis
from croupier.setup.house_deck import house_deck
from croupier.setup.recent import Recent
from croupier.setup.table_lock import TableLock


class Doctor:
    def __init__(self, settings: Settings, seconds: float, say: Callable[[str], None]) -> None:
        self._settings = settings
        self._seconds = seconds
        self._say = say
        self._running = False

    def examine(self) -> Iterator[tuple[str, Diagnosis]]:
        settings = self._settings
        # While we hold the journal's lock, no controller can start and find its shoe taken.
        with closing(TableLock(settings.journal_path)) as lock:
            self._running = not lock.take()
            if self._running:
                self._say("The table is running, so its journal speaks for the shoe and camera.")
            yield "Shoe", _guarded(self._shoe)
            yield "Camera", _guarded(self._camera)
        yield "Broker", _guarded(lambda: brokers.try_brokers(settings, running=self._running))
        yield "Money", _guarded(lambda: money.check_money(settings))
        yield "Pages", _guarded(lambda: computer.check_pages(settings, running=self._running))
        yield "Disk", _guarded(lambda: computer.check_disk(settings))
        yield "Journal", _guarded(lambda: computer.check_journal(settings))
        yield "Clock", computer.check_clock(self._last_entry_at())
        yield "Staff", _guarded(lambda: computer.check_staff(settings))

    def _shoe(self) -> Diagnosis:
        shoe = self._settings.shoe
        if shoe.port is None:
            return Diagnosis("ok", "There is no reader: the dealer keys in.")
        if shoe.port == KEYBOARD:
            return Diagnosis("ok", "Scans come through the console. Try one there.")
        if self._running:
            return Recent.of(self._settings.journal_path).shoe()
        self._say(f"Draw a card. Listening to the shoe for up to {self._seconds:g} s.")
        return devices.try_shoe(shoe, shoe.port, self._seconds)

    def _camera(self) -> Diagnosis:
        if self._settings.camera is None:
            return Diagnosis("ok", "There is none.")
        deck = house_deck(self._settings)
        if self._running:
            return Recent.of(self._settings.journal_path).camera()
        return devices.try_camera(self._settings.camera, deck)

    def _last_entry_at(self) -> str:
        with suppress(JournalError, OSError), JournalView(self._settings.journal_path) as journal:
            return journal.time_of(journal.length)
        return ""


def _guarded(check: Callable[[], Diagnosis]) -> Diagnosis:
    try:
        return check()
    except UserError as error:
        return Diagnosis("fault", str(error))
    except OSError as error:
        return Diagnosis("fault", f"{error.filename}: {error.strerror}. Check its permissions.")
