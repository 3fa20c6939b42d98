"""When a table was last heard. Its feed, its tile and the alarms all go by this."""

import time
from typing import Any

SILENCE_SECONDS = 3


class Heartbeats:
    def __init__(self) -> None:
        self.latest: dict[str, Any] = {}
        self.heard_at = float("-inf")  # by the monotonic clock

    @property
    def is_beating(self) -> bool:
        return time.monotonic() - self.heard_at <= SILENCE_SECONDS

    def hear(self, beat: dict[str, Any]) -> None:
        self.latest, self.heard_at = beat, time.monotonic()
