"""The camera's newest picture, and what the card reader makes of it."""

import math
import threading
import time
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from croupier.calibration.saving import Measure
from croupier.errors import UserError
from croupier.settings import Settings
from croupier.setup.house_deck import house_deck
from croupier_vision.capture import Arrival, Capture
from croupier_vision.house import Face, HouseDeck
from croupier_vision.messages import Zone
from croupier_vision.quality import picture_quality
from croupier_vision.reader import CardReader, Reading
from croupier_vision.zones import zone_at

WAITING = "Waiting for a picture from the camera."
FRAME_WAIT_SECONDS = 2
READINGS_LAST_SECONDS = 5

Found = TypeVar("Found", bound=Reading | Face)


@dataclass(frozen=True)
class _ReadFrame:
    at: float
    frame_px: tuple[int, int]
    readings: list[Reading]
    faces: list[Face]

    @property
    def cards(self) -> list[Reading | Face]:
        """Those that were read, and the faces that were not."""
        unread = [
            face
            for face in self.faces
            if all(
                math.dist(face.centre, each.centre) > face.index_px / 2 for each in self.readings
            )
        ]
        return [*self.readings, *unread]

    def shares(self, card: Reading | Face) -> tuple[float, float]:
        return card.centre[0] / self.frame_px[0], card.centre[1] / self.frame_px[1]

    def inside(self, cards: Sequence[Found], zones: Mapping[str, Zone]) -> list[Found]:
        return [card for card in cards if zone_at(zones, *self.shares(card))]


def _is_recent(arrival: Arrival) -> bool:
    """A dead camera's last frame waits for as long as nobody looks."""
    return time.monotonic() - arrival.at < FRAME_WAIT_SECONDS


class Preview:
    """Reads the whole frame at every scale, so that old settings cannot hide a card."""

    def __init__(self, source: int | str, settings: Settings) -> None:
        self._capture = Capture(source)
        self._turn = threading.Lock()
        self._newest: Arrival | None = None
        self._read_frame: _ReadFrame | None = None
        self._deck_problems: list[str] = []
        try:
            self.use(house_deck(settings))
        except UserError as error:
            self.use(None)
            self._deck_problems = [str(error)]

    def start(self) -> None:
        self._capture.start()

    def stop(self) -> None:
        self._capture.stop()

    def use(self, deck: HouseDeck | None) -> None:
        self.deck, self._reader = deck, CardReader(deck=deck)
        self._deck_problems = []

    def take(self, timeout: float) -> Arrival | None:
        """The next frame, if one comes in time and is whole."""
        arrival = self._capture.take(timeout)
        if arrival is None or not _is_recent(arrival) or arrival.frame.pixels is None:
            return None
        self._newest = arrival
        return arrival

    def glance(self) -> dict[str, Any]:
        """The frame that was taken last, unread."""
        newest = self._newest
        if newest and _is_recent(newest):
            picture, problems = b64encode(newest.frame.jpeg).decode(), []
        else:
            failure = self._capture.failure
            picture, problems = None, [failure.english("fault") if failure else WAITING]
        return {"picture": picture, "cards": [], "problems": problems, "index_px": None}

    def look(self, zones: Mapping[str, Zone]) -> dict[str, Any]:
        with self._turn:
            arrival = self.take(FRAME_WAIT_SECONDS)
            if arrival is None or (image := arrival.frame.pixels) is None:
                self._read_frame = None
                return self.glance()
            height, width = image.shape[:2]
            readings, faces = self._reader.read_with_faces(image)
            self._read_frame = frame = _ReadFrame(
                time.monotonic(), (width, height), readings, faces
            )
        if frame.inside(frame.cards, zones):
            readings, faces = frame.inside(readings, zones), frame.inside(faces, zones)
        quality = picture_quality(image, readings, faces)
        cards = []
        for each in frame.cards:
            x, y = frame.shares(each)
            card = each.card if isinstance(each, Reading) else None
            cards.append({"card": card, "x": x, "y": y, "zone": zone_at(zones, x, y)})
        return {
            "picture": b64encode(arrival.frame.jpeg).decode(),
            "cards": cards,
            "problems": [*self._deck_problems, *quality.problems],
            "index_px": quality.index_px,
        }

    def measure(self, zones: Mapping[str, Zone]) -> Measure | None:
        """None if no card lies in the zones to go by."""
        frame = self._read_frame
        if frame is None or time.monotonic() - frame.at > READINGS_LAST_SECONDS:
            return None
        lengths = [card.index_px for card in frame.inside(frame.cards, zones)]
        return Measure.of(lengths, frame.frame_px) if lengths else None
