"""Alarms from real tables' histories, in each database, and their webhook."""

import threading
import time
from contextlib import ExitStack

import pytest
from pydantic import ValidationError
from sqlalchemy import func, select

from croupier.office.alarm_settings import AlarmsSection
from croupier.office.alarms import register, store, webhook
from croupier.office.archive import schema
from croupier.office.days import now
from tests.audit.helpers import (
    BANKER_WINS,
    PLAYER_WINS,
    an_evening,
    corrects,
    plays,
    rechain,
    tamper,
)
from tests.audit.test_forks import restored
from tests.office.alarm_helpers import SECRET, Lookout, Receiver
from tests.office.helpers import Bookkeeper


@pytest.fixture
def receiver():
    with Receiver() as made:
        yield made


@pytest.fixture
def books(tmp_path):
    """For what does not depend on the database."""
    with Bookkeeper(tmp_path, f"sqlite:///{tmp_path}/floor.db") as made:
        yield made


@pytest.fixture
def lookouts():
    """Each start stops the one before, without warning."""
    with ExitStack() as running:

        def start(bookkeeper, **settings):
            running.close()
            return running.enter_context(Lookout(bookkeeper, **settings))

        yield start


def guesses(table, count=5):
    for _ in range(count):
        table.now += 20
        reply = table.command("deal_by_hand", **table.signature() | {"pin": "9753"})
        assert reply["error"]["code"] == "wrong-pin"


def raises_one(lookout, staff=None):
    for _ in range(5):
        lookout.alarms.note_wrong_pin(staff)
    lookout.catches_up()
    return lookout.alarms.open[0]


def test_an_incident_is_counted_across_restarts_and_open_until_acknowledged(
    tabletop, bookkeeper, lookouts
):
    table = tabletop()
    guesses(table, 4)
    bookkeeper.reads(table)
    assert lookouts(bookkeeper).catches_up(table) == []
    guesses(table, 1)
    bookkeeper.reads(table)
    assert lookouts(bookkeeper).catches_up(table) == ["wrong-pins"]

    lookout = lookouts(bookkeeper)
    assert lookout.catches_up(table) == ["wrong-pins"]
    (alarm,) = lookout.alarms.open
    assert (alarm.text, alarm.delivery) == ("5 wrong PINs were given at table t1.", None)
    lookout.run(lookout.alarms.acknowledge(alarm.id, "Manager"))

    lookout = lookouts(bookkeeper)
    assert lookout.catches_up(table) == []
    again = lookout.run(lookout.alarms.acknowledge(alarm.id, "Another"))
    assert lookout.run(lookout.alarms.past()) == [again]
    assert (again.acknowledged_by, again.is_open) == ("Manager", False)
    assert lookout.run(lookout.alarms.acknowledge("no\0such", "Manager")) is None


def test_guesses_at_one_member_add_up_across_the_floor(tabletop, books, lookouts):
    lookout = lookouts(books)
    table = tabletop()
    table.clock_offset = time.time() - table.now
    guesses(table, 3)
    books.reads(table)
    for _ in range(2):
        lookout.alarms.note_wrong_pin("Supervisor")
    assert lookout.catches_up(table) == ["wrong-pins"]
    assert lookout.alarms.open[0].args == {"case": "member", "staff": "Supervisor", "count": 5}


def test_old_history_raises_nothing_but_an_outage_of_days_does(tabletop, books, lookouts):
    table = tabletop()
    guesses(table)
    table.now += 3 * 3600
    books.reads(table)
    assert lookouts(books).catches_up(table) == []
    table.now += 86_400
    guesses(table)
    table.now += 3 * 86_400
    books.reads(table)
    assert lookouts(books).catches_up(table) == ["wrong-pins"]


def test_a_rebuilt_archive_gives_a_recent_alarm_its_old_id(tabletop, tmp_path, lookouts):
    table, ids = tabletop(), []
    guesses(table)
    for name in ("first", "rebuilt"):
        with Bookkeeper(tmp_path, f"sqlite:///{name}.db") as books, Lookout(books) as lookout:
            books.reads(table)
            lookout.catches_up(table)
            ids += [alarm.id for alarm in lookout.alarms.open]
        table.now += 3600
    assert ids == [ids[0]] * 2


