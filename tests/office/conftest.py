from contextlib import ExitStack

import pytest

from tests.office.helpers import Bookkeeper, RunningOffice
from tests.postgres import Postgres


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def archive_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/floor.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def bookkeeper(archive_url, tmp_path):
    """An office's archive, on each database, for tabletops."""
    with Bookkeeper(tmp_path, archive_url) as made:
        yield made


@pytest.fixture
def offices(tmp_path):
    """Starts real offices: `offices(broker_url, archive={"url": ...})`."""
    with ExitStack() as running:

        def start(broker, folder=tmp_path / "office", **sections):
            return running.enter_context(RunningOffice(folder, broker, **sections))

        yield start
