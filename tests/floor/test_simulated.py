"""`croupier sim floor` and `croupier demo --tables`."""

import json
import re
import signal
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import urljoin

import psutil
import pytest
from playwright.sync_api import expect

from croupier_sim.common.errors import Refusal
from croupier_sim.floor.office import start_office
from croupier_sim.network.brokers import Address
from croupier_sim.network.client import Client
from croupier_sim.processes.children import Reaper
from tests.audit.helpers import refused
from tests.end_to_end.floor import until
from tests.floor.helpers import (
    free_ports_options,
    init,
    password_of,
    pins,
    report_so_far,
    start_mosquitto,
    succeeds,
    table,
)
from tests.simulators.helpers import json_lines, running, survivors

pytestmark = pytest.mark.slow


@pytest.fixture
def simulated(tmp_path):
    """Gives the broker of a new floor of one table."""
    with closing(Reaper()) as reaper:

        def start(*options):
            said = init(tmp_path, "--simulated", "--seats", 2, *options, *free_ports_options(1))
            broker = start_mosquitto(tmp_path, reaper)
            broker.pins = pins(said)
            return broker

        yield start


def office_client(broker):
    settings = table(broker.folder)
    address = replace(
        Address.parse(settings.mqtt.url[0]),
        username="office", password=password_of(broker, "office"), ca_file=broker.ca_file,
    )  # fmt: skip
    return closing(Client(address, settings.table.id, "office", timeout=60))


def interrupt(process):
    """Gives what it said on its standard error."""
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)
    _, said = process.communicate(timeout=60)
    assert (process.returncode, survivors(family)) == (0, [])
    return said


@pytest.mark.parametrize("game", ["punto-banco", "chemin-de-fer"])
def test_play_waits_for_a_closed_table_and_goes_on_after_a_stop(simulated, game):
    broker = simulated("--game", game)
    signed = {"staff": "Manager", "reason": "A quiet night"}

    def close():
        try:
            return office.command("close_table", **signed)
        except Refusal:  # a coup is in play
            return None

    play = ("sim", "floor", broker.folder, "--speed", 40, "--seed", 1)
    with office_client(broker) as office:
        with running(*play) as floor:
            office.wait(lambda: office.results)
            assert "running already" in refused(*play)
            until(close, "the table to close")
            before = len(office.results)
            office.command("open_table", **signed)
            office.wait(lambda: office.results[before + 1 :] and office.state["phase"] == "dealing")
            assert interrupt(floor) == ""
        before = len(office.results)
        with running(*play, "--coups", 2) as floor:
            said, complaints = floor.communicate(timeout=120)
        assert (floor.returncode, complaints) == (0, "")
        assert json_lines(said)[-1]["status"] == "final"
    succeeds("journal", "verify", broker.folder / "tables/t1/table.toml")


def test_the_office_has_the_last_coup_of_the_shortest_run(simulated):
    folder = simulated().folder

    def coups():
        return sum(row["coups"] for row in report_so_far(folder / "floor.toml"))

    with closing(Reaper()) as reaper:
        start_office(folder / "floor.toml", reaper)
        with running("sim", "floor", folder, "--speed", 10_000, "--seed", 1, "--coups", 1) as floor:
            assert floor.communicate(timeout=120)[1] == ""
        assert until(coups, "the office to store the coup") == 1


def test_a_console_signs_in_and_follows_play_over_tls(simulated, browser):
    broker = simulated()
    with running("sim", "floor", broker.folder, "--speed", 20) as floor:
        (addresses,) = json.loads(floor.stdout.readline())["tables"].values()
        # Chromium takes an authority only from the system's store.
        page, sockets = browser.new_context(ignore_https_errors=True).new_page(), []
        page.on("websocket", lambda socket: sockets.append(socket.url))
        page.goto(f"{addresses['console']}#staff=Supervisor&pin={broker.pins['Supervisor']}")
        expect(page.locator(".hand [data-card]").first).to_be_attached()
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
        assert {url.partition(":")[0] for url in sockets} == {"wss"}


def shows(page, wanted):
    page.reload()
    expect(page.get_by_text("t3", exact=True).first).to_be_visible()
    return wanted.is_visible()


def test_the_demo_has_something_for_the_office_and_leaves_nothing(browser):
    with running("demo", "--tables", 3, "--json", "--speed", 50, "--seed", 1) as demo:
        directions = ""
        while "office report" not in directions:
            line = demo.stderr.readline()
            assert line, directions
            directions += line
        floor_file = Path(directions.split()[-1])

        def has_all():
            rows = report_so_far(floor_file)
            counts = ("coups", "holds", "voids", "corrections")
            return len(rows) == 3 and all(any(row[name] for row in rows) for name in counts)

        until(has_all, "a hold, a void and a correction", 120)
        assert {"Mei", "Amara"} <= {row["dealer"] for row in report_so_far(floor_file, "dealer")}
        assert "t1-Ana" in {row["seat"] for row in report_so_far(floor_file, "seat")}
        for name in ("Manager", "Surveillance"):
            page = browser.new_context().new_page()
            page.goto(re.search(rf"{name} .*(http\S+)", directions)[1])
            expect(page.get_by_text("t3", exact=True).first).to_be_visible()
            page.goto(urljoin(page.url, "/journals"))
            anchor = page.get_by_text(re.compile(r"\d:[0-9a-f]{8}")).first
            until(lambda page=page, anchor=anchor: shows(page, anchor), "an anchor", 120)
            page.close()
        assert json.loads(demo.stdout.readline())["type"] == "result"
        assert interrupt(demo) == ""
    assert not floor_file.parent.exists()
