"""The camera's newest picture, and what the card reader makes of it."""

import math
import threading
import time
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from croupier_vision.capture import Capture
from croupier_vision.quality import picture_quality
from croupier_vision.reader import CardReader, Reading
from croupier_vision.sight import Zone
from croupier_vision.zones import zone_at

WAITING = "Waiting for a picture from the camera."
FRAME_WAIT_SECONDS = 2
READINGS_LAST_SECONDS = 5
# Cards will lie nearer and farther than those that were measured.
INDEX_LEEWAY = 1.2

Placed = tuple[Reading, float, float]  # with its centre, as shares of the frame


class Preview:
    """Reads the whole frame at every scale, so that old settings cannot hide a card."""

    def __init__(self, source: int | str) -> None:
        self._capture = Capture(source)
        self._reader = CardReader()
        self._turn = threading.Lock()
        self._placed: list[Placed] = []
        self._read_at = -math.inf

    def start(self) -> None:
        self._capture.start()

    def stop(self) -> None:
        self._capture.stop()

    def look(self, zones: Mapping[str, Zone]) -> dict[str, Any]:
        with self._turn:
            arrival = self._capture.take(FRAME_WAIT_SECONDS)
            if arrival is None or (image := arrival.frame.pixels) is None:
                self._placed = []
                failure = self._capture.failure
                cause = failure.english("fault") if failure else WAITING
                return {"picture": None, "cards": [], "problems": [cause], "index_px": None}
            height, width = image.shape[:2]
            readings = self._reader.read(image)
            placed = [(each, each.centre[0] / width, each.centre[1] / height) for each in readings]
            self._placed, self._read_at = placed, time.monotonic()
        quality = picture_quality(image, _inside(placed, zones) or readings)
        return {
            "picture": b64encode(arrival.frame.jpeg).decode(),
            "cards": [
                {"card": each.card, "x": x, "y": y, "zone": zone_at(zones, x, y)}
                for each, x, y in placed
            ],
            "problems": quality.problems,
            "index_px": quality.index_px,
        }

    def index_range(self, zones: Mapping[str, Zone]) -> tuple[int, int] | None:
        """The index lengths to search for, if any card lies in the zones to go by."""
        fresh = time.monotonic() - self._read_at < READINGS_LAST_SECONDS
        lengths = [reading.index_px for reading in _inside(self._placed, zones)]
        if not (fresh and lengths):
            return None
        return math.floor(min(lengths) / INDEX_LEEWAY), math.ceil(max(lengths) * INDEX_LEEWAY)


def _inside(placed: list[Placed], zones: Mapping[str, Zone]) -> list[Reading]:
    return [reading for reading, x, y in placed if zone_at(zones, x, y)]
