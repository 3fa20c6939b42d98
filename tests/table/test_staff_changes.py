"""A supervisor changes the staff at the table."""

import hashlib
import json
import sqlite3
from contextlib import closing
from unittest import mock

import pytest

from croupier.journal.records import JournalFault
from croupier.staff import PinRefused, Staff
from croupier_core.phrases import phrase
from tests.audit.helpers import journal, sheet
from tests.table.coups import TIE
from tests.tabletop import SUPERVISOR, WEB_CONSOLE, refusal

NEW_PIN = "73915048"
BOSS = SUPERVISOR["staff"]


def change(table, kind, name, client=WEB_CONSOLE, **fields):
    return table.command(kind, client, name=name, **table.signature("relief") | fields)


def staff_of(table):
    return Staff(table.settings.staff_path)


def recorded(table):
    return [(row["ruling"], row["staff"], row["reason"]) for row in sheet(table, "rulings")]


def test_each_change_is_made_and_journalled_with_who_whom_and_what(tabletop):
    table = tabletop()
    table.deals(TIE)
    assert change(table, "add_staff", " Ann ", new_pin="1111")["staff_number"] == 2
    assert change(table, "set_pin", "ann", new_pin=NEW_PIN)["ok"]
    assert staff_of(table).verify(2, NEW_PIN).role == "dealer"
    assert table.command("hand_over", dealer="Ann")["ok"]
    assert change(table, "remove_staff", "Ann")["ok"]
    table.draws("9S")

    assert (staff_of(table).find("Ann"), table.state["dealer"]) == (None, None)
    kinds = ("add_staff", "set_pin", "remove_staff")
    assert recorded(table) == [(kind, BOSS, "Ann (dealer): relief") for kind in kinds]
    assert f"{BOSS} sets the PIN of Ann, a dealer. Reason: relief" in journal(
        "show", table, "--shoe", 1
    )
    assert f"{BOSS} adds Ann as a dealer" in journal("show", table, "--coup", 2)
    journal("verify", table)


def test_the_new_pin_is_in_no_message_log_or_journal_nor_in_a_digest(tabletop, caplog):
    table = tabletop()
    fields = {"id": "a", "type": "add_staff", "name": "Ann", **table.signature()}
    assert table.command("add_staff", WEB_CONSOLE, new_pin=NEW_PIN, **fields)["ok"]
    assert refusal(change(table, "set_pin", "Ann", new_pin=NEW_PIN + "x")) == "invalid"
    assert refusal(change(table, "add_staff", 7, new_pin=NEW_PIN)) == "invalid"

    member, dump = staff_of(table).find("Ann"), "".join(table.journal.db.iterdump())
    everything = (dump + json.dumps(table.heard) + caplog.text).lower()
    for secret in (NEW_PIN, member.salt.hex(), member.hashed_pin.hex()):
        assert secret not in everything
    del fields["pin"]
    assert hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:32] in dump


@pytest.mark.parametrize(
    ("kind", "name", "fields", "case"),
    [
        ("add_staff", "ANN", {"new_pin": "1234"}, "on-staff"),
        ("add_staff", "Bo", {"new_pin": "123"}, "new-pin"),
        ("add_staff", "Bo", {}, "missing"),
        ("add_staff", "a\nb", {"new_pin": "1234"}, "staff-name"),
        ("add_staff", "Bo", {"new_pin": "12345678", "role": "manager"}, "field"),
        ("add_staff", "Bo", {"new_pin": "1234", "reason": " "}, "reason"),
        ("add_staff", "Bo", {"new_pin": "1234", "staff": "Ann", "pin": "1111"}, "not-a-supervisor"),
        ("add_staff", "Bo", {"new_pin": "1234", "client": "seat-1"}, "role"),
        ("add_staff", "Bo", {"new_pin": "1234", "client": "office", "pin": ""}, "role"),
        ("add_staff", "Bo", {"new_pin": "1234", "client": "console"}, "new-pin"),
        ("set_pin", "Ann", {"new_pin": "1234", "client": "console"}, "new-pin"),
        ("set_pin", "Nobody", {"new_pin": "1234"}, "not-on-staff"),
        ("set_pin", "seat-1", {"new_pin": "1234"}, "not-on-staff"),
        ("remove_staff", "seat-1", {}, "not-on-staff"),
        ("remove_staff", BOSS, {}, "last-supervisor"),
    ],
)
def test_a_change_that_may_not_be_made_changes_nothing(tabletop, kind, name, fields, case):
    clients = {"dealers": ["console"], "terminals": ["seat-1"], "offices": ["office"]}
    table = tabletop(sections={"clients": clients})
    table.signature()
    staff_of(table).add("Ann", "dealer", "1111")
    staff_of(table).add("seat-1", "terminal", "1111")
    before = staff_of(table).members()
    assert change(table, kind, name, **fields)["error"]["args"]["case"] == case
    assert (staff_of(table).members(), recorded(table)) == (before, [])


