import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from croupier_sim import SimTable
from tests.programs import program
from tests.simulators.helpers import survivors

KILLED = """
from croupier_sim import SimTable

with SimTable(broker="mosquitto") as table:
    print(table.folder, flush=True)
    input()
"""


def test_loading_the_plugin_imports_none_of_the_simulators():
    code = "import sys, croupier_sim.plugin; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if name.startswith(("croupier", "paho", "cv2"))] == [
        "croupier_sim",
        "croupier_sim.common",
        "croupier_sim.common.errors",
        "croupier_sim.plugin",
    ]


def test_a_test_that_is_killed_leaves_no_process_and_no_file():
    program("mosquitto")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", KILLED], text=True, **pipes) as test:
        folder = Path(test.stdout.readline().strip())
        children = psutil.Process(test.pid).children(recursive=True)
        assert "mosquitto" in [child.name() for child in children]
        test.kill()
    assert survivors(children) == []
    assert not folder.exists()


def test_what_an_observer_raises_fails_the_table(monkeypatch):
    def observer(message):
        assert message.topic != "board", "no boards, please"

    monkeypatch.setattr(SimTable, "observers", [observer])
    with pytest.raises(AssertionError, match="no boards"), SimTable(protocol="manual") as table:
        table.wait(lambda: table.watcher.messages("board"))


def test_a_bad_setting_fails_with_the_controllers_own_message(croupier_tables):
    with pytest.raises(ValueError, match=r"did not start.*table\.deks.*table\.decks"):
        croupier_tables(settings={"table": {"deks": 1}})
