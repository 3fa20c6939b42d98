"""A decision in the making."""

from croupier_core.doubts import is_twinned
from croupier_core.events import Event
from croupier_core.events.table import AlertRaised, AlertsCleared
from croupier_core.state import Coup, Table


class Refused(Exception):
    """A command that the table will not carry out. The message is public: it names no face."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Draft:
    """Applies each event as it is emitted, so that the next decision sees its effect."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.steps: list[tuple[Event, Table]] = []

    def emit(self, event: Event) -> None:
        self.table = event.apply(self.table)
        self.steps.append((event, self.table))

    def alert(self, code: str, text: str, source: str = "table") -> None:
        if not any(alert.code == code and alert.text == text for alert in self.table.alerts):
            self.emit(AlertRaised(code, text, source))

    def clear_alerts(self, source: str) -> None:
        if ids := tuple(alert.id for alert in self.table.alerts if alert.source == source):
            self.emit(AlertsCleared(ids))


def require(condition: object, message: str, code: str = "not-now") -> None:
    if not condition:
        raise Refused(code, message)


def require_no_twin(table: Table) -> None:
    """For money that moves outside a coup, as both controllers would move it."""
    require(not is_twinned(table), "Another controller has this table's id. Stop one first.")


def current_coup(table: Table, coup: int | None) -> Coup:
    if table.coup is None or table.coup.id != coup:
        now = f"Coup {table.coup.id} is" if table.coup else "No coup is"
        raise Refused("stale", f"{now} in progress. Take `coup` from the latest state.")
    return table.coup
