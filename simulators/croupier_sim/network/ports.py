"""Ports for things that are stopped and started again."""

import random
import socket
from collections import deque

HOST = "127.0.0.1"
# Below the range that systems lend to outgoing connections, one of which could otherwise take a
# port while its owner is down, and above 10080, which browsers refuse.
_PORTS = range(10_100, 32_000)
_TRIES = 200
_CLAIMS_MAX = 64
_claims: deque[socket.socket] = deque()


def free_port() -> int:
    """A TCP port that no other simulated table will be given, even before it is listened on."""
    for port in random.SystemRandom().sample(_PORTS, _TRIES):
        # The UDP port of the same number serves as a lock between processes.
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind((HOST, port))
            socket.create_server((HOST, port)).close()
        except OSError:
            claim.close()
            continue
        _claims.append(claim)
        if len(_claims) > _CLAIMS_MAX:
            _claims.popleft().close()
        return port
    raise OSError(f"No port from {_PORTS[0]} to {_PORTS[-1]} is free on {HOST}.")
