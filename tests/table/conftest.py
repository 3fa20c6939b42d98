import pytest


@pytest.fixture
def reader(tabletop):
    return lambda **options: tabletop("bee-tek", burn="none", **options)
