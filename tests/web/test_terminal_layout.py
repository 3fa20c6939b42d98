"""A terminal's chips, and whether all of it can be seen and read."""

import random

import pytest

from croupier.web.catalogues import LANGUAGES
from croupier_core.wagers import BANKER_RULES, WAGERS
from tests.web.helpers import resize, speak
from tests.web.player import (
    BANKER_WINS,
    DEVICES,
    OUT_OF_SIGHT,
    Player,
    card_room,
    touch_screen,
)
from tests.web.screens import faults_of_layout

pytestmark = pytest.mark.slow
SHAPES = [*DEVICES.values(), (768, 1024), (667, 375)]
SIDE_BETS = [name for name in WAGERS if name not in ("player", "tie", *BANKER_RULES.values())]
SMALLER_THAN = """(least) => {
  const found = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode.parentElement;
    const size = parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom;
    if (!node.closest("svg") && node.checkVisibility() && size < least) {
      found.push(`${size}px ${node.textContent}`);
    }
  }
  return found;
}"""
SPILLING = """() => [...document.querySelectorAll(".spot *, .actions button, .sheet *")]
  .filter((node) => {
    const box = node.getBoundingClientRect();
    const spot = node.closest(".spot")?.getBoundingClientRect();
    if (!spot) return node.clientWidth && node.scrollWidth > node.clientWidth + 1;
    return box.width && (box.top < spot.top || box.bottom > spot.bottom
      || box.left < spot.left || box.right > spot.right);
  }).map((node) => `spills: ${node.textContent}`)"""
NARROWER_THAN_A_FINGER = """(all) => all.filter((node) => {
  const { width, height } = node.getBoundingClientRect();
  return Math.min(width, height) < 40;
}).map((node) => `too small to touch: ${node.textContent}`)"""


@pytest.fixture
def screen():
    return touch_screen("phone")


def faults(page, least_type, languages=LANGUAGES):
    """In every shape. One script finds and measures, as a redrawn button would seem lost."""
    script = f"""() => {{
      const all = (css) => [...document.querySelectorAll(css)].filter((n) => n.checkVisibility());
      return [
        ({SPILLING})(), ({SMALLER_THAN})({least_type}),
        ({OUT_OF_SIGHT})(all("main button, .stakes > *")),
        ({NARROWER_THAN_A_FINGER})(all("main button")),
      ].flat();
    }}"""
    for language in languages:
        speak(page, language)
        for shape in SHAPES:
            found = faults_of_layout(page, *shape) + page.evaluate(script)
            yield from ((language, shape, fault) for fault in found)
    speak(page, "en")


def test_every_side_bet_and_its_money_is_in_sight_and_legible(croupier_tables, visit):
    wagers = {name: {} for name in ("player", "banker", "tie", *SIDE_BETS)}
    table = croupier_tables(**card_room(wagers=wagers, commission_timing="deferred"))
    player = Player(table, visit, 100_000)
    table.dealer.opens_betting()
    player.bets(500, "banker")
    player.sees(staked="$5")
    table.dealer.deals(BANKER_WINS)
    table.dealer.opens_betting()

    player.bets(500, *SIDE_BETS)
    player.has("placed", **dict.fromkeys(SIDE_BETS, "$5"))
    player.lays(500, *SIDE_BETS, "banker")
    assert list(faults(player.page, 12)) == []


@pytest.mark.parametrize(("currency", "digits"), [("USD", 2), ("KRW", 0)])
def test_the_longest_amounts_fit(croupier_tables, visit, currency, digits):
    limits = {"min": 333_333_333_333, "max": 10**12}
    wagers = dict.fromkeys(("player", "banker", "tie", *SIDE_BETS[:6]), limits)
    house = {"currency": currency, "minor_digits": digits, "commission_timing": "deferred"}
    table = croupier_tables(**card_room(wagers=wagers, **house))
    player = Player(table, visit, 10**12)
    page = player.page
    table.dealer.opens_betting()
    player.bets(limits["min"], "banker")
    player.has("placed", banker="333")
    table.dealer.deals(BANKER_WINS)
    table.dealer.opens_betting()

    player.bets(limits["min"], "banker", SIDE_BETS[5])
    player.has("placed", banker="333", **{SIDE_BETS[5]: "333"})
    player.lays(limits["min"], "banker")
    assert list(faults(page, 10, ["en", "fr"])) == []
    player.touches("History")
    for shape in SHAPES:
        resize(page, *shape)
        assert page.evaluate(SPILLING) + page.evaluate(SMALLER_THAN, 10) == []


@pytest.mark.parametrize("game", ["chemin-de-fer", "banque"])
def test_a_french_table_fits(croupier_tables, visit, game):
    table = croupier_tables(game=game, money="cashier", terminals=8)
    for seat in ("seat-2", "seat-3"):
        table.command("buy_in", seat=seat, amount=100_000)
    table.dealer.starts_shoe()
    player = Player(table, visit, 10_000)
    assert list(faults(player.page, 12, ["fr", "ko"])) == []  # with a question, and the burn card

    if game == "banque":
        table.play("post bank seat-2 90000\naward bank\nopen betting\nbet seat-3 a-cheval 2500")
    else:
        table.play("decline bank\npost bank seat-2 90000\nopen betting\nbet seat-3 player 2500")
    table.dealer.deals("banker")
    table.dealer.opens_betting()
    player.bets(500, "a-cheval" if game == "banque" else "player")
    player.page.locator(".placed").wait_for()
    assert list(faults(player.page, 12)) == []


def test_the_chips_make_every_minimum(croupier_table, visit):
    script = """async (tables) => {
      const { denominations } = await import("/static/terminal/denominations.js");
      return tables.map(([minimums, max, digits]) =>
        denominations(minimums.map((min) => ({ min, max })), digits));
    }"""
    page = visit(croupier_table.addresses["scoreboard"])
    usual = [
        ([2500], 500_000, 2),
        ([1500], 100_000, 2),
        ([2500, 500], 500_000, 2),
        ([3000], 300_000, 0),
        ([100], 1_000_000, 2),
    ]
    assert page.evaluate(script, usual) == [
        [2500, 10_000, 50_000, 100_000, 500_000],
        [500, 1500, 2500, 10_000, 50_000, 100_000],
        [500, 2500, 10_000, 50_000, 100_000, 500_000],
        [1000, 3000, 5000, 25_000, 100_000],
        [100, 500, 2500, 10_000, 50_000, 100_000],
    ]

    chance = random.Random(0)
    tables = []
    for _ in range(300):
        unit = chance.choice([1, 5, 100, 2500])
        minimums = [unit * chance.randint(1, 60) for _ in range(chance.randint(1, 8))]
        tables.append((minimums, max(minimums) * chance.choice([1, 7, 100, 10**6]), 2))
    for (minimums, most, _), chips in zip(tables, page.evaluate(script, tables), strict=True):
        assert len(chips) <= 6
        assert max(chips) <= most
        assert all(any(least % chip == 0 for chip in chips) for least in minimums), minimums
