"""A serial port of this computer."""

import os
import select
import sys
from contextlib import ExitStack, suppress

import serial

from croupier_core.phrases import phrase
from croupier_drivers.connection.base import READ_SECONDS, PortError
from croupier_drivers.connection.exclusive import held_alone, program_holding
from croupier_drivers.ports import is_shared_name

READ_BYTES = 4096


class _UnflushedSerial(serial.Serial):
    def _reset_input_buffer(self) -> None:
        """Opening calls this, and would throw away a card."""


class Device:
    def __init__(self, port: str, baudrate: int) -> None:
        self._port = port
        if is_shared_name(port):
            raise PortError(phrase("port-ambiguous", port=port))
        if program := program_holding(port):
            raise PortError(phrase("port-taken", port=port, program=program))
        with ExitStack() as opening:
            self._serial = _UnflushedSerial(port, baudrate, timeout=READ_SECONDS, exclusive=True)
            opening.enter_context(self._serial)
            if os.name == "posix":
                opening.enter_context(held_alone(self._serial.fileno()))
            self._open = opening.pop_all()
        if sys.platform == "linux":
            # USB adapters otherwise hold bytes for up to 16 ms. Not every port has the setting.
            with suppress(ValueError):
                self._serial.set_low_latency_mode(True)

    def read(self) -> bytes:
        try:
            if os.name != "posix":
                return self._serial.read(self._serial.in_waiting or 1)
            # pyserial would need four system calls, and two reads, for a frame that comes whole.
            port = self._serial.fileno()
            if not select.select([port], [], [], READ_SECONDS)[0]:
                return b""
            if data := os.read(port, READ_BYTES):
                return data
        except BlockingIOError:
            return b""
        except OSError:
            pass
        raise PortError(phrase("port-unplugged", port=self._port))

    def close(self) -> None:
        with suppress(OSError):
            self._open.close()
