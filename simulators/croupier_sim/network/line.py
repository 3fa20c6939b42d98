"""The cable between a simulated shoe and its port, and what can go wrong on it."""

import time
from collections import deque
from pathlib import Path

from croupier_sim.common.options import Options, check_choice
from croupier_sim.network.serial_ports import PseudoTerminal, SerialServer, SimPort
from croupier_sim.shoes import make_shoe

FAULTS = ("split", "corrupt", "repeat", "lose")
_SPLIT_SECONDS = 0.002


class Line:
    """`sent` holds every byte put on the line, whether or not anybody was listening."""

    def __init__(self, options: Options) -> None:
        self.shoe = make_shoe(
            options.protocol, self._carry, faces_at_draw=options.faces_at_draw, codes=options.codes
        )
        baudrate = self.shoe.baudrate if options.paced else None
        self.outlet = _open_port(options, baudrate)
        self.sent = bytearray()
        self.spoilt = 0  # frames that cannot have arrived whole
        self._faults: deque[str | None] = deque()
        self._held: bytearray | None = None

    @property
    def stalled(self) -> bool:
        return self._held is not None

    def stall(self) -> None:
        """The link stays up but holds its bytes, as a congested serial server does."""
        if self.stalled:
            raise ValueError("The shoe's link is already stalled. Release it first.")
        self._held = bytearray()

    def release(self) -> None:
        if self._held is None:
            raise ValueError("The shoe's link is not stalled. Stall it first.")
        held, self._held = self._held, None
        self.outlet.write(bytes(held), at_once=True)

    def arm(self, fault: str, frames: int = 1) -> None:
        """`corrupt` damages the first copy of a frame; the others apply to every copy."""
        check_choice("fault", fault, FAULTS)
        other_copies = [None if fault == "corrupt" else fault] * (self.shoe.copies - 1)
        self._faults.extend([fault, *other_copies] * frames)

    def write(self, data: bytes) -> None:
        """Any bytes at all, such as a capture or noise."""
        self.sent += data
        if self._held is None:
            self.outlet.write(data)
        else:
            self._held += data

    def _carry(self, frame: bytes) -> None:
        match self._faults.popleft() if self._faults else None:
            case "split":
                for byte in frame:
                    self.write(bytes([byte]))
                    time.sleep(_SPLIT_SECONDS)
            case "corrupt":
                self.spoilt += self.shoe.copies == 1
                middle = len(frame) // 2
                self.write(frame[:middle] + bytes([frame[middle] ^ 0xA5]) + frame[middle + 1 :])
            case "repeat":
                self.write(frame * 2)
            case "lose":
                self.spoilt += 1
            case _:
                self.write(frame)


def _open_port(options: Options, baudrate: int | None) -> SimPort:
    at = options.line_at
    if options.line == "pty":
        return PseudoTerminal(Path(str(at)) if at else None, baudrate=baudrate)
    return SerialServer(int(str(at or 0)), baudrate=baudrate)
