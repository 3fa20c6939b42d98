"""What a supervisor is shown before, during and after a ruling."""

from contextlib import suppress

import pytest
from playwright.sync_api import expect

from croupier.journal.evidence import evidence_folder
from croupier_sim import TableHeld
from tests.web.helpers import (
    assert_fits_everywhere,
    figure,
    hire,
    key_pin,
    lists_cards,
    pick,
    press,
    resize,
    shows_cards,
    until,
)
from tests.web.test_console import journalled, prompt
from tests.web.test_remedies import signs

pytestmark = pytest.mark.slow
PLAYER_NATURAL = "9S 3D KH 4C"


def remedies(page):
    return page.locator(".supervision .choice span")


def assert_dialog_fits(page):
    """With no scrolling, which a keypad cannot do."""
    content = page.locator(".dialog .content")
    for width, height in ((1280, 720), (720, 1280), (800, 450)):
        resize(page, width, height)
        spill = "c => Math.max(c.scrollHeight - c.clientHeight, c.scrollWidth - c.clientWidth)"
        assert content.evaluate(spill) <= 2, (width, height)


def is_done(page, text):
    expect(page.locator(".done")).to_have_text(f"Done: {text}")


@pytest.mark.croupier(protocol="bee-tek", camera=True)
def test_the_view_comes_back_after_a_restart_with_its_remedies_and_picture(croupier_table, visit):
    table = croupier_table
    page = visit(hire(table, "Sam", "supervisor"))
    table.dealer.swaps_next("6H")
    table.dealer.draws("3H")
    expect(prompt(page)).to_contain_text("Call the supervisor")
    kept = until(lambda: [*evidence_folder(table.journal).rglob("*.jpg")])
    press(page, "Enter")
    expect(remedies(page).first).to_be_visible()
    offered = remedies(page).all_text_contents()
    pick(page, "Void the coup")
    expect(page.locator(".supervision")).to_have_count(0)

    table.restart_controller()

    expect(remedies(page)).to_have_text(offered)
    expect(page.locator(".picture img")).not_to_have_js_property("naturalWidth", 0)
    assert page.request.get(f"{table.addresses['console']}/picture").body() == kept[0].read_bytes()
    pick(page, "Void the coup")
    page.fill("input", "Seat 3 turned it over")
    page.locator(".choice", has_text="Dealer error").click()
    key_pin(page)
    is_done(page, "Void the coup")
    assert "Dealer error \\u00b7 Seat 3 turned it over" in journalled(table)


@pytest.mark.croupier(protocol="bee-tek")
def test_the_editor_foretells_the_result_and_keeps_its_edits(croupier_table, visit):
    table = croupier_table
    table.dealer.deals(PLAYER_NATURAL)
    page = visit(hire(table, "Sam", "supervisor"))
    totals, verdict = page.locator(".edited-hand h3 b"), page.locator(".editor .preview")
    go_on = page.locator(".editor .primary")
    press(page, "6")
    expect(page.locator(".brief-hand header")).to_have_text(["Player9", "Banker7"])
    pick(page, "Player wins")
    pick(page, "Correct the cards")
    expect(totals).to_have_text(["9", "7"])
    expect(go_on).to_be_disabled()

    press(page, "1", "2", "1")  # Player's first card is the two of spades
    expect(totals).to_have_text(["2", "7"])
    expect(verdict).to_contain_text("Next card to PlayerThose cards are not a complete coup")
    expect(go_on).to_be_disabled()
    press(page, "3", "4", "2")
    expect(totals).to_have_text(["6", "7"])
    expect(verdict).to_have_text("Banker wins")

    press(page, "Enter")
    expect(page.locator(".preview .outcome-text")).to_have_text("Banker wins")
    press(page, "-")  # back from the reason
    lists_cards(page, ".edited-hands", "2S KH 4H 3D 4C")
    press(page, "Enter")
    pick(page, "Dealer error")
    press(page, "-")  # back from the PIN
    lists_cards(page, ".edited-hands", "2S KH 4H 3D 4C")
    press(page, "Enter")
    signs(page, "Dealer error")
    is_done(page, "Correct the cards · Shoe 1 · Coup 1 · Banker wins")
    assert table.wait_results(2)[-1]["hands"]["player"]["cards"] == ["2S", "KH", "4H"]

    press(page, "6")
    pick(page, "Banker wins")
    pick(page, "Correct the cards")
    press(page, "3", "5", "2", "Enter")
    pick(page, "Dispute")
    table.supervisor.rules("void", coup=1, revision=2)  # elsewhere, so this one is refused
    key_pin(page)
    expect(verdict).to_contain_text("That coup is now at revision 3")
    lists_cards(page, ".edited-hands", "2S KH 5H 3D 4C")


