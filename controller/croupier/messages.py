"""Messages as MQTT and the WebSocket both carry them.

The table's own are in `croupier_core.public`; those about the service are here.
"""

import base64
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, Protocol, Self

from pydantic_core import to_json

from croupier_core.deciding import Refused
from croupier_core.phrases import Args, Phrase
from croupier_core.public.seat_messages import BetView

ROOT = "croupier/v1"
# It has no room for the envelope, which every message on a WebSocket has, so only MQTT carries it.
SIGN = "sign"
# Its logo would hold up the cards on a WebSocket, so pages fetch the look for themselves.
HOUSE = "house"
RETAINED = ("status", "state", "board", SIGN, HOUSE)
PUBLIC = ("status", "heartbeat", "state", "board", SIGN, HOUSE, "result", "event")
# So that a search of messages for a leaked card never finds a tag.
_NO_SUITS = str.maketrans("CDHS", "!*+~")


class Message(NamedTuple):
    """`topic` is what follows `croupier/v1/<table>/`."""

    topic: str
    payload: str


class Transport(Protocol):
    def send(self, live: Sequence[Message], stored: Sequence[Message]) -> None:
        """Called on the table's thread, so it must not block. `stored` is also in the outbox."""


@dataclass(frozen=True)
class Device:
    """`state` is `ok`, or names the trouble. A fault has a `code`; `detail` is its English."""

    state: str
    detail: str = ""
    code: str | None = None
    args: Args = field(default_factory=dict)

    @classmethod
    def faulty(cls, state: str, fault: Phrase) -> Self:
        return cls(state, fault.english("fault"), fault.code, fault.args)

    @property
    def fault(self) -> Phrase | None:
        return Phrase(self.code, self.args) if self.code else None


@dataclass(frozen=True)
class Refusal:
    """Act on `code`, which docs/mqtt.md lists. `message` is the English of `code` and `args`."""

    code: str
    message: str
    args: Args

    @classmethod
    def of(cls, refused: Refused) -> Self:
        return cls.saying(refused.phrase)

    @classmethod
    def saying(cls, said: Phrase) -> Self:
        return cls(said.code, said.english("refusal"), said.args)


@dataclass(frozen=True)
class Status:
    """Whether the controller is running, and the health of each device that it depends on."""

    state: Literal["online", "offline", "stopped"]
    devices: Mapping[str, Device]
    simulated: bool
    currency: str
    minor_digits: int


@dataclass(frozen=True)
class House:
    """The house's look. Show `name` as text, and `logo`, a `data:` URL, only as an image.

    `colours` has those of `background`, `felt` and `accent` that the house set, as `#rrggbb`.
    """

    name: str | None
    logo: str | None
    colours: Mapping[str, str]


@dataclass(frozen=True)
class Heartbeat:
    """Each second, and when the countdown changes. After three missed, show "offline" and lock.

    `tags` has the `tag` of each retained topic's latest message, with spaces between.
    """

    seq: int
    betting_ms_left: int | None
    instance: str
    tags: str


@dataclass(frozen=True)
class OpenBet(BetView):
    client: str
    coup: int


def utc(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def body(fields: Any, **first: Any) -> str:
    """A dataclass or a mapping as a JSON object, after the fields given by keyword."""
    whole = first | (fields if isinstance(fields, dict) else vars(fields))
    return to_json(whole, inf_nan_mode="null").decode()


def tagged(fields: Any, **first: Any) -> str:
    """As `body`, for a retained topic. The tag depends on `fields` alone.

    So a snapshot's copy has the same one, and a restart changes only those that it must.
    """
    content = to_json(vars(fields))
    # Four characters, as `sign` and the heartbeat must fit a small display's buffer.
    tag = (
        base64.urlsafe_b64encode(zlib.crc32(content).to_bytes(4)[:3]).decode().translate(_NO_SUITS)
    )
    return f"{body(first, tag=tag)[:-1]},{content[1:].decode()}"


class Tags:
    """Those of the messages last sent on the retained topics."""

    def __init__(self) -> None:
        self._latest: dict[str, str] = {}

    def note(self, messages: Sequence[Message]) -> None:
        for topic, payload in messages:
            if topic in RETAINED:
                start = payload.index('"tag":"') + len('"tag":"')
                self._latest[topic] = payload[start : payload.index('"', start)]

    def __str__(self) -> str:
        return " ".join(self._latest.values())


class Envelope:
    """Adds `table` and `journal`. Stored bodies lack them, as a restored journal has a new id."""

    def __init__(self, table: str, journal: str) -> None:
        self.table = table
        self.journal = journal
        self._opening = body({"table": table, "journal": journal})[:-1] + ","

    def seal(self, text: str) -> str:
        return self._opening + text[1:]

    def message(self, topic: str, text: str) -> Message:
        return Message(topic, self.seal(text))

    def stored(self, topic: str, text: str) -> list[Message]:
        """A result is journalled once, as an event, and goes out on both topics."""
        message = self.message(topic, text)
        if topic == "event" and text.startswith('{"type":"result",'):
            return [Message("result", message.payload), message]
        return [message]
