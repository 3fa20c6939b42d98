"""`croupier decode`: the completed coups in a capture of a shoe's line."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from croupier.errors import UserError
from croupier_core.cards import total
from croupier_drivers.codes import PRESETS, BadCodeTable, load_codes
from croupier_drivers.coups import Coup, LeftOut, coups_from_leader, coups_from_reader
from croupier_drivers.frames import DecoderOptions, Frame, Noise
from croupier_drivers.guess import Guess, guess_protocol
from croupier_drivers.protocols import PROTOCOLS

_PROTOCOLS = ", ".join(f"{each.name} ({each.device})" for each in PROTOCOLS.values())
PROTOCOL_HELP = f"One of {_PROTOCOLS}."
CODES_HELP = f"For lines: a CSV code table, or one of {', '.join(PRESETS)}."


def decode(
    file: Annotated[
        Path, typer.Argument(help="A capture: raw bytes, hex text or a serial terminal's log.")
    ],
    protocol: Annotated[str | None, typer.Option(help=PROTOCOL_HELP)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a coup.")] = False,
    codes: Annotated[str | None, typer.Option(help=CODES_HELP)] = None,
    repeat_seconds: Annotated[
        float | None,
        typer.Option(min=0, help="For lines: a code that comes again so soon is the same card."),
    ] = None,
    table: Annotated[
        Path | None, typer.Option(help="A table file, whose shoe's settings stand in for those.")
    ] = None,
) -> None:
    """Print the completed coups in a capture. A card reader's is taken to have no burn."""
    from croupier_drivers.capture import BadCapture, read_capture
    from croupier_drivers.capture.playback import play, repeats_codes

    protocol, options = _settings(table, protocol, codes)
    if repeat_seconds is not None:
        options = replace(options, repeat_seconds=repeat_seconds)
    try:
        capture = read_capture(file, protocol, options)
    except BadCapture as error:
        raise UserError(str(error)) from None
    guess = guess_protocol(capture.data)
    if options.codes is None and guess:
        options = replace(options, codes=guess.options.codes)
    played = play(capture, protocol, options)
    if not played.doubt and not any(frame.is_valid and frame.raw for frame in played.frames):
        raise UserError(_why_no_frames(file, capture.data, protocol, guess))
    is_unfiltered = protocol == "lines" and repeat_seconds is None and not options.repeat_seconds
    if is_unfiltered and repeats_codes(played.frames):
        raise UserError(
            f"{file}: codes repeat more often than twin cards would. Give --table with a table "
            "file that sets shoe.repeat_seconds, or --repeat-seconds (0 counts every read)."
        )
    _note_noise(played.noise)
    printed = _print_coups(played.frames, protocol, as_json)
    if played.doubt:
        raise UserError(f"{file}: decoding stopped, as {played.doubt}")
    if not printed:
        typer.echo(f"{file} holds no completed coup.", err=True)


def _settings(
    table: Path | None, protocol: str | None, codes: str | None
) -> tuple[str, DecoderOptions]:
    """What is given on the command line comes before the table file."""
    options = decoder_options(codes)
    if table:
        from croupier.settings import load_settings

        settings = load_settings(table)
        shoe = settings.shoe
        if not protocol and shoe.protocol not in PROTOCOLS:
            raise UserError(f"The table of {table} has no reader. Give --protocol.")
        if settings.table.game != "punto-banco":
            raise UserError(
                f"{table} is for a game whose players choose their draws, and only Punto Banco can "
                "be decoded. `croupier journal show` gives that table's coups."
            )
        protocol = protocol or shoe.protocol
        options = DecoderOptions(
            codes=options.codes or shoe.code_table, repeat_seconds=shoe.repeat_seconds
        )
    if not protocol:
        names = ", ".join(PROTOCOLS)
        raise UserError(f"Give --table with a table file, or --protocol. One of {names}.")
    return protocol_named(protocol), options


def _print_coups(frames: list[Frame], protocol: str, as_json: bool) -> int:
    coups_from = coups_from_leader if PROTOCOLS[protocol].leads else coups_from_reader
    printed = 0
    for coup in coups_from(report for frame in frames for report in frame.reports):
        if isinstance(coup, LeftOut):
            where = f"after coup {printed}" if printed else "at the start"
            typer.echo(f"Left out a coup {where}: {coup.reason}.", err=True)
        else:
            printed += 1
            print(_as_json(coup) if as_json else f"{printed:>3}  {_as_text(coup)}")
    return printed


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
        return (
            f"{file} holds only words, and nothing that a shoe would send. "
            "Check the baud rate, or give a scanner's code table with --codes."
        )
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
