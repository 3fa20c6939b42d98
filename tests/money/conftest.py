import pytest

from tests.table.french import French


@pytest.fixture
def card_room(tabletop):
    """Punto Banco on seat credit, with 10,000 on seat 1."""

    def make(**settings):
        table = tabletop(betting="terminals", money="cashier", **settings)
        table.buys_in(10_000)
        return table

    return make


@pytest.fixture
def french(tabletop):
    def make(money, game="chemin-de-fer", **settings):
        settings = {"betting": "terminals", "confirm": "auto", "money": money} | settings
        return French(tabletop("lines", game=game, **settings))

    return make
