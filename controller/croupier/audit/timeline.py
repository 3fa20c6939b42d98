"""Everything that bears on one coup, in the order that it was journalled."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from croupier.audit.archive import Archive, Played, Step
from croupier.audit.secrecy import conceals, unsealed_through
from croupier.audit.wording import MASK, Told, tell
from croupier.errors import UserError
from croupier_core.events.coup import CoupFinished, CoupOpened, ResultRevised
from croupier_core.events.shoe import ReportQueued, ReportTaken, ShoeStarted
from croupier_core.events.table import EvidenceKept, Held, PinRefused, Ruled
from croupier_core.state import Result, Table


class Line(NamedTuple):
    entry: int
    position: int  # within the entry
    at: str
    source: str
    kind: str
    text: str


class Picture(NamedTuple):
    at: str
    sha256: str
    withheld: bool


@dataclass
class Timeline:
    coup: int
    shoe: int = 0
    number: int | None = None  # None if it was dropped, having had neither cards nor bets
    results: list[Result] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    sealed: bool = False

    @property
    def title(self) -> str:
        place = f"number {self.number}" if self.number else "never dealt"
        return f"Coup {self.coup}: shoe {self.shoe}, {place}"


def timeline(archive: Archive, coup: int) -> Timeline:
    last = archive.table.coups_opened
    if not 1 <= coup <= last:
        known = f"Its coups are 1 to {last}" if last else "None has been dealt yet"
        raise UserError(f"{archive.path} has no coup {coup}. {known}.")
    teller = _Teller(coup, unsealed_through(archive))
    for played in archive.play(archive.before_coup(coup)):
        teller.read(played)
        if _beyond_correction(played.after, coup):
            break
    return teller.finish()


def coup_numbered(archive: Archive, shoe: int, number: int) -> int:
    for played in archive.play(archive.before_shoe(shoe)):
        for step in played.steps:
            match step.event:
                case CoupFinished(result) if (result.shoe, result.number) == (shoe, number):
                    return result.coup
        if played.after.shoe.number > shoe:
            break
    now = archive.table
    if now.coup and (now.shoe.number, now.shoe.coups + 1) == (shoe, number):
        return now.coup.id
    raise UserError(f"Shoe {shoe} has no coup number {number}. `--shoe {shoe}` lists its coups.")


def coup_at(archive: Archive, at: str) -> int:
    """The coup in progress at that time, or else the last one before it."""
    start = archive.before_time(at)
    coup = archive.table_at(start).coups_opened
    for played in archive.play(start):
        if played.entry.at > at:
            break
        coup = played.after.coups_opened
    if not coup:
        raise UserError(f"No coup had begun by {at}. Times are UTC unless they carry an offset.")
    return coup


def _beyond_correction(table: Table, coup: int) -> bool:
    return bool(table.history) and table.history[0].result.coup > coup


def _owners(played: Played) -> Iterator[int]:
    """The coup that each event names, else the one being settled or dealt, else the next."""
    settling = None
    for event, before, _ in played.steps:
        if isinstance(event, CoupFinished | ResultRevised):
            settling = event.result.coup
        elif isinstance(event, CoupOpened | ReportTaken | ShoeStarted):
            settling = None
        named = getattr(event, "coup", None)
        yield named if isinstance(named, int) else settling or _coup_due(before)


def _coup_due(table: Table) -> int:
    return table.coup.id if table.coup else table.coups_opened + 1


class _Teller:
    def __init__(self, coup: int, unsealed: int) -> None:
        self._story = Timeline(coup)
        self._unsealed = unsealed
        self._lines: set[Line] = set()
        self._waiting: list[tuple[Played, int]] = []  # where each report of the backlog came from
        self._wrong_pins: list[tuple[Played, int]] = []
        self._prompt = ""

    def read(self, played: Played) -> None:
        coup = self._story.coup
        if not played.steps and _coup_due(played.before) == coup:
            self._add_bytes(played)
        for position, (step, owner) in enumerate(zip(played.steps, _owners(played), strict=True)):
            causes = self._causes(played, position)
            if owner == coup:
                for origin in (*causes, (played, position)):
                    self._add_step(*origin)
                self._note(played, step)
        for text in self._prompts(played):
            self._add(played, len(played.steps), Told("prompt", text))

    def finish(self) -> Timeline:
        self._story.lines = sorted(self._lines)
        return self._story

    def _causes(self, played: Played, position: int) -> list[tuple[Played, int]]:
        """Earlier events that led to this one, perhaps while another coup was in progress."""
        match played.steps[position].event:
            case ReportQueued(first=first):
                self._waiting.insert(0 if first else len(self._waiting), (played, position))
            case ReportTaken(taken):
                return [self._waiting.pop(taken)]
            case PinRefused():
                self._wrong_pins.append((played, position))
            case Ruled():
                tries, self._wrong_pins = self._wrong_pins, []
                return tries
        return []

    def _note(self, played: Played, step: Step) -> None:
        story, table = self._story, step.after
        match step.event:
            case CoupFinished(result) | ResultRevised(result):
                story.results.append(result)
                story.shoe, story.number = result.shoe, result.number
            case EvidenceKept(_, sha256):
                taken = (s for s in played.steps if isinstance(s.event, Held | CoupFinished))
                risky = any(conceals(each.before) for each in taken)
                story.pictures.append(
                    Picture(played.entry.at, sha256, withheld=risky and self._sealed(played))
                )
            case _ if table.coup and table.coup.id == story.coup:
                story.shoe, story.number = table.shoe.number, table.shoe.coups + 1
            case _ if not story.results:
                story.number = None

    def _prompts(self, played: Played) -> Iterator[str]:
        """As they were published, not as this version would word them."""
        if _coup_due(played.after) != self._story.coup:
            return
        for message in played.entry.messages:
            if message.body.startswith('{"type":"table_changed"'):
                text = json.loads(message.body)["prompt"]["text"]
                if text != self._prompt:
                    self._prompt = text
                    yield text

    def _sealed(self, played: Played) -> bool:
        return played.number > self._unsealed

    def _add_step(self, played: Played, position: int) -> None:
        self._add_bytes(played)
        self._add(played, position, tell(played.steps[position], sealed=self._sealed(played)))

    def _add_bytes(self, played: Played) -> None:
        if raw := played.entry.raw:
            # Even their number is masked: in some protocols a ten is one byte longer.
            text = MASK if self._sealed(played) else raw.hex(" ")
            self._add(played, -1, Told("bytes", text))

    def _add(self, played: Played, position: int, told: Told) -> None:
        self._story.sealed |= self._sealed(played) and MASK in told.text
        self._lines.add(Line(played.number, position, played.entry.at, played.entry.source, *told))
