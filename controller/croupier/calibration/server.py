"""Serves the calibration page on loopback, under a path that only its user has been told."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from croupier.calibration.learning import Learning
from croupier.calibration.preview import Preview
from croupier.calibration.saving import save_zones
from croupier.errors import UserError
from croupier.settings import Settings
from croupier.settings.sections import WebSection
from croupier.settings.values import Zone
from croupier.web.site import LOOPBACK, new_app, open_site

STATIC = Path(__file__).with_name("static")
DEFAULT_PORT = 8180
_ZONES = TypeAdapter(dict[str, Zone])


class Calibration:
    def __init__(
        self, path: Path, settings: Settings, preview: Preview, learning: Learning
    ) -> None:
        self._path = path
        self._table = settings.table.id
        self._zones = settings.zones
        self._preview = preview
        self._learning = learning
        self._root = f"/{secrets.token_urlsafe(16)}/"

    async def start(self, port: int | None) -> str:
        """Gives the page's URL."""
        app, root = new_app(), self._root
        app.add_routes(
            [
                web.get(root, self._page),
                web.get(f"{root}zones", self._describe),
                web.put(f"{root}zones", self._save),
                web.post(f"{root}look", self._look),
                web.get(f"{root}learning", self._progress),
                web.post(f"{root}learning", self._learn),
                web.delete(f"{root}learning", self._stop_learning),
                web.post(f"{root}learning/deck", self._save_deck),
                web.post(f"{root}learning/scan", self._scan),
                web.static(f"{root}static", STATIC),
            ]
        )
        listen = None if port is None else f"{LOOPBACK}:{port}"
        self._runner, url = await open_site(app, WebSection(listen=listen), DEFAULT_PORT, "--port")
        return url + root

    async def stop(self) -> None:
        await self._runner.cleanup()

    async def _page(self, _: web.Request) -> web.StreamResponse:
        return web.FileResponse(STATIC / "calibrate.html")

    async def _describe(self, _: web.Request) -> web.Response:
        return web.json_response({"table": self._table, "zones": self._zones})

    async def _look(self, request: web.Request) -> web.Response:
        zones = await self._zones_in(request)
        if self._learning.status.busy:  # It needs every frame, and the processor.
            return web.json_response(await asyncio.to_thread(self._preview.glance))
        return web.json_response(await asyncio.to_thread(self._preview.look, zones))

    async def _save(self, request: web.Request) -> web.Response:
        zones = await self._zones_in(request)
        measure = self._preview.measure(zones)
        try:
            save_zones(self._path, zones, measure)
        except UserError as error:
            raise web.HTTPConflict(text=str(error)) from None
        self._zones = zones
        if measure:
            shortest, longest = measure.index_px
            told = f"Saved the zones, and indices of {shortest} to {longest} pixels."
        else:
            told = "Saved the zones only: no card lies in them to measure the indices by."
        print(told, flush=True)
        return web.json_response({"text": f"{told} Restart the table to use them."})

    async def _progress(self, _: web.Request) -> web.Response:
        return web.json_response(asdict(self._learning.status))

    async def _learn(self, _: web.Request) -> web.Response:
        return await self._order(self._learning.start)

    async def _stop_learning(self, _: web.Request) -> web.Response:
        return await self._order(self._learning.stop)

    async def _save_deck(self, _: web.Request) -> web.Response:
        return await self._order(self._learning.save_again)

    async def _scan(self, request: web.Request) -> web.Response:
        code = await request.read()
        return await self._order(lambda: self._learning.scanned(code))

    async def _order(self, action: Callable[[], None]) -> web.Response:
        try:
            await asyncio.to_thread(action)
        except UserError as error:
            raise web.HTTPConflict(text=str(error)) from None
        return web.json_response(asdict(self._learning.status))

    async def _zones_in(self, request: web.Request) -> dict[str, Zone]:
        try:
            zones = _ZONES.validate_json(await request.read())
        except ValidationError:
            zones = {}
        if set(zones) != set(self._zones):
            hands = ", ".join(self._zones)
            raise web.HTTPBadRequest(text=f"Send [left, top, right, bottom] for each of {hands}.")
        return zones
