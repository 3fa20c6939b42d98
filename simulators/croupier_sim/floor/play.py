"""Works several tables at once, each on a thread of its own."""

import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Self

from croupier_sim.common.errors import Discrepancy
from croupier_sim.floor.shift import Shift
from croupier_sim.floor.table import FloorTable, Stopped
from croupier_sim.network.client import Body

RESULTS_WAITING_MAX = 1000
_GLANCE_SECONDS = 0.1


class FloorPlay:
    """A context manager. Every table is up once it is entered, and deals during `results`."""

    def __init__(
        self, tables: Sequence[FloorTable], coups: int | None, complain: Callable[[str], None]
    ) -> None:
        self._tables = tables
        self._coups = coups
        self._complain = complain
        self._up: list[FloorTable] = []
        self._done: list[FloorTable] = []
        self._failures: list[Exception] = []
        self._dealing = threading.Event()
        self._results: queue.Queue[Body] = queue.Queue(RESULTS_WAITING_MAX)
        self._threads: list[threading.Thread] = []

    def __enter__(self) -> Self:
        try:
            # One after another, so that none waits out its time on a small computer.
            for place, table in enumerate(self._tables):
                thread = threading.Thread(target=self._work, args=(table, place), daemon=True)
                thread.start()
                self._threads.append(thread)
                while table not in self._up:
                    time.sleep(_GLANCE_SECONDS)  # Ctrl-C in a `join` would spoil the next one
                    self._raise_any_failure()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for table in self._tables:
            table.stopping.set()
        self._dealing.set()
        for thread in self._threads:
            thread.join()

    def results(self) -> Iterator[Body]:
        """Until every table has dealt its coups."""
        self._dealing.set()
        while len(self._done) < len(self._tables) or not self._results.empty():
            with suppress(queue.Empty):
                yield self._results.get(timeout=_GLANCE_SECONDS)
            self._raise_any_failure()

    def _raise_any_failure(self) -> None:
        if self._failures:
            raise self._failures[0]

    def _work(self, table: FloorTable, place: int) -> None:
        name = table.options.table_id
        try:
            with table:
                shift = Shift(table, place, lambda text: self._complain(f"{name}: {text}"))
                self._up.append(table)
                self._dealing.wait()
                for result in shift.results(self._coups):
                    self._hand_on(table, result)
                self._done.append(table)
                table.stopping.wait()  # so that the office can still ask it
        except Stopped:
            pass
        except (Discrepancy, ValueError) as failure:
            kind = ValueError if isinstance(failure, ValueError) else Discrepancy
            self._failures.append(kind(f"Table {name}: {failure}"))
        except Exception as failure:
            self._failures.append(failure)

    def _hand_on(self, table: FloorTable, result: Body) -> None:
        while not table.stopping.is_set():
            with suppress(queue.Full):
                self._results.put(result, timeout=_GLANCE_SECONDS)
                return
