"""Outside programs that tests need. `.ci/run` installs them, and fails on a skip."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

FETCHED = Path(__file__).resolve().parents[1] / "build" / "programs"


def program(*names):
    """The path of the first that is installed, or else the test is skipped."""
    places = os.pathsep.join([str(FETCHED), *os.get_exec_path(), "/usr/sbin", "/usr/local/sbin"])
    found = next(filter(None, (shutil.which(name, path=places) for name in names)), None)
    return found or pytest.skip(f"needs {names[0]}, which is not installed")


def chromium():
    return program("chromium", "chromium-browser", "google-chrome")


def nats_server():
    path = program("nats-server")
    said = subprocess.run([path, "--version"], capture_output=True, text=True, check=True).stdout
    version = tuple(map(int, re.findall(r"\d+", said)[:3]))
    if version < (2, 14, 3) and not (2, 12, 12) <= version < (2, 13):
        pytest.skip(
            f"needs NATS 2.14.3 or later, or 2.12.12, as MQTT clients can pass the access rules of "
            f"{said.split()[-1]}. `.ci/fetch-nats` gets one"
        )
    return path