def test_a_hold_that_came_and_went_while_the_office_was_away(tabletop, bookkeeper, lookouts):
    table = tabletop()
    table.draws("4S")
    for seconds in (170, 190):
        table.does("call_supervisor", cause="dispute")
        table.now += seconds
        table.rules("resume")
    bookkeeper.reads(table)
    lookout = lookouts(bookkeeper)
    assert lookout.catches_up(table) == []
    (alarm,) = lookout.run(lookout.alarms.past())
    assert (alarm.code, alarm.args["hold"]) == ("hold-waiting", "dispute")


def test_a_careless_dealer_and_a_seat_that_cannot_lose(tabletop, bookkeeper, lookouts):
    table = tabletop(betting="terminals")
    table.hands_over("Dealer")
    for _ in range(6):
        table.does("open_betting")
        assert table.bets("player", 100)["ok"]
        assert table.bets("banker", 100, "seat-2")["ok"]
        table.does("close_betting")
        table.does("call_supervisor", cause="dropped-card")
        table.rules("resume")
        table.deals(PLAYER_WINS)
    bookkeeper.reads(table)
    assert lookouts(bookkeeper, seat_false_alarm_coups=1000).catches_up(table) == ["dealer-errors"]
    for cards in ("AH 7S 8C TD", "QH QC 9C JD") * 4:
        plays(table, cards, player=100)
    bookkeeper.reads(table)
    lookout = lookouts(bookkeeper, seat_false_alarm_coups=1000)
    assert lookout.catches_up(table) == ["dealer-errors", "seat-winning"]
    said = {alarm.code: alarm for alarm in lookout.alarms.open}
    assert said["dealer-errors"].text.startswith("Dealer has made 6 errors in 6 coups")
    assert said["seat-winning"].args["seat"] == "seat-1"


@pytest.mark.parametrize(("protocol", "errors"), [("angel-eye", 0), ("results", 1)])
def test_a_correction_is_the_dealers_error_only_if_no_shoe_read_the_result(
    tabletop, books, lookouts, protocol, errors
):
    table = tabletop(protocol)
    if protocol == "results":
        table.does("new_shoe")
        table.does("enter_result", winner="player")
        assert table.command("correct", coup=1, revision=1, winner="tie", **table.signature())["ok"]
    else:
        table.deals(PLAYER_WINS)
        corrects(table, 1, "9S KH", "3D 6C")
    books.reads(table)
    lookouts(books).catches_up(table)
    assert books.report()["t1"]["corrections"] == 1
    assert books.query(store.notes, "dealer")["at/t1"]["errors"] == errors


def test_each_break_in_a_journal_is_an_alarm(tabletop, bookkeeper, lookouts):
    table = an_evening(tabletop(betting="terminals"))
    table.burns("AC 6H")
    with restored(table):
        table.deals(BANKER_WINS)
        bookkeeper.reads(table)
    bookkeeper.reads(table)
    assert lookouts(bookkeeper).catches_up(table) == ["journal-forked"]
    path = table.settings.journal_path
    tamper(path, "UPDATE entries SET events = replace(events, 'spilled drink', 'misdeal')")
    rechain(path)
    bookkeeper.reads(table)
    assert lookouts(bookkeeper).catches_up(table) == ["journal-forked", "journal-rewritten"]


def test_damage_is_an_alarm_however_old(tabletop, books, lookouts):
    table = an_evening(tabletop(betting="terminals"))
    damage = "UPDATE entries SET events = '[]' WHERE events LIKE '%spilled drink%'"
    tamper(table.settings.journal_path, damage)
    table.now += 400 * 86_400
    books.reads(table)
    assert lookouts(books).catches_up(table) == ["journal-damaged"]


def test_past_alarms_come_a_page_at_a_time_and_the_oldest_go(bookkeeper, lookouts, monkeypatch):
    lookout, ids = lookouts(bookkeeper), []
    for _ in range(5):
        ids.insert(0, (alarm := raises_one(lookout)).id)
        lookout.run(lookout.alarms.acknowledge(alarm.id, "Manager"))
        lookout.until(lambda at=alarm.raised_at: now() > at, "the clock")
    first = lookout.run(lookout.alarms.past(count=3))
    assert [each.id for each in first + lookout.run(lookout.alarms.past(first[-1].id))] == ids

    raises_one(lookout)
    monkeypatch.setattr(store, "PAST_MAX", 2)
    lookout.run(bookkeeper.archive.write(store.prune, ["pins"], "9999"))
    assert [each.id for each in lookout.run(lookout.alarms.past())] == ids[:2]
    assert bookkeeper.query(store.notes, "pins") == {}
    assert len(bookkeeper.query(store.live)) == 1


