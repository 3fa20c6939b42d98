import pytest

from croupier.audit.journal_view import JournalView
from croupier.audit.timeline import timeline
from tests.audit.helpers import (
    BANKER_WINS,
    PLAYER_WINS,
    corrects,
    croupier,
    in_order,
    journal,
    plays,
    refused,
    row,
    tamper,
)


def test_the_summary_lists_shoes_and_the_last_results(evening):
    text = journal("show", evening)
    assert in_order(text, "Table t1", "Shoes: 2. Coups: 4.", "Banker wins", "Void", "Tie")


def test_a_timeline_runs_from_the_first_bet_to_a_correction_in_the_next_shoe(evening):
    text = journal("show", evening, "--coup", 3)
    assert in_order(
        text,
        "Coup 3: shoe 1, number 3",
        "dealt by Mei",
        "seat-1 bets 2000 on banker",
        "Betting closed (dealer)",
        "prompt",
        "bytes",
        "Player 1: 9S",
        "Player wins. Player 9S KH (9) / Banker 3D 4C (7)",
        "2000 on banker returns 0",
        "Wrong PIN for Supervisor",
        "Supervisor rules correct. Reason: misread",
        "Revision 2: Banker wins",
        "2000 on banker returns 3900",
    )
    assert "spilled" not in text
    assert "8S" not in text


def test_a_coup_is_found_by_id_by_number_and_by_time(evening):
    by_id = journal("show", evening, "--coup", 4)
    assert journal("show", evening, "--shoe", 2, "--number", 1) == by_id
    at = evening.results[-1]["at"]
    assert journal("show", evening, "--at", at) == by_id
    assert at.startswith("2027-01-15T08:17:4")
    assert journal("show", evening, "--at", "2027-01-15 16:17+08:00").startswith("Coup 3:")


def test_a_number_that_was_given_back_finds_the_outcome_that_has_it_now(tabletop):
    table = tabletop("results")
    table.does("enter_result", winner="banker")
    table.does("undo_result")
    assert "Revision 2: Void" in journal("show", table, "--shoe", 1, "--number", 1)
    table.does("enter_result", winner="tie")
    text = journal("show", table, "--shoe", 1, "--number", 1)
    assert text.startswith("Coup 2: shoe 1, number 1\nRevision 1: Tie")


def test_a_card_that_a_correction_takes_is_in_both_coups_timelines(tabletop):
    table = tabletop("bee-tek", burn="none", confirm="auto")
    table.draws("2S KD 6H 7C 4D 9H 5S KC")
    corrects(table, 1, "2S 3H 4D", "KD 7C")
    moved = "Player 3: 4D, by a ruling, moved from coup 2 to coup 1"
    assert in_order(journal("show", table, "--coup", 1), "Player 2 as 3H", moved, "Revision 2")
    later = journal("show", table, "--coup", 2)
    assert in_order(later, "Player 1: 4D", "rules correct", moved, "card-reassigned")
    assert row(journal("show", table, "--shoe", 1), "Unaccounted") == ["0"]


def test_a_shoes_report_accounts_for_its_cards_and_its_money(evening):
    text = journal("show", evening, "--shoe", 1)
    assert row(text, "Burned") == ["3", "2C", "7H", "JD"]
    assert row(text, "Played") == ["8"]
    assert row(text, "Unaccounted") == ["0"]
    assert row(text, "Never drawn") == ["405"]
    # Both Banker bets win in the end, less 5%. The tie bet was refunded.
    assert row(text, "banker") == ["2", "3000", "5850", "150", "0", "2850"]
    assert row(text, "Total") == ["4", "3400", "5950", "150", "0", "2550"]
    assert "spilled drink" in text


def test_deferred_commission_is_counted_once(tabletop):
    table = tabletop(betting="terminals", commission_timing="deferred")
    plays(table, BANKER_WINS, banker=1000)
    report = journal("show", table, "--shoe", 1)
    assert row(report, "Total") == ["1", "1000", "2000", "50", "50", "950"]
    journal("verify", table)


def test_cards_that_waited_behind_another_coup_bring_their_bytes_along(tabletop):
    table = tabletop("bee-tek", burn="none")
    table.draws(PLAYER_WINS)
    table.draws(BANKER_WINS)
    table.does("confirm")
    table.does("confirm")
    table.does("new_shoe")
    text = journal("show", table, "--coup", 2)
    assert in_order(text, b"2S".hex(" "), "Waits its turn: Card drawn: 2S", "Player 1: 2S")
    assert "9S" not in text


def test_the_cameras_verdicts_are_in_the_timeline(tabletop):
    table = tabletop(camera=True)
    table.draws(PLAYER_WINS)
    table.camera_sees(player="9S KD", banker="3D 4C")
    text = journal("show", table, "--coup", 1)
    assert in_order(text, "In progress", "Player 1 9S match; Player 2 KD mismatch", "Held")


def test_a_late_coup_is_found_without_reading_the_early_shoes(tabletop):
    table = tabletop()
    for _ in range(6):
        table.burns("AC 6H")
        table.deals(PLAYER_WINS)
        table.deals(BANKER_WINS)
    path = table.settings.journal_path
    tamper(path, "UPDATE entries SET events = 'unreadable' WHERE shoe <= 3")
    assert "Coup 12: shoe 6, number 2" in journal("show", table, "--shoe", 6, "--number", 2)
    assert "Banker wins: 1" in journal("show", table, "--shoe", 6)
    assert "damaged" in refused("journal", "show", path, "--coup", 1)


def test_a_reader_keeps_its_snapshot_while_the_table_plays_on(tabletop):
    table = tabletop()
    table.draws("9S 3D")
    with JournalView(table.settings.journal_path) as view:
        table.deals("KH 4C")
        assert table.winners == ["player"]
        assert timeline(view, 1).results == []


def test_a_reason_cannot_move_the_cursor_or_forge_a_line(tabletop):
    table = tabletop()
    table.draws("9S")
    table.rules("void", reason="\x1b[2J\nBanker wins")
    assert r"Reason: \x1b[2J\nBanker wins" in journal("show", table, "--coup", 1)


def test_a_table_file_names_its_journal(evening, tmp_path):
    file = tmp_path / "t1.toml"
    path = evening.settings.journal_path
    file.write_text(f"table.id = 't1'\nshoe.protocol = 'manual'\njournal.path = '{path}'")
    assert croupier("journal", "show", file).out == journal("show", evening)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--coup", 9], "Its coups are 1 to 4"),
        (["--coup", 10**30], "Its coups are 1 to 4"),
        (["--shoe", 0], "Its shoes are 1 to 2"),
        (["--shoe", 1, "--number", 7], "no coup number 7"),
        (["--number", 1], "Add --shoe"),
        (["--coup", 1, "--shoe", 1], "one of"),
        (["--at", "01/02/2027"], "is not a time"),
        (["--at", "2001-01-01"], "No coup had begun"),
    ],
)
def test_a_bad_choice_is_explained(evening, options, cause):
    assert cause in refused("journal", "show", evening.settings.journal_path, *options)


@pytest.mark.parametrize("command", ["show", "verify", "export", "backup", "restore"])
def test_a_file_that_is_no_journal_is_explained(tmp_path, command):
    (tmp_path / "notes.db").write_text("not a database, but long enough to have a header")
    assert "There is no journal" in refused("journal", command, tmp_path / "absent.db")
    assert "not a database" in refused("journal", command, tmp_path / "notes.db")
