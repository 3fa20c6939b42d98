"""The display's connection to the broker. It sends nothing but requests for snapshots."""

import asyncio
import json
import logging
import uuid
from collections.abc import Sequence
from pathlib import Path

import paho.mqtt.client as paho
from pydantic_core import from_json

from croupier.display.floor import Floor
from croupier.messages import ROOT
from croupier.mqtt.connection import Connection
from croupier.settings.values import BrokerAddress, check_name

log = logging.getLogger(__name__)
KINDS = ("status", "state", "board", "heartbeat", "result")
PAYLOAD_BYTES_MAX = 1_000_000


class Listener(Connection):
    def __init__(
        self,
        brokers: Sequence[BrokerAddress],
        ca_file: Path | None,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        # A broker's access list ties a client's topics to its user name.
        self._name = brokers[0].username or f"display-{uuid.uuid4().hex[:12]}"
        topics = [f"{ROOT}/+/{kind}" for kind in (*KINDS, f"client/{self._name}")]
        super().__init__(brokers, topics, ca_file)
        self._loop = loop
        self._client: paho.Client | None = None
        self._causes: set[str] = set()
        self.floor = Floor(loop, self._ask_for_snapshot)

    def connected(self, client: paho.Client, broker: BrokerAddress) -> None:
        log.info("Broker: %s", broker)
        self._client = client
        self._causes.clear()
        self._loop.call_soon_threadsafe(self.floor.note_broker, None)

    def disconnected(self, cause: str) -> None:
        self._client = None
        cause = cause.replace("mqtt.url", "--mqtt").replace("mqtt.ca_file", "--ca-file")
        cause = cause.replace("mqtt.username", "the user name")
        if cause not in self._causes:
            self._causes.add(cause)
            log.warning("%s", cause)
        self._loop.call_soon_threadsafe(self.floor.note_broker, cause)

    def received(self, topic: str, payload: bytes, retained: bool) -> None:
        try:
            table, kind, *_ = topic.removeprefix(f"{ROOT}/").split("/")
            check_name(table)
            fields = from_json(payload[:PAYLOAD_BYTES_MAX], allow_inf_nan=False)
        except ValueError:  # no controller sent that
            return
        if isinstance(fields, dict) and fields.get("table") == table:
            self._loop.call_soon_threadsafe(self.floor.hear, table, kind, fields)

    def _ask_for_snapshot(self, table: str) -> None:
        if client := self._client:
            command = json.dumps({"id": uuid.uuid4().hex, "type": "snapshot"})
            self.publish(client, f"{ROOT}/{table}/command/{self._name}", command)
