import json

import pytest
from playwright.sync_api import expect

from tests.web.helpers import assert_fits_everywhere, figure, hire, speak, tap, until

BANKER_WINS = "2S 9D 3H KC"
PLAYER_WINS = "9D 2S KC 3H"
WAGERS = {name: {} for name in ("player", "banker", "tie", "player-pair", "dragon-bonus-banker")}


class Wire:
    """Between the page and the controller: repeats every private message, and can lose bets."""

    def __init__(self):
        self.losing = False
        self.bets = []

    def tap(self, page):
        page.route_web_socket("**/socket", self._join)

    def _join(self, near):
        far = near.connect_to_server()

        def up(text):
            if is_bet := json.loads(text)["type"] == "place_bet":
                self.bets.append(text)
            if not (is_bet and self.losing):
                far.send(text)

        def down(text):
            for _ in range(2 if '"topic":"client/' in text else 1):
                near.send(text)

        near.on_message(up)
        far.on_message(down)


@pytest.mark.croupier(
    protocol="bee-tek", betting="terminals",
    settings={"wagers": WAGERS, "table": {"betting_seconds": 600, "currency": "EUR"}},
)  # fmt: skip
def test_a_seat_bets_and_its_running_total_stays_right(croupier_table, visit):
    table, dealer, wire = croupier_table, croupier_table.dealer, Wire()
    page = visit(hire(table, "seat-1", "terminal", "terminal"), before=wire.tap)
    banker, total = page.locator("[data-wager=banker]"), figure(page, "total")
    expect(banker).to_contain_text("1 : 1, less 5%")
    expect(banker).to_be_disabled()

    dealer.opens_betting()
    page.click("[data-wager=tie]")
    tap(page, "Confirm")
    expect(figure(page, "staked")).to_have_text("€1")
    tap(page, "Cancel bets")
    expect(figure(page, "staked")).to_have_text("€0")
    page.click("[data-chip='500']")
    banker.dblclick()
    tap(page, "Confirm")
    expect(banker.locator(".placed")).to_have_text("✓ €10")
    assert_fits_everywhere(page)
    dealer.deals(BANKER_WINS)
    expect(total).to_have_text("+€9.50")

    # A correction while the page is away replaces that coup's figure.
    page.goto("about:blank")
    table.supervisor.corrects(PLAYER_WINS)
    page.goto(table.addresses["terminal"])
    expect(total).to_have_text("\N{MINUS SIGN}€10")

    dealer.opens_betting()
    wire.losing, wire.bets = True, []
    tap(page, "Rebet")
    tap(page, "Confirm")
    until(lambda: wire.bets, page)
    wire.losing = False
    page.reload()
    expect(banker.locator(".placed")).to_have_text("✓ €10")
    assert wire.bets == [wire.bets[0]] * 2
    dealer.deals(BANKER_WINS)
    expect(total).to_have_text("\N{MINUS SIGN}€0.50")

    dealer.opens_betting()
    expect(banker).to_be_enabled()
    table.stop_controller()
    expect(page.locator(".veil")).to_be_visible()
    expect(banker).to_be_disabled()
    table.new_journal()  # its coups are numbered from 1 again
    dealer.opens_betting()
    page.click("[data-wager=player]")
    tap(page, "Confirm")
    expect(figure(page, "staked")).to_have_text("€1")
    dealer.deals(PLAYER_WINS)
    expect(total).to_have_text("+€0.50")


@pytest.mark.slow
@pytest.mark.croupier(
    protocol="bee-tek", betting="terminals",
    settings={
        "wagers": {
            "banker": {"min": 10_000, "max": 1_000_000},
            "player-pair": {"min": 10_000, "last_coup": 1},
        },
        "table": {"betting_seconds": 600, "currency": "EUR"},
    },
)  # fmt: skip
def test_a_terminal_gives_the_tables_limits_in_its_own_language(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    page = visit(hire(table, "seat-1", "terminal", "terminal"))
    banker, pair = page.locator("[data-wager=banker]"), page.locator("[data-wager=player-pair]")
    chip = page.locator("[data-chip='1000000']")
    dealer.opens_betting()
    expect(pair).to_be_enabled()
    dealer.deals(BANKER_WINS)
    dealer.opens_betting()

    chip.click()
    banker.dblclick()
    expect(pair).to_be_disabled()
    tap(page, "Confirm")
    expect(page.locator(".toast")).to_have_text(
        "Your total on Banker must be from €100 to €10,000."
    )

    expect(chip).to_have_text("10K")
    speak(page, "zh-Hans")
    expect(chip).to_have_text("1万")
    speak(page, "fr")
    expect(banker.locator(".odds")).to_contain_text("5 %")
