"""The console records what the dealer keyed, or refuses it aloud."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import BOUNCE_MS, PIN, pick, press, shows_cards
from tests.web.keying import (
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

NATURAL = ["9S", "3D", "KH", "4C"]


@pytest.mark.croupier(protocol="manual")
@pytest.mark.slow
def test_cards_are_keyed_ahead_of_the_table_but_never_confirmed_unseen(croupier_table, visit):
    table = croupier_table
    page = console(table, visit)
    keypad = Keypad(page)
    doubles = ["AS", "2H", "3D", "4C", "AS"]

    page.evaluate("hold()")
    keypad.run(*card_keys(doubles), "Enter")
    page.evaluate("release()")
    is_refused(page, "The screen changed")
    assert sent(page) == ["enter_card"] * 5

    keypad.run("2", "Enter")  # a rank too many, on the key of "Cut card"
    is_refused(page, "That key does nothing now")
    assert sent(page) == []
    expect(page.locator(".dialog")).to_have_count(0)

    keypad.run("Enter")
    keypad.auto_repeats("Enter", 5)
    keypad.run(*card_keys(NATURAL))
    asks(page, "Confirm Player 9, Banker 7")
    keypad.run("Enter")
    assert [cards_of(result) for result in table.wait_results(2)] == [doubles, NATURAL]
    assert sent(page) == ["confirm", *["enter_card"] * 4, "confirm"]
    assert page.evaluate("sounds") == 0

    keypad.run("5", ".")
    is_refused(page, "That key does nothing now")
    page.evaluate("hold()")
    keypad.run("9", "1", "1")  # the suit again, as nothing seems to happen
    page.evaluate("release()")
    is_refused(page, "pressed twice")
    shows_cards(page, "player", ["9S"])
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)

    press(page, ".")
    pick(page, "Cut card")
    press(page, "Enter")
    table.wait_state(cut_card=True)


@pytest.mark.croupier(protocol="manual")
def test_taps_wait_their_turn_and_a_double_tap_counts_once(croupier_table, visit):
    page = console(croupier_table, visit)
    spots = card_spots(NATURAL)
    finger = Finger(page, spots)

    page.evaluate("hold()")
    finger.run(spots[0], spots[1], spots[1], *spots[2:4])
    finger.touches(spots[4])
    page.evaluate("release()")
    shows_cards(page, "banker", ["3D"])  # so the pad has been redrawn under the finger
    finger.lifts()
    finger.run(spots[5])
    shows_cards(page, "player", ["9S", "KH"])

    undo = ".bar [data-keys='+']"
    finger.finds(undo)
    page.evaluate("hold()")
    finger.run(undo, undo)
    page.wait_for_timeout(BOUNCE_MS)
    finger.run(undo)  # and again, as nothing seems to happen
    page.evaluate("release()")
    shows_cards(page, "player", ["9S"])
    assert sent(page) == [*["enter_card"] * 3, "undo_card"]
    assert page.evaluate("sounds") == 0

    finger.run(*spots[4:])
    asks(page, "Confirm Player 9, Banker 7")
    finger.run(*spots[2:4])  # a card too many, whose suit falls on "Confirm"
    expect(page.locator(".toast")).to_contain_text("That key does nothing now")
    assert sent(page) == ["enter_card"] * 2


@pytest.mark.croupier(protocol="results")
@pytest.mark.slow
def test_outcomes_keep_their_pairs_or_are_refused_whole(croupier_table, visit):
    table = croupier_table
    page = console(table, visit)
    keypad = Keypad(page)

    page.evaluate("hold()")
    keypad.run("1", "Enter", "4", "1", "Enter")
    page.evaluate("release()")
    keypad.run("5", "2", "Enter")
    assert [outcome_of(result) for result in table.wait_results(3)] == ["1", "14", "25"]
    assert page.evaluate("sounds") == 0

    keypad.run("4", "7", "Enter")  # a slip onto "Take back the result"
    is_refused(page, "That key does nothing now")
    expect(page.locator("[aria-pressed=true], .dialog")).to_have_count(0)
    page.evaluate("hold()")
    keypad.run("1", "Enter", "4", "4", "1", "Enter")
    page.evaluate("release()")
    is_refused(page, "pressed twice")
    assert sent(page) == ["enter_result"] * 4

    page.evaluate("hold()")
    keypad.run("2", "Enter", "3", "Enter")
    table.dealer.deals("banker")  # from another screen
    page.evaluate("release()")
    is_refused(page, "The table has moved on")
    assert sent(page) == ["enter_result"]

    page.evaluate("hold()")
    spots = outcome_spots(["2", "Enter", "3", "Enter"])
    Finger(page, spots).run(*spots)
    table.kill_controller()
    expect(page.locator(".toast")).to_contain_text("The table did not answer")
    page.evaluate("hold(); release()")  # what was held is lost
    table.start_controller()
    press(page, "3", "5", "Enter")
    assert sent(page) == ["enter_result"] * 2
    assert outcome_of(table.wait_results(6)[5]) == "35"


@pytest.mark.croupier(protocol="bee-tek", betting="terminals")
@pytest.mark.slow
def test_a_key_does_not_change_meaning_when_the_table_moves(croupier_table, visit):
    table = croupier_table
    supervisor = table.supervisor
    table.dealer.starts_shoe(sparing=NATURAL)
    page = console(table, visit)
    keypad = Keypad(page)

    page.evaluate("hold()")
    keypad.run("Enter", "Enter")
    page.evaluate("release()")
    is_refused(page, "pressed twice")
    assert sent(page) == ["open_betting"]

    # The supervisor's PIN starts with the key of "Cut card", and its pad closes by itself.
    table.command("call_supervisor", coup=table.state["coup"])
    asks(page, "Call the supervisor")
    press(page, "Enter")
    pick(page, "Keep the cards")
    pick(page, "Dispute")
    expect(page.locator(".pin-pad")).to_be_visible()
    page.evaluate(
        """(keys) => new MutationObserver(() => document.querySelector(".dialog")
          || setTimeout(() => keys.splice(0).forEach((key) => document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key, bubbles: true }))))
        ).observe(document.body, { childList: true })""",
        [PIN[0], "Enter"],
    )
    supervisor.resumes()
    is_refused(page, "The screen changed")
    assert sent(page) == []

    # By hand, the reader may still report a card between its rank and its suit.
    table.command("close_betting", coup=table.dealer.opens_betting())
    supervisor.rules("deal_by_hand", enabled=True)
    expect(page.locator(".card-pad")).to_be_visible()
    page.wait_for_timeout(BOUNCE_MS)  # time to see the pad
    keypad.run("9")
    table.line.shoe.draw("9S", "player", 0)
    table.wait(lambda: table.state["cards"]["waiting"])
    keypad.run("1")
    shows_cards(page, "player", ["9S"])

    keypad.run("3")
    table.dealer.screen.key_in("enter_card", card="3D")  # from another screen
    expect(page.locator(".toast")).to_contain_text("The screen changed")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    assert sent(page) == ["enter_card"]
