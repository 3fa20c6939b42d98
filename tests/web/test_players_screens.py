import itertools

import pytest
from playwright.sync_api import expect

from croupier.web.catalogues import LANGUAGES
from tests.web.helpers import PIN, hire, key_pin, press, shows_cards, speak, staff_of
from tests.web.screens import faults_of_layout, running_display

pytestmark = pytest.mark.slow
SIZES = {
    "scoreboard": [(720, 1280), (1280, 720)],
    "overlay": [(720, 1280), (800, 600), (1920, 200)],
}


@pytest.mark.croupier(game="chemin-de-fer", betting="terminals", terminals=3)
def test_a_tie_whose_stakes_stay_up_is_shown_until_the_next_card(croupier_table, visit):
    table = croupier_table
    table.dealer.starts_shoe()
    table.play("post bank seat-1 1000\nopen betting\nbet seat-2 player 600")
    tie = table.dealer.deals("tie")
    table.wait_state(phase="dealing", number=2)
    pages = {
        visit(table.addresses["scoreboard"]): ".winner",
        visit(table.addresses["overlay"]): ".winner",
        visit(hire(table, "seat-3", "terminal", "terminal")): ".winner",
        visit(hire(table, "anna", "dealer")): ".outcome-text",
    }
    for page, call in pages.items():
        expect(page.locator(call)).to_have_text("Tie")
        shows_cards(page, "banker", tie["hands"]["banker"]["cards"])
    table.dealer.draws("2S")
    for page, call in pages.items():
        shows_cards(page, "player", ["down"])
        expect(page.locator(call)).to_have_count(0)


@pytest.mark.timeout(300)
@pytest.mark.parametrize("game", ["punto-banco", "chemin-de-fer", "banque"])
def test_nothing_overlaps_in_any_language_or_shape(croupier_tables, visit, game):
    house = {"name": "永利皇宮 " * 8 + "W" * 40}
    table = croupier_tables(
        game=game, protocol="bee-tek", betting="terminals", terminals=5, auto_bet=True,
        settings={"house": house, "table": {"last_hand": "one-more", "decks": 1}},
    )  # fmt: skip
    table.dealer.starts_shoe()
    while not table.state["last_hand"]:
        table.dealer.deals()
    pages = {name: visit(table.addresses[name]) for name in SIZES}

    def faults(phase):
        for name, page in pages.items():
            page.locator(f".stage[data-phase={phase}] .winner").first.wait_for()
            for size, language in itertools.product(SIZES[name], LANGUAGES):
                speak(page, language)
                for fault in faults_of_layout(page, *size):
                    yield name, language, size, fault

    table.dealer.opens_betting()
    assert list(faults("betting")) == []  # the countdown, the last result, the call and a notice
    table.dealer.deals(*["natural"] * (game == "punto-banco"))
    assert list(faults("shoe-ended")) == []  # the result at full size, its tags and the call


def test_a_chosen_language_is_kept(croupier_table, visit):
    table = croupier_table
    staff_of(table).add("anna", "dealer", PIN)
    home = table.addresses["scoreboard"].removesuffix("scoreboard")
    page = visit(f"{home}?lang=zh_TW")
    html = page.locator("html")

    page.click("a[href*=scoreboard]")
    expect(page.locator("[data-hand=banker] h2")).to_contain_text("莊")
    page.reload()
    page.locator(".stage").wait_for()
    table.kill_controller()
    page.locator(".veil").wait_for()
    table.start_controller()
    expect(page.locator(".veil")).to_be_hidden()
    expect(html).to_have_attribute("lang", "zh-Hant")

    page.click(".language")
    expect(html).to_have_attribute("lang", "en")
    assert page.url.endswith("?lang=en")

    page.goto(home)
    page.click(".language")
    expect(html).to_have_attribute("lang", "en")
    page.click(".language")
    page.click("a[href$='console?lang=fr']")
    page.fill(".who input", "anna")
    press(page, "Enter")
    key_pin(page)
    expect(page.locator("[data-hand=banker] h2")).to_have_text("Banque")
    assert page.url.endswith("?lang=fr")
    page.goto(table.addresses["console"])  # as a kiosk starts
    expect(page.locator("[data-hand=banker] h2")).to_have_text("Banque")


@pytest.mark.croupier(table_id="T10", broker="standalone", relay=False)
def test_a_display_says_when_it_has_not_heard_an_id(
    croupier_table, croupier_tables, visit, tmp_path
):
    broker = croupier_table.addresses["mqtt"]
    with running_display(tmp_path, "--mqtt", broker) as display:
        page = visit(f"{display}/tables/t10")
        expect(page.locator(".veil h1")).to_have_text("No table t10 has been heard")
        expect(page.locator(".veil a")).to_have_text("Did you mean T10?")

        other = visit(f"{display}/tables/T100/overlay?delay=0.1")
        other.click("text=Did you mean T10?")
        expect(other.locator(".brand h1")).to_have_text("T10")
        assert other.url == f"{display}/tables/T10/overlay?delay=0.1"
        other.goto(f"{display}/tables/<b>roulette")
        expect(other.locator(".veil h1")).to_have_text("No table <b>roulette has been heard")
        expect(other.locator(".veil a")).to_have_count(0)

        twin = croupier_tables(table_id="t10", broker=broker, relay=False)
        expect(page.locator(".veil")).to_be_hidden()
        assert page.locator(".brand h1").inner_text() == "t10"  # as drawn, so not in capitals
        twin.stop_controller()
        expect(page.locator(".veil h1")).to_have_text("Offline")
        expect(page.locator(".veil a")).to_have_text("Did you mean T10?")
