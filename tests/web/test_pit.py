import json
import re
import subprocess
import sys
import threading
import time

import paho.mqtt.client as paho
import pytest
from playwright.sync_api import expect

from croupier.messages import utc
from tests.web.helpers import figure, overflowing, resize, speak, until

pytestmark = pytest.mark.slow
ON_A_FLOOR = {"protocol": "bee-tek", "broker": "mosquitto", "relay": False}
# What the released version's messages lack.
LATER_FIELDS = {"args", "calls", "dues", "closed_wagers", "places", "highest_bid"}


@pytest.fixture
def pit(croupier_table, tmp_path, visit):
    ready = tmp_path / "display.json"
    command = [sys.executable, "-m", "croupier", "display", "--listen", "127.0.0.1:0"]
    command += ["--ready-file", ready, "--mqtt", croupier_table.addresses["mqtt"]]
    with subprocess.Popen(command) as display:
        try:
            until(ready.exists)
            yield visit(json.loads(ready.read_text())["pit"])
        finally:
            display.terminate()


@pytest.fixture
def neighbour(croupier_table):
    """Publishes as another table, whose messages are the real one's with these changes."""
    table, beating, done = croupier_table, set(), threading.Event()

    client = paho.Client(paho.CallbackAPIVersion.VERSION2)
    client.connect(table.mqtt_host, table.mqtt_port)
    client.loop_start()

    def send(name, kind, body):
        text = json.dumps(body | {"table": name})
        client.publish(f"croupier/v1/{name}/{kind}", text, retain=kind != "heartbeat")

    def beat():
        while not done.wait(0.3):
            for name in list(beating):
                send(name, "heartbeat", {})

    def publish(name, status=None, *, released=False, beats=True, **state):
        bodies = {"status": table.watcher.status | (status or {}), "state": table.state | state}
        for kind, body in bodies.items():
            send(name, kind, without_later_fields(body) if released else body)
        if beats:
            beating.add(name)

    heart = threading.Thread(target=beat)
    heart.start()
    yield publish
    done.set()
    heart.join()
    client.disconnect()
    client.loop_stop()


def without_later_fields(body):
    def trim(fields):
        later = LATER_FIELDS | ({"code"} if "detail" in fields else set())
        return {name: value for name, value in fields.items() if name not in later}

    return json.loads(json.dumps(body), object_hook=trim)


def tile(pit, name, part=""):
    return pit.locator(f'[data-table="{name}"] {part}')


def acknowledge_everything(table):
    for alert in table.state["alerts"]:
        table.command("acknowledge", alert=alert["id"])
    table.wait_state(alerts=[])


@pytest.mark.croupier(betting="terminals", **ON_A_FLOOR)
def test_a_tile_shows_each_trouble_once_for_as_long_as_it_lasts(croupier_table, neighbour, pit):
    table, condition, causes = (
        croupier_table,
        tile(pit, "sim", ".condition"),
        tile(pit, "sim", "li"),
    )
    neighbour("a-well-table")
    table.dealer.starts_shoe()
    expect(pit.locator(".condition")).to_have_text(["Ready", "Ready"])

    table.unplug("shoe")
    table.wait_device("shoe", "down")
    acknowledge_everything(table)
    expect(pit.locator(".condition")).to_have_text(["Fault", "Ready"])
    expect(figure(pit, "faulty")).to_have_text("1")
    expect(causes).to_contain_text(["Shoe: ", "No bets while the shoe cannot be heard."])
    speak(pit, "fr")
    table.wait(lambda: table.watcher.status["devices"]["shoe"]["code"] == "server-refused")
    wording = pit.request.get(f"{pit.url.partition('?')[0]}languages/fr").json()["messages"]
    french = wording["fault/server-refused"].format(port=table.line.outlet.port)
    assert french != table.watcher.status["devices"]["shoe"]["detail"]
    expect(tile(pit, "sim", "[data-device=shoe]")).to_have_attribute("title", french)
    assert tile(pit, "sim").get_attribute("href").endswith("/tables/sim?lang=fr")
    speak(pit, "en")
    table.plug("shoe")
    expect(condition).to_have_text("Ready")

    acknowledge_everything(table)
    table.dealer.opens_betting()
    table.command("call_supervisor", coup=table.state["coup"], cause="dropped-card")
    expect(condition).to_have_text("Held")
    expect(causes).to_have_text(["A card was dropped."])
    acknowledge_everything(table)
    pit.reload()
    expect(causes).to_have_text(["A card was dropped."])

    table.supervisor.voids()
    table.delete_journal()
    expect(causes.filter(has_text="The journal's files were deleted")).to_have_count(1)
    expect(condition).to_have_text("Held")

    table.stop_broker()
    expect(pit.locator(".trouble")).to_contain_text("Start the broker, or check --mqtt.")


