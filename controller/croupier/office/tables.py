"""The office's connection to the floor: what each table says, and commands to it."""

import asyncio
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from croupier.display.floor import Fields, TableFeed
from croupier.display.listener import Listener
from croupier.office.settings import FloorSettings
from croupier_core.phrases import Phrase

ANSWER_SECONDS = 10
RESEND_SECONDS = 2.5
UNDECIDED = ("busy", "rate-limited")


class Unanswered(Exception):
    """The table may or may not have carried the command out."""


class TableRefused(Exception):
    """`error` is the reply's, with its `code`, `message` and `args`."""

    def __init__(self, error: Fields) -> None:
        super().__init__(error.get("message"))
        self.error, self.code = error, error.get("code")

    def explained_to(self, office: str) -> str:
        """For a lookup, which only an office that the table does not list is forbidden."""
        if self.code == "forbidden":
            return f'Add "{office}" to clients.offices in its file, and restart it.'
        return str(self)


class Tables(Listener):
    """It all runs on the event loop, but for what `Listener` does on the connection's thread."""

    def __init__(self, settings: FloorSettings, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(settings.mqtt.brokers, settings.mqtt.ca_file, loop)
        self.watchers: list[Callable[[str, str, Fields], None]] = []  # table, topic and message
        self._awaited: dict[tuple[str, str], asyncio.Queue[Fields]] = {}

    def feed(self, table: str) -> TableFeed | None:
        return self.floor.tables.get(table)

    def worded(self, fault: Phrase) -> Phrase:
        return fault  # the floor file has the same keys as a table file

    def hear(self, table: str, kind: str, fields: Fields) -> None:
        replies = self._awaited.get((table, str(fields.get("id")))) if kind == "client" else None
        if replies:
            replies.put_nowait(fields)
            return
        super().hear(table, kind, fields)
        if table in self.floor.tables:
            for watcher in self.watchers:
                watcher(table, kind, fields)

    async def ask(self, table: str, kind: str, /, **fields: Any) -> Fields:
        """Gives the reply. Raises `TableRefused` or `Unanswered`.

        Give an `id` to send a command again that was unanswered: the table then does it once.
        """
        command = {"id": uuid.uuid4().hex, **fields, "type": kind}
        key, text = (table, command["id"]), to_json(command).decode()
        replies = self._awaited[key] = asyncio.Queue()
        try:
            for _ in range(round(ANSWER_SECONDS / RESEND_SECONDS)):
                self.send(table, text)
                with suppress(TimeoutError):
                    async with asyncio.timeout(RESEND_SECONDS):
                        return await _decided(replies)
            raise Unanswered
        finally:
            if self._awaited.get(key) is replies:
                del self._awaited[key]


async def _decided(replies: asyncio.Queue[Fields]) -> Fields:
    while True:
        reply = await replies.get()
        if reply.get("ok") is True:
            return reply
        error = reply.get("error")
        if isinstance(error, dict) and error.get("code") not in UNDECIDED:
            raise TableRefused(error)