def test_a_supervisor_who_has_a_successor_can_leave_and_then_rules_no_more(tabletop):
    table = tabletop()
    signed = table.signature()
    assert change(table, "add_staff", "Sue", role="supervisor", new_pin="1234")["ok"]
    assert table.command("remove_staff", name=BOSS, **signed)["ok"]
    assert refusal(table.command("remove_staff", name="Sue", **signed)) == "wrong-pin"


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), JournalFault(phrase("camera-ended"))])
def test_a_change_whose_commit_was_lost_is_journalled_once_and_its_repeat_succeeds(tabletop, fault):
    table = tabletop()
    signed = table.signature("relief")
    with mock.patch.object(table.journal, "append", side_effect=fault):
        try:
            assert refusal(change(table, "add_staff", "Ann", id="a", new_pin="1111")) == "busy"
        except KeyboardInterrupt:
            table.power_cycle()
    table.wait(2)
    assert recorded(table) == [("add_staff", BOSS, "Ann (dealer): relief")]

    del signed["pin"]  # a console keeps neither PIN for a repeat
    repeat = table.command("add_staff", WEB_CONSOLE, id="a", name="Ann", **signed)
    assert repeat["staff_number"] == 2
    table.power_cycle()
    assert len(recorded(table)) == 1


def test_tables_that_share_a_file_each_journal_the_changes_of_their_own_time(tabletop, tmp_path):
    shared = {"staff": {"path": str(tmp_path / "shared.db")}}
    first = tabletop(sections=shared)
    change(first, "add_staff", "Ann", new_pin="1111")
    second = tabletop(sections=shared)
    second.crash()
    change(first, "set_pin", "Ann", new_pin="2222")
    second.start()

    assert [each[0] for each in recorded(first)] == ["add_staff", "set_pin"]
    assert [each[0] for each in recorded(second)] == ["set_pin"]
    with pytest.raises(PinRefused):
        staff_of(second).verify("Ann", "1111")


def test_a_rewound_journal_records_again_only_what_it_lost(tabletop):
    table = tabletop()
    change(table, "add_staff", "Ann", new_pin="1111")
    with table.losing_its_log():
        change(table, "remove_staff", "Ann")
        table.deals(TIE)
    assert [each[0] for each in recorded(table)] == ["add_staff", "remove_staff"]


def test_a_busy_staff_file_decides_nothing(tabletop):
    table = tabletop()
    signed = {"id": "a", "name": "Ann", "new_pin": "1111", **table.signature()}
    with closing(sqlite3.connect(table.settings.staff_path)) as db:
        db.execute("BEGIN IMMEDIATE")
        table.loop._roster._patient._patience = 0
        assert refusal(table.command("add_staff", WEB_CONSOLE, **signed)) == "busy"
    assert table.command("add_staff", WEB_CONSOLE, **signed)["ok"]


def test_a_card_does_not_open_the_staff_file(tabletop):
    table = tabletop()
    table.hands_over("Ann")
    table.wait(1)
    with mock.patch("croupier.staff.open_database", side_effect=AssertionError):
        for _ in range(3):
            table.now += 5
            table.deals(TIE)
    assert table.winners == ["tie"] * 3
