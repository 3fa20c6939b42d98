"""Whatever keeps a file from being used is named, and only damage calls for a backup."""

import errno
import fcntl
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from croupier import files
from croupier.audit.journal_view import JournalView
from croupier.journal.records import JournalError
from croupier.journal.writing import Journal
from croupier.staff import Staff
from tests.audit.hardships import files_limited_to, unprivileged, with_mode
from tests.audit.helpers import BANKER_WINS, PLAYER_WINS, TIE, croupier, journal, refused
from tests.audit.released_tables import copy_of
from tests.tabletop import refusal

REPLACING = re.compile("restore a backup|journal restore|new journal|damaged|broken", re.I)
TABLE_FILE = "table.id = 't1'\nshoe.protocol = 'manual'\n"


def names(cause, text):
    assert cause in text
    assert not REPLACING.search(text)


def limited(size, work):
    def within_the_limit():
        with files_limited_to(size):
            return work()

    return unprivileged(within_the_limit)


def why_no_start(path):
    with pytest.raises(JournalError) as raised:
        Journal(path, "t1")
    return str(raised.value)


def goes_on_unforked(table):
    known = table.state["journal"]
    table.start()
    table.deals(BANKER_WINS)
    assert (table.state["journal"], table.winners[-1]) == (known, "banker")
    assert "is sound" in journal("verify", table)


@pytest.fixture
def stopped(tabletop):
    table = tabletop()
    table.signature()
    table.deals(PLAYER_WINS)
    table.crash()
    table.file = table.folder / "t1.toml"
    table.file.write_text(TABLE_FILE)
    return table


@pytest.fixture
def shelved(tabletop, tmp_path):
    """A journal as a kill leaves it, with both of its results in the -wal file alone."""
    table = tabletop()
    table.deals(PLAYER_WINS)
    table.deals(TIE)
    return shutil.copytree(table.folder, tmp_path / "shelf") / "t1.db"


@pytest.mark.parametrize("mode", [0o400, 0o600])
@pytest.mark.parametrize("beside", ["nothing", "-wal", "-wal -shm", "-shm", "an empty -wal"])
def test_a_journal_in_a_read_only_folder_is_read_whole_and_left_alone(shelved, beside, mode):
    log, index = Path(f"{shelved}-wal"), Path(f"{shelved}-shm")
    if not beside.startswith("-wal"):
        kept = index.read_bytes()
        with closing(sqlite3.connect(shelved)) as db:
            db.execute("PRAGMA wal_checkpoint")
        index.write_bytes(kept)
    if "-shm" not in beside:
        index.unlink()
    if "empty" in beside:
        log.touch()
    folder, copy = shelved.parent, shelved.parent.with_name("copy.db")
    before = {file: file.read_bytes() for file in folder.iterdir() if file != index}
    commands = [["verify"], ["show", "--coup", 2], ["export"], ["backup", copy]]

    with with_mode(mode, *folder.iterdir()), with_mode(0o500, folder):
        ran = unprivileged(lambda: [croupier("journal", c, shelved, *r) for c, *r in commands])

    assert [(each.code, each.err) for each in ran] == [(0, "")] * 4
    verified, shown, exported, backed_up = (each.out for each in ran)
    assert "Results: 2." in verified
    assert "Results: 2." in backed_up
    assert shown.startswith("Coup 2:")
    assert len(exported.splitlines()) == 3
    assert {file: file.read_bytes() for file in folder.iterdir() if file != index} == before


def test_a_released_journal_in_a_read_only_folder_verifies(tmp_path):
    path = copy_of("punto-banco", tmp_path)
    with with_mode(0o500, tmp_path):
        assert unprivileged(lambda: croupier("journal", "verify", path)).code == 0


