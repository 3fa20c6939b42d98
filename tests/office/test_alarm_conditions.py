"""Holds left waiting, and whatever is down, on a clock that the test turns."""

from types import SimpleNamespace

import pytest

from croupier.messages import utc
from croupier.office.alarms import conditions
from tests.office.alarm_helpers import LOST, WatchedFloor

HOLD = {"code": "mismatch", "coup": 7, "readings": {"player": [{"shoe": "9S"}]}}
UNPLUGGED = {"state": "down", "code": "port-unplugged", "args": {"port": "COM3"}}
MANY = [f"t{n}" for n in range(2, 31)]


@pytest.fixture
def floor():
    with WatchedFloor() as made:
        made.start("t1")
        assert made.wait(20) == []
        yield made


def test_a_hold_is_an_alarm_once_it_has_waited_and_until_it_is_ruled_on(floor):
    floor.says("t1", "state", hold=HOLD)
    assert floor.wait(170) == []
    floor.says("t1", "state", hold=HOLD | {"code": "dispute"})
    assert floor.wait(170) == []
    assert floor.wait(300) == [("hold-waiting", "t1")]
    floor.says("t1", "state", hold=None)
    assert floor.wait(3) == []
    assert floor.raised == ["hold-waiting"]


def test_a_hold_that_began_before_the_office_started_is_timed_by_its_table(floor):
    floor.restart_office()
    floor.start("t1")
    floor.says("t1", "state", hold=HOLD, at=utc(1_800_000_000 - 3600))
    assert floor.wait(1) == [("hold-waiting", "t1")]
    (alarm,) = floor.register.open.values()
    assert alarm.args == {"table": "t1", "hold": "mismatch", "coup": 7}
    assert alarm.text.endswith("The camera and the shoe disagree about a card.")


def test_a_silent_table_is_one_alarm_and_its_other_alarms_stand(floor):
    floor.says("t1", "status", state="online", devices={"shoe": UNPLUGGED})
    assert floor.wait(29) == []
    assert floor.wait(2) == [("device-down", "t1")]
    assert "COM3 was unplugged" in floor.register.open["device/t1/'shoe'"].text
    floor.beating.clear()
    assert floor.wait(29) == [("device-down", "t1")]
    assert floor.wait(600) == [("device-down", "t1"), ("table-down", "t1")]
    floor.start("t1")
    assert floor.wait(3) == []
    assert floor.raised == ["device-down", "table-down"]


@pytest.mark.parametrize(
    ("kind", "fields"), [("status", {"state": "stopped"}), ("state", {"closed": True})]
)
def test_a_stopped_or_closed_table_is_not_down_even_after_the_broker_forgets(floor, kind, fields):
    floor.says("t1", "status", state="online", devices={"shoe": UNPLUGGED})
    floor.says("t1", kind, **fields)
    floor.wait(60)
    floor.beating.clear()
    floor.wait(60)
    floor.restart_office()
    floor.wait(60)
    assert floor.raised == []


def test_a_known_table_that_is_silent_when_the_office_starts_is_down(floor):
    floor.beating.clear()
    floor.restart_office()
    assert floor.wait(29) == []
    assert floor.wait(2) == [("table-down", "t1")]
    floor.restart_office()
    assert floor.wait(60) == [("table-down", "t1")]
    assert floor.raised == ["table-down"]


def test_a_lost_broker_is_one_alarm_and_tables_get_time_to_return(floor):
    floor.start(*MANY)
    floor.wait(1)
    floor.floor.trouble = LOST
    assert floor.wait(300) == [("broker-down", None)]
    floor.floor.trouble = None
    floor.beating.clear()
    assert floor.wait(25) == []
    floor.beating.update(MANY)
    assert floor.wait(45) == [("table-down", "t1")]
    assert floor.raised == ["broker-down", "table-down"]


def test_a_floor_that_falls_silent_is_one_alarm(floor):
    floor.start(*MANY)
    floor.wait(1)
    floor.beating = {"t1"}
    assert floor.wait(100) == [("tables-down", None)]
    for table in MANY[1:]:
        floor.beating.add(table)
        floor.wait(1)
    assert floor.wait(40) == [("table-down", "t2")]
    assert floor.raised == ["tables-down", "table-down"]


def test_an_office_that_was_itself_held_up_blames_no_table(floor):
    floor.now += 3600
    floor.conditions.check(None)
    floor.wait(60)
    assert floor.raised == []


def test_a_table_that_never_returns_is_forgotten(floor, monkeypatch):
    monkeypatch.setattr(conditions, "RETIRE_SECONDS", 100)
    floor.beating.clear()
    assert floor.wait(90) == [("table-down", "t1")]
    assert floor.wait(200) == []
    floor.beating.add("t1")
    floor.wait(1)
    floor.beating.clear()
    assert floor.wait(40) == [("table-down", "t1")]


def test_an_archive_or_a_history_that_keeps_failing_is_one_alarm_each(floor):
    follower = floor.followers["t1"] = SimpleNamespace()
    for trouble in ["Full.", None] * 10:
        floor.archive_trouble = follower.trouble = trouble
        floor.wait(4)
    assert sorted(floor.raised) == ["archive-down", "history-unread"]
    assert floor.wait(30) == []


@pytest.mark.parametrize(
    "device", [{}, UNPLUGGED | {"args": {}}, UNPLUGGED | {"code": "new"}, UNPLUGGED | {"args": 1}]
)
def test_a_later_versions_faults_and_holds_are_alarms_too(floor, device):
    floor.says(
        "t1", "status", state="online", devices={"laser": device, "camera": {"state": "moved"}}
    )
    floor.says("t1", "state", hold={"code": ["new"]})
    assert floor.wait(200) == [("device-down", "t1"), ("hold-waiting", "t1")]
    assert {alarm.args["case"] for alarm in floor.register.open.values()} == {"unexplained"}


@pytest.mark.parametrize("at", ["1970-01-01T00:00:09.000Z", "2027-01-15T09:00:00.000Z"])
def test_a_table_whose_clock_is_wrong_is_an_alarm_until_it_is_set(floor, at):
    floor.start("t1")
    floor.beating.clear()
    for _ in range(31):
        floor.says("t1", "heartbeat", at=at)
        raised = floor.wait(1)
    assert raised == [("clock-wrong", "t1")]
    floor.beating.add("t1")
    assert floor.wait(3) == []
