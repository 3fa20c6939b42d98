"""Listens for another controller with this table's id, before ours says anything.

It has a connection of its own, so that a controller that finds one never leaves a will.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import paho.mqtt.client as paho
from pydantic_core import from_json

from croupier.messages import ROOT, Device, Envelope
from croupier.mqtt.connection import Connection
from croupier.settings.values import BrokerAddress
from croupier_core.phrases import Phrase, phrase

LISTEN_SECONDS = 1.5  # a heartbeat comes each second
TAKEN = Device.faulty("duplicate", phrase("id-taken"))


def overheard(payload: bytes) -> dict[str, Any]:
    """Empty if no controller sent that."""
    try:
        fields = from_json(payload)
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}


class Scout(Connection):
    """Calls `go_on` if the id is free, and otherwise reports `TAKEN`. Either ends it."""

    def __init__(
        self,
        brokers: Sequence[BrokerAddress],
        ca_file: Path | None,
        envelope: Envelope,
        report: Callable[[Device], None],
        go_on: Callable[[], None],
    ) -> None:
        topics = [f"{ROOT}/{envelope.table}/{topic}" for topic in ("heartbeat", "status")]
        super().__init__(brokers, topics, ca_file)
        self._journal = envelope.journal
        self._report = report
        self._go_on = go_on
        self._taken = self._we_spoke_last = False

    def connected(self, client: paho.Client, broker: BrokerAddress) -> None:
        """Only `attend` has anything to do."""

    def attend(self, client: paho.Client) -> None:
        self.work_until(client, lambda: self._taken or self._we_spoke_last, LISTEN_SECONDS)
        if self._taken:
            self._report(TAKEN)
        elif not self.stopping.is_set():
            self._go_on()
        self.stopping.set()

    def disconnected(self, cause: Phrase) -> None:
        self._report(Device.faulty("down", cause))

    def received(self, topic: str, payload: bytes, retained: bool) -> None:
        heard = overheard(payload)
        if topic.endswith("/heartbeat"):
            self._taken |= bool(heard) and not retained
        else:  # a live twin would have replaced it, so a restart need not wait
            ended = heard.get("state") in ("offline", "stopped")
            self._we_spoke_last = ended and heard.get("journal") == self._journal
