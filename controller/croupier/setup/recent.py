"""What a running controller has journalled of its devices, which only it may touch."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from croupier.audit.journal_view import JournalView
from croupier.journal.replaying import events_of_kind
from croupier.setup.diagnosis import Diagnosis
from croupier_core.events.table import DeviceChanged

ENTRIES_MAX = 50_000


@dataclass
class Recent:
    """Since the controller last started, or as far back as is quick to read."""

    troubles: dict[str, str] = field(default_factory=dict)  # by device; empty if it works
    frame_at: str = ""
    noise_at: str = ""  # only if noise came after the last frame

    @classmethod
    def of(cls, journal: Path) -> Self:
        recent = cls()
        query = "SELECT at, source, length(raw), events FROM entries ORDER BY id DESC LIMIT ?"
        with JournalView(journal) as view, view.reading():
            for at, source, size, events in view.db.execute(query, (ENTRIES_MAX,)):
                if source == "controller":
                    break
                if source == "shoe-noise":
                    if not (recent.frame_at or recent.noise_at):
                        recent.noise_at = at
                elif size:
                    recent.frame_at = recent.frame_at or at
                else:
                    for event in events_of_kind(DeviceChanged, events):
                        trouble = event.detail.removeprefix(f"{event.device.title()}: ")
                        recent.troubles.setdefault(event.device, trouble)
        return recent

    def shoe(self) -> Diagnosis:
        if trouble := self.troubles.get("shoe"):
            return Diagnosis("fault", trouble)
        if self.noise_at:
            return Diagnosis(
                "warning",
                f"Port open, bytes arriving, but the last were noise, at {self.noise_at}. "
                "Check the cable, the baud rate and the protocol.",
            )
        if self.frame_at:
            return Diagnosis("ok", f"Port open, valid frames. The last came at {self.frame_at}.")
        if "shoe" not in self.troubles:
            return Diagnosis("warning", "The port is still being opened. Ask again in a moment.")
        return Diagnosis("warning", "Port open, no bytes yet. Draw a card, or check the cable.")

    def camera(self) -> Diagnosis:
        if trouble := self.troubles.get("camera"):
            return Diagnosis("fault", trouble)
        return Diagnosis("ok", "The running table has reported no trouble with it.")
