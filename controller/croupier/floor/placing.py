"""Gives each new table its names, and ports and a shoe that are nobody else's."""

from collections import defaultdict
from pathlib import Path

from croupier.errors import UserError
from croupier.floor.hosts import LOOPBACK
from croupier.floor.register import Register, Table
from croupier.passwords import new_password
from croupier.settings.sections import KEYBOARD
from croupier.settings.values import is_loopback
from croupier.setup.table_id import new_id

NUMBER = "{n}"
TABLES_MAX = 5000
PORT_MAX = 65535
# A simulated shoe listens this far above its table's pages.
SHOE_PORTS_FROM = 2000


def add_tables(floor: Register, hosts: list[str]) -> None:
    """One at each of these hosts, as the floor's `layout` has it."""
    if len(floor.tables) + len(hosts) > TABLES_MAX:
        raise UserError(f"A floor has at most {TABLES_MAX:,} tables. Make another.")
    ports = _Ports(floor)
    readers = {shoe: table for table in floor.tables if (shoe := _shoe_of(floor, table))}
    for number, host in enumerate(hosts, len(floor.tables) + 1):
        table = _new_table(floor, number, host, ports.take(host))
        if (shoe := _shoe_of(floor, table)) and readers.setdefault(shoe, table) is not table:
            raise UserError(
                f"{readers[shoe].name} and {table.name} would read the same shoe. Give each "
                f"table a --port of its own, or one with {NUMBER} for the table's number."
            )
        floor.tables.append(table)


class _Ports:
    """A table on loopback may be on any of the computers, so its port is its alone."""

    def __init__(self, floor: Register) -> None:
        self._floor = floor
        self._offsets = (0, SHOE_PORTS_FROM) if floor.simulated else (0,)
        self._hosts: defaultdict[int, set[str]] = defaultdict(set)
        self._next: dict[str, int] = {}
        for port in (floor.broker_port, floor.office_port):
            self._hosts[port].add(self._computer(floor.host))
        for table in floor.tables:
            self._reserve(self._computer(table.host), table.port)

    def take(self, host: str) -> int:
        computer = self._computer(host)
        first = self._next.get(computer, self._floor.layout.first_port)
        for port in range(first, PORT_MAX + 1 - self._offsets[-1]):
            if all(self._is_free(computer, port + offset) for offset in self._offsets):
                self._reserve(computer, port)
                self._next[computer] = port + 1
                return port
        raise UserError("There is no port left for so many tables. Give a lower --table-port.")

    def _computer(self, host: str) -> str:
        return LOOPBACK if self._floor.simulated or is_loopback(host) else host

    def _is_free(self, computer: str, port: int) -> bool:
        hosts = self._hosts[port]
        return not (hosts if computer == LOOPBACK else hosts & {computer, LOOPBACK})

    def _reserve(self, computer: str, port: int) -> None:
        for offset in self._offsets:
            self._hosts[port + offset].add(computer)


def _shoe_of(floor: Register, table: Table) -> tuple[str, str] | None:
    """The same for two tables only if they would surely read one shoe."""
    port = table.shoe_port
    if not port or port == KEYBOARD:
        return None
    _, is_url, address = port.lower().partition("://")
    if is_url and not is_loopback(address.rpartition(":")[0].strip("[]")):
        return "the network", address
    if not is_loopback(table.host):
        return table.host, port
    return (LOOPBACK, port) if is_loopback(floor.host) else None


def _new_table(floor: Register, number: int, host: str, port: int) -> Table:
    layout, table_id = floor.layout, new_id(Path(name := f"t{number}"))
    protocol = layout.protocol or "manual"
    shoe_port = layout.shoe_port and layout.shoe_port.replace(NUMBER, str(number))
    if floor.simulated:
        protocol = "angel-eye" if layout.game == "punto-banco" else "bee-tek"
        shoe_port = f"socket://{LOOPBACK}:{port + SHOE_PORTS_FROM}"
    seats = [f"{table_id}-seat-{seat}" for seat in range(1, layout.seats + 1)]
    table = Table(
        name=name, id=table_id, host=host, port=port,
        game=layout.game, protocol=protocol, shoe_port=shoe_port, seats=seats,
    )  # fmt: skip
    table.passwords = {user: new_password() for user in (table.controller, table.dealer, *seats)}
    return table
