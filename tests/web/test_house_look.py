import itertools
import json
import re

import cv2
import numpy as np
import paho.mqtt.publish
import paho.mqtt.subscribe
import pytest
from playwright.sync_api import expect

from tests.end_to_end import floor
from tests.web.helpers import hire, speak
from tests.web.screens import faults_of_layout, pixels, running_display

pytestmark = pytest.mark.slow
NAME = "<img src=x onerror=alert(1)> & </h1><script>alert(2)</script> {table}"
LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 10" onload="window.ran = 1">
<script>window.ran = 2</script><script href="/static/shared/words.js"/>
<rect width="900" height="10" style="fill: #c0c"/></svg>"""
COLOURS = {"background": "#EEF", "felt": "#201060", "accent": "#f0f"}


@pytest.fixture
def house(tmp_path):
    (tmp_path / "logo.svg").write_text(LOGO)
    return {"name": NAME, "logo": str(tmp_path / "logo.svg"), "colors": COLOURS}


def wears_the_look(page, within=".brand"):
    expect(page.locator(f"{within} h1")).to_have_text(NAME)
    logo = page.locator(f"{within} img").element_handle()
    page.wait_for_function("(logo) => logo.naturalWidth > 0", arg=logo)


def gold_or_green(page):
    """The share of the screen, leaving out the marks whose colours mean something."""
    meaningful = ".banner, .icon, .chip, .spot[data-side=tie]"
    hide = "(all) => all.forEach((node) => { node.style.visibility = 'hidden' })"
    page.locator(meaningful).evaluate_all(hide)
    colours = pixels(page)[..., :3]
    hue = cv2.cvtColor(colours, cv2.COLOR_BGR2HSV)[..., 0] * 2.0
    # Smoothing tints the edges of letters, so a lone pixel does not count.
    tinted = (np.ptp(colours, axis=2) > 8) & (hue > 30) & (hue < 175)
    return cv2.erode(tinted.astype(np.uint8), np.ones((1, 3), np.uint8)).mean()


@pytest.mark.parametrize("name", ["Grand Lotus", "MAMMOTH WOODS", "Grand Cercle des Trois Marchés"])
def test_a_name_that_takes_two_lines_stays_in_the_masthead(croupier_tables, visit, name):
    table = croupier_tables(betting="terminals", settings={"house": {"name": name}})
    terminal = hire(table, "seat-1", "terminal", "terminal")
    for url in (terminal, table.addresses["overlay"], table.addresses["scoreboard"]):
        page = visit(url)
        expect(page.locator(".brand h1")).to_have_text(name)
        for size, language in itertools.product(((720, 1280), (1024, 768)), ("en", "fr")):
            speak(page, language)
            assert faults_of_layout(page, *size) == []
            brand, head = (page.locator(box).bounding_box() for box in (".brand", ".masthead"))
            assert brand["height"] <= head["height"] + 1, (url, size, language)


def test_every_page_that_players_see_has_the_look_and_none_runs_it(croupier_tables, visit, house):
    table = croupier_tables(betting="terminals", settings={"house": house})
    table.dealer.opens_betting()
    home = table.addresses["scoreboard"].removesuffix("scoreboard")
    page = visit(table.addresses["terminal"])
    wears_the_look(page, ".idle-brand")
    expect(page.locator(".idle-brand")).to_be_visible()
    assert gold_or_green(page) == 0
    terminal = hire(table, "seat-1", "terminal", "terminal")
    for url in (home, terminal, table.addresses["overlay"], table.addresses["scoreboard"]):
        page.goto(url)
        wears_the_look(page)
        assert gold_or_green(page) == 0, url
        for size in ((720, 1280), (800, 450)):
            assert faults_of_layout(page, *size) == [], url
    assert tuple(pixels(page)[-2, 2, 2::-1]) == (0xEE, 0xEE, 0xFF)

    direct = page.context.browser.new_page()  # `visit` would object to the blocked scripts
    direct.goto(home + page.locator(".brand img").get_attribute("src")[1:])
    assert direct.evaluate("[window.ran, origin]") == [None, "null"]
    assert direct.evaluate("getComputedStyle(document.querySelector('rect')).fill") == (
        "rgb(204, 0, 204)"
    )
    direct.close()

    table.table_file.write_text(table.table_file.read_text().partition("[house]")[0])
    table.restart_controller()
    expect(page.locator(".brand h1")).to_have_text("sim")
    assert gold_or_green(page) > 0.1


def test_text_is_readable_whatever_the_colours(croupier_table, visit):
    script = """async (levels) => {
      const { palette } = await import("/static/shared/palette.js");
      const all = levels.flatMap((r) => levels.flatMap((g) => levels.map((b) => `#${r}${g}${b}`)));
      return all.flatMap((ground, n) => [ground, all[(n * 37 + 11) % all.length]]
        .map((accent) => palette({ background: ground, felt: ground, accent })));
    }"""
    page = visit(croupier_table.addresses["scoreboard"])
    palettes = page.evaluate(script, ["00", "40", "76", "a0", "ff"])

    def light(colour):
        parts = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255
        linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    inks = ("ink", "muted", "accent", "strong", "caution", "danger", "banker", "player", "tie")
    pairs = [(f"page-{ink}", fill) for ink in inks for fill in ("page", "panel", "button")]
    pairs += [*((f"felt-{ink}", "felt") for ink in inks), ("on-gilt", "gilt")]
    contrasts = [
        abs(np.log(light(palette[ink]) / light(shade)))
        for palette in palettes
        for ink, fill in pairs
        for shade in re.findall("#[0-9a-f]{6}", palette[fill])
    ]
    assert len(contrasts) == 250 * len(pairs) * 2
    assert np.exp(min(contrasts)) >= 4.5


def test_a_display_has_the_look_from_the_broker_and_ignores_a_forged_one(
    croupier_tables, visit, house, tmp_path
):
    table = croupier_tables(broker="standalone", relay=False, settings={"house": house})
    broker = {"hostname": table.mqtt_host, "port": table.mqtt_port}
    # With any other tag, the display would fetch the true look again by itself.
    tag = json.loads(paho.mqtt.subscribe.simple("croupier/v1/sim/house", **broker).payload)["tag"]

    def publish(id, **fields):
        look = {"table": id, "tag": tag, "name": "Forged", "logo": None, "colours": {}, **fields}
        paho.mqtt.publish.single(f"croupier/v1/{id}/house", json.dumps(look), 1, **broker)

    with running_display(tmp_path, "--mqtt", table.addresses["mqtt"]) as display:
        page = visit(f"{display}/tables/sim")
        wears_the_look(page)
        assert gold_or_green(page) == 0
        publish("sim", logo="data:text/html;base64,PHNjcmlwdD4=")
        publish("sim", colours={"felt": "url(//elsewhere.test)"})
        publish("last", name="Heard")
        floor.until(lambda: page.request.get(f"{display}/tables/last/house").json()["name"], "it")
        page.goto(f"{display}/tables/sim/overlay")
        wears_the_look(page)
        logo = page.request.get(display + page.locator(".brand img").get_attribute("src"))
        assert logo.headers["content-security-policy"].startswith("sandbox; default-src 'none'")

        publish("sim", name="Sound", logo="data:image/png;base64,AAAA")  # no browser can show it
        expect(page.locator(".brand h1")).to_have_text("Sound")
        expect(page.locator(".brand svg.emblem")).to_be_visible()


@pytest.mark.timeout(300)
@pytest.mark.parametrize("kind", [floor.Mosquitto, floor.Nats])
@pytest.mark.parametrize("named", [True, False], ids=["shipped rules", "rules without it"])
def test_access_rules_that_do_not_name_the_look_cost_only_the_look(
    kind, named, visit, tmp_path, monkeypatch
):
    install = floor.install

    def install_without(*arguments):
        copy = install(*arguments)
        copy.write_text(re.sub(r"\$HOUSE, |.*[./]house.*", "", copy.read_text()))
        return copy

    if not named:
        monkeypatch.setattr(floor, "install", install_without)
    # The largest logo that a table file may name.
    (tmp_path / "logo.svg").write_text(LOGO.ljust(500_000))
    house = f"\n[house]\nname = {json.dumps(NAME)}\nlogo = '{tmp_path / 'logo.svg'}'\n"
    with kind() as broker, floor.FloorTable(broker, "t1") as table:
        table.table_file.write_text(table.table_file.read_text() + house)
        table.restart_controller()
        url = broker.urls[-1].replace("//", f"//display:{floor.password('display')}@")
        with running_display(tmp_path, "--mqtt", url, "--ca-file", broker.ca_file) as display:
            page = visit(f"{display}/tables/t1")
            table.dealer.deals("tie")
            expect(page.locator(".winner")).to_have_text("Tie")
            expect(page.locator(".brand h1")).to_have_text(NAME if named else "t1")
            log = (tmp_path / "display.log").read_text()
    assert log.count("Broker: ") == 1  # it never had to connect again
    assert ("lack the house's look" in log) == (kind is floor.Nats and not named)
