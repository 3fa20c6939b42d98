"""Work that is done ahead of need, while the table's thread waits for the disk."""

import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Generic, Self, TypeVar

_T = TypeVar("_T")


class Once(Generic[_T]):
    """A pure function's result. Whichever thread first asks works it out, and others wait."""

    def __init__(self, work: Callable[[], _T]) -> None:
        self._work = work
        self._lock = threading.Lock()
        self._results: list[_T] = []

    def result(self) -> _T:
        with self._lock:
            if not self._results:
                self._results.append(self._work())
            return self._results[0]


class WorkAhead:
    """Only saves time. Outside its `with`, or if it is late or fails, the asker does the work."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[Once[Any] | None] = SimpleQueue()
        self._running = False

    def __enter__(self) -> Self:
        threading.Thread(target=self._run, name="work-ahead", daemon=True).start()
        self._running = True
        return self

    def __exit__(self, *_: object) -> None:
        self._running = False
        self._queue.put(None)

    def begin(self, work: Once[Any]) -> None:
        if self._running:
            self._queue.put(work)

    def _run(self) -> None:
        while work := self._queue.get():
            with suppress(Exception):  # it is raised again where the result is needed
                work.result()
