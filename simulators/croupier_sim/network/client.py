"""An MQTT client of one table. It records what it hears and fills gaps, as a vendor's should."""

import itertools
import json
import socket
import ssl
import sys
import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import paho.mqtt.client as paho
from paho.mqtt.enums import CallbackAPIVersion

from croupier_sim.common.errors import Discrepancy, Refusal
from croupier_sim.network.brokers import Address

Body = dict[str, Any]
T = TypeVar("T")

PUBLIC = ("status", "heartbeat", "state", "board", "result", "event")
_KEPT = ("status", "state", "board")
REMEMBERED_MAX = 20_000
_RESEND_SECONDS = 2.0
_BACK_OFF_SECONDS = 0.1
_UNDECIDED = ("busy", "rate-limited")


class Message(NamedTuple):
    """`topic` is what follows `croupier/v1/<table>/`."""

    topic: str
    body: Body
    retained: bool = False


class Feed:
    """Numbered messages, each once and in order, however they arrive."""

    def __init__(self) -> None:
        self.items: deque[Body] = deque(maxlen=REMEMBERED_MAX)
        self.last = 0
        self.early: dict[int, Body] = {}

    def add(self, number: int, body: Body) -> list[Body]:
        """Gives the messages that this one puts in order."""
        if number > self.last:
            self.early[number] = body
        ready = []
        while self.last + 1 in self.early:
            self.last += 1
            ready.append(self.early.pop(self.last))
        self.items.extend(ready)
        return ready


