"""Real brokers on loopback, run from the shipped files, and the clients of a floor."""

import itertools
import json
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import paho.mqtt.client as paho

from croupier_sim import SimTable
from croupier_sim.network.ports import free_port
from croupier_sim.processes.children import Child, Reaper
from tests.programs import nats_server, program

ROOT = Path(__file__).resolve().parents[2]
HOST = "127.0.0.1"
USERS = re.findall(r"user: ([\w-]+)", (ROOT / "config/nats/users.conf").read_text())


def password(user):
    return f"secret-of-{user}"


def until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}."
        time.sleep(0.02)
    return found


def free_ports(count):
    return [free_port() for _ in range(count)]


def make_certificates(folder):
    """With the commands that the manual gives."""
    script = (ROOT / "docs/brokers.md").read_text().split("```sh\nNAMES=")[1].split("```")[0]
    script = f"NAMES=IP:{HOST}\n" + script.partition("\n")[2]
    subprocess.run(["sh", "-ec", script], cwd=folder, check=True, capture_output=True)
    return folder / "ca.crt"


def install(shipped, folder, changes):
    """Copies a shipped file. Only its paths and addresses are changed."""
    text = (ROOT / "config" / shipped).read_text()
    for old, new in changes.items():
        assert old in text, f"{shipped} no longer has {old}"
        text = text.replace(old, str(new))
    copy = folder / Path(shipped).name
    copy.write_text(text)
    return copy


class Broker:
    """A context manager. `ports` has each node's."""

    def __enter__(self):
        # Not under pytest's private folder: Mosquitto gives up root before it reads its files.
        self.folder = Path(tempfile.mkdtemp(prefix="croupier-broker-"))
        self.reaper = Reaper(scratch=self.folder)
        self._nodes = {}
        with ExitStack() as failing:
            failing.push(self)
            self.ca_file = make_certificates(self.folder)
            self._commands = self._configure()
            for path in (self.folder, *self.folder.iterdir()):
                path.chmod(0o755)
            self.start(*range(len(self.ports)))
            failing.pop_all()
        return self

    def __exit__(self, *_):
        for node in list(self._nodes):
            self.kill(node)
        self.reaper.close()

    @property
    def urls(self):
        return [f"mqtts://{HOST}:{port}" for port in self.ports]

    def start(self, *nodes):
        for node in nodes:
            log = self.folder / f"node-{node}.log"
            self._nodes[node] = Child(self._commands[node], log, self.reaper)
        for node in nodes:
            until(lambda node=node: self._admits(node), f"node {node} of the broker")

    def kill(self, node):
        self._nodes.pop(node).kill()

    def _admits(self, node):
        assert self._nodes[node].running, (self.folder / f"node-{node}.log").read_text()
        with suppress(OSError), Probe(self, "display", node, patience=1):
            return True
        return False


class Mosquitto(Broker):
    def _configure(self):
        folder, self.ports = self.folder, free_ports(1)
        (folder / "passwords").write_text("".join(f"{u}:{password(u)}\n" for u in USERS))
        subprocess.run([program("mosquitto_passwd"), "-U", folder / "passwords"], check=True)
        install("mosquitto/floor.acl", folder, {})
        changes = {"/etc/mosquitto/certs": folder, "/etc/mosquitto": folder}
        changes = {"listener 8883": f"listener {self.ports[0]} {HOST}", **changes}
        return [[program("mosquitto"), "-c", install("mosquitto/floor.conf", folder, changes)]]


class Nats(Broker):
    def _configure(self):
        ports, commands = free_ports(9), []
        self.ports, routes, unused = ports[:3], ports[3:6], ports[6:]
        secrets = "".join(f'{u.upper().replace("-", "_")}: "{password(u)}"\n' for u in USERS)
        for node in range(3):
            home = self.folder / f"node-{node}"
            home.mkdir()
            (home / "passwords.conf").write_text(secrets)
            changes = {
                "127.0.0.1:4222": f"{HOST}:{unused[node]}",
                "0.0.0.0:8883": f"{HOST}:{self.ports[node]}",
                "0.0.0.0:6222": f"{HOST}:{routes[node]}",
                **{f"nats-{n + 1}.example:6222": f"{HOST}:{routes[n]}" for n in range(3)},
                "/var/lib/nats": home,
                "/etc/nats": self.folder,
            }
            install("nats/floor.conf", home, changes)
            install("nats/users.conf", home, {})
            own = install(f"nats/node-{node + 1}.conf", home, {})
            commands.append([nats_server(), "-c", own])
        return commands


