"""What the croupier and the seats type for a French game, and how a slip is kept from the money."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import READY, assert_fits_everywhere, figure, hire, press, speak, tap

pytestmark = pytest.mark.slow
HOUSE = {"currency": "EUR", "betting_seconds": 600}
NO_SEAT_4 = {**HOUSE, "seats": ["1", "2", "3", "5", "6"]}


def confirm_key(page):
    return page.locator(".dialog .primary")


def asks_to_confirm(page, title, amount):
    expect(page.locator(".dialog h2")).to_have_text(title)
    expect(page.locator(".dialog .amount")).to_have_text(amount)


def strike(page, key, code):
    """A key of a layout that Playwright does not have."""
    page.locator("body").dispatch_event("keydown", {"key": key, "code": code})


def retype(page, text):
    page.locator(READY).wait_for()
    for _ in page.locator(".amount").text_content():
        page.keyboard.press("Backspace")
    for key in text:
        strike(page, key, "")


def is_refused(page, complaint):
    expect(page.locator(".amount-reading")).to_contain_text(complaint)
    expect(confirm_key(page)).to_be_disabled()


def open_keys(page):
    """The seats that can be picked, by key."""
    choices = page.locator(".seat-list .choice:enabled")
    choices.first.wait_for()
    return {c.get_attribute("data-keys"): c.locator("span").inner_text() for c in choices.all()}


@pytest.mark.croupier(game="banque", settings={"table": NO_SEAT_4})
def test_a_bid_and_a_bank_are_taken_back_and_each_seat_keeps_its_key(croupier_table, visit):
    table = croupier_table
    table.dealer.starts_shoe()
    for seat, bid in (("2", 400_000), ("3", 40_000), ("6", 40_000)):
        table.seats.posts(seat, bid)
    page = visit(hire(table, "Ann", "dealer"))

    press(page, "/")
    assert open_keys(page) == {"2": "2", "3": "3", "6": "6"}
    press(page, "2")
    asks_to_confirm(page, "Take back a bid · 2", "€4,000")
    page.keyboard.press("Numpad7")  # a slip: the next Enter must not find the question there
    expect(page.locator(".dialog")).to_have_count(0)
    assert table.state["bank"]["bids"]["2"] == 400_000
    press(page, "/", "2", "Enter")
    expect(figure(page, "bank")).to_have_text("€400")

    press(page, "Enter")
    expect(page.locator(".dialog .note")).to_have_text("The bids are equal. Draw lots.")
    assert open_keys(page) == {"3": "3", "6": "6"}
    press(page, "6")
    table.wait(lambda: table.state["bank"]["holder"] == "6")
    press(page, "/")
    asks_to_confirm(page, "Take back the bank · 6", "€400")
    press(page, "Enter")
    table.wait(lambda: table.state["bank"]["bids"] == {"3": 40_000, "6": 40_000})

    press(page, "Enter", "3", "Enter", "1", "5", "1", "7", "Enter")  # seat 5 stakes against 3
    expect(page.locator("[data-seat='5'] b")).to_have_text("€7")
    expect(page.locator("main [data-keys='/']")).to_have_count(0)
    press(page, "0")
    assert open_keys(page) == {"5": "5"}
    press(page, "5", "1", "/")
    asks_to_confirm(page, "Take back the bank · 3", "€400")
    press(page, "Enter")
    expect(page.locator(".prompt")).to_contain_text("Auction the bank")


@pytest.mark.croupier(game="chemin-de-fer", settings={"table": NO_SEAT_4})
def test_the_console_takes_a_comma_and_no_seat_runs_into_its_amount(croupier_table, visit):
    table = croupier_table
    table.dealer.starts_shoe()
    page = visit(hire(table, "Ann", "dealer"))

    press(page, "Enter")
    retype(page, "1,250")
    is_refused(page, "Too many decimals")
    retype(page, "12€")
    expect(page.locator(".amount")).to_have_text("12?")
    press(page, "5", "0")
    is_refused(page, "not part of an amount")
    retype(page, "12,50")
    press(page, "Enter")
    table.wait(lambda: table.state["bank"]["amount"] == 1250)

    press(page, ".")
    page.locator(".dialog .choice", has_text="Take back the bank").click()
    asks_to_confirm(page, "Take back the bank · 1", "€12.50")
    press(page, "Enter")
    expect(page.locator(".prompt")).to_contain_text("Offer the bank to 1")
    table.wait(lambda: table.state["bank"]["asked"] == "1")
    table.play("post bank 1 50000\nopen betting\nbet 3 player 40000")
    for screen in (page, visit(table.addresses["scoreboard"])):
        speak(screen, "fr")
        expect(screen.locator("[data-seat='3']")).to_have_text("3 :400 €")
        expect(screen.locator("[data-figure=bank]")).to_have_text("Banque · 1 :500 €")


@pytest.mark.croupier(game="banque", betting="terminals", terminals=8, settings={"table": HOUSE})
def test_large_stakes_fit_their_seats(croupier_table, visit):
    table = croupier_table
    table.dealer.starts_shoe()
    page = visit(hire(table, "seat-1", "terminal", "terminal"))
    assert_fits_everywhere(page)  # with the burn card
    table.play("post bank seat-2 9000000\naward bank\nopen betting\nbet seat-3 a-cheval 1125050")
    expect(page.locator("[data-seat=seat-3] b")).to_have_text("€11,250.50")
    assert_fits_everywhere(page)


@pytest.mark.croupier(game="banque", betting="terminals", settings={"table": HOUSE})
def test_a_terminal_sends_only_the_amount_that_was_meant_and_confirmed(croupier_table, visit):
    table = croupier_table
    page = visit(hire(table, "seat-1", "terminal", "terminal"))
    entry, sign = page.locator(".amount"), page.locator(".pin-pad [data-keys~=',']")

    tap(page, "Bid")
    for typed, complaint in (
        ("1,250", "Too many decimals"),
        ("1.250,00", "Too many decimals"),
        ("12€50", "not part of an amount"),
        ("12 50", "not part of an amount"),
        ("12345678901", "Too many digits"),
    ):
        retype(page, typed)
        expect(entry).to_have_text(typed.replace(",", "."))
        is_refused(page, complaint)
    for key, code in ((",", "NumpadDecimal"), ("Delete", "NumpadDecimal"), (",", "NumpadComma")):
        retype(page, "12")
        strike(page, key, code)
        expect(entry).to_have_text("12.")
    expect(sign.locator("visible=true")).to_contain_text(".")
    speak(page, "fr")
    expect(sign).to_contain_text(",")
    press(page, "5")
    expect(entry).to_have_text("12,5")
    expect(page.locator(".amount-reading")).to_have_text("12,50 €")
    speak(page, "en")

    press(page, "Enter")
    asks_to_confirm(page, "Bid", "€12.50")
    press(page, "-")
    tap(page, "Bid")
    retype(page, "20.5")
    press(page, "Enter", "Enter")
    expect(page.locator(".question .note")).to_have_text("Your bid: €20.50")


@pytest.mark.croupier(
    game="chemin-de-fer", betting="terminals",
    settings={"table": {"currency": "JPY", "minor_digits": 0}},
)  # fmt: skip
def test_a_decimal_sign_is_not_dropped_where_the_currency_has_none(croupier_table, visit):
    page = visit(hire(croupier_table, "seat-1", "terminal", "terminal"))
    tap(page, "Take the bank")
    expect(page.locator(".pin-pad [data-keys~=',']")).to_be_hidden()
    retype(page, "120,50")
    is_refused(page, "no decimals")
