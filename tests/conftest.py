import asyncio
import gc
import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
RAM_DISK = "/dev/shm"
RAM_DISK_BYTES_MIN = 3 * 2**30

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips", action="store_true", help="fail a test that skips, unless for ../shared/data"
    )


def pytest_configure(config):
    """Sets what the workers of a parallel run inherit."""
    if not config.getoption("numprocesses", None):
        return
    # They fill every core, so a library's own threads would only spin.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    # A journal waits for the disk at every commit.
    if "TMPDIR" not in os.environ and _ram_disk_is_usable():
        os.environ["TMPDIR"] = tempfile.tempdir = RAM_DISK


def _ram_disk_is_usable():
    with suppress(OSError):
        disk = os.statvfs(RAM_DISK)
        roomy = disk.f_bavail * disk.f_frsize >= RAM_DISK_BYTES_MIN
        return roomy and not disk.f_flag & (os.ST_NOEXEC | os.ST_RDONLY)
    return False


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is collected lives to the end, so the garbage collector need never look at it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    excused = item.get_closest_marker("shared_data") and not SHARED_DATA.is_dir()
    if report.skipped and item.config.getoption("no_skips") and not excused:
        report.outcome, report.longrepr = "failed", f"Skipping is not allowed: {report.longrepr}"
    return report


def pytest_runtest_setup(item):
    if item.get_closest_marker("shared_data") and not SHARED_DATA.is_dir():
        pytest.skip("needs ../shared/data, which is not part of the repository")


@pytest.fixture(scope="session")
def shared_data():
    return SHARED_DATA


@pytest.fixture
def quick_pins():
    from tests.tabletop import quick_pin_hash

    with quick_pin_hash():
        yield


@pytest.fixture
def tabletop(tmp_path, quick_pins):
    """Makes in-process tables, each in its own folder."""
    from tests.tabletop import Tabletop

    made = []

    def make(*args, **options):
        made.append(Tabletop(tmp_path / f"table-{len(made)}", *args, **options))
        return made[-1]

    yield make
    for table in made:
        table.crash()


@pytest.fixture(scope="session", autouse=True)
def messages_conform():
    """Whatever any simulated table's clients hear must fit the AsyncAPI document."""
    from croupier_sim import SimTable
    from tests.conformance import conformance

    SimTable.observers.append(lambda message: conformance().check(message.topic, message.body))


@pytest.fixture(scope="session", autouse=True)
def tables_on_mosquitto_skip_without_it():
    from croupier_sim.network import brokers
    from tests.programs import program

    command = brokers._mosquitto
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(brokers, "_mosquitto", lambda *args: program("mosquitto") and command(*args))
        yield


@pytest.fixture(scope="session", autouse=True)
def tables_start_warm():
    from tests.simulators.forking import spawn_by_forking

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("croupier_sim.processes.children.spawn", spawn_by_forking)
        yield


@pytest.fixture(scope="session", autouse=True)
def commands_are_built_once():
    """Typer would build every command anew for each of the thousands that run in this process."""
    import typer.main

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        yield


@pytest.fixture(scope="session")
def _chromium():
    from playwright.sync_api import expect, sync_playwright

    from tests.programs import chromium
    from tests.web.helpers import CHROMIUM_FLAGS, PATIENCE_SECONDS

    path = chromium()
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        loop = asyncio.get_running_loop()
        yield browser, loop
        asyncio._set_running_loop(loop)


@pytest.fixture
def browser(_chromium):
    """One for all tests. Playwright's event loop counts as running only while a test has it."""
    browser, loop = _chromium
    asyncio._set_running_loop(loop)
    yield browser
    try:
        for context in browser.contexts:
            context.close()
    finally:
        asyncio._set_running_loop(None)
