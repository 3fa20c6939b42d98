import json
import re
import signal
import time
import urllib.error
import urllib.request

import psutil
import pytest

from croupier_sim.brokers import Address
from croupier_sim.client import Client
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
