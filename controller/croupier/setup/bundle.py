"""A support bundle. Each file is built from a list of what may be told, never by blanking out."""

import json
import platform
from collections import deque
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from croupier.audit.journal_view import JournalView
from croupier.audit.wording import printable, tell
from croupier.journal.records import JournalError
from croupier.settings import Settings
from croupier_core.events.shoe import ShoeEnded, ShoeStarted
from croupier_core.events.table import AlertRaised, ControllerStarted, DeviceChanged, Held, Released

EVENTS_MAX = 1000
CHECKPOINTS_READ = 5
_TOLD = (ControllerStarted, DeviceChanged, AlertRaised, Held, Released, ShoeStarted, ShoeEnded)
_LIBRARIES = ("croupier", "aiohttp", "amqtt", "numpy", "paho-mqtt", "pydantic", "pyserial")


def write_bundle(file: BinaryIO, settings: Settings, report: Iterable[str]) -> None:
    versions = [platform.platform(), f"Python {platform.python_version()}"]
    versions += [f"{name} {version(name)}" for name in _LIBRARIES]
    with ZipFile(file, "w", ZIP_DEFLATED) as bundle:
        bundle.writestr("doctor.txt", _lines(report))
        bundle.writestr("versions.txt", _lines(versions))
        bundle.writestr("settings.json", json.dumps(_settings(settings), indent=2, default=str))
        bundle.writestr("events.txt", _lines(_events(settings.journal_path)))


def _settings(settings: Settings) -> dict[str, Any]:
    told = settings.model_dump(
        include={
            "table": True,
            "wagers": True,
            "shoe": {"protocol", "port", "baudrate", "codes", "repeat_seconds"},
            "camera": {"zones", "wait_seconds", "index_px", "frame_px", "deck", "evidence_mb"},
            "money": {"source"},
            "web": {"listen"},
        }
    )
    if settings.camera:  # A password can sit in any part of a URL.
        device = settings.camera.device
        kind = "a stream" if "://" in str(device) else "a file or a device"
        told["camera"]["source"] = device if isinstance(device, int) else kind
    return told | {"brokers": [str(broker) for broker in settings.mqtt.brokers]}


def _events(journal: Path) -> Iterable[str]:
    lines: deque[str] = deque(maxlen=EVENTS_MAX)
    try:
        with JournalView(journal) as view:
            for played in view.play(view.checkpoints[-CHECKPOINTS_READ:][0]):
                told = (tell(s, sealed=True) for s in played.steps if isinstance(s.event, _TOLD))
                lines.extend(f"{played.entry.at}  {kind}  {text}" for kind, text in told)
    except JournalError as error:
        lines.append(str(error))
    return lines


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
