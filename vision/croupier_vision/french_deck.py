"""A V is a jack in a French deck but a queen in a Dutch one, which has no 1, D or R."""

from collections.abc import Sequence

from croupier_vision.reader import Reading


class FrenchDeckCheck:
    """Follows one table's cards, and holds back each V until they have shown themselves French."""

    def __init__(self) -> None:
        self._french = False

    def trusted(self, readings: Sequence[Reading]) -> list[Reading]:
        self._french |= any(each.proves_french_deck for each in readings)
        return [each for each in readings if self._french or not each.needs_french_deck]
