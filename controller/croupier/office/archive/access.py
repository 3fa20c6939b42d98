"""The archive for the event loop, which must never wait for a database."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from croupier.office.archive.database import ArchiveFault, Database

log = logging.getLogger(__name__)
READERS = 3
_P = ParamSpec("_P")
_T = TypeVar("_T")


class Archive:
    """Each call is one transaction, and raises `ArchiveFault` if it fails."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.trouble: str | None = None  # why the latest write failed
        # One writer, so records are committed in the order of their ids.
        self._writer = ThreadPoolExecutor(1, "archive-writer")
        self._readers = ThreadPoolExecutor(READERS, "archive-reader")

    def close(self) -> None:
        for threads in (self._writer, self._readers):
            threads.shutdown(cancel_futures=True)
        self.database.close()

    async def read(
        self, work: Callable[Concatenate[Connection, _P], _T], *args: _P.args, **named: _P.kwargs
    ) -> _T:
        task = partial(_within, self.database.reading, lambda db: work(db, *args, **named))
        return await asyncio.get_running_loop().run_in_executor(self._readers, task)

    async def write(
        self, work: Callable[Concatenate[Connection, _P], _T], *args: _P.args, **named: _P.kwargs
    ) -> _T:
        task = partial(_within, self.database.writing, lambda db: work(db, *args, **named))
        try:
            done: _T = await asyncio.get_running_loop().run_in_executor(self._writer, task)
        except ArchiveFault as fault:
            if self.trouble is None:
                log.error("%s The tables keep what it misses.", fault)
            self.trouble = str(fault)
            raise
        if self.trouble:
            log.info("Archive: %s can be written again.", self.database.name)
        self.trouble = None
        return done


def _within(
    transaction: Callable[[], AbstractContextManager[Connection]], work: Callable[[Connection], _T]
) -> _T:
    with transaction() as db:
        return work(db)
