import json
import re
import signal
import time
import urllib.error
import urllib.request
from contextlib import closing

import psutil
import pytest

from croupier_sim.network.brokers import Address
from croupier_sim.network.client import Client
from croupier_sim.people.terminals import Terminal
from tests.simulators.helpers import running, survivors


def fetch(url, method="GET", **headers):
    request = urllib.request.Request(url, method=method, headers=headers)
    with urllib.request.urlopen(request, timeout=30) as response:
        return json.load(response)


@pytest.mark.slow
def test_a_visitor_deals_makes_mistakes_and_leaves_with_ctrl_c():
    def press(button, text=""):
        deadline = time.monotonic() + 60
        while not (shown := fetch(f"{page}/table")["buttons"][button])["on"]:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert text in shown["text"]
        fetch(f"{page}/do/{button}", "POST", Origin=page)

    def draw_every_card():
        while "Finish" not in (shown := fetch(f"{page}/table")["buttons"]["draw"])["text"]:
            if shown["on"]:
                press("draw")
            time.sleep(0.05)

    with running("demo", "--manual", "--no-browser", "--seed", 1, "--speed", 50) as demo:
        page = re.search(r"http://[\d.:]+", demo.stdout.readline())[0]
        links = fetch(f"{page}/table")
        watcher = Client(Address.parse(links["mqtt"]), "demo", "dealer", timeout=60)
        watcher.wait(lambda: watcher.status and watcher.state)

        for path, method, headers in [
            ("/do/draw", "POST", {"Origin": "http://127.0.0.1:1"}),
            ("/do/draw", "POST", {}),
            ("/table", "GET", {"Host": "elsewhere.test"}),
        ]:
            with pytest.raises(urllib.error.HTTPError, match="403"):
                fetch(page + path, method, **headers)

        press("cable", "Unplug")
        watcher.wait(lambda: watcher.status["devices"]["shoe"]["state"] == "down")
        assert watcher.state["phase"] != "betting"
        press("cable", "Plug")
        draw_every_card()
        press("overdraw")
        watcher.wait(lambda: "overdraw" in [alert["code"] for alert in watcher.state["alerts"]])
        press("draw", "Finish")
        assert "shoe, camera" in demo.stdout.readline()

        press("swap")
        draw_every_card()
        press("draw", "Finish")
        assert watcher.wait(lambda: watcher.state["hold"])["code"] == "mismatch"
        signed = {"staff": links["staff"], "pin": links["pin"], "reason": "A swapped card"}
        watcher.command("void", coup=watcher.state["coup"], **signed)
        assert "Void" in demo.stdout.readline()
        watcher.wait(lambda: watcher.state["coup"] == 3)
        watcher.close()

        children = psutil.Process(demo.pid).children(recursive=True)
        demo.send_signal(signal.SIGINT)
        assert (demo.wait(60), demo.stderr.read()) == (0, "")
        assert survivors(children) == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["punto-banco", "chemin-de-fer", "banque"])
def test_the_visitor_is_seated_with_credit_and_can_get_more(game):
    arguments = ("--game", game, "--manual", "--no-browser", "--seed", 1, "--speed", 50)
    with running("demo", *arguments) as demo:
        page = re.search(r"http://[\d.:]+", demo.stdout.readline())[0]
        links = fetch(f"{page}/table")
        assert "staff=seat-4" in links["terminal"]
        broker = Address.parse(links["mqtt"])
        with (
            closing(Terminal(broker, "demo", "seat-4", timeout=60)) as visitor,
            closing(Client(broker, "demo", "dealer", timeout=60)) as console,
        ):
            assert visitor.available == 100_000
            assert console.wait(lambda: console.command("accounts")["staked"])  # by the players
            console.command("cash_out", seat="seat-4")
            assert visitor.available == 0
            more = urllib.request.Request(f"{page}/buy-in", None, {"Origin": page}, method="POST")
            with urllib.request.urlopen(more, timeout=60) as answer:
                assert answer.read().endswith(b"your seat has 1,000.00.")
            assert visitor.available == 100_000
        demo.send_signal(signal.SIGINT)
        assert (demo.wait(60), demo.stderr.read()) == (0, "")
