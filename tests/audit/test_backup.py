from contextlib import closing

import pytest

from croupier.journal.writing import Journal
from tests.audit.helpers import BANKER_WINS, PLAYER_WINS, croupier, journal, refused, tamper


def test_a_backup_of_a_running_table_is_one_private_verified_file(tabletop, tmp_path):
    table = tabletop()
    table.deals(PLAYER_WINS)
    (folder := tmp_path / "stick").mkdir()
    text = journal("backup", table, folder)
    table.deals(BANKER_WINS)
    (copy,) = folder.iterdir()
    assert "is sound" in text
    assert "staff file" in text
    assert copy.stat().st_mode & 0o777 == 0o600
    assert "Results: 1." in croupier("journal", "verify", copy).out
    assert "never overwrites" in refused("journal", "backup", table.settings.journal_path, copy)
    assert "Cannot write" in refused("journal", "backup", copy, tmp_path / "no" / "where.db")
    assert "no folder" in refused("journal", "backup", copy, f"{tmp_path}/unmounted/")


def test_a_restored_table_plays_on_under_a_new_id_and_the_old_journal_is_kept(tabletop, tmp_path):
    table, copy = tabletop(), tmp_path / "copy.db"
    path, old_id = table.settings.journal_path, table.journal.id
    table.deals(PLAYER_WINS)
    journal("backup", table, copy)
    table.deals(PLAYER_WINS)

    assert "Stop it first" in refused("journal", "restore", copy, path, "--replace")
    table.crash()
    assert "--replace" in refused("journal", "restore", copy, path)
    assert croupier("journal", "restore", copy, path, "--replace").code == 0

    table.start()
    assert table.journal.id != old_id
    table.deals(BANKER_WINS)
    assert table.state["last_result"]["coup"] == 2
    assert "Results: 2." in journal("verify", table)
    (aside,) = path.parent.glob("t1-replaced-*.db")
    assert f"journal {old_id}" in croupier("journal", "show", aside).out
    assert "Results: 2." in croupier("journal", "verify", aside).out


def test_a_restored_journal_does_not_send_old_settlements_again(copy, tmp_path):
    assert croupier("journal", "restore", copy, tmp_path / "t1.db").code == 0
    with closing(Journal(tmp_path / "t1.db", "t1")) as restored:
        assert restored.outbox(0, 10)
        assert restored.outbox(restored.published, 10) == []


def test_a_journal_too_damaged_to_open_is_moved_aside_with_its_log(copy, tmp_path):
    (tmp_path / "t1.db").write_bytes(b"rubble")
    (tmp_path / "t1.db-wal").write_bytes(b"log")
    assert croupier("journal", "restore", copy, tmp_path / "t1.db", "--replace").code == 0
    assert sorted(f.read_bytes() for f in tmp_path.glob("t1-replaced-*")) == [b"log", b"rubble"]
    assert croupier("journal", "verify", tmp_path / "t1.db").code == 0


def test_a_broken_backup_or_another_tables_is_not_restored(copy, tmp_path):
    other = tmp_path / "t2.toml"
    other.write_text("table.id = 't2'\nshoe.protocol = 'manual'")
    assert "table t1, not t2" in refused("journal", "restore", copy, other)
    assert "the backup itself" in refused("journal", "restore", copy, copy, "--replace")
    tamper(copy, "DELETE FROM entries WHERE id = 5")
    assert croupier("journal", "restore", copy, tmp_path / "t1.db").code == 1
    assert not list(tmp_path.glob("t?.db*"))
    assert croupier("journal", "backup", copy, tmp_path / "for-the-inquiry.db").code == 1
    assert (tmp_path / "for-the-inquiry.db").exists()


def test_pictures_go_with_the_backup_and_come_back(filmed, tmp_path):
    table = filmed()
    table.draws(PLAYER_WINS)
    table.rules("void")
    table.stop_filming()
    assert "Pictures copied: 1." in journal("backup", table, tmp_path / "copy.db")
    assert croupier("journal", "restore", tmp_path / "copy.db", tmp_path / "t1.db").code == 0
    assert "<img" in croupier("journal", "export", tmp_path / "t1.db", "--coup", 1).out


