"""The camera's decisions: frames and times in, layouts and health out.

There are no threads, clocks or sockets here, so tests and benchmarks run it in simulated time.
"""

import math
from collections import Counter
from collections.abc import Mapping

from croupier_core.phrases import Phrase
from croupier_vision.felt_memory import FeltMemory
from croupier_vision.felt_picture import View
from croupier_vision.french_deck import FrenchDeckCheck
from croupier_vision.health import MOVED, OK, Monitor
from croupier_vision.index_gauge import IndexGauge, Range, Size
from croupier_vision.messages import CameraHealth, Layout, Zone
from croupier_vision.quality import DARK_LEVEL, brightness, is_blank
from croupier_vision.reader import Reading
from croupier_vision.stillness import Box, Stillness
from croupier_vision.survey import Read, Survey
from croupier_vision.thumbnails import Image, thumbnail
from croupier_vision.zones import CARD_REACH, reading_box, zone_at

# A hand passing over a card does not take it out of the layout unless it stays this long.
HIDDEN_SECONDS = 1.5


class Watcher:
    def __init__(
        self,
        zones: Mapping[str, Zone],
        read: Read,
        rest_seconds: float = 0.15,
        index_px: Range | None = None,
        frame_px: Size | None = None,
        bare_felt: Image | None = None,
    ) -> None:
        """`bare_felt` is what an earlier watcher of this table had learned."""
        self._zones = zones
        self._read = read
        self._rest_seconds = rest_seconds
        self._gauge = IndexGauge(index_px, frame_px)
        self._memory = FeltMemory(bare_felt)
        self._french_deck = FrenchDeckCheck()
        self._monitor = Monitor()
        self._frame: Image | None = None
        self._small: Image
        self._dark = False
        self._stillness: Stillness
        self._survey: Survey | None = None
        self._reported: list[tuple[str, Reading]] | None = None
        self._missing_since = math.inf

    @property
    def health(self) -> CameraHealth | None:
        return self._monitor.health

    @property
    def quiet(self) -> bool:
        """Whether nothing is waiting to be read, so that frames may be skipped."""
        return self._survey is None or self._survey.finished

    @property
    def bare_felt(self) -> Image | None:
        """The same object until more is learned."""
        return self._memory.bare_felt

    def cards_out(self, out: bool) -> None:
        """Says whether a coup's cards are out. Until it hears that none are, it learns no print."""
        self._memory.cards_out(out)

    def connected(self) -> None:
        """The source was opened anew: nothing read before counts, and a layout is owed."""
        self._survey = self._reported = None
        self._memory.note([])

    def lost(self, cause: Phrase) -> None:
        self._monitor.lost(cause)
        self.connected()

    def expect_change(self, now: float) -> None:
        self._monitor.expect_change(now)

    def see(self, frame: Image, now: float) -> Layout | None:
        """Takes the next BGR frame, and returns the cards in each zone if they have changed."""
        changed = frame is not self._frame and self._take(frame, now)
        self._monitor.see(self._small, now, changed=changed, dark=self._dark)
        if self._dark or self.health not in (OK, MOVED):
            self._survey = None
            if self.health not in (OK, MOVED):
                self._reported = None
            return None

        height, width = frame.shape[:2]
        survey = self._surveyed(frame, now)
        cards = survey.cards
        if survey.mostly_read:
            self._monitor.learn_view(
                self._small, [_box(each, width, height) for each in cards], now
            )
        placed = [(zone, each) for each in cards if (zone := self._zone(each, width, height))]
        trusted = self._french_deck.trusted([each for _, each in placed])
        placed = [(zone, each) for zone, each in placed if each in trusted]
        if not self._should_report(placed, survey, now):
            if survey.finished and self._memory.review(frame):
                survey.recount()
            return None
        known = [(zone, each.card) for zone, each in self._reported or ()]
        arrivals = [each for zone, each in placed if (zone, each.card) not in known]
        self._gauge.measure(arrivals, (width, height))
        self._memory.note([each for _, each in placed])
        self._reported, self._missing_since = placed, math.inf
        return {
            name: tuple(sorted(each.card for zone, each in placed if zone == name))
            for name in self._zones
        }

    def _surveyed(self, frame: Image, now: float) -> Survey:
        """The survey, after any look that this frame calls for."""
        height, width = frame.shape[:2]
        survey, index_px = self._survey, self._gauge.range_at((width, height))
        if survey is None or survey.index_px != index_px:
            self._stillness.changed_at[:] = now  # Nobody saw what happened before.
            box = reading_box(self._zones, width, height, index_px)
            survey = Survey(self._stillness, box, self._read, self._rest_seconds, index_px)
            self._survey = survey
        if survey.advance(now) or (self._memory.needs_first_view and survey.mostly_read):
            view = View(frame)
            if self._memory.study(view, survey.settled):
                survey.recount()
            survey.look(self._memory.wipe(frame, view))
            if survey.misfit:
                self._gauge.doubt()
        return survey

    def _take(self, frame: Image, now: float) -> bool:
        """Says whether the frame differs from the last."""
        last, self._frame = self._frame, frame
        view = thumbnail(frame)
        self._small = view.small
        self._dark = brightness(frame) < DARK_LEVEL or is_blank(frame)
        if last is not None and last.shape == frame.shape:
            return self._stillness.update(view, now)
        self._stillness, self._survey = Stillness(frame.shape, view, now), None
        return last is not None

    def _zone(self, reading: Reading, width: int, height: int) -> str | None:
        x, y = reading.centre[0] / width, reading.centre[1] / height
        zone = zone_at(self._zones, min(max(x, 0), 1), min(max(y, 0), 1))
        # After a knock, a card may only seem to have crossed into another hand's zone.
        shift_x, shift_y = self._monitor.shift
        return zone if zone_at(self._zones, x - shift_x, y - shift_y) in (zone, None) else None

    def _should_report(self, placed: list[tuple[str, Reading]], survey: Survey, now: float) -> bool:
        if self._reported is None:
            return bool(placed) or survey.mostly_read
        before = Counter((zone, each.card) for zone, each in self._reported)
        after = Counter((zone, each.card) for zone, each in placed)
        if after == before:
            self._reported, self._missing_since = placed, math.inf
            return False
        # Cards that are only waiting for a new vote would make every layout flicker.
        missing = before - after
        gone = any(
            (zone, each.card) in missing and survey.has_voted_on(each)
            for zone, each in self._reported
        )
        self._missing_since = min(self._missing_since, now)
        return bool(after - before) or gone or now - self._missing_since >= HIDDEN_SECONDS


def _box(reading: Reading, width: int, height: int) -> Box:
    (x, y), reach = reading.centre, CARD_REACH * reading.unit_px
    return (x - reach) / width, (y - reach) / height, (x + reach) / width, (y + reach) / height
