"""What the pit overview shows of each table, and how long each has been in trouble."""

import asyncio
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

from croupier.display.heartbeats import Heartbeats
from croupier.messages import Message, body
from croupier.web.hub import Hub

PACE_COUPS = 20
# The bulk of a state, which no tile shows.
UNSHOWN = ("offers", "hands", "readings", "cards", "dues")
Fields = dict[str, Any]
Wait = Literal["held", "offline", "unverified"]


class Tile:
    """One table's summary. Its messages may be from another version, or from no controller."""

    def __init__(self) -> None:
        self.beats = Heartbeats()
        self.status: Fields | None = None
        self.state: Fields | None = None
        # The waits that may have begun while the table was unheard, so that their start is a guess.
        self.guessed: set[Wait] = {"held", "offline", "unverified"}
        self._recalled: Mapping[Wait, str] = {}
        self._began: dict[Wait, object] = {}  # as the table's messages spell a time
        self._remark: str | None = None
        self._clock_lead = 0.0  # of ours over the table's
        self._result_times: deque[float] = deque(maxlen=PACE_COUPS + 1)
        self._last_result: object = None
        self._told_beating: bool | None = None  # None while a change is untold

    def hear(self, kind: str, fields: Fields) -> None:
        if kind == "heartbeat":
            if not self.beats.is_beating:  # one wait may have ended meanwhile, and another begun
                self.guessed = {"held", "unverified"}
                self._note_waits()
            self.beats.hear(fields)
            if sent := _seconds(fields.get("at")):
                self._clock_lead = time.time() - sent
            return
        if kind == "status":
            self.status = fields
        elif kind == "state":
            self.state = {name: fields[name] for name in fields if name not in UNSHOWN}
        elif kind == "result":
            self._time(fields)
        else:
            return
        self._note_waits()
        self._told_beating = None

    def recall(self, began: Mapping[Wait, str], remark: str | None) -> None:
        """What an office knows besides: when guessed waits began, and a trouble of its own."""
        if (began, remark) != (self._recalled, self._remark):
            self._recalled, self._remark, self._told_beating = began, remark, None

    def take_change(self) -> Fields | None:
        """The summary, if it has changed since it was last taken."""
        if self.beats.is_beating == self._told_beating:
            return None
        summary = self.summary()
        self._told_beating = summary["beating"]
        return summary

    def summary(self) -> Fields:
        since = {wait: self._start_of(wait) for wait in self._began}
        return {
            "status": self.status,
            "state": self.state,
            "beating": self.beats.is_beating,
            "per_hour": self._pace(),
            "since": since | {"offline": self._last_alive()},
            "remark": self._remark,
        }

    def _note_waits(self) -> None:
        if self.state is None or self.status is None:
            return
        waits: dict[Wait, bool] = {
            "held": self.state.get("phase") == "held",
            "unverified": self._is_unverified(self.state, self.status),
        }
        for wait, lasts in waits.items():
            if lasts:
                self._began.setdefault(wait, self.state.get("at"))
            else:
                self._began.pop(wait, None)
                self.guessed.discard(wait)

    def _is_unverified(self, state: Fields, status: Fields) -> bool:
        match state, status:
            case {"without_camera": True}, _:
                return True
            case (
                {"last_result": {"status": "final", "checked_by": [*witnesses]}},
                {"devices": {"camera": _}},
            ):
                return "camera" not in witnesses
            case _, {"devices": {"camera": _}}:  # a void or a correction says nothing of the camera
                return "unverified" in self._began
        return False

    def _start_of(self, wait: Wait) -> float | None:
        """By our clock."""
        recalled = self._recalled.get(wait) if wait in self.guessed else None
        began = _seconds(recalled or self._began[wait])
        return began and began + self._clock_lead

    def _last_alive(self) -> float | None:
        if "offline" not in self.guessed:
            return time.time() - (time.monotonic() - self.beats.heard_at)
        said = (message.get("at") for message in (self.status, self.state) if message)
        times = map(_seconds, (*said, self._recalled.get("offline")))
        return max(filter(None, times), default=None)

    def _time(self, result: Fields) -> None:
        if result.get("revision") == 1 and result.get("coup") != self._last_result:
            self._last_result = result.get("coup")
            self._result_times.append(time.monotonic())

    def _pace(self) -> int | None:
        times = self._result_times
        span = times[-1] - times[0] if times else 0
        return round((len(times) - 1) * 3600 / span) if span else None


class Pit:
    """Pages get summaries of what has changed, as a large floor's messages would swamp them."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.hub = Hub(loop, retains=("tile",))
        self.tiles: dict[str, Tile] = {}

    def tile(self, table: str) -> Tile:
        if table not in self.tiles:
            self.tiles[table] = Tile()
        return self.tiles[table]

    def tell(self, **own: object) -> None:
        """`own` is about the server. Its time goes with it, as a page's clock may be wrong."""
        changes = {table: tile.take_change() for table, tile in self.tiles.items()}
        tiles = [Message(f"tables/{name}/tile", body(new)) for name, new in changes.items() if new]
        self.hub.send([*tiles, Message("heartbeat", body(own, now=time.time()))], [])


def _seconds(at: object) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        return datetime.fromisoformat(at).timestamp()  # type: ignore[arg-type]
    return None
