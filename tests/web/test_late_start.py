"""A TV has nobody to reload it, so a page that loads badly must mend itself."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_page_starts_whichever_request_fails_once(croupier_table, visit):
    croupier_table.dealer.deals("tie")
    page = visit("about:blank")
    for part in ("languages", "languages/fr", "house", "cards.js", "stage.css"):
        page.route(f"**/{part}", lambda route: route.abort(), times=1)
        with page.expect_event("requestfailed"):
            page.goto(f"{croupier_table.addresses['scoreboard']}?lang=fr")
        expect(page.locator(".winner"), part).to_have_text("Égalité")
        expect(page.locator(".winner"), part).to_have_css("text-transform", "uppercase")


def test_a_page_that_loads_as_its_controller_dies_waits_for_it(croupier_table, visit):
    table, asked = croupier_table, []
    table.dealer.deals("tie")

    def die(route):
        table.kill_controller()
        route.continue_()

    page = visit("about:blank")
    page.route("**/words.js", die, times=1)
    page.goto(table.addresses["overlay"])
    with page.expect_event("requestfailed", lambda request: request.url == page.url):
        page.on("framenavigated", asked.append)
    assert asked == []  # a browser's own error page may never try again
    table.start_controller()
    expect(page.locator(".winner")).to_have_text("Tie")
