import os
import re
import signal
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from croupier.journal.codec import decode_events
from croupier_core.events.table import FeltChanged
from tests.web.helpers import (
    BOUNCE_MS,
    LAN_NAME,
    PIN,
    assert_fits_everywhere,
    figure,
    hire,
    key_pin,
    lists_cards,
    pick,
    press,
    shows_cards,
    until,
)

MARKUP = "<img src=x onerror=alert(1)>"
COUNT_SOUNDS = "window.sounds = 0; OscillatorNode.prototype.start = () => { sounds += 1; };"
COUNT_SOUNDS += "OscillatorNode.prototype.stop = () => {};"
# In one go, as a scanner does: a test's own key presses can be as slow as a hand's.
BURST = """(keys) => keys.map((key) => new KeyboardEvent("keydown", { key, bubbles: true }))
  .forEach((event) => document.body.dispatchEvent(event))"""
NOTE_HEARTBEATS = """window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      if (JSON.parse(data).topic === "heartbeat") window.heardAt = performance.now();
    });
  }
};"""


def prompt(page):
    return page.locator(".prompt")


def opened_journal(table):
    return closing(sqlite3.connect(f"file:{table.journal}?mode=ro", uri=True))


def journalled(table):
    with opened_journal(table) as journal:
        return "\n".join(journal.iterdump())


def in_sight(table):
    with opened_journal(table) as journal:
        rows = journal.execute("SELECT events FROM entries ORDER BY id").fetchall()
    felts = [each for (row,) in rows for each in decode_events(row) if type(each) is FeltChanged]
    return {card for zone in felts[-1].cards.values() for card in zone}


