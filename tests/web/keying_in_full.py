"""`make keying`: every card and 100 outcomes at each pace, and other cases that take time."""

import random
from contextlib import suppress
from itertools import count, product, repeat

import pytest
from playwright.sync_api import expect

from croupier_sim import TableHeld
from croupier_sim.rules.tableau import Coup
from tests.web.helpers import press, shows_cards
from tests.web.keying import (
    MARK_KEYS,
    RANK_KEYS,
    SUIT_KEYS,
    WINNER_KEYS,
    Finger,
    Keypad,
    asks,
    card_keys,
    card_spots,
    cards_of,
    console,
    is_refused,
    outcome_of,
    outcome_spots,
    sent,
)

DECK = [rank + suit for rank, suit in product(RANK_KEYS, SUIT_KEYS)]
OUTCOMES = 100
CONFIRM = ".answer > .primary"
KEYED = [("keys", pace) for pace in (120, 250, 400, 500, 700, "seed-1", "seed-2")]
TOUCHED = [("touch", pace) for pace in (120, "seed-3")]
at_each_pace = pytest.mark.parametrize(("hand", "pace"), KEYED + TOUCHED)
pytestmark = pytest.mark.timeout(600)


def gaps(pace):
    chance = random.Random(pace)
    return repeat(pace) if isinstance(pace, int) else (chance.uniform(120, 700) for _ in count())


def coups_of_every_card(chance):
    """A second deck finishes the last coup."""
    cards = chance.sample(DECK, 52) + chance.sample(DECK, 52)
    while len(cards) > 52:
        coup = Coup()
        while coup.next_position:
            coup = coup.with_card(cards.pop(0), coup.next_position[0])
        yield [card for card, _, _ in coup.draws]


def outcome(chance):
    keys = [chance.choice([*WINNER_KEYS.values()])]
    keys += [key for key in MARK_KEYS.values() if chance.random() < 0.3]
    return chance.sample(keys, len(keys))


@at_each_pace
@pytest.mark.croupier(protocol="manual")
def test_every_card(croupier_table, visit, hand, pace):
    page = console(croupier_table, visit)
    coups = list(coups_of_every_card(random.Random(pace)))
    touch = hand == "touch"
    dealer = Finger(page, set(card_spots(DECK)), gaps(pace)) if touch else Keypad(page, gaps(pace))
    for cards in coups:
        dealer.run(*(card_spots if touch else card_keys)(cards))
        # A result is confirmed only once it is on the screen.
        asks(page, "Confirm")
        if touch:
            dealer.finds(CONFIRM)
            page.wait_for_timeout(400)  # it lies where the suits were
            dealer.run(CONFIRM)
            expect(page.locator(".card-pad")).to_be_visible()
            page.wait_for_timeout(400)
        else:
            dealer.run("Enter")

    assert [cards_of(result) for result in croupier_table.wait_results(len(coups))] == coups
    assert {card for cards in coups for card in cards} == set(DECK)
    assert page.evaluate("sounds") == 0


@at_each_pace
@pytest.mark.croupier(protocol="results")
def test_a_hundred_outcomes(croupier_table, visit, hand, pace):
    page, chance = console(croupier_table, visit), random.Random(pace)
    outcomes = [outcome(chance) for _ in range(OUTCOMES)]
    keys = [key for entry in outcomes for key in (*entry, "Enter")]
    if hand == "touch":
        Finger(page, set(outcome_spots(keys)), gaps(pace)).run(*outcome_spots(keys))
    else:
        Keypad(page, gaps(pace)).run(*keys)

    assert page.locator(".toast").all_text_contents() == []  # it would name what was refused
    recorded = [outcome_of(result) for result in croupier_table.wait_results(OUTCOMES)]
    assert recorded == ["".join(sorted(entry)) for entry in outcomes]
    assert sent(page) == ["enter_result"] * OUTCOMES
    assert page.evaluate("sounds") == 0


@pytest.mark.croupier(protocol="results")
def test_keys_do_not_wait_for_ever(croupier_table, visit):
    page = console(croupier_table, visit)
    page.evaluate("hold()")
    Keypad(page, repeat(0)).run("1", "Enter", "2", "Enter")
    expect(page.locator(".toast")).to_contain_text("The table is slow")
    page.evaluate("release()")
    press(page, "3", "Enter")
    assert [outcome_of(result) for result in croupier_table.wait_results(2)] == ["1", "3"]


@pytest.mark.croupier(protocol="bee-tek")
def test_a_rank_too_many_after_an_unread_card_arms_nothing(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    dealer.draws("9S 3D KH")
    dealer.misreads_next()
    with suppress(TableHeld):
        dealer.draws("4C")
    table.supervisor.rules("resume", coup=table.wait_state(phase="held")["coup"])
    page = console(table, visit)
    keypad = Keypad(page)
    keypad.run("4", "4")
    asks(page, "Confirm Player 9, Banker 7")
    keypad.run("2", "Enter")
    is_refused(page, "That key does nothing now")
    press(page, "Enter")
    asks(page, "Card to Player")
    assert sent(page) == ["enter_card", "confirm"]
    press(page, "2", "Enter")  # the key is the cut card's again
    table.wait_state(cut_card=True)


@pytest.mark.croupier(protocol="results")
def test_keys_wait_for_a_dialog_that_is_loading_and_do_not_answer_it(croupier_table, visit):
    croupier_table.dealer.deals("banker")
    page = console(croupier_table, visit)
    page.evaluate("hold()")
    Keypad(page).run("6", "1", "Enter")
    page.evaluate("release()")
    is_refused(page, "The screen changed")
    expect(page.locator(".dialog h2")).to_have_text("Last coups")
    assert sent(page) == ["recall"]


@pytest.mark.croupier(
    protocol="manual", settings={"shoe": {"protocol": "lines", "port": "keyboard"}}
)
def test_a_busy_page_does_not_take_the_keypad_for_the_scanner(croupier_table, visit):
    table = croupier_table
    table.supervisor.rules("deal_by_hand", enabled=True)
    page = console(table, visit)
    # They are struck 120 ms apart, and the page hears them all at once.
    page.evaluate(
        """(keys) => keys.map((key) => {
          for (const start = performance.now(); performance.now() - start < 120; );
          return new KeyboardEvent("keydown", { key, bubbles: true });
        }).forEach((event) => document.body.dispatchEvent(event))""",
        card_keys(["9S", "3D"]),
    )
    shows_cards(page, "player", ["9S"])
    shows_cards(page, "banker", ["3D"])
    assert sent(page) == ["enter_card"] * 2