class Probe:
    """A bare client, which may ask for any topic. `heard` has each topic and its payload."""

    def __init__(self, broker, user, node=0, *, secret=None, will=None, patience=30, session=None):
        self.heard, self._answers, self._patience = [], [], patience
        name = session or uuid.uuid4().hex[:20]
        client = self._paho = paho.Client(paho.CallbackAPIVersion.VERSION2, name, not session)
        client.on_connect = lambda _c, _u, _f, code, _p: self._answers.append(code)
        client.on_subscribe = lambda _c, _u, _m, codes, _p: self._answers.extend(codes)
        client.on_message = lambda _c, _u, m: self.heard.append((m.topic, m.payload.decode()))
        client.tls_set(str(broker.ca_file))
        if user:
            client.username_pw_set(user, secret or password(user))
        if will:
            client.will_set(*will, qos=1, retain=True)
        client.connect(HOST, broker.ports[node])
        if (code := self._answer()).is_failure:
            raise PermissionError(str(code))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._paho.disconnect()

    def subscribe(self, *topics, qos=0):
        """Gives those that were granted."""
        granted = []
        for topic in topics:
            self._paho.subscribe(topic, qos)
            if not self._answer().is_failure:
                granted.append(topic)
        return granted

    def publish(self, topic, body, *, retain=False):
        sent = self._paho.publish(topic, json.dumps(body), 1, retain)
        self.wait(sent.is_published)

    def vanish(self):
        self._paho.socket().shutdown(socket.SHUT_RDWR)

    def wait(self, condition):
        deadline = time.monotonic() + self._patience
        while not (found := condition()):
            if self._paho.loop(0.05) and not condition():
                raise ConnectionError("The broker hung up.")
            if time.monotonic() > deadline:
                self._paho.disconnect()
                raise TimeoutError(f"It heard only {str(self.heard)[-1000:]}")
        return found

    def ask(self, table, name, **command):
        """Sends a command as `name`, and gives the reply."""
        command = {"id": uuid.uuid4().hex, "type": "snapshot", **command}
        self.subscribe(own := f"croupier/v1/{table}/client/{name}")
        self.publish(f"croupier/v1/{table}/command/{name}", command)
        replies = self.wait(lambda: [p for t, p in self.heard if t == own and command["id"] in p])
        return json.loads(replies[0])

    def _answer(self):
        return self.wait(lambda: self._answers).pop()


class FloorTable(SimTable):
    """A simulated table whose clients have floor-wide names, and move from node to node."""

    def __init__(self, broker, table, *, first_node=0, mqtt=(), **options):
        self._ports = broker.ports[first_node:] + broker.ports[:first_node]
        user = f"{table}-controller"
        settings = {
            "table": {"betting_seconds": 3600},
            "mqtt": {
                "url": [f"mqtts://{HOST}:{port}" for port in self._ports],
                "username": user,
                "password": password(user),
                "ca_file": broker.ca_file,
                **dict(mqtt),
            },
            "clients": {
                "dealers": [f"{table}-dealer"],
                "terminals": [f"{table}-seat-1", f"{table}-seat-2"],
            },
        }
        super().__init__(
            table_id=table,
            broker=broker.urls[first_node],
            passwords={user: password(user) for user in USERS},
            settings=settings,
            **{"betting": "terminals", "timeout": 60, **options},
        )

    def _connect(self, kind, name):
        user = name if name in USERS else f"{self.options.table_id}-{name}"
        ports = itertools.cycle(self._ports)

        class Roaming(kind):
            def _greet(self, refused, _reason):
                self._paho.on_pre_connect = lambda own, _: setattr(own, "_port", next(ports))
                if not refused:
                    self._paho.subscribe([(self._prefix + topic, 0) for topic in self._topics])

        return super()._connect(Roaming, user)


class Example:
    """The example terminal's wallet, as somebody would read it from outside."""

    PROGRAM = ROOT / "examples/terminal.py"
    DEPOSIT = 100_000

    def __init__(self, folder, table, name):
        self.wallet, self.log = folder / f"{name}.db", folder / f"{name}.log"
        self.arguments = [self.PROGRAM, "--table", table, "--name", name, "--wallet", self.wallet]

    @contextmanager
    def running(self, *more, launcher=(), secret=""):
        command = [sys.executable, *launcher, *self.arguments, *more]
        with closing(Reaper()) as reaper:
            child = Child(["env", f"MQTT_PASSWORD={secret}", *command], self.log, reaper)
            try:
                yield self
            finally:
                child.kill()
                print(self.log.read_text()[-1500:])
        assert "Traceback" not in self.log.read_text()

    def rows(self, query, *values):
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(self.wallet)) as db:
            return db.execute(query, values).fetchall()
        return []

    def wait_bet(self, table, coup, state="accepted"):
        query = "SELECT 1 FROM bets WHERE journal = ? AND coup = ? AND state = ?"
        journal = table.state["journal"]
        until(lambda: self.rows(query, journal, coup, state), f"coup {coup}'s bet to be {state}")

    def wait_net(self, net):
        expected = [(self.DEPOSIT + net,)]
        until(lambda: self.rows("SELECT * FROM wallet") == expected, f"a balance of {expected}")
