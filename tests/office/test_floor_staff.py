"""The floor's staff. A function call stands in for the broker, but in the last two tests."""

import asyncio
import json
import random
import shutil
import sqlite3
import stat
from contextlib import ExitStack, closing
from unittest import mock

import pytest
from pydantic_core import to_json

from croupier.history.lookups import Lookups
from croupier.office import review, staff_delivery
from croupier.office.review import Search
from croupier.office.settings import FloorSettings
from croupier.office.staff import FloorStaff
from croupier.office.staff_delivery import Courier, Delivery, Traffic
from croupier.office.staff_file import OfficeStaffFile
from croupier.office.tables import TableRefused, Tables
from croupier.staff import Author, ChangeRefused, PinRefused, Staff, microseconds, salted
from croupier.table.floor_staff import TableStaffFile
from croupier.table.orders import COMMAND_BYTES_MAX, read_order
from croupier_sim import Refusal
from tests.audit.helpers import croupier, journal
from tests.end_to_end.floor import until
from tests.office.helpers import LISTED
from tests.tabletop import WEB_CONSOLE
from tests.web.test_access import ask

MEI = Author("Mei")
LONG_PIN = "90817263"


class Line:
    """The real courier and the real table, with all that passes between them."""

    name = "office"

    def __init__(self, table, lookups, file):
        self.table, self.staff = table, TableStaffFile(table.settings.staff_path)
        self.sent, self.replies = [], []
        self.commands_left = None
        self._lookups, self._file = lookups, file

    def deliver(self):
        """As an office does that has just started. Gives what it then knows of the table."""
        traffic = Traffic()
        traffic.note_a_table()
        courier = Courier("t1", self._file, self, traffic)
        asyncio.run(courier.deliver())
        self.table.wait(1)
        return courier.delivery

    async def ask(self, _, kind, **fields):
        if self.commands_left is not None:
            self.commands_left -= 1
            if self.commands_left < 0:
                self.commands_left = None
                raise staff_delivery.Unanswered
        self.sent.append(to_json({"id": "q", "type": kind, **fields}))
        reply = self.send(self.sent[-1])
        if not reply["ok"]:
            raise TableRefused(reply["error"])
        return reply

    def send(self, payload):
        self.replies.append(self._lookups.answer(read_order("office", ("office",), payload)))
        return json.loads(self.replies[-1])

    def people(self):
        return {member.name: member.role for member in self.staff.members()}

    def differences(self):
        return {each.name: each.kind for each in self.deliver().differences}


@pytest.fixture
def office(tmp_path, quick_pins):
    office = OfficeStaffFile(tmp_path / "floor-staff.db")
    office.add("Mei", "manager", LONG_PIN)
    office.add("Sam", "supervisor", "2468", MEI)
    office.add("Ann", "dealer", "1111", MEI)
    return office


