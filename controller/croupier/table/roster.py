"""Whom the table may name as its dealer, and so credit with its coups."""

from contextlib import suppress
from pathlib import Path

from croupier.errors import UserError
from croupier.staff import Staff
from croupier.table.batch import Batch
from croupier_core.commands import HandOver
from croupier_core.deciding import Refused
from croupier_core.events.table import DealerChanged

# No MQTT client's name holds a slash, so none can pass for a console.
CONSOLE = "web/"


class Roster:
    def __init__(self, staff_path: Path, *, simulated: bool) -> None:
        self._staff = Staff(staff_path, patience=0)  # a busy file must not hold up a card
        self._simulated = simulated
        self._known: set[str] = set()  # every name that has been found on the staff
        self._confirmed: object = None

    def checked(self, client: str, command: HandOver, dealer: str | None) -> HandOver:
        """Spells the name as the staff file does. Raises `Refused` or `UserError`."""
        name = command.dealer
        member = None if name is None else self._dealer_called(name)
        if client.startswith(CONSOLE):
            own = client.removeprefix(CONSOLE)
            if name is None and dealer not in (own, None):
                raise Refused("forbidden/another-dealer")
            if name is not None and member != own:
                raise Refused("forbidden/own-dealer")
        elif name is not None and member is None and not self._simulated:
            raise Refused("invalid/dealer")
        return HandOver(member or name)

    def review(self, batch: Batch) -> None:
        """Takes the table from a dealer who has left the staff."""
        dealer = batch.now.table.dealer
        if dealer is None or batch.now.state is None:  # nothing is recorded ahead of the start
            return
        # Read again each second too, as a file's time can be too coarse to show a change.
        seen = dealer, self._staff.changed_at(), batch.mono_ms // 1000
        if seen == self._confirmed:
            return
        with suppress(UserError):
            # A simulated table may credit a name that never was on the staff.
            if self._dealer_called(dealer) or (self._simulated and dealer not in self._known):
                self._confirmed = seen
            else:
                event = DealerChanged(None)
                batch.record("staff", [(event, event.apply(batch.now.table))])

    def _dealer_called(self, name: str) -> str | None:
        member = self._staff.find(name)
        if member is None or member.role == "terminal":
            return None
        self._known.add(member.name)
        return member.name
