"""`croupier display`"""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.cli.authority import CaFile, check_ca_file
from croupier.cli.run import start_logging, write_ready_file
from croupier.cli.stopping import StopRequest
from croupier.errors import UserError

if TYPE_CHECKING:
    from croupier.settings.values import BrokerAddress

USERNAME = "CROUPIER_MQTT_USERNAME"
PASSWORD = "CROUPIER_MQTT_PASSWORD"


def display(
    mqtt: Annotated[
        list[str],
        typer.Option(
            metavar="URL",
            help="The broker. Repeat it for each node of a cluster. "
            f"Credentials go in the URL, or in ${USERNAME} and ${PASSWORD}.",
        ),
    ],
    listen: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="By default 127.0.0.1:8090, or the next free port."),
    ] = None,
    ca_file: CaFile = None,
    cert_file: Annotated[
        Path | None, typer.Option(readable=False, help="Serve the pages over TLS, with this.")
    ] = None,
    key_file: Annotated[
        Path | None, typer.Option(readable=False, help="The key of --cert-file.")
    ] = None,
    ready_file: Annotated[
        Path | None, typer.Option(help="Write the pit's address here, as JSON, once it is up.")
    ] = None,
) -> None:
    """Serve a scoreboard for every table on a broker, and a pit overview."""
    from croupier.display.server import Display
    from croupier.listening import ServerThread
    from croupier.settings.sections import WebSection

    brokers = _brokers(mqtt)
    _check_address(listen)
    check_ca_file(ca_file)
    if bool(cert_file) != bool(key_file):
        raise UserError("TLS needs both --cert-file and --key-file. Add the other.")
    pages = WebSection(listen=listen).model_copy(
        update={"cert_file": cert_file, "key_file": key_file}
    )
    start_logging()
    servers = ServerThread()
    screens = Display(brokers, ca_file, servers.loop)
    url = servers.run(screens.start(pages))
    try:
        stop = StopRequest()
        print(f"The display is running. Ctrl-C stops it.\n  pit        {url}/")
        print(f"  scoreboard {url}/tables/<id>", flush=True)
        if ready_file:
            write_ready_file(ready_file, {"pit": f"{url}/"})
        stop.wait()
    finally:
        servers.wind_up(screens.stop())
        servers.stop()


def _brokers(urls: list[str]) -> list["BrokerAddress"]:
    from croupier.settings.values import check_name, parse_broker_url

    try:
        given = [parse_broker_url(url) for url in urls]
    except ValueError as error:
        raise UserError(f"--mqtt {error}") from None
    username = next((b.username for b in given if b.username), os.environ.get(USERNAME))
    password = next((b.password for b in given if b.password), os.environ.get(PASSWORD))
    if any(broker.username not in (None, "", username) for broker in given):
        raise UserError("Each --mqtt names another user. Use one user for the whole cluster.")
    if password and not username:
        raise UserError(f"There is a password but no user name. Set ${USERNAME}.")
    try:
        check_name(username or "display")
    except ValueError as error:
        raise UserError(f"The broker's user name {error}") from None
    return [replace(broker, username=username, password=password) for broker in given]


def _check_address(listen: str | None) -> None:
    from croupier.settings.values import split_address

    try:
        if listen is not None:
            split_address(listen)
    except ValueError as error:
        raise UserError(f"--listen {error}") from None
