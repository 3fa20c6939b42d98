"""An HTTP server on loopback, with a thread of its own."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

from aiohttp import web

from croupier_sim.network.ports import HOST, free_port

T = TypeVar("T")
_BACKLOG = 1024


class Server:
    """A context manager. It keeps its address while it is down."""

    def __init__(self, app: web.Application, port: int = 0) -> None:
        self.port = port or free_port()
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        self._listener: asyncio.Server | None = None

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="http", daemon=True)
        self._thread.start()
        self._run(self._runner.setup())
        try:
            self.up()
        except OSError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._finish())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @property
    def is_up(self) -> bool:
        return self._listener is not None

    def up(self) -> None:
        if self._listener is None and (server := self._runner.server):
            listening = self._loop.create_server(server, HOST, self.port, backlog=_BACKLOG)
            self._listener = self._run(listening)

    def down(self) -> None:
        """Cuts every connection, and refuses new ones."""
        self._run(self._down())

    async def _down(self) -> None:
        if self._listener and (server := self._runner.server):
            self._listener.close()
            self._listener = None
            await asyncio.sleep(0.01)  # for a connection that was accepted just now
            for connection in server.connections:
                if connection.transport:
                    connection.transport.abort()

    async def _finish(self) -> None:
        await self._down()
        if unfinished := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in unfinished:
                task.cancel()
            await asyncio.wait(unfinished)
        await self._runner.cleanup()

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()
