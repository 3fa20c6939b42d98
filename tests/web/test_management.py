"""A supervisor's limits, closing and chips at the console, and what the room's screens say."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.helpers import assert_fits_everywhere, figure, hire, pick, press, speak
from tests.web.seats import assert_fits, dialog, fact, signs, staffed

pytestmark = pytest.mark.slow


def manage(page, step):
    press(page, ".")
    expect(page.locator(".dialog .choice").first).to_be_visible()
    if not page.locator(".dialog .choice", has_text="Limits and closing").count():
        press(page, "+")
    pick(page, "Limits and closing")
    pick(page, step)


def test_new_limits_are_announced_on_every_screen_and_can_be_withdrawn(croupier_tables, visit):
    table = croupier_tables(terminals=2, money="cashier")
    table.dealer.deals("9S 3D KH 4C")
    console = visit(staffed(table))
    table.wait_state(dealer="Ann")
    manage(console, "Set limits")
    pick(console, "Banker")
    pick(console, "Minimum")
    press(console, *"25", "Enter")
    expect(dialog(console)).to_contain_text("→ $25 \N{EN DASH} $10,000")
    assert_fits(console)
    press(console, "Enter")
    pick(console, "30 min")
    signs(console, table, "Demand")

    said = re.compile(r"New limits in 30 mins? Banker \$25 \S \$10,000")
    expect(console.locator(".new-limits")).to_have_text(said)
    assert_fits(console)
    terminal = visit(hire(table, "seat-1", "terminal", "terminal"))
    expect(terminal.locator(".messages")).to_contain_text(said)
    board = visit(table.addresses["scoreboard"])
    expect(board.locator(".new-limits")).to_have_text(said)
    assert_fits_everywhere(board)
    speak(board, "ko")
    expect(board.locator(".new-limits b")).to_have_text("30분 후 새 한도 적용")
    speak(board, "en")

    manage(console, "Withdraw the new limits")
    signs(console, table, "Demand")
    expect(board.locator(".new-limits")).to_be_hidden()
    table.supervisor.sets_limits({"player": {"max": 70_000}})
    expect(figure(board, "player")).to_have_text("$1 \N{EN DASH} $700")
    table.supervisor.closes()
    expect(board.locator(".phase")).to_have_text("Table closed")
    expect(terminal.locator(".messages")).to_contain_text("The table is closed.")


def test_a_period_with_chips_by_keypad_alone(croupier_tables, visit):
    table = croupier_tables()
    table.supervisor.closes(chips=90_000, drop=0)
    page = visit(staffed(table))
    table.wait_state(dealer="Ann")
    expect(page.locator(".prompt")).to_have_text("Table closed")
    press(page, "Enter")
    pick(page, "Count the chips")
    press(page, *"895", "Enter")
    expect(fact(page, "Last closing count")).to_have_text("$900")
    signs(page, table, "Start of the day")
    expect(page.locator(".alert")).to_contain_text("The opening count of chips differs")

    manage(page, "Fill from the cage")
    press(page, *"50", "Enter")
    signs(page, table, "Checked with the slip")
    expect(dialog(page)).to_have_count(0)
    manage(page, "Close the table")
    pick(page, "Count the chips")
    press(page, *"70", "Enter", *"980", "Enter")
    signs(page, table, "End of the day")
    expect(fact(page, "Chip win")).to_have_text("$105")
    assert_fits(page)
    assert table.state["closed"]


def test_a_long_notice_and_a_banks_limits_fit_a_french_table(croupier_tables, visit):
    table = croupier_tables(game="banque", protocol="bee-tek", terminals=6)
    table.supervisor.sets_limits({"bank": {"min": 50_000, "max": 9_000_000}})
    dear = {"min": 250_000, "max": 25_000_000}
    table.supervisor.sets_limits(dict.fromkeys(("right", "left", "a-cheval"), dear), 600)
    for page in (visit(table.addresses["scoreboard"]), visit(staffed(table))):
        expect(page.locator(".new-limits")).to_contain_text("Left $2,500")
        assert_fits_everywhere(page)