@pytest.mark.croupier(
    protocol="bee-tek", betting="terminals", broker="mosquitto",
    settings={"table": {"betting_seconds": 600}},
)  # fmt: skip
def test_a_shift_by_keypad_alone(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    hire(table, MARKUP, "dealer")
    hire(table, "Bo", "dealer")
    dealer.starts_shoe()
    url = table.addresses["console"].replace("127.0.0.1", LAN_NAME)
    page = visit(url, before=lambda page: page.add_init_script(COUNT_SOUNDS))
    press(page, "1", "Enter")
    key_pin(page, "1357")
    expect(page.locator(".complaint")).to_have_text("Wrong name or PIN. Try again.")
    key_pin(page)
    expect(figure(page, "member")).to_have_text(MARKUP)
    table.wait_state(dealer=MARKUP)

    # The second press lands on "No more bets", which has taken the first one's place.
    page.locator(".answer .primary").evaluate(
        """(first) => new Promise((done) => {
          new MutationObserver((_, observer) => {
            observer.disconnect();
            done(document.querySelector(".answer .primary").click());
          }).observe(first.parentNode, { childList: true });
          first.click();
        })"""
    )
    expect(prompt(page)).to_have_text("Place your bets")
    press(page, "+")
    table.wait_state(phase="betting", betting_seconds=610)
    expect(page.locator(".countdown")).to_contain_text(re.compile(r"\b(5\d|6[01])\d\b"))
    press(page, "Enter")
    table.wait_state(phase="dealing")
    dealer.draws("2S 3D 2H 4C")
    expect(prompt(page)).to_have_text("Player draws")
    expect(page.locator(".answer button")).to_have_count(0)

    press(page, ".")
    pick(page, "Hand over")
    pick(page, "Bo")
    key_pin(page)
    table.wait_state(dealer="Bo")
    dealer.draws("KH")
    expect(prompt(page)).to_have_text("Banker stands. Confirm Player 4, Banker 7")
    assert page.evaluate("sounds") == 0

    table.stop_broker()
    expect(page.locator("[data-device=broker]")).to_contain_text("Down")
    expect(page.locator(".alert")).to_contain_text("Broker")
    assert page.evaluate("sounds") > 0
    assert_fits_everywhere(page)
    press(page, "Enter")
    expect(page.locator(".strip")).to_contain_text("Banker wins")


@pytest.mark.croupier(protocol="manual")
def test_cards_are_keyed_in_through_a_hang_and_a_restart(croupier_table, visit):
    table = croupier_table

    def prepare(page):
        page.clock.install()
        page.add_init_script(NOTE_HEARTBEATS)

    page = visit(hire(table, "Ann", "dealer"), before=prepare)
    press(page, "9", "1", "/", "2")
    shows_cards(page, "banker", ["JH"])
    press(page, "+")
    shows_cards(page, "banker", [])

    os.kill(table.pid, signal.SIGSTOP)  # as with a pulled cable, nothing closes
    try:
        # Counted from the last heartbeat, which may still be on its way.
        while (silence := page.evaluate("performance.now() - heardAt")) < 3000:
            page.clock.run_for(int(3000 - silence) + 1)
        assert page.get_by_text("Offline").is_visible()
    finally:
        table.restart_controller()
    expect(page.locator(".veil")).to_be_hidden()
    page.reload()  # the URL no longer signs in: the session has outlived the controller
    shows_cards(page, "player", ["9S"])
    assert_fits_everywhere(page)
    page.click("[data-rank='3']")
    page.click(".suit-key [data-suit=D]")
    shows_cards(page, "banker", ["3D"])
    press(page, "-", "2", "4", "3")
    expect(prompt(page)).to_have_text("Natural 9. Confirm Player 9, Banker 7")
    press(page, "Enter")
    assert table.wait_results(1)[0]["hands"]["banker"]["cards"] == ["3D", "4D"]


@pytest.mark.croupier(protocol="results")
def test_outcomes_are_keyed_in_taken_back_and_corrected(croupier_table, visit):
    table = croupier_table
    table.command("new_shoe", join=True)
    table.dealer.deals("banker")
    table.dealer.deals_coups(20)
    page = visit(hire(table, "Sam", "supervisor"))
    board = visit(table.addresses["scoreboard"])
    expect(board.locator(".partial")).to_have_text("Earlier coups are not shown")
    press(page, "2", "4", "+", "Enter")
    result = table.wait_results(22)[-1]
    flags = [result[flag] for flag in ("banker_pair", "player_pair", "natural")]
    assert (result["winner"], flags) == ("player", [True, False, True])
    press(page, "7", "Enter")
    expect(board.locator(".winner")).to_have_text("Void")
    expect(board.locator("[data-road=bead_plate] [data-cell]")).to_have_count(21)
    expect(figure(page, "coup")).to_have_text("21")
    press(page, "3", "Enter")
    expect(board.locator(".winner")).to_have_text("Tie")
    for screen in (page, board):
        expect(figure(screen, "coup")).to_have_text("22")

    press(page, "6")
    expect(page.locator(".choice")).to_have_count(10)
    expect(page.locator(".choice").nth(1)).to_contain_text("Coup 22Void")
    press(page, "+", "+")
    pick(page, "Coup 1Banker wins")
    pick(page, "Correct the result")
    expect(page.locator(".dialog [data-side=banker]")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".dialog .primary")).to_be_disabled()  # nothing has changed yet
    press(page, "0", "2", "5", "Enter")
    pick(page, "Dealer error")
    key_pin(page)
    result = table.wait_results(25)[-1]
    marks = [result[name] for name in ("winner", "player_pair", "banker_pair", "natural")]
    assert (result["number"], marks) == (1, ["player", True, False, False])
    expect(board.locator("[data-road=bead_plate] [data-cell='0,0,P']")).to_have_count(1)

    press(page, "9", "Enter")
    expect(figure(page, "shoe")).to_have_text("2")
    expect(figure(page, "left")).to_have_count(0)  # nobody counts the cards


@pytest.mark.croupier(
    protocol="manual",
    settings={"shoe": {"protocol": "lines", "port": "keyboard"}, "table": {"simulated": False}},
)
def test_a_keyboard_scanner_is_told_from_the_keypad(croupier_table, visit):
    table = croupier_table
    page = visit(hire(table, "Ann", "dealer"))
    expect(page.locator(".dialog")).to_contain_text("Sign in")  # a live table ignores the URL
    page.evaluate(BURST, [*"001", "Enter"])
    expect(page.locator(".toast")).to_have_text("A scan may be lost. Sign in first.")
    for key in ["1", "Enter"]:
        page.click(f".pin-pad [data-keys='{key}']")
    page.wait_for_timeout(BOUNCE_MS)
    for key in [*PIN, "Enter"]:
        page.click(f".pin-pad [data-keys='{key}']")
    expect(prompt(page)).to_have_text("Card to Player")

    codes = ("036", "009", "051", "014")  # 9S 3D KH 4C; the key 4 would call a supervisor
    page.evaluate(BURST, [key for code in codes for key in (*code, "Enter", "Enter")])
    expect(prompt(page)).to_have_text("Natural 9. Confirm Player 9, Banker 7")
    expect(page.locator(".dialog")).to_have_count(0)
    assert table.results == []
    page.wait_for_timeout(100)  # a key so soon after a scan would be taken for part of it
    press(page, "Enter")
    assert table.wait_results(1)[0]["hands"]["player"]["cards"] == ["9S", "KH"]


