"""Changes to a table's staff. They are made in its staff file, and journalled from that."""

from dataclasses import dataclass
from typing import Literal

from croupier_core.events.base import Event
from croupier_core.state import Table

StaffAction = Literal["add_staff", "set_pin", "change_role", "remove_staff"]


@dataclass(frozen=True)
class StaffChanged(Event):
    """What `staff` did to `name`, at the table or from an `office`. It never has the PIN."""

    stamp: int
    action: StaffAction
    name: str
    role: str
    staff: str
    office: str | None
    reason: str

    @property
    def particulars(self) -> str:
        """What stands for the reason, where it is listed among the rulings."""
        return f"{self.name} ({self.role})" + f": {self.reason}" * bool(self.reason)

    def apply(self, table: Table) -> Table:
        return table.with_(staff_stamp=self.stamp)


@dataclass(frozen=True)
class StaffFound(Event):
    """The changes up to `stamp` were made before this journal began."""

    stamp: int

    def apply(self, table: Table) -> Table:
        return table.with_(staff_stamp=self.stamp)
