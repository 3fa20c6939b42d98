"""Decides when the camera is looking at the bare felt, whose print is then never read as cards."""

from collections.abc import Sequence

from croupier_vision.felt_picture import FeltPicture, View
from croupier_vision.reader import Reading
from croupier_vision.thumbnails import Image
from croupier_vision.voting import SAME_PLACE, distance

# What stays in sight while this many coups end, and is left by the sweep, belongs to the felt.
COUPS_OUTLASTED = 2


class FeltMemory:
    """It learns only between coups, and is told nothing of the cards but whether any are out."""

    def __init__(self, remembered: Image | None) -> None:
        self._felt = None if remembered is None else FeltPicture(remembered)
        # The remembered picture, until a coup ends, if the first view was unlike it.
        self._unconfirmed: FeltPicture | None = None
        self._recognised = False  # whether the felt has been in view since the start
        self._between_coups = False
        self._coups = 0
        self._found_at = 0  # the count of coups when the felt was last in view
        self._arrivals: list[tuple[Reading, int]] = []  # each card in sight, and the count then
        self._dealt = 0  # how many cards were in sight as the last coup ended

    @property
    def bare_felt(self) -> Image | None:
        return self._felt.picture if self._felt else None

    @property
    def needs_first_view(self) -> bool:
        return self._between_coups and not self._recognised

    def cards_out(self, out: bool) -> None:
        if not (out or self._between_coups):
            self._coups, self._dealt = self._coups + 1, len(self._arrivals)
            self._unconfirmed = None
        self._between_coups = not out

    def study(self, view: View, settled: Image) -> bool:
        """Takes the view that is about to be read, and says whether it has taught anything."""
        if self._unconfirmed:
            self._unconfirmed.follow(view)
            if not self._unconfirmed.lost:  # The first view was only blocked, or out of focus.
                self._felt, self._unconfirmed = self._unconfirmed, None
                return True
        if self._felt:
            self._felt.follow(view)
            if not self._felt.lost:
                self._recognised, self._found_at = True, self._coups
        if self.needs_first_view:
            self._unconfirmed = self._felt
            self._adopt(view)
            return True
        return bool(self._felt and self._between_coups and self._felt.uncover(view, settled))

    def wipe(self, frame: Image, view: View) -> Image:
        return self._felt.wipe(frame, view) if self._felt else frame

    def note(self, cards: Sequence[Reading]) -> None:
        """Takes all the cards in sight, whenever they change."""
        self._arrivals = [(card, self._arrival(card)) for card in cards]

    def review(self, frame: Image) -> bool:
        """Takes a frame at rest, and starts again from it if the felt itself has changed."""
        swept = self._between_coups and len(self._arrivals) < self._dealt
        arrivals = [coups for _, coups in self._arrivals]
        if not swept or self._coups - max(arrivals, default=self._found_at) < COUPS_OUTLASTED:
            return False
        self._adopt(View(frame))
        return True

    def _adopt(self, view: View) -> None:
        self._felt = FeltPicture(view.colour)
        self._recognised, self._found_at, self._dealt = True, self._coups, 0

    def _arrival(self, card: Reading) -> int:
        same = (
            coups
            for old, coups in self._arrivals
            if old.card == card.card and distance(old, card) < SAME_PLACE
        )
        return next(same, self._coups)
