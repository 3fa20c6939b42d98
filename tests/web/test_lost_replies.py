"""A buy-in, a cash-out or a ruling whose reply is lost is done once, and the dealer is told."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import PIN, hire, press
from tests.web.seats import Cable, account, assert_fits, signs, staffed

pytestmark = [pytest.mark.slow, pytest.mark.croupier(money="cashier", protocol="bee-tek")]
BUY_IN = ("5", "1", "+", "7", "Enter", "Enter")


@pytest.fixture
def cable():
    return Cable()


@pytest.fixture
def page(croupier_table, visit, cable):
    croupier_table.command("buy_in", seat="seat-1", amount=10_000)
    return visit(staffed(croupier_table), before=cable)


def awaits(page, what):
    expect(page.locator(".awaited")).to_contain_text(f"Do not repeat: {what}")


def is_told(page, text):
    expect(page.locator(".alert", has_text=text)).to_be_visible()
    expect(page.locator(".awaited")).to_be_empty()


def credit(table):
    return account(table, "seat-1")["available"]


@pytest.mark.parametrize("delivered", [True, False])
def test_a_buy_in_and_a_cash_out_go_again_under_their_ids(croupier_table, page, cable, delivered):
    cable.breaks_at("buy_in", delivered=delivered)
    press(page, *BUY_IN)
    awaits(page, "Buy in · seat-1 · $7")
    assert_fits(page)
    assert credit(croupier_table) == 10_000 + 700 * delivered
    cable.unplugged = False
    expect(page.locator(".receipt")).to_contain_text("No. 2$7")
    is_told(page, "Done: Buy in · seat-1 · $7")
    assert credit(croupier_table) == 10_700

    cable.breaks_at("cash_out", delivered=delivered)
    press(page, "Enter", "*", "5", "1", "/", "Enter")
    awaits(page, "Cash out · seat-1 · $107")
    page.reload()
    awaits(page, "Cash out · seat-1 · $107")
    cable.unplugged = False
    expect(page.locator(".receipt")).to_contain_text("No. 3$107")
    expect(page.locator(".alert")).to_have_count(1)
    for kind in ("buy_in", "cash_out"):
        assert (len(cable.ids(kind)), len(set(cable.ids(kind)))) == (2, 1)


def test_a_buy_in_that_was_redone_elsewhere_is_not_doubled(croupier_table, page, cable):
    cable.breaks_at("buy_in", delivered=False)
    press(page, *BUY_IN)
    awaits(page, "Buy in")
    croupier_table.command("buy_in", seat="seat-1", amount=700)
    cable.unplugged = False
    is_told(page, "Not done: Buy in · seat-1 · $7. That seat may have had a receipt")
    assert credit(croupier_table) == 10_700


def test_another_dealers_console_does_not_send_it_as_its_own(croupier_table, page, cable):
    hire(croupier_table, "Bo", "dealer")
    cable.breaks_at("buy_in", delivered=True)
    press(page, *BUY_IN)
    awaits(page, "Buy in")
    address = croupier_table.addresses["console"]
    assert page.request.post(f"{address}/session", data={"staff": "Bo", "pin": PIN}).ok
    cable.unplugged = False
    is_told(page, "Never answered: Buy in · seat-1 · $7. Check the seats and the receipts")
    assert (len(cable.ids("buy_in")), credit(croupier_table)) == (1, 10_700)


@pytest.mark.parametrize(
    ("delivered", "told"), [(True, "Done: Adjust"), (False, "It did not reach the table.")]
)
def test_a_ruling_is_asked_after_without_its_pin(croupier_table, page, cable, delivered, told):
    cable.breaks_at("adjust_credit", delivered=delivered)
    press(page, "5", "1", ".", "3", "7", "Enter")
    signs(page, croupier_table, "Goodwill")
    awaits(page, "Adjust the credit · seat-1 · +$7")
    kept = page.evaluate("Object.values(localStorage).join()")
    assert ("adjust_credit" in kept, '"pin"' in kept) == (True, False)
    cable.unplugged = False
    is_told(page, told)
    assert_fits(page)
    assert credit(croupier_table) == 10_000 + 700 * delivered
