"""A simulated baccarat table: its shoe, camera and people, around a real controller."""

from typing import TYPE_CHECKING, Any

from croupier_sim.common.errors import Discrepancy, Refusal, TableHeld

if TYPE_CHECKING:
    from croupier_sim.scenarios.sim_table import SimTable
    from croupier_sim.wallet.server import SimWallet

__all__ = ["Discrepancy", "Refusal", "SimTable", "SimWallet", "TableHeld"]


def __getattr__(name: str) -> Any:
    # pytest imports this package in every run, whether or not a test wants a table.
    if name == "SimTable":
        from croupier_sim.scenarios.sim_table import SimTable

        return SimTable
    if name == "SimWallet":
        from croupier_sim.wallet.server import SimWallet

        return SimWallet
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
