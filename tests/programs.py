"""Outside programs that tests need. `.ci/run` installs them, and fails on a skip."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed, or else the test is skipped."""
    places = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/usr/local/sbin"])
    found = next(filter(None, (shutil.which(name, path=places) for name in names)), None)
    return found or pytest.skip(f"needs {names[0]}, which is not installed")


def chromium():
    return program("chromium", "chromium-browser", "google-chrome")