@pytest.fixture
def lines(tabletop, office, monkeypatch):
    monkeypatch.setattr(staff_delivery, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(staff_delivery, "REST_SECONDS", 0)
    with ExitStack() as stack:

        def make(**options):
            table = tabletop(**options)
            return Line(table, stack.enter_context(closing(Lookups(table.settings))), office)

        yield make


@pytest.fixture
def line(lines):
    line = lines()
    line.deliver()
    return line


def opens(staff, name, pin):
    try:
        return bool(staff.verify(name, pin))
    except PinRefused:
        return False


def backed_up(file):
    """Gives the function that restores it."""
    copy = shutil.copy(file.path, f"{file.path}.backup")
    return lambda: shutil.copy(copy, file.path)


def test_dealers_and_supervisors_reach_a_table_with_their_numbers_and_managers_do_not(office, line):
    office.add("Eye", "surveillance", LONG_PIN, MEI)
    assert line.deliver().differences == ()
    assert line.staff.members() == office.named(["Sam", "Ann"])
    assert line.staff.verify(102, "2468").name == "Sam"
    for secret in (office.find("Mei").salt.hex(), office.find("Eye").salt.hex(), '"Eye"'):
        assert secret not in str(line.sent)
    assert stat.S_IMODE(office.path.stat().st_mode) == 0o600


def test_each_change_is_journalled_under_its_manager_and_found_in_the_review(
    office, line, bookkeeper
):
    office.set_pin("Ann", "2222", MEI)
    line.deliver()
    office.change_role("Ann", "supervisor", by=MEI)
    line.deliver()
    assert line.table.command("hand_over", dealer="Ann")["ok"]
    office.remove("ann")
    line.deliver()

    assert line.table.state["dealer"] is None
    assert "Mei makes Ann a supervisor, from the office" in journal("show", line.table)
    bookkeeper.reads(line.table)
    found = [each.match.record for each in bookkeeper.query(review.find, Search(ruling="any"))]
    assert [(each.ruling, each.staff, each.reason) for each in reversed(found)] == [
        ("add_staff", "Mei", "Sam (supervisor)"),
        ("add_staff", "Mei", "Ann (dealer)"),
        ("set_pin", "Mei", "Ann (dealer)"),
        ("change_role", "Mei", "Ann (supervisor)"),
        ("remove_staff", "the command line", "Ann (supervisor)"),
    ]
    assert {each.office for each in found} == {"office"}


def test_no_salt_or_hash_comes_back_or_is_journalled_even_from_a_bad_update(office, line, caplog):
    ann, update = office.find("Ann"), json.loads(line.sent[-1])
    status = line.send(b'{"id": "q", "type": "staff_status"}')
    update |= {"ticket": status["ticket"], "old_position": status["position"]}
    update["entries"][1] |= {"made": microseconds(), "secret": f"{ann.salt.hex()}:zz"}
    assert line.send(to_json(update))["error"]["args"]["field"] == "secret"
    assert not line.table.command("update_staff", **update)["ok"]  # from a console
    line.send(b'{"id": "q", "type": "staff_versions"}')

    told = (line.replies, line.table.heard, list(line.table.journal.db.iterdump()), caplog.text)
    for secret in (ann.salt.hex(), ann.hashed_pin.hex()):
        assert secret not in str(told).lower()
    assert line.staff.find("Ann") == ann


@pytest.mark.slow
def test_a_table_that_missed_thousands_gets_them_in_parts_and_then_only_changes(office, line):
    with office._writing() as db, mock.patch.object(office, "_writing") as one_commit:
        one_commit.return_value.__enter__.return_value = db
        one_commit.return_value.__exit__.return_value = False
        for number in range(3000):
            office.add(
                f"{number:04}" + "\U00020bb7" * 60, "dealer", "1111", Author("\U00020bb7" * 64)
            )
    line.commands_left = 5
    assert line.deliver().trouble is None
    assert 2 < len(line.people()) < 3002
    line.deliver()
    assert line.staff.members() == office.members()[1:]
    assert max(map(len, line.sent)) <= COMMAND_BYTES_MAX
    line.table.wait(20)
    assert sum(row.entry.events.count("staff-changed") for row in line.table.journal.rows()) == 3002

    line.sent.clear()
    office.set_pin("Ann", "2222", MEI)
    line.deliver()
    line.deliver()
    assert [len(json.loads(sent).get("entries", ())) for sent in line.sent] == [0, 1, 0]


@pytest.mark.parametrize("file_is_lost", [False, True])
def test_an_old_command_revives_nobody_and_no_pin(office, line, file_is_lost):
    office.remove("Ann", MEI)
    office.set_pin("Sam", "1357", MEI)
    line.deliver()
    if file_is_lost:
        line.staff.path.unlink()
    for payload in line.sent:
        line.send(payload)
    assert "Ann" not in line.people()
    assert not opens(line.staff, "Sam", "2468")


def test_an_old_version_does_not_stand_even_with_a_good_ticket(office, line):
    old = json.loads(line.sent[-1])
    office.remove("Ann", MEI)
    line.deliver()
    status = json.loads(line.replies[-1])
    assert line.send(
        to_json(old | {"ticket": status["ticket"], "old_position": status["position"]})
    )["ok"]
    assert line.people() == {"Sam": "supervisor"}


@pytest.mark.parametrize("fate", ["lost", "old copy", "damaged"])
def test_a_table_whose_file_is_lost_or_replaced_gets_everything_again(office, line, fate):
    restore = backed_up(line.staff)
    office.remove("Ann", MEI)
    office.add("Bo", "dealer", "3333", MEI)
    line.deliver()
    if fate == "damaged":
        line.staff.path.write_bytes(b"x" * 5000)
        assert "staff file cannot be used" in line.deliver().trouble
    restore() if fate == "old copy" else line.staff.path.unlink()
    line.deliver()
    assert line.staff.members() == office.named(["Sam", "Bo"])


def test_a_restored_office_file_takes_up_what_it_lost_and_revives_nobody(office, line, lines):
    away = lines()
    away.deliver()
    office.add("Max", "manager", LONG_PIN, MEI)
    restore = backed_up(office)
    office.remove("Ann", MEI)
    office.remove("Max", MEI)
    office.set_pin("Sam", "1357", MEI)
    office.add("Bo", "dealer", "3333", MEI)
    line.deliver()
    restore()
    office.add("Cy", "dealer", "4444", MEI)  # with the number that Bo had
    new = lines()
    for each in (line, away, new):
        each.deliver()

    assert line.people() == {"Sam": "supervisor", "Bo": "dealer", "Cy": "dealer"}
    assert opens(line.staff, "Sam", "1357")
    assert away.people() == {"Sam": "supervisor", "Cy": "dealer"}
    assert new.people() == {"Cy": "dealer"}
    has_pins = {each.name: each.has_pin for each in office.members()}
    assert has_pins == {"Mei": True, "Sam": False, "Bo": False, "Cy": True}
    assert len({each.number for each in office.members()}) == 4
    assert not opens(office, "Sam", "")

    office.set_pin("Sam", "8642", MEI)
    for each in (line, away, new):
        each.deliver()
        assert opens(each.staff, "Sam", "8642")


def test_a_lost_office_file_wipes_no_table_and_its_successor_can_dismiss(office, line):
    before = line.staff.members()
    office.path.unlink()
    assert line.deliver().trouble is None
    assert line.staff.members() == before
    assert [each.name for each in office.members()] == ["Sam", "Ann"]
    assert office.add("Bo", "dealer", "3333") == 104
    assert office.remove("Ann")
    line.deliver()
    assert line.people() == {"Sam": "supervisor", "Bo": "dealer"}


def test_an_office_file_that_comes_back_gives_the_pins_that_its_stand_in_lacked(
    office, line, lines
):
    restore = backed_up(office)
    office.path.unlink()
    line.deliver()
    new = lines()
    new.deliver()
    assert new.people() == {}
    restore()
    new.deliver()
    assert new.staff.members() == line.staff.members()


def test_a_dismissal_outlasts_a_version_from_a_clock_that_was_ahead(office, line):
    with mock.patch("croupier.staff.microseconds", return_value=microseconds() + 10**14):
        office.set_pin("Ann", "2222", MEI)
    line.deliver()
    office.path.unlink()
    assert not office.remove("Ann")
    line.deliver()
    assert line.people() == {"Sam": "supervisor"}


def test_a_tables_own_members_stay_until_the_office_takes_or_dismisses_the_name(office, lines):
    line = lines()
    for name, role in (("Own", "supervisor"), ("ann", "supervisor"), ("Mei", "dealer")):
        line.staff.add(name, role, "9999")
    assert line.differences() == {"Own": "own", "Mei": "own"}
    assert (line.staff.verify(103, "1111").role, line.staff.find("Own").number) == ("dealer", 1)
    assert line.staff.add("Late", "dealer", "9999") == 9001
    assert not office.remove("OWN", MEI)
    line.deliver()
    assert set(line.people()) == {"Sam", "ann", "Mei", "Late"}


def test_a_terminal_keeps_its_name_and_a_member_their_number(office, lines):
    line = lines()
    line.staff.add("Ann", "terminal", "9999")
    with line.staff._writing() as db:
        db.execute("UPDATE staff SET number = 102")
    assert line.differences() == {"Ann": "terminal", "Sam": "number"}
    office.remove("Ann", MEI)
    line.deliver()
    assert line.staff.verify(102, "9999").role == "terminal"
    assert line.staff.verify("Sam", "2468").number == 9001


def test_a_change_at_the_table_stands_until_the_office_makes_a_later_one(office, line):
    office.set_pin("Ann", "2222", MEI)  # neither has reached the table
    office.change_role("Sam", "dealer", by=MEI)
    signed = {"staff": "Sam", "pin": "2468", "reason": "office down"}
    assert line.table.command("remove_staff", name="Ann", **signed)["ok"]
    assert line.table.command("set_pin", WEB_CONSOLE, name="Sam", new_pin="7777", **signed)["ok"]
    assert line.differences() == {"Ann": "removed", "Sam": "changed"}
    assert line.people() == {"Sam": "dealer"}
    assert opens(line.staff, "Sam", "7777")

    office.set_pin("Ann", "3333", MEI)
    office.remove("Sam", MEI)
    line.staff.set_pin("Sam", "8888")
    assert line.differences() == {}
    assert line.people() == {"Ann": "dealer"}


def test_a_move_between_tables_and_office_takes_a_new_pin_and_the_last_manager_stays(office, line):
    for change, said in (
        (lambda: office.change_role("Sam", "manager", by=MEI), "needs a new PIN"),
        (lambda: office.change_role("Sam", "manager", "2468", MEI), "8 to 16 digits"),
        (lambda: office.set_pin("Mei", "2468", MEI), "8 to 16 digits"),
        (lambda: office.add("seat-1", "terminal", "2468", MEI), "The roles here"),
        (lambda: office.change_role("Mei", "surveillance", by=MEI), "last manager"),
        (lambda: office.remove("Mei", MEI), "last manager"),
    ):
        with pytest.raises(ChangeRefused, match=said):
            change()
    office.change_role("Sam", "manager", "13572468", MEI)
    office.remove("Mei", MEI)
    line.deliver()
    assert line.people() == {"Ann": "dealer"}
    assert office.find("Sam").salt.hex() not in str(line.sent)


def test_a_released_file_is_seeded_and_keeps_its_members(office, tmp_path):
    with closing(sqlite3.connect(tmp_path / "staff.db")) as db, db:
        db.execute(
            """CREATE TABLE staff (key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL,
            salt BLOB NOT NULL, pin BLOB NOT NULL, failures INTEGER NOT NULL DEFAULT 0)"""
        )
        db.execute("INSERT INTO staff VALUES ('old', 'Old', 'dealer', ?, ?, 3)", salted("5555"))
    for _ in range(2):
        office.seed(tmp_path / "staff.db")
    staff = Staff(tmp_path / "staff.db")
    assert [(m.number, m.name) for m in staff.members()] == [(1, "Old"), (102, "Sam"), (103, "Ann")]
    assert opens(staff, 1, "5555")
    assert len(staff.changes()) == 2


@pytest.mark.parametrize("seed", range(4))
def test_tables_agree_with_the_office_after_any_changes_absences_and_lost_files(
    office, lines, tmp_path, monkeypatch, seed
):
    monkeypatch.setattr("croupier.office.staff_file.ENTRIES_MAX", 2)
    chance, shared = random.Random(seed), {"staff": {"path": str(tmp_path / "shared.db")}}
    floor = [lines(), lines(sections=shared), lines(sections=shared)]
    for _ in range(40):
        name, line = chance.choice("ABCDEF"), chance.choice(floor)
        if not office.find(name):
            office.add(name, "dealer", "1111", MEI)
        elif chance.random() < 0.5:
            office.remove(name, MEI)
        else:
            office.change_role(name, chance.choice(office.roles), LONG_PIN, MEI)
        if chance.random() < 0.1:
            line.staff.path.unlink(missing_ok=True)
        elif chance.random() < 0.5:
            line.commands_left = chance.randrange(4)
            line.deliver()
    for line in floor:
        line.commands_left = None
        assert line.deliver().differences == ()
        wanted = [each for each in office.members() if each.role in ("dealer", "supervisor")]
        assert line.staff.members() == wanted


def test_the_command_takes_a_floor_file(tmp_path, quick_pins):
    (floor := tmp_path / "floor.toml").write_text('[mqtt]\nurl = "mqtt://127.0.0.1"\n')
    assert croupier("staff", "add", floor, "Mei", "--role", "manager", "--pin", LONG_PIN).code == 0
    assert "8 to 16 digits" in croupier("staff", "pin", floor, "Mei", "--pin", "1234").err
    assert "The office has no Bo." in croupier("staff", "remove", floor, "Bo").out
    assert croupier("staff", "list", floor).out == "Mei\tmanager\t101\n"
    assert [file.name for file in tmp_path.glob("*.db")] == ["floor-staff.db"]

    (table := tmp_path / "t.toml").write_text('[table]\nid = "t1"\n[shoe]\nprotocol = "manual"\n')
    refused = croupier("staff", "add", table, "Mei", "--role", "manager", "--pin", LONG_PIN)
    assert "The roles here are dealer, supervisor, terminal." in refused.err


@pytest.mark.slow
def test_a_real_office_reaches_a_table_that_was_away_and_is_not_needed_to_sign_in(
    croupier_tables, offices
):
    here = croupier_tables(table_id="here", broker="mosquitto", settings=LISTED)
    away = croupier_tables(table_id="away", broker=here.addresses["mqtt"], settings=LISTED)
    office = offices(here.addresses["mqtt"])

    def staff(verb, *words):
        assert croupier("staff", verb, office.file, *words).code == 0

    def has(table, name):
        return Staff(table.folder / "staff.db").find(name)

    def sign_in(table, number, pin):
        return ask(table, "POST", "/console/session", {"staff": number, "pin": pin})

    staff("add", "Ann", "--pin", "1111")
    until(lambda: has(here, "Ann") and has(away, "Ann"), "the first delivery")
    cookie = sign_in(here, 101, "1111").headers["Set-Cookie"].partition(";")[0]
    here.command("hand_over", dealer="Ann")
    away.stop_controller()
    staff("remove", "Ann")
    staff("add", "Sue", "--role", "supervisor", "--pin", "2222")
    staff("pin", "Sue", "--pin", "3333")
    until(lambda: here.command("snapshot")["state"]["dealer"] is None, "Ann to lose the table")
    assert json.loads(ask(here, "GET", "/console/session", Cookie=cookie).text)["member"] is None
    away.start_controller()
    until(lambda: has(away, "Sue"), "the table to catch up")
    office.kill()

    tries = ((101, "1111"), (102, "2222"), (102, "3333"))
    assert [sign_in(away, *each).status for each in tries] == [403, 403, 200]
    with pytest.raises(Refusal, match="Wrong name or PIN"):
        away.command("deal_by_hand", staff="Ann", pin="1111", reason="test")
    away.command("deal_by_hand", staff="Sue", pin="3333", reason="test")
    assert "Traceback" not in office.log


@pytest.mark.slow
def test_the_office_says_which_tables_are_up_to_date(croupier_tables, tmp_path):
    table = croupier_tables(broker="standalone", settings=LISTED)
    document = {"mqtt": {"url": table.addresses["mqtt"]}}
    settings = FloorSettings.model_validate(document, context={"folder": tmp_path})

    async def run():
        tables, tasks = Tables(settings, asyncio.get_running_loop()), []
        staff = FloorStaff(
            settings.staff_path, tables, lambda w: tasks.append(asyncio.create_task(w))
        )

        def is_up_to_date():
            return staff.deliveries().get("sim", Delivery()).up_to_date

        staff.start()
        tables.start()
        try:
            await staff.add("Ann", "dealer", "1111", by="Mei")
            await asyncio.to_thread(until, is_up_to_date, "the delivery")
            assert (await staff.verify(101, "1111")).name == "Ann"
            await asyncio.to_thread(table.stop_controller)
            await staff.remove("Ann", by="Mei")
            assert not is_up_to_date()
            await asyncio.to_thread(table.start_controller)
            await asyncio.to_thread(until, is_up_to_date, "the table to catch up")
        finally:
            await asyncio.to_thread(tables.stop)

    asyncio.run(run())
    assert Staff(table.folder / "staff.db").find("Ann") is None