class Client:
    """`state`, `board`, `status` and `heartbeat` are the latest of each, or empty.

    What comes from a journal that it `ignores` shows only in `messages`.
    """

    def __init__(
        self,
        broker: Address,
        table: str,
        name: str,
        *,
        topics: Sequence[str] = PUBLIC,
        timeout: float = 30,
        observer: Callable[[Message], None] = lambda _: None,
        check: Callable[[], None] = lambda: None,
        ignores: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self.name = name
        self.connected = False
        self.status: Body = {}
        self.heartbeat: Body = {}
        self._broker = broker
        self._prefix = f"croupier/v1/{table}/"
        self._topics = (*topics, f"client/{name}")
        self._timeout = timeout
        self._observer = observer
        self._check = check
        self._ignores = ignores
        # Taken directly, as Ctrl-C can strike within a Condition's `with` and leave it held.
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        self._heard: deque[Message] = deque(maxlen=REMEMBERED_MAX)
        self._replies: dict[str, Body | None] = {}
        self._ids = map(f"{uuid.uuid4().hex[:8]}-{{}}".format, itertools.count(1))
        self._connections = 0
        self._asked_at = float("-inf")
        self._stale_for: Counter[str] = Counter()
        self._trouble = "Nothing answers there"
        self._distrusted = False
        self._start_journal(None)
        self._paho = self._dial()

    def close(self) -> None:
        self._paho.disconnect()
        self._paho.loop_stop()
        self.connected = False

    # What it has heard

    def messages(self, topic: str | None = None) -> list[Body]:
        """As they were delivered, with any repeats and gaps."""
        with self._lock:
            return [message.body for message in self._heard if topic in (None, message.topic)]

    @property
    def events(self) -> list[Body]:
        """This journal's events, each once and in order."""
        with self._lock:
            return list(self._events.items)

    @property
    def results(self) -> list[Body]:
        """This journal's results, each revision once and in order."""
        with self._lock:
            return list(self._results)

    @property
    def letters(self) -> list[Body]:
        """This client's accepted bets, cancellations and settlements, each once and in order."""
        with self._lock:
            return list(self._own.items)

    def wait(
        self, condition: Callable[[], T | None], what: str = "a condition", timeout: float = 0
    ) -> T:
        """Gives the condition's first true value."""
        __tracebackhide__ = True
        timeout = timeout or self._timeout
        deadline = time.monotonic() + timeout
        with self._lock:
            while not (found := condition()):
                self._check()
                if self._distrusted and not self._connections:
                    raise ValueError(self._situation())
                if time.monotonic() > deadline:
                    raise Discrepancy(f"Waited {timeout:g} s for {what}. {self._situation()}")
                self._changed.wait(0.05)
        return found

    # Commands

    def send(self, type: str, /, **fields: Any) -> Body:
        """Gives the reply, even a refusal. Sends again while it is unanswered or undecided."""
        command = {"id": self.new_id(), "type": type, **fields}
        deadline = time.monotonic() + self._timeout
        while time.monotonic() < deadline:
            reply = self._ask(command)
            if reply and reply.get("error", {}).get("code") not in _UNDECIDED:
                return reply
            time.sleep(_BACK_OFF_SECONDS)
        raise Discrepancy(f"{type} from {self.name} was never answered. {self._situation()}")

    def command(self, type: str, /, **fields: Any) -> Body:
        """Like `send`, but a refusal raises `Refusal`."""
        return accepted(type, self.send(type, **fields))

    def publish(self, command: Body | bytes, *, retain: bool = False) -> None:
        """Sends once, exactly as given, and does not wait."""
        payload = command if isinstance(command, bytes) else json.dumps(command)
        self._paho.publish(f"{self._prefix}command/{self.name}", payload, 1, retain)

    def new_id(self) -> str:
        return next(self._ids)

    def catch_up(self) -> None:
        """Returns once it has every event and message of its own that the table has made so far."""
        while True:
            journal = self._journal
            if (
                not self.command("catch_up", **self._position())["more"]
                and journal == self._journal
            ):
                return

    def _ask(self, command: Body) -> Body | None:
        self.wait(lambda: self.connected, "the broker")
        connections, deadline = self._connections, time.monotonic() + _RESEND_SECONDS
        self._replies[command["id"]] = None
        self.publish(command)
        self.wait(
            lambda: (
                self._replies[command["id"]]
                or self._connections != connections
                or time.monotonic() > deadline
            ),
            f"a reply to {command['type']}",
        )
        with self._lock:
            return self._replies.pop(command["id"])

    def _situation(self) -> str:
        if not self.connected:
            return f"{self.name} is not connected to {self._broker.url}: {self._trouble}."
        if not self.state:
            return f"Nothing has been published under {self._prefix}. Check the table's id."
        return f"The table is {self.state['phase']}, and prompts {self.state['prompt']['text']!r}."

    def _position(self) -> Body:
        since = {"since": self._events.last} if "event" in self._topics else {}
        return {**since, "client_since": self._own.last}

    # On paho's thread

    def _dial(self) -> paho.Client:
        broker = self._broker
        client = paho.Client(CallbackAPIVersion.VERSION2, f"sim-{uuid.uuid4().hex[:12]}")
        client.reconnect_delay_set(0.05, 0.2)  # type: ignore[arg-type]
        client.on_socket_open = _no_delay
        client.on_connect = lambda _c, _u, _f, code, _p: self._greet(code.is_failure, str(code))
        client.on_connect_fail = lambda *_: self._note_failure(sys.exception())
        client.on_subscribe = lambda *_: self._set_connected(True)
        client.on_disconnect = lambda *_: self._set_connected(False)
        client.on_message = lambda _c, _u, message: self._receive(message)
        if broker.username:
            client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set_context(ssl.create_default_context(cafile=broker.ca_file))
        client.connect_async(broker.host, broker.port)
        self._paho = client
        client.loop_start()
        return client

    def _greet(self, refused: bool, reason: str) -> None:
        if refused:
            self._trouble = reason
        else:
            self._paho.subscribe([(self._prefix + topic, 1) for topic in self._topics])

    def _note_failure(self, error: BaseException | None) -> None:
        if isinstance(error, ssl.SSLCertVerificationError):
            self._trouble = (
                f"its certificate is not trusted ({error.verify_message}). "
                "Check the host's name, and give its authority's certificate with --ca-file"
            )
            self._distrusted = True

    def _set_connected(self, connected: bool) -> None:
        with self._lock:
            if connected and self.connected:  # it has only subscribed again
                return
            self.connected = connected
            self._connections += 1
            self._changed.notify_all()

    def _receive(self, delivered: paho.MQTTMessage) -> None:
        # On a shared broker anybody may publish anything, and an exception would end this thread.
        with suppress(ValueError, LookupError, TypeError):
            topic = delivered.topic.removeprefix(self._prefix)
            message = Message(topic, json.loads(delivered.payload), delivered.retain)
            self._observer(message)
            with self._lock:
                self._heard.append(message)
                self._changed.notify_all()
                self._note(topic, message.body)

    def _note(self, topic: str, body: Body) -> None:
        if self._ignores(body["journal"]):
            return
        if topic == "status":  # a will may come from the journal before
            self.status = body
            return
        if body["journal"] != self._journal:
            self._start_journal(body["journal"])
        if topic == "heartbeat":
            self.heartbeat = body
            self._keep_up(body["seq"])
            self._check_tags(body["tags"].split())
        elif topic in ("state", "board"):
            self._show(topic, body)
        elif topic == "event":
            self._file([body], [])
        elif topic.startswith("client/"):
            self._read(body)

    def _read(self, body: Body) -> None:
        if body.get("id") in self._replies:
            self._replies[body["id"]] = body
        if "state" in body:
            self._show("state", body["state"])
            self._show("board", body["board"])
        elif "messages" in body:
            self._file(body["events"], body["messages"])
            self._asked_at = float("-inf")
            if body["more"]:
                self._ask_for_gap()
        elif "client_seq" in body:
            self._file([], [body])

    def _show(self, topic: str, body: Body) -> None:
        if body["seq"] >= getattr(self, topic).get("seq", 0):
            setattr(self, topic, body)

    def _file(self, events: list[Body], own: list[Body]) -> None:
        for event in events:
            in_order = self._events.add(event["seq"], event)
            self._results += [each for each in in_order if each["type"] == "result"]
        for message in own:
            self._own.add(message["client_seq"], message)
        if self._events.early or self._own.early:
            self._ask_for_gap()

    def _keep_up(self, seq: int) -> None:
        if "state" in self._topics and seq > self.state.get("seq", 0):
            self.publish({"id": self.new_id(), "type": "snapshot"})
        if "event" in self._topics and seq > self._events.last:
            self._ask_for_gap()

    def _check_tags(self, tags: list[str]) -> None:
        kept = (topic for topic in _KEPT if topic in self._topics)
        stale = [topic for topic in kept if getattr(self, topic).get("tag") not in tags]
        self._stale_for = Counter({topic: self._stale_for[topic] + 1 for topic in stale})
        for topic in stale:
            if self._stale_for[topic] % 10 == 2:
                self._paho.subscribe(self._prefix + topic, 1)

    def _ask_for_gap(self) -> None:
        if time.monotonic() - self._asked_at > _RESEND_SECONDS:
            self._asked_at = time.monotonic()
            self.publish({"id": self.new_id(), "type": "catch_up", **self._position()})

    def _start_journal(self, journal: str | None) -> None:
        self._journal = journal
        self._events, self._own = Feed(), Feed()
        self._results: deque[Body] = deque(maxlen=REMEMBERED_MAX)
        self.state: Body = {}
        self.board: Body = {}


def accepted(type: str, reply: Body) -> Body:
    """Gives the reply to a command of that type, unless it is a refusal."""
    if not reply["ok"]:
        raise Refusal(type, reply["error"]["code"], reply["error"]["message"])
    return reply


def _no_delay(_client: paho.Client, _userdata: Any, connection: Any) -> None:
    with suppress(OSError):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
