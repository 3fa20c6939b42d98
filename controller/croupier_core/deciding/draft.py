"""A decision in the making."""

from croupier_core.commands import Signed
from croupier_core.doubts import is_twinned
from croupier_core.events import Event
from croupier_core.events.table import AlertRaised, AlertsCleared, Ruled
from croupier_core.inputs import Request
from croupier_core.phrases import Phrase, phrase
from croupier_core.state import Coup, Table

NAME_LENGTH_MAX = 64
REASON_LENGTH_MAX = 500
Steps = list[tuple[Event, Table]]


class Refused(Exception):
    """A command that the table will not carry out. `key` is one of `REFUSALS`."""

    def __init__(self, key: str, /, **args: str | int) -> None:
        super().__init__(key)
        self.phrase = phrase(key, **args)

    @property
    def code(self) -> str:
        return self.phrase.code

    @property
    def message(self) -> str:
        return self.phrase.english("refusal")

    def __str__(self) -> str:
        return self.message


class Draft:
    """Applies each event as it is emitted, so that the next decision sees its effect."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.steps: Steps = []

    def emit(self, event: Event) -> None:
        self.table = event.apply(self.table)
        self.steps.append((event, self.table))

    def alert(self, said: Phrase, source: str = "table") -> None:
        raised = AlertRaised.of(said, source)
        if not any(
            (alert.code, alert.text) == (raised.code, raised.text) for alert in self.table.alerts
        ):
            self.emit(raised)

    def clear_alerts(self, source: str) -> None:
        if ids := tuple(alert.id for alert in self.table.alerts if alert.source == source):
            self.emit(AlertsCleared(ids))


def require(condition: object, key: str, /, **args: str | int) -> None:
    if not condition:
        raise Refused(key, **args)


def require_none(objection: str | None) -> None:
    if objection:
        raise Refused(objection)


def require_no_twin(table: Table) -> None:
    """For money that moves outside a coup, as both controllers would move it."""
    require(not is_twinned(table), "not-now/twin")


def require_open(table: Table) -> None:
    require(not table.period.closed, "not-now/closed")


def record_ruling(
    draft: Draft, ruling: Signed, coup: int | None, request: Request | None = None
) -> None:
    """The `request` is needed for a ruling that an office may make."""
    require(
        ruling.reason.strip() and len(ruling.reason) <= REASON_LENGTH_MAX,
        "invalid/reason",
        count=REASON_LENGTH_MAX,
    )
    office = request.client if request and request.role == "office" else None
    named = ruling.staff.strip() and is_name(ruling.staff)
    require(named or not office, "invalid/manager", count=NAME_LENGTH_MAX)
    draft.emit(Ruled(ruling.type, ruling.staff, ruling.reason, coup, office))


def is_name(text: str) -> bool:
    return 0 < len(text) <= NAME_LENGTH_MAX and text.isprintable()


def current_coup(table: Table, coup: int | None) -> Coup:
    if table.coup is None:
        raise Refused("stale/no-coup")
    require(table.coup.id == coup, "stale/coup", coup=table.coup.id)
    return table.coup
