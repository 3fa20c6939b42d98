"""The lengths of index to search for, as the picture and the deck change."""

import statistics
from collections import deque
from collections.abc import Sequence

from croupier_vision.reader import Reading

Range = tuple[float, float]
Size = tuple[int, int]  # width, height

LEEWAY = 1.2  # Cards will lie nearer and farther than those that were measured.
STRAY = 1.5  # times longer or shorter than the usual index
CARDS_NEEDED = 8  # to measure a new range


def range_around(lengths: Sequence[float]) -> Range:
    return min(lengths) / LEEWAY, max(lengths) * LEEWAY


class IndexGauge:
    """Starts from the calibrated range, and measures another when that no longer fits.

    A table that was never calibrated always searches for every length.
    """

    def __init__(self, index_px: Range | None, frame_px: Size | None) -> None:
        self._range = index_px
        self._frame = frame_px  # at which the range holds; if nobody said, the first one
        self._calibrated = index_px is not None
        self._lengths: deque[float] = deque(maxlen=CARDS_NEEDED)  # in shares of the frame's height

    def range_at(self, frame: Size) -> Range | None:
        self._frame = self._frame or frame
        if self._range is None:
            return None
        # A frame of another shape may have been cropped or stretched, so allow for either.
        factors = [new / old for new, old in zip(frame, self._frame, strict=True)]
        return self._range[0] * min(factors), self._range[1] * max(factors)

    def doubt(self) -> None:
        """A search for every length has found cards that the range did not."""
        self._range = None
        self._lengths.clear()

    def measure(self, arrivals: Sequence[Reading], frame: Size) -> None:
        """Takes cards that have just been laid."""
        self._lengths.extend(card.index_px / frame[1] for card in arrivals)
        if not self._calibrated or len(self._lengths) < CARDS_NEEDED:
            return
        lengths = [share * frame[1] for share in self._lengths]
        usual, present = statistics.median_low(lengths), self.range_at(frame)
        if present is None or not present[0] <= usual <= present[1]:
            lengths = [each for each in lengths if usual / STRAY < each < usual * STRAY]
            self._range, self._frame = range_around(lengths), frame
