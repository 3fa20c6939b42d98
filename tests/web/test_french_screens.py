import pytest
from playwright.sync_api import expect

from tests.web.helpers import (
    MINUS,
    assert_fits_everywhere,
    figure,
    hire,
    key_pin,
    pick,
    press,
    shows_cards,
    tap,
)

HOUSE = {"currency": "EUR", "betting_seconds": 600}


def shows_dues(page, *lines):
    expect(page.locator(".duty")).to_have_text(list(lines))


@pytest.mark.croupier(game="chemin-de-fer", money="cashier", terminals=3, settings={"table": HOUSE})
@pytest.mark.slow
def test_a_seat_banks_passes_calls_banco_and_plays_the_ponte(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    for seat in ("seat-1", "seat-2"):
        table.command("buy_in", seat=seat, amount=10_000)
    page = visit(hire(table, "seat-1", "terminal", "terminal"))
    credit = figure(page, "credit")

    tap(page, "Take the bank")
    press(page, "1", "0", "Enter", "Enter")
    expect(credit).to_have_text("€90")
    table.wait(lambda: table.state["bank"]["holder"])
    table.play("open betting\nbet seat-2 player 600\ndeal banker")
    expect(figure(page, "bank")).to_have_text("€11.70")
    expect(credit).to_have_text("€94")
    tap(page, "Pass the bank")
    press(page, "Enter")
    expect(credit).to_have_text("€105.70")

    table.wait(lambda: table.state["bank"]["asked"] == "seat-2")
    table.play("post bank seat-2 1170\nopen betting")
    page.click("[data-wager=banco]")
    tap(page, "Confirm")
    expect(page.locator("[data-seat=seat-1] b")).to_have_text("Banco")
    assert_fits_everywhere(page)
    dealer.deals("tie")
    expect(figure(page, "staked")).to_have_text("€11.70")  # it stays up

    dealer.draws("2S 7D 3H KC")
    expect(page.locator(".answers button")).to_have_text(["Carte", "Non", "Natural"])
    for hand in ("player", "banker"):
        shows_cards(page, hand, ["down", "down"])
    tap(page, "Carte")
    table.wait(lambda: table.state["prompt"]["action"] == "reveal")
    dealer.draws("4D")
    shows_cards(page, "player", ["down", "down", "4D"])
    expect(page.locator("[data-hand=player] .total")).to_have_text("")
    dealer.finishes_coup()
    expect(page.locator(".winner")).to_have_text("Ponte wins")
    expect(credit).to_have_text("€117.40")


@pytest.mark.croupier(game="banque", terminals=5, settings={"table": HOUSE})
@pytest.mark.slow
def test_a_croupier_runs_a_coup_of_banque_with_chips_from_the_keypad(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    dealer.starts_shoe()
    table.seats.posts("seat-1", 500)
    page = visit(hire(table, "anna", "supervisor"))
    prompt = page.locator(".prompt")

    press(page, "1", "5", "1", "0", ".", "5", "Enter")  # seat-5 bids
    expect(figure(page, "bank")).to_have_text("€10.50")
    press(page, "Enter", "Enter")
    shows_dues(page, "Hand backseat-1:€5")
    press(page, "Enter", "1", "3")
    pick(page, "Banco, right")
    expect(page.locator("[data-seat=seat-3] b")).to_have_text("Banco")
    press(page, "0", "3", "1")  # cancels that
    press(page, "1", "1", "1", "4", "Enter")  # seat-1 stakes on the right
    expect(page.locator("[data-seat=seat-1] b")).to_have_text("€4")
    table.wait_state(phase="betting")
    table.seats.stakes("seat-2", "left", 900)
    expect(page.locator("[data-seat=seat-2] b")).to_have_text("€9")
    press(page, "Enter")
    shows_dues(page, "Hand backseat-2:€2.50")

    dealer.draws("8S 2H 6D KS KH KD")
    press(page, "8")
    expect(prompt).to_contain_text("Show Right")
    dealer.steps()
    dealer.steps()
    expect(prompt).to_contain_text("Right: Huit. Left: a natural?")
    shows_cards(page, "banker", ["down", "down"])
    dealer.draws("2C")
    dealer.finishes_coup()
    page.reload()
    shows_dues(page, "Takeseat-2:€6.50", "Payseat-1:€4", "Cagnotte€0.05")
    assert_fits_everywhere(page)

    press(page, "6", "1", "1", "6", "5", "1", "Enter", "1")  # the left drew 5S, not 2C
    key_pin(page)
    shows_dues(page, "Payseat-2:€13", f"Cagnotte{MINUS}€0.05")

    board = visit(table.addresses["scoreboard"])
    expect(board.locator(".winner")).to_have_text(["Left wins", "Right wins"])
    expect(board.locator(".tableau [data-road=big_road] [data-cell='0,0,P']")).to_have_count(2)
    assert_fits_everywhere(board)

    dealer.screen.command("call_supervisor")
    table.supervisor.rules("void", coup=2)
    table.supervisor.rules("void", coup=1, revision=2)
    expect(page.locator(".alert")).to_contain_text("Coup 1 has changed.")
    expect(page.locator(".alert .owed")).to_have_text(
        [f"seat-1: {MINUS}€4", f"seat-2: {MINUS}€6.50"]
    )
    expect(figure(page, "bank")).to_have_text("€10.50")  # no card was dealt since, so it is back


@pytest.mark.croupier(game="chemin-de-fer", terminals=3, settings={"table": HOUSE})
def test_stakes_stay_up_under_a_hold_during_the_calls(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    dealer.starts_shoe()
    table.seats.posts("seat-1", 1000)
    page = visit(hire(table, "Ann", "dealer"))

    def held_with_a_stake_up():
        dealer.opens_betting()
        table.seats.stakes("seat-2", "player", 600)
        expect(page.locator("[data-seat=seat-2] b")).to_have_text("€6")
        table.command("call_supervisor", coup=table.state["coup"])
        expect(page.locator(".prompt")).to_contain_text("Call the supervisor")
        expect(page.locator("[data-seat=seat-2] b")).to_have_text("€6")  # not struck out
        shows_dues(page)

    held_with_a_stake_up()
    table.supervisor.rules("void")
    shows_dues(page, "Hand backseat-2:€6")
    expect(figure(page, "bank")).to_have_text("€10")

    held_with_a_stake_up()
    table.supervisor.resumes()
    shows_dues(page, "Hand backseat-1:€4")
    dealer.draws("2S 9D 3H KC")
    coup = dealer.finishes_coup()["coup"]
    shows_dues(page, "Takeseat-2:€6", "Cagnotte€0.30")

    # With a void in between, the alert alone tells of a correction, and of the bank that it ends.
    table.command("call_supervisor")
    table.supervisor.rules("void")
    hands = {"player": ["9S", "KH"], "banker": ["2D", "3C"]}
    table.supervisor.rules("correct", coup=coup, revision=1, hands=hands)
    expect(page.locator(".alert")).to_contain_text("seat-2: +€12")
    shows_dues(page, "Takeseat-2:€6", "Cagnotte€0.30")  # a ruling does not say that they are done
