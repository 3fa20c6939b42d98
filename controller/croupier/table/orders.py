"""Reads a command's bytes. Runs on the receiving thread, so bad input costs the table little."""

import hashlib
import json
import logging
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from croupier.table import service_commands
from croupier.wording import closest
from croupier_core.commands import ID_LENGTH_MAX, Command, Role, declared_in
from croupier_core.deciding import TABLE_COMMANDS, Refused

log = logging.getLogger(__name__)
COMMAND_BYTES_MAX = 64 * 1024
PINS = ("pin", "new_pin")
_ID = re.compile(rb'"id"\s*:\s*"([ !#-\[\]-~]{1,128})"')
COMMANDS = {**TABLE_COMMANDS, **declared_in(Command, service_commands)}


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
