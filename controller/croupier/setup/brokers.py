"""The doctor's trial of the broker: whether it lets the table in, and whether it lets others."""

import json
import queue
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

import paho.mqtt.client as paho

from croupier.messages import ROOT
from croupier.mqtt.connection import HANDSHAKE_SECONDS, Connection
from croupier.settings import Settings
from croupier.settings.values import BrokerAddress
from croupier.setup.clients import password_warning
from croupier.setup.computer import why_not_listen
from croupier.setup.diagnosis import Diagnosis
from croupier_core.phrases import Phrase

ECHO_SECONDS = 5.0


def try_brokers(settings: Settings, *, running: bool) -> Diagnosis:
    brokers = settings.mqtt.brokers
    if not brokers:
        return _try_embedded(settings, running)
    found = [_Trial(settings, broker).run() for broker in brokers]
    if troubles := [text for state, text in found if state != "ok"]:
        useless = all(state == "fault" for state, _ in found)
        return Diagnosis("fault" if useless else "warning", " ".join(troubles))
    names = ", ".join(map(str, brokers))
    return Diagnosis("ok", f"Connected to {names}. The table's topics work, and need a password.")


def _try_embedded(settings: Settings, running: bool) -> Diagnosis:
    port = settings.mqtt.embedded_port
    if port and not running and (cause := why_not_listen("127.0.0.1", port)):
        return Diagnosis("fault", f"Port {port}: {cause}. Change mqtt.embedded_port.")
    if settings.table.simulated:
        return Diagnosis("ok", "The table's own, open to any program here: it is simulated.")
    if password_warning(settings):  # which names clients, as a support bundle must not
        return Diagnosis("warning", "Some clients have no password. `croupier check` names them.")
    return Diagnosis("ok", "The table's own, for this computer only.")


class _Trial:
    """A broker acknowledges even what its rules drop, so only an echo shows what is allowed.

    It sends a request for a snapshot, under a name that nobody has, to one topic of each shape.
    None of them is a topic that a screen or a wallet reads, and nothing is retained.
    """

    def __init__(self, settings: Settings, broker: BrokerAddress) -> None:
        self._broker, self._ca_file = broker, settings.mqtt.ca_file
        self._prefix = prefix = f"{ROOT}/{settings.table.id}/"
        name = f"doctor-{uuid.uuid4().hex[:12]}"
        self._command, self._private = f"{prefix}command/{name}", f"{prefix}client/{name}"
        self._public = prefix + name
        self._foreign = f"{ROOT}/{name}/{name}"  # under a table that does not exist
        self._topics = (self._command, self._private, self._public)

    def run(self) -> Diagnosis:
        broker, prefix = self._broker, self._prefix
        needed = [f"{prefix}{topic}" for topic in ("command/+", "heartbeat", "status")]
        with _Visit(broker, [*needed, self._private, self._public], self._ca_file) as table:
            if not table.inside:
                return Diagnosis("fault", table.cause)
            if not self._echoes(table):
                return Diagnosis(
                    "fault",
                    f"{broker} lets the table in, but does not deliver its messages. "
                    f"Change its access rules so that mqtt.username may read and write {prefix}#.",
                )
            # A broker with rules but no passwords takes anybody's word for a user name.
            for username in dict.fromkeys((None, broker.username)):
                stranger = replace(broker, username=username, password=None)
                if powers := list(self._powers(stranger, table)):
                    return Diagnosis(
                        "warning",
                        f"{broker} lets a client with no password {' and '.join(powers)}. "
                        "Give it passwords and access rules, as in docs/brokers.md.",
                    )
        if self._roams():
            return Diagnosis(
                "warning",
                f"{broker} lets this table's user publish as another table, so a terminal's may "
                "too. Give it access rules, as in docs/brokers.md.",
            )
        return Diagnosis("ok", "")

    def _roams(self) -> bool:
        with _Visit(self._broker, [self._foreign, self._public], self._ca_file) as table:
            sent = table.say([self._foreign, self._public])
            if table.inside:  # the first comes ahead of the second, if it comes at all
                table.wait(lambda: table.got(self._public, sent))
            return table.got(self._foreign, sent)

    def _echoes(self, table: "_Visit") -> bool:
        sent = table.say(self._topics)
        return table.wait(lambda: all(table.got(topic, sent) for topic in self._topics))

    def _powers(self, stranger: BrokerAddress, table: "_Visit") -> Iterator[str]:
        with _Visit(stranger, [f"{self._prefix}status"], self._ca_file) as forger:
            if not forger.inside:
                return
            forged = forger.say(self._topics)
        with _Visit(stranger, [self._private], self._ca_file) as reader:
            self._echoes(table)  # what the broker took from the forger comes before this echo
            if table.got(self._command, forged):
                yield "send commands"
            if table.got(self._public, forged) or table.got(self._private, forged):
                yield "publish as the table"
            reader.say([self._public])  # and what it owes the reader, before it answers this
            if reader.got(self._private):
                yield "read others' money"


class _Visit(Connection):
    """Connects as the table would, but leaves no will. If it is not `inside`, `cause` says why."""

    def __init__(self, broker: BrokerAddress, topics: Sequence[str], ca_file: Path | None) -> None:
        super().__init__([broker], topics, ca_file)
        self.cause = f"{broker} does not answer. Check mqtt.url."
        self._answers: queue.SimpleQueue[paho.Client | str] = queue.SimpleQueue()
        self.inside: paho.Client | None = None
        self._heard: set[tuple[str, bytes]] = set()
        self._taken: set[int] = set()
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        self.start()
        with suppress(queue.Empty):
            answer = self._answers.get(timeout=3 * HANDSHAKE_SECONDS)
            if isinstance(answer, str):
                self.cause = answer
            else:
                self.inside = answer
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def say(self, topics: Sequence[str]) -> bytes:
        """Gives what it sent, once the broker has taken it."""
        payload = json.dumps({"id": uuid.uuid4().hex, "type": "snapshot"})
        if client := self.inside:
            sent = {self.publish(client, topic, payload).mid for topic in topics}
            self.wait(lambda: sent <= self._taken)
        return payload.encode()

    def got(self, topic: str, payload: bytes | None = None) -> bool:
        with self._changed:
            return any(at == topic and payload in (None, heard) for at, heard in self._heard)

    def wait(self, condition: Callable[[], bool]) -> bool:
        with self._changed:
            return self._changed.wait_for(condition, ECHO_SECONDS)

    def prepare(self, client: paho.Client) -> None:
        client.on_publish = lambda _c, _u, mid, _r, _p: self._acknowledged(mid)

    def connected(self, client: paho.Client, broker: BrokerAddress) -> None:
        self._answers.put(client)

    def disconnected(self, cause: Phrase) -> None:
        self._answers.put(cause.english("fault"))

    def received(self, topic: str, payload: bytes, retained: bool) -> None:
        # The table's real commands may hold PINs.
        if topic.rpartition("/")[2].startswith("doctor-"):
            with self._changed:
                self._heard.add((topic, payload))
                self._changed.notify_all()

    def _acknowledged(self, mid: int) -> None:
        with self._changed:
            self._taken.add(mid)
            self._changed.notify_all()
