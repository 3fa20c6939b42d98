"""The console's side of seats' money."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.helpers import BOUNCE_MS, MINUS, lists_cards, pick, press, resize, speak, tap, until
from tests.web.seats import (
    SPILLING,
    Cable,
    account,
    assert_fits,
    dialog,
    fact,
    leave,
    offers,
    signs,
    staffed,
    tile,
    total,
)

pytestmark = pytest.mark.slow
BANKER_WINS, PLAYER_WINS = "3D 9S 4C KH", "9S 3D KH 4C"
CASHIER = {"money": "cashier", "protocol": "bee-tek"}
# As at a real table, which has no banner and so has larger type.
ROOM_UNDER_THE_PROMPT = """async () => {
  (await import("/static/shared/frame.js")).showSimulated(false);
  const words = new Range();
  words.selectNodeContents(document.querySelector(".prompt h2"));
  const button = document.querySelector(".answer").getBoundingClientRect();
  return button.top - words.getBoundingClientRect().bottom;
}"""


def test_buying_in_and_cashing_out_by_keypad_alone(croupier_tables, visit):
    house = {"table": {"commission_timing": "deferred"}}
    table = croupier_tables(**CASHIER, terminals=14, settings=house)
    page = visit(staffed(table))
    table.wait_state(dealer="Ann")
    press(page, "5")
    assert_fits(page)
    press(page, "+", "2", "+", *"250.5", "Enter")
    expect(dialog(page)).to_contain_text("Buy in · seat-12")
    expect(dialog(page).locator("output")).to_have_text("$250.50")
    assert account(table, "seat-12")["available"] == 0
    press(page, "Enter")
    expect(page.locator(".receipt")).to_contain_text("Buy-in · No. 1$250.50")
    press(page, "Enter")
    expect(dialog(page)).to_have_count(0)

    table.dealer.opens_betting()
    table.terminals[11].bet("banker", 10_000)
    expect(tile(page, "seat-12")).to_have_text("seat-12$150.50$100")
    expect(total(page, "staked")).to_have_text("$100")
    assert_fits(page)
    press(page, "5", "+", "2")
    offers(page, "Buy in", "Lock", "Adjust")
    table.dealer.deals(BANKER_WINS)
    offers(page, "Buy in", "Cash out", "Lock", "Adjust")
    assert_fits(page)
    press(page, "/")
    expect(dialog(page).locator("output")).to_have_text("$345.50")
    assert_fits(page)
    press(page, "Enter")
    expect(page.locator(".receipt")).to_contain_text("Cash-out · No. 2$345.50")
    printed = {"Commission taken": "$5", "Table": "sim", "Seat": "seat-12", "Dealer": "Ann"}
    for caption, value in (printed | {"Journal": table.state["journal"]}).items():
        expect(fact(page, caption)).to_have_text(value)
    issued = fact(page, "Time").inner_text()
    assert re.search(r"\d{4}.* \d\d:\d\d:\d\d", issued)
    assert account(table, "seat-12")["available"] == 0

    press(page, "Enter", "5", ".")
    expect(dialog(page).locator(".choice")).to_contain_text(["Cash-out · seat-12", "Buy-in"])
    assert_fits(page)
    press(page, "1")
    expect(page.locator(".receipt")).to_contain_text("Copy")
    expect(fact(page, "Time")).to_have_text(issued)
    assert_fits(page)
    page.evaluate("() => { window.print = () => { window.printed = true; }; }")
    press(page, "*")
    assert page.evaluate("window.printed")
    page.emulate_media(media="print")
    assert page.inner_text("body").strip() == page.inner_text(".receipt").strip()


def test_by_touch_a_seat_is_bought_in_locked_and_adjusted(croupier_tables, visit):
    table = croupier_tables(**CASHIER)
    page = visit(staffed(table))
    tile(page, "seat-2").click()
    for text in ("Buy in", "5", "0", "Confirm", "Confirm", "OK", "Seats"):
        tap(page, text)
    page.wait_for_timeout(BOUNCE_MS)
    dialog(page).locator(".choice", has_text="seat-2$50").click()
    tap(page, "Lock")
    expect(fact(page, "Credit")).to_have_text("Locked$50")
    press(page, "+", "5", "Enter")
    expect(dialog(page).locator(".warning")).to_contain_text("This seat is locked")
    press(page, "-")
    table.dealer.opens_betting()
    assert table.terminals[1].bet("player", 1000)["error"]["code"] == "seat-locked"
    tap(page, "Unlock")
    expect(fact(page, "Credit")).to_have_text("$50")
    assert table.terminals[1].bet("player", 1000)["ok"]


def test_an_adjustment_is_signed_and_names_its_account(croupier_tables, visit):
    table, cable = croupier_tables(**CASHIER), Cable()
    table.command("buy_in", seat="seat-1", amount=10_000)
    page = visit(staffed(table), before=cable)
    press(page, "5", "1")
    speak(page, "fr")  # its titles are the longest
    press(page, ".", "1", "9")
    assert not page.evaluate(SPILLING)
    press(page, "Enter", "1")
    expect(page.locator(".pin-dots")).to_be_visible()
    assert not page.evaluate(SPILLING)
    press(page, "-")
    speak(page, "en")
    press(page, ".", "2", *"101")
    expect(page.locator(".complaint")).to_have_text("That seat has only $100. Take less.")
    expect(dialog(page).locator(".primary")).to_be_disabled()
    press(page, "-")
    for way, amount, credit in (("Take, to mend", "90", "$10"), ("Add, at the", "5", "$15")):
        press(page, ".")
        pick(page, way)
        press(page, *amount, "Enter")
        signs(page, table, "Dealer error")
        offers(page, "Buy in", "Cash out", "Lock", "Adjust")
        expect(fact(page, "Credit")).to_have_text(credit)
    sent = [(c["amount"], c["against"], c["reason"]) for c in cable.sent if "against" in c]
    assert sent == [(-9000, "cage", "Dealer error"), (500, "house", "Dealer error")]


def test_a_cash_out_lapses_with_its_amount_and_enter_then_does_nothing(croupier_tables, visit):
    table, cable = croupier_tables(**CASHIER), Cable()
    table.command("buy_in", seat="seat-1", amount=10_000)
    page = visit(staffed(table), before=cable)
    press(page, "5", "1", "/")
    table.supervisor.rules("adjust_credit", seat="seat-1", amount=500)
    offers(page, "Buy in", "Cash out", "Lock", "Adjust")
    page.keyboard.press("NumpadEnter")
    expect(page.locator(".toast")).to_contain_text("does nothing")
    press(page, "/", "Enter")
    expect(page.locator(".receipt output")).to_have_text("$105")
    assert [c["amount"] for c in cable.sent if c["type"] == "cash_out"] == [10_500]


def test_an_overdrawn_seat_and_its_debt_on_the_staffs_list(croupier_tables, visit):
    table = croupier_tables(**CASHIER, terminals=14)
    table.command("buy_in", seat="seat-1", amount=1000)
    table.dealer.opens_betting()
    table.terminals[0].bet("player", 1000)
    table.dealer.deals(PLAYER_WINS)
    table.supervisor.rules("adjust_credit", seat="seat-1", amount=-1500)
    table.supervisor.corrects(BANKER_WINS)
    table.dealer.opens_betting()
    page = visit(staffed(table))
    expect(tile(page, "seat-1")).to_contain_text(f"{MINUS}$15")
    resize(page, 1280, 720)
    assert page.evaluate(ROOM_UNDER_THE_PROMPT) >= 0
    assert_fits(page)
    press(page, "*")
    expect(page.locator(".alert")).to_have_count(0)
    expect(total(page, "overdrawn")).to_have_text("1")
    press(page, "5", "1", "+", "9", "Enter")
    expect(dialog(page).locator(".warning")).to_contain_text("This seat is overdrawn")
    assert_fits(page)
    press(page, "-", "/", "Enter")
    expect(page.locator(".receipt output")).to_have_text("$0")
    expect(fact(page, "Still owed")).to_have_text("$15")
    press(page, "Enter", "*")
    expect(page.locator(".alert")).to_have_count(0)
    expect(total(page, "listed")).to_have_text("1")

    press(page, "5", "*")
    expect(dialog(page).locator(".choice")).to_contain_text("Owed on cashing out$15Due from")
    assert_fits(page)
    press(page, "1")
    expect(dialog(page).locator(".choice")).to_contain_text(["Collected by hand", "Nothing is"])
    press(page, "1")
    signs(page, table, "Checked with the receipts")
    expect(dialog(page)).to_contain_text("The list is empty.")
    expect(total(page, "listed")).to_have_count(0)


def test_reconciling_after_a_restore(croupier_tables, visit):
    table = croupier_tables(**CASHIER, terminals=14)
    for seat in ("seat-1", "seat-2", "seat-3"):
        table.command("buy_in", seat=seat, amount=10_000)
    table.dealer.opens_betting()
    for terminal in table.terminals[0:3:2]:
        terminal.bet("player", 2500)
    table.back_up()
    table.restore()
    page = visit(staffed(table))
    expect(total(page, "unreconciled")).to_have_text("14")
    assert_fits(page)
    for alert in table.wait_state(dealer="Ann")["alerts"]:
        table.command("acknowledge", alert=alert["id"])
    expect(page.locator(".alert")).to_have_count(0)
    expect(total(page, "unreconciled")).to_have_text("14")

    press(page, "5")
    assert_fits(page)
    press(page, "1")
    offers(page, "Reconcile")
    press(page, "Enter")
    expect(fact(page, "Bets unsettled at the restore")).to_have_text("$25")
    assert_fits(page)
    press(page, "1", *"125", "Enter")
    assert_fits(page)
    signs(page, table, "Checked with the receipts")
    expect(fact(page, "Credit")).to_have_text("$125")
    press(page, "-", "2", "Enter", "1")
    expect(dialog(page).locator(".primary")).to_be_disabled()  # nothing typed is not zero
    press(page, "0", "Enter")
    signs(page, table, "Checked with the receipts")
    expect(fact(page, "Credit")).to_have_text("$0")
    press(page, "-", "Enter")
    expect(fact(page, "Seats to reconcile")).to_have_text("12")
    signs(page, table, "No play since the backup")
    expect(total(page, "unreconciled")).to_have_count(0)
    now = table.command("accounts")
    assert [each["available"] for each in now["seats"][:4]] == [12_500, 0, 7500, 0]
    assert [item["seat"] for item in now["items"]] == ["seat-3"]


def test_a_wallets_health_its_unanswered_calls_and_what_it_refuses(croupier_tables, visit):
    table = croupier_tables(money="wallet", protocol="bee-tek")
    wallet, page = table.casino_wallet, visit(staffed(table))
    lamp, before = page.locator("[data-device=wallet]"), wallet.balance("seat-1")
    expect(lamp).to_have_text("✓Wallet")
    table.dealer.opens_betting()
    table.terminals[0].bet("player", 1000)
    wallet.down()
    table.dealer.deals(PLAYER_WINS)
    expect(lamp).to_have_text("!Wallet · Down")
    expect(total(page, "unanswered")).to_have_text("1")
    assert_fits(page)
    wallet.arm("refuse")
    wallet.up()
    expect(total(page, "listed")).to_have_text("1")
    expect(total(page, "unanswered")).to_have_text("0")

    press(page, "5", "1")
    offers(page, "The player has left", "Lock")
    press(page, "/", "Enter")
    until(lambda: table.terminals[0].command("statement")["players_left"] == 1, page)
    offers(page, "The player has left", "Lock")
    press(page, "-", "*", "1")
    (item,) = table.command("accounts")["items"]
    expect(fact(page, "Wallet transaction")).to_have_text(item["transaction"])
    assert_fits(page)
    pick(page, "Send it to the wallet again")
    signs(page, table, "Checked with the wallet")
    until(lambda: wallet.balance("seat-1") == before + 1000, page)


def test_any_of_a_thousand_seats_is_a_few_keys_away(croupier_tables, visit):
    names = [f"seat-{number}" for number in range(1, 1001)]
    table = croupier_tables(**CASHIER, settings={"clients": {"terminals": names}})
    for seat in ("seat-40", "seat-900"):
        table.command("lock_seat", seat=seat)
    page = visit(staffed(table))
    press(page, "5")
    expect(dialog(page)).to_contain_text("Page 1 of 100")
    press(page, "/")
    assert_fits(page)
    press(page, *"73", "Enter", "+", "8", "Enter", "Enter", "Enter")
    expect(total(page, "credit")).to_have_text("$8")
    assert account(table, "seat-73")["available"] == 800
    press(page, "5", "/", "*")
    expect(dialog(page).locator(".choice")).to_contain_text(["seat-40Locked", "seat-900Locked"])


@pytest.mark.parametrize(("game", "seats"), [("chemin-de-fer", 9), ("banque", 10)])
def test_a_french_table_shows_credit_and_keeps_a_banker_in(croupier_tables, visit, game, seats):
    table = croupier_tables(money="cashier", game=game, terminals=seats)
    table.dealer.starts_shoe()
    page = visit(staffed(table))
    press(page, "5", "1", "+", *"12345", "Enter", "Enter", "Enter")
    table.command("buy_in", seat="seat-3", amount=50_000)
    table.play("post bank seat-1 100000" + "\naward bank" * (game == "banque"))
    table.play(f"open betting\nbet seat-3 {'right' if game == 'banque' else 'player'} 5000")
    expect(tile(page, "seat-1")).to_contain_text("$11,345")
    assert_fits(page)
    press(page, "5", "1")
    expect(fact(page, "Bank")).to_have_text("$1,000")
    offers(page, "Buy in", "Lock", "Adjust")
    leave(page)
    table.dealer.deals()
    expect(total(page, "staked")).to_have_text("$0")
    assert_fits(page)


def test_keying_cards_waits_for_no_accounts_and_keeps_its_keys(croupier_tables, visit):
    table = croupier_tables(money="cashier", protocol="manual", terminals=7)
    table.command("buy_in", seat="seat-1", amount=10_000)
    table.dealer.opens_betting()
    table.dealer.closes_betting()
    page = visit(staffed(table))
    expect(tile(page, "seat-1")).to_contain_text("$100")
    assert_fits(page)
    press(page, ".")
    pick(page, "Seats")
    expect(dialog(page)).to_contain_text("seat-1$100")
    leave(page)
    page.evaluate(
        """() => { const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (text) {
          if (text.includes('"accounts"')) window.unanswered = true;
          else send.call(this, text);
        }; }"""
    )
    page.wait_for_function("() => window.unanswered")
    press(page, *"525154")
    lists_cards(page, ".hand[data-hand=player]", "5H 5C")


def test_a_table_with_chips_has_no_seats_and_is_asked_once(croupier_table, visit):
    cable = Cable()
    croupier_table.dealer.starts_shoe()
    page = visit(staffed(croupier_table), before=cable)
    until(lambda: cable.ids("accounts"), page)
    croupier_table.dealer.deals()
    expect(page.locator(".strip .outcome-text")).to_be_visible()
    expect(page.get_by_role("button", name="Seats")).to_have_count(0)
    expect(page.locator(".glance")).to_be_hidden()
    assert len(cable.ids("accounts")) == 1
