"""A table's `state`, worked out in two parts so that a card's commit waits only for the first."""

from dataclasses import replace
from functools import cached_property

from croupier_core.phrases import Phrase, phrase
from croupier_core.public.prompts import say
from croupier_core.public.types import StateView
from croupier_core.public.views import play_view, state_view
from croupier_core.state import Alert, Table


class PublicState:
    """`play` is the part that the journal keeps, and `view` is the whole."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.play = play_view(table)

    @cached_property
    def view(self) -> StateView:
        return state_view(self._table, self.play)

    def differs_from(self, other: "PublicState | None") -> bool:
        return other is None or self.play != other.play or self.view != other.view


def stalled(table: Table, cause: Phrase) -> PublicState:
    """What the screens show while the journal cannot be written."""
    state = PublicState(table)
    prompt = say(table, "call-supervisor", cause, calls=[phrase("stop")])
    alert = Alert(0, cause.code, cause.english("alert"), "journal", args=cause.args)
    state.play = replace(state.play, phase="held", prompt=prompt)
    state.view = replace(state.view, alerts=(*table.alerts, alert), offers=())
    return state