def test_a_table_file_is_not_taken_for_a_backup(tmp_path):
    assert "Give the backup first" in refused("journal", "restore", tmp_path / "table.toml")


TABLE_FILE = (
    "table.id = 't1'\n[shoe]\nprotocol = 'lines'\nport = 'COM1'\ncodes = 'decks/tags.csv'\n"
)


@pytest.fixture
def whole_backup(tabletop, tmp_path):
    table = tabletop()
    table.signature()
    (table.folder / "decks").mkdir()
    (table.folder / "decks/tags.csv").write_text("code,card\nA1,AS\n")
    (table.folder / "pit.toml").write_text(TABLE_FILE)
    (table.folder / "other.toml").write_text("not = 'a table'")
    assert "Also in it: pit.toml, decks/tags.csv, staff.db." in journal(
        "backup", table, tmp_path / "whole.db"
    )
    (tmp_path / "new").mkdir()
    return tmp_path / "whole.db"


@pytest.mark.parametrize("to", [(), (".",), ("pit.toml",)])
def test_a_backup_brings_back_a_whole_table(whole_backup, monkeypatch, to):
    monkeypatch.chdir(folder := whole_backup.with_name("new"))
    ran = croupier("journal", "restore", whole_backup, *to)
    assert (ran.code, "Remove anybody who has left" in ran.out) == (0, True)
    assert (folder / "pit.toml").read_text() == TABLE_FILE
    assert croupier("staff", "list", "pit.toml").out.startswith("Supervisor\tsupervisor")
    assert croupier("journal", "verify", "pit.toml").code == 0
    assert b"tags.csv" not in (folder / "t1.db").read_bytes()
    assert (folder / "staff.db").stat().st_mode & 0o777 == 0o600


def test_a_restore_replaces_neither_the_staff_nor_the_table_file(whole_backup):
    file = whole_backup.with_name("new") / "pit.toml"
    file.write_text(text := "table.id = 't1'\nshoe.protocol = 'manual'")
    croupier("staff", "add", file, "Mei", "--role", "dealer", "--pin", "1357")
    assert croupier("journal", "restore", whole_backup, file, "--replace").code == 0
    assert (file.read_text(), "Supervisor" in croupier("staff", "list", file).out) == (text, False)


@pytest.mark.parametrize("name", ["../escaped", "/tmp/escaped", "..\\escaped"])
def test_a_backup_cannot_write_outside_the_tables_folder(whole_backup, name):
    tamper(whole_backup, f"UPDATE files SET name = '{name}' WHERE kind = 'named'")
    folder = whole_backup.with_name("new")
    assert "outside the table's folder" in refused("journal", "restore", whole_backup, folder)
    assert not list(folder.iterdir())


def test_a_restore_brings_back_what_the_table_file_needs_in_order_to_load(whole_backup):
    file = whole_backup.with_name("new") / "pit.toml"
    file.write_text(TABLE_FILE + "[journal]\npath = 'data/t1.db'\n[staff]\npath = 'hr/staff.db'")
    assert croupier("journal", "restore", whole_backup, file).code == 0
    assert {path.name for path in file.parent.glob("*/*")} >= {"t1.db", "tags.csv", "staff.db"}
    assert "no folder" in refused("journal", "restore", whole_backup, f"{file.parent}/missing/")


def test_a_backup_that_becomes_the_journal_by_hand_keeps_no_staff(whole_backup):
    with closing(Journal(whole_backup, "t1")):
        pass
    assert b"Supervisor" not in whole_backup.read_bytes()


def test_a_broken_staff_file_does_not_stop_the_journal_being_backed_up(whole_backup, tmp_path):
    (file,) = tmp_path.glob("table-*/pit.toml")
    file.with_name("staff.db").write_bytes(b"rubble" * 100)
    ran = croupier("journal", "backup", file, tmp_path / "rest.db")
    assert (ran.code, "is sound" in ran.out, "staff.db is left out" in ran.out) == (1, True, True)
