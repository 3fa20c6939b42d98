"""The alarms' page."""

from aiohttp import web

from croupier.office.alarms.service import PAGE, Alarms
from croupier.office.web.exchange import SIGNED_IN, Query, answer, not_found
from croupier.web.json_bodies import read_fields


def routes(alarms: Alarms) -> list[web.RouteDef]:
    async def show_open(_: web.Request) -> web.Response:
        return answer(alarms=alarms.open, webhook=alarms.webhook)

    async def show_past(request: web.Request) -> web.Response:
        past = await alarms.past(Query(request, "before").text("before"))
        return answer(alarms=past, before=past[-1].id if len(past) == PAGE else None)

    async def acknowledge(request: web.Request) -> web.Response:
        (alarm,) = await read_fields(request, id=(str,))
        if await alarms.acknowledge(alarm, SIGNED_IN.get().name) is None:
            raise not_found("invalid/no-record")
        return answer()

    return [
        web.get("/api/alarms", show_open),
        web.get("/api/alarms/past", show_past),
        web.post("/api/alarms/acknowledge", acknowledge),
    ]
