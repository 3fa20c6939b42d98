"""`croupier decode`: the completed coups in a capture of a shoe's line."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from croupier.errors import UserError
from croupier_core.cards import total
from croupier_drivers.capture import BadCapture, read_capture
from croupier_drivers.codes import PRESETS, BadCodeTable, load_codes
from croupier_drivers.coups import Coup, LeftOut, coups_from_leader, coups_from_reader
from croupier_drivers.frames import DecoderOptions, Frame, Noise
from croupier_drivers.guess import Guess, guess_protocol
from croupier_drivers.protocols import PROTOCOLS

PROTOCOL_HELP = f"One of {', '.join(PROTOCOLS)}."
CODES_HELP = f"For lines: a CSV code table, or one of {', '.join(PRESETS)}."


def decode(
    file: Annotated[Path, typer.Argument(help="A capture: raw bytes or hex text.")],
    protocol: Annotated[str, typer.Option(help=PROTOCOL_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a coup.")] = False,
    codes: Annotated[str | None, typer.Option(help=CODES_HELP)] = None,
) -> None:
    """Print the completed coups in a capture. A card reader's is taken to have no burn."""
    protocol = protocol_named(protocol)
    options = decoder_options(codes)
    try:
        data = read_capture(file, protocol, options)
    except BadCapture as error:
        raise UserError(str(error)) from None
    guess = guess_protocol(data)
    if codes is None and guess and guess.codes:
        options = decoder_options(guess.codes)

    found = PROTOCOLS[protocol].decoder(options).feed(data)
    frames = [frame for frame in found if isinstance(frame, Frame)]
    if not any(frame.is_valid for frame in frames):
        raise UserError(_why_no_frames(file, data, protocol, guess))
    _note_noise([noise for noise in found if isinstance(noise, Noise)])

    coups_from = coups_from_leader if PROTOCOLS[protocol].leads else coups_from_reader
    printed = 0
    for coup in coups_from(report for frame in frames for report in frame.reports):
        if isinstance(coup, LeftOut):
            where = f"after coup {printed}" if printed else "at the start"
            typer.echo(f"Left out a coup {where}: {coup.reason}.", err=True)
        else:
            printed += 1
            print(_as_json(coup) if as_json else f"{printed:>3}  {_as_text(coup)}")
    if not printed:
        typer.echo(f"{file} holds no completed coup.", err=True)


def protocol_named(name: str) -> str:
    if name.lower() not in PROTOCOLS:
        raise UserError(f"--protocol cannot be {name[:30]!r}. Use one of {', '.join(PROTOCOLS)}.")
    return name.lower()


def decoder_options(codes: str | None) -> DecoderOptions:
    try:
        return DecoderOptions(codes=None if codes is None else load_codes(codes, Path()))
    except BadCodeTable as error:
        raise UserError(str(error)) from None


def _why_no_frames(file: Path, data: bytes, protocol: str, guess: Guess | None) -> str:
    if not data:
        return f"{file} is empty. Record a capture with `croupier listen --save`."
    if guess is None:
        advice = f"Check the protocol, and the baud rate (usually {PROTOCOLS[protocol].baudrate})."
    elif guess.protocol != protocol:
        advice = f"They look like {guess}: try --protocol {guess.protocol}."
    else:
        advice = f"The codes are not in the table: try --codes {guess.codes or 'TABLE.csv'}."
    return f"{file}: {len(data)} bytes, no valid {protocol} frames. {advice}"


def _note_noise(noises: list[Noise]) -> None:
    sizes: Counter[str] = Counter()
    for noise in noises:
        sizes[noise.reason] += len(noise.raw)
    for reason, size in sizes.items():
        typer.echo(f"Skipped {size} bytes of noise: {reason}.", err=True)


def _as_json(coup: Coup) -> str:
    return json.dumps({"player": coup.player, "banker": coup.banker, "winner": coup.winner})


def _as_text(coup: Coup) -> str:
    outcome = "Tie" if coup.winner == "tie" else f"{coup.winner.title()} wins"
    return (
        f"Player {' '.join(coup.player):8} ({total(coup.player)})  "
        f"Banker {' '.join(coup.banker):8} ({total(coup.banker)})  {outcome}"
    )
