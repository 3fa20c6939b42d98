"""What an Angel Eye believes, worked out from its frames alone. No ruling changes it."""

from dataclasses import dataclass

from croupier_core.frozen import Frozen
from croupier_core.ledger import Claim
from croupier_core.reports import (
    Burned,
    Drawn,
    FaceGiven,
    FaultsCleared,
    OverdrawDiscarded,
    OverdrawKept,
    Overdrawn,
    PoweredUp,
    Report,
    SequenceGap,
    ShoeResult,
    Unheard,
)

Position = tuple[str | None, int | None]
OPENING = (("player", 0), ("banker", 0), ("player", 1), ("banker", 1))
POSITIONS: tuple[Position, ...] = (*OPENING, ("player", 2), ("banker", 2))


@dataclass(frozen=True)
class AngelEye(Frozen):
    """`deal` numbers its coups. Lost frames may hide the end of one, so they start a new number."""

    deal: int = 1
    passed: int = 0  # how many of POSITIONS this deal has left behind
    overdrawn: tuple[int, ...] = ()  # the cards of an overdraw error that it has not cleared
    kept: int | None = None  # the card with which it means to open its next coup
    silent: bool = False  # it has said nothing since a silence that may have lost any number

    @property
    def undecided(self) -> tuple[int, ...]:
        """The cards that it may yet keep or discard, in the order that it would."""
        return self.overdrawn if self.kept is None else (*self.overdrawn, self.kept)


@dataclass(frozen=True)
class Meaning:
    """What one frame is about, and what the device believes after sending it."""

    then: AngelEye
    deal: int
    claim: Claim | None = None  # for the card that the frame draws
    card: int | None = None  # the overdrawn card that the frame keeps or discards


def hear(eye: AngelEye, report: Report, card: int) -> Meaning:
    """`card` is the number of the card that this frame draws, if it draws one."""
    eye = eye.with_(silent=isinstance(report, Unheard))
    match report:
        case Drawn(_, hand, index) if (hand, index) in POSITIONS:
            at = POSITIONS.index((hand, index))
            same = 0 < at >= eye.passed
            then = eye.with_(passed=at + 1) if same else AngelEye(eye.deal + 1, at + 1)
            return Meaning(then, then.deal, Claim(then.deal, str(hand), index))
        case Burned(_, first, left):
            claim = Claim(eye.deal, "first-burn" if first else "burn", left)
            return Meaning(AngelEye(eye.deal + 1), eye.deal, claim)
        case Overdrawn():
            then = eye.with_(overdrawn=(*eye.overdrawn, card))
            return Meaning(then, eye.deal, Claim(eye.deal, "overdraw"))
        case OverdrawDiscarded() if eye.overdrawn:
            then = eye.with_(overdrawn=eye.overdrawn[1:])
            return Meaning(then, eye.deal, card=eye.overdrawn[0])
        case OverdrawDiscarded():
            return Meaning(eye.with_(kept=None), eye.deal, card=eye.kept)
        case FaultsCleared() if eye.overdrawn:
            return Meaning(eye.with_(overdrawn=(), kept=eye.overdrawn[0]), eye.deal)
        case OverdrawKept() if eye.undecided or eye.passed != 1:  # or else it repeats itself
            kept = next(iter(eye.undecided), None)
            return Meaning(AngelEye(eye.deal + 1, passed=1), eye.deal + 1, card=kept)
        case FaceGiven():
            return Meaning(eye.with_(passed=len(POSITIONS)), eye.deal)
        case ShoeResult():
            return Meaning(eye.with_(deal=eye.deal + 1, passed=0), eye.deal)
        case PoweredUp():
            return Meaning(AngelEye(eye.deal + 1), eye.deal)
        case SequenceGap() | Unheard():
            return Meaning(eye.with_(deal=eye.deal + 1), eye.deal)
    return Meaning(eye, eye.deal)