@pytest.mark.parametrize("suffix", ["", "-wal"])
@pytest.mark.parametrize("index", [True, False])
def test_a_file_that_may_not_be_read_is_named_and_never_skipped(shelved, suffix, index):
    if not index:
        Path(f"{shelved}-shm").unlink()
    with with_mode(0, hidden := Path(f"{shelved}{suffix}")), with_mode(0o500, shelved.parent):
        said = unprivileged(lambda: refused("journal", "verify", shelved))
    names(f"no permission to open {hidden}.", said)


def test_verify_says_when_it_could_not_look_for_a_rewind(stopped):
    with with_mode(0, stopped.folder / "t1.db.mark"):
        ran = unprivileged(lambda: croupier("journal", "verify", stopped.file))
    assert (ran.code, "a rewind would not have shown" in ran.out) == (0, True)


def test_a_journal_with_no_room_for_its_index_is_still_read(shelved):
    Path(f"{shelved}-shm").unlink()
    assert "Results: 2." in limited(100, lambda: croupier("journal", "verify", shelved)).out


def test_reading_a_read_only_journal_leaves_nothing_to_keep_its_table_out(stopped):
    before = set(stopped.folder.iterdir())
    with with_mode(0o400, stopped.settings.journal_path):
        assert "is sound" in unprivileged(lambda: journal("verify", stopped))
    assert set(stopped.folder.iterdir()) == before


def test_a_reading_without_locks_is_void_if_the_table_starts_meanwhile(stopped):
    path = stopped.settings.journal_path

    def read():
        with with_mode(0o400, path):
            view = JournalView(path)
        with pytest.raises(JournalError, match="changed while it was being read"), view:
            stopped.start()

    unprivileged(read)


@pytest.mark.parametrize(
    ("name", "mode", "cause"),
    [
        ("", 0o500, "{} is read-only"),
        ("", 0, "no permission to open {}."),
        ("t1.db", 0o400, "{} is read-only"),
        ("t1.db", 0, "no permission to open {}."),
        ("t1.db.lock", 0o400, "{} is read-only"),
        ("t1.db.mark", 0o400, "{} is read-only"),
        ("t1.db.mark", 0, "no permission to open {}."),
    ],
)
def test_a_start_names_the_file_or_folder_that_keeps_it_out(stopped, name, mode, cause):
    with with_mode(mode, part := stopped.folder / name):
        said = unprivileged(lambda: why_no_start(stopped.settings.journal_path))
    names(cause.format(part), said)
    goes_on_unforked(stopped)


def test_run_and_doctor_name_a_read_only_folder(stopped):
    with with_mode(0o500, stopped.folder):
        said = unprivileged(lambda: refused("run", stopped.file))
        examined = unprivileged(lambda: croupier("doctor", stopped.file)).out
    names(f"{stopped.folder} is read-only", said)
    names(f"{stopped.folder} is read-only", re.search("Journal +fault.*", examined)[0])
    assert re.search("Staff +ok", examined)


@pytest.mark.parametrize("size", [0, 4096, 32768])
def test_a_start_with_no_room_says_so_and_the_next_does_not_fork(stopped, size):
    def start():
        try:
            stopped.start()
            stopped.deals(TIE)
        except JournalError as error:
            return str(error)
        stopped.crash()
        return stopped.prompt

    names("limit on a file's size", limited(size, start))
    goes_on_unforked(stopped)


def test_a_first_start_with_no_room_leaves_no_half_journal(tmp_path):
    names("limit on a file's size", limited(4096, lambda: why_no_start(tmp_path / "t1.db")))
    Journal(tmp_path / "t1.db", "t1").close()


def test_a_table_that_fills_its_disk_and_is_stopped_does_not_fork(tabletop):
    table = tabletop()
    table.journal.db.execute("PRAGMA max_page_count = 1")  # that is, as many as it has
    table.deals(PLAYER_WINS)
    names("the disk is full", table.prompt)
    table.crash()
    known = table.state["journal"]
    table.start()
    assert table.state["journal"] == known


