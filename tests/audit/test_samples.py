"""What format 2's release stored opens whole. `samples/__main__.py` wrote these files."""

import itertools
import re
import sqlite3
from contextlib import closing
from dataclasses import fields

import pytest

from croupier.audit.dealing import Dealing
from croupier.audit.journal_view import JournalView
from croupier.journal.names import CLASSES
from croupier.journal.replaying import CARD_EVENTS
from croupier.office.staff_file import OfficeStaffFile
from croupier.staff import PinRefused, Staff
from croupier.table.floor_staff import TableStaffFile
from croupier_core.state import Table
from tests.audit.helpers import PLAYER_WINS, croupier, journal, plays
from tests.audit.released_tables import less_additions, rows
from tests.audit.samples import reading
from tests.audit.samples.reading import JOURNALS, PINS, copy_of, recorded
from tests.office.alarm_helpers import Lookout
from tests.office.helpers import Bookkeeper
from tests.table.french import French
from tests.table.management import signs
from tests.tabletop import Tabletop, layout

# A table stores what these reports mean, as a card or an alert. Only format 1 stored them whole.
NEVER_STORED = {
    "drawn", "unreadable", "burned", "overdrawn", "shoe-fault", "faults-cleared", "shoe-notice",
}  # fmt: skip
NINE_SEVEN = "9S KH / 3D 4C"


class SampleTable(Tabletop):
    """Starts on a copy of a sample, two seconds after its table stopped."""

    def __init__(self, name, folder):
        copy_of(f"journal-{name}", folder / "t1.db")
        self._then = recorded(f"journal-{name}")
        settings = self._then["settings"]
        super().__init__(folder, settings["shoe"]["protocol"], sections=settings)

    def start(self):
        self.now, self.has_camera = self._then["clock"] + 2, "camera" in self.document
        self._ids = itertools.count(1000)  # the journal remembers the earlier ones
        super().start()


def cashier(table):
    table.shoe.power_up()
    table.burns("AC 6H")
    plays(table, PLAYER_WINS, player=200)


def wallet(table):
    while table.calls:
        table.wallet_answers(table.calls[0], available=9000)
    table.draws(PLAYER_WINS)


def chemin_de_fer(table):
    table.does("new_shoe", join=False)
    table.says("post_bank", "seat-1", amount=1000)
    table.stakes(("seat-2", "player", 200))
    table.plays(PLAYER_WINS, "natural")


def banque(table):
    table.keys_in("? ? ? ?")
    for hand, cards in (("right", "9S KS"), ("left", "8H KH"), ("banker", "7D KD")):
        if hand != "banker":
            table.does("choose", choice="natural")
        table.does("reveal", hand=hand)
        table.keys_in(cards)


def chips(table):
    signs(table, "open_table", chips=90_000)
    table.shoe.power_up()
    table.burns("AC 6H")
    table.deals(PLAYER_WINS)


def failing_shoe(table):
    table.rules("deal_by_hand", enabled=False)
    table.shoe.power_up()
    table.burns("AC 6H")
    table.deals(PLAYER_WINS)


def failing_reader(table):
    table.rules("void")
    table.keys_in(PLAYER_WINS)
    table.does("confirm")


def chemin_de_fer_with_chips(table):
    table.plays(PLAYER_WINS, "natural")


def outcomes(table):
    table.does("enter_result", winner="player")


# What people do next, the hands that come of it, and what the bets are paid.
NEXT = {
    "banque": (banque, "9S KS / 8H KH / 7D KD", [800]),
    "cashier": (cashier, NINE_SEVEN, [400]),
    "chemin-de-fer": (chemin_de_fer, NINE_SEVEN, [400]),
    "chemin-de-fer-with-chips": (chemin_de_fer_with_chips, NINE_SEVEN, []),
    "chips": (chips, NINE_SEVEN, []),
    "failing-reader": (failing_reader, NINE_SEVEN, []),
    "failing-shoe": (failing_shoe, NINE_SEVEN, []),
    "outcomes": (outcomes, " / ", []),
    "wallet": (wallet, NINE_SEVEN, []),
}


@pytest.fixture
def office(tmp_path):
    with Bookkeeper(tmp_path, f"sqlite:///{copy_of('archive', tmp_path / 'floor.db')}") as opened:
        yield opened


def assert_as_recorded(now, name, *unread):
    then = {key: value for key, value in recorded(name).items() if key not in unread}
    for key in then:
        assert less_additions(now[key], then[key]) == then[key], key


def test_between_them_the_journals_hold_every_kind_of_thing_that_is_stored(tmp_path):
    query, held = "SELECT events || coalesce(checkpoint, '') FROM entries", set()
    for name in JOURNALS:
        for (text,) in rows(copy_of(f"journal-{name}", tmp_path / f"{name}.db"), query):
            held.update(re.findall(r'"\$":"(.+?)"', text))
    assert set(CLASSES) - held == NEVER_STORED