@pytest.mark.croupier(game="chemin-de-fer", **ON_A_FLOOR)
def test_strange_neighbours_leave_the_other_tiles_alone(croupier_table, neighbour, pit):
    state = croupier_table.state
    alert = {"id": 1, "code": "chips-due", "text": "", "source": "table", "args": {"number": 1}}
    neighbour(
        "T10",
        bank=state["bank"] | {"holder": "3", "amount": 40_000},
        alerts=[alert | {"amounts": {"4": -20_000}}],
    )
    neighbour("t10", prompt=state["prompt"] | {"code": "paused"})
    down = {"devices": {"shoe": {"state": "down", "detail": "COM3 was unplugged."}}}
    hold = {"code": "dropped-card", "text": "A card was dropped."}
    neighbour("old", down, released=True, phase="held", hold=hold)
    refusal = state["prompt"] | {"code": "no-betting", "args": {"case": "card-pulled"}}
    refusal["calls"] = [{"code": "no-betting", "args": refusal["args"]}]
    neighbour("pulled", prompt=refusal)
    junk = [{"alerts": 7}, {"phase": {}}, {"prompt": None}, {"last_result": {"status": 1}}]
    for number, fields in enumerate(junk):
        neighbour(f"junk-{number}", **fields)
    neighbour("junk-status", {"devices": {"shoe": None}})

    order = ["Held", *["Not understood"] * 5, "No bets", "Ready", "Paused", "Ready"]
    expect(pit.locator(".condition")).to_have_text(order)
    expect(tile(pit, "old", "li")).to_have_text([hold["text"], "Shoe: COM3 was unplugged."])
    expect(figure(pit, "faulty")).to_have_text("1")
    expect(tile(pit, "pulled", "li")).to_have_text(["A card was pulled."])
    for name, other in (("T10", "t10"), ("t10", "T10")):
        expect(tile(pit, name, "h2")).to_have_text(name, use_inner_text=True)
        expect(tile(pit, name, ".namesakes")).to_have_text(f"Easy to confuse with {other}")
    expect(pit.locator(".namesakes")).to_have_count(2)
    expect(tile(pit, "T10", ".holder span")).to_have_text("Bank · 3:")
    expect(tile(pit, "T10", "li")).to_contain_text("4: \N{MINUS SIGN}")

    neighbour("junk-0")
    expect(tile(pit, "junk-0", ".condition")).to_have_text("Ready")
    for width, height in ((720, 1280), (1280, 1100)):
        resize(pit, width, height)
        for language in ("fr", "zh-Hans", "zh-Hant", "ko", "en"):
            speak(pit, language)
            expect(tile(pit, "sim")).to_have_attribute("href", re.compile(f"lang={language}$"))
            assert overflowing(pit) == []


@pytest.mark.croupier(**ON_A_FLOOR)
def test_of_a_thousand_tables_the_longest_waits_come_first_and_any_can_be_found(
    croupier_table, neighbour, pit
):
    for number in range(997):
        neighbour(f"t{number}", beats=False, dealer=f"Dealer {number}")
    hold = {"code": "dropped-card", "text": "A card was dropped."}
    for name, minutes in (("a-short-wait", 2), ("z-long-wait", 90)):
        neighbour(name, phase="held", hold=hold, at=utc(time.time() - 60 * minutes))

    expect(figure(pit, "tables")).to_have_text("1,000")
    expect(pit.locator("[data-condition=held] h2")).to_have_text(["z-long-wait", "a-short-wait"])
    expect(pit.locator(".wait").first).to_contain_text("For 1 hr 3")
    expect(pit.locator(".tile")).to_have_count(60)
    pit.get_by_role("button", name="Show more (940 left)").click()
    expect(pit.locator(".tile")).to_have_count(120)
    pit.get_by_role("searchbox").fill("dealer 996")
    expect(pit.locator(".tile h2")).to_have_text(["t996"])


@pytest.mark.croupier(**ON_A_FLOOR, money="wallet")
def test_a_dead_wallet_is_a_fault_like_any_devices(croupier_table, pit):
    table, lamp = croupier_table, pit.locator("[data-device=wallet]")
    expect(lamp).to_have_text("✓Wallet")
    table.dealer.opens_betting()
    table.casino_wallet.down()
    assert not table.terminals[0].bet("player", 1000)["ok"]
    expect(lamp).to_have_text("!Wallet · Down")
    expect(pit.locator(".cause")).to_contain_text("Wallet: The wallet cannot be reached")
