"""A period of play, from the table's opening to its closing, and the chips in its tray."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Period:
    """Amounts are minor units, and null where nobody has counted. They are never published.

    `expected` is the closing count of the period before, which stands as the `opening` unless
    the tray is counted again. `drop` is the cash and markers that were exchanged for chips.
    """

    number: int = 1
    closed: bool = False
    expected: int | None = None
    opening: int | None = None
    fills: int = 0
    credits: int = 0
    closing: int | None = None
    drop: int | None = None

    @property
    def difference(self) -> int:
        """How many more chips it opened with than the last period closed with."""
        return 0 if self.opening is None or self.expected is None else self.opening - self.expected

    @property
    def win(self) -> int | None:
        if self.opening is None or self.closing is None or self.drop is None:
            return None
        return self.drop + self.closing - self.opening + self.credits - self.fills
