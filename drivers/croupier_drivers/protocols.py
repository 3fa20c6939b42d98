"""Every protocol by its name in `shoe.protocol`."""

from collections.abc import Callable
from dataclasses import dataclass

from croupier_drivers.angel_eye import AngelEyeDecoder
from croupier_drivers.bee_tek import BeeTekDecoder
from croupier_drivers.bee_tek_star import BeeTekStarDecoder
from croupier_drivers.frames import Decoder, DecoderOptions
from croupier_drivers.lines import LinesDecoder

__all__ = ["PROTOCOLS", "DecoderOptions", "ShoeProtocol"]


@dataclass(frozen=True, slots=True)
class ShoeProtocol:
    decoder: Callable[[DecoderOptions], Decoder]
    baudrate: int
    leads: bool = False
    """The shoe sends positions, the burn and the result itself."""


PROTOCOLS: dict[str, ShoeProtocol] = {
    "angel-eye": ShoeProtocol(AngelEyeDecoder, baudrate=4800, leads=True),
    "bee-tek": ShoeProtocol(BeeTekDecoder, baudrate=9600),
    "bee-tek-star": ShoeProtocol(BeeTekStarDecoder, baudrate=9600),
    "lines": ShoeProtocol(LinesDecoder, baudrate=9600),
}
