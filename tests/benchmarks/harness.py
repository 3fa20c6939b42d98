"""Real controllers, a real Mosquitto and many MQTT clients, with little cost of their own."""

import itertools
import json
import os
import resource
import selectors
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import paho.mqtt.client as paho

from croupier_sim.network.serial_ports import PseudoTerminal
from croupier_sim.rules.tableau import Coup, burn_count
from croupier_sim.shoes import make_shoe
from croupier_sim.shoes.stack import Stack

CROUPIER = [sys.executable, "-m", "croupier"]
LOOPBACK_CONF = Path(__file__).parents[2] / "config/mosquitto/loopback.conf"


class Bench(ExitStack):
    """Owns a folder, a broker, and every process and client started through it."""

    def __enter__(self):
        super().__enter__()
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.selector = selectors.DefaultSelector()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        conf = self.folder / "mosquitto.conf"
        conf.write_text(LOOPBACK_CONF.read_text().replace("1883", str(self.port)))
        self.spawn([shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin"), "-c", conf])
        self.until(self._broker_listens)
        return self

    def _broker_listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def spawn(self, command, stdout=subprocess.DEVNULL):
        process = subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL, text=True)
        self.callback(process.wait)
        self.callback(process.terminate)
        return process

    def client(self, topics, heard):
        """`heard(topic, payload)` is called from `until`."""
        client, subscribed = paho.Client(paho.CallbackAPIVersion.VERSION2), []
        client.on_message = lambda _c, _u, message: heard(message.topic, message.payload)
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.connect("127.0.0.1", self.port, keepalive=3600)
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.callback(client.socket().close)
        self.selector.register(client.socket(), selectors.EVENT_READ, client)
        client.subscribe([(topic, 1) for topic in topics])
        self.until(lambda: subscribed)
        return client

    def until(self, done, seconds=120):
        deadline = time.monotonic() + seconds
        while not done():
            assert time.monotonic() < deadline, "the benchmark is stuck"
            for key, _ in self.selector.select(0.001):
                key.data.loop_read()
                if key.data.want_write():
                    key.data.loop_write()

    def pause(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() >= end, seconds + 60)


class Table:
    """A controller with an Angel Eye on a pty. Each frame is sent once: repeats cost nothing."""

    def __init__(self, bench, name, table="", more=""):
        self.bench, self.name, self.prefix = bench, name, f"croupier/v1/{name}/"
        self.line = bench.enter_context(PseudoTerminal())
        self.file = bench.folder / f"{name}.toml"
        self.file.write_text(
            f'[table]\nid = "{name}"\n{table}\n[shoe]\nprotocol = "angel-eye"\n'
            f'port = "{self.line.port}"\n[mqtt]\nurl = "mqtt://127.0.0.1:{bench.port}"\n'
            f'[web]\nlisten = "127.0.0.1:0"\n{more}'
        )
        self.shoe = make_shoe("angel-eye", self._write, faces_at_draw=True)
        self.latest, self.heard_at = {}, {}
        self._seeds = itertools.count()
        self._frame, self._stack, self._ids = b"", None, 0
        topics = ("state", "status", "result", "client/console")
        self.client = bench.client([self.prefix + topic for topic in topics], self._heard)

    def start(self):
        self.latest.clear()
        self.process = self.bench.spawn([*CROUPIER, "run", self.file])
        return self

    def wait_until_ready(self):
        self.bench.until(self._ready)
        return self

    def _ready(self):
        devices = self.latest.get("status", {}).get("devices")
        return devices and all(device["state"] == "ok" for device in devices.values())

    def _heard(self, topic, payload):
        topic = topic.removeprefix(self.prefix)
        self.heard_at[topic] = time.perf_counter()
        self.latest[topic] = json.loads(payload)
        self.on_heard(topic, self.latest[topic])

    def on_heard(self, topic, message):
        pass

    def _write(self, frame):
        if frame != self._frame:
            self._frame, self.written_at = frame, time.perf_counter()
            self.line.write(frame)

    @property
    def cards_shown(self):
        return sum(len(hand["cards"]) for hand in self.latest["state"]["hands"].values())

    def command(self, kind, by="console", **fields):
        self._ids += 1
        payload = json.dumps({"id": str(self._ids), "type": kind, **fields})
        self.client.publish(f"{self.prefix}command/{by}", payload, qos=1)

    def next_coup(self):
        """Burns a new shoe if one is due, and gives the next coup's draws."""
        if self._stack is None or self._stack.past_cut_card:
            self._stack = stack = Stack(next(self._seeds))
            left = burn_count(first := stack.draw())
            self.shoe.burn(first, first=True, left=left)
            for remaining in reversed(range(left)):
                self.shoe.burn(stack.draw(), left=remaining)
        coup = Coup()
        while position := coup.next_position:
            coup = coup.with_card(self._stack.draw(), position[0])
        return coup.draws


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def ms(seconds):
    return f"{seconds * 1000:.2f} ms"
