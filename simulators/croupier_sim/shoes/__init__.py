"""Simulated shoes that write each protocol's real bytes, and the cards inside them."""

from importlib import import_module
from pkgutil import iter_modules

from croupier_sim.shoes.base import Shoe, Write

__all__ = ["SHOES", "Shoe", "make_shoe"]

SHOES: dict[str, type[Shoe]] = {
    each.protocol: each
    for module in iter_modules(__path__)
    for each in vars(import_module(f"{__name__}.{module.name}")).values()
    if isinstance(each, type) and issubclass(each, Shoe) and "protocol" in vars(each)
}


def make_shoe(protocol: str, write: Write, **options: object) -> Shoe:
    """The option `faces_at_draw` applies to `angel-eye`, and `codes` to `lines`."""
    if protocol not in SHOES:
        raise ValueError(f"{protocol!r} has no simulator. Use one of {', '.join(SHOES)}.")
    return SHOES[protocol](write, **options)
