"""What the display knows of each table. It all lives on the event loop."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, Protocol

from croupier.display.pit import Pit, Tile
from croupier.messages import HOUSE, RETAINED, Device, Message, body
from croupier.settings.values import NAME_LENGTH_MAX
from croupier.web.hub import Hub
from croupier.web.look import Look

TABLES_MAX = 2000
ASK_AGAIN_SECONDS = 2
TELL_SECONDS = 0.25
LIKE_MAX = 3
SHOWN = ("status", "state", "board", HOUSE)
# Heartbeats in a row that lack a message's tag. One may only have overtaken its message.
STALE_BEATS, FETCH_AGAIN_BEATS = 2, 10
# Kept only as text: as objects, those of a large floor would stall each garbage collection.
ROADS = ("results", "roads", "tableaux")
Fields = dict[str, Any]


class Source(Protocol):
    def ask_for_snapshot(self, table: str) -> None: ...

    def fetch(self, table: str, kinds: Sequence[str]) -> None:
        """Has the broker send what it retains on those topics again."""


class TableFeed:
    """Passes one table's messages to its scoreboards and to the pit."""

    def __init__(self, name: str, hub: Hub, tile: Tile, source: Source) -> None:
        self.hub = hub
        self.look = Look()
        self.beats = tile.beats
        self._name = name
        self._tile = tile
        self._source = source
        self._latest: dict[str, Fields] = {}
        self._tags: dict[str, object] = {}
        self._stale_for: Counter[str] = Counter()
        self._asked_at = float("-inf")
        self._in_doubt = True

    @property
    def is_beating(self) -> bool:
        return self.beats.is_beating

    @property
    def has_twin(self) -> bool:
        """Whether two controllers are answering under its id."""
        match self.latest("status"):
            case {"devices": {"broker": {"state": "duplicate"}}}:
                return True
        return False

    @property
    def may_be_asked(self) -> bool:
        return self.is_beating and not self.has_twin

    def latest(self, kind: str) -> Fields:
        """Its `status`, `state` or `board` less the roads. It is empty until it has been heard."""
        return self._latest.get(kind, {})

    def doubt(self) -> None:
        """A cluster may lose retained messages, or keep old ones, whenever a connection breaks."""
        self._in_doubt = True

    def hear(self, kind: str, fields: Fields) -> None:
        if kind == "client":
            self._take_snapshot(fields)
            return
        if kind in SHOWN and not self._is_older(kind, fields):
            self._tags[kind] = fields.get("tag")
        if kind == HOUSE:
            with suppress(ValueError):  # no controller sent that
                self.look = Look.heard(fields)
            return
        if kind in RETAINED:
            if self._is_older(kind, fields):
                return
            self._latest[kind] = {name: v for name, v in fields.items() if name not in ROADS}
        self.hub.send([Message(kind, body(fields))], [])
        if kind == "heartbeat":  # compared with the one before, which the tile then replaces
            self._check_tags(fields)
            self._check(fields)
        self._tile.hear(kind, fields)

    def _is_older(self, kind: str, fields: Fields) -> bool:
        known = self._latest.get(kind, {})
        return known.get("journal") == fields.get("journal") and _seq(fields) < _seq(known)

    def _check_tags(self, beat: Fields) -> None:
        if not isinstance(tags := beat.get("tags"), str):  # version 0.1.0 sends none
            return
        stale = [kind for kind in SHOWN if self._tags.get(kind) not in tags.split()]
        self._stale_for = Counter({kind: self._stale_for[kind] + 1 for kind in stale})
        if due := [k for k in stale if self._stale_for[k] % FETCH_AGAIN_BEATS == STALE_BEATS]:
            self._source.fetch(self._name, due)
            self._in_doubt |= due != [HOUSE]  # the broker may lack it too

    def _check(self, beat: Fields) -> None:
        now, before = time.monotonic(), self.beats.latest
        # By the beat before: the state that this one speaks of may still be on its way.
        behind = _seq(self._latest.get("state", {})) < _seq(before)
        resumed = not self.is_beating
        restarted = beat.get("instance") != before.get("instance")
        self._in_doubt |= behind or resumed or restarted
        if self._in_doubt and now - self._asked_at >= ASK_AGAIN_SECONDS:
            self._asked_at = now
            self._source.ask_for_snapshot(self._name)

    def _take_snapshot(self, reply: Fields) -> None:
        for kind in RETAINED:
            if isinstance(reply.get(kind), dict):
                self._in_doubt = False
                self.hear(kind, reply[kind])


class Floor:
    def __init__(self, loop: asyncio.AbstractEventLoop, source: Source) -> None:
        self._loop = loop
        self._source = source
        self.pit = Pit(loop)
        self.tables: dict[str, TableFeed] = {}
        self.trouble: Device | None = Device("starting")

    def hear(self, name: str, kind: str, fields: Fields) -> None:
        if name not in self.tables and len(self.tables) < TABLES_MAX:
            self.tables[name] = TableFeed(name, Hub(self._loop), self.pit.tile(name), self._source)
        if name in self.tables:
            self.tables[name].hear(kind, fields)

    def like(self, name: str) -> list[str]:
        """The ids that may have been meant. One that was heard is mistaken only for its case."""
        wanted = name[:NAME_LENGTH_MAX].lower()
        others = {other: other.lower() for other in sorted(self.tables) if other != name}
        close = [wanted]
        if wanted not in others.values() and name not in self.tables:
            close = get_close_matches(wanted, set(others.values()), LIKE_MAX)
        return [other for each in close for other in others if others[other] == each][:LIKE_MAX]

    def note_broker(self, trouble: Device | None) -> None:
        self.trouble = trouble
        for table in self.tables.values():
            table.doubt()
        self.beat()

    def drop_pages(self) -> None:
        for hub in (self.pit.hub, *(table.hub for table in self.tables.values())):
            hub.drop_all()

    async def keep_beating(self) -> None:
        while True:
            self.beat()
            await asyncio.sleep(TELL_SECONDS)

    def beat(self) -> None:
        self.pit.tell(trouble=self.trouble)


def _seq(fields: Fields) -> int:
    seq = fields.get("seq")
    return seq if isinstance(seq, int) else 0
