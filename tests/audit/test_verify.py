import re
import sqlite3
from contextlib import closing

import pytest

from croupier.journal.names import NAMES
from croupier_core.deciding import holds, results
from croupier_core.events import Event
from tests.audit.helpers import (
    BANKER_WINS,
    PLAYER_WINS,
    corrects,
    croupier,
    faults,
    journal,
    plays,
    rechain,
    refused,
    tamper,
)


def one(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchone()[0]


def test_a_sound_journal_gives_an_anchor_that_stops_short_of_the_shoe_in_play(evening):
    text = journal("verify", evening)
    path = evening.settings.journal_path
    assert "Results: 5. Settlements: 6." in text
    entry, digest = re.search("Anchor: (.*):(.*)", text).groups()
    assert digest == one(path, f"SELECT hash FROM entries WHERE id = {entry}")
    assert one(path, "SELECT head_hash FROM journal") not in text


@pytest.mark.parametrize(
    "change",
    [
        "at = '2020-01-01T00:00:00.000Z'", "mono_ms = 1", "shoe = 9", "source = 'x'",
        "raw = x'00'", "raw = 'text'", "events = '[]'", "events = cast(x'ff' AS TEXT)",
        "checkpoint = '{}'", "hash = 'x'",
    ],
)  # fmt: skip
def test_a_changed_entry_is_named_and_no_other(copy, change):
    tamper(copy, f"UPDATE entries SET {change} WHERE id = 12")
    assert faults(copy) == ["Entry 12, or one of its messages, was changed or moved."]


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("DELETE FROM entries WHERE id = 1", "Entry 1 was removed"),
        ("DELETE FROM entries WHERE id IN (12, 13)", "Entries 12 to 13 were removed"),
        ("DELETE FROM entries WHERE id > 30", r"Entries 31 to \d+ were cut from the end"),
        ("UPDATE journal SET head = 30", "Entry 31 was added after the head"),
        ("UPDATE journal SET head_hash = 'x'", "not the one that the journal's head names"),
        ("UPDATE journal SET head = 'x'", "text where a number belongs"),
        (
            "INSERT INTO entries SELECT 0, at, 0, 0, '', raw, '', NULL, '' FROM entries LIMIT 1",
            "Entry 0 was added",
        ),
        (
            "UPDATE entries SET id = -1 WHERE id = 12; UPDATE entries SET id = 12 WHERE id = 13;"
            "UPDATE entries SET id = 13 WHERE id = -1",
            "Entry 12, or one.*Entry 13, or one",
        ),
        ("UPDATE messages SET body = '{}' WHERE id = 1", "Entry 1, or one of its messages"),
        ("DELETE FROM messages WHERE id = 20", "Message 20 was removed"),
        ("DELETE FROM messages WHERE id = (SELECT max(id) FROM messages)", "one of its messages"),
        ("UPDATE messages SET id = 900 WHERE id = 20", "Message 20 was removed or moved"),
        ("UPDATE messages SET entry = 1 WHERE id = 20", "Message 20, of entry 1, is out of order"),
        ("INSERT INTO messages VALUES (NULL, 999, 'event', 999, '')", "belongs to no entry"),
        ("INSERT INTO messages VALUES (0, 1, 'event', 0, '')", "Message 0 belongs to no entry"),
        ("INSERT INTO messages VALUES (NULL, 5, 'client/x', 1, '')", "of entry 5, is out of order"),
        ("DROP TABLE messages", "The file is damaged"),
    ],
)
def test_a_row_that_was_removed_added_or_moved_is_named(copy, script, fault):
    tamper(copy, script)
    assert re.search(fault, " ".join(faults(copy)))


def swap(table, column, old, new):
    return f"UPDATE {table} SET {column} = replace({column}, '{old}', '{new}');"


