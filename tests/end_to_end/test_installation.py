"""Follows docs/installation.md, with the commands as that page gives them."""

import json
import os
import re
import shlex
import ssl
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from croupier_core.cards import parse_cards
from croupier_sim.network.serial_ports import PseudoTerminal
from croupier_sim.shoes import make_shoe
from tests.end_to_end.floor import until
from tests.floor.helpers import free_ports_options, pins, succeeds
from tests.programs import program
from tests.setup.helpers import drawing
from tests.web.helpers import LAN_NAME, VIEWPORT

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs" / "installation.md").read_text()


def from_the_page(start):
    return shlex.split(re.search(rf"(?m)^{start}.*", PAGE)[0])


@contextmanager
def started(words, folder):
    at = words.index("croupier")
    variables = dict(word.split("=") for word in words[:at])
    with subprocess.Popen(
        [sys.executable, "-m", *words[at:]],
        cwd=folder, env=os.environ | variables, text=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
    ) as process:  # fmt: skip
        try:
            yield process
        finally:
            process.terminate()


def completes(words, folder):
    with started(words, folder) as process:
        output, _ = process.communicate(timeout=60)
    assert process.returncode == 0, output
    return output


@pytest.mark.slow
def test_five_commands_give_a_floor_whose_play_is_in_the_report(tmp_path):
    script = PAGE.partition("## Try a floor")[2].split("```")[1].removeprefix("sh\n")
    first, *servers, last = map(shlex.split, script.splitlines())
    assert len(servers) + 2 <= 5
    program(servers[0][0])

    def played():
        ran = subprocess.run([sys.executable, "-m", *last], cwd=tmp_path, capture_output=True)
        rows = re.findall(r"(?m)^(t\d)-\w+ +USD +[1-9]\d* +[1-9]", ran.stdout.decode())
        return rows == ["t1", "t2", "t3"]

    shown = pins(completes([*first, *free_ports_options(3)], tmp_path))
    with ExitStack() as running:
        assert all(words.pop() == "&" for words in servers)
        broker = running.enter_context(subprocess.Popen(servers[0], cwd=tmp_path))
        running.callback(broker.terminate)
        office, tables = (running.enter_context(started(words, tmp_path)) for words in servers[1:])
        dealt = set()
        while len(dealt) < 3:
            dealt |= {json.loads(tables.stdout.readline()).get("table")} - {None}
        until(played, "each table's play in the report")
        address = next(said for said in office.stdout if "https://" in said).split()[-1]
        sign_in = urllib.request.Request(
            urljoin(address, "/api/sign-in"),
            json.dumps({"staff": "Manager", "pin": shown["Manager"]}).encode(),
            {"Content-Type": "application/json"},
        )
        trust = ssl.create_default_context(cafile=tmp_path / "floor/ca.crt")
        with urllib.request.urlopen(sign_in, context=trust, timeout=30) as answer:
            assert "; Secure" in answer.headers["Set-Cookie"]
    assert (office.returncode, tables.returncode) == (0, 0)


def test_the_page_installs_the_files_that_a_floor_has(tmp_path):
    words = from_the_page("croupier floor init .*--broker-host")
    succeeds(*words[1:3], tmp_path / words[3], *words[4:])
    copied = re.findall(r"install -m 644 /var/lib/croupier/(\S+)", PAGE)
    units = [tmp_path / re.sub("^t1/", "floor/tables/t1/", name) for name in copied]
    assert [unit.is_file() for unit in units] == [True] * 3
    assert " run /var/lib/croupier/t1/table.toml\n" in units[-1].read_text()


def test_from_init_to_a_coup_on_the_scoreboard(tmp_path, browser):
    with PseudoTerminal() as line:
        init = from_the_page(r"CROUPIER_PIN=\d+ croupier init")
        init[init.index("--port") + 1] = line.port
        with drawing(line, "angel-eye"):
            completes([*init, "--listen", "127.0.0.1:0"], tmp_path)
        line.unplug()  # unlike a real port, a pty keeps the cards that nobody read
        line.plug()
        file = tmp_path / "t1.toml"
        file.write_text(file.read_text().replace("[mqtt]", "[mqtt]\nembedded_port = 0"))

        with started(from_the_page("croupier run"), tmp_path) as table:
            address = next(said for said in table.stdout if "scoreboard" in said).split()[-1]
            site = f"http://{LAN_NAME}:{urlsplit(address).port}"
            screens = browser.new_context(viewport=VIEWPORT, reduced_motion="reduce")
            tablet, tv, errors = screens.new_page(), screens.new_page(), []
            for page, name in [(tablet, "console"), (tv, "scoreboard")]:
                page.on("pageerror", errors.append)
                page.goto(f"{site}/{name}")
            assert not tablet.evaluate("isSecureContext")

            tablet.get_by_label("Staff number or name").fill(init[init.index("--supervisor") + 1])
            tablet.keyboard.press("Enter")
            expect(tablet.locator(".pin-dots")).to_be_attached()
            tablet.keyboard.type(init[0].removeprefix("CROUPIER_PIN="))
            tablet.keyboard.press("Enter")
            expect(tablet.get_by_role("button", name="New shoe")).to_be_visible()

            assert line.wait_connected(30)
            shoe = make_shoe("angel-eye", line.write, faces_at_draw=True)
            for at, card in enumerate(parse_cards("2S 4D 5H 4H")):
                shoe.draw(card, ("player", "banker")[at % 2], at // 2)
            shoe.end_coup()
            expect(tv.locator("[data-count=banker] b")).to_have_text("1")
            expect(tv.locator("[data-count=player] b")).to_have_text("0")
            screens.close()
            assert "valid frames" in completes(from_the_page("croupier doctor"), tmp_path)
        assert errors == []
        assert table.returncode == 0
        assert not line.host_transmitted


def test_the_unit_runs_what_the_page_installs():
    unit = (ROOT / "config" / "croupier@.service").read_text()
    program, command, file = re.search("ExecStart=(.*)", unit)[1].split()
    useradd = from_the_page("sudo useradd")
    home = useradd[useradd.index("--home-dir") + 1]
    assert program in from_the_page("sudo ln")
    assert f"User={useradd[-1]}\n" in unit
    assert [command, file.replace(f"{home}/%i", "t1")] == from_the_page("croupier run")[1:]
