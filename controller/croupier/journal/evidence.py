"""Camera pictures of finished and held coups, in a folder beside the journal."""

import hashlib
import logging
import queue
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

from croupier.journal.codec import decode_events
from croupier.journal.names import NAMES
from croupier.journal.reading import JournalReader
from croupier_core.events.coup import CoupFinished
from croupier_core.events.table import EvidenceKept, Held

log = logging.getLogger(__name__)
DISPUTED = "disputed"
PENDING_MAX = 64


def evidence_folder(journal: Path) -> Path:
    return journal.with_name(f"{journal.stem}-evidence")


def find_picture(journal: Path, coup: int, sha256: str) -> bytes | None:
    """None if it was pruned, or no longer has the hash that the journal recorded."""
    folder, name = evidence_folder(journal), _name(coup, sha256)
    for file in (folder / name, folder / DISPUTED / name):
        with suppress(OSError):
            if hashlib.sha256(picture := file.read_bytes()).hexdigest() == sha256:
                return picture
    return None


def of_latest_hold(journal: JournalReader) -> EvidenceKept | None:
    """What was kept when the table was last held in this shoe. It is in the hold's own entry."""
    query = "SELECT events FROM entries WHERE id >= ? AND instr(events, ?) ORDER BY id DESC LIMIT 1"
    with journal.reading():
        found = journal.db.execute(query, (journal.last_checkpoint(), f'"$":"{NAMES[Held]}"'))
        events = [event for (text,) in found for event in decode_events(text)]
    ended = {event.result.coup for event in events if isinstance(event, CoupFinished)}
    kept = (event for event in reversed(events) if isinstance(event, EvidenceKept))
    return next((picture for picture in kept if picture.coup not in ended), None)


def _name(coup: int, sha256: str) -> str:
    return f"{coup:09}-{sha256[:16]}.jpg"


class EvidenceStore:
    """Writes on its own thread. The oldest pictures make room; disputed ones never do."""

    def __init__(self, journal: Path, bytes_max: int) -> None:
        self._folder = evidence_folder(journal)
        self._bytes_max = bytes_max
        self._bytes = 0
        self._prunable: deque[tuple[Path, int]] = deque()
        self._jobs: queue.Queue[tuple[int, bytes | None, bool] | None] = queue.Queue(PENDING_MAX)
        self._thread = threading.Thread(target=self._run, name="evidence", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._jobs.put(None)
        self._thread.join(5)

    def keep(self, coup: int, picture: bytes | None, *, disputed: bool) -> None:
        """With no picture, marks those already kept of the coup as disputed."""
        try:
            self._jobs.put_nowait((coup, picture, disputed))
        except queue.Full:
            log.error("The picture of coup %d was not kept: the disk is too slow.", coup)

    def _run(self) -> None:
        with suppress(OSError):
            for file in sorted(self._folder.glob("*.jpg")):
                self._count(file, file.stat().st_size)
        while job := self._jobs.get():
            try:
                self._store(*job)
            except OSError as error:
                log.error("The picture of coup %d was not kept: %s.", job[0], error.strerror)

    def _store(self, coup: int, picture: bytes | None, disputed: bool) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        (self._folder / DISPUTED).mkdir(exist_ok=True)
        if disputed:
            for file, size in [k for k in self._prunable if k[0].name.startswith(f"{coup:09}-")]:
                self._prunable.remove((file, size))
                self._bytes -= size
                file.replace(self._folder / DISPUTED / file.name)
        if picture is None:
            return
        name = _name(coup, hashlib.sha256(picture).hexdigest())
        file = self._folder / DISPUTED / name if disputed else self._folder / name
        file.write_bytes(picture)
        if not disputed:
            self._count(file, len(picture))
        while self._bytes > self._bytes_max:
            oldest, size = self._prunable.popleft()
            self._bytes -= size
            oldest.unlink(missing_ok=True)

    def _count(self, file: Path, size: int) -> None:
        self._prunable.append((file, size))
        self._bytes += size
