"""Betting at a terminal, on a tablet and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import hire, resize, speak
from tests.web.player import (
    BANKER_WINS,
    PLAYER_WINS,
    Network,
    Player,
    card_room,
    each_device,  # noqa: F401
)

pytestmark = pytest.mark.slow
BUTTONS = "(all) => all.map((node) => [node.textContent, node.getBoundingClientRect().toJSON()])"
DIFFERENTIAL = "Player and Banker stakes may differ by $100 at most at this table."


@pytest.mark.croupier(**card_room())
def test_one_bet_is_cancelled_alone_and_no_button_changes(croupier_table, visit):
    player = Player(croupier_table, visit, 100_000)
    buttons = player.page.locator(".actions button")
    at_first = buttons.evaluate_all(BUTTONS)
    croupier_table.dealer.opens_betting()

    expect(player.spot("banker")).to_contain_text("$25 \N{EN DASH} $500")
    player.lays(2500, "banker", "player")
    player.touches("Undo")
    player.bets(500, "tie")
    player.has("placed", banker="$25", tie="$5")
    player.sees(credit="$970", staked="$30")

    player.lays(500, "player")
    assert buttons.evaluate_all(BUTTONS) == at_first
    player.touches("Clear")
    player.has("staged")
    expect(player.button("Clear")).to_be_disabled()
    assert buttons.evaluate_all(BUTTONS) == at_first

    player.cancels("tie")
    player.has("placed", banker="$25")
    player.sees(credit="$975", staked="$25")

    player.touches("Another amount")
    for key in "7.25":
        player.button(key).tap()
    player.touches(player.page.locator(".dialog .primary"))
    player.touches(player.spot("tie"))
    player.touches("Confirm")
    player.has("placed", banker="$25", tie="$7.25")
    player.touches("Cancel a bet")
    player.touches("Cancel them all")
    player.sees(credit="$1,000", staked="$0")


@pytest.mark.croupier(**card_room(differential=10_000))
def test_a_slip_stands_whole_or_not_at_all_and_each_refusal_is_explained(croupier_table, visit):
    table = croupier_table
    player = Player(table, visit, 100_000)
    table.dealer.opens_betting()
    over = "Not placed: Banker $25 and Tie $25. Your total on Tie must be from $5 to $20."
    apart = f"Not placed: Banker $200. Banker cannot take that much now. {DIFFERENTIAL}"

    player.bets(2500, "banker", "tie")
    player.reads(over)
    player.has("staged", banker="$25", tie="$25")
    player.sees(credit="$1,000", staked="$0")
    player.touches("Clear")
    player.bets(10_000, "banker", "banker")
    player.reads(apart, over)
    speak(player.page, "fr")
    expect(player.messages.last).to_contain_text("Égalité")
    speak(player.page, "en")

    player.bets(10_000, "player")
    player.has("placed", banker="$200", player="$100")
    player.reads()
    player.cancels("player")
    player.reads(f"Not cancelled: Player $100. Your bet on Player still stands. {DIFFERENTIAL}")

    table.command("buy_in", seat="seat-2", amount=100_000)
    assert table.terminals[1].bet("player", 20_000)["ok"]
    player.dismisses_all()
    player.touches("Cancel a bet")
    player.touches("Cancel them all")
    player.reads(
        "Not cancelled: Banker $200 and Player $100. Your bet on Banker still stands. "
        f"{DIFFERENTIAL} The others stand too, and can be cancelled one by one."
    )
    player.has("placed", banker="$200", player="$100")


@pytest.mark.croupier(**card_room())
def test_the_close_a_correction_and_a_void_are_each_explained(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    player = Player(table, visit, 10_000)
    dropped = (
        "Not confirmed for coup 1: Tie $5. Betting has closed. "
        "Those chips were not bet, and cost you nothing."
    )
    corrected = "Coup 1 was corrected. Your bets on it now return $0. Credit: $123.75 → $75"

    dealer.opens_betting()
    player.bets(2500, "banker")
    player.has("placed", banker="$25")
    player.lays(500, "tie")
    dealer.deals(BANKER_WINS)
    player.has("returned", banker="$48.75")
    player.has("staged")
    player.reads(dropped)

    dealer.opens_betting()
    table.supervisor.corrects(PLAYER_WINS)
    player.reads(corrected)
    expect(player.page.locator(".tags", has_text="Corrected")).to_be_visible()
    player.sees(credit="$75", last="-$25")
    player.page.reload()
    player.reads(corrected)
    player.dismisses_all()

    player.touches("Rebet")
    player.touches("Confirm")
    player.sees(credit="$50")
    table.supervisor.voids()
    expect(player.messages).to_have_count(1)
    expect(player.messages).to_contain_text("void. Your stakes of $25 are returned.")
    player.sees(credit="$75", staked="$0")


@pytest.mark.croupier(**card_room())
def test_a_bet_that_the_network_loses_counts_once_or_is_explained(croupier_table, visit):
    table, dealer, network = croupier_table, croupier_table.dealer, Network()
    player = Player(table, visit, 10_000, network)
    veil = player.page.locator(".veil")

    dealer.opens_betting()
    player.bets_into_the_void("replies", 2500, "banker")
    player.has("sending", banker="$25")
    table.wait(lambda: table.command("accounts")["staked"])
    network.losing = None
    player.page.reload()
    player.reads("Placed: Banker $25. The connection was lost, but it reached the table in time.")
    assert network.slips == [network.slips[0]] * len(network.slips)
    assert len(network.slips) > 1
    player.sees(credit="$75", staked="$25")
    player.cancels("banker")
    player.reads()
    player.bets(2500, "banker")
    player.has("placed", banker="$25")

    player.bets_into_the_void("commands", 500, "tie")
    player.lays(2500, "player")
    network.cut = True
    expect(veil).to_be_visible()
    expect(player.messages).to_have_text(
        "No answer to your bet: Tie $5. It will be sent again, and cannot count twice."
    )
    dealer.deals(BANKER_WINS)
    network.cut, network.losing = False, None
    expect(veil).to_be_hidden()
    player.reads(
        "Not placed: Tie $5. The connection was lost, and it did not reach the table in time.",
        "Not confirmed for coup 1: Player $25. Betting closed while the connection was lost. "
        "Those chips were not bet, and cost you nothing.",
    )
    expect(player.page.locator(".winner")).to_be_visible()
    cards, top = (player.page.locator(part).bounding_box() for part in (".stage", ".messages"))
    assert top["y"] >= cards["y"] + cards["height"] or top["x"] >= cards["x"] + cards["width"]
    player.sees(credit="$123.75")
    assert player.stored == []


@pytest.mark.croupier(**card_room())
def test_only_staff_sign_a_terminal_out(croupier_table, visit):
    player = Player(croupier_table, visit, 10_000)
    page = player.page
    hire(croupier_table, "Ann", "dealer")

    def signs_out(name):
        player.touches("Menu")
        player.touches("Staff: sign this terminal out")
        player.identifies(name)

    signs_out("seat-1")
    expect(page.locator(".complaint")).to_contain_text("Only a dealer or a supervisor")
    player.touches("Back")
    resize(page, *reversed(page.viewport_size.values()))
    signs_out("Ann")
    expect(page.locator(".sheet h2")).to_have_text("sim · Sign in")
    expect(page.locator("main")).to_be_hidden()
    expect(page.locator(".who")).to_have_text("Name of this seat")
    page.reload()
    expect(page.locator(".sheet h2")).to_have_text("sim · Sign in")
