import json
import subprocess
import sys
from urllib.parse import urljoin

import paho.mqtt.publish
import pytest
from playwright.sync_api import expect

from tests.audit.helpers import refused
from tests.simulators.helpers import BRISK
from tests.web.helpers import assert_fits_everywhere, figure, resize, shows_cards, speak, until


def marks(page, road):
    cells = page.locator(f"[data-road={road}] [data-cell]")
    return cells.evaluate_all("(cells) => cells.map((cell) => cell.dataset.cell)")


@pytest.mark.croupier(protocol="bee-tek", seed=4, settings={"table": {"decks": 6}}, **BRISK)
@pytest.mark.slow
def test_a_scoreboard_follows_a_whole_shoe(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    dealer.draws("2S 3D 2H")
    page = visit(table.addresses["scoreboard"])  # in mid-coup
    shows_cards(page, "player", ["2S", "2H"])
    shows_cards(page, "banker", ["3D"])
    expect(page.locator(".banner")).to_contain_text("Simulation")
    expect(figure(page, "banker")).to_have_text("$1 \N{EN DASH} $10,000")

    dealer.draws("2C KH")
    dealer.finishes_coup()
    expect(page.locator(".winner")).to_have_text("Banker wins")
    expect(page.locator(".tags")).to_have_text("Player Pair")
    expect(page.locator(".total")).to_have_text(["4", "5"])
    speak(page, "zh-Hant")
    expect(page.locator("[data-road=bead_plate] text")).to_have_text("莊")
    assert_fits_everywhere(page)

    page.goto("about:blank")  # drawing every card of the shoe would only slow the test
    while not table.state["last_hand"]:
        dealer.deals()
    page.goto(table.addresses["scoreboard"])
    expect(page.locator(".notice")).to_have_text("Last hand")
    dealer.deals()
    expect(page.locator(".phase")).to_have_text("End of the shoe")
    board = table.command("snapshot")["board"]
    for name in ("banker", "player", "tie", "player_pair", "banker_pair", "natural"):
        expect(page.locator(f"[data-count={name}] b")).to_have_text(str(board["counts"][name]))
    resize(page, 720, 1280)
    expect(page.locator("[data-road=big_road] svg")).not_to_have_attribute("data-first", "0")
    for road, cells in board["roads"]["cells"].items():
        first = int(page.locator(f"[data-road={road}] svg").get_attribute("data-first"))
        assert marks(page, road) == [",".join(map(str, c[:3])) for c in cells if c[0] >= first]
    for letter, colours in board["roads"]["ask"].items():
        icons = page.locator(f"[data-ask={letter}] svg")
        sides = icons.evaluate_all("(icons) => icons.map((icon) => icon.dataset.side)")
        assert sides[1:] == [{"r": "banker", "b": "player"}[colour] for colour in colours]


@pytest.fixture
def display(tmp_path):
    started = []

    def start(*options):
        ready = tmp_path / "display.json"
        command = [sys.executable, "-m", "croupier", "display", "--listen", "127.0.0.1:0"]
        started.append(subprocess.Popen([*command, "--ready-file", ready, *options]))
        until(ready.exists)
        return json.loads(ready.read_text())["pit"]

    yield start
    for process in started:
        process.terminate()
        assert process.wait(30) == 0


@pytest.mark.croupier(protocol="bee-tek", deal="squeeze", broker="mosquitto", relay=False)
@pytest.mark.slow
def test_a_display_needs_no_retained_message_and_outlives_the_broker(
    croupier_table, display, visit
):
    table, dealer = croupier_table, croupier_table.dealer
    dealer.deals("tie")
    dealer.draws("9S 3D")
    broker = {"hostname": table.mqtt_host, "port": table.mqtt_port}
    lost = [(f"croupier/v1/sim/{topic}", b"", 1, True) for topic in ("status", "state", "board")]
    junk = [("croupier/v1/junk/state", text, 1, True) for text in ("[]", '{"table": NaN')]
    paho.mqtt.publish.multiple(lost + junk, **broker)
    pit_url = display("--mqtt", f"mqtt://{table.mqtt_host}:{table.mqtt_port}")

    page, pit = visit(urljoin(pit_url, "tables/sim")), visit(pit_url)
    shows_cards(page, "player", ["down"])
    expect(page.locator("[data-count=tie] b")).to_have_text("1")
    expect(page.locator(".banner")).to_be_visible()
    expect(pit.locator(".condition")).to_have_text(["Dealing"])

    table.stop_broker()
    page.locator(".veil").wait_for()
    expect(pit.locator(".trouble")).to_contain_text("The broker is out of reach.")
    expect(pit.locator(".condition")).to_have_text("Offline")
    table.start_broker()
    expect(page.locator(".veil")).to_be_hidden()
    expect(pit.locator(".condition")).to_have_text("Dealing")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--mqtt", "localhost"], "--mqtt must look like"),
        (["--mqtt", "mqtt://127.0.0.1:1", "--listen", "80"], "--listen must be an address"),
        (["--mqtt", "mqtts://127.0.0.1:1", "--ca-file", __file__], "PEM certificate"),
    ],
)
def test_display_says_what_is_wrong_with_its_options(options, cause):
    assert cause in refused("display", *options)


LOSE_A_BOARD = """window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", (event) => {
      if (!window.losing || JSON.parse(event.data).topic !== "board") return;
      window.losing = false;
      event.stopImmediatePropagation();
    });
  }
};"""


@pytest.mark.slow
def test_a_page_that_has_missed_a_board_gets_it(croupier_table, visit):
    croupier_table.dealer.starts_shoe()
    page = visit(croupier_table.addresses["scoreboard"])
    page.add_init_script(LOSE_A_BOARD)
    page.reload()
    expect(page.locator("[data-count=tie] b")).to_have_text("0")
    page.evaluate("window.losing = true")
    croupier_table.dealer.deals("tie")
    expect(page.locator("[data-count=tie] b")).to_have_text("1")
    assert page.evaluate("window.losing") is False
