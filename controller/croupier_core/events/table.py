"""Events about the table itself: its rules, staff, devices, alerts and holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

from croupier_core.events.base import Event
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import Ledger
from croupier_core.phrases import Args, Kind, Phrase
from croupier_core.rules import Rules
from croupier_core.state import Alert, Doubt, Finding, Hands, Shoe, Table

ALERTS_MAX = 20
RULED_MAX = 5000


@dataclass(frozen=True)
class ControllerStarted(Event):
    def apply(self, table: Table) -> Table:
        return table.with_felt(up=False, cards={})


@dataclass(frozen=True)
class Forked(Event):
    """Journal `parent` went on past this `entry` and `seq`, and what it did there is lost.

    The table keeps its settings and limits, its period of play, its counters, its books and what it
    has yet to send to the wallet. It forgets every card and coup, and the money that was in play.
    """

    parent: str
    entry: int
    seq: int
    cause: Literal["restored", "rewound"]

    def apply(self, table: Table) -> Table:
        return Table(
            rules=table.rules,
            shoe=Shoe(table.shoe.number, "ended"),
            ledger=Ledger(numbered=table.ledger.numbered, shoe=table.shoe.number),
            coups_opened=table.coups_opened,
            alerts_raised=table.alerts_raised,
            due_batches=table.due_batches,
            books=table.books,
            wallet=table.wallet,
            staff_stamp=table.staff_stamp,
            overrides=table.overrides,
            notices=table.notices,
            notices_given=table.notices_given,
            period=table.period,
        )


@dataclass(frozen=True)
class RulesAdopted(Event):
    rules: Rules
    next_rules: Rules | None = None

    def apply(self, table: Table) -> Table:
        return table.with_(rules=self.rules, next_rules=self.next_rules)


@dataclass(frozen=True)
class DeviceChanged(Event):
    device: str
    working: bool
    detail: str

    def apply(self, table: Table) -> Table:
        if self.device != "camera":
            return table
        return table.with_felt(up=self.working, cards=table.felt.cards if self.working else {})


@dataclass(frozen=True)
class DoubtRaised(Event):
    doubt: Doubt

    def apply(self, table: Table) -> Table:
        return table.with_(doubts=(*table.doubts, self.doubt))


@dataclass(frozen=True)
class DoubtLifted(Event):
    doubt: Doubt

    def apply(self, table: Table) -> Table:
        return table.with_(doubts=tuple(each for each in table.doubts if each != self.doubt))


@dataclass(frozen=True)
class FeltChanged(Event):
    cards: Hands
    stale: Hands

    def apply(self, table: Table) -> Table:
        return table.with_felt(cards=self.cards, stale=self.stale)


@dataclass(frozen=True)
class AlertRaised(Event):
    code: str
    text: str
    source: str = "table"
    amounts: Mapping[str, int] = field(default_factory=dict)
    args: Args = field(default_factory=dict)

    @classmethod
    def of(
        cls, said: Phrase, source: str = "table", amounts: Mapping[str, int] | None = None
    ) -> Self:
        kind: Kind = "hold" if source == "hold" and said.code in KINDS else "alert"
        return cls(said.code, said.english(kind), source, amounts or {}, said.args)

    def apply(self, table: Table) -> Table:
        alert = Alert(
            table.alerts_raised + 1, self.code, self.text, self.source, self.amounts, self.args
        )
        others = (other for other in table.alerts if other.code != self.code or other.amounts)
        alerts, with_dues = (*others, alert), {due.alert for due in table.dues}
        unpaid = (old for old in alerts[:-ALERTS_MAX] if old.id in with_dues)
        return table.with_(alerts=(*unpaid, *alerts[-ALERTS_MAX:]), alerts_raised=alert.id)


@dataclass(frozen=True)
class AlertsCleared(Event):
    ids: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        return table.with_(alerts=tuple(a for a in table.alerts if a.id not in self.ids))


@dataclass(frozen=True)
class IncidentNoted(Event):
    finding: Finding

    def apply(self, table: Table) -> Table:
        return table.with_(incidents=(*table.incidents, self.finding))


@dataclass(frozen=True)
class Held(Event):
    finding: Finding

    def apply(self, table: Table) -> Table:
        return table.with_(hold=self.finding)


@dataclass(frozen=True)
class Answered(Event):
    """A ruling has dealt with this one finding."""

    finding: Finding

    def apply(self, table: Table) -> Table:
        incidents = tuple(each for each in table.incidents if each != self.finding)
        ruled = tuple(dict.fromkeys((*table.ruled, self.finding)))
        return table.with_(incidents=incidents, ruled=ruled[-RULED_MAX:])


@dataclass(frozen=True)
class Released(Event):
    def apply(self, table: Table) -> Table:
        return table.with_(hold=None)


@dataclass(frozen=True)
class Ruled(Event):
    ruling: str
    staff: str
    reason: str
    coup: int | None = None
    office: str | None = None  # the client that vouched for `staff`, in place of a PIN


@dataclass(frozen=True)
class PinRefused(Event):
    staff: str | None  # None for a name that is not on the staff
    locked: bool = False  # only in journals from when wrong PINs locked a name


@dataclass(frozen=True)
class EvidenceKept(Event):
    coup: int
    sha256: str
    disputed: bool


@dataclass(frozen=True)
class DealerChanged(Event):
    dealer: str | None

    def apply(self, table: Table) -> Table:
        return table.with_(dealer=self.dealer)


@dataclass(frozen=True)
class Paused(Event):
    paused: bool

    def apply(self, table: Table) -> Table:
        return table.with_(paused=self.paused)


@dataclass(frozen=True)
class DealingByHand(Event):
    enabled: bool

    def apply(self, table: Table) -> Table:
        return table.with_(by_hand=self.enabled, lapse=None)


@dataclass(frozen=True)
class PlayingWithoutCamera(Event):
    enabled: bool

    def apply(self, table: Table) -> Table:
        return table.with_(without_camera=self.enabled)
