"""How long the pit says that a table has waited."""

import time

import pytest

from croupier.display.pit import Tile
from croupier.messages import utc
from croupier.office.web import queries
from tests.audit.helpers import PLAYER_WINS
from tests.office.helpers import Bookkeeper

CAMERA = {"devices": {"camera": {"state": "ok"}}}
SLOW_CLOCK = 3600


def table_time(ago=0):
    return utc(time.time() - SLOW_CLOCK - ago)


def heard(status=CAMERA, ago=0, **state):
    tile = Tile()
    tile.hear("status", status)
    tile.hear("state", {"at": table_time(ago), **state})
    tile.hear("heartbeat", {"at": table_time()})
    return tile


def waited(tile, wait):
    since = tile.summary()["since"].get(wait)
    return since and pytest.approx(time.time() - since, abs=10)


def result(*witnesses, status="final"):
    return {"status": status, "checked_by": list(witnesses)}


def test_a_hold_counts_from_its_start_whatever_the_tables_clock_and_later_states_say():
    tile = heard(phase="held", ago=300)
    tile.hear("state", {"at": table_time(), "phase": "held"})
    assert waited(tile, "held") == 300
    tile.hear("state", {"at": table_time(), "phase": "dealing"})
    assert waited(tile, "held") is None


def test_the_archive_dates_only_a_wait_whose_start_was_not_heard():
    tile = heard(phase="held", ago=60)
    tile.recall({"held": table_time(900)}, None)
    assert waited(tile, "held") == 900
    for phase in ("ready", "held"):
        tile.hear("state", {"at": table_time(30), "phase": phase})
    assert waited(tile, "held") == 30


def test_a_table_is_unverified_until_the_camera_checks_a_result():
    tile = heard(last_result=result("shoe", "person"), ago=200)
    for last in (result("shoe"), result("person", status="void")):
        tile.hear("state", {"at": table_time(), "last_result": last})
        assert waited(tile, "unverified") == 200
    for last in (result("shoe", "camera"), result("person", status="corrected")):
        tile.hear("state", {"at": table_time(), "last_result": last})
        assert waited(tile, "unverified") is None
    assert waited(heard(without_camera=True, ago=50), "unverified") == 50
    assert waited(heard({"devices": {}}, last_result=result("shoe")), "unverified") is None


def test_the_archive_knows_when_a_hold_and_a_run_of_unchecked_results_began(tabletop, tmp_path):
    table = tabletop(camera=True)
    for checked in (False, True, False, False):
        table.deals(PLAYER_WINS)
        if checked:
            table.camera_sees(player="9S KH", banker="3D 4C")
        else:
            table.wait(2)
            table.does("confirm")
        table.camera_sees()
    table.draws("2S")
    table.does("call_supervisor", cause="dropped-card")
    with Bookkeeper(tmp_path, "sqlite:///floor.db") as archive:
        archive.reads(table)
        assert archive.query(queries.unverified_since, "t1", False) == table.results[2]["at"]
        assert archive.query(queries.held_since, "t1", 5, "dropped-card") == table.state["at"]
        assert archive.query(queries.held_since, "t1", 6, "dropped-card") is None


def test_only_a_change_is_told_and_nonsense_is_no_time():
    tile = heard(phase="held", at={"not": "a time"}, offers=[{"type": "void"}])
    change = tile.take_change()
    assert (change["since"]["held"], "offers" in change["state"]) == (None, False)
    tile.hear("heartbeat", {"at": "never"})
    assert tile.take_change() is None
