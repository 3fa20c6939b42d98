"""The pytest plugin. It imports the simulators only when a test asks for a table."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from croupier_sim.scenarios.sim_table import SimTable

Factory = Callable[..., "SimTable"]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "croupier(**options): options for Croupier's SimTable")


@pytest.fixture
def croupier_tables(request: pytest.FixtureRequest) -> Iterator[Factory]:
    """Starts simulated baccarat tables, each with the options given, and stops them afterwards."""
    from croupier_sim.scenarios.sim_table import SimTable

    marked: dict[str, Any] = {}
    for marker in request.node.iter_markers("croupier"):
        marked = {**marker.kwargs, **marked}

    with ExitStack() as running:

        def start(**options: Any) -> SimTable:
            table = running.enter_context(SimTable(**marked | options))
            running.callback(lambda: print(table.log, end=""))  # pytest shows it on a failure
            return table

        yield start


@pytest.fixture
def croupier_table(croupier_tables: Factory) -> "SimTable":
    """A running simulated baccarat table. `@pytest.mark.croupier(...)` gives its options."""
    return croupier_tables()
