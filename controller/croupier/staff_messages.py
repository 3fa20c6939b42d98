"""What an office and a table tell each other about the floor's staff."""

import re
from dataclasses import dataclass, field
from typing import Literal

from croupier.staff import HASH_BYTES, NAME_LENGTH_MAX, SALT_BYTES
from croupier_core.deciding import Refused
from croupier_core.deciding.draft import is_name

NAMES_MAX = 100_000  # the dismissed included
_NUMBERS = range(2**53)  # as many as JSON holds exactly
_SECRET = re.compile(f"([0-9a-f]{{{2 * SALT_BYTES}}}):([0-9a-f]{{{2 * HASH_BYTES}}})")


@dataclass(frozen=True)
class StaffVersion:
    """One name as an office last changed it. Somebody who was dismissed has no `role`.

    `made` is the time of that change in microseconds since 1970. The later of two versions stands.
    """

    name: str
    role: Literal["dealer", "supervisor"] | None
    number: int
    made: int

    def __post_init__(self) -> None:
        _check_name(self.name)
        if self.number not in _NUMBERS or self.made not in _NUMBERS:
            raise ValueError("`number` and `made` are whole numbers from 0 to 2^53")


@dataclass(frozen=True)
class StaffEntry(StaffVersion):
    """A version as the office sends it, with the manager whom it was made `by`.

    `secret` is the PIN's salt and its scrypt hash, in hex with a colon between. If it is null, a
    member keeps the PIN that the table has.
    """

    by: str
    secret: str | None = field(repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_name(self.by)

    def salt_and_hash(self) -> tuple[bytes, bytes]:
        """Raises `Refused`, which never quotes the secret."""
        if not (found := _SECRET.fullmatch(self.secret or "")):
            cause = f"It is {SALT_BYTES} bytes, a colon and {HASH_BYTES} bytes, in hex"
            raise Refused("invalid/field", field="secret", cause=cause)
        return bytes.fromhex(found[1]), bytes.fromhex(found[2])


@dataclass(frozen=True)
class StaffDifference:
    """A name that is not at the table as the office has it.

    It is the table's `own`, or had its PIN `changed` or was `removed` there, or belongs to a
    `terminal` there, or has another `number` there.
    """

    name: str
    kind: Literal["own", "changed", "removed", "terminal", "number"]


@dataclass(frozen=True)
class StaffStatus:
    """The `position` that the last update left in the staff file, which is empty if none has.

    The `ticket` is good for one update, until the next is given out.
    """

    ticket: str
    position: str
    differences: tuple[StaffDifference, ...]


@dataclass(frozen=True)
class StaffVersions:
    """Some of the versions that the table has had from an office. It is empty after the last."""

    versions: tuple[StaffVersion, ...]


def _check_name(name: str) -> None:
    if not (is_name(name) and name == name.strip()):
        raise ValueError(f"a name is 1 to {NAME_LENGTH_MAX} printable characters, unpadded")
