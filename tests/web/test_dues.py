"""The console shows the table's dues, whatever it saw or missed."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import MINUS, assert_fits_everywhere, hire, speak, tap, until

pytestmark = pytest.mark.slow
HOUSE = {"currency": "EUR", "seats": ["1", "2", "3", "4"]}


class Link:
    """Stands between a page and its table, and can lose what the table sends."""

    def __init__(self):
        self.loses = False
        self.lost = []

    def __call__(self, page):
        page.route_web_socket("**/socket", self._join)

    def _join(self, page_end):
        def pass_on(text):
            (self.lost.append if self.loses else page_end.send)(text)

        page_end.connect_to_server().on_message(pass_on)


def shows(page, *latest, earlier=()):
    expect(page.locator(".felt .duty")).to_have_text(list(latest))
    expect(page.locator(".felt .earlier-dues")).to_have_text(list(earlier))


@pytest.mark.croupier(game="chemin-de-fer", settings={"table": HOUSE})
def test_after_missed_states_a_refund_and_corrections_from_elsewhere(croupier_table, visit):
    table, dealer, link = croupier_table, croupier_table.dealer, Link()
    dealer.starts_shoe()
    address = hire(table, "Ann", "dealer")
    page = visit(address, before=link)
    expect(page.locator(".prompt")).to_contain_text("Offer the bank")

    link.loses = True
    table.play("post bank 1 100000\nopen betting\nbet 3 player 40000\nclose betting\ndeal banker")
    until(lambda: any('"last_result":{' in text for text in link.lost), page)
    expect(page.locator(".prompt")).to_contain_text("Offer the bank")
    link.loses = False
    table.command("cut_card")
    lost = ("Take3:€400", "Cagnotte€20")
    shows(page, *lost)
    speak(page, "fr")
    assert page.locator(".due").first.inner_text().split()[:3] == ["3", ":", "400"]
    speak(page, "en")

    table.supervisor.corrects("7S KH / 6D KC")
    table.supervisor.voids_last()
    corrected = f"Pay3:€800Cagnotte{MINUS}€20"
    for console in (page, visit(address)):
        shows(console, "Take3:€400", earlier=[corrected, "".join(lost)])
        expect(console.locator(".dues-note").first).to_contain_text("Coup 1 has changed")
    assert_fits_everywhere(page)

    table.play("open betting\nbet 2 player 5000")
    shows(page)
    table.supervisor.voids()
    shows(page, "Hand back2:€50")

    table.supervisor.rules(
        "correct", coup=1, revision=3, hands={"player": ["6S", "KH"], "banker": ["7D", "KC"]}
    )
    expect(page.locator(".alert")).to_contain_text("Cagnotte: €20")
    expect(page.locator(".alert")).to_contain_text(f"{MINUS}€400")
    shows(page, "Hand back2:€50")  # the alert's are not listed twice
    tap(page, "Acknowledge")
    table.wait(lambda: [due["cause"] for due in table.state["dues"]] == ["refund"])