def everywhere(old, new):
    places = [("entries", "events"), ("entries", "checkpoint"), ("messages", "body")]
    return "".join(swap(*place, old, new) for place in places)


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        (everywhere('"winner":"tie"', '"winner":"player"'), "coup 4 give another result"),
        (everywhere('"returned":1950', '"returned":2000'), "not what the cards and the pay table"),
        (swap("entries", "events", '"shoe":"8D"', '"shoe":"9D"'), "not of the cards that were"),
        (
            everywhere('"5H"', '"AH"') + everywhere('"4H"', '"3H"'),
            "not a whole coup by the drawing rules",
        ),
        (swap("messages", "body", '"winner":"tie"', '"winner":"banker"'), "results that it pub"),
        (swap("messages", "body", '"net":950', '"net":951'), "settlements that it published"),
        (swap("entries", "checkpoint", '"decks":8', '"decks":6'), "its checkpoint is not"),
        (swap("entries", "events", "bet-placed", "nothing"), "cannot be replayed"),
        (swap("messages", "body", '"type":"card_drawn"', '"type":"result"'), "results that it pub"),
        (swap("messages", "body", '"type":"card_drawn"', '"type":"transfer"'), "settlements that"),
        (swap("messages", "body", '"type":"card_drawn"', '"type":"balance"'), "balances that it"),
        (swap("messages", "body", '"natural":true', '"natural":1'), "results that it published"),
        ("UPDATE messages SET seq = 9 WHERE topic = 'client/seat-2' AND seq = 2", "client_seq"),
        ("UPDATE messages SET seq = -seq WHERE topic = 'event' AND seq = 9", "the seq is -9"),
    ],
)
def test_a_forgery_with_a_mended_chain_is_caught_by_replay(copy, script, fault):
    tamper(copy, script)
    rechain(copy)
    assert fault in " ".join(faults(copy))


def test_a_table_that_paid_wrongly_is_caught(tabletop, monkeypatch):
    table = tabletop(betting="terminals")
    with monkeypatch.context() as bug:
        bug.setattr(results, "settle", lambda _offer, stake, *_: (2 * stake, 0))
        plays(table, BANKER_WINS, banker=1000)
    assert "pay table" in faults(table.settings.journal_path)[0]


@pytest.mark.parametrize("held", [True, False])
def test_a_card_stands_in_two_results_only_while_the_table_holds(tabletop, monkeypatch, held):
    table = tabletop("bee-tek", burn="none", confirm="auto")
    table.draws("2S KD 6H 7C 4D 9H 5S KC")
    if not held:
        monkeypatch.setattr(holds, "reconcile", lambda _: [])
    corrects(table, 1, "2S 3H 4D", "KD 7C")
    verdict = croupier("journal", "verify", table.settings.journal_path).out
    assert ("is sound" if held else "coups 1 and 2 stand on the same card") in verdict


def test_every_kind_of_event_has_a_name_to_be_stored_under():
    kinds = Event.__subclasses__()
    for kind in kinds:
        kinds += kind.__subclasses__()
    assert {kind for kind in kinds if kind.__module__.startswith("croupier_core")} <= set(NAMES)


def test_only_an_anchor_shows_a_cut_with_a_mended_head(copy):
    head = re.search("Anchor: (.*)", croupier("journal", "verify", copy).out)[1]
    assert croupier("journal", "verify", copy, "--anchor", head).code == 0
    tamper(copy, "DELETE FROM entries WHERE id > 20; DELETE FROM messages WHERE entry > 20")
    rechain(copy)
    assert croupier("journal", "verify", copy).code == 0
    assert "anchor" in faults(copy, "--anchor", head)[0]
    assert "ENTRY:HASH" in refused("journal", "verify", copy, "--anchor", "abc")


def test_a_damaged_page_is_a_fault(copy):
    with copy.open("r+b") as file:
        file.seek(copy.stat().st_size - 8192)
        file.write(b"\xff" * 8192)
    assert "damaged" in " ".join(faults(copy))


def test_tables_without_a_reader_and_refunded_coups_are_sound(tabletop):
    outcomes = tabletop("results")
    outcomes.does("enter_result", winner="banker")
    outcomes.does("undo_result")
    assert "Results: 2." in journal("verify", outcomes)

    early = tabletop("bee-tek", betting="terminals", burn="none")
    early.does("open_betting")
    early.bets("player", 500)
    early.draws("9S")
    early.does("call_supervisor", cause="early-card")
    early.rules("dispose_card", remedy="free-hand")
    early.draws(PLAYER_WINS.removeprefix("9S "))
    early.does("confirm")
    assert "Results: 1. Settlements: 1." in journal("verify", early)
