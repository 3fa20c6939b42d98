"""A table's staff, on its own thread: who may deal, a supervisor's changes, and their record.

The staff file is changed first, and logs the change in the same commit. The journal follows that
log, so a crash between the two loses nothing, and tables that share a file each record it all.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from croupier.errors import UserError
from croupier.settings import Settings
from croupier.staff import TABLE_ROLES, Author, ChangeRefused, Staff
from croupier.table.batch import Batch, Steps
from croupier.table.orders import Order
from croupier.table.service_commands import AddStaff, RemoveStaff, StaffCommand
from croupier_core.commands import Command
from croupier_core.deciding import Refused
from croupier_core.deciding.dealer import HandOver
from croupier_core.deciding.draft import REASON_LENGTH_MAX, Draft, require
from croupier_core.events.staff import StaffChanged, StaffFound
from croupier_core.events.table import DealerChanged
from croupier_core.state import Table

log = logging.getLogger(__name__)
# No MQTT client's name holds a slash, so none can pass for a console.
CONSOLE = "web/"
CHANGES_PER_ENTRY_MAX = 200


class Roster:
    def __init__(self, settings: Settings, *, new_journal: bool) -> None:
        self._staff = Staff(settings.staff_path, patience=0)  # a busy file must not hold up a card
        self._patient = Staff(settings.staff_path)
        self._simulated = settings.table.simulated
        self._known: set[str] = set()  # every name that has been found on the staff
        self._confirmed: object = None
        self._found_at = 0
        with suppress(UserError):
            self._found_at = self._patient.latest_stamp() if new_journal else 0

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

    def change(self, batch: Batch, order: Order, signed: Callable[[], Command]) -> Steps:
        """`signed` checks the supervisor's PIN, and gives the command. Raises `Refused`."""
        sets_a_pin = not isinstance(order.command, RemoveStaff)
        require(order.client.startswith(CONSOLE) or not sets_a_pin, "forbidden/new-pin")
        command_key = f"{batch.journal.id} {order.client} {order.digest}"
        try:
            # A repeat may follow a crash that kept the staff file's commit and lost the reply.
            if not self._patient.has_done(command_key):
                command = signed()
                assert isinstance(command, StaffCommand)
                by = Author(command.staff, command=command_key, reason=command.reason)
                self._carry_out(command, order.new_pin, by)
            return self._unrecorded(self._patient, batch.now.table).steps
        except ChangeRefused as error:
            raise error.refused from None
        except UserError as error:
            log.error("%s", error)
            raise Refused("busy/staff-file") from None

    def number_given(self, command: object) -> dict[str, Any]:
        """The fields of the reply to a command that has been carried out."""
        with suppress(UserError):
            if isinstance(command, AddStaff) and (member := self._patient.find(command.name)):
                return {"staff_number": member.number}
        return {}

    def review(self, batch: Batch) -> None:
        """Journals any changes of staff, and takes the table from a dealer who has left it."""
        table = batch.now.table
        seen = table.dealer, table.staff_stamp, self._staff.changed_at()
        if seen == self._confirmed or batch.now.state is None:  # nothing goes ahead of the start
            return
        with suppress(UserError):
            draft = self._unrecorded(self._staff, table)
            if table.dealer and self._has_left(table.dealer):
                draft.emit(DealerChanged(None))
            if draft.steps:
                batch.record("staff", draft.steps)
            else:
                self._confirmed = seen

    def look_again(self) -> None:
        """For an idle moment, as a file's time can be too coarse to show a change."""
        self._confirmed = None

    def _carry_out(self, command: StaffCommand, new_pin: str, by: Author) -> None:
        sound = by.reason.strip() and len(by.reason) <= REASON_LENGTH_MAX
        require(sound, "invalid/reason", count=REASON_LENGTH_MAX)
        if not isinstance(command, RemoveStaff):
            require(new_pin, "invalid/missing", command=command.type, field="new_pin")
        if isinstance(command, AddStaff):
            self._patient.add(command.name, command.role, new_pin, by)
            return
        member = self._patient.find(command.name)
        require(member and member.role in TABLE_ROLES, "invalid/not-on-staff")
        if isinstance(command, RemoveStaff):
            self._patient.remove(command.name, by)
        else:
            self._patient.set_pin(command.name, new_pin, by)

    def _unrecorded(self, staff: Staff, table: Table) -> Draft:
        draft = Draft(table)
        if table.staff_stamp < self._found_at:
            draft.emit(StaffFound(self._found_at))
        for each in staff.changes(after=draft.table.staff_stamp, limit=CHANGES_PER_ENTRY_MAX):
            by = each.by
            what = (each.stamp, each.action, each.name, each.role)
            draft.emit(StaffChanged(*what, by.name, by.office, by.reason))
        return draft

    def _has_left(self, dealer: str) -> bool:
        # A simulated table may credit a name that never was on the staff.
        return not self._dealer_called(dealer) and (not self._simulated or dealer in self._known)

    def _dealer_called(self, name: str) -> str | None:
        member = self._staff.find(name)
        if member is None or member.role not in TABLE_ROLES:
            return None
        self._known.add(member.name)
        return member.name