@pytest.mark.croupier(protocol="bee-tek")
def test_the_editor_shows_where_the_cards_of_a_held_coup_would_go(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    page = visit(hire(table, "Sam", "supervisor"))
    dealer.draws("2S 3D KH 4C 5H")
    with suppress(TableHeld):
        dealer.overdraws("6H")
    expect(prompt(page)).to_contain_text("Extra card.")
    press(page, "Enter")
    pick(page, "Correct the cards")
    press(page, "1", "9", "1")  # a natural, so Player's third card is one too many
    expect(page.locator(".editor .brief-hand header")).to_have_text(["Player9", "Banker7"])
    lists_cards(page, ".editor .left-over", "5H")
    assert_dialog_fits(page)
    press(page, "Enter")
    expect(page.locator(".dialog")).to_contain_text("Give the reason")
    assert_dialog_fits(page)


@pytest.mark.croupier(game="banque")
def test_three_hands_fit_the_list_the_review_and_the_editor(croupier_table, visit):
    table = croupier_table
    table.dealer.deals_coups(11)
    page = visit(hire(table, "Sam", "supervisor").replace("#", "?lang=fr#"))
    press(page, "6")
    expect(page.locator(".choice").first.locator("header span")).to_have_text(
        ["Droite", "Gauche", "Banque"]
    )
    assert_dialog_fits(page)
    for shown in (".review .hand", ".editor h3 b:not(:empty)"):
        press(page, "1")
        expect(page.locator(shown)).to_have_count(3)
        assert_dialog_fits(page)


@pytest.mark.croupier(protocol="bee-tek", betting="terminals", timing_checks=True)
def test_a_stalled_link_offers_one_void_and_lets_the_bets_stand(croupier_table, visit):
    table = croupier_table
    page = visit(hire(table, "Sam", "supervisor"))
    coup = table.dealer.opens_betting()
    table.stall()
    table.dealer.draws(PLAYER_NATURAL)
    table.client("seat-1").command("place_bet", coup=coup, wager="player", stake=100)
    table.release()
    expect(prompt(page)).to_contain_text("The shoe's messages came late")
    press(page, "Enter")
    expect(remedies(page)).to_have_text(
        ["Let the bets stand", "Correct the cards", "Void the coup"]
    )
    pick(page, "Let the bets stand")
    signs(page, "Equipment fault")
    is_done(page, "Let the bets stand")
    shows_cards(page, "player", ["9S", "KH"])


@pytest.mark.croupier(protocol="results")
def test_a_dealer_is_shown_which_result_goes_and_can_take_back_no_other(croupier_table, visit):
    table = croupier_table
    page = visit(hire(table, "Ann", "dealer"))
    press(page, "1", "4", "Enter")
    table.wait_results(1)
    press(page, "2", "5", "+", "Enter")
    table.wait_results(2)
    press(page, "7")
    expect(page.locator(".dialog .brief")).to_have_text(
        "Shoe 1 · Coup 2Player winsNatural · Player Pair"
    )
    press(page, "Enter")
    expect(page.locator(".strip")).to_contain_text("Void")
    expect(page.get_by_role("button", name="Take back the result")).to_have_count(0)

    press(page, "6")
    expect(page.locator(".choice .brief")).to_have_text(
        ["Shoe 1 · Coup 2Void", "Shoe 1 · Coup 1Banker winsBanker Pair"]
    )
    pick(page, "Void")
    expect(page.locator(".review")).to_contain_text("Coup 2")
    expect(page.locator(".choice")).to_have_count(0)  # its number will be the next entry's

    hire(table, "Sam", "supervisor")
    press(page, "-", "6")
    pick(page, "Banker wins")
    pick(page, "Correct the result")
    press(page, "3", "Enter")
    expect(page.locator(".preview")).to_have_text("Shoe 1 · Coup 1TieBanker Pair")
    press(page, "-")
    expect(page.locator(".dialog [data-side=tie]")).to_have_attribute("aria-pressed", "true")
    press(page, "Enter")
    signs(page, "Dealer error")
    is_done(page, "Correct the result · Shoe 1 · Coup 1 · Tie")


@pytest.mark.croupier(game="chemin-de-fer", settings={"table": {"currency": "EUR"}})
def test_a_coups_dues_are_recalled_and_an_alert_sets_seats_off_from_sums(croupier_table, visit):
    table = croupier_table
    page = visit(hire(table, "Sam", "supervisor"))
    table.play("post bank seat-1 100000")
    expect(figure(page, "bank")).to_have_text("€1,000")
    press(page, ".")
    expect(page.locator(".choice", has_text="Take back")).to_have_count(1)
    press(page, "-")
    for _ in range(2):
        table.play("open betting\nbet seat-2 player 40000\ndeal 3D 9S 4C KH")
    press(page, "6")
    expect(page.locator(".choice").last.locator("header")).to_have_text(["Ponte7", "Banker9"])
    pick(page, "Coup 1")
    expect(page.locator(".review [data-due=take] .due")).to_have_text("seat-2:€400")
    pick(page, "Void the coup")
    signs(page, "Dispute")
    expect(page.locator(".alert .owed", has_text="seat-2")).to_have_text("seat-2: +€400")
    expect(page.locator(".alert")).to_contain_text("Cagnotte")
    assert_fits_everywhere(page)


@pytest.mark.croupier(
    protocol="bee-tek", betting="terminals",
    settings={"table": {"deal": "squeeze", "auto_open": True, "betting_seconds": 600}},
)  # fmt: skip
def test_play_is_paused_and_hands_are_revealed(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    page = visit(hire(table, "Ann", "dealer"))
    dealer.opens_betting()
    expect(prompt(page)).to_have_text("Place your bets")
    press(page, "3")
    expect(page.locator(".strip")).to_contain_text("Paused")
    press(page, "Enter")
    table.wait_state(phase="dealing")
    dealer.draws(PLAYER_NATURAL)
    shows_cards(page, "banker", ["down", "down"])

    press(page, ".")
    pick(page, "Show Banker")
    shows_cards(page, "banker", ["3D", "4C"])
    shows_cards(page, "player", ["down", "down"])
    press(page, "Enter")
    shows_cards(page, "player", ["9S", "KH"])
    press(page, "Enter")

    expect(page.locator(".answer .primary")).to_contain_text("Resume play")
    table.wait_state(phase="ready", paused=True)
    press(page, "Enter")
    table.wait_state(phase="betting", paused=False)


@pytest.mark.croupier(protocol="bee-tek")
def test_an_unread_card_is_scanned_again(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    page = visit(hire(table, "Sam", "supervisor"))
    dealer.draws("9S")
    dealer.misreads_next()
    with suppress(TableHeld):
        dealer.draws("3D")
    expect(prompt(page)).to_contain_text("The shoe could not read a card.")
    press(page, "Enter")
    unscanned = ["Keep the cards as recorded", "Correct the cards", "Void the coup"]
    expect(remedies(page)).to_have_text(unscanned)

    table.line.shoe.draw("3D", "banker", 0)  # the same card, through the reader again

    expect(remedies(page).last).to_have_text("Void, and discard later cards")
    pick(page, "Use the second scan")
    signs(page, "The shoe misread")
    is_done(page, "Use the second scan")
    shows_cards(page, "banker", ["3D"])
    expect(prompt(page)).to_have_text("Card to Player")


@pytest.mark.croupier(protocol="angel-eye")
def test_a_wrong_draw_is_rebuilt_in_shoe_order(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    page = visit(hire(table, "Sam", "supervisor"))
    dealer.draws("6S 2D TH 3C")
    with suppress(TableHeld):
        dealer.draws("2H", to="player")
    dealer.presses_result()
    expect(prompt(page)).to_contain_text("The cards were not drawn as the rules require.")
    press(page, "Enter")
    pick(page, "Rebuild in shoe order")
    signs(page, "Dealer error")
    is_done(page, "Rebuild in shoe order")
    shows_cards(page, "player", ["6S", "TH"])
    shows_cards(page, "banker", ["2D", "3C", "2H"])
