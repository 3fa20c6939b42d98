"""Serves the demo's page on loopback. Only that page may read or work its controls."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Protocol, Self

from aiohttp import web
from aiohttp.typedefs import Handler

from croupier_sim.common.errors import Discrepancy
from croupier_sim.network.client import Body
from croupier_sim.network.http_server import Server
from croupier_sim.network.ports import HOST

_STATIC = Path(__file__).with_name("static")
_FILES = {
    "/": ("demo.html", "text/html"),
    "/demo.css": ("demo.css", "text/css"),
    "/demo.js": ("demo.js", "text/javascript"),
}
_POLICY = (
    f"default-src 'self'; img-src data: http://{HOST}:*; frame-src http://{HOST}:*; "
    "frame-ancestors 'none'"
)


class Controls(Protocol):
    def controls(self) -> Body: ...

    def request(self, action: str) -> bool: ...


class Page:
    """`buy_in` gives the visitor more credit, and says so."""

    def __init__(self, links: Body, controls: Controls, buy_in: Callable[[], str]) -> None:
        self.visited = False
        self._links = links
        self._controls = controls
        self._buy_in = buy_in
        app = web.Application(middlewares=[self._guard])
        app.add_routes(web.get(path, self._file) for path in _FILES)
        app.add_routes([web.get("/table", self._table), web.post("/do/{action}", self._do)])
        app.add_routes([web.post("/buy-in", self._more_credit)])
        self._server = Server(app)
        self._host = f"{HOST}:{self._server.port}"
        self.url = f"http://{self._host}/"

    def __enter__(self) -> Self:
        self._server.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.__exit__()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # The host is checked too, as another site's name can be made to resolve to loopback.
        foreign = request.method != "GET" and request.headers.get("Origin") != self.url[:-1]
        if request.host != self._host or foreign:
            raise web.HTTPForbidden(text=f"The demo answers only its own page, at {self.url}")
        response = await handler(request)
        response.headers.update({"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"})
        return response

    async def _file(self, request: web.Request) -> web.Response:
        name, kind = _FILES[request.path]
        return web.Response(body=(_STATIC / name).read_bytes(), content_type=kind, charset="utf-8")

    async def _table(self, _: web.Request) -> web.Response:
        self.visited = True
        return web.json_response(self._links | self._controls.controls())

    async def _more_credit(self, _: web.Request) -> web.Response:
        try:
            return web.Response(text=await asyncio.to_thread(self._buy_in))
        except Discrepancy as error:
            raise web.HTTPConflict(text=str(error)) from None

    async def _do(self, request: web.Request) -> web.Response:
        if not self._controls.request(request.match_info["action"]):
            raise web.HTTPConflict(text="That cannot be done now.")
        return await self._table(request)
