import sqlite3
import stat
from contextlib import closing

import pytest

from croupier.journal.records import JournalError
from croupier.journal.writing import Journal
from croupier_core.cards import parse_cards
from croupier_sim.rules.tableau import play_coup
from croupier_sim.shoes import make_shoe
from tests.table.coups import BANKER_NATURAL, BOTH_DRAW, PLAYER_NATURAL, TIE
from tests.tabletop import layout, refusal

LAYOUTS = ["AS 2H 4S / 2D AC 5H", "4S 4H / 8D QC"]


def frame_copies(faces_at_draw):
    """Every copy of every frame of two coups, and how many belong to the first."""
    copies, ends = [], []
    shoe = make_shoe("angel-eye", copies.append, faces_at_draw=faces_at_draw)
    for cards in (BOTH_DRAW, TIE):
        for card, hand, index in play_coup(parse_cards(cards)).draws:
            shoe.draw(card, hand, index)
        shoe.end_coup()
        ends.append(len(copies))
    return copies, ends[0]


@pytest.mark.parametrize("faces_at_draw", [True, False])
def test_a_crash_after_any_copy_of_any_frame_leaves_the_one_right_result(tabletop, faces_at_draw):
    copies, first_coup = frame_copies(faces_at_draw)
    for crash_at in range(1, first_coup + 1):
        table = tabletop()
        table.line(b"".join(copies[:crash_at]))
        table.power_cycle()
        table.line(b"".join(copies[crash_at:]))
        assert [layout(result) for result in table.results] == LAYOUTS, crash_at
        table.crash()


@pytest.mark.parametrize("faces_at_draw", [True, False])
@pytest.mark.parametrize("missed", [1, 3, 4, 11, 27])
def test_a_shoe_that_deals_on_through_a_crash_gives_that_result_or_a_hold(
    tabletop, faces_at_draw, missed
):
    copies, first_coup = frame_copies(faces_at_draw)
    for crash_at in range(1, first_coup - 3, 2):
        table = tabletop()
        table.line(b"".join(copies[:crash_at]))
        table.power_cycle(seconds=1 + missed / 3 * 1.5)  # a brisk report every 1.5 s
        table.line(b"".join(copies[crash_at + missed :]))
        assert [layout(r) for r in table.results[:1]] == LAYOUTS[:1] or (
            table.hold and not table.results
        ), crash_at
        table.crash()


@pytest.mark.parametrize(("unheard", "hold"), [(9, None), (10, "shoe-unheard")])
@pytest.mark.parametrize("outage", ["restart", "cable"])
def test_a_long_silence_in_mid_coup_needs_a_person(tabletop, outage, unheard, hold):
    table = tabletop()
    table.draws("9S 3D")
    table.wait(60)  # A slow dealer is no outage.
    if outage == "restart":
        table.power_cycle(seconds=unheard)
    else:
        table.unplug()
        table.wait(unheard)
        table.plug()
    table.deals("KH 4C")
    assert table.hold == hold

    if hold:
        table.rules("resume")
    assert table.winners == ["player"]


def test_silence_adds_up_over_restarts_that_never_hear_the_shoe(tabletop):
    table = tabletop()
    table.draws("9S 3D")
    table.unplug()
    for _ in range(3):
        table.power_cycle(seconds=4)
    table.plug()
    assert table.hold == "shoe-unheard"


def test_a_card_reader_cannot_vouch_for_even_a_short_silence(tabletop):
    table = tabletop("lines")
    table.draws("9S 3D")
    table.power_cycle(seconds=1)
    assert table.hold == "shoe-unheard"


def test_a_full_disk_stops_bets_and_results_says_so_and_loses_no_card(tabletop):
    table = tabletop(betting="terminals")
    table.does("open_betting")
    accepted = table.bets("player", 100, id="a")
    table.journal.db.execute("PRAGMA query_only = ON")

    assert refusal(table.bets("player", 200, id="b")) == "busy"
    assert table.bets("player", 100, id="a") == accepted
    table.deals(PLAYER_NATURAL)
    table.wait(3)
    assert "journal cannot be written" in table.prompt
    assert table.latest["status"]["devices"]["journal"]["state"] == "down"
    assert table.results == []

    table.journal.db.execute("PRAGMA query_only = OFF")
    table.wait(1)

    assert refusal(table.bets("player", 200, id="b", coup=1)) == "stale"
    assert (table.winners, table.settlements()[0]["net"]) == (["player"], 100)
    assert table.latest["status"]["devices"]["journal"]["state"] == "ok"
    assert table.state["phase"] == "ready"


def test_recovery_starts_from_the_last_shoes_checkpoint(tabletop):
    table = tabletop()
    table.deals(TIE)
    table.burns("AC JD")
    table.deals(BANKER_NATURAL)
    before = table.board
    table.crash()
    with closing(sqlite3.connect(table.settings.journal_path)) as db, db:
        db.execute("UPDATE entries SET events = 'unread' WHERE id = 2")
    table.start()
    assert table.board | {"at": 0, "seq": 0} == before | {"at": 0, "seq": 0}


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET events = replace(events, '8D', '9D')",
        "DELETE FROM entries WHERE id = (SELECT max(id) FROM entries)",
        "DELETE FROM messages WHERE id = (SELECT max(id) FROM messages)",
        "DELETE FROM entries",
        "DROP TABLE journal",
        "PRAGMA user_version = 99",
        b"",
        b"not a database, but somebody's notes" * 100,
    ],
    ids=lambda damage: str(damage[:20]),
)
def test_a_journal_that_cannot_be_read_stops_the_start_and_is_left_alone(tabletop, damage):
    table = tabletop()
    table.deals(TIE)
    table.crash()
    path = table.settings.journal_path
    if isinstance(damage, bytes):
        path.write_bytes(damage)
    else:
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(damage)
    before = path.read_bytes()

    with pytest.raises(JournalError, match=r"t1\.db") as raised:
        table.start()

    table.crash()
    assert "8D" not in str(raised.value)
    assert path.read_bytes() == before


def test_a_journal_is_private_and_has_one_writer_and_one_table(tabletop):
    table = tabletop()
    path = table.settings.journal_path
    assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600}
    with pytest.raises(JournalError, match="Another controller"):
        Journal(path, "t1")
    table.crash()
    with pytest.raises(JournalError, match="journal of table t1"):
        Journal(path, "t2")


def test_a_journal_whose_disk_is_not_mounted_is_not_started_afresh(tabletop):
    with pytest.raises(JournalError, match="disk for the journal"):
        tabletop(sections={"journal": {"path": "disk/t1.db"}})
