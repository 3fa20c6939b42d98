"""The commented floor file and table files of a new floor."""

import json
import re
from pathlib import Path

from croupier.errors import UserError
from croupier.floor.hosts import interface_for, with_port
from croupier.floor.register import OFFICE, Register, Table
from croupier.settings.loading import parse_settings

_FLOOR = """\
# A Croupier floor, as its office knows it. docs/office.md lists every setting.
# Paths are relative to this file. Restart the office after a change.

[floor]
timezone = "{floor.timezone}"
day_starts = "06:00"

[archive]
url = "sqlite:///floor.db"  # for a large floor, "postgresql://user@host/floor"

[alarms]
# To send alarms on, turn both lines on, and give the receiver the secret. See docs/alarms.md.
# url = "https://alerts.example/croupier"
# secret_file = "alarms-secret"

{connections}"""
_PLAY = """\
# A Croupier table. `croupier check` checks this file, and docs/settings.md lists every setting.
# Paths are relative to this file. Restart the table after a change.

[table]
id = "{table.id}"  # the broker's access rules name it, so leave it as it is
game = {game}
betting = "{betting}"
{simulated}
[shoe]
# With "manual" the dealer keys the cards in. `croupier listen` finds a shoe's protocol.
protocol = {protocol}
{port}

# To check the cards with a camera, turn these two lines on and run `croupier calibrate`.
# [camera]
# source = 0

[money]
# With "cashier" the dealer buys players in and cashes them out. See docs/money.md.
{money}source = "cashier"

[clients]
# Users of the broker. Their passwords are in the folder `passwords`.
offices = ["{office}"]
dealers = ["{table.dealer}"]
terminals = [
{seats}]
"""
_CONNECTIONS = """\
[web]
listen = "{listen}"
cert_file = "pages.crt"
key_file = "pages.key"

[mqtt]
url = "{url}"
username = "{user}"
password_file = "passwords/{user}"
ca_file = "ca.crt"
"""


def floor_file(floor: Register) -> str:
    connections = _connections(floor, OFFICE, floor.host, floor.office_port)
    return _FLOOR.format(floor=floor, connections=connections)


def table_file(floor: Register, table: Table) -> str:
    return f"{_play(floor, table)}\n{_connections(floor, table.controller, table.host, table.port)}"


def check_playable(floor: Register, table: Table) -> None:
    """Before anything is written, as its controller would."""
    name = Path(table.name)
    try:
        parse_settings(_play(floor, table), name)
    except UserError as error:
        cause = re.sub(r" \(line \d+\)$", "", str(error).removeprefix(f"{name}: "))
        raise UserError(f"These options make no table: {cause}") from None


def _play(floor: Register, table: Table) -> str:
    return _PLAY.format(
        table=table,
        game=_toml(table.game),
        betting="terminals" if table.seats else "chips",
        simulated="simulated = true  # for `croupier sim floor`\n" if floor.simulated else "",
        protocol=_toml(table.protocol),
        port=f"port = {_toml(table.shoe_port)}" if table.shoe_port else '# port = "/dev/ttyUSB0"',
        money="" if table.seats else "# ",
        office=OFFICE,
        seats="".join(f'    "{seat}",\n' for seat in table.seats),
    )


def _connections(floor: Register, user: str, host: str, port: int) -> str:
    listen = with_port(interface_for(host), port)
    return _CONNECTIONS.format(listen=listen, url=floor.broker_url, user=user)


def _toml(text: str) -> str:
    if not text.isprintable():
        raise UserError("An option holds a character that cannot be printed. Type it again.")
    return json.dumps(text, ensure_ascii=False)
