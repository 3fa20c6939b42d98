"""The commands that the service answers without the core: queries, and changes of staff."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from croupier.staff_messages import StaffEntry
from croupier_core.cards import Card
from croupier_core.commands import Command, Signed


class Query(Command):
    """It changes nothing."""


class OpenQuery(Query):
    """Any client may ask it, even one with no role."""


@dataclass(frozen=True)
class Snapshot(OpenQuery):
    """Asks for `status`, `state`, `board`, and the caller's bets and credit. Any client may."""

    type = "snapshot"


@dataclass(frozen=True)
class CatchUp(OpenQuery):
    """Asks for the events after `since` and the caller's messages after `client_since`.

    Leave either out to get none of that kind. Any client may.
    """

    type = "catch_up"
    since: int | None = None
    client_since: int | None = None


@dataclass(frozen=True)
class Recall(OpenQuery):
    """Asks for the finished coups that can still be changed. Any client may."""

    type = "recall"


@dataclass(frozen=True)
class Accounts(Query):
    """Asks for every seat's credit and stakes, the staff's list and the latest receipts."""

    type = "accounts"


@dataclass(frozen=True)
class Period(Query):
    """Asks for the period of play: its counts of chips, its fills and credits, and its win."""

    type = "period"
    roles = ("dealer", "office")


@dataclass(frozen=True)
class Statement(Query):
    """Asks for the caller's credit, its bets, and its last ten coups."""

    type = "statement"
    roles = ("terminal",)


@dataclass(frozen=True)
class TryCards(Query):
    """Asks what would follow if a coup had these `hands`. It changes nothing, and needs no PIN.

    Given a `revision`, it tries `correct` on a finished coup. Otherwise it tries `resume` on the
    coup that is held, where a null leaves that card as it is.
    """

    type = "preview"
    coup: int
    hands: Mapping[str, tuple[Card | None, ...]]
    revision: int | None = None


class Lookup(Query):
    """An office's. It is answered by a thread that no card waits for."""

    roles = ("office",)


@dataclass(frozen=True)
class History(Lookup):
    """Asks for the records of the entries after `since`. `at` is that entry's time, to be sure."""

    type = "history"
    since: int = 0
    at: str | None = None


@dataclass(frozen=True)
class Anchor(Lookup):
    """Asks for the hash of `entry`, worked out again from that of entry `after`.

    With no `entry`, the table chooses the latest that it may. Only ended shoes have anchors.
    """

    type = "anchor"
    after: int = 0
    entry: int | None = None


@dataclass(frozen=True)
class Timeline(Lookup):
    """Asks for a coup's timeline, but for its first `skip` lines."""

    type = "timeline"
    coup: int
    skip: int = 0


@dataclass(frozen=True)
class Picture(Lookup):
    """Asks for one of the pictures that a timeline lists, but for its first `skip` bytes."""

    type = "picture"
    coup: int
    sha256: str
    skip: int = 0


class StaffLookup(Lookup):
    """It is answered from the staff file, and nothing of it is kept with the journal's replies."""


@dataclass(frozen=True)
class AskStaffStatus(StaffLookup):
    """Asks how far the staff file has followed the office, and for a ticket to update it."""

    type = "staff_status"


@dataclass(frozen=True)
class ListStaffVersions(StaffLookup):
    """Asks for the versions that an office has sent, of the names `after` one. It gives no PIN."""

    type = "staff_versions"
    after: str = ""


@dataclass(frozen=True)
class UpdateStaff(StaffLookup):
    """Takes each of the `entries` that is later than the table's version of its name.

    It does so only if the staff file is still at `old_position`, and leaves it at `position`.
    """

    type = "update_staff"
    ticket: str
    old_position: str
    position: str
    entries: tuple[StaffEntry, ...]


@dataclass(frozen=True)
class StaffCommand(Signed):
    """It changes the staff file, of which the core knows nothing."""

    sets_a_pin: ClassVar[bool] = False  # on the wire it also carries `new_pin`
    name: str


@dataclass(frozen=True)
class AddStaff(StaffCommand):
    """Adds a dealer or a supervisor to this table's staff. The reply has the `staff_number`.

    Only the console's WebSocket takes it, so that no new PIN crosses a broker.
    """

    type = "add_staff"
    sets_a_pin = True
    role: Literal["dealer", "supervisor"] = "dealer"


@dataclass(frozen=True)
class SetPin(StaffCommand):
    """Gives a member a new PIN at this table, and signs them out.

    Only the console's WebSocket takes it, so that no new PIN crosses a broker.
    """

    type = "set_pin"
    sets_a_pin = True


@dataclass(frozen=True)
class RemoveStaff(StaffCommand):
    """Removes a member from this table's staff, unless that is its last supervisor."""

    type = "remove_staff"
