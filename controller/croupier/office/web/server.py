"""The office's web server. Tables need nothing from it."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from aiohttp import web

from croupier.display.server import DEFAULT_PORT
from croupier.office.alarms.service import Alarms
from croupier.office.archive.access import Archive
from croupier.office.following import Follower
from croupier.office.settings import FloorSettings
from croupier.office.staff import FloorStaff
from croupier.office.tables import Tables
from croupier.office.web import alarms as alarm_pages
from croupier.office.web import controls, day, guards, journals
from croupier.office.web import staff as staff_pages
from croupier.office.web.access import Access
from croupier.office.web.exchange import SIGNED_IN, answer
from croupier.office.web.pit import PitHistory
from croupier.office.web.review import Review
from croupier.web.site import html, new_app, open_site, serve_socket

PAGES = (
    "/", "/tables/{table}", "/day", "/review", "/coup", "/alarms", "/journals", "/break", "/staff",
)  # fmt: skip


class OfficeServer:
    def __init__(
        self, settings: FloorSettings, archive: Archive, tables: Tables,
        followers: Mapping[str, Follower], staff: FloorStaff, alarms: Alarms,
    ) -> None:  # fmt: skip
        self._settings = settings
        self._archive = archive
        self._floor = tables.floor
        self._alarms = alarms
        self._runner: web.AppRunner | None = None
        sessions = settings.staff_path.with_name(f"{settings.staff_path.name}-sessions")
        self._access = access = Access(staff, sessions, alarms.note_wrong_pin)
        self._pit_history = PitHistory(tables.floor.pit, archive, followers)
        self.app = new_app()
        self.app.middlewares.extend([guards.explain, guards.admitting(access)])
        self.app.add_routes(
            [
                web.get("/healthz", self._health),
                web.get("/sign-in", html("sign-in")),
                web.get("/api/sign-in", self._describe_sign_in),
                web.post("/api/sign-in", access.sign_in),
                web.get("/api/session", self._describe_session),
                web.delete("/api/session", access.sign_out),
                *(web.get(page, html("office")) for page in PAGES),
                web.get("/socket", self._watch_the_pit),
                *controls.routes(tables),
                *day.routes(archive, settings.calendar),
                *Review(archive, tables, settings.calendar).routes(),
                *alarm_pages.routes(alarms),
                *journals.routes(archive, followers),
                *staff_pages.routes(staff, tables.floor.pit),
            ]
        )

    async def start(self, launch: Callable[[Coroutine[Any, Any, None]], None]) -> str:
        """Gives the first page's address."""
        self._runner, url = await open_site(
            self.app, self._settings.web, DEFAULT_PORT, "web.listen"
        )
        launch(self._access.keep_checking())
        launch(self._pit_history.run())
        return f"{url}/"

    async def stop(self) -> None:
        if self._runner:
            await self._runner.cleanup()

    async def _health(self, _: web.Request) -> web.Response:
        state = "archive-down" if self._archive.trouble else "ok"
        state = "broker-down" if self._floor.trouble else state
        return web.json_response({"state": state}, status=200 if state == "ok" else 503)

    async def _describe_sign_in(self, request: web.Request) -> web.Response:
        return answer(
            signed_in=await self._access.member(request) is not None,
            has_manager=await self._access.has_manager(),
            simulated=self._is_simulated(),
        )

    async def _describe_session(self, _: web.Request) -> web.Response:
        member, alarms = SIGNED_IN.get(), self._alarms.open
        return answer(
            member={"name": member.name, "role": member.role},
            zone=self._settings.floor.timezone,
            simulated=self._is_simulated(),
            alarms=len(alarms),
            unacknowledged=sum(alarm.acknowledged_at is None for alarm in alarms),
            archive_trouble=self._archive.trouble,
        )

    async def _watch_the_pit(self, request: web.Request) -> web.StreamResponse:
        with self._floor.pit.hub.join() as page, self._access.attach(page, request):
            return await serve_socket(request, page, None)

    def _is_simulated(self) -> bool:
        tiles = self._floor.pit.tiles.values()
        said = [tile.status.get("simulated") is True for tile in tiles if tile.status]
        return bool(said) and all(said)
