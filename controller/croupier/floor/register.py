"""What a floor has been given. It outlasts any folder that is moved to a table's computer."""

import base64
import os

from pydantic import BaseModel, Field

from croupier.errors import UserError
from croupier.floor.hosts import LOOPBACK, with_port
from croupier.passwords import new_password

OFFICE, DISPLAY = "office", "display"


class Layout(BaseModel):
    """What a new table is like. In `shoe_port` and `hosts`, {n} stands for its number."""

    game: str = "punto-banco"
    seats: int = 7
    protocol: str | None = None
    shoe_port: str | None = None
    first_port: int = 8443
    hosts: str | None = None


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

    def table_of(self, user: str) -> Table | None:
        return next((table for table in self.tables if user.startswith(f"{table.id}-")), None)

    def table(self, name: str) -> Table:
        """By its folder's name, or by its id."""
        for table in self.tables:
            if name.strip().lower() in (table.name, table.id):
                return table
        raise UserError(f"The floor has no table {name[:70]}. It has t1 to t{len(self.tables)}.")
