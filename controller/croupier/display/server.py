"""The display's pages: the pit overview at /, and each table's own under /tables/<id>."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web

from croupier.display.floor import Floor
from croupier.display.listener import Listener
from croupier.settings.sections import WebSection
from croupier.settings.values import BrokerAddress
from croupier.web import look
from croupier.web.site import html, new_app, open_site, watch

DEFAULT_PORT = 8090


class Display:
    def __init__(
        self,
        brokers: Sequence[BrokerAddress],
        ca_file: Path | None,
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self._listener = Listener(brokers, ca_file, loop)
        self._floor = self._listener.floor

    async def start(self, pages: WebSection) -> str:
        """Gives the server's URL."""
        self._runner, url = await open_site(_app(self._floor), pages, DEFAULT_PORT, "--listen")
        self._beating = asyncio.create_task(self._floor.keep_beating())
        self._listener.start()
        return url

    async def stop(self) -> None:
        self._beating.cancel()
        await asyncio.to_thread(self._listener.stop)
        self._floor.drop_pages()
        await self._runner.cleanup()


def _app(floor: Floor) -> web.Application:
    async def pit(request: web.Request) -> web.StreamResponse:
        return await watch(request, floor.pit.hub)

    async def table(request: web.Request) -> web.StreamResponse:
        # Its page is served all the same, and waits: a TV may start before its table does.
        if feed := floor.tables.get(request.match_info["table"]):
            return await watch(request, feed.hub)
        raise web.HTTPNotFound(text="No table of that id has been heard on the broker.")

    def look_for(request: web.Request) -> look.Look:
        feed = floor.tables.get(request.match_info["table"])
        return feed.look if feed else look.Look()

    async def whereabouts(request: web.Request) -> web.Response:
        name = request.match_info["table"]
        unheard = name not in floor.tables and not floor.trouble
        return web.json_response({"table": name, "unheard": unheard, "like": floor.like(name)})

    async def health(_: web.Request) -> web.Response:
        answer = {"state": "broker-down" if floor.trouble else "ok", "tables": len(floor.tables)}
        return web.json_response(answer, status=503 if floor.trouble else 200)

    app = new_app()
    app.add_routes(
        [
            web.get("/", html("pit")),
            web.get("/socket", pit),
            web.get("/tables/{table}", html("scoreboard")),
            web.get("/tables/{table}/socket", table),
            web.get("/tables/{table}/overlay", html("overlay")),
            web.get("/tables/{table}/overlay/socket", table),
            web.get("/tables/{table}/whereabouts", whereabouts),
            *look.routes("/tables/{table}/house", look_for),
            web.get("/healthz", health),
        ]
    )
    return app
