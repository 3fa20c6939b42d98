"""Each fault by its name in a scenario, as a subscriber sees it."""

import pytest

from croupier_sim import Discrepancy, SimTable
from tests.simulators.helpers import SCENARIOS, hands

COUP = "9S 3D KH 4C"


@pytest.fixture(scope="module")
def shared_table():
    with SimTable() as table:
        yield table


@pytest.fixture
def table(shared_table):
    shared_table.dealer.starts_shoe()
    return shared_table


@pytest.fixture
def subscriber(table):
    """Joins when no event is on its way, so that a fault meets only the test's own."""
    seq = table.command("snapshot")["seq"]
    table.wait(lambda: table.watcher.messages("event")[-1]["seq"] >= seq)
    subscriber = table.client("vendor")
    subscriber.catch_up()
    yield subscriber
    subscriber.close()


def test_split_frames_arrive_a_byte_at_a_time_and_change_nothing(table, monkeypatch):
    sizes, write = [], table.line.outlet.write
    monkeypatch.setattr(table.line.outlet, "write", lambda d: (sizes.append(len(d)), write(d)))
    *_, result = table.play(f"split frames 2\ndeal {COUP}")
    assert sizes[:49] == [1] * 48 + [8]
    assert hands(result) == ("9S KH", "3D 4C")


def test_a_corrupt_frame_is_logged_and_its_next_copy_taken(table):
    *_, result = table.play(f"corrupt frames 10\ndeal {COUP}")
    assert hands(result) == ("9S KH", "3D 4C")
    assert "line noise (bad checksum)" in table.log


def test_a_repeated_frame_is_one_card(table):
    start = len(table.line.sent)
    *_, result = table.play(f"repeat frames\ndeal {COUP}")
    assert table.line.sent[start:].count(table.line.sent[start : start + 8]) == 6
    assert hands(result) == ("9S KH", "3D 4C")


def test_a_lost_frame_holds_the_coup_and_a_void_ends_it(table):
    *_, hold, void = table.play("draw\nlose frames\ndraw\ndraw\nexpect hold\nvoid")
    assert (hold["code"], void["status"]) == ("sequence-gap", "void")


def test_a_hold_that_the_scenario_does_not_expect_fails_it(table):
    with pytest.raises(Discrepancy, match=r"line 5: The table is held \(sequence-gap\)"):
        table.play("draw\nlose frames\ndraw\ndraw\nfinish\ndeal")
    table.supervisor.voids()


def test_a_misread_and_an_overdraw_raise_alerts(table):
    since = len(table.watcher.events)
    table.play(f"misread\ndraw {COUP}\noverdraw\ndiscard overdraw\nfinish")
    alerts = [event["code"] for event in table.watcher.events[since:] if event["type"] == "alert"]
    assert alerts == ["unreadable", "overdraw"]
    assert table.state["cards"]["discarded"] == 1


def test_an_unplugged_shoe_shows_in_the_status(table):
    table.play("unplug shoe")
    assert table.watcher.status["devices"]["shoe"]["state"] == "down"
    table.play("plug shoe\ndeal tie\nexpect winner tie")


def test_a_correction_and_a_void_are_new_revisions(table):
    results = table.play(f"deal {COUP}\ncorrect 3D 9S 4C KH\nvoid")
    assert [(r["revision"], r["status"], r["winner"]) for r in results] == [
        (1, "final", "player"),
        (2, "corrected", "banker"),
        (3, "void", None),
    ]


def test_a_duplicated_result_arrives_twice_and_a_dropped_one_never(table, subscriber):
    _, twice, _, _, last = table.play("duplicate result\ndeal\ndrop result\ndeal\ndeal")
    subscriber.wait(lambda: last in subscriber.messages("result"))
    assert subscriber.messages("result") == [twice, twice, last]


def test_dropped_events_leave_a_gap_that_catch_up_fills(table, subscriber):
    before = subscriber.events[-1]["seq"]
    table.play("drop event 3\ndeal")
    subscriber.catch_up()
    events = subscriber.events
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert subscriber.wait(lambda: subscriber.messages("event"))[0]["seq"] == before + 4


def test_a_broker_outage_cuts_subscribers_off(table, subscriber):
    table.play("stop broker")
    subscriber.wait(lambda: not subscriber.connected)
    table.play(f"deal {COUP}\nstart broker\nexpect cards {COUP}")
    subscriber.wait(lambda: subscriber.connected)


def test_a_killed_controller_keeps_its_addresses_and_a_new_journal_starts_again(croupier_table):
    table = croupier_table
    addresses, pid, first = table.addresses, table.pid, table.dealer.deals()
    *_, second = table.play("kill controller\nstart controller\ndeal")
    assert (table.addresses, second["journal"], second["coup"]) == (addresses, first["journal"], 2)
    assert table.pid != pid

    *_, third = table.play("new journal\ndeal")
    assert third["journal"] != first["journal"]
    assert (third["coup"], table.results) == (1, [third])


@pytest.mark.croupier(protocol="bee-tek")
def test_a_card_readers_overdraw_and_misread_wait_for_a_ruling(croupier_table):
    table = croupier_table
    table.play(f"""
        draw {COUP}
        overdraw 5H
        expect hold extra-card
        press dispose_card keep
        keep overdraw
        finish
        draw 8D 2C KS
        finish
        expect cards 5H 8D 2C KS
        misread
        draw
        expect hold unreadable-card
        void
        deal
    """)
    assert [result["status"] for result in table.results] == ["final", "final", "void", "final"]


def test_a_swapped_card_is_held_by_the_camera(croupier_tables):
    table = croupier_tables(scenario=SCENARIOS / "swapped-card.txt")
    table.play()
    void, verified = table.results
    assert (void["status"], verified["checked_by"]) == ("void", ["shoe", "camera"])

    table.play("misread 8H\ndraw 9C 3H KS 4D\nfinish\nexpect hold mismatch")
    assert table.state["hands"]["player"]["cards"][0] == "8H"
