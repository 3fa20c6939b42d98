"""The office of a floor that `croupier floor init` wrote, in a browser and over TLS."""

import json
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from croupier_sim.processes.children import CROUPIER, Child, Reaper
from tests.floor.helpers import free_ports_options, init, pins, report_so_far, start_mosquitto
from tests.web.helpers import VIEWPORT, figure, until
from tests.web.test_office import go, sign_in, submit

pytestmark = pytest.mark.slow


@pytest.fixture
def screen():
    """The test of the installation page checks the certificate against the floor's authority."""
    return {"viewport": VIEWPORT, "ignore_https_errors": True}


def test_the_first_manager_runs_the_floor_and_the_day_equals_the_report(tmp_path, visit):
    floor, ready = tmp_path / "floor", tmp_path / "ready.json"
    said = init(floor, "--simulated", "--seats", 2, *free_ports_options(1))

    def report():
        rows = report_so_far(floor / "floor.toml")
        return rows[0] if rows else {"coups": 0}

    with ExitStack() as running:
        reaper = running.enter_context(closing(Reaper()))
        running.callback(start_mosquitto(floor, reaper).child.kill)

        def start(*words):
            child = Child([*CROUPIER, *words], tmp_path / f"{words[0]}.log", reaper)
            running.callback(child.stop)
            return child

        start("office", "run", floor / "floor.toml", "--ready-file", ready)
        table = start("sim", "floor", floor, "--speed", "10")
        until(ready.exists)
        address = json.loads(ready.read_text())["office"]
        assert address.startswith("https://")
        page = visit(address)
        sign_in(page, "Manager", pins(said)["Manager"])
        page.locator("a.tile:has(.outcome-text)").click()  # heard over the secure WebSocket
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
        submit(page, "limits", "Change the limits", tie_max="9000", reason="busy night")
        expect(page.locator(".order-outcome")).to_have_text("Done: Change the limits")

        until(lambda: report()["coups"], page)
        table.stop()
        expect(page.locator(".condition")).to_have_text("Stopped")

        def agrees():  # the office may still be storing the last that it read
            go(page, "Gaming day")
            shown = [figure(page, name).inner_text() for name in ("staked", "drop")]
            row = report()
            return shown == [f"{row[name] / 100:,.2f} USD" for name in ("staked", "drop")]

        until(agrees, page)
