"""Carries messages to open pages. A page that falls behind is dropped, and catches up itself."""

import asyncio
import json
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from croupier.messages import HOUSE, RETAINED, SIGN, Message

BACKLOG_MAX = 2000
HEARTBEAT_FRESH_SECONDS = 1.5


def frame(message: Message) -> str:
    return f'{{"topic":{json.dumps(message.topic)},"payload":{message.payload}}}'


class Page:
    """One socket's queue. It belongs to the event loop."""

    def __init__(self) -> None:
        self._frames: deque[str] = deque()
        self._limit = BACKLOG_MAX
        self._filled = asyncio.Event()
        self.dropped = asyncio.Event()

    def greet(self, messages: Sequence[Message]) -> None:
        self._limit += len(messages)
        for message in messages:
            self.put(frame(message))

    def put(self, text: str) -> None:
        if len(self._frames) >= self._limit:
            self.dropped.set()
        if not self.dropped.is_set():
            self._frames.append(text)
            self._filled.set()

    async def take(self) -> str:
        while not self._frames:
            self._filled.clear()
            await self._filled.wait()
        return self._frames.popleft()


class Hub:
    """A transport. With no page open, it does not even wake the event loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop, retains: Sequence[str] = RETAINED) -> None:
        self._loop = loop
        self._retains = retains
        self.retained: dict[str, Message] = {}
        self.pages: set[Page] = set()
        self._owners: dict[str, set[Page]] = {}
        self._heartbeats: dict[str, tuple[float, Message]] = {}

    def send(self, live: Sequence[Message], stored: Sequence[Message]) -> None:
        live = [message for message in live if message.topic not in (SIGN, HOUSE)]
        for message in live:
            if not _private(message):
                kind = message.topic.rpartition("/")[2]
                if kind in self._retains:
                    self.retained[message.topic] = message
                elif kind == "heartbeat":
                    self._heartbeats[message.topic] = time.monotonic(), message
        if self.pages and (live or stored):
            self._loop.call_soon_threadsafe(self._deliver, (*live, *stored))

    def seconds_since_heartbeat(self) -> float:
        heard = max((at for at, _ in list(self._heartbeats.values())), default=float("-inf"))
        return time.monotonic() - heard

    @contextmanager
    def join(self, client: str | None = None) -> Iterator[Page]:
        """A page for the public messages and, if it is a client, for that client's own."""
        page = Page()
        owners = self._owners.setdefault(f"client/{client}", set()) if client else set()
        owners.add(page)
        # Listed before the retained messages are read, so that none can fall between the two.
        self.pages.add(page)
        page.greet([*list(self.retained.values()), *self._fresh_heartbeats()])
        try:
            yield page
        finally:
            self.pages.remove(page)
            owners.remove(page)

    def drop_all(self) -> None:
        for page in self.pages:
            page.dropped.set()

    def _deliver(self, messages: Sequence[Message]) -> None:
        for message in messages:
            if pages := self._owners.get(message.topic) if _private(message) else self.pages:
                text = frame(message)
                for page in pages:
                    page.put(text)

    def _fresh_heartbeats(self) -> Iterator[Message]:
        """So that a new page shows the countdown at once, and right."""
        for at, message in list(self._heartbeats.values()):
            if (age := time.monotonic() - at) < HEARTBEAT_FRESH_SECONDS:
                beat = json.loads(message.payload)
                if isinstance(left := beat.get("betting_ms_left"), int):
                    beat["betting_ms_left"] = max(0, left - round(age * 1000))
                yield Message(message.topic, json.dumps(beat))


def _private(message: Message) -> bool:
    return message.topic.startswith("client/")
