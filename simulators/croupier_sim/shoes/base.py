"""What a dealer can do to a shoe, whatever its protocol."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from croupier_core.cards import Card

Write = Callable[[bytes], None]
"""Takes one copy of one frame a call."""


class Shoe(ABC):
    """A shoe sends nothing for an action that its protocol has no message for."""

    protocol: str
    """The value for `shoe.protocol`. Setting it makes the class that protocol's simulator."""

    baudrate = 9600

    copies = 1
    """How many times it sends each frame."""

    leads = False
    """It reports positions, the burn and the result itself."""

    reports_cut_card = False
    """If not, the dealer tells the controller."""

    def __init__(self, write: Write, **_: object) -> None:
        """Each kind takes those of the table's options that apply to it."""
        self._write = write

    @property
    def in_coup(self) -> bool:
        """It is following a coup that has not ended."""
        return False

    @abstractmethod
    def power_up(self) -> None: ...

    @abstractmethod
    def burn(self, card: Card, *, first: bool = False, left: int = 0) -> None:
        """One card of the burn, with `left` more to follow."""

    @abstractmethod
    def draw(self, card: Card, hand: str, index: int) -> None:
        """Deals to `player` or `banker`; `index` counts from 0."""

    @abstractmethod
    def draw_unreadable(self, card: Card, hand: str, index: int) -> None:
        """Like `draw`, but the shoe fails to read the card."""

    @property
    def error(self) -> int | None:
        """The one that a pulled card has raised, until it is cleared."""
        return None

    def pull(self, error: int) -> None:
        """A card comes out, or part of the way, and is not dealt."""
        raise ValueError("Only an Angel Eye reports a pulled card. Use that protocol.")

    def clear_error(self) -> None:
        raise ValueError("Only an Angel Eye has errors to clear. Use that protocol.")

    @abstractmethod
    def end_coup(self) -> None:
        """The result button."""

    @abstractmethod
    def abandon_coup(self) -> None:
        """Ends the coup by force, with no result."""

    @abstractmethod
    def cut_card(self) -> None: ...

    @abstractmethod
    def overdraw(self, card: Card) -> None:
        """One card too many. Keep or discard it before `end_coup`."""

    @abstractmethod
    def keep_overdraw(self) -> None:
        """The dealer then opens the next coup by passing that same card to `draw`."""

    @abstractmethod
    def discard_overdraw(self) -> None: ...
