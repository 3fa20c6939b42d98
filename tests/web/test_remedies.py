"""A card reader's holds, ruled on from the console."""

from contextlib import suppress

import pytest
from playwright.sync_api import expect

from croupier_sim import TableHeld
from tests.web.helpers import hire, key_pin, pick, press, shows_cards


def signs(page, reason):
    pick(page, reason)
    key_pin(page)


@pytest.mark.croupier(protocol="bee-tek")
def test_an_extra_card_is_burned_or_becomes_the_third_of_a_corrected_hand(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    page = visit(hire(table, "Sam", "supervisor"))
    prompt = page.locator(".prompt")
    dealer.draws("9S 3D KH 4C")
    with suppress(TableHeld):
        dealer.overdraws("5H")
    expect(prompt).to_contain_text("Extra card.")
    press(page, "Enter")
    pick(page, "Burn the card")
    signs(page, "Dealer error")
    expect(prompt).to_contain_text("Confirm Player 9, Banker 7")
    expect(page.locator(".dialog")).to_have_count(0)

    with suppress(TableHeld):
        dealer.overdraws("6H")
    expect(prompt).to_contain_text("Extra card.")
    press(page, "Enter")
    pick(page, "Correct the cards")
    press(page, "1", "2", "1", "Enter")  # Player's first card is the two of spades
    signs(page, "The shoe misread")
    shows_cards(page, "player", ["2S", "KH", "6H"])
    expect(prompt).to_contain_text("Confirm Player 8, Banker 7")
