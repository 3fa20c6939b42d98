"""The broker of a simulated table, and the relay in front of or behind it.

An embedded broker is part of the controller, so the relay sits between it and the subscribers.
With any other, it sits between the controller and the broker.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from croupier_sim.common.options import Options
from croupier_sim.network.brokers import Address, BrokerProcess
from croupier_sim.network.ports import HOST, free_port
from croupier_sim.network.relay import Fault, Relay
from croupier_sim.processes.children import Reaper


class Network:
    def __init__(self, options: Options, folder: Path, reaper: Reaper) -> None:
        self._embedded = options.broker == "embedded"
        self._passwords = options.embedded_passwords or options.passwords
        self._process: BrokerProcess | None = None
        self._broker: Address | None = None
        self.up = True
        if "://" in options.broker:
            ca_file = options.settings.get("mqtt", {}).get("ca_file")
            self._broker = replace(Address.parse(options.broker), ca_file=ca_file and str(ca_file))
        elif not self._embedded:
            self._process = BrokerProcess(options.broker, folder, reaper)
            self._broker = self._process.address
            self._process.start()
        encrypted = self._broker is not None and self._broker.tls
        self._relay = Relay(self._broker) if options.relay and not encrypted else None

    @property
    def settings(self) -> dict[str, Any]:
        """The controller's [mqtt]."""
        if self._embedded or self._broker is None:
            return {"embedded_port": free_port()}
        relayed = {"url": Address(HOST, self._relay.port).url} if self._relay else {}
        return self.twin_settings | relayed

    @property
    def twin_settings(self) -> dict[str, Any]:
        """The [mqtt] of a controller that goes straight to the outside broker."""
        broker = self._broker
        assert broker
        given = {"url": broker.url, "username": broker.username, "password": broker.password}
        return {key: value for key, value in given.items() if value}

    def address(self, client: str | None = None) -> Address:
        """Where clients connect, with this one's credentials."""
        broker = Address(HOST, self._relay.port) if self._embedded and self._relay else self._broker
        if broker is None:
            raise ValueError("An embedded broker has no address until its controller has started.")
        if client is not None and client in self._passwords:
            return replace(broker, username=client, password=self._passwords[client])
        return broker

    def controller_started(self, mqtt_url: str) -> None:
        if self._embedded:
            self._broker = Address.parse(mqtt_url)
            if self._relay:
                self._relay.upstream = self._broker

    def stop(self) -> None:
        if self._process:
            self._process.kill()
        else:
            self._needed_relay().cut()
        self.up = False

    def start(self) -> None:
        if self._process:
            self._process.start()
        else:
            self._needed_relay().mend()
        self.up = True

    @contextmanager
    def partitioned(self) -> Iterator[None]:
        """Meanwhile an outside broker serves everybody but the controller."""
        relay = self._needed_relay()
        relay.cut()
        try:
            yield
        finally:
            if self.up or self._process:
                relay.mend()

    def arm(self, fault: Fault, topic: str, count: int) -> None:
        self._needed_relay().arm(fault, topic, count)

    def close(self) -> None:
        if self._relay:
            self._relay.close()
        if self._process:
            self._process.kill()

    def _needed_relay(self) -> Relay:
        if self._relay is None:
            raise ValueError("That fault needs the relay, which is off or would have to read TLS.")
        return self._relay
