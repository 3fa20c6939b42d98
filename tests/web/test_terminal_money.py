"""A terminal shows the table's money, from each source, and keeps none of its own."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.helpers import MINUS, figure
from tests.web.player import (
    BANKER_WINS,
    PLAYER_WINS,
    Network,
    Player,
    card_room,
    each_device,  # noqa: F401
    touch_screen,
)

pytestmark = pytest.mark.slow
on_a_phone = pytest.mark.parametrize("screen", [touch_screen("phone")], ids=["phone"])
NO_CREDIT = "This seat has no credit. Buy in with the dealer to play."


@pytest.mark.croupier(**card_room(commission_timing="deferred"))
def test_credit_commission_and_history_are_shown_until_the_cash_out(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    player = Player(table, visit)
    page = player.page
    player.reads(NO_CREDIT)
    page.evaluate("localStorage.setItem('croupier/ledger/sim/seat-1', '{\"carried\": 900}')")
    page.reload()
    table.command("buy_in", seat="seat-1", amount=10_000)

    dealer.opens_betting()
    player.bets(2500, "banker")
    player.sees(credit="$75", staked="$25")
    dealer.deals(BANKER_WINS)
    player.sees(credit="$125", staked="$0", commission="$1.25")
    expect(figure(page, "commission")).to_be_visible()
    expect(figure(page, "last")).to_be_visible()
    assert player.stored == []

    player.touches("History")
    coups, transfers = page.locator(".coups .entry"), page.locator(".transfers .entry")
    expect(coups).to_have_text(re.compile(r"^Coup 1 \d+:\d\d:\d\d"))
    for part in ("+$25", "Banker $25", "Returns $50", "owed$1.25", "Credit: $100 → $125"):
        expect(coups).to_contain_text(part)
    expect(transfers).to_have_text(re.compile(r"^Bought in .*\+\$100Credit: \$0 → \$100$"))

    table.supervisor.corrects(PLAYER_WINS)
    expect(coups.locator(".change")).to_have_text([f"{MINUS}$50", "+$25"])
    expect(coups.first).to_contain_text(f"now comes to{MINUS}$25Credit: $125 → $75")
    dealer.opens_betting()
    table.command("cash_out", seat="seat-1")
    expect(page.locator(".dialog")).to_have_count(0)
    player.reads(NO_CREDIT)
    table.command("buy_in", seat="seat-1", amount=5000)
    expect(page.locator(".figures b")).to_have_text(["$50", "$0"])
    expect(player.spot("banker")).to_be_enabled()
    expect(player.button("Rebet")).to_be_disabled()
    player.touches("History")
    expect(transfers).to_have_count(1)
    expect(coups).to_have_count(0)


@on_a_phone
@pytest.mark.croupier(**card_room())
def test_a_locked_or_overdrawn_seat_is_told_why_it_cannot_bet(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    player = Player(table, visit, 2500)
    dealer.opens_betting()
    table.command("lock_seat", seat="seat-1")
    player.reads("This seat is locked. Ask the dealer.")
    expect(player.spot("banker")).to_be_disabled()
    table.command("lock_seat", seat="seat-1", locked=False)

    player.bets(10_000, "player")
    player.reads("Not placed: Player $100. Your credit is $25, which is not enough for Player.")
    table.command("buy_in", seat="seat-1", amount=100)
    player.reads()
    table.supervisor.rules("adjust_credit", seat="seat-1", amount=-100)
    player.touches("Clear")
    player.bets(2500, "player")
    player.sees(staked="$25")
    dealer.deals(PLAYER_WINS)
    dealer.opens_betting()
    player.bets(2500, "player")
    player.sees(credit="$25", staked="$25")
    table.supervisor.corrects(BANKER_WINS)
    player.sees(credit="-$25")
    expect(player.messages.first).to_contain_text("This seat is overdrawn by $25.")
    expect(player.spot("banker")).to_be_disabled()


@on_a_phone
@pytest.mark.croupier(**card_room())
def test_an_unanswered_bet_is_never_sent_for_another_player_or_journal(croupier_table, visit):
    table, network = croupier_table, Network()
    player = Player(table, visit, 10_000, network)

    def while_away(happening):
        player.bets_into_the_void("commands", 2500, "banker")
        player.page.goto("about:blank")
        happening()
        table.command("buy_in", seat="seat-1", amount=5000)
        network.losing, network.slips = None, []
        player.page.goto(table.addresses["terminal"])
        player.sees(credit="$50", staked="$0")
        assert player.stored == network.slips == []

    table.dealer.opens_betting()
    while_away(lambda: table.command("cash_out", seat="seat-1"))
    player.reads()
    while_away(table.new_journal)
    expect(player.messages).to_contain_text("Banker $25. The table can no longer tell")


@on_a_phone
@pytest.mark.parametrize("simulated", [True, False])
def test_with_no_source_of_money_only_a_simulated_table_takes_bets(
    croupier_tables, visit, simulated
):
    table = croupier_tables(**card_room(money=None, simulated=simulated))
    player = Player(table, visit)
    table.dealer.opens_betting()
    expect(player.page.locator(".phase")).to_have_text("Place your bets")
    expect(figure(player.page, "credit")).to_have_count(0)
    if simulated:
        player.bets(2500, "banker")
        player.sees(staked="$25")
        table.dealer.deals(BANKER_WINS)
        player.sees(last="+$23.75")
    else:
        player.reads("This table has no source of money, so this terminal takes no bets.")
        expect(player.page.locator(".spot:enabled, .actions :enabled")).to_have_count(0)


@pytest.mark.croupier(**card_room(money="wallet"))
def test_a_slow_or_dead_wallet_is_explained_and_the_player_may_try(croupier_table, visit):
    table, wallet = croupier_table, croupier_table.casino_wallet
    wallet.deposit("seat-1", 10_000 - wallet.balance("seat-1"))
    player = Player(table, visit)
    player.sees(credit="$100")
    table.dealer.opens_betting()

    wallet.arm("slow", on="debit", seconds=1.5)
    player.bets(2500, "banker")
    player.has("sending", banker="$25")
    player.has("placed", banker="$25")
    player.sees(credit="$75")

    wallet.down()
    player.bets(500, "tie")
    table.wait_device("wallet", "down")
    player.reads(
        "The casino's wallet is not answering. You can try to bet, but it may be refused.",
        "Not placed: Tie $5. The wallet did not confirm that, so it does not stand. "
        "Any debit is returned.",
    )
    wallet.up()
    player.touches("Confirm")
    player.has("placed", banker="$25", tie="$5")
    player.reads()

    wallet.arm("stall", on="debit")
    player.bets(500, "tie")
    player.has("sending", tie="$5")
    wallet.wait(lambda: any("stall" in call.faults for call in wallet.calls))
    table.dealer.closes_betting()
    expect(player.messages).to_have_text(re.compile("^Not placed: Tie .* Any debit is returned.$"))
    wallet.release()
    wallet.arm("stall", on="credit")
    table.dealer.deals(BANKER_WINS)
    player.touches("History")
    expect(player.page.locator(".unpaid")).to_contain_text("$48.75. The casino's wallet has yet")
    player.touches("Back")
    wallet.release()
    player.sees(credit="$118.75")
    wallet.wait(lambda: not wallet.open_debits)
    assert wallet.balance("seat-1") == 11_875

    wallet.arm("refuse", on="credit")
    table.supervisor.corrects(PLAYER_WINS)
    expect(player.messages.first).to_have_text(
        "Not yet taken from you: $48.75. It is waiting for a supervisor."
    )
    wallet.leave("seat-1")
    player.reads("Your balance is not known yet. You can try to bet, but it may be refused.")


@pytest.mark.croupier(game="banque", money="cashier", settings={"table": {"currency": "USD"}})
def test_a_bid_comes_from_the_seats_credit_and_returns_to_it(croupier_table, visit):
    table = croupier_table
    table.command("buy_in", seat="seat-2", amount=10_000)
    player = Player(table, visit, 5000)

    def bids(digit):
        player.touches("Bid")
        player.touches(digit)
        player.touches("0")
        for _ in range(2):
            player.touches(player.page.locator(".dialog .primary"))

    bids("6")
    player.reads("Not accepted. Your credit is $50, which is not enough for that bank.")
    bids("2")
    player.sees(credit="$30")
    table.play("post bank seat-2 4000\naward bank\nopen betting")
    player.sees(credit="$50")
    player.bets(500, "a-cheval")
    player.sees(credit="$45", staked="$5")
    player.touches("History")
    expect(player.page.locator(".transfers .entry")).to_contain_text(
        ["Bid returned", "Bank or bid posted", "Bought in"]
    )


@on_a_phone
@pytest.mark.croupier(
    game="chemin-de-fer", money="cashier", settings={"table": {"currency": "USD"}}
)
def test_a_banker_is_told_of_a_coup_and_of_its_correction(croupier_table, visit):
    table = croupier_table
    table.command("buy_in", seat="seat-2", amount=20_000)
    player = Player(table, visit, 20_000)
    table.dealer.starts_shoe()
    table.play("post bank seat-1 20000\nopen betting\nbet seat-2 player 20000")
    table.dealer.deals(PLAYER_WINS)
    expect(player.messages.last).to_have_text("Coup 1. Your bank lost $200.")
    player.sees(last="-$200")

    table.supervisor.corrects("2S 3H / 9D KC")
    player.reads("Coup 1 was corrected. Your bank won $190, after a cagnotte of $10.")
    player.sees(last="+$190")
    player.touches("History")
    expect(player.page.locator(".coups .entry").first).to_contain_text(
        "+$390Your bank at stake$200Cagnotte$10"
    )


@pytest.mark.croupier(**card_room())
def test_a_page_that_loads_finds_what_changed_though_the_clock_was_set_back(croupier_table, visit):
    script = """async (statement) => {
      const { announce } = await import("/static/terminal/account.js");
      const told = [];
      const messages = { add: (_kind, _word, life) => told.push(life?.key ?? "transfer") };
      announce(null, null, messages, statement, null);
      return told;
    }"""

    def coup(number, status, at):
        line = {"coup": number, "status": status, "revision": 1, "cagnotte": None}
        return line | {"client_seq": 10 * number, "at": at}

    coups = [coup(3, "void", "09:00"), coup(2, "final", "10:00"), coup(1, "void", "11:00")]
    transfers = [{"cause": "adjusted", "client_seq": 15, "at": "11:01"}]
    page = Player(croupier_table, visit).page
    assert page.evaluate(script, {"coups": coups, "transfers": transfers}) == ["3/1"]
