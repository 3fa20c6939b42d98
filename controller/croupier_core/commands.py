"""What every command has, whether the core carries it out or the service answers it."""

from dataclasses import dataclass
from types import ModuleType
from typing import ClassVar, Literal, TypeVar

from croupier_core.cards import Card

ID_LENGTH_MAX = 128
# A `page` is a terminal in a browser at a real table. It has no wallet of its own.
Role = Literal["dealer", "terminal", "wallet", "office", "page"]


class Command:
    """A subclass is one `type` on the wire, with its fields. Its docstring is published."""

    type: ClassVar[str]
    roles: ClassVar[tuple[Role, ...]] = ("dealer",)
    stakes: ClassVar[bool] = False  # it puts up the sender's money
    slip: ClassVar[bool] = False  # one reply answers for all of its bets


@dataclass(frozen=True, kw_only=True)
class Signed(Command):
    """On the wire it also carries `pin`, which the service checks and never passes on."""

    staff: str
    reason: str


@dataclass(frozen=True)
class CardAt:
    hand: str
    index: int
    card: Card


Kind = TypeVar("Kind", bound=Command)


def declared_in(base: type[Kind], *modules: ModuleType) -> dict[str, type[Kind]]:
    """Those modules' commands by `type`, in the order written."""
    found: dict[str, type[Kind]] = {}
    for module in modules:
        for kind in vars(module).values():
            named = isinstance(kind, type) and issubclass(kind, base) and "type" in vars(kind)
            if named and found.setdefault(kind.type, kind) is not kind:
                raise TypeError(f"Two commands have the type {kind.type}.")
    return found
