"""Simulated shoes that write each protocol's real bytes."""

from croupier_sim.shoes.angel_eye import AngelEyeShoe
from croupier_sim.shoes.base import Shoe, Write
from croupier_sim.shoes.readers import SCANNER_CODES, BeeTekShoe, BeeTekStarShoe, Scanner

__all__ = [
    "SCANNER_CODES",
    "AngelEyeShoe",
    "BeeTekShoe",
    "BeeTekStarShoe",
    "Scanner",
    "Shoe",
    "Write",
    "make_shoe",
]


def make_shoe(
    protocol: str, write: Write, *, faces_at_draw: bool = False, codes: str = "three-digit"
) -> Shoe:
    """`faces_at_draw` applies to `angel-eye`, and `codes` to `lines`."""
    match protocol:
        case "angel-eye":
            return AngelEyeShoe(write, faces_at_draw=faces_at_draw)
        case "bee-tek":
            return BeeTekShoe(write)
        case "bee-tek-star":
            return BeeTekStarShoe(write)
        case "lines" if codes in SCANNER_CODES:
            return Scanner(write, codes=codes)
        case "lines":
            raise ValueError(f"{codes!r} is not a preset. Use one of {', '.join(SCANNER_CODES)}.")
    raise ValueError(
        f"{protocol!r} has no simulator. Use angel-eye, bee-tek, bee-tek-star or lines."
    )
