"""What the office's server lets each visitor do, whatever a page shows."""

import asyncio
import time
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from croupier.office.service import Office
from croupier.office.settings import load_floor
from croupier_sim import SimTable
from tests.end_to_end.floor import until
from tests.office.helpers import LISTED, RunningOffice
from tests.office.visiting import PATIENCE_SECONDS, PIN, Visitor, staff_of

pytestmark = pytest.mark.slow
OPEN_TO_ALL = {"/healthz", "/sign-in", "/api/sign-in", "/languages", "/languages/sim", "/static"}
COMMAND = "/api/tables/sim/command"
FILL = {"id": "fill-1", "type": "chip_fill", "amount": 5000, "reason": "low tray"}


@pytest.fixture(scope="module")
def table():
    with SimTable(broker="standalone", settings=LISTED) as table:
        yield table


@pytest.fixture(scope="module")
def office(table, tmp_path_factory):
    with RunningOffice(tmp_path_factory.mktemp("office"), table.addresses["mqtt"]) as office:
        yield office
        assert "Traceback" not in office.log


@pytest.fixture(scope="module")
def manager(office):
    visitor = Visitor.hired(office, "Mei")
    until(lambda: visitor.ask("GET", "/api/tables/sim/period").status == 200, "the table")
    return visitor


@pytest.fixture(scope="module")
def routes(office):
    """Every one that the server has, so that a new one is tested too."""
    with closing(asyncio.new_event_loop()) as loop:
        unstarted = Office(load_floor(office.file), loop)
        unstarted.archive.close()
    paths = {(each.method, each.resource.canonical) for each in unstarted.web.app.router.routes()}
    return sorted((method, path.format(table="sim", language="sim")) for method, path in paths)


def test_a_stranger_gets_nothing_but_the_sign_in(office, routes):
    stranger = Visitor(office)
    closed = [(method, path) for method, path in routes if path not in OPEN_TO_ALL]
    assert {("GET", "/day"), ("GET", "/api/day.csv"), ("POST", COMMAND)} <= set(closed)
    for method, path in closed:
        response = stranger.ask(method, path)
        if path.startswith(("/api/", "/socket")):
            assert response.status == 401, path
        else:
            assert response.headers["Location"].startswith("/sign-in?next="), path
    with pytest.raises(InvalidStatus, match="401"):
        stranger.dial()
    until(lambda: stranger.ask("GET", "/healthz").json == {"state": "ok"}, "the broker")


def test_surveillance_changes_nothing_but_alarms_and_does_not_see_the_staff(office, routes):
    watcher = Visitor.hired(office, "Eye", "surveillance")
    tried = [route for route in routes if route[1] not in (*OPEN_TO_ALL, "/api/session")]
    assert {route for route in tried if watcher.ask(*route).status == 403} == {
        ("POST", COMMAND),
        *((method, "/api/staff") for method in ("GET", "HEAD", "POST", "PUT", "DELETE")),
    }
    staff_of(office).change_role("Eye", "manager")
    assert watcher.ask("GET", "/api/staff").status == 200
    staff_of(office).change_role("Eye", "surveillance")
    assert watcher.refusal("GET", "/api/staff") == (403, "Only a manager may do that.")


def test_a_session_is_good_only_at_its_own_host_name_and_origin(manager):
    port = manager.address.partition(":")[2]
    assert manager.ask("GET", "/api/day").headers["Cache-Control"] == "no-store"
    assert manager.ask("GET", "/api/day", Host=f"other.test:{port}").status == 401
    assert manager.ask("POST", COMMAND, FILL, Origin="http://other.test").status == 403


