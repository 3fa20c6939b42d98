"""What the doctor makes of a real Mosquitto's access rules."""

import re
import socket
import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from croupier_sim.network.ports import free_port
from croupier_sim.processes.children import Child, Reaper
from tests.end_to_end.floor import HOST, until
from tests.programs import program
from tests.setup.helpers import doctor

T = "croupier/v1/t1/"
SOUND = f"user table\ntopic readwrite {T}#"


@pytest.fixture
def verdict():
    # Not under pytest's private folder: Mosquitto gives up root before it reads its files.
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:

        def verdict(rules, *, passwords=True):
            folder, port = Path(name), free_port()
            (folder / "rules").write_text(f"{rules}\n")
            (folder / "users").write_text("table:secret\n")
            subprocess.run([program("mosquitto_passwd"), "-U", folder / "users"], check=True)
            (folder / "conf").write_text(
                f"listener {port} {HOST}\nallow_anonymous true\nacl_file {folder}/rules\n"
                + f"password_file {folder}/users\n" * passwords
            )
            for path in (folder, *folder.iterdir()):
                path.chmod(0o755)
            reaper = running.enter_context(closing(Reaper()))
            command = [program("mosquitto"), "-c", folder / "conf"]
            running.callback(Child(command, folder / "log", reaper).kill)
            until(lambda: listening(port), "Mosquitto")
            url = f"mqtt://table:secret@{HOST}:{port}"
            Path("t.toml").write_text(f"table.id='t1'\nshoe.protocol='manual'\nmqtt.url='{url}'")
            return doctor("t.toml")["Broker"]

        yield verdict


def listening(port):
    with socket.socket() as line:
        return line.connect_ex((HOST, port)) == 0


@pytest.mark.parametrize(
    "grant",
    [
        "readwrite croupier/v1/t2/#",
        f"read {T}#",
        f"write {T}#",
        f"readwrite {T}+",
        f"readwrite {T}+/+",
        f"readwrite {T}#\ntopic deny {T}command/+",
        f"readwrite {T}#\ntopic deny {T}client/+",
    ],
)
def test_rules_that_lack_any_of_the_tables_topics_are_a_fault(verdict, monkeypatch, grant):
    monkeypatch.setattr("croupier.setup.brokers.ECHO_SECONDS", 0.3)
    assert re.match(f"fault: .* may read and write {T}#", verdict(f"user table\ntopic {grant}"))


@pytest.mark.parametrize(
    ("grant", "power"),
    [
        (f"write {T}command/+", "send commands"),
        (f"write {T}+", "publish as the table"),
        (f"write {T}client/+", "publish as the table"),
        ("read #", "read others' money"),
    ],
)
def test_what_an_anonymous_client_may_do_is_a_warning(verdict, grant, power):
    assert re.match(f"warning: .* with no password {power}\\. ", verdict(f"topic {grant}\n{SOUND}"))


def test_an_anonymous_client_may_watch(verdict):
    assert verdict(f"topic read {T}status\ntopic read {T}state\n{SOUND}").startswith("ok")


def test_rules_without_passwords_keep_nobody_out(verdict):
    assert "no password send commands and publish as" in verdict(SOUND, passwords=False)


def test_passwords_without_rules_keep_no_user_to_its_own_topics(verdict):
    assert "publish as another table" in verdict("user table\ntopic readwrite #")
