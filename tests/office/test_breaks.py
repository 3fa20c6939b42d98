"""Journals that are restored, rewound, replaced or rewritten."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from croupier.office import review
from croupier.office.archive import anchors, lineages
from croupier.office.archive.keeping import Page, keep
from croupier.office.archive.lineages import START, Overtaken
from tests.audit.helpers import (
    BANKER_WINS,
    PLAYER_WINS,
    an_evening,
    corrects,
    journal,
    plays,
    rechain,
    tamper,
)
from tests.audit.test_forks import copied_back_by_hand, restored, rewound
from tests.office.helpers import Bookkeeper, figures, look_up

SHOWN = ("coups", "win", "lost_coups", "lost_win")


@contextmanager
def put_back_with_its_mark(table):
    """The table itself cannot tell, as after a virtual machine is rolled back."""
    table.crash()
    shutil.copytree(table.folder, copy := table.folder.with_suffix(".copy"))
    table.start()
    yield
    table.crash()
    shutil.rmtree(table.folder)
    copy.rename(table.folder)
    table.now += 60
    table.start()


def breaks(bookkeeper):
    return bookkeeper.query(review.latest_breaks)[::-1]


def causes(bookkeeper):
    return [each.cause for each in breaks(bookkeeper)]


@pytest.mark.parametrize("loses", [restored, copied_back_by_hand, rewound, put_back_with_its_mark])
@pytest.mark.parametrize("coups_since", [0, 9])
def test_shared_history_counts_once_and_lost_play_stays_marked(
    tabletop, bookkeeper, tmp_path, loses, coups_since
):
    table = tabletop(betting="terminals", decks=12)
    for _ in range(4):
        plays(table, PLAYER_WINS, banker=100)
    with loses(table):
        for _ in range(3):
            plays(table, BANKER_WINS, player=1000)
        bookkeeper.reads(table)
    for _ in range(coups_since):  # enough for the journal to pass where the office had got to
        plays(table, "7S 6D QH JC", banker=10_000)
    bookkeeper.reads(table)
    bookkeeper.reads(table)

    coups, win = 4 + coups_since, 400 + 10_000 * coups_since
    assert figures(bookkeeper.report(), *SHOWN) == {"t1": (coups + 3, win + 3000, 3, 3000)}
    assert causes(bookkeeper) == ["rewound" if loses is put_back_with_its_mark else "forked"]
    with Bookkeeper(tmp_path, "sqlite:///again.db") as afresh:
        afresh.reads(table)
        assert figures(afresh.report(), *SHOWN) == {"t1": (coups, win, 0, 0)}


def test_it_lists_what_the_backup_lacks(tabletop, bookkeeper):
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(5000, "seat-1", "seat-2")
    plays(table, PLAYER_WINS, player=100)
    with restored(table):
        corrects(table, 1, "2S 5H", "4D 4H")
        table.buys_in(2000, "seat-3")
        plays(table, PLAYER_WINS, banker=300, player=1000)
        table.command("cash_out", seat="seat-2")
        bookkeeper.reads(table)
    bookkeeper.reads(table)

    lost = bookkeeper.query(review.loss, breaks(bookkeeper)[0].id)
    assert (lost.coups, lost.win) == (1, 200 + 300 - 1000)
    assert lost.seats == {
        "seat-1": review.SeatLoss(staked=300, net=-500, credit=4600),
        "seat-2": review.SeatLoss(staked=1000, net=1000, cash_outs=6000, credit=0),
        "seat-3": review.SeatLoss(buy_ins=2000, credit=2000),
    }
    assert [each.record.type for each in lost.listed] == [
        "ruling", "coup", "receipt", "coup", "receipt",
    ]  # fmt: skip
    assert bookkeeper.report()["t1"]["credit_outstanding"] == 10_100  # until it is reconciled


def test_a_later_backup_brings_lost_play_back_without_counting_it_again(tabletop, bookkeeper):
    table = tabletop(betting="terminals")
    plays(table, PLAYER_WINS, banker=100)
    with restored(table):
        plays(table, BANKER_WINS, player=1000)
        bookkeeper.reads(table)
        journal("backup", table, later := table.folder / "later.db")
    plays(table, PLAYER_WINS, banker=10_000)
    bookkeeper.reads(table)
    table.crash()
    later.replace(table.settings.journal_path)
    table.now += 60
    table.start()
    bookkeeper.reads(table)
    assert figures(bookkeeper.report(), *SHOWN) == {"t1": (3, 11_100, 1, 10_000)}


def test_a_coup_id_that_is_used_again_is_corrected_apart_from_the_lost_one(tabletop, bookkeeper):
    table = tabletop(betting="terminals")
    with restored(table):
        plays(table, PLAYER_WINS, banker=100)
        bookkeeper.reads(table)
    plays(table, PLAYER_WINS, player=1000)
    bookkeeper.reads(table)
    corrects(table, 1, "2S 5H", "4D 4H")
    bookkeeper.reads(table)
    assert figures(bookkeeper.report(), *SHOWN) == {"t1": (2, 1100, 1, 100)}
    found = bookkeeper.query(review.find, review.Search())
    assert [(bool(each.match.lost_in), len(each.records)) for each in found] == [
        (False, 3),
        (True, 1),
    ]


def test_a_new_journal_is_noticed_and_the_old_ones_play_stands(tabletop, bookkeeper):
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(1000)
    plays(table, PLAYER_WINS, banker=100)
    bookkeeper.reads(table)
    table.crash()
    for path in table.folder.glob("t1.db*"):
        path.unlink()
    table.now += 60
    table.start()
    table.deals(BANKER_WINS)
    bookkeeper.reads(table)
    assert figures(bookkeeper.report(), *SHOWN, "credit_outstanding") == {"t1": (2, 100, 0, 0, 0)}
    assert causes(bookkeeper) == ["replaced"]


@pytest.mark.parametrize("forger", [rechain, Path.touch])
def test_a_rewritten_shoe_is_noticed_once_and_changes_no_report(tabletop, bookkeeper, forger):
    table = an_evening(tabletop(betting="terminals"))
    bookkeeper.reads(table)
    table.burns("AC 6H")
    bookkeeper.reads(table)
    before, kept = bookkeeper.report(), bookkeeper.query(anchors.due, 1, 10)
    assert len(kept) == 2
    assert causes(bookkeeper) == []
    assert journal("verify", table, "--anchor", f"{kept[0].entry}:{kept[0].hash}")

    path = table.settings.journal_path
    tamper(path, "UPDATE entries SET events = replace(events, 'spilled drink', 'misdeal')")
    forger(path)
    bookkeeper.reads(table)
    bookkeeper.reads(table)
    assert causes(bookkeeper) == ["rewritten"]
    assert bookkeeper.query(review.loss, 1).anchors[0].hash == kept[0].hash
    assert bookkeeper.report() == before


def test_a_restore_to_before_an_anchor_is_no_rewriting(tabletop, bookkeeper):
    table = tabletop(betting="terminals")
    table.burns("AC 6H")
    with restored(table):
        an_evening(table)
        bookkeeper.reads(table)
    for _ in range(2):
        table.burns("AC 6H")
        for cards in (PLAYER_WINS, BANKER_WINS) * 3:
            plays(table, cards, banker=100)
        bookkeeper.reads(table)
    assert causes(bookkeeper) == ["forked"]
    assert bookkeeper.query(review.loss, 1).anchors == []


def test_two_offices_on_one_archive_cannot_count_a_page_twice(tabletop, bookkeeper):
    table = an_evening(tabletop(betting="terminals"))
    page = Page.of(look_up(table, "history"))
    with bookkeeper.database.writing() as db:
        lineage = lineages.take_up(db, "t1", page.journal, page.head.began)
    bookkeeper.reads(table)
    with pytest.raises(Overtaken), bookkeeper.database.writing() as db:
        keep(db, lineage, START, page, bookkeeper.calendar, broken=False)
    assert bookkeeper.report()["t1"]["coups"] == 3


def forge(table):
    table.crash()
    path = table.settings.journal_path
    tamper(path, "UPDATE entries SET events = replace(events, 'spilled drink', 'misdeal')")
    rechain(path)
    table.start()


def voids_a_coup(table):
    table.does("open_betting")
    table.bets("tie", 100)
    table.rules("void", reason="spilled drink")


def test_a_rewriting_of_the_shoe_in_play_is_noticed_once(tabletop, bookkeeper):
    table = an_evening(tabletop(betting="terminals"))
    bookkeeper.reads(table)
    table.power_cycle()
    bookkeeper.reads(table)
    corrects(table, 4, "2S 5H", "4D 4H", reason="a secret")
    bookkeeper.reads(table)
    assert causes(bookkeeper) == []

    table.crash()
    path = table.settings.journal_path
    tamper(path, "UPDATE entries SET events = replace(events, 'a secret', 'misread')")
    rechain(path)
    table.start()
    for _ in range(2):
        bookkeeper.reads(table)
        assert causes(bookkeeper) == ["rewritten"]


def test_entries_that_are_altered_under_a_running_table_get_no_quiet_anchor(tabletop, bookkeeper):
    table = tabletop(betting="terminals")
    table.burns("AC 6H")
    voids_a_coup(table)
    with bookkeeper.following(table) as catch_up:
        catch_up()
        script = "UPDATE entries SET events = replace(events, 'spilled drink', 'misdeal')"
        tamper(table.settings.journal_path, script)
        table.burns("AC 6H")
        catch_up()
    assert causes(bookkeeper) == ["rewritten"]


def test_a_restore_cannot_hide_a_rewriting_of_the_shoes_just_before_it(tabletop, bookkeeper):
    table = tabletop(betting="terminals")
    table.burns("AC 6H")
    for _ in range(2):
        plays(table, PLAYER_WINS, banker=100)
    voids_a_coup(table)
    table.burns("AC 6H")
    with restored(table):
        for _ in range(8):  # the office's search then goes back to before the void
            plays(table, PLAYER_WINS, banker=100)
        bookkeeper.reads(table)
    (kept,) = bookkeeper.query(anchors.due, 1, 10)
    forge(table)
    bookkeeper.reads(table)
    assert causes(bookkeeper) == ["forked", "rewritten"]
    assert [each.hash for each in bookkeeper.query(review.loss, 2).anchors] == [kept.hash]


@pytest.mark.parametrize("watched", [True, False])
def test_two_restores_running_and_one_in_mid_coup(tabletop, bookkeeper, watched):
    table = tabletop(betting="terminals")
    plays(table, PLAYER_WINS, banker=100)
    for stake in (1000, 10_000):
        table.does("open_betting")
        table.bets("banker", stake)
        with restored(table):
            table.deals(PLAYER_WINS)
            if watched or stake == 1000:
                bookkeeper.reads(table)
        (table.folder / "copy.db").unlink()
        table.now += 60
        table.deals(BANKER_WINS)
    bookkeeper.reads(table)
    lost = (2, 11_000) if watched else (1, 1000)
    assert figures(bookkeeper.report(), *SHOWN) == {"t1": (3 + lost[0], 100 + lost[1], *lost)}
    assert set(causes(bookkeeper)) == {"forked"}


def test_two_offices_that_find_a_table_at_once_see_no_break(bookkeeper):
    with bookkeeper.database.writing() as db:
        first, second = (lineages.take_up(db, "t1", "j", "2027-01-15") for _ in range(2))
    assert first == second
    assert causes(bookkeeper) == []
