import time
from contextlib import closing

import pytest
import serial

from croupier_drivers.connection import connect
from croupier_sim.network.serial_ports import PseudoTerminal, SerialServer
from tests.drivers.helpers import wait_for

pytestmark = pytest.mark.parametrize("kind", [SerialServer, PseudoTerminal])


def host_of(far_end):
    host = serial.serial_for_url(far_end.port, timeout=20)
    assert far_end.wait_connected()
    return host


def test_every_byte_value_passes_unchanged_after_replugging(kind):
    with kind() as far_end:
        far_end.unplug()
        with pytest.raises(serial.SerialException):
            host_of(far_end)
        far_end.plug()
        with host_of(far_end) as host:
            far_end.write(bytes(range(256)))
            assert host.read(256) == bytes(range(256))
            assert not far_end.host_transmitted
            host.write(b"?")
            wait_for(lambda: far_end.host_transmitted)
        wait_for(lambda: not far_end.connected)


def test_bytes_with_nobody_listening_are_lost(kind):
    with kind() as far_end:
        assert not far_end.wait_connected(0)
        far_end.write(b"lost")
        # Unlike pyserial's own opening, this keeps whatever is waiting.
        with closing(connect(far_end.port, 9600)) as host:
            assert far_end.wait_connected()
            far_end.write(b"\x05")
            assert next(filter(None, iter(host.read, None))) == b"\x05"


def test_pacing_is_never_faster_than_the_line(kind):
    with kind(baudrate=4800) as far_end:
        start = time.monotonic()
        far_end.write(bytes(24))
        assert time.monotonic() - start >= 0.0499
