"""Hears every table on a broker. By itself, it sends nothing but requests for snapshots."""

import asyncio
import json
import logging
import uuid
from collections.abc import Sequence
from pathlib import Path

import paho.mqtt.client as paho
from paho.mqtt.reasoncodes import ReasonCode
from pydantic_core import from_json

from croupier.display.floor import Fields, Floor
from croupier.messages import HOUSE, ROOT, Device
from croupier.mqtt.connection import Connection
from croupier.settings.values import BrokerAddress, check_name
from croupier_core.phrases import Phrase

log = logging.getLogger(__name__)
KINDS = ("status", "state", "board", "heartbeat", "result")
LOOKS = f"{ROOT}/+/{HOUSE}"
PAYLOAD_BYTES_MAX = 4_000_000
OPTIONS: dict[str | int, str] = {"mqtt.url": "--mqtt", "mqtt.ca_file": "--ca-file"}


class Listener(Connection):
    def __init__(
        self,
        brokers: Sequence[BrokerAddress],
        ca_file: Path | None,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        # A broker's access list ties a client's topics to its user name.
        self.name = brokers[0].username or f"display-{uuid.uuid4().hex[:12]}"
        topics = [f"{ROOT}/+/{kind}" for kind in (*KINDS, f"client/{self.name}")]
        super().__init__(brokers, topics, ca_file)
        self._loop = loop
        self._client: paho.Client | None = None
        self._causes: set[str] = set()
        self.floor = Floor(loop, self)

    def connected(self, client: paho.Client, broker: BrokerAddress) -> None:
        log.info("Broker: %s", broker)
        self._client = client
        self._causes.clear()
        # Apart from the rest, as access rules that do not name it must cost only the look.
        with self.lock:
            _, looks = client.subscribe(LOOKS)
            client.on_subscribe = lambda _c, _u, mid, codes, _p: _note_refusal(
                broker, codes if mid == looks else []
            )
        self._loop.call_soon_threadsafe(self.floor.note_broker, None)

    def disconnected(self, cause: Phrase) -> None:
        self._client = None
        trouble = Device.faulty("down", self.worded(cause))
        if trouble.detail not in self._causes:
            self._causes.add(trouble.detail)
            log.warning("%s", trouble.detail)
        self._loop.call_soon_threadsafe(self.floor.note_broker, trouble)

    def received(self, topic: str, payload: bytes, retained: bool) -> None:
        try:
            table, kind, *_ = topic.removeprefix(f"{ROOT}/").split("/")
            check_name(table)
            fields = from_json(payload[:PAYLOAD_BYTES_MAX], allow_inf_nan=False)
        except ValueError:  # no controller sent that
            return
        if isinstance(fields, dict) and fields.get("table") == table:
            self._loop.call_soon_threadsafe(self.hear, table, kind, fields)

    def hear(self, table: str, kind: str, fields: Fields) -> None:
        """On the event loop."""
        self.floor.hear(table, kind, fields)

    def worded(self, fault: Phrase) -> Phrase:
        """The display has options where a table has a file."""
        code = "broker-refused-display" if fault.code == "broker-refused" else fault.code
        return Phrase(code, {name: OPTIONS.get(value, value) for name, value in fault.args.items()})

    def fetch(self, table: str, kinds: Sequence[str]) -> None:
        if client := self._client:
            self.fetch_retained(client, [f"{ROOT}/{table}/{kind}" for kind in kinds])

    def ask_for_snapshot(self, table: str) -> None:
        self.send(table, json.dumps({"id": uuid.uuid4().hex, "type": "snapshot"}))

    def send(self, table: str, command: str) -> None:
        if client := self._client:
            self.publish(client, f"{ROOT}/{table}/command/{self.name}", command)


def _note_refusal(broker: BrokerAddress, codes: list[ReasonCode]) -> None:
    if any(code.is_failure for code in codes):
        log.warning(
            "%s will not let us read %s, so the pages lack the house's look. "
            "Add that topic to its access rules.",
            *(broker, LOOKS),
        )
