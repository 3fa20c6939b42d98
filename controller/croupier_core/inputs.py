"""Everything that can reach the table."""

from dataclasses import dataclass
from typing import Literal

from croupier_core.commands import Command, Role
from croupier_core.events.table import Forked
from croupier_core.phrases import Phrase
from croupier_core.reports import Report
from croupier_core.rules import Rules
from croupier_core.state import Hands
from croupier_core.wallet import Outcome


@dataclass(frozen=True)
class Start:
    """The controller has started, with these rules in its settings."""

    rules: Rules
    forked: Forked | None = None  # if its journal is behind what it once published
    terminals: tuple[str, ...] = ()
    seed: str = ""  # random, for the ids of the wallet's transactions


@dataclass(frozen=True)
class ShoeSays:
    reports: tuple[Report, ...]
    bunched: bool = False  # it tells of a draw sooner after the last than a hand could make one


@dataclass(frozen=True)
class ShoeBack:
    """The shoe can be heard again."""

    unheard_ms: int | None  # None if no clock can tell


@dataclass(frozen=True)
class CameraSees:
    cards: Hands


@dataclass(frozen=True)
class Health:
    device: str
    working: bool
    fault: Phrase | None = None
    garbled: bool = False  # it is sending, but nothing that can be understood


@dataclass(frozen=True)
class TwinHeard:
    """Whether another controller is `live` under this table's id."""

    live: bool


@dataclass(frozen=True)
class WalletSays:
    """Its answer to the call of that `transaction` or, with none, a seat's balance."""

    seat: str
    transaction: str
    outcome: Outcome
    available: int | None = None


@dataclass(frozen=True)
class Timer:
    """A wait that the table wants timed. As an input, it has run out."""

    kind: Literal["betting", "camera"]
    coup: int
    cards: int = 0


@dataclass(frozen=True)
class NoticeRan:
    """That notice of new limits has no more than this left to run."""

    notice: int
    seconds_left: int


@dataclass(frozen=True)
class Request:
    client: str
    role: Role
    id: str
    command: Command
    at: str = ""  # this and the journal's id are only copied, onto a receipt
    journal: str = ""


Input = (
    Start | ShoeSays | ShoeBack | CameraSees | Health | TwinHeard | WalletSays | Timer | NoticeRan
    | Request
)  # fmt: skip
