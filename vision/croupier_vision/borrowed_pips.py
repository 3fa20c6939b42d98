"""Where studio cards overlap, the pip of one can lie just where the other's would be."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2

from croupier_vision.crops import STUDIO_CENTRE, STUDIO_VIEW, Pixels, Pose, Pyramid
from croupier_vision.opinion import Opinion

# Offsets and distances are in index lengths.
BESIDE_THE_RANK = -0.22 - 0.9j
PIPS = (BESIDE_THE_RANK, 2 * STUDIO_CENTRE - BESIDE_THE_RANK)
SAME_CARD, SAME_PIP = 0.3, 0.4
PIP_REACH = 0.3
FIRM = 0.8


class PipCheck:
    def __init__(
        self, picture: Pyramid, cards: Sequence[Pose], read: Callable[[Pixels], Opinion]
    ) -> None:
        self._picture = picture
        self._cards = cards
        self._read = read

    def checked(self, pose: Pose, opinion: Opinion) -> Opinion:
        """Takes the suit again, without any pip that may be another card's."""
        borrowed = [
            offset
            for other in self._cards
            if abs(pose.offset(other.point(STUDIO_CENTRE)) - STUDIO_CENTRE) > SAME_CARD
            for pip, its_twin in (PIPS, PIPS[::-1])
            for offset in [pose.offset(other.point(pip))]
            if any(abs(offset - own) < SAME_PIP for own in PIPS)
            and not self._disowns(other, pip, its_twin)
        ]
        if not borrowed:
            return opinion
        return replace(self._without(pose, borrowed), ranks=opinion.ranks, glyph=opinion.glyph)

    def _disowns(self, pose: Pose, pip: complex, its_twin: complex) -> bool:
        """Whether the card's other pip shows a suit that this one is not."""
        by_twin, by_pip = (self._without(pose, [each]).suits[:-1] for each in (pip, its_twin))
        return bool(by_twin.max() > FIRM and by_pip[by_twin.argmax()] < 1 - FIRM)

    def _without(self, pose: Pose, offsets: Sequence[complex]) -> Opinion:
        view = STUDIO_VIEW
        crop, middle = self._picture.crop(pose, view), complex(view.width - 1, view.height - 1) / 2
        reach = round(PIP_REACH * view.index_px)
        for offset in offsets:
            spot = middle + (offset - view.focus) * view.index_px * 1j
            x, y = round(spot.real), round(spot.imag)
            cv2.rectangle(crop, (x - reach, y - reach), (x + reach, y + reach), (0, 0, 0), -1)
        return self._read(crop)
