import io
import stat

import pytest

from croupier.errors import UserError
from croupier.staff import ATTEMPTS_MAX, Member, PinRefused, Staff
from tests.audit.helpers import croupier


@pytest.fixture
def staff(tmp_path):
    staff = Staff(tmp_path / "staff.db")
    staff.add("Night Pit", "supervisor", "90817263")
    return staff


def test_a_pin_is_checked_but_not_stored(staff, tmp_path):
    assert staff.verify(" night pit", "90817263") == Member("Night Pit", "supervisor")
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


def test_the_right_pin_resets_the_count_of_wrong_ones(staff):
    for _ in range(ATTEMPTS_MAX - 1):
        with pytest.raises(PinRefused):
            staff.verify("Night Pit", "0000")
    staff.verify("Night Pit", "90817263")
    with pytest.raises(PinRefused, match="Wrong"):
        staff.verify("Night Pit", "0000")


@pytest.mark.parametrize(
    ("name", "pin", "said"),
    [("night pit", "1234", "already"), ("", "1234", "printable"), ("Day", "12a4", "digits")],
)
def test_a_bad_entry_is_refused(staff, name, pin, said):
    with pytest.raises(UserError, match=said):
        staff.add(name, "dealer", pin)


def test_the_command_reads_a_pin_from_standard_input(tmp_path, monkeypatch):
    (table := tmp_path / "t.toml").write_text('[table]\nid = "t1"\n[shoe]\nprotocol = "manual"\n')

    def run(*words, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return croupier("staff", words[0], table, *words[1:])

    assert run("add", "Day", "--role", "dealer", typed="4321\n").code == 0
    assert Staff(tmp_path / "staff.db").verify("Day", "4321").role == "dealer"
    assert run("list").out == "Day\tdealer\n"
    assert run("unlock", "Nobody").code == 2
