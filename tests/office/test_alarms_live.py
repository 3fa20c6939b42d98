"""Alarms from an office as a process, with real tables, a broker and a receiver."""

import pytest

from croupier.office.alarms import store
from tests.end_to_end.floor import until
from tests.office.alarm_helpers import Receiver
from tests.office.helpers import LISTED, Bookkeeper

pytestmark = pytest.mark.slow


@pytest.fixture
def receiver():
    with Receiver() as made:
        yield made


def test_fair_play_raises_nothing_and_a_fault_is_told_once_across_a_kill(
    croupier_tables, offices, receiver
):
    table = croupier_tables(betting="terminals", auto_bet=True, broker="mosquitto", settings=LISTED)
    office = offices(table.addresses["mqtt"], alarms=receiver.settings)
    played = table.dealer.deals_coups(30)[-1]["coup"]
    with Bookkeeper(office.folder, "sqlite:///floor.db") as books:

        def judged():
            return books.query(store.notes, "seat").get("sim/seat-1", {}).get("coup", 0)

        until(lambda: judged() >= played, "the rules to judge the play")
        assert books.query(store.live) == books.query(store.finished, None, 1) == []
        assert receiver.calls == []

        office.kill()
        office.sections["alarms"] = receiver.settings | {"hold_seconds": 1, "down_seconds": 5}
        receiver.answer = lambda _: 503
        table.command("call_supervisor", cause="dispute")
        office.start()
        until(lambda: receiver.calls, "the hold's alarm")
        office.kill()
        table.kill_controller()
        receiver.answer = lambda _: 204
        office.start()
        until(lambda: receiver.taken() == ["hold-waiting", "table-down"], "both alarms")
        table.start_controller()
        table.supervisor.resumes()
        until(lambda: receiver.taken("resolved") == ["hold-waiting", "table-down"], "their ends")
        played = table.dealer.deals()["coup"]
        until(lambda: judged() >= played and not books.query(store.live), "the ruling to be read")
        assert len(books.query(store.finished, None, 9)) == 2
        assert len({call.id for call in receiver.calls}) == 4


def test_an_unlisted_office_a_lost_shoe_and_a_lost_broker(croupier_tables, offices, receiver):
    table = croupier_tables(broker="mosquitto")
    offices(table.addresses["mqtt"], alarms=receiver.settings | {"down_seconds": 1})
    table.unplug()
    until(lambda: {"device-down", "history-unread"} <= {*receiver.taken()}, "the table's alarms")
    table.stop_broker()
    until(lambda: "broker-down" in receiver.taken(), "the broker's alarm")
    said = {call.data["code"]: call.data for call in receiver.calls}
    assert said["device-down"]["args"]["device"] == "shoe"
    assert 'Add "office" to clients.offices' in said["history-unread"]["text"]
