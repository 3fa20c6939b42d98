"""The doctor's trials of the shoe, the camera and the broker."""

import queue
import time
from contextlib import closing, suppress
from pathlib import Path

import paho.mqtt.client as paho

from croupier.messages import ROOT
from croupier.mqtt.connection import HANDSHAKE_SECONDS, Connection
from croupier.settings import Settings
from croupier.settings.sections import CameraSection, ShoeSection
from croupier.settings.values import BrokerAddress
from croupier.setup.computer import why_not_listen
from croupier.setup.diagnosis import Diagnosis
from croupier_drivers.frames import DecoderOptions
from croupier_drivers.probe import probe
from croupier_drivers.protocols import PROTOCOLS

EXPOSURE_SECONDS = 1  # A webcam's first pictures are dark.


def try_shoe(shoe: ShoeSection, port: str, seconds: float) -> Diagnosis:
    """At the table's own baud rate, as the question is whether the table would hear it."""
    baudrate = shoe.baudrate or PROTOCOLS[shoe.protocol].baudrate
    found = probe(port, seconds, shoe.protocol, baudrate, DecoderOptions(codes=shoe.code_table))
    match found.stage:
        case "closed":
            return Diagnosis("fault", f"Port not open. {found.detail}")
        case "open":
            return Diagnosis("warning", f"Port open, no bytes. {found.detail}")
        case "bytes":
            return Diagnosis("fault", f"Port open, bytes arriving. {found.detail}")
        case "frames":
            return Diagnosis("ok", f"Port open, bytes arriving. {found.detail}")


def try_camera(camera: CameraSection) -> Diagnosis:
    from croupier_vision.quality import picture_quality
    from croupier_vision.reader import CardReader
    from croupier_vision.sources import SourceError, frames

    try:
        with closing(frames(camera.device)) as stream:
            frame, settled = next(stream), time.monotonic() + EXPOSURE_SECONDS
            while time.monotonic() < settled:
                frame = next(stream)
    except SourceError as error:
        return Diagnosis("fault", str(error))
    if (image := frame.pixels) is None:
        return Diagnosis("fault", "Its pictures are damaged. Check the camera and its network.")
    readings = CardReader().read(image, camera.index_px)
    problems = list(picture_quality(image, readings).problems)
    if not camera.zones:
        problems.append("It has no zones yet. Run `croupier calibrate`.")
    facts = f"Pictures of {image.shape[1]}x{image.shape[0]}. Cards read: {len(readings)}."
    return Diagnosis("warning" if problems else "ok", " ".join([facts, *problems]))


def try_brokers(settings: Settings, *, running: bool) -> Diagnosis:
    mqtt = settings.mqtt
    if not mqtt.brokers:
        port = mqtt.embedded_port
        if port and not running and (cause := why_not_listen("127.0.0.1", port)):
            return Diagnosis("fault", f"Port {port}: {cause}. Change mqtt.embedded_port.")
        return Diagnosis("ok", "The table's own, for this computer only.")
    topic = f"{ROOT}/{settings.table.id}/status"
    causes = [_Knock(broker, topic, mqtt.ca_file).answer() for broker in mqtt.brokers]
    if any(causes):
        return Diagnosis("fault" if all(causes) else "warning", " ".join(filter(None, causes)))
    return Diagnosis("ok", f"Connected to {', '.join(map(str, mqtt.brokers))}.")


class _Knock(Connection):
    """Connects as the table would, but publishes nothing and leaves no will."""

    def __init__(self, broker: BrokerAddress, topic: str, ca_file: Path | None) -> None:
        super().__init__([broker], [topic], ca_file)
        self._broker = broker
        self._answers: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def answer(self) -> str | None:
        """Why it failed, if it did."""
        self.start()
        try:
            with suppress(queue.Empty):
                return self._answers.get(timeout=3 * HANDSHAKE_SECONDS)
            return f"{self._broker} does not answer. Check mqtt.url."
        finally:
            self.stop()

    def connected(self, client: paho.Client, broker: BrokerAddress) -> None:
        self._answers.put(None)

    def disconnected(self, cause: str) -> None:
        self._answers.put(cause)

    def received(self, topic: str, payload: bytes, retained: bool) -> None:
        """Being let in is all that is asked."""
