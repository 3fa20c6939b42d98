"""A supervisor changes the staff at a live table's console."""

import pytest
from playwright.sync_api import expect

from croupier_sim import SimTable
from tests.tabletop import quick_pin_hash
from tests.web.helpers import PIN, figure, hire, key_pin, pick, press, staff_of

pytestmark = pytest.mark.slow
NAME = "<b>Zoë-Mei 2.</b>"


def open_staff(page, choice):
    press(page, ".")
    expect(page.locator(".dialog h2")).to_have_text("Menu")
    if not page.locator(".dialog .choice", has_text="Staff").count():
        press(page, "+")
    pick(page, "Staff")
    pick(page, choice)


def test_a_supervisor_adds_a_dealer_sets_a_pin_and_cannot_remove_the_last_supervisor(visit):
    with SimTable(protocol="manual", settings={"clients": {"offices": ["office"]}}) as table:
        staff = staff_of(table)
        for member in staff.members():
            staff.remove(member.name)
        page = visit(hire(table, "Sam", "supervisor"))
        expect(figure(page, "member")).to_have_text("Sam")

        open_staff(page, "Add a dealer")
        page.locator(".dialog input").press_sequentially(NAME)
        page.keyboard.press("Enter")
        key_pin(page, "135")
        expect(page.locator(".complaint")).to_have_text("The PIN must be 4 to 16 digits.")
        key_pin(page, "1357")
        key_pin(page, "1358")
        expect(page.locator(".dialog .note")).to_contain_text("The two differ")
        key_pin(page, "1357")
        key_pin(page, "1357")
        pick(page, "Relief")
        page.evaluate("""() => { const { setItem } = Storage.prototype; window.kept = "";
            Storage.prototype.setItem = function (key, text) {
              window.kept += text; setItem.call(this, key, text); } }""")
        key_pin(page)
        expect(figure(page, "staff-number")).to_have_text("2")
        expect(page.locator(".dialog h2")).to_have_text(NAME)
        assert staff.verify(2, "1357").name == NAME
        kept = page.evaluate("window.kept")
        assert "add_staff" in kept
        assert 'pin"' not in kept
        press(page, "Enter")

        with quick_pin_hash():  # so many that they are asked for, not listed
            for number in range(25):
                staff.add(f"Dealer {number}", "dealer", PIN)
        open_staff(page, "Set a PIN")
        press(page, "9", "8", "Enter")
        expect(page.locator(".dialog .note")).to_contain_text("Not found")
        press(page, "2", "Enter")
        key_pin(page, "2468")
        key_pin(page, "2468")
        pick(page, "PIN forgotten")
        key_pin(page)
        expect(page.locator(".dialog")).to_have_count(0)
        assert staff.verify(NAME, "2468")

        open_staff(page, "Remove somebody")
        press(page, "1", "Enter")
        pick(page, "Has left")
        key_pin(page)
        expect(page.get_by_text("That is the last supervisor.")).to_be_visible()
        assert staff.find("Sam")
