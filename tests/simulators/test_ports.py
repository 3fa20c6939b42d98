import socket
import subprocess
import sys

from croupier_sim.network import ports

RIVAL = """
import sys
from croupier_sim.network import ports
ports._PORTS, ports._TRIES = [int(sys.argv[1])], 1
ports.free_port()
"""


def test_a_port_is_its_takers_alone_before_anything_listens_on_it():
    port = ports.free_port()
    rival = subprocess.run([sys.executable, "-c", RIVAL, str(port)], capture_output=True, text=True)
    assert "No port" in rival.stderr
    socket.create_server((ports.HOST, port)).close()
