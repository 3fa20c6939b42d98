"""Labels looks at cards with the shoe's readings: reports, frames and times in, progress out.

There are no threads, clocks or sockets here, so tests and benchmarks run it in simulated time.
"""

import math
from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from croupier.calibration.draws import Draws
from croupier.calibration.matching import PAUSE_SECONDS, Matcher
from croupier_core.cards import DECK, Card
from croupier_core.reports import Drawn, Report
from croupier_vision.house import Face
from croupier_vision.landings import FindFaces, Landing, Landings
from croupier_vision.thumbnails import Image

CARDS_REMEMBERED = 1000
DEALINGS_A_CARD = 2
# Those with no label are among them, as later dealing may give them one.
LANDINGS_WITH_LOOKS = (DEALINGS_A_CARD + 1) * len(DECK)


@dataclass(frozen=True)
class Progress:
    """It names only cards that the camera has seen face up."""

    missing: tuple[Card, ...]  # in the order of DECK
    drawn: int
    matched: int  # landings with a label, twins included
    landed: int
    paused: bool  # nothing has been drawn or has landed for a while
    withheld: bool  # the shoe gives some faces only when its coup ends

    @property
    def complete(self) -> bool:
        return self.paused and not self.missing


class Lesson:
    def __init__(self, faces: FindFaces, looks_needed: int) -> None:
        """`faces` is a `CardReader`'s. Show it the felt before the first card is drawn."""
        self._looks_needed = looks_needed
        self._felt = Landings(faces, looks_needed)
        self._draws = Draws(CARDS_REMEMBERED)
        self._landings: deque[Landing] = deque(maxlen=CARDS_REMEMBERED)
        self._stirred_at = -math.inf
        self._paused = True
        self._labelled: dict[Card, list[Landing]] | None = None

    def hear(self, reports: Iterable[Report], now: float) -> None:
        """Takes the reports of one of the shoe's frames, and when it came."""
        for report in reports:
            self._draws.hear(report, now)
            if isinstance(report, Drawn) and self._draws.repeated:
                self._felt.expect_last_again()
            self._stir(now)

    def see(self, frame: Image, now: float) -> None:
        """Takes the next BGR frame, and when it came. Time passes only by this."""
        for landing in self._felt.see(frame, now):
            if landing not in self._landings:
                self._landings.append(landing)
            self._stir(now)
            self._drop_spare_looks()
        if not self._paused and now - self._stirred_at > PAUSE_SECONDS:
            self._paused, self._labelled = True, None

    @property
    def progress(self) -> Progress:
        """Until the dealer pauses, a card that was not missing may go missing again."""
        looks = self._looks()
        return Progress(
            missing=tuple(card for card in DECK if len(looks.get(card, ())) < self._looks_needed),
            drawn=len(self._draws.all),
            matched=sum(map(len, self._labels().values())),
            landed=len(self._landings),
            paused=self._paused,
            withheld=self._draws.withheld,
        )

    @property
    def looks(self) -> dict[Card, list[Face]]:
        """What `learn` takes. No label is sure until the dealer pauses, so none is given before."""
        return self._looks() if self._paused else {}

    def forget(self, cards: Collection[Card]) -> None:
        """These must be dealt again."""
        for card in cards:
            for landing in self._labels().get(card, ()):
                landing.looks.clear()

    def _stir(self, now: float) -> None:
        self._stirred_at = max(self._stirred_at, now)
        self._paused, self._labelled = False, None

    def _labels(self) -> dict[Card, list[Landing]]:
        if self._labelled is None:
            draws, landings = list(self._draws.all), list(self._landings)
            matcher = Matcher(draws, [each.at for each in landings], paused=self._paused)
            self._labelled = defaultdict(list)
            for draw, landing in sorted(matcher.matches()):
                if card := draws[draw].card:
                    self._labelled[card].append(landings[landing])
        return self._labelled

    def _best(self) -> dict[Card, list[Landing]]:
        return {
            card: sorted(landings, key=lambda each: -len(each.looks))[:DEALINGS_A_CARD]
            for card, landings in self._labels().items()
        }

    def _looks(self) -> dict[Card, list[Face]]:
        looks = {
            card: [look for landing in landings for look in landing.looks]
            for card, landings in self._best().items()
        }
        return {card: found for card, found in looks.items() if found}

    def _drop_spare_looks(self) -> None:
        with_looks = [landing for landing in self._landings if landing.looks]
        if len(with_looks) > LANDINGS_WITH_LOOKS:
            wanted = {landing for landings in self._best().values() for landing in landings}
            next(landing for landing in with_looks if landing not in wanted).looks.clear()
