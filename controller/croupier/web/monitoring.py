"""`/healthz` and `/metrics`. Both read only what has been published, so they can leak nothing."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

from aiohttp import web
from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector

from croupier.messages import Message
from croupier.web.hub import Hub
from croupier_core.public.types import Phase
from croupier_core.state import Status

STALLED_SECONDS = 3
Family = type[CounterMetricFamily] | type[GaugeMetricFamily]


class Monitor(Collector):
    """Also a transport, to count results."""

    def __init__(self, table: str, hub: Hub) -> None:
        self._table = table
        self._hub = hub
        self._results: Counter[str] = Counter()
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def send(self, live: Sequence[Message], stored: Sequence[Message]) -> None:
        for message in stored:
            if message.topic == "result":
                self._results[json.loads(message.payload)["status"]] += 1

    async def health(self, _: web.Request) -> web.Response:
        """Fails only when the table cannot deal at all: it plays on without broker or camera."""
        devices = self._devices()
        if self._hub.seconds_since_heartbeat() > STALLED_SECONDS:
            state = "stalled"
        elif devices.get("journal") != "ok":
            state = "journal-down"
        else:
            state = "ok" if set(devices.values()) == {"ok"} else "degraded"
        answer = {"table": self._table, "state": state, "devices": devices}
        return web.json_response(answer, status=200 if state in ("ok", "degraded") else 503)

    async def metrics(self, _: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=generate_latest(self._registry), headers=headers)

    def collect(self) -> Iterator[Metric]:
        state = self._latest("state")
        counter, gauge = CounterMetricFamily, GaugeMetricFamily
        results = {status: self._results[status] for status in get_args(Status)}
        phases = {phase: phase == state.get("phase") for phase in get_args(Phase)}
        devices = {name: health == "ok" for name, health in self._devices().items()}
        yield self._each(counter, "results", "Results since the start", "status", results)
        yield self._each(gauge, "phase", "1 for the table's phase", "phase", phases)
        yield self._each(gauge, "device_ok", "1 for a healthy device", "device", devices)
        yield self._one(counter, "events", "Public events in the journal", state.get("seq", 0))
        yield self._one(gauge, "alerts", "Unacknowledged alerts", len(state.get("alerts", ())))
        yield self._one(gauge, "pages", "Open web pages", len(self._hub.pages))
        silence = self._hub.seconds_since_heartbeat()
        yield self._one(gauge, "heartbeat_age_seconds", "Time since the last heartbeat", silence)

    def _one(self, family: Family, name: str, meaning: str, value: float) -> Metric:
        metric = family(f"croupier_{name}", meaning, labels=["table"])
        metric.add_metric([self._table], value)
        return metric

    def _each(
        self, family: Family, name: str, meaning: str, label: str, values: Mapping[str, float]
    ) -> Metric:
        metric = family(f"croupier_{name}", meaning, labels=["table", label])
        for key, value in values.items():
            metric.add_metric([self._table, key], value)
        return metric

    def _devices(self) -> dict[str, str]:
        devices = self._latest("status").get("devices", {})
        return {name: device["state"] for name, device in devices.items()}

    def _latest(self, topic: str) -> dict[str, Any]:
        message = self._hub.retained.get(topic)
        return json.loads(message.payload) if message else {}