@pytest.mark.parametrize("status", [302, 410, 500])
def test_a_call_is_repeated_unchanged_until_it_is_taken(
    books, lookouts, receiver, monkeypatch, status
):
    monkeypatch.setattr(webhook, "FIRST_RETRY_SECONDS", 0.05)
    receiver.answer = lambda _: status
    lookout = lookouts(books, **receiver.settings)
    alarm = raises_one(lookout)
    lookout.until(lambda: len(receiver.calls) >= 4, "retries")
    assert receiver.calls[3].at - receiver.calls[2].at >= 0.8 * 4 * 0.05
    assert lookout.alarms.webhook.waiting == 1
    assert lookout.alarms.webhook.trouble.args == {"status": status}
    lookout.run(lookout.alarms.acknowledge(alarm.id, "Manager"))

    lookout = lookouts(books, **receiver.settings)
    receiver.answer = lambda _: 204
    lookout.until(lambda: not lookout.alarms.webhook.waiting, "the delivery")
    calls = list(dict.fromkeys((call.path, call.id, call.body) for call in receiver.calls))
    changes = ("raised", "acknowledged", "resolved")
    assert [call[:2] for call in calls] == [("/hook", f"{alarm.id}-{each}") for each in changes]
    assert receiver.calls[-1].data["acknowledged_by"] == "Manager"
    assert lookout.alarms.webhook.trouble is None
    assert lookout.run(lookout.alarms.past())[0].delivery == "delivered"


def test_a_call_that_hangs_holds_up_no_other_alarm(books, lookouts, receiver):
    release = threading.Event()
    receiver.answer = lambda call: 204 if call is not receiver.calls[0] or release.wait(60) else 500
    lookout = lookouts(books, **receiver.settings)
    first = raises_one(lookout)
    lookout.until(lambda: receiver.calls, "the first call")
    lookout.run(lookout.alarms.acknowledge(first.id, "Manager"))
    raises_one(lookout)
    lookout.until(receiver.taken, "the second alarm")
    assert receiver.calls[0].status is None
    release.set()


def test_what_waits_for_a_dead_receiver_is_bounded(books, lookouts, receiver, monkeypatch):
    monkeypatch.setattr(register, "ALARMS_MAX", 3)
    receiver.answer = lambda _: 503
    lookout = lookouts(books, **receiver.settings)
    for _ in range(5):
        lookout.run(lookout.alarms.acknowledge(raises_one(lookout).id, "Manager"))
    past = lookout.run(lookout.alarms.past())
    assert [each.delivery for each in past] == ["waiting"] * 3 + ["abandoned"] * 2
    monkeypatch.setattr(webhook, "GIVE_UP_SECONDS", 0)
    lookout = lookouts(books, **receiver.settings)
    lookout.until(lambda: not lookout.alarms.webhook.waiting, "giving up")


@pytest.mark.slow
def test_an_archive_that_cannot_be_written_is_told_of_and_loses_nothing(books, lookouts, receiver):
    def count(db):
        return db.scalar(select(func.count()).select_from(schema.alarms))

    def sql(db, statement):
        db.exec_driver_sql(statement)

    lookout = lookouts(books, down_seconds=1, **receiver.settings)
    refuse = "CREATE TRIGGER stop BEFORE INSERT ON alarms BEGIN SELECT raise(ABORT, 'full'); END"
    lookout.run(books.archive.write(sql, refuse))
    for _ in range(5):
        lookout.alarms.note_wrong_pin(None)
    lookout.starts(lookout.alarms.catch_up())
    lookout.until(lambda: receiver.taken() == ["archive-down", "wrong-pins"], "both alarms")
    assert (len(lookout.alarms.open), books.query(count)) == (2, 0)
    lookout.run(books.archive.write(sql, "DROP TRIGGER stop"))
    lookout.until(lambda: books.query(count) == 2, "the archive")


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"url": "http://alerts.example/x", "secret": SECRET}, "plain http only on this computer"),
        ({"url": "https://me:pw@alerts.example", "secret": SECRET}, "with no login"),
        ({"url": "https://alerts.example"}, "needs a secret_file"),
        ({"url": "https://alerts.example", "secret": "hunter2"}, "whsec_ and then 24"),
        ({"url": "https://alerts.example", "secret_env": SECRET}, "where the name of its file"),
        ({"secret": SECRET}, "no url"),
    ],
)
def test_a_webhook_that_is_unsafe_or_incomplete_is_refused(settings, error):
    with pytest.raises(ValidationError, match=error):
        AlarmsSection(**settings)
