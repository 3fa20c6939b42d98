"""What a shoe can tell the table, whatever its protocol.

A position is a hand's name and an index from 0. Card readers give none; the table assigns it.
"""

from dataclasses import dataclass

from croupier_core.cards import Card
from croupier_core.phrases import Phrase, phrase


@dataclass(frozen=True, slots=True)
class Drawn:
    """A card left the shoe. `card` is None when its face is withheld."""

    card: Card | None
    hand: str | None = None
    index: int | None = None


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A card passed a card reader, which could not read it."""


@dataclass(frozen=True, slots=True)
class FaceGiven:
    """The face of a card drawn earlier."""

    card: Card
    hand: str
    index: int


@dataclass(frozen=True, slots=True)
class Burned:
    """A card of a burn that the shoe runs itself. The `first` one starts a new shoe."""

    card: Card | None
    first: bool = False
    left: int | None = None


@dataclass(frozen=True, slots=True)
class Overdrawn:
    """A card left the shoe outside play."""

    card: Card | None = None


@dataclass(frozen=True, slots=True)
class OverdrawDiscarded:
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class OverdrawKept:
    """The overdrawn card becomes the next coup's first. This is not a draw."""

    card: Card | None = None


@dataclass(frozen=True, slots=True)
class ShoeResult:
    """The shoe's own result: `player`, `banker`, `tie`, or None for a coup ended by force."""

    winner: str | None
    player_pair: bool = False
    banker_pair: bool = False


@dataclass(frozen=True, slots=True)
class CutCardOut:
    pass


@dataclass(frozen=True, slots=True)
class PoweredUp:
    """The shoe started or was reset."""


@dataclass(frozen=True, slots=True)
class SequenceGap:
    """Reports were lost just before the next one."""


@dataclass(frozen=True, slots=True)
class Unheard:
    """Nobody was listening for a while. The table queues this itself, in order with the rest."""


@dataclass(frozen=True, slots=True)
class _Alarm:
    """Shown to the dealer, so it never holds a face. `number` is the one on the shoe's display."""

    code: str
    number: str = ""

    @property
    def phrase(self) -> Phrase:
        if self.number:
            return phrase(f"{self.code}/numbered", number=self.number)
        return phrase(self.code)


@dataclass(frozen=True, slots=True)
class ShoeFault(_Alarm):
    """An error on the shoe."""

    pulled: bool = False  # a card has come out, or part of the way, with no report of its draw


@dataclass(frozen=True, slots=True)
class FaultsCleared:
    pass


@dataclass(frozen=True, slots=True)
class ShoeNotice(_Alarm):
    """Worth an alert but no part of play: a key turned, an unknown message."""


# A report that stands for a card out of the shoe.
CardOut = Drawn | Unreadable | Burned | Overdrawn

Report = (
    Drawn
    | Unreadable
    | FaceGiven
    | Burned
    | Overdrawn
    | OverdrawDiscarded
    | OverdrawKept
    | ShoeResult
    | CutCardOut
    | PoweredUp
    | SequenceGap
    | Unheard
    | ShoeFault
    | FaultsCleared
    | ShoeNotice
)
