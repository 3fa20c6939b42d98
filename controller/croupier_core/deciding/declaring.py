"""How a command is declared: its fields, its handler and its offers, all in one class."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args, get_type_hints

from croupier_core.commands import Command, Role, Signed
from croupier_core.deciding.draft import Draft, Refused
from croupier_core.events import Event
from croupier_core.inputs import Request
from croupier_core.state import Table

_FILLED = object()
_Value = TypeVar("_Value")
# Marks a field that an offer gives. A person adds the others.
Filled = Annotated[_Value, _FILLED]
# Signs a ruling that is only being tried.
ANYONE: dict[str, Any] = {"staff": "anyone", "reason": "any"}


class TableCommand(Command):
    """A command that the core decides."""

    rank: ClassVar[int] = 100  # its place in `state.offers`, lowest first
    filled: ClassVar[tuple[str, ...]] = ()  # the names of its `Filled` fields

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True).items()
        cls.filled = tuple(name for name, hint in hints if _FILLED in get_args(hint))

    def carry_out(self, draft: Draft, request: Request, /) -> None:
        """Makes all its checks before its first event, as a trial stops there."""
        raise NotImplementedError

    @classmethod
    def candidates(cls, table: Table) -> Iterable[Self]:
        """Each is offered if `carry_out` would take it. Omit the hopeless: every card waits."""
        return ()

    def offer(self) -> dict[str, Any]:
        offer = {"type": self.type}
        for name in self.filled:
            offer[name] = getattr(self, name)
        return offer


@dataclass(frozen=True)
class Ruling(Signed, TableCommand):
    """A supervisor's. The service has checked the PIN before it is carried out."""


@dataclass(frozen=True)
class Management(Ruling):
    """A ruling that an office may make too: with its manager's name as `staff`, and no `pin`."""

    roles: ClassVar[tuple[Role, ...]] = ("dealer", "office")


class _Accepted(Exception):
    pass


class _Trial(Draft):
    def emit(self, event: Event) -> None:
        raise _Accepted


_FROM_THE_DEALER = Request("", "dealer", "", Command())
_Tried = TypeVar("_Tried", bound=TableCommand)


def accepted(table: Table, commands: Iterable[_Tried]) -> Iterator[_Tried]:
    """Those that the dealer could send now. It asks the very code that would refuse them."""
    trial = _Trial(table)
    for command in commands:
        try:
            command.carry_out(trial, _FROM_THE_DEALER)
        except Refused:
            continue
        except _Accepted:
            pass
        yield command
