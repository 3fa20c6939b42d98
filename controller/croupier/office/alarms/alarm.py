"""An alarm, as the pages show it and the archive keeps it."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from croupier_core.phrases import Args, Phrase

Change = Literal["raised", "acknowledged", "resolved"]
Delivery = Literal["waiting", "delivered", "abandoned"]


@dataclass(frozen=True)
class Alarm:
    """`text` is the English of `code` and `args`, whose key in a catalogue is `alarm/<code>`.

    A condition, such as a table that is down, is open for as long as it lasts. An incident, such
    as a run of wrong PINs, is open until someone acknowledges it.
    """

    id: str
    kind: Literal["condition", "incident"]
    subject: str  # what it is about. Each has one open alarm at most
    code: str
    args: Args
    text: str
    table: str | None
    since: str  # when the condition began, or the incident happened
    raised_at: str
    acknowledged_by: str | None = None
    acknowledged_at: str | None = None
    resolved_at: str | None = None
    delivery: Delivery | None = None  # None if there was no webhook
    unsent: tuple[Change, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.resolved_at is None

    @property
    def is_live(self) -> bool:
        return self.is_open or bool(self.unsent)


@dataclass(frozen=True)
class Finding:
    """What a rule has found. The same `evidence` always gives an alarm the same id."""

    subject: str
    phrase: Phrase
    table: str | None
    since: str
    evidence: str = ""

    @property
    def id(self) -> str:
        named = f"{self.subject} {self.since} {self.evidence}"
        return hashlib.sha256(named.encode()).hexdigest()[:32]
