"""Plays a capture through a decoder, and stops where a scanner's cards can no longer be counted."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from croupier_core.cards import DECK
from croupier_core.reports import Drawn, Unheard, Unreadable
from croupier_drivers.capture import Capture
from croupier_drivers.codes import PRESETS, CodeTable
from croupier_drivers.frames import DecoderOptions, Frame, Noise
from croupier_drivers.prose import foreign_characters, is_failed_read
from croupier_drivers.protocols import PROTOCOLS
from croupier_drivers.protocols.lines import code_in

_DAY_SECONDS = 86_400
# With eight decks, one card in 59 is the twin of the card before it.
_TWIN_CHANCE = 7 / 415

_Timed = list[tuple[Frame, float]]


@dataclass(slots=True)
class Playback:
    frames: list[Frame] = field(default_factory=list)
    """With an `Unheard` between the capture's stretches."""

    doubt: str | None = None
    """Why it stopped early, and the next step."""

    noise: list[Noise] = field(default_factory=list)


def play(capture: Capture, protocol: str, options: DecoderOptions) -> Playback:
    decoded = list(_decoded(capture, protocol, replace(options, repeat_seconds=0)))
    timed = [(found, at) for found, at in decoded if isinstance(found, Frame)]
    played = Playback([frame for frame, _ in timed])
    if protocol == "lines":
        codes = options.code_table
        played = _without_repeats(timed, capture, codes, options.repeat_seconds)
        played = _as_far_as_a_stray_line(played, codes)
    return replace(played, noise=[found for found, _ in decoded if isinstance(found, Noise)])


def repeats_codes(frames: list[Frame]) -> bool:
    """Whether cards follow their twins more often than any shuffle would have them."""
    runs = [len(run) for run in _runs([(each, 0) for each in frames], math.inf) if _is_card(run[0])]
    expected = sum(runs) * _TWIN_CHANCE
    return sum(runs) - len(runs) > expected + 5 * math.sqrt(expected) + 1.5


def _decoded(
    capture: Capture, protocol: str, options: DecoderOptions
) -> Iterator[tuple[Frame | Noise, float]]:
    now, before = 0.0, None
    decoder = PROTOCOLS[protocol].decoder(replace(options, clock=lambda: now))
    for number, stretch in enumerate(capture.stretches):
        if number:
            yield Frame(b"", (Unheard(),)), now
        for line in stretch:
            if line.at is not None:
                # Midnight may pass, but this clock must not go back.
                now += (line.at - (line.at if before is None else before)) % _DAY_SECONDS
                before = line.at
            yield from ((found, now) for found in decoder.feed(line.data))


def _without_repeats(timed: _Timed, capture: Capture, codes: CodeTable, seconds: float) -> Playback:
    times = [line.at for stretch in capture.stretches for line in stretch if line.at is not None]
    if not seconds or not all(at.is_integer() for at in times):
        return Playback([run[0] for run in _runs(timed, seconds)])
    # Times to the second, or none, do not tell a repeat from the same code on the next card.
    runs = _runs(timed, seconds + 1)
    twins_share_codes = codes in PRESETS.values() or len(codes.meanings) - len(DECK) in (0, 1)
    if not twins_share_codes:
        return Playback([run[0] for run in runs])
    sizes = Counter(len(run) for run in runs if _is_card(run[0]))
    copies = min(sizes, default=1)
    is_even = sizes[copies] >= 0.8 * sizes.total() and not any(size % copies for size in sizes)
    if copies > 1 and is_even:
        return Playback([each for run in runs for each in run[::copies]])
    played = Playback()
    for run in runs:
        if len(run) > 1:
            played.doubt = (
                "a code came twice running, and without times finer than a second a repeat cannot "
                "be told from a twin card. Give --repeat-seconds 0 if the reader never repeats, "
                "or record again with `croupier listen --save NAME.log`."
            )
            break
        played.frames += run
    return played


def _runs(timed: _Timed, seconds: float) -> list[list[Frame]]:
    """As at the table, a card that rests on the reader renews the wait with every read."""
    runs: list[list[Frame]] = []
    last_at = -math.inf
    for frame, at in timed:
        if runs and frame.raw == runs[-1][0].raw and at - last_at < seconds:
            runs[-1].append(frame)
        else:
            runs.append([frame])
        last_at = at
    return runs


def _as_far_as_a_stray_line(played: Playback, codes: CodeTable) -> Playback:
    """One that is unlike any code may or may not stand for a card. After the last, none matters."""
    cards = [at for at, frame in enumerate(played.frames) if _is_card(frame)]
    for at, frame in enumerate(played.frames if cards else ()):
        text = code_in(frame.raw) if frame.reports == (Unreadable(),) else None
        if text and not _is_like_a_code(text, codes, among_codes=at > cards[0]):
            if at > cards[-1]:
                return replace(played, frames=played.frames[:at])
            return Playback(
                played.frames[:at],
                f"the line {text[:40]!r} is unlike any code. "
                "Remove that line or, if it stands for a card, write NOREAD in its place.",
            )
    return played


def _is_like_a_code(text: str, codes: CodeTable, *, among_codes: bool) -> bool:
    """Above the first code it may be a title, so only below it is damage allowed for."""
    slack = int(among_codes)
    fits = len(text) <= codes.longest + slack and (among_codes or len(text) >= codes.shortest)
    return is_failed_read(text) or (fits and foreign_characters(text, codes) <= slack)


def _is_card(frame: Frame) -> bool:
    return any(isinstance(each, Drawn) for each in frame.reports)
