import pytest

from tests.table.french import French


@pytest.fixture
def reader(tabletop):
    return lambda **options: tabletop("bee-tek", burn="none", **options)


@pytest.fixture
def chemmy(tabletop):
    def make(bank=1000, **settings):
        settings = {"betting": "terminals", "standing": ["seat-6"], "confirm": "auto"} | settings
        table = French(tabletop("lines", game="chemin-de-fer", **settings))
        if bank:
            table.says("post_bank", "seat-1", amount=bank)
        return table

    return make
