"""`croupier listen`: a shoe's traffic as it happens."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.decode import CODES_HELP, PROTOCOL_HELP, decoder_options, protocol_named
from croupier.errors import UserError
from croupier_drivers.codes import BadCodeTable
from croupier_drivers.connection import PortError
from croupier_drivers.describe import describe
from croupier_drivers.frames import DecoderOptions, Frame, Noise
from croupier_drivers.learn import Learner
from croupier_drivers.ports import list_ports
from croupier_drivers.probe import Probe
from croupier_drivers.protocols import PROTOCOLS
from croupier_drivers.protocols.lines import code_in

_PATIENCE_BYTES = 64


def listen(
    port: Annotated[
        str | None, typer.Argument(help="As shoe.port. By default, the only serial port.")
    ] = None,
    protocol: Annotated[str | None, typer.Option(help=f"{PROTOCOL_HELP} Else guessed.")] = None,
    baudrate: Annotated[int | None, typer.Option(min=50, help="Else guessed.")] = None,
    codes: Annotated[str | None, typer.Option(help=CODES_HELP)] = None,
    faces: Annotated[
        bool, typer.Option("--faces", help="Show faces, results and raw bytes. Not in live play.")
    ] = False,
    save: Annotated[
        Path | None,
        typer.Option(help="Save a capture: hex, timed hex (.log) or raw (.bin)."),
    ] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    learn: Annotated[
        Path | None, typer.Option(help="Build this code table, scanning card by card.")
    ] = None,
    decks: Annotated[
        int, typer.Option(min=1, help="Decks to learn, if each has its own codes.")
    ] = 1,
) -> None:
    """Show what a shoe sends, until Ctrl-C. Stop the controller first: it holds the port."""
    port = port or _only_port()
    protocol = (
        "lines" if learn or (codes and not protocol) else protocol and protocol_named(protocol)
    )
    options = decoder_options(codes)
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    try:
        with (
            _recording(save) as record,
            closing(Probe(port, protocol, baudrate, options, record)) as line,
            suppress(KeyboardInterrupt),
        ):
            if learn:
                _learn(Learner(learn, decks), _reads(line, deadline))
                return
            typer.echo(f"Listening to {port}. Draw a card; Ctrl-C stops.", err=True)
            protocol = _identify(line, deadline)
            if not codes and line.finding.guess:
                options = decoder_options(line.finding.guess.codes)
            decoder = PROTOCOLS[protocol].decoder(options)
            for data in chain([line.sample], _reads(line, deadline)):
                for found in decoder.feed(data):
                    typer.echo(f"{time.strftime('%H:%M:%S')}  {_in_words(found, faces)}")
    except (PortError, BadCodeTable) as error:
        raise UserError(str(error)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(
            f"Cannot write {error.filename or save or learn}: {error.strerror}. "
            "Give another file name."
        ) from None


def _only_port() -> str:
    names = [port.name for port in list_ports()]
    if len(names) != 1:
        raise UserError(
            f"Found {len(names)} serial ports. Name one from `croupier ports`, "
            "or a serial server as socket://HOST:PORT."
        )
    return names[0]


@contextmanager
def _recording(path: Path | None) -> Iterator[Callable[[bytes], object] | None]:
    if path is None:
        yield None
        return
    forms: dict[str, Callable[[bytes], bytes]] = {".bin": bytes, ".log": _with_time}
    saved = forms.get(path.suffix.lower(), _as_hex)
    # A capture holds every face, so only its owner may read it.
    with open(path, "xb", buffering=0, opener=lambda name, how: os.open(name, how, 0o600)) as file:
        try:
            yield lambda data: file.write(saved(data))
        finally:
            empty = file.tell() == 0
            file.close()
            if empty:
                path.unlink()


def _as_hex(data: bytes) -> bytes:
    return f"{data.hex(' ').upper()}\n".encode()


def _with_time(data: bytes) -> bytes:
    now = datetime.now().astimezone().isoformat(" ", "milliseconds")
    return f"[{now}] ".encode() + _as_hex(data)


def _reads(line: Probe, deadline: float) -> Iterator[bytes]:
    while time.monotonic() < deadline:
        yield line.read()


def _identify(line: Probe, deadline: float) -> str:
    """Waits for the first valid frame, saying meanwhile what is wrong."""
    told = None
    while True:
        heard = line.sample
        finding = line.step()
        if finding.stage == "frames" and finding.guess:
            typer.echo(finding.detail, err=True)
            return finding.guess.protocol
        if time.monotonic() >= deadline:
            raise UserError(finding.detail)
        # Mid-frame is too soon to complain, so wait for a pause or a long run of bytes.
        settled = len(line.sample) <= len(heard) or len(line.sample) > _PATIENCE_BYTES
        if finding.stage == "bytes" and settled and told != (finding.baudrate, finding.guess):
            told = finding.baudrate, finding.guess
            typer.echo(finding.detail, err=True)


def _in_words(found: Frame | Noise, faces: bool) -> str:
    if isinstance(found, Noise):
        text = f"Noise, {len(found.raw)} bytes: {found.reason}"
    else:
        text = "; ".join(describe(report, faces=faces) for report in found.reports) or "Standing by"
    if not faces:
        return text
    return f"{text:44}  {code_in(found.raw) or found.raw.hex(' ').upper()}"


def _learn(learner: Learner, reads: Iterator[bytes]) -> None:
    decoder = PROTOCOLS["lines"].decoder(DecoderOptions())
    scans = (found for data in reads for found in decoder.feed(data))
    last = None
    while card := learner.wanted:
        typer.echo(f"Scan {card}")
        # A card that rests on the reader is read again and again.
        scan = next((scan for scan in scans if scan.raw != last), None)
        if scan is None:
            raise UserError(f"Time ran out at {card}. Run the same command to carry on.")
        last = scan.raw
        try:
            if not (code := code_in(scan.raw)):
                raise ValueError("That was not plain text. Check --baudrate.")
            learner.learn(code, card)
        except ValueError as error:
            typer.echo(error, err=True)
    typer.echo("The code table is complete. Give its file name to shoe.codes.")
