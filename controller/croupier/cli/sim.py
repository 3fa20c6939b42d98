"""`croupier sim`: each simulator by itself. They print JSON, one object a line."""

import json
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from croupier.cli.authority import CaFile, check_ca_file
from croupier.cli.stopping import StopRequest
from croupier.errors import UserError

if TYPE_CHECKING:
    from croupier_sim.scenarios.scenario import Scenario, Step
    from croupier_sim.table.bench import Bench

sim = typer.Typer(help="Simulated equipment, to test any software against.", no_args_is_help=True)

# Opening or closing a serial port discards what is waiting in it.
_PORT_SECONDS = 0.3

ScenarioFile = Annotated[Path | None, typer.Option("--scenario", help="A scenario to play first.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same cards and bytes.")]
Speed = Annotated[float | None, typer.Option(help="1 is a real dealer's pace.")]
Coups = Annotated[int | None, typer.Option(min=1, help="Deal this many coups, and exit.")]
Game = Annotated[str | None, typer.Option(help="As table.game.")]
Protocol = Annotated[str | None, typer.Option(help="As shoe.protocol. By default the game's.")]
Codes = Annotated[str | None, typer.Option(help="The preset for the lines protocol.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="On loopback. 0 takes a free one.")]
Faces = Annotated[bool, typer.Option("--faces-at-draw", help="An Angel Eye withholds no face.")]
Paced = Annotated[bool, typer.Option("--paced", help="Send no faster than the baud rate.")]
Camera = Annotated[bool, typer.Option("--camera", help="Also stream the felt.")]
Deck = Annotated[
    str | None,
    typer.Option(help="english, jumbo, french, german, studio, or a deck to learn, such as greek."),
]
Verbs = Annotated[bool, typer.Option("--verbs", help="Deal only as standard input says.")]
Ready = Annotated[Path | None, typer.Option(help="Also write the first line to this file.")]


@sim.command()
def shoe(
    protocol: Protocol = None,
    port: Port = 0,
    pty: Annotated[Path | None, typer.Option(help="Be a serial port at this path instead.")] = None,
    faces_at_draw: Faces = False,
    codes: Codes = None,
    paced: Paced = False,
    camera: Camera = False,
    camera_port: Port = 0,
    deck: Deck = None,
    game: Game = None,
    seed: Seed = None,
    speed: Speed = None,
    coups: Coups = None,
    scenario: ScenarioFile = None,
    verbs: Verbs = False,
    ready_file: Ready = None,
) -> None:
    """A shoe on a socket or a pty. It starts to deal when something connects."""
    _work_bench(
        scenario, coups, verbs, ready_file,
        protocol=protocol, line="pty" if pty else None, line_at=pty or port, codes=codes,
        faces_at_draw=faces_at_draw, paced=paced, camera=camera, deck=deck,
        camera_port=camera_port, game=game, seed=seed, speed=speed,
    )  # fmt: skip


@sim.command()
def camera(
    port: Port = 0,
    fps: Annotated[float, typer.Option(min=1, max=60, help="Frames a second.")] = 20,
    deck: Deck = None,
    game: Game = None,
    seed: Seed = None,
    speed: Speed = 1,
    coups: Coups = None,
    scenario: ScenarioFile = None,
    verbs: Verbs = False,
    ready_file: Ready = None,
) -> None:
    """An overhead camera's MJPEG stream of a felt being dealt."""
    _work_bench(
        scenario, coups, verbs, ready_file,
        protocol="manual", camera=True, camera_port=port, fps=fps, deck=deck,
        game=game, seed=seed, speed=speed,
    )  # fmt: skip


@sim.command()
def table(
    mqtt: Annotated[
        str, typer.Option(help="Your broker's URL, or embedded, standalone or mosquitto.")
    ] = "embedded",
    ca_file: CaFile = None,
    table_id: Annotated[str, typer.Option("--id", help="The table's id.")] = "sim",
    game: Game = None,
    protocol: Protocol = None,
    faces_at_draw: Faces = False,
    codes: Codes = None,
    pty: Annotated[bool, typer.Option("--pty", help="Put the shoe on a pty.")] = False,
    paced: Paced = False,
    camera: Camera = False,
    deck: Deck = None,
    deal: Annotated[str | None, typer.Option(help="face-up or squeeze.")] = None,
    betting: Annotated[str | None, typer.Option(help="chips or terminals.")] = None,
    money: Annotated[str | None, typer.Option(help="cashier or wallet.")] = None,
    terminals: Annotated[int | None, typer.Option(help="How many seats may bet.")] = None,
    auto_bet: Annotated[bool, typer.Option("--auto-bet", help="Simulated players bet.")] = False,
    timing_checks: Annotated[
        bool, typer.Option("--timing-checks", help="Notice a stalled link, as a real table does.")
    ] = False,
    seed: Seed = None,
    speed: Speed = None,
    coups: Coups = None,
    scenario: ScenarioFile = None,
    ready_file: Ready = None,
) -> None:
    """A whole table around the real controller. It takes verbs until standard input ends."""
    from croupier_sim import SimTable
    from croupier_sim.common.options import DEALER, WALLET

    with simulating():
        script = _script(
            scenario,
            broker=mqtt, table_id=table_id, game=game, protocol=protocol, codes=codes, deal=deal,
            faces_at_draw=faces_at_draw, line="pty" if pty else None, paced=paced, camera=camera,
            betting=betting or ("terminals" if auto_bet else None), terminals=terminals,
            money=money, auto_bet=auto_bet, timing_checks=timing_checks, seed=seed, speed=speed,
            deck=deck,
        )  # fmt: skip
        if authority := _authority(mqtt, ca_file):
            settings = script.options.setdefault("settings", {})
            settings.setdefault("mqtt", {})["ca_file"] = authority
        rig = SimTable(**script.options)
        steps = script.steps(rig.options)
        with rig:
            details = {
                "table": table_id,
                "prefix": rig.prefix,
                **rig.addresses,
                "clients": {"dealer": DEALER, "terminals": rig.options.seats, "wallet": WALLET},
                "supervisor": {"name": rig.supervisor.name, "pin": rig.supervisor.pin},
                "table_file": str(rig.table_file),
                "journal": str(rig.journal),
            }
            if rig.options.simulates_wallet:
                details["casino_wallet"] = rig.casino_wallet.url
            _announce(details, ready_file)
            _play(script, steps, rig)
            if coups:
                _deal(rig, coups)
            else:
                _obey(rig, at_a_table=True)


@sim.command()
def terminals(
    mqtt: Annotated[str, typer.Option(help="The broker's URL, with any user and password.")],
    table_id: Annotated[str, typer.Option("--table", help="The table's id.")],
    names: Annotated[list[str], typer.Argument(help="Names from the table's clients.terminals.")],
    ca_file: CaFile = None,
    seed: Seed = None,
    coups: Annotated[
        int | None, typer.Option(min=1, help="Bet on so many coups, and exit.")
    ] = None,
) -> None:
    """Players who bet at a running table. Prints their replies and settlements."""
    from croupier.settings.values import check_name
    from croupier_sim.games.players import play
    from croupier_sim.network.brokers import Address
    from croupier_sim.people.terminals import Terminal

    with simulating(), ExitStack() as connections:
        for name in (table_id, *names):
            try:
                check_name(name)
            except ValueError as error:
                raise UserError(f"The name {name[:70]!r} {error}") from None
        address = replace(Address.parse(mqtt), ca_file=_authority(mqtt, ca_file))
        seats = [Terminal(address, table_id, name, timeout=10) for name in names]
        for seat in seats:
            connections.callback(seat.close)
        for message in play(seats, seed or 0, coups):
            _say(message)


@sim.command()
def wallet(
    port: Port = 0,
    secret_file: Annotated[
        Path | None, typer.Option(help="As money.secret_file. It is made if it is missing.")
    ] = None,
    balance: Annotated[int, typer.Option(min=0, max=10**12, help="Each seat's, at first.")] = 10**6,
    delay: Annotated[float, typer.Option(help="Seconds that every call takes.")] = 0,
    seed: Annotated[int, typer.Option(help="For faults that are given a rate.")] = 0,
    ready_file: Ready = None,
) -> None:
    """The casino's wallet. It takes verbs until standard input ends or, with none, serves on."""
    from croupier_sim import SimWallet
    from croupier_sim.scenarios.wallet_verbs import read_verb

    with simulating():
        secret = _secret_in(secret_file) if secret_file else None
        served = SimWallet(balance=balance, delay=delay, secret=secret, port=port, seed=seed)
        served.on_objection = lambda objection: print(objection, file=sys.stderr, flush=True)
        with served:
            _announce({"url": served.url, "secret": served.secret}, ready_file)
            if not _answer(_input_if_any(), lambda words: read_verb(words)(served)):
                threading.Event().wait()


@sim.command()
def broker(port: Port = 0) -> None:
    """The embedded broker by itself, on loopback, until it is stopped."""
    from croupier.listening import ServerThread
    from croupier.mqtt.embedded import EmbeddedBroker

    try:
        address = ServerThread().run(EmbeddedBroker(None).start(port))
    except UserError:
        raise UserError(f"Port {port} is in use. Choose another --port.") from None
    stop = StopRequest()
    _say({"mqtt": str(address)})
    stop.wait()


@sim.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A capture of a shoe's line, or a journal.")],
    protocol: Annotated[str | None, typer.Option(help="By default, guessed.")] = None,
) -> None:
    """Print a capture or a journal as a scenario."""
    from croupier.cli.replay import scenario_lines

    for line in scenario_lines(file, protocol):
        print(line)


@contextmanager
def simulating() -> Iterator[None]:
    """Mistakes exit with 2, and a controller that disagrees with the simulator with 1."""
    from croupier_sim import Discrepancy

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    except Discrepancy as error:
        print(error, file=sys.stderr)
        raise typer.Exit(1) from None
    except ValueError as error:
        raise UserError(str(error)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"The simulator cannot start: {error}. Check ports and paths.") from None


def _authority(url: str, ca_file: Path | None) -> str | None:
    if ca_file is None:
        return None
    if not url.lower().startswith("mqtts://"):
        raise UserError("--ca-file is for a broker with TLS. Give --mqtt an mqtts:// URL.")
    check_ca_file(ca_file)
    return str(ca_file.resolve())


def _work_bench(
    scenario: Path | None, coups: int | None, verbs: bool, ready_file: Path | None, **options: Any
) -> None:
    from croupier_sim.table.bench import Bench

    with simulating():
        script = _script(scenario, **options)
        if not (scenario or coups or verbs):  # it deals for ever, so not flat out
            script.options.setdefault("speed", 1)
        bench = Bench(**script.options)
        steps = script.steps(bench.options, at_a_table=False)
        with bench:
            reads = bench.options.has_reader or not bench.options.camera
            details = {"port": bench.line.outlet.port} if reads else {}
            if bench.options.camera:
                details["camera"] = bench.camera.url
            _announce(details, ready_file)
            if reads:
                _await_host(bench)
            _play(script, steps, bench)
            if verbs:
                _obey(bench, at_a_table=False)
            elif coups or not scenario:
                _deal(bench, coups)
            time.sleep(_PORT_SECONDS)


def _await_host(bench: "Bench") -> None:
    while not bench.line.outlet.wait_connected():
        pass
    time.sleep(_PORT_SECONDS)


def _script(path: Path | None, **options: Any) -> "Scenario":
    from croupier_sim.scenarios.scenario import Scenario

    given = {k: v for k, v in options.items() if v is not None and v is not False}
    return Scenario.read(path, **given) if path else Scenario("", **given)


def _play(script: "Scenario", steps: "list[Step]", stage: "Bench") -> None:
    for step, value in script.play(steps, stage):
        _say({"line": step.line, "verb": step.text, "ok": True, "value": value})


def _deal(stage: "Bench", coups: int | None) -> None:
    for _ in range(coups) if coups else count():
        _say(stage.dealer.deals())


def _obey(stage: "Bench", *, at_a_table: bool) -> None:
    from croupier_sim.scenarios.scenario import read_verb

    def obey(words: list[str]) -> Any:
        action = read_verb([word.lower() for word in words], stage.options, at_a_table)
        return action(stage)  # type: ignore[arg-type]

    _answer(sys.stdin.buffer, obey)


def _answer(lines: Iterable[bytes], obey: Callable[[list[str]], Any]) -> bool:
    """Says whether there was any verb."""
    from croupier_sim.scenarios.remote import answer

    answered = False
    for line in filter(bytes.strip, (line for each in lines for line in each.splitlines())):
        _say(answer(line.decode(errors="replace"), obey))
        answered = True
    return answered


def _input_if_any() -> Iterator[bytes]:
    """Reading the terminal would stop a job in the background, and under nohup it fails."""
    signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    with suppress(OSError):
        yield from sys.stdin.buffer if sys.stdin else ()


def _secret_in(file: Path) -> str:
    from croupier.settings.values import read_secret
    from croupier_sim.wallet.server import new_secret

    if not file.exists():
        file.touch(0o600)
        file.write_text(f"{new_secret()}\n")
    return read_secret(file)


def _announce(details: dict[str, Any], ready_file: Path | None) -> None:
    from croupier.cli.run import write_ready_file

    if ready_file:
        write_ready_file(ready_file, details)
    _say(details)


def _say(message: object) -> None:
    print(json.dumps(message), flush=True)
