"""A keypad cannot scroll, so every payment of a full table must be on the console's screen."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import hire, overflowing, press, resize, speak

pytestmark = pytest.mark.slow
SEATS = [f"seat-{number}" for number in range(1, 13)]
HIDDEN = """(all) => all.filter((node) => {
  const box = node.getBoundingClientRect();
  return [box.top + 2, box.bottom - 2]
    .some((y) => !node.contains(document.elementFromPoint(box.x + box.width / 2, y)));
}).map((node) => node.textContent)"""


def assert_all_in_sight(page):
    for language in ("fr", "zh-Hans"):
        speak(page, language)
        for width, height in ((1280, 720), (720, 1280)):
            resize(page, width, height)
            hidden = page.locator(".due, .owed, .prompt h2, main button").evaluate_all(HIDDEN)
            assert hidden + overflowing(page) == [], (language, width)


@pytest.mark.croupier(game="chemin-de-fer", settings={"table": {"currency": "EUR", "seats": SEATS}})
def test_no_payment_is_out_of_sight(croupier_table, visit):
    table = croupier_table
    table.dealer.starts_shoe()
    page = visit(hire(table, "Ann", "dealer"))
    stakes = "".join(f"bet {seat} player 125050\n" for seat in SEATS[1:])
    table.play(f"post bank seat-1 2000000\nopen betting\n{stakes}close betting\ndeal banker")
    table.supervisor.corrects("7S KH / 6D KC")
    table.supervisor.corrects("6S KH / 7D KC")
    expect(page.locator(".earlier-dues")).to_have_count(2)
    assert_all_in_sight(page)

    table.play(f"open betting\n{stakes}close betting\ndeal banker")
    table.supervisor.rules("void", coup=1, revision=3)
    expect(page.locator(".owed").first).to_be_visible()
    assert_all_in_sight(page)

    press(page, "6", "1")
    expect(page.locator(".review .note")).to_contain_text("牌靴和人工")  # not run together
