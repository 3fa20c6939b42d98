"""One table's page: how it stands, and a manager's commands to it."""

import dataclasses
import time

from aiohttp import web
from pydantic import TypeAdapter
from pydantic_core import from_json

from croupier.display.floor import Fields, TableFeed
from croupier.office.tables import Tables
from croupier.office.web.exchange import (
    SIGNED_IN,
    Query,
    answer,
    bad_request,
    not_found,
    understood,
)
from croupier.web.json_bodies import read_fields, refusal
from croupier_core.commands import ID_LENGTH_MAX
from croupier_core.deciding import TABLE_COMMANDS, Refused
from croupier_core.deciding.declaring import Management
from croupier_core.public.period import PeriodView

# The fields that a page may give. The signed-in name is never among them.
COMMANDS = {
    kind.type: [field.name for field in dataclasses.fields(kind) if field.name != "staff"]
    for kind in TABLE_COMMANDS.values()
    if issubclass(kind, Management)
}
_PERIOD = TypeAdapter(PeriodView)


def require_answering(tables: Tables, table: str) -> None:
    """So that a table that is away is refused at once, and is known to have done nothing."""
    feed = tables.feed(table)
    if not (feed and feed.is_beating):
        raise refusal(web.HTTPServiceUnavailable, Refused("busy/table-away"))
    if feed.has_twin:  # both would obey
        raise refusal(web.HTTPServiceUnavailable, Refused("not-now/twin"))


def routes(tables: Tables) -> list[web.RouteDef]:
    async def show(request: web.Request) -> web.Response:
        table = request.match_info["table"]
        if (tile := tables.floor.pit.tiles.get(table)) is None:
            raise not_found("invalid/no-table", table=table)
        feed = tables.feed(table)
        board = (feed and feed.latest("board")) or None
        return answer(**tile.summary(), id=table, now=time.time(), board=board)

    async def show_period(request: web.Request) -> web.Response:
        require_answering(tables, table := request.match_info["table"])
        reply = await tables.ask(table, "period")
        return answer(period=understood(_PERIOD, reply.get("period")))

    async def command(request: web.Request) -> web.Response:
        kind, fields = await _read_command(request)
        require_answering(tables, table := request.match_info["table"])
        if (feed := tables.feed(table)) and not _remembers(feed, Query(request, "journal", "shoe")):
            raise refusal(web.HTTPPreconditionFailed, Refused("stale/forgotten"))
        await tables.ask(table, kind, **fields, staff=SIGNED_IN.get().name)
        return answer()

    return [
        web.get("/api/tables/{table}", show),
        web.get("/api/tables/{table}/period", show_period),
        web.post("/api/tables/{table}/command", command),
    ]


def _remembers(feed: TableFeed, given_in: Query) -> bool:
    """Whether the table would know a repeat of a command first given in that journal and shoe."""
    state, journal, shoe = feed.latest("state"), given_in.text("journal"), given_in.number("shoe")
    if journal is not None and journal != state.get("journal"):
        return False
    return shoe is None or (state.get("shoe") or 0) in (shoe, shoe + 1)


async def _read_command(request: web.Request) -> tuple[str, Fields]:
    """The page gives the id, so that it can repeat a command whose answer it never had."""
    kind, command_id = await read_fields(request, type=(str,), id=(str,))
    if kind not in COMMANDS:
        raise bad_request("invalid/choice", field="type", names=", ".join(COMMANDS))
    if not (0 < len(command_id) <= ID_LENGTH_MAX and command_id.isprintable()):
        raise bad_request("malformed/id", count=ID_LENGTH_MAX)
    try:
        fields: Fields = from_json(await request.read(), allow_inf_nan=False)
    except ValueError as error:
        raise bad_request("malformed/json", cause=str(error)) from None
    del fields["type"]
    known = ["id", *COMMANDS[kind]]
    for name in fields.keys() - known:
        raise bad_request("invalid/parameter", field=name, names=", ".join(known))
    return kind, fields
