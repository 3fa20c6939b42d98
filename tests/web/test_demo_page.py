import re

import pytest
from playwright.sync_api import expect

from croupier_sim.demo.dealing import Automatic, Manual
from croupier_sim.demo.page import Page
from tests.simulators.helpers import running
from tests.web.helpers import resize, until

pytestmark = pytest.mark.slow


class Visitor:
    """At the demo's page. The dealer works only while the visitor waits for something."""

    def __init__(self, table, page, manual):
        self.table, self.page, self._manual = table, page, manual

    def sees(self, text):
        def shown():
            self._manual.advance()
            return self.page.get_by_role("button", name=text, disabled=False).count()

        until(shown, self.page)

    def presses(self, text):
        self.sees(text)
        with self.page.expect_response("**/do/*") as answer:
            self.page.get_by_role("button", name=text).click()
        assert answer.value.ok
        self._manual.advance()


@pytest.fixture
def visitor(croupier_table, visit):
    manual = Manual(croupier_table)
    links = dict.fromkeys(("console", "scoreboard", "terminal"), "about:blank") | {"felt": "data:,"}
    with Page(links, manual, str) as served:
        yield Visitor(croupier_table, visit(served.url), manual)


@pytest.mark.croupier(camera=True, betting="terminals")
def test_after_a_swap_the_button_says_what_the_console_says(visitor):
    table, dealer = visitor.table, visitor.table.dealer
    for read, swapped, prompt, buttons in [
        ("3H", "5H", "Natural 9.", ["Finish the coup"]),
        ("5H", "3H", "Banker draws", ["Draw to Banker", "Finish the coup"]),
    ]:
        visitor.sees("Draw to Player")
        dealer.draws("4S 2D")
        dealer.swaps_next(swapped)
        dealer.draws(f"{read} 2C")
        table.wait(lambda prompt=prompt: prompt in table.state["prompt"]["text"])
        for button in buttons:
            visitor.presses(button)
        assert table.wait(lambda: table.state["hold"])["code"] == "mismatch"
        expect(visitor.page.locator("#note")).to_contain_text("Rule on it at the console.")
        table.supervisor.rules("void", coup=table.state["coup"])


@pytest.mark.croupier(game="chemin-de-fer", betting="terminals", auto_bet=True)
def test_the_button_moves_on_when_a_seat_answers_for_itself(visitor):
    table = visitor.table
    visitor.sees("Draw to Ponte")
    table.dealer.draws("2S 3D 2H 4C")
    visitor.sees("Ask Ponte")
    table.command("choose", coup=table.state["coup"], hand="player", choice="card")
    assert table.state["prompt"]["text"].endswith("Show Banker")
    visitor.sees("Show Banker")


@pytest.mark.croupier(betting="terminals")
def test_after_the_last_hand_the_visitor_is_told_so_and_deals_on(visitor):
    table = visitor.table
    visitor.sees("Draw to Player")
    table.command("cut_card")  # at the console, so the simulated dealer does not expect the end
    while table.state["phase"] != "shoe-ended":
        visitor.sees("Draw to Player")
        table.dealer.draws("4S 2D 5H 2C")
        visitor.presses("Finish the coup")
    visitor.sees("Draw to Player")
    expect(visitor.page.locator("#note")).to_contain_text("That was the shoe's last hand.")
    visitor.presses("Draw to Player")
    assert (table.state["shoe"], table.state["number"]) == (2, 1)
    expect(visitor.page.locator("#note")).to_have_text("")


@pytest.mark.parametrize("protocol", ["angel-eye", "bee-tek"])
def test_the_dealer_burns_the_shoe_that_a_visitor_starts(croupier_tables, protocol):
    table = croupier_tables(protocol=protocol)
    dealing = Automatic(table, visited=lambda: False)  # so that it hides no surprise
    dealing.advance()
    table.command("new_shoe")
    dealing.advance()
    assert (table.state["shoe"], table.state["last_result"]["number"]) == (2, 1)


def test_the_page_fits_a_tablet_passes_on_its_language_and_leaves_the_console_its_keys(visit):
    with running("demo", "--manual", "--no-browser", "--seed", 1, "--speed", 50) as demo:
        page = visit(re.search(r"http://[\d.:]+", demo.stdout.readline())[0] + "/?lang=fr")
        console, draw = page.frame_locator("#console"), page.locator("#draw")
        for frame in (console, page.frame_locator("#scoreboard")):
            expect(frame.locator("html")).to_have_attribute("lang", "fr")
        assert "?lang=fr#staff=" in page.locator("#terminal").get_attribute("href")

        for width, height in ((390, 844), (768, 1024), (1280, 720)):
            resize(page, width, height)
            for part in (page.locator("#felt"), draw):
                expect(part).to_be_in_viewport(ratio=1)

        page.locator("#buy-in").click()
        expect(page.locator("#summary")).to_contain_text("your seat has 2,000.00")

        draw.click()
        expect(console.locator(".hand [data-card]")).to_have_count(1)
        page.keyboard.press("NumpadDecimal")  # the menu
        expect(console.locator(".dialog")).to_be_visible()
