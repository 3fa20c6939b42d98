"""What the office's server passes on of a table's answers."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from croupier.display.pit import Tile
from croupier.messages import body
from croupier.office import review
from croupier.office.tables import TableRefused
from croupier.office.web import controls, guards
from croupier.office.web.review import Review
from tests.audit.helpers import BANKER_WINS, PLAYER_WINS, plays
from tests.audit.test_forks import restored
from tests.office.helpers import Bookkeeper, look_up
from tests.office.test_breaks import put_back_with_its_mark


@pytest.fixture
def books(tmp_path):
    with Bookkeeper(tmp_path, "sqlite:///floor.db") as bookkeeper:
        yield bookkeeper


def get(books, path, reply_to):
    async def ask(_, kind, **fields):
        reply = reply_to(kind, **fields)
        if not reply["ok"]:
            raise TableRefused(reply["error"])
        return reply

    async def visit():
        feed = SimpleNamespace(is_beating=True, has_twin=False, latest=lambda _: {})
        tables = SimpleNamespace(ask=ask, feed=lambda _: feed)
        app = web.Application(middlewares=[guards.explain])
        app.add_routes(Review(books.archive, tables, books.calendar).routes())
        app.add_routes(controls.routes(tables))
        async with TestClient(TestServer(app)) as client:
            response = await client.get(path)
            return response.status, await response.json()

    return asyncio.run(visit())


@pytest.mark.parametrize("loses", [restored, put_back_with_its_mark])
def test_no_other_coups_timeline_is_given_before_the_archive_has_noticed(tabletop, books, loses):
    table = tabletop(betting="terminals", decks=12)
    plays(table, PLAYER_WINS, banker=100)
    with loses(table):
        plays(table, BANKER_WINS, banker=100)
        books.reads(table)
    plays(table, PLAYER_WINS, banker=100)
    assert look_up(table, "timeline", coup=2)["ok"]

    lost, kept = (
        get(
            books,
            f"/api/coup/timeline?record={found.match.id}",
            lambda kind, **fields: look_up(table, kind, **fields),
        )
        for found in books.query(review.find, review.Search())
    )
    assert (lost[0], kept[0]) == (410, 200)
    assert kept[1]["results"][0]["coup"] == 1


@pytest.mark.parametrize(
    "path", ["coup/timeline?table=t1&coup=1", "coup/picture?table=t1&coup=1", "tables/t1/period"]
)
@pytest.mark.parametrize(
    "reply",
    [
        {"ok": True},
        {"ok": True, "jpeg": "A", "lines": 7, "period": {"fills": "many"}},
        {"ok": False, "error": {"code": 7, "args": None}},
    ],
)
def test_nonsense_is_named_and_not_passed_on(books, path, reply):
    status, answer = get(books, f"/api/{path}", lambda *_, **__: reply)
    assert (status, answer["error"]["args"]) == (502, {"case": "not-understood"})


def test_a_number_beyond_any_float_leaves_a_tile_readable():
    tile = Tile()
    tile.hear("state", json.loads('{"shoe": 1e999}'))
    assert json.loads(body(tile.summary()))["state"] == {"shoe": None}
