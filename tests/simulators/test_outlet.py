import time
from contextlib import closing

import pytest
import serial

from croupier_drivers.connection import connect
from croupier_sim.network.serial_ports import PtyOutlet, SocketOutlet
from tests.drivers.helpers import wait_for

pytestmark = pytest.mark.parametrize("kind", [SocketOutlet, PtyOutlet])


def host_of(outlet):
    host = serial.serial_for_url(outlet.port, timeout=20)
    assert outlet.wait_connected()
    return host


def test_every_byte_value_passes_unchanged_after_replugging(kind):
    with kind() as outlet:
        outlet.unplug()
        with pytest.raises(serial.SerialException):
            host_of(outlet)
        outlet.plug()
        with host_of(outlet) as host:
            outlet.write(bytes(range(256)))
            assert host.read(256) == bytes(range(256))
            assert not outlet.host_transmitted
            host.write(b"?")
            wait_for(lambda: outlet.host_transmitted)
        wait_for(lambda: not outlet.connected)


def test_bytes_with_nobody_listening_are_lost(kind):
    with kind() as outlet:
        assert not outlet.wait_connected(0)
        outlet.write(b"lost")
        # Unlike pyserial's own opening, this keeps whatever is waiting.
        with closing(connect(outlet.port, 9600)) as host:
            assert outlet.wait_connected()
            outlet.write(b"\x05")
            assert next(filter(None, iter(host.read, None))) == b"\x05"


def test_pacing_is_never_faster_than_the_line(kind):
    with kind(baudrate=4800) as outlet:
        start = time.monotonic()
        outlet.write(bytes(24))
        assert time.monotonic() - start >= 0.0499
