import shutil

import pytest

from tests.floor.helpers import init


@pytest.fixture(scope="session")
def _written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written") / "floor"
    return folder, init(folder, "--tables", 2, "--seats", 2)


@pytest.fixture
def floor(_written, tmp_path):
    """A floor of two tables, for a test to spoil."""
    folder = shutil.copytree(_written[0], tmp_path / "floor")
    init(folder)
    return folder


@pytest.fixture
def first_words(_written):
    return _written[1]
