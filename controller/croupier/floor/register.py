"""What a floor has been given. It outlasts any folder that is moved to a table's computer."""

import base64
import os
from itertools import count
from pathlib import Path

from pydantic import BaseModel, Field

from croupier.errors import UserError
from croupier.floor.hosts import LOOPBACK, with_port
from croupier.passwords import new_password
from croupier.setup.table_id import new_id

OFFICE, DISPLAY = "office", "display"
TABLES_MAX = 5000
PORT_MAX = 65535
# A simulated shoe listens this far above its table's pages.
SHOE_PORTS_FROM = 2000


class Layout(BaseModel):
    """What a new table is like."""

    game: str = "punto-banco"
    seats: int = 7
    protocol: str | None = None
    shoe_port: str | None = None
    first_port: int = 8443
    hosts: str | None = None  # with {n} for the table's number


class Table(BaseModel):
    name: str
    id: str
    host: str
    port: int
    game: str
    protocol: str
    shoe_port: str | None
    seats: list[str]
    passwords: dict[str, str] = Field({}, repr=False)

    @property
    def folder(self) -> str:
        return f"tables/{self.name}"

    @property
    def controller(self) -> str:
        return f"{self.id}-controller"

    @property
    def dealer(self) -> str:
        return f"{self.id}-dealer"

    @property
    def url(self) -> str:
        return f"https://{with_port(self.host, self.port)}"


class Register(BaseModel):
    folder: str = ""  # as some of its files name it, with its owner
    owner: str = ""
    timezone: str
    simulated: bool = False
    host: str = LOOPBACK
    broker_port: int = 8883
    office_port: int = 8090
    layout: Layout = Layout()
    authority: str = ""  # its certificate
    tables: list[Table] = []
    finished: int = 0  # how many of the tables; an interrupted run leaves others
    passwords: dict[str, str] = Field(
        default_factory=lambda: {user: new_password() for user in (OFFICE, DISPLAY)}, repr=False
    )
    alarms_secret: str = Field(
        default_factory=lambda: f"whsec_{base64.b64encode(os.urandom(32)).decode()}", repr=False
    )
    unshown_pins: dict[str, str] = Field({}, repr=False)

    @property
    def broker_url(self) -> str:
        return f"mqtts://{with_port(self.host, self.broker_port)}"

    @property
    def office_url(self) -> str:
        return f"https://{with_port(self.host, self.office_port)}"

    @property
    def unfinished(self) -> list[Table]:
        return self.tables[self.finished :]

    def has_user(self, user: str) -> bool:
        return user in self.passwords or any(user in table.passwords for table in self.tables)

    def table(self, name: str) -> Table:
        """By its folder's name, or by its id."""
        for table in self.tables:
            if name.strip().lower() in (table.name, table.id):
                return table
        raise UserError(f"The floor has no table {name[:70]}. It has t1 to t{len(self.tables)}.")

    def add_tables(self, hosts: list[str]) -> list[Table]:
        """One at each of these hosts, as `layout` has it."""
        if len(self.tables) + len(hosts) > TABLES_MAX:
            raise UserError(f"A floor has at most {TABLES_MAX:,} tables. Make another.")
        taken = {(self.host, self.broker_port), (self.host, self.office_port)}
        taken |= {(table.host, table.port) for table in self.tables}
        added = []
        for number, host in enumerate(hosts, len(self.tables) + 1):
            port = next(p for p in count(self.layout.first_port) if (host, p) not in taken)
            taken.add((host, port))
            added.append(self._new_table(f"t{number}", host, port))
        self.tables += added
        return added

    def _new_table(self, name: str, host: str, port: int) -> Table:
        layout, table_id = self.layout, new_id(Path(name))
        if port + self.simulated * SHOE_PORTS_FROM > PORT_MAX:
            raise UserError(f"There is no port left for {name}. Give a lower --table-port.")
        protocol, shoe_port = layout.protocol or "manual", layout.shoe_port
        if self.simulated:
            protocol = "angel-eye" if layout.game == "punto-banco" else "bee-tek"
            shoe_port = f"socket://{LOOPBACK}:{port + SHOE_PORTS_FROM}"
        seats = [f"{table_id}-seat-{number}" for number in range(1, layout.seats + 1)]
        table = Table(
            name=name, id=table_id, host=host, port=port,
            game=layout.game, protocol=protocol, shoe_port=shoe_port, seats=seats,
        )  # fmt: skip
        table.passwords = {u: new_password() for u in (table.controller, table.dealer, *seats)}
        return table
