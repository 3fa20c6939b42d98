"""Reads a command's bytes. Runs on the receiving thread, so bad input costs the table little."""

import hashlib
import json
import logging
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from croupier.staff_messages import StaffEntry
from croupier.wording import closest
from croupier_core.cards import Card
from croupier_core.commands import ID_LENGTH_MAX, Command, Role, Ruling
from croupier_core.deciding import HANDLERS, Refused

log = logging.getLogger(__name__)
COMMAND_BYTES_MAX = 64 * 1024
PINS = ("pin", "new_pin")
_ID = re.compile(rb'"id"\s*:\s*"([ !#-\[\]-~]{1,128})"')


class Query(Command):
    pass


@dataclass(frozen=True)
class Snapshot(Query):
    """Asks for `status`, `state`, `board`, and the caller's bets and credit. Any client may."""

    type = "snapshot"


@dataclass(frozen=True)
class CatchUp(Query):
    """Asks for the events after `since` and the caller's messages after `client_since`.

    Leave either out to get none of that kind. Any client may.
    """

    type = "catch_up"
    since: int | None = None
    client_since: int | None = None


@dataclass(frozen=True)
class Recall(Query):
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


@dataclass(frozen=True)
class StaffCommand(Ruling):
    """It changes the staff file, of which the core knows nothing."""

    name: str


@dataclass(frozen=True)
class AddStaff(StaffCommand):
    """Adds a dealer or a supervisor to this table's staff. The reply has the `staff_number`.

    Only the console's WebSocket takes it, so that no new PIN crosses a broker.
    """

    type = "add_staff"
    role: Literal["dealer", "supervisor"] = "dealer"


@dataclass(frozen=True)
class SetPin(StaffCommand):
    """Gives a member a new PIN at this table, and signs them out.

    Only the console's WebSocket takes it, so that no new PIN crosses a broker.
    """

    type = "set_pin"


@dataclass(frozen=True)
class RemoveStaff(StaffCommand):
    """Removes a member from this table's staff, unless that is its last supervisor."""

    type = "remove_staff"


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


OPEN_TO_ALL = (Snapshot, CatchUp, Recall)
_KINDS: tuple[type[Command], ...] = (
    *HANDLERS, *OPEN_TO_ALL, Accounts, Period, Statement, TryCards, History, Anchor, Timeline,
    Picture, *StaffLookup.__subclasses__(), *StaffCommand.__subclasses__(),
)  # fmt: skip
COMMANDS = {kind.type: kind for kind in _KINDS}


@dataclass(frozen=True)
class Order:
    """A command from a client, or the reason why its bytes are none."""

    client: str
    roles: tuple[Role, ...]
    id: str | None
    command: Command | Refused
    digest: str = ""
    pin: str = field(default="", repr=False)
    new_pin: str = field(default="", repr=False)


def read_order(client: str, roles: tuple[Role, ...], payload: bytes) -> Order:
    if len(payload) > COMMAND_BYTES_MAX:
        refusal = Refused("too-large")
        return Order(client, roles, guess_id(payload), refusal)
    try:
        fields = from_json(payload)
    except ValueError as error:
        refusal = Refused("malformed/json", cause=str(error))
        return Order(client, roles, guess_id(payload), refusal)
    command_id = fields.get("id") if isinstance(fields, dict) else None
    if not (isinstance(command_id, str) and 0 < len(command_id) <= ID_LENGTH_MAX):
        return Order(client, roles, None, Refused("malformed/id", count=ID_LENGTH_MAX))
    pins = [str(fields.pop(name, "")) for name in PINS]  # kept out of the digest, which is stored
    digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:32]
    command = _validate(fields.get("type"), payload)
    return Order(client, roles, command_id, command, digest, *pins)


@contextmanager
def contained(command: Command) -> Iterator[None]:
    """A fault in answering one command must not stop the table."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        # Its message is left out, as it could quote a concealed card.
        where = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s failed with %s:\n%s", command.type, type(error).__name__, where)
        raise Refused("internal") from None


def guess_id(payload: bytes) -> str | None:
    """Lets the sender match a refusal to a command that we cannot or will not parse."""
    found = _ID.search(payload[:1024]) or _ID.search(payload[-1024:])
    return found[1].decode() if found else None


def _validate(name: Any, payload: bytes) -> Command | Refused:
    if not isinstance(name, str) or name not in COMMANDS:
        if close := closest(name, COMMANDS):
            return Refused("unknown-command/close", name=close)
        return Refused("unknown-command", names=", ".join(COMMANDS))
    try:
        return _adapter(name).validate_json(payload, strict=True)
    except ValidationError as invalid:
        error = invalid.errors()[0]
    where = ".".join(map(str, error["loc"]))[:80]
    if error["type"] == "missing":
        # Without its coup, a command cannot show that it is not an old one sent again.
        key = "stale/missing" if where in ("coup", "revision") else "invalid/missing"
        return Refused(key, command=name, field=where)
    cause = error["msg"].removeprefix("Value error, ").rstrip(".")
    key = "bad-stake/field" if error["loc"][-1:] == ("stake",) else "invalid/field"
    return Refused(key, field=where, cause=cause)


@cache
def _adapter(name: str) -> TypeAdapter[Command]:
    return TypeAdapter(COMMANDS[name])
