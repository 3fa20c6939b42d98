"""What the office's server tells of a floor, also when part of that has been away."""

import time
from datetime import datetime

import pytest

from croupier.office.review import FOUND_MAX
from croupier_sim.network.ports import free_port
from tests.end_to_end.floor import until
from tests.office.helpers import LISTED, Bookkeeper
from tests.office.visiting import Visitor
from tests.postgres import Postgres
from tests.tabletop import Tabletop

pytestmark = pytest.mark.slow


def seconds(at):
    return datetime.fromisoformat(at).timestamp()


def test_a_restart_forgets_no_session_no_wait_and_no_silent_table(croupier_tables, offices):
    table = croupier_tables(broker="standalone", settings=LISTED)
    office = offices(table.addresses["mqtt"])
    office.sections["web"]["listen"] = Visitor(office).address
    manager = Visitor.hired(office, "Mei")
    table.dealer.draws()
    table.command("call_supervisor", coup=table.state["coup"], cause="dropped-card")
    held_at = seconds(table.wait_state(phase="held")["at"])
    until(lambda: time.time() > held_at + 2, "a wait that can be told from a new one")
    table.command("acknowledge", alert=table.state["alerts"][0]["id"])  # a later state

    def summary():
        response = manager.ask("GET", "/api/tables/sim")
        return response.json if response.status == 200 else {"since": {}}

    office.kill()
    office.start()
    until(lambda: abs(summary()["since"].get("held", 0) - held_at) < 1, "the hold's own time")

    table.kill_controller()
    table.stop_broker()
    office.kill()
    office.start()
    silent = until(lambda: summary()["since"].get("offline") and summary(), "the silent table")
    assert (silent["beating"], silent["status"]) == (False, None)
    assert held_at - 1 < silent["since"]["offline"] < time.time()
    assert manager.ask("GET", "/healthz").status == 503


def test_only_the_journal_that_has_a_coup_is_asked_for_its_timeline(croupier_tables, offices):
    table = croupier_tables(broker="standalone", settings=LISTED)
    manager = Visitor.hired(offices(table.addresses["mqtt"]), "Mei")

    def coups(count):
        found = manager.get("/api/review")["found"]
        return len(found) == count and [each["match"] for each in reversed(found)]

    def winner(record):
        response = manager.ask("GET", f"/api/coup/timeline?record={record['id']}")
        return response.json["results"][0]["winner"] if response.status == 200 else response.status

    table.dealer.deals("tie")
    table.back_up()
    table.dealer.deals("player")
    until(lambda: coups(2), "both coups")
    table.restore()
    kept, lost = until(lambda: (both := coups(2))[1]["lost_in"] and both, "the break")
    assert (winner(kept), winner(lost)) == ("tie", 410)

    table.new_journal()
    table.dealer.deals("banker")
    *_, new = until(lambda: coups(3), "the new journal's coup")
    assert new["coup"] == kept["coup"]
    assert (winner(kept), winner(new)) == (410, "banker")

    table.kill_controller()
    until(lambda: not manager.get("/api/tables/sim")["beating"], "the silence")
    assert winner(new) == 503
    assert manager.get(f"/api/coup?record={new['id']}")["records"][0]["result"] == new["result"]


def test_review_pages_through_every_coup_once(offices, tmp_path):
    table = Tabletop(tmp_path / "t1", "results")
    for _ in range(FOUND_MAX + 1):
        if "enter_result" not in table.offers:
            table.does("new_shoe")
        table.does("enter_result", winner="tie")
    office = offices(f"mqtt://127.0.0.1:{free_port()}")
    with Bookkeeper(office.folder, "sqlite:///floor.db") as bookkeeper:
        bookkeeper.reads(table)
    table.crash()
    watcher = Visitor.hired(office, "Eye", "surveillance")
    first = watcher.get("/api/review?table=t1&dealer=")
    second = watcher.get(f"/api/review?table=t1&before={first['before']}")
    coups = [each["match"]["coup"] for page in (first, second) for each in page["found"]]
    assert (coups, second["before"]) == (list(range(FOUND_MAX + 1, 0, -1)), None)


def test_without_its_archive_it_says_so_and_still_runs_the_floor(croupier_tables, offices):
    table = croupier_tables(broker="standalone", settings=LISTED)
    with Postgres() as server:
        office = offices(table.addresses["mqtt"], archive={"url": server.new_database()})
        manager = Visitor.hired(office, "Mei")
        table.dealer.deals()
        table.dealer.starts_shoe()
        until(lambda: any(j["anchors"] for j in manager.get("/api/journals")["journals"]), "one")
        assert len(manager.get("/api/anchors?table=sim")["anchors"]) >= 1
        assert manager.get("/api/review/choices")["tables"] == ["sim"]
        assert len(manager.get("/api/coup?table=sim&coup=1")["records"]) == 1
        server.stop()
        for path in ("day", "day.csv", "review", "journals", "alarms/past"):
            status, message = manager.refusal("GET", f"/api/{path}")
            assert status == 503
            assert "Check the server, and archive.url." in message
        assert Visitor(office).sign_in("Mei").status == 200
        close = {"id": "c1", "type": "close_table", "reason": "end of shift"}
        assert manager.ask("POST", "/api/tables/sim/command", close).status == 200
        table.wait_state(closed=True)
    assert "Traceback" not in office.log
