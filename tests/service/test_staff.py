import io
import sqlite3
import stat
from contextlib import closing

import pytest

from croupier.errors import UserError
from croupier.staff import PinRefused, Staff, salted
from tests.audit.helpers import croupier


@pytest.fixture
def staff(tmp_path):
    staff = Staff(tmp_path / "staff.db")
    staff.add("Night Pit", "supervisor", "90817263")
    return staff


def test_a_pin_is_checked_but_not_stored(staff, tmp_path):
    assert staff.verify(" night pit", "90817263").name == "Night Pit"
    assert staff.verify(1, "90817263").name == "Night Pit"
    assert b"90817263" not in (tmp_path / "staff.db").read_bytes()
    assert stat.S_IMODE((tmp_path / "staff.db").stat().st_mode) == 0o600


def test_an_unknown_name_is_refused_like_a_wrong_pin_and_not_repeated(staff):
    refusals = []
    for name in ("Night Pit", "90817263'; DROP TABLE staff"):
        with pytest.raises(PinRefused) as raised:
            staff.verify(name, "0000")
        refusals.append(raised.value)
    assert str(refusals[0]) == str(refusals[1])
    assert [refusal.name for refusal in refusals] == ["Night Pit", None]


def test_a_released_file_opens_whole_and_its_locked_member_is_free(tmp_path):
    with closing(sqlite3.connect(tmp_path / "staff.db")) as db, db:
        db.execute(
            """CREATE TABLE staff (key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL,
            salt BLOB NOT NULL, pin BLOB NOT NULL, failures INTEGER NOT NULL DEFAULT 0)"""
        )
        for name, role, failures in (("Sam", "supervisor", 9), ("Ann", "dealer", 0)):
            row = (name.lower(), name, role, *salted("2468"), failures)
            db.execute("INSERT INTO staff VALUES (?, ?, ?, ?, ?, ?)", row)
    staff = Staff(tmp_path / "staff.db")
    assert staff.verify("Sam", "2468").role == "supervisor"
    assert staff.add("Bo", "dealer", "1111") == 3
    staff.remove("Sam")
    assert [(member.number, member.name) for member in staff.members()] == [(2, "Ann"), (3, "Bo")]


def test_a_name_of_digits_is_not_taken_for_a_number(staff):
    staff.add("1", "dealer", "1111")
    assert (staff.find("1").name, staff.find(1).name) == ("1", "Night Pit")


@pytest.mark.parametrize(
    ("name", "pin", "said"),
    [("night pit", "1234", "already"), ("", "1234", "printable"), ("Day", "12a4", "digits")],
)
def test_a_bad_entry_is_refused(staff, name, pin, said):
    with pytest.raises(UserError, match=said):
        staff.add(name, "dealer", pin)


def test_the_command_adds_a_dealer_by_default_and_reads_a_pin_from_standard_input(
    tmp_path, monkeypatch
):
    (table := tmp_path / "t.toml").write_text('[table]\nid = "t1"\n[shoe]\nprotocol = "manual"\n')

    def run(*words, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return croupier("staff", words[0], table, *words[1:])

    assert run("add", "Day", typed="4321\n").out == "Added Day as a dealer, with staff number 1.\n"
    assert Staff(tmp_path / "staff.db").verify("Day", "4321").role == "dealer"
    assert run("list").out == "Day\tdealer\t1\n"
    assert run("remove", "Nobody").code == 2
