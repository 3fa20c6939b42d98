"""A table's own web server. It needs no broker, so losing that does not stop the deal."""

import asyncio
import json
from collections.abc import Callable

from aiohttp import web

from croupier.listening import ServerThread
from croupier.messages import Transport
from croupier.settings import Settings
from croupier.settings.sections import KEYBOARD
from croupier.table.loop import TableLoop
from croupier.table.roster import CONSOLE
from croupier.web import look
from croupier.web.hub import Hub, frame
from croupier.web.json_bodies import read_fields, refusal
from croupier.web.monitoring import Monitor
from croupier.web.sign_in import SignIn, place_of
from croupier.web.site import html, new_app, open_site, serve_socket, watch
from croupier_core.commands import Role
from croupier_core.deciding import Refused

DEFAULT_PORT = 8080
PAGES = ("scoreboard", "console", "terminal", "overlay")


class WebServer:
    """Make it before the table's first step, so that it hears the first state."""

    def __init__(
        self,
        settings: Settings,
        table: TableLoop,
        servers: ServerThread,
        scanned: Callable[[str], None],
    ) -> None:
        self._settings = settings
        self._table = table
        self._servers = servers
        self._scanned = scanned
        self._scanning = asyncio.Lock()
        self._hub = Hub(servers.loop)
        self._monitor = Monitor(settings.table.id, self._hub)
        self._sign_in = SignIn(settings, table.inbox)
        self.transports: list[Transport] = [self._hub, self._monitor]
        self.addresses: dict[str, str] = {}

    def start(self) -> None:
        self._servers.run(self._start())

    def stop(self) -> None:
        self._servers.wind_up(self._stop())

    async def _start(self) -> None:
        settings = self._settings.web
        self._runner, url = await open_site(self._app(), settings, DEFAULT_PORT, "web.listen")
        self._checking = asyncio.create_task(self._sign_in.keep_checking())
        self.addresses = {page: f"{url}/{page}" for page in PAGES}

    async def _stop(self) -> None:
        self._checking.cancel()
        self._hub.drop_all()
        await self._runner.cleanup()

    def _app(self) -> web.Application:
        app, sign_in = new_app(may_be_framed=self._settings.table.simulated), self._sign_in
        house = look.Look.of(self._settings.house)
        place = "/{place:console|terminal}"
        app.add_routes(
            [
                web.get("/", html("index")),
                *(web.get(f"/{page}", html(page)) for page in PAGES),
                web.get("/{page:scoreboard|overlay}/socket", self._watch),
                *look.routes("/house", lambda _: house),
                web.get(f"{place}/socket", self._command),
                web.get(f"{place}/session", sign_in.describe),
                web.post(f"{place}/session", sign_in.sign_in),
                web.delete(f"{place}/session", sign_in.sign_out),
                web.post("/console/scan", self._scan),
                web.get("/console/picture", self._picture),
                web.post("/console/picture", self._picture),
                web.get("/healthz", self._monitor.health),
                web.get("/metrics", self._monitor.metrics),
            ]
        )
        return app

    async def _watch(self, request: web.Request) -> web.StreamResponse:
        return await watch(request, self._hub)

    async def _command(self, request: web.Request) -> web.StreamResponse:
        member = await self._sign_in.admit(request)
        roles = self._roles(request)
        client = CONSOLE + member.name if "dealer" in roles else member.name

        def hear(payload: bytes) -> None:
            if refused := self._table.inbox.submit(client, roles, payload):
                page.put(frame(self._table.refusal(refused)))

        with self._hub.join(client) as page, self._sign_in.attach(page, request):
            return await serve_socket(request, page, hear)

    def _roles(self, request: web.Request) -> tuple[Role, ...]:
        if place_of(request) == "console":
            return ("dealer",)
        # A vendor's program may have a wallet of its own. No page has, not even an old one.
        browser = request.headers.get("User-Agent", "").startswith("Mozilla/")
        real = not self._settings.table.simulated
        return ("terminal", "page") if browser and real else ("terminal",)

    async def _scan(self, request: web.Request) -> web.Response:
        await self._sign_in.admit(request)
        if self._settings.shoe.port != KEYBOARD:
            raise refusal(web.HTTPConflict, Refused("not-now/no-scans"))
        (code,) = await read_fields(request, code=(str,))
        if not code.isprintable():
            raise refusal(web.HTTPBadRequest, Refused("malformed/scan"))
        async with self._scanning:
            await asyncio.to_thread(self._scanned, code)
        return web.json_response({})

    async def _picture(self, request: web.Request) -> web.Response:
        """The felt when the table was held. It may show a card that is not yet public."""
        member = await self._sign_in.admit(request)
        if request.method == "POST":
            member = await self._sign_in.check_pin(request)
        if member.role != "supervisor":
            raise refusal(web.HTTPForbidden, Refused("forbidden/picture"))
        photographer, state = self._table.photographer, self._hub.retained.get("state")
        held = state and json.loads(state.payload)["hold"]
        if not (held and photographer and (picture := photographer.of_hold)):
            raise refusal(web.HTTPNotFound, Refused("no-picture"))
        headers = {"Cache-Control": "no-store"}
        return web.Response(body=picture, content_type="image/jpeg", headers=headers)