def test_a_table_does_not_start_without_the_mark_that_tells_a_full_disk_from_a_rewind(stopped):
    (mark := stopped.folder / "t1.db.mark").unlink()
    mark.symlink_to("/dev/full")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("croupier.journal.writing.read_mark", lambda _: None)  # it reads for ever
        names("the disk is full", why_no_start(stopped.settings.journal_path))
    mark.unlink()
    goes_on_unforked(stopped)


def test_a_fork_is_not_repeated_for_a_mark_that_could_not_follow_it(tabletop, monkeypatch):
    monkeypatch.setattr(Journal, "_leave_mark", lambda _: None)
    table = tabletop()
    table.crash()
    (table.folder / "t1.db.mark").write_text("another-journal 1")
    table.start()
    assert table.journal.id != table.heard[0][1]["journal"]
    table.crash()
    goes_on_unforked(table)


def test_a_lock_is_named_in_play_and_at_a_start(tabletop):
    table = tabletop()
    path = table.settings.journal_path
    table.journal.db.execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        table.deals(PLAYER_WINS)
        names("locked by another program", table.prompt)
    table.wait(1)
    assert table.winners == ["player"]
    table.crash()
    with closing(sqlite3.connect(path)) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        names("locked by another program", why_no_start(path))
    goes_on_unforked(table)


def test_a_folder_that_is_closed_in_play_is_not_taken_for_a_deleted_journal(stopped):
    def play():
        stopped.start()
        with with_mode(0, stopped.folder):
            stopped.deals(TIE)
        said = stopped.prompt
        stopped.wait(1)
        return said, stopped.winners

    said, winners = unprivileged(play)
    names(f"no permission to open {stopped.folder}.", said)
    assert winners == ["player", "tie"]


def failed_read(*_):
    """As SQLite raises it. No test can make a real disk fail."""
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = sqlite3.SQLITE_IOERR_READ
    raise error


def test_a_failed_read_is_not_taken_for_damage(tabletop, monkeypatch):
    table = tabletop()
    monkeypatch.setattr(Journal, "since", failed_read)
    reply = table.command("catch_up", since=0)
    assert (refusal(reply), table.alerts) == ("busy", [])
    names("Check its disk", reply["error"]["message"])
    monkeypatch.setattr(JournalView, "rows", failed_read)
    names("Check its disk", refused("journal", "verify", table.settings.journal_path))


def test_damage_is_blamed_on_the_disk_if_the_file_cannot_be_read_through(stopped, monkeypatch):
    path, opens = stopped.settings.journal_path, Path.open
    data = path.read_bytes()
    path.write_bytes(data[:12288] + bytes(len(data) - 12288))
    assert "is broken" in croupier("journal", "verify", path).out

    def failing(file, *arguments, **options):  # reading its first bytes gives a real EIO
        return opens(Path("/proc/self/mem") if file == path else file, *arguments, **options)

    monkeypatch.setattr(Path, "open", failing)
    for command in (["journal", "verify"], ["journal", "show"], ["run"]):
        names("Input/output error", unprivileged(lambda c=command: refused(*c, stopped.file)))


def test_a_quota_is_told_from_a_failing_disk(stopped, monkeypatch):
    def over_quota(**_):
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    monkeypatch.setattr("tempfile.TemporaryFile", over_quota)
    names("quota", limited(0, lambda: why_no_start(stopped.settings.journal_path)))


