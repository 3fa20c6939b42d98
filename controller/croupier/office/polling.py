"""When to ask a table again."""

import asyncio
import random
from contextlib import suppress


class Poll:
    """Due every so many `seconds` at most, scattered so that the tables are not asked at once."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due = asyncio.Event()

    def bring_forward(self) -> None:
        self._due.set()

    async def wait(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._seconds * random.uniform(0.5, 1)):
                await self._due.wait()
        self._due.clear()
