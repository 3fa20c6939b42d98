"""A simulated shoe, camera and dealer with no controller, for driving anybody's software."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self

from croupier_sim.common.options import Options, check_choice
from croupier_sim.games import dealer_of
from croupier_sim.network.line import Line
from croupier_sim.people.screen import Screen

if TYPE_CHECKING:
    from croupier_sim.camera import SimCamera

DEVICES = ("shoe", "camera")


class Bench:
    """A context manager. Its keyword arguments are the fields of `Options`."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("protocol", dealer_of(options.get("game", Options.game)).protocol)
        self.options = Options.of(**options)
        self._parts = ExitStack()
        self._line: Line | None = None
        self._camera: SimCamera | None = None
        self._unplugged: set[str] = set()

    def __enter__(self) -> Self:
        with self._parts:
            self._assemble()
            self._parts = self._parts.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    @property
    def line(self) -> Line:
        if self._line is None:
            raise ValueError("No shoe is on a line here. Choose a protocol that has a reader.")
        return self._line

    @property
    def camera(self) -> "SimCamera":
        if self._camera is None:
            raise ValueError("There is no camera here. Ask for one among the options.")
        return self._camera

    def unplug(self, device: str = "shoe") -> None:
        check_choice("device", device, DEVICES)
        (self.camera if device == "camera" else self.line.outlet).unplug()
        self._unplugged.add(device)
        self._settle()

    def plug(self, device: str = "shoe") -> None:
        check_choice("device", device, DEVICES)
        (self.camera if device == "camera" else self.line.outlet).plug()
        self._unplugged.discard(device)
        self._settle()

    def stall(self) -> None:
        """The shoe's link stays up, but delivers nothing until `release`."""
        self.options.check_stall()
        self.line.stall()

    def release(self) -> None:
        """All that the link has held arrives at once."""
        self.line.release()

    def _assemble(self) -> None:
        options, dealer, felt = self.options, dealer_of(self.options.game), None
        if options.has_reader:
            self._line = Line(options)
            self._parts.enter_context(self._line.outlet)
        if options.camera:
            from croupier_sim.camera import Felt, SimCamera  # OpenCV is slow to import

            printed = options.printed_cards
            felt = Felt(dealer.hands, options.seed, options.deck, printed_cards=printed)
            camera = SimCamera(felt, options.camera_port, options.fps)
            self._camera = self._parts.enter_context(camera)
        self.dealer = dealer(options, Screen(working=self._all_connected), self._line, felt)

    def _all_connected(self) -> bool:
        return False

    def _settle(self) -> None:
        """Waits until whoever listens has noticed a change of equipment."""
        if self._line and "shoe" not in self._unplugged:
            self._line.outlet.wait_connected(self.options.timeout)
