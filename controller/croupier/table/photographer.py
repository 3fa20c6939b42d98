"""Chooses the picture that is kept as evidence of each hold and each finished coup."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from croupier.journal.evidence import EvidenceStore, find_picture, of_latest_hold
from croupier.journal.reading import JournalReader
from croupier_core.events import Event
from croupier_core.events.cards import CardDealt
from croupier_core.events.coup import CameraRead, CoupFinished, ResultRevised
from croupier_core.events.table import EvidenceKept, Held
from croupier_core.state import Table


@dataclass(frozen=True)
class Shot:
    coup: int
    picture: bytes | None
    disputed: bool

    def event(self) -> EvidenceKept:
        digest = hashlib.sha256(self.picture or b"").hexdigest()
        return EvidenceKept(self.coup, digest, self.disputed)


class Photographer:
    def __init__(self, store: EvidenceStore, live_picture: Callable[[], bytes | None]) -> None:
        self._store = store
        self._live_picture = live_picture
        self.sighted: bytes | None = None  # the frame of the camera's latest sight
        self.of_hold: bytes | None = None
        # The frame that this coup's cards were last read in: by its end they may be swept.
        self._read_in: bytes | None = None
        self._held_coup: int | None = None

    def recall(self, journal: JournalReader) -> None:
        """A hold outlasts a restart, and so must its picture."""
        if kept := of_latest_hold(journal):
            self._held_coup = kept.coup
            self.of_hold = find_picture(journal.path, kept.coup, kept.sha256)

    def shots(self, steps: Sequence[tuple[Event, Table]]) -> list[Shot]:
        found = []
        for event, after in steps:
            match event:
                case CardDealt():
                    self._read_in = None
                case CameraRead():
                    self._read_in = self.sighted
                case Held(finding):
                    self._held_coup = after.current.id
                    self.of_hold = self._read_in or self._live_picture()
                    found.append(Shot(after.current.id, self.of_hold, disputed=True))
                    if finding.coup != after.current.id:
                        found.append(Shot(finding.coup, None, disputed=True))
                case CoupFinished(result):
                    disputed = result.status == "void" or result.coup == self._held_coup
                    found.append(Shot(result.coup, self._read_in or self._live_picture(), disputed))
                    self._read_in = self.of_hold = None
                case ResultRevised(result):
                    found.append(Shot(result.coup, None, disputed=True))
        return found

    def keep(self, shots: Sequence[Shot]) -> None:
        for shot in shots:
            self._store.keep(shot.coup, shot.picture, disputed=shot.disputed)
