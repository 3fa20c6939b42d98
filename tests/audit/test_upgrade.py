"""The one commit that takes a journal from format 1 to format 2."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from croupier.journal.records import JournalError
from croupier.journal.writing import Journal
from croupier_core.phrases import Phrase
from tests.audit.helpers import croupier, rechain, tamper
from tests.audit.released_tables import UpgradedTable, copy_of, recorded, rows

KILLED_AT = """
import os, signal, sqlite3, sys
from pathlib import Path
from croupier.journal.writing import Journal

def watched(*arguments, connect=sqlite3.connect, **options):
    db = connect(*arguments, **options)
    db.execute("PRAGMA cache_size = 1")
    db.set_trace_callback(lambda sql: sql.startswith(sys.argv[2]) and die(db))
    return db

def die(db=None):
    if db:  # reading pushes the half-made commit out of the cache, and so onto the disk
        db.execute("SELECT sum(length(events) + length(checkpoint)) FROM entries").fetchall()
    os.kill(os.getpid(), signal.SIGKILL)

sqlite3.connect = watched
Journal(Path(sys.argv[1]), "t1")
die()
"""


def format_of(path):
    return rows(path, "PRAGMA user_version")[0][0]


def test_it_adds_one_entry_and_changes_nothing_else(tmp_path):
    path = copy_of("outbox", tmp_path)
    queries = [
        "SELECT * FROM entries WHERE id <= 32",
        "SELECT * FROM messages",
        "SELECT * FROM replies",
        "SELECT id, table_id, published, last_frame, heard_wall, heard_mono FROM journal",
    ]
    before = [rows(path, query) for query in queries]
    for _ in range(2):
        with closing(Journal(path, "t1")) as journal:
            assert (journal.length, len(journal.outbox(journal.published, 99))) == (33, 31)
    assert [rows(path, query) for query in queries] == before
    assert format_of(path) == 2


def test_a_command_that_is_repeated_after_it_gets_the_old_reply(tmp_path):
    path = copy_of("eye-kept", tmp_path)
    table = UpgradedTable("eye-kept", tmp_path)
    reply = table.bets("player", 200, id="old15")
    table.crash()
    assert (table.state["phase"], reply["ok"]) == ("dealing", True)
    assert croupier("journal", "export", path, "--sheet", "bets").out.count("old15") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize(
    ("statement", "left_in"), [("UPDATE journal", 1), ("COMMIT", 1), ("nothing", 2)]
)
def test_a_kill_leaves_one_format_or_the_other(tmp_path, statement, left_in):
    path = copy_of("eye-mid-coup", tmp_path)
    killed = subprocess.run([sys.executable, "-c", KILLED_AT, path, statement], timeout=60)
    assert killed.returncode == -signal.SIGKILL
    assert path.with_name("t1.db-wal").stat().st_size
    assert (format_of(path), rows(path, "SELECT max(id) FROM entries")) == (
        left_in,
        [(36 + left_in,)],
    )

    table = UpgradedTable("eye-mid-coup", tmp_path)
    table.follows("draw KH 4C; result")
    table.crash()
    assert table.settlements()[0]["bets"][0]["returned"] == 400
    assert croupier("journal", "verify", path, "--anchor", table.recorded["anchor"]).code == 0


def test_a_format_1_backup_restores_and_is_left_as_it_was(tmp_path):
    (shelf := tmp_path / "shelf").mkdir()
    backup = copy_of("backup", shelf)
    stored = backup.read_bytes()
    ran = croupier("journal", "restore", backup, tmp_path / "t1.db")
    assert "seat-1 had 200 on" in ran.out
    table = UpgradedTable("backup", tmp_path)
    table.follows("draw 9S 3D KH 4C; result")
    table.crash()
    assert (table.winners, backup.read_bytes()) == (["player"], stored)


@pytest.mark.parametrize(
    ("damage", "table_id", "cause"),
    [("UPDATE entries SET mono_ms = 0 WHERE id = 5", "t1", "Entry 5"), ("", "t2", "of table t1")],
)
def test_a_journal_that_is_refused_stays_in_format_1(tmp_path, damage, table_id, cause):
    tamper(path := copy_of("eye-kept", tmp_path), damage)
    with pytest.raises(JournalError, match=cause):
        Journal(path, table_id)
    assert format_of(path) == 1


def test_a_journal_that_had_no_entry_yet_needs_no_checkpoint(tmp_path):
    path = copy_of("results", tmp_path)
    tamper(path, "DELETE FROM entries; DELETE FROM messages")
    tamper(path, "UPDATE journal SET head = 0, head_hash = '', published = 0")
    table = UpgradedTable("results", tmp_path)
    table.follows("enter_result winner=tie")
    table.crash()
    assert "Results: 1." in croupier("journal", "verify", path).out


@pytest.mark.parametrize(
    ("where", "old", "new", "fault"),
    [
        ("checkpoint", '"stake":1000', '"stake":9000', "Entry 14: its checkpoint is not"),
        ("events", '"returned":1950', '"returned":2000', "not what the cards and the pay table"),
        ("events", '"shoe":"6H"', '"shoe":"7H"', "not of the cards that were dealt"),
    ],
)
def test_a_forgery_in_format_1_is_still_caught(tmp_path, where, old, new, fault):
    path = copy_of("eye-kept", tmp_path)
    tamper(path, f"UPDATE entries SET {where} = replace({where}, '{old}', '{new}')")
    rechain(path)
    assert fault in croupier("journal", "verify", path).out


@pytest.mark.parametrize(("old", "new"), [('"stake":200', '"stake":900'), ('"KD"', '"QD"')])
def test_a_forged_upgrade_is_caught(tmp_path, old, new):
    Journal(path := copy_of("eye-kept", tmp_path), "t1").close()
    with closing(sqlite3.connect(path)) as db, db:
        query = "UPDATE entries SET checkpoint = replace(checkpoint, ?, ?) WHERE id = 30"
        db.execute(query, (old, new))
    rechain(path)
    ran = croupier("journal", "verify", path, "--anchor", recorded("eye-kept")["anchor"])
    assert ran.out.startswith("Entry 30: its checkpoint is not the table that replay gives.")


def test_an_upgrade_cannot_bring_credit_with_it(tmp_path):
    Journal(path := copy_of("eye-kept", tmp_path), "t1").close()
    gift = """replace(checkpoint, '"balances":{}', '"balances":{"seat/seat-1":5,"house":-5}')"""
    tamper(path, f"UPDATE entries SET checkpoint = {gift} WHERE id = 30")
    rechain(path)
    assert "Entry 30: it changes the books" in croupier("journal", "verify", path).out


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("alarm", "The shoe raised alarm E12. See its display."),
        ("alarm", "The shoe raised an alarm. See its display."),
        ("early-card", "A card was drawn while betting was open. Discard it."),
        ("sequence-gap", "Messages from the shoe were lost between coups."),
        ("shoe-unheard", "The shoe went unheard. Check that no card left it."),
    ],
)
def test_an_old_alert_is_not_worded_as_another_of_the_same_code(tmp_path, code, text):
    path = copy_of("reader-extra-card", tmp_path)
    extra = '"extra-card","text":"Extra card.","source":"hold"'
    other = f'"{code}","text":"{text}","source":"table"'
    tamper(path, f"UPDATE entries SET events = replace(events, '{extra}', '{other}')")
    rechain(path)

    table = UpgradedTable("reader-extra-card", tmp_path)
    table.crash()

    alert = table.state["alerts"][0]
    assert Phrase(alert["code"], alert["args"]).english("alert") == alert["text"] == text
    assert "is sound" in croupier("journal", "verify", path).out