@pytest.mark.parametrize("end", ["removed", "new PIN", "made a dealer", "signed out"])
def test_the_end_of_a_session_closes_its_socket(office, end):
    visitor, staff = Visitor.hired(office, end), staff_of(office)
    with visitor.dial() as link:
        link.recv(PATIENCE_SECONDS)
        {
            "removed": lambda: staff.remove(end),
            "new PIN": lambda: staff.set_pin(end, "99887766"),
            "made a dealer": lambda: staff.change_role(end, "dealer", PIN),
            "signed out": lambda: visitor.ask("DELETE", "/api/session"),
        }[end]()
        assert visitor.ask("GET", "/api/session").status == 401
        deadline = time.monotonic() + PATIENCE_SECONDS
        with pytest.raises(ConnectionClosed):
            until(lambda: link.recv(PATIENCE_SECONDS) and time.monotonic() > deadline, "the end")


def test_guessing_is_slowed_and_raises_an_alarm_and_a_tables_pin_opens_nothing(office, manager):
    staff_of(office).add("Sam", "supervisor", "2468")
    guesser = Visitor(office, source="127.0.0.2")
    right_but_for_tables, wrong = guesser.sign_in("Sam", "2468"), guesser.sign_in("Sam", "0000")
    assert (right_but_for_tables.status, right_but_for_tables.body) == (403, wrong.body)
    until(lambda: guesser.sign_in("Mei", "00000000").status == 429, "the wait")
    assert Visitor(office).sign_in("mei").status == 200
    until(
        lambda: any("sign-in" in each["text"] for each in manager.get("/api/alarms")["alarms"]),
        "the alarm",
    )


def test_a_command_is_the_signed_in_managers_and_its_repeat_is_done_once(table, manager):
    assert manager.refusal("POST", COMMAND, FILL | {"staff": "Other"})[0] == 400
    assert manager.refusal("POST", COMMAND, FILL | {"type": "void"})[0] == 400
    assert [manager.ask("POST", COMMAND, FILL).status for _ in range(2)] == [200, 200]
    assert manager.refusal("POST", f"{COMMAND}?journal=other", FILL | {"id": "lost"})[0] == 412
    assert manager.get("/api/tables/sim/period")["period"]["fills"] == 5000
    (found,) = until(lambda: manager.get("/api/review?ruling=chip_fill")["found"], "the ruling")
    assert (found["match"]["staff"], found["match"]["reason"]) == ("Mei", "low tray")
    status, message = manager.refusal("POST", COMMAND, FILL | {"id": "other", "amount": 0})
    assert (status, message) == (409, "A fill or a credit is above zero. Give the amount.")


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("day?day=01/02/2027", 400, "`day` must be a date with the year first"),
        ("day.csv?day=9999-12-31", 400, "`day` must be a date"),
        ("day?by=shoe", 400, "`by` must be one of: table, dealer, seat, wager, hour."),
        ("day?by=seat&by=table", 400, "`by` is unknown or repeated"),
        ("review?dealr=Mei", 400, "`dealr` is unknown"),
        ("review?since=yesterday", 400, "`since` must be a date and a time"),
        ("review?until=0001-01-01T00:00", 400, "`until` must be a date and a time"),
        ("review?since=2027-01-02&until=2027-01-01", 400, "must end after it starts"),
        ("review?ruling=lunch", 400, "`ruling` must be one of: any, void"),
        ("review?before=99999999999999999999", 400, "`before` must be a whole number"),
        ("coup?table=sim", 400, "Give `record`, or `table` and `coup`."),
        ("coup?record=999999", 404, "no such record"),
        ("coup?table=%00&coup=1", 404, "has been heard"),
        ("coup/timeline?table=sim&coup=999", 409, "The journal has no such coup."),
        ("break?id=-1", 400, "`id` must be a whole number"),
        ("tables/nowhere", 404, "No table nowhere has been heard."),
        ("tables/nowhere/period", 503, "The table is away."),
    ],
)
def test_a_bad_query_is_refused_with_its_cause(manager, query, status, cause):
    refusal = manager.refusal("GET", f"/api/{query}")
    assert refusal[0] == status
    assert cause in refusal[1]
