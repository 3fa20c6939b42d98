"""Ports for things that are stopped and started again."""

import random
import socket

HOST = "127.0.0.1"
# Below the range that systems lend to outgoing connections, one of which could otherwise take a
# port while its owner is down.
_PORTS = range(10_000, 32_000)
_TRIES = 200


def free_port() -> int:
    for port in random.SystemRandom().sample(_PORTS, _TRIES):
        try:
            socket.create_server((HOST, port)).close()
        except OSError:
            continue
        return port
    raise OSError(f"No port from {_PORTS[0]} to {_PORTS[-1]} is free on {HOST}.")