@pytest.mark.parametrize("name", JOURNALS)
def test_a_journal_recovers_verifies_and_exports_as_it_did(name, tmp_path):
    path = copy_of(f"journal-{name}", tmp_path / "t1.db")
    assert_as_recorded(reading.of_journal(path), f"journal-{name}", "settings", "clock")
    last = recorded(f"journal-{name}")["results sheet"][-1:]
    for result in last:
        shown = croupier("journal", "show", path, "--shoe", result["shoe"]).out
        assert result["hands"] in shown
        assert re.search(r"Unaccounted +0\n", shown)


@pytest.mark.usefixtures("quick_pins")
@pytest.mark.parametrize("name", NEXT)
def test_play_goes_on_to_the_right_result(name, tmp_path):
    play, hands, returned = NEXT[name]
    table = French(SampleTable(name, tmp_path))
    play(table)
    table.crash()

    assert "; ".join(layout(each) for each in table.results if each["status"] == "final") == hands
    assert [bet["returned"] for m in table.settlements("cashier") for bet in m["bets"]] == returned
    assert table.hold is None
    assert "is sound" in journal("verify", table)
    assert "journal_forked" not in {event["type"] for event in table.on("event")}


def test_the_events_that_an_export_passes_over_change_nothing_that_it_reads(tmp_path):
    """Nor anything that `verify` checks between results."""
    met, changed = set(), set()
    for name in JOURNALS:
        with JournalView(copy_of(f"journal-{name}", tmp_path / f"{name}.db")) as view:
            steps = [step for played in view.play() for step in played.steps]
        for event, before, after in (step for step in steps if type(step.event) in CARD_EVENTS):
            met.add(type(event))
            parts = (field.name for field in fields(Table))
            changed.update(part for part in parts if getattr(before, part) != getattr(after, part))
    assert (met, changed) == (CARD_EVENTS, {"ledger", "eye", "followed", "queue"})


@pytest.mark.parametrize("name", JOURNALS)
def test_dealing_in_one_go_gives_the_table_that_each_event_would(name, tmp_path):
    with JournalView(copy_of(f"journal-{name}", tmp_path / "t1.db")) as view:
        dealing = Dealing(Table())
        for played in view.play():
            if rest := dealing.take(played.events):
                assert dealing.table() == played.steps[-len(rest)].before
                dealing = Dealing(played.after)
        assert dealing.table() == view.table


def test_a_backup_brings_back_its_journal_its_table_file_and_its_staff(tmp_path):
    (folder := tmp_path / "table").mkdir()
    ran = croupier("journal", "restore", copy_of("backup", tmp_path / "backup.db"), folder)
    assert ran.code == 0, ran

    assert (folder / "t1.toml").read_text() == recorded("backup")["table_file"]
    assert Staff(folder / "staff.db").verify("Dealer 1", PINS["Dealer 1"]).role == "dealer"
    restored = reading.of_journal(folder / "t1.db")
    assert_as_recorded(restored, "journal-banque", "settings", "clock")


@pytest.mark.parametrize(
    ("name", "kind", "roles"),
    [
        ("staff-table", TableStaffFile, {"dealer", "supervisor", "terminal"}),
        ("staff-office", OfficeStaffFile, {"dealer", "supervisor", "manager", "surveillance"}),
    ],
)
def test_a_staff_file_lets_in_its_members_and_nobody_who_was_dismissed(name, kind, roles, tmp_path):
    staff = kind(copy_of(name, tmp_path / "staff.db"))
    assert_as_recorded(reading.of_staff(staff), name)

    assert {staff.verify(each.number, PINS[each.name]).role for each in staff.members()} == roles
    for who in ("Dealer 1", "Dealer 2"):
        with pytest.raises(PinRefused):
            staff.verify(who, PINS["Dealer 2"])


def test_the_offices_staff_still_reach_the_table(tmp_path, quick_pins):
    office = OfficeStaffFile(copy_of("staff-office", tmp_path / "office.db"))
    table = TableStaffFile(copy_of("staff-table", tmp_path / "staff.db"))
    assert office.recognise(table.position()) is not None
    office.add("Dealer 4", "dealer", "5555")
    office.seed(table.path)
    assert table.verify("Dealer 4", "5555").number == 106  # not the dismissed dealer's 105


def test_the_archive_reports_and_reviews_as_it_did(office):
    assert_as_recorded(reading.of_archive(office), "archive")


def test_the_archive_has_something_in_every_table(office):
    with closing(sqlite3.connect(office.database.name)) as db:
        names = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        assert [name for name in names if not db.execute(f"SELECT 1 FROM {name}").fetchone()] == []


def test_the_office_goes_on_from_where_it_had_read(office, tmp_path, quick_pins):
    before, then = office.report()["t1"], recorded("archive")
    table = SampleTable("cashier", tmp_path)
    cashier(table)
    assert office.reads(table) is None
    with Lookout(office) as lookout:
        assert lookout.catches_up(table) == sorted(alarm["code"] for alarm in then["open alarms"])
    table.crash()

    after = office.report()["t1"]
    assert [after[name] - before[name] for name in ("coups", "staked", "win")] == [1, 200, -200]
    assert len(reading.of_archive(office)["breaks"]) == len(then["breaks"])
