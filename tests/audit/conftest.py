import shutil

import pytest

from croupier.journal.evidence import EvidenceStore
from croupier.table.photographer import Photographer
from croupier_sim.camera import Felt
from tests.audit import evenings
from tests.audit.helpers import an_evening
from tests.tabletop import Tabletop, quick_pin_hash


@pytest.fixture(scope="session")
def evening(tmp_path_factory):
    """For reading only."""
    table = an_evening(Tabletop(tmp_path_factory.mktemp("evening"), betting="terminals"))
    table.crash()
    return table


def _for_reading(play):
    @pytest.fixture(scope="session")
    def fixture(tmp_path_factory):
        with quick_pin_hash():
            table = play(tmp_path_factory.mktemp("money"))
        table.crash()
        return table

    return fixture


on_credit = _for_reading(evenings.on_credit)
with_a_bank = _for_reading(evenings.with_a_bank)
with_a_wallet = _for_reading(evenings.with_a_wallet)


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
