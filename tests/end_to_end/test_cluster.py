"""A floor on three NATS nodes plays on, and loses nothing, as each node is killed in turn."""

import asyncio
import json
import sys
from contextlib import ExitStack

import aiohttp
import pytest

from croupier_sim.processes.children import Child
from tests.end_to_end.floor import Example, FloorTable, Nats, password, until

BANKER_WINS = "2S 8D 3H KC"


def start_display(cluster, folder, running):
    ready = folder / "display.json"
    command = [sys.executable, "-m", "croupier", "display", "--listen", "127.0.0.1:0"]
    command += ["--ca-file", cluster.ca_file, "--ready-file", ready]
    for url in cluster.urls:
        command += ["--mqtt", url.replace("://", f"://display:{password('display')}@")]
    running.callback(Child(command, folder / "display.log", cluster.reaper).kill)
    until(ready.exists, "the display")
    return json.loads(ready.read_text())["pit"]


async def shows(pit, table):
    """Returns once the table's scoreboard has every coup that was dealt."""
    dealt = [result["coup"] for result in table.results]
    url = f"{pit}tables/{table.options.table_id}/socket"
    async with asyncio.timeout(60), aiohttp.ClientSession() as http:
        async for frame in await http.ws_connect(url):
            topic, payload = frame.json().values()
            if topic == "board" and [entry["coup"] for entry in payload["results"]] == dealt:
                return
    raise AssertionError("The display hung up.")


@pytest.mark.slow
def test_every_table_terminal_and_display_outlives_each_node(tmp_path):
    with Nats() as cluster, ExitStack() as running:
        pit, seats = start_display(cluster, tmp_path, running), []
        for name in ("t1", "t2"):
            terminal, user = Example(tmp_path, name, f"{name}-seat-1"), f"{name}-seat-1"
            arguments = (*cluster.urls, "--ca-file", cluster.ca_file)
            running.enter_context(terminal.running(*arguments, secret=password(user)))
            table = running.enter_context(FloorTable(cluster, name, first_node=len(seats)))
            running.callback(lambda table=table: print(table.log))
            table.dealer.starts_shoe()
            seats.append((table, terminal))

        for node in range(3):
            for table, terminal in seats:
                terminal.wait_bet(table, table.dealer.opens_betting())
            cluster.kill(node)
            for table, _ in seats:
                table.dealer.draws(BANKER_WINS)
                table.dealer.finishes_coup()
            for table, terminal in seats:
                terminal.wait_net(950 * (node + 1))
                asyncio.run(shows(pit, table))
            if node < 2:
                cluster.start(node)

        for table, _ in seats:
            assert [(r["coup"], r["winner"]) for r in table.results] == [
                (coup, "banker") for coup in (1, 2, 3)
            ]