def test_a_backup_or_restore_that_cannot_write_says_why_and_changes_nothing(stopped, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    backup = ("journal", "backup", stopped.file, stick / "copy.db")
    restore = ("journal", "restore", stick / "copy.db", stopped.file, "--replace")
    for command, folder in ((backup, stick), (restore, stopped.folder)):
        before = set(folder.iterdir())
        names("limit on a file's size", limited(40_000, lambda c=command: refused(*c)))
        with with_mode(0o500, folder):
            names(f"{folder} is read-only", unprivileged(lambda c=command: refused(*c)))
        assert set(folder.iterdir()) == before
        assert croupier(*command).code == 0


def test_pictures_that_may_not_be_read_are_not_taken_for_none(stopped, tmp_path):
    (pictures := stopped.folder / "t1-evidence").mkdir()
    with with_mode(0, pictures):
        said = unprivileged(lambda: refused("journal", "backup", stopped.file, tmp_path / "a.db"))
    names(f"no permission to open {pictures}.", said)


def test_an_export_with_no_room_says_so(stopped, tmp_path):
    export = ("journal", "export", stopped.file)
    names("limit on a file's size", limited(10, lambda: refused(*export, "-o", tmp_path / "a.csv")))
    assert not (tmp_path / "a.csv").exists()
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "croupier", *export]
        ran = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ran.returncode == 2
    assert ran.stderr == "Cannot write the output: the disk is full. Free some space.\n"


def test_staff_and_password_name_the_cause_and_the_staff_can_still_be_read(stopped):
    staff, folder = stopped.settings.staff_path, stopped.folder
    add = ("staff", "add", stopped.file, "Mei", "--pin", "1357")
    for command in (add, ("password", stopped.file, "seat-1")):
        names("limit on a file's size", limited(10, lambda c=command: refused(*c)))
        with with_mode(0o500, folder):
            names(f"{folder} is read-only", unprivileged(lambda c=command: refused(*c)))
    with with_mode(0o400, staff):
        names(f"{staff} is read-only", unprivileged(lambda: refused(*add)))
    with with_mode(0, staff):
        names(f"open {staff}.", unprivileged(lambda: refused("check", stopped.file)))
    with closing(sqlite3.connect(staff)) as db:
        db.execute("ALTER TABLE staff DROP COLUMN number")  # as it was released
    with with_mode(0o400, staff), with_mode(0o500, folder):
        listed = unprivileged(lambda: croupier("staff", "list", stopped.file)).out
    assert listed == "Supervisor\tsupervisor\t1\n"
    staff.write_bytes(b"rubble" * 100)
    assert "is not a staff file" in refused(*add)


def test_a_stranger_is_told_from_a_damaged_journal(stopped):
    path = stopped.settings.journal_path
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xa5" * (len(data) - 4096))
    assert re.search("is damaged.*restore a backup", why_no_start(path))
    path.write_bytes(b"somebody's notes" * 100)
    assert re.search("not a Croupier journal.*Check the path", why_no_start(path))


def test_every_database_is_written_with_the_syncs_that_macos_needs(tabletop, tmp_path, monkeypatch):
    settings = {}

    class Watched(sqlite3.Connection):
        def close(self):
            if self.total_changes:
                asked = ("fullfsync", "checkpoint_fullfsync")
                found = [self.execute(f"PRAGMA {each}").fetchone()[0] for each in asked]
                name = Path(self.execute("PRAGMA database_list").fetchone()[2]).name
                settings[re.sub("-[0-9a-f]{8}", "", name)] = found
            super().close()

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Watched))
    table = tabletop()
    Staff(table.settings.staff_path).add("Mei", "dealer", "1357")
    journal("backup", table, tmp_path / "copy.db")
    table.crash()
    assert croupier("journal", "restore", tmp_path / "copy.db", tmp_path / "back.db").code == 0
    written = ("t1.db-new", "t1.db", "staff.db", "copy.db.partial", "back.db.partial")
    assert settings == {name: [1, 1] for name in written}


@pytest.mark.parametrize("supported", [True, False])
def test_on_macos_a_sync_empties_the_drives_cache_if_it_can(tmp_path, monkeypatch, supported):
    """With a stand-in for the system's call."""
    calls = []

    def control(_, command):
        calls.append(command)
        if not supported:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("fsync"))
    with files.new_file(path := tmp_path / "a") as file:
        file.write(b"old")
    files.replace_file(path, b"new", like=path)
    assert calls == ([51] if supported else [51, "fsync"]) * 4  # each file, and its folder
