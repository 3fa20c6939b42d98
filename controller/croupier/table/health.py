"""Device health: what `status` says, and what the table must be told."""

import logging

from croupier.journal.records import Heard
from croupier.messages import Device
from croupier.table.clock import Clock
from croupier.table.inbox import DeviceReport, Signal
from croupier_core.inputs import Health, ShoeBack, TwinHeard

log = logging.getLogger(__name__)
OK = Device("ok")
STARTING = Device("starting")
# A camera that has been knocked still reads cards.
WORKING = ("ok", "moved")
CLOCKS_APART_SECONDS_MAX = 1


class Vitals:
    def __init__(self, names: tuple[str, ...], heard: Heard, clock: Clock) -> None:
        self.devices = dict.fromkeys(names, STARTING) | {"journal": OK}
        self._heard = heard
        self._clock = clock
        self._listening = False

    def heard(self, last_frame: bytes) -> Heard:
        if self._listening:
            self._heard = Heard(b"", self._clock.wall(), self._clock.mono(), self._clock.boot)
        return self._heard._replace(last_frame=last_frame)

    def note(self, report: DeviceReport) -> list[Signal]:
        name, device = report.name, report.device
        if self.devices.get(name) == device:
            return []
        self.devices = {**self.devices, name: device}
        working = device.state in WORKING
        if device.state == "ok":
            log.info("%s: %s", name.title(), device.detail or "ok")
        else:
            log.warning("%s: %s", name.title(), device.detail)
        signals = [Signal(name, Health(name, working, device.fault, device.state == "garbled"))]
        if name == "broker" and device.state in ("duplicate", "ok"):
            signals.append(Signal(name, TwinHeard(live=device.state == "duplicate")))
        if name == "shoe" and working != self._listening:
            if working:
                signals.append(Signal(name, ShoeBack(self._unheard_ms())))
            self.heard(b"")
            self._listening = working
        return signals

    def _unheard_ms(self) -> int | None:
        """None unless it is surely the same boot: a clock may start again where it stopped."""
        heard, clock = self._heard, self._clock
        wall, mono = clock.wall() - heard.wall, clock.mono() - heard.mono
        clocks_agree = mono >= 0 and abs(wall - mono) < CLOCKS_APART_SECONDS_MAX
        return round(mono * 1000) if clocks_agree and heard.boot in ("", clock.boot) else None
