"""Turns the options of `croupier floor` into entries of the register."""

from dataclasses import dataclass
from pathlib import Path

from croupier.errors import UserError
from croupier.floor.hosts import LOOPBACK, check_host
from croupier.floor.placing import NUMBER, add_tables
from croupier.floor.register import Register
from croupier.floor.settings_files import check_playable
from croupier.floor.zone import local_zone
from croupier.office.settings import find_zone
from croupier.settings.values import is_loopback


@dataclass(frozen=True)
class FloorOptions:
    """None is an option that was not given."""

    host: str | None = None
    broker_port: int | None = None
    office_port: int | None = None
    timezone: str | None = None
    simulated: bool | None = None


@dataclass(frozen=True)
class TableOptions:
    hosts: list[str]
    game: str | None = None
    seats: int | None = None
    protocol: str | None = None
    shoe_port: str | None = None
    first_port: int | None = None


def host_option(option: str, given: str) -> str:
    try:
        return check_host(given)
    except ValueError as error:
        raise UserError(f"{option} {error}") from None


def plan_floor(folder: Path, existing: Register | None, options: FloorOptions) -> Register:
    given = {name: value for name, value in vars(options).items() if value is not None}
    if options.host is not None:
        given["host"] = host_option("--broker-host", options.host)
    if options.timezone is not None:
        try:
            given["timezone"] = find_zone(options.timezone)
        except ValueError as error:
            raise UserError(f"--timezone {error}") from None
    if existing is None:
        floor = Register.model_validate({"timezone": local_zone(), **given})
        if floor.broker_port == floor.office_port:
            raise UserError("The broker and the office need a port each. Change one.")
        return floor
    for name, value in given.items():
        if getattr(existing, name) != value:
            option = "--broker-host" if name == "host" else f"--{name.replace('_', '-')}"
            made = "without" if name == "simulated" else "with another"
            raise UserError(
                f"The floor in {folder} was made {made} {option}, and nothing there is replaced. "
                "Leave the option out, or give a new folder."
            )
    return existing


def plan_tables(floor: Register, count: int, options: TableOptions) -> None:
    """What is given holds for later tables too."""
    if not count:
        return
    if floor.simulated and (options.protocol or options.shoe_port):
        raise UserError("A simulated table has a simulated shoe. Leave out --protocol and --port.")
    given = {name: value for name, value in vars(options).items() if value is not None}
    del given["hosts"]
    if options.protocol:  # it has a port of its own, or none
        given["shoe_port"] = options.shoe_port
    floor.layout = floor.layout.model_copy(update=given)
    add_tables(floor, _hosts(floor, count, options.hosts))
    check_playable(floor, floor.tables[-1])


def _hosts(floor: Register, count: int, given: list[str]) -> list[str]:
    had = len(floor.tables)
    if len(given) == 1 and (NUMBER in given[0] or count > 1):
        floor.layout.hosts, given = given[0], []
    if not given:
        last = floor.tables[-1].host if had else LOOPBACK
        if not (floor.layout.hosts or is_loopback(last) or is_loopback(floor.host)):
            raise UserError("Name each new table's computer with --table-host, as for the others.")
        pattern = floor.layout.hosts or LOOPBACK
        given = [pattern.replace(NUMBER, str(had + new + 1)) for new in range(count)]
    elif len(given) == had + count:  # the command that made the floor, with more tables
        given = given[had:]
    if len(given) != count:
        raise UserError(
            f"There are {len(given)} of --table-host for {count} new tables. "
            f'Give one for each, or one as "table-{NUMBER}.example".'
        )
    hosts = [host_option("--table-host", host) for host in given]
    if not all(map(is_loopback, hosts)) and is_loopback(floor.host):
        raise UserError(
            "A table on another computer could not reach a broker that is on loopback. "
            "Make the floor with --broker-host."
        )
    return hosts
