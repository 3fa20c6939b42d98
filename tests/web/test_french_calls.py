"""What the French games' pages announce, and whom they ask."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import hire, press

pytestmark = pytest.mark.slow


def screens(table, visit):
    return (
        visit(hire(table, "Ann", "dealer")),
        visit(table.addresses["scoreboard"]),
        visit(hire(table, "seat-2", "terminal", "terminal")),
    )


@pytest.mark.parametrize("tie_stakes", ["stay", "released"])
def test_a_tie_is_announced_on_every_page_until_the_next_card(croupier_tables, visit, tie_stakes):
    settings = {"table": {"tie_stakes": tie_stakes}}
    table = croupier_tables(game="chemin-de-fer", betting="terminals", settings=settings)
    console, scoreboard, terminal = screens(table, visit)
    outcomes = (
        console.locator(".outcome-text"),
        *(p.locator(".winner") for p in (scoreboard, terminal)),
    )
    table.play("post bank seat-1 1000\nopen betting\nbet seat-2 player 600\ndeal tie")

    for outcome in outcomes:
        expect(outcome).to_have_text("Tie")
    if tie_stakes == "stay":
        expect(console.locator(".prompt")).to_contain_text("Égalité. The stakes stay up.")
        for page in (scoreboard, terminal):
            expect(page.locator(".phase")).to_have_text("The stakes stay up")
    table.dealer.draws("2S")
    for outcome in outcomes:
        expect(outcome).to_be_hidden()


@pytest.mark.croupier(game="banque", betting="terminals", terminals=4)
def test_a_banque_seat_with_no_stake_is_not_asked_to_play(croupier_table, visit):
    table = croupier_table
    console, scoreboard, terminal = screens(table, visit)
    table.play("post bank seat-1 1000\naward bank\nopen betting\nbet seat-3 right 400")
    table.dealer.draws("2S 2H 6D KS KH KD")

    expect(scoreboard.locator(".phase")).to_have_text("seat-3 to speak")
    press(console, "0")
    expect(console.locator(".prompt")).to_have_text("Left: a natural?")
    for page in (scoreboard, terminal):
        expect(page.locator(".phase")).to_have_text("Dealing")
        expect(page.locator("[data-hand=left] h2").first).to_have_text("Left")
        expect(page.locator(".seat[aria-current]")).to_have_count(0)
    expect(terminal.locator(".question")).to_be_hidden()
    press(console, "0")  # the croupier plays the hand
    expect(console.locator(".prompt")).to_contain_text("Banker: a natural?")