@pytest.mark.croupier(protocol="bee-tek", camera=True)
def test_a_supervisor_rules_on_a_mismatch_then_corrects_and_voids(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    hire(table, "Sam", "supervisor")
    page, board = visit(hire(table, "Ann", "dealer")), visit(table.addresses["scoreboard"])
    preview = page.locator(".preview")
    dealer.swaps_next("6H")
    dealer.draws("3H")
    expect(prompt(page)).to_contain_text("Call the supervisor")
    press(page, "Enter")
    pick(page, "Take the camera's reading")
    expect(preview.locator("p")).to_have_text("Next card to Banker")
    table.supervisor.voids()
    expect(page.locator(".dialog")).to_have_count(0)

    verdicts = page.locator(".verdict")
    dealer.draws("2S KD")
    expect(verdicts).to_have_text(["✓Match"] * 2)
    # Or the camera might object before the third card is out.
    table.supervisor.rules("play_without_camera", enabled=True)
    dealer.swaps_next("6H")
    dealer.draws("3H 7C 4D")
    # A hold keeps the verdicts that it began with, so the camera must have read every card.
    until(lambda: in_sight(table) == {"2S", "6H", "4D", "KD", "7C"})
    table.supervisor.rules("play_without_camera", enabled=False)
    expect(prompt(page)).to_contain_text("The camera and the shoe disagree about a card.")
    expect(verdicts).to_have_text(["✓Match", "✕Mismatch"] + ["✓Match"] * 3)
    expect(board.locator(".phase")).to_have_text("Please wait for the supervisor")

    press(page, "Enter")
    lists_cards(page, "td[data-hand=player][data-witness=shoe]", "2S 3H 4D")
    lists_cards(page, "td[data-hand=player][data-witness=camera]", "2S 6H 4D")
    expect(page.locator(".picture img")).to_have_count(0)
    press(page, "*")
    pick(page, "Sam")
    key_pin(page)
    expect(page.locator(".picture img")).not_to_have_js_property("naturalWidth", 0)
    pick(page, "Take the camera's reading")
    lists_cards(page, ".preview .brief-hand", "2S 6H KD 7C")
    expect(preview.locator("header")).to_have_text(["Player8", "Banker7"])
    lists_cards(page, ".left-over", "4D")
    expect(preview.locator("p")).to_have_text("Deal a free hand")
    pick(page, "The shoe misread")
    pick(page, "Sam")
    key_pin(page, "1357")
    expect(page.locator(".complaint")).to_contain_text("Wrong name or PIN")
    key_pin(page)
    expect(prompt(page)).to_contain_text("confirm Player 8, Banker 7", ignore_case=True)
    press(page, "Enter")
    expect(board.locator(".winner")).to_have_text("Player wins")

    page.reload()
    press(page, "6")
    pick(page, "Player wins")
    pick(page, "Correct the cards")
    press(page, "5", "8", "2", "Enter")  # Banker's second card is the eight of hearts
    page.fill("input", MARKUP)
    press(page, "Enter")
    pick(page, "Sam")
    key_pin(page)
    expect(board.locator(".winner")).to_have_text("Tie")
    expect(board.locator(".tags")).to_contain_text("Corrected")

    dealer.sweeps()
    press(page, "4")
    pick(page, "A card was dropped")
    expect(prompt(page)).to_contain_text("A card was dropped.")
    press(page, "Enter")
    pick(page, "Void the coup")
    pick(page, "Dealer error")
    pick(page, "Sam")
    key_pin(page)
    expect(board.locator(".winner")).to_have_text("Void")
    assert all(text in journalled(table) for text in ("The shoe misread", MARKUP, "Dealer error"))
