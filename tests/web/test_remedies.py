"""A card reader's holds, ruled on from the console."""

from contextlib import suppress

import pytest
from playwright.sync_api import expect

from croupier_core.cards import parse_cards
from croupier_sim import TableHeld
from tests.web.helpers import hire, key_pin, lists_cards, pick, press, shows_cards


def signs(page, *choices):
    """The reason and, where there are several supervisors, the name."""
    for choice in choices:
        pick(page, choice)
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


@pytest.mark.croupier(protocol="bee-tek", settings={"table": {"decks": 1}})
@pytest.mark.slow
def test_the_view_follows_findings_about_finished_coups_and_this_one(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    coups = ["2S KD 6H 7C", "4D 9H 5S KC", "3C 9D 2H KS"]
    dealer.starts_shoe(sparing=parse_cards(" ".join([*coups, "AS 3H"])))
    for cards in coups:
        dealer.deals(cards)
    dealer.draws("AS")
    hands = {"player": ["2S", "3H", "4D"], "banker": ["KD", "7C"]}
    table.supervisor.rules("correct", coup=1, revision=1, hands=hands)
    page = visit(hire(table, "Sam", "supervisor"))
    view, choices = page.locator(".supervision"), page.locator(".supervision .choice span")

    press(page, "Enter")
    expect(view).to_contain_text("Shoe 1 · Coup 2")
    lists_cards(page, ".brief", "4D 5S 9H KC")
    lists_cards(page, "td[data-witness=shoe]", "5S 9H KC")
    expect(choices).to_have_text(
        ["Correct the cards", "Void the finished coup", "Void the coup in progress"]
    )
    pick(page, "Correct the cards")
    expect(page.locator(".dialog .primary")).to_be_disabled()  # nothing has changed yet
    press(page, *"192", *"451", *"2-4", *"534", "Enter")  # 9H KC against 5S 3C
    signs(page, "The shoe misread", "Sam")
    expect(view).to_contain_text("Shoe 1 · Coup 3")  # which has now lost its own first card
    pick(page, "Void the finished coup")
    signs(page, "Dealer error", "Sam")
    revised = [(each["coup"], each["status"]) for each in table.wait_results(6)[4:]]
    assert revised == [(2, "corrected"), (3, "void")]
    expect(page.locator(".dialog")).to_have_count(0)
    shows_cards(page, "player", ["AS"])

    for twin in ("KD", "7C"):
        dealer.misreads_next(twin)
        dealer.draws()
    press(page, "Enter")
    lists_cards(page, "td[data-witness=shoe]", "AS KD")
    pick(page, "Keep the cards as recorded")
    table.supervisor.resumes()  # elsewhere: what was begun here must not answer the next finding
    lists_cards(page, "td[data-witness=shoe]", "AS 7C KD")
    expect(view).to_contain_text("More copies of a card")
