"""The dealer's view of the controller. It is dark while the two cannot hear each other."""

import time
from collections.abc import Callable, Collection
from typing import Any

from croupier_sim.common.errors import Refusal, TableHeld
from croupier_sim.network.client import Body, Client


class Screen:
    def __init__(
        self, client: Client | None = None, working: Callable[[], bool] = lambda: True
    ) -> None:
        self.client = client
        self._working = working

    @property
    def lit(self) -> bool:
        return bool(self.state) and self._working()

    @property
    def state(self) -> Body:
        return self.client.state if self.client else {}

    @property
    def board(self) -> Body:
        return self.client.board if self.client else {}

    @property
    def keyed(self) -> bool:
        """The table takes its cards from the dealer, not from a reader."""
        return bool(self.state.get("by_hand"))

    def device(self, name: str) -> str | None:
        devices = self.client.status.get("devices", {}) if self.client else {}
        state: str | None = devices.get(name, {}).get("state")
        return state

    def wait(self, condition: Callable[[Body], object], what: str) -> Body:
        """Gives the first state that meets the condition; at once and empty, if dark."""
        if not (self.lit and (client := self.client)):
            return {}
        return client.wait(lambda: client.state if condition(client.state) else None, what)

    def wait_unless_held(self, condition: Callable[[Body], object], what: str) -> Body:
        state = self.wait(lambda state: state["hold"] or condition(state), what)
        if hold := state.get("hold"):
            raise TableHeld(hold["code"], hold["text"])
        return state

    def wait_briefly(self, condition: Callable[[Body], object], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self.wait(lambda state: condition(state) or time.monotonic() > deadline, "a moment")

    def command(self, type: str, /, *, tolerate: Collection[str] = (), **fields: Any) -> None:
        if self.client is None:
            raise ValueError(f"{type} needs a controller. Use `croupier sim table`.")
        try:
            self.client.command(type, **fields)
        except Refusal as refusal:
            if refusal.code not in tolerate:
                raise

    def key_in(self, type: str, /, **fields: Any) -> None:
        def offer(state: Body) -> Body | None:
            return next((offer for offer in state["offers"] if offer["type"] == type), None)

        if found := offer(self.wait_unless_held(offer, f"the offer of {type}")):
            self.command(type, turn=found["turn"], **fields)
