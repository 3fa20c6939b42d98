"""The `croupier` command. Each command imports its heavy libraries only when it runs."""

import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.asyncapi import asyncapi, openapi
from croupier.cli.calibrate import calibrate
from croupier.cli.check import check
from croupier.cli.decode import decode
from croupier.cli.demo import demo
from croupier.cli.display import display
from croupier.cli.doctor import doctor
from croupier.cli.floor import floor
from croupier.cli.init import init
from croupier.cli.journal import journal
from croupier.cli.listen import listen
from croupier.cli.odds import odds
from croupier.cli.office import office
from croupier.cli.password import password
from croupier.cli.ports import ports
from croupier.cli.read import read
from croupier.cli.roads import roads
from croupier.cli.run import run
from croupier.cli.sim import sim
from croupier.cli.sim_floor import floor as sim_floor
from croupier.cli.staff import staff
from croupier.errors import UserError
from croupier.troubles import NO_ROOM, trouble

# A traceback with locals could show a concealed card or a PIN.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

app.command(rich_help_panel="Run")(run)
app.command(rich_help_panel="Run")(demo)
app.command(rich_help_panel="Run")(display)
app.add_typer(office, name="office", rich_help_panel="Run")
sim.command("floor")(sim_floor)
app.add_typer(sim, name="sim", rich_help_panel="Run")

app.add_typer(floor, name="floor", rich_help_panel="Set up")
app.command(rich_help_panel="Set up")(init)
app.command(rich_help_panel="Set up")(check)
app.command(rich_help_panel="Set up")(ports)
app.command(rich_help_panel="Set up")(listen)
app.command(rich_help_panel="Set up")(calibrate)
app.command(rich_help_panel="Set up")(doctor)
app.command(rich_help_panel="Set up")(password)
app.add_typer(staff, name="staff", rich_help_panel="Set up")

app.add_typer(journal, name="journal", rich_help_panel="Look into")
app.command(rich_help_panel="Look into")(decode)
app.command(rich_help_panel="Look into")(read)
app.command(rich_help_panel="Look into")(roads)
app.command(rich_help_panel="Look into")(odds)
app.command(rich_help_panel="Look into")(asyncapi)
app.command(rich_help_panel="Look into")(openapi)


@app.callback(invoke_without_command=True)
def croupier(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A controller for physical baccarat tables. `croupier demo` needs no hardware."""
    if show_version:
        print(f"croupier {version('croupier')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    try:
        code = app(prog_name="croupier", standalone_mode=False)
        sys.stdout.flush()
    except UserError as error:
        code = _refuse(str(error))
    except typer.TyperException as error:
        cause = error.format_message().strip().replace("Value error, ", "")
        stop = "" if cause.endswith((".", "?", "?)")) else "."
        code = _refuse(f"{cause}{stop} See --help.") if cause else 2
    except (KeyboardInterrupt, typer.Abort):
        code = 130
    except BrokenPipeError:  # as under `| head`
        _discard_output()
        code = 0
    except OSError as error:
        code = _refuse(_explain(error))
    sys.exit(code)


def _explain(error: OSError) -> str:
    """For a path that could not even be looked at, or output that has no room."""
    if error.filename:
        return trouble(error, Path(os.fsdecode(error.filename)), writing=False).english("fault")
    if error.errno not in NO_ROOM:
        raise error
    _discard_output()
    return trouble(error, Path("the output"), writing=True).english("fault")


def _discard_output() -> None:
    """So that the flush at exit does not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse(cause: str) -> int:
    print(" ".join(map(str.strip, cause.splitlines())), file=sys.stderr)
    return 2
