import shutil

import pytest

from croupier.journal.evidence import EvidenceStore
from croupier.table.photographer import Photographer
from croupier_sim.camera import Felt
from tests.audit.helpers import an_evening
from tests.tabletop import Tabletop


@pytest.fixture(scope="session")
def evening(tmp_path_factory):
    """For reading only."""
    table = an_evening(Tabletop(tmp_path_factory.mktemp("evening"), betting="terminals"))
    table.crash()
    return table


@pytest.fixture
def copy(evening, tmp_path):
    return shutil.copy(evening.settings.journal_path, tmp_path / "copy.db")


@pytest.fixture
def filmed(tabletop):
    """Makes tables that keep pictures. `stop_filming` waits until they are on disk."""

    def make(**settings):
        table = tabletop(camera=True, **settings)
        table.picture = Felt().jpeg()
        store = EvidenceStore(table.settings.journal_path, bytes_max=10**7)
        table.loop.photographer = Photographer(store, lambda: table.picture)
        table.stop_filming = store.stop
        store.start()
        return table

    return make
