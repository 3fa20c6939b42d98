"""`croupier run`"""

import gc
import json
import logging
import os
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.stopping import StopRequest
from croupier.errors import UserError


def run(
    table: Annotated[Path, typer.Argument(metavar="TABLE.toml", help="The table's settings.")],
    ready_file: Annotated[
        Path | None, typer.Option(help="Write the table's addresses here, as JSON, once it is up.")
    ] = None,
) -> None:
    """Run a table until it is stopped."""
    # What is made at start lives for ever. Collecting it would only delay the start, or a card.
    gc.disable()
    from croupier.service import Service
    from croupier.settings import load_settings

    settings = load_settings(table)
    start_logging()
    sys.setswitchinterval(0.001)  # or a card could wait 5 ms for each busy thread
    with Service(settings) as service:
        gc.freeze()
        gc.enable()
        StopRequest(threading.Thread(target=service.stop).start)  # this thread may hold the inbox
        say_running(f"Table {settings.table.id}", service.addresses, ready_file)
        service.run()


def say_running(what: str, addresses: dict[str, str], ready_file: Path | None) -> None:
    print(f"{what} is running. Ctrl-C stops it.")
    for name, address in addresses.items():
        print(f"  {name:<11}{address}")
    sys.stdout.flush()
    if ready_file:
        write_ready_file(ready_file, addresses)


def start_logging() -> None:
    """Under systemd, journald adds the time and reads each line's priority from its prefix."""
    handler = logging.StreamHandler()
    if "JOURNAL_STREAM" in os.environ:
        handler.setFormatter(_JournaldFormatter())
    else:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("croupier").setLevel(logging.INFO)


def write_ready_file(path: Path, addresses: dict[str, str]) -> None:
    draft = path.with_name(f"{path.name}.new")
    try:
        draft.write_text(json.dumps(addresses))
        draft.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Check --ready-file.") from None


class _JournaldFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        priority = {logging.INFO: 6, logging.WARNING: 4}.get(record.levelno, 3)
        return "\n".join(f"<{priority}>{line}" for line in super().format(record).splitlines())
