import re
import socket
from contextlib import suppress
from types import SimpleNamespace

from croupier.floor.placing import SHOE_PORTS_FROM
from croupier.settings import load_settings
from croupier_sim.network.ports import HOST, free_port
from croupier_sim.processes.children import Child
from tests.audit.helpers import croupier
from tests.end_to_end.floor import until
from tests.programs import program
from tests.simulators.helpers import json_lines


def succeeds(*arguments):
    ran = croupier(*arguments)
    assert (ran.code, ran.err) == (0, ""), ran
    return ran.out


def report_so_far(floor_file, by="table"):
    """The day's rows. An office that is still reading a table says so, which is no failure."""
    ran = croupier("office", "report", floor_file, "--json", "--by", by)
    assert ran.code == 0, ran
    assert all(line.startswith("The report lacks any play") for line in ran.err.splitlines()), ran
    return json_lines(ran.out)


def init(folder, *options):
    return succeeds("floor", "init", folder, *options)


def pins(said):
    return dict(re.findall(r"(?m)^  (Manager|Supervisor) +(\d+)$", said))


def table(floor, name="t1"):
    return load_settings(floor / "tables" / name / "table.toml")


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def free_ports_options(tables):
    """So that two runs of the tests can share a computer."""
    while True:
        with suppress(OSError):
            first = free_port()
            for port in range(first, first + tables):
                for wanted in (port, port + SHOE_PORTS_FROM):
                    socket.create_server((HOST, wanted)).close()
            ports = {"broker": free_port(), "office": free_port(), "table": first}
            return [word for name, port in ports.items() for word in (f"--{name}-port", str(port))]


def start_mosquitto(folder, reaper, *launcher):
    command = [*launcher, program("mosquitto"), "-c", folder / "broker/mosquitto.conf"]
    child, port = Child(command, log := folder / ".log", reaper), table(folder).mqtt.brokers[0].port

    def listening():
        assert child.running, log.read_text()
        with suppress(OSError), socket.create_connection((HOST, port)):
            return True

    until(listening, "Mosquitto")
    return SimpleNamespace(folder=folder, child=child, ports=[port], ca_file=folder / "ca.crt")


def password_of(broker, user):
    return next(broker.folder.glob(f"**/passwords/{user}")).read_text().strip()
