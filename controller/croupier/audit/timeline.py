"""Everything that bears on one coup, in the order that it was journalled."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from croupier.audit.books.movements import with_credit
from croupier.audit.books.wording import moved
from croupier.audit.journal_view import Checkpoint, JournalView, Played
from croupier.audit.secrecy import conceals, unsealed_through
from croupier.audit.times import entries_at
from croupier.audit.wording import MASK, Told, tell
from croupier.errors import UserError
from croupier.journal.records import Step
from croupier_core.events import Event, books, cards, wallet
from croupier_core.events.coup import (
    CameraMuddled,
    CoupFinished,
    CoupOpened,
    EntriesChanged,
    ResultRevised,
)
from croupier_core.events.limits import NoticeCounted
from croupier_core.events.shoe import (
    DealFollowed,
    EyeChanged,
    ReportQueued,
    ReportTaken,
    ShoeStarted,
)
from croupier_core.events.table import (
    Answered,
    EvidenceKept,
    Held,
    IncidentNoted,
    PinRefused,
    Ruled,
)
from croupier_core.ledger import IN_SHOE, WAITING, ShoeCard
from croupier_core.reports import Report
from croupier_core.state import Result, Table

Origin = tuple[Played, int]  # an entry, and the position of an event in it


class Line(NamedTuple):
    entry: int
    position: int  # within the entry
    part: int  # within the event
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


def timeline(journal: JournalView, coup: int) -> Timeline:
    last = journal.table.coups_opened
    if not 1 <= coup <= last:
        known = f"Its coups are 1 to {last}" if last else "None has been dealt yet"
        raise UserError(f"{journal.path} has no coup {coup}. {known}.")
    builder = _TimelineBuilder(coup, unsealed_through(journal))
    for played in _bearing_on(journal, coup):
        builder.read(played)
    return builder.finish()


def coup_numbered(journal: JournalView, shoe: int, number: int) -> int:
    """The latest with that number, as an outcome that is taken back gives its number up."""
    now, found = journal.table, None
    if now.coup and (now.shoe.number, now.shoe.coups + 1) == (shoe, number):
        return now.coup.id
    for played in journal.play(journal.before_shoe(shoe)):
        for step in played.steps:
            match step.event:
                case CoupFinished(result) if (result.shoe, result.number) == (shoe, number):
                    found = result.coup
        if played.after.shoe.number > shoe:
            break
    if found is None:
        raise UserError(
            f"Shoe {shoe} has no coup number {number}. `--shoe {shoe}` lists its coups."
        )
    return found


def coup_at(journal: JournalView, at: str) -> int:
    """The coup in progress at that time, or else the last one before it."""
    coups = sorted({journal.table_after(n).coups_opened for n in entries_at(journal, at)} - {0})
    if not coups:
        raise UserError(f"No coup had begun by {at}. Times are UTC unless they carry an offset.")
    if len(coups) > 1:
        titles = ". ".join(timeline(journal, coup).title for coup in coups)
        options = " or ".join(f"--coup {coup}" for coup in coups)
        raise UserError(
            f"The table's clock was set back, so {at} names {len(coups)} coups, in this order. "
            f"{titles}. Choose with {options}."
        )
    return coups[0]


def _bearing_on(journal: JournalView, coup: int) -> Iterator[Played]:
    """Its money may stay open for months, so the shoes in which that only waited are skipped."""
    entries = journal.play(journal.before_coup(coup))
    while played := next(entries, None):
        yield played
        if not _beyond_correction(played.after, coup):
            continue
        if not _money_open(played.after, coup):
            return
        if played.entry.checkpoint:
            entries = journal.play(_last_alike(journal, played, coup))


def _last_alike(journal: JournalView, played: Played, coup: int) -> Checkpoint:
    """The last checkpoint, from this entry's on, at which the coup has the same money open."""
    later = [each for each in journal.checkpoints if each.number >= played.number]
    waiting = _money_open(played.after, coup)
    changed = bisect_left(
        later, True, lo=1, key=lambda each: _money_open(journal.table_at(each), coup) != waiting
    )
    return later[changed - 1]


def _beyond_correction(table: Table, coup: int) -> bool:
    return bool(table.history) and table.history[0].result.coup > coup


def _money_open(table: Table, coup: int) -> list[object]:
    items = [item for item in table.books.items if item.coup == coup]
    return [*items, *(call for call in table.wallet.outbox.values() if call.coup == coup)]


def _coups_paid_for(event: Event) -> list[int | None]:
    """Of an event of the books or the wallet, which may come long after its coup."""
    match event:
        case books.Booked(movements):
            return [movement.coup for movement in movements]
        case books.ItemListed(item) | books.ItemCleared(item):
            return [item.coup]
        case books.AccountClosed():  # its coup is only the last before it
            return [None]
        case wallet.Reserved(awaited) | wallet.Debited(awaited) | wallet.Declined(awaited):
            return [awaited.debit.coup]
        case wallet.CallQueued(call) | wallet.CallEnded(call):
            return [call.coup]
        case wallet.BalanceHeard(_, _, answered):
            return [answered.coup if answered else None]
    return []


def _coup_in_hand(played: Played) -> int:
    """For money that names no coup. It is booked last, when the next may have opened."""
    settled = (s.event for s in played.steps if isinstance(s.event, CoupFinished | ResultRevised))
    return next((event.result.coup for event in settled), played.before.coup_id)


def _owners(played: Played) -> Iterator[set[int]]:
    """The coups that each event names, else the one being settled or dealt, else the next."""
    settling, in_hand = None, _coup_in_hand(played)
    for step in played.steps:
        event, was, now = step.event, *_card_of(step)
        taken = isinstance(event, ReportTaken) or (was is not None and was.place == WAITING)
        if isinstance(event, CoupFinished | ResultRevised):
            settling = event.result.coup
        elif taken or isinstance(event, CoupOpened | ShoeStarted | cards.CardDrawn):
            settling = None
        named = {card.place.coup for card in (was, now) if card} | {getattr(event, "coup", 0) or 0}
        if isinstance(event, Held):
            named = {event.finding.coup, step.before.coup_id}
        if paid_for := _coups_paid_for(event):
            named = {coup or in_hand for coup in paid_for}
        yield named - {0} or {settling or step.before.coup_id}


def _card_of(step: Step) -> tuple[ShoeCard | None, ShoeCard | None]:
    """The card that an event is about, before it and after."""
    card = getattr(step.event, "card", None)
    number = card.id if isinstance(card, ShoeCard) else card
    if not isinstance(number, int):
        return None, None
    return step.before.ledger.find(number), step.after.ledger.find(number)


def _goes_without_saying(played: Played, step: Step) -> bool:
    """Every card and report joins a queue, but that is worth a line only if it has to wait."""
    match step.event:
        case EyeChanged() | EntriesChanged() | CameraMuddled() | Answered() | NoticeCounted():
            return True
        case DealFollowed(_, coup):
            return coup is not None
        case IncidentNoted(finding):
            return finding == played.after.hold
        case ReportQueued(queued):
            return queued not in played.after.queue
        case ReportTaken():
            return step.before.queue[0] not in played.before.queue
    _, card = _card_of(step)
    if card is None or card.place not in (WAITING, IN_SHOE):
        return False
    return not _still_waits(card, played) or (card.place, card.seen) == (IN_SHOE, None)


def _still_waits(card: ShoeCard, played: Played) -> bool:
    return any(each.id == card.id for each in played.after.ledger.at(card.place))


class _TimelineBuilder:
    def __init__(self, coup: int, unsealed: int) -> None:
        self._story = Timeline(coup)
        self._unsealed = unsealed
        self._lines: set[Line] = set()
        self._waiting: dict[int, Origin] = {}  # by card
        self._queued: dict[Report, list[Origin]] = {}
        self._wrong_pins: list[Origin] = []
        self._prompt = ""

    def read(self, played: Played) -> None:
        coup = self._story.coup
        if not played.steps and played.before.coup_id == coup:
            self._add_bytes(played)
        for position, (step, owners) in enumerate(zip(played.steps, _owners(played), strict=True)):
            causes = self._causes(played, position)
            if coup in owners:
                for origin in (*causes, (played, position)):
                    self._add_step(*origin)
                self._note(played, step)
        for text in self._prompts(played):
            self._add(played, len(played.steps), Told("prompt", text))

    def finish(self) -> Timeline:
        self._story.lines = sorted(self._lines)
        return self._story

    def _causes(self, played: Played, position: int) -> list[Origin]:
        """Earlier events that led to this one, perhaps while another coup was in progress."""
        step = played.steps[position]
        match step.event:
            case cards.CardDrawn(card) if card.place == WAITING and _still_waits(card, played):
                self._waiting[card.id] = (played, position)
            case cards.CardPlaced(number) | cards.CardStruck(number) if number in self._waiting:
                return [self._waiting.pop(number)]
            case cards.CardPlaced():  # a ruling on one coup may move another's card
                rulings = (isinstance(each.event, Ruled) for each in played.steps)
                return [(played, at) for at, ruling in enumerate(rulings) if ruling]
            case ReportQueued(queued):
                self._queued.setdefault(queued.report, []).append((played, position))
            case ReportTaken() if origins := self._queued.get(step.before.queue[0].report):
                return [origins.pop(0)]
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
            case _ if _coups_paid_for(step.event):
                pass
            case _ if table.coup and table.coup.id == story.coup:
                story.shoe, story.number = table.shoe.number, table.shoe.coups + 1
            case _ if not story.results:
                story.number = None

    def _prompts(self, played: Played) -> Iterator[str]:
        """As they were published, not as this version would word them."""
        if played.after.coup_id != self._story.coup:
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
        step = played.steps[position]
        if isinstance(step.event, books.Booked):
            in_hand = _coup_in_hand(played)
            for part, each in enumerate(with_credit(step.event, step.before)):
                if (each.movement.coup or in_hand) == self._story.coup:
                    self._add(played, position, Told("money", moved(each)), part)
        elif not _goes_without_saying(played, step):
            self._add(played, position, tell(step, sealed=self._sealed(played)))

    def _add_bytes(self, played: Played) -> None:
        if raw := played.entry.raw:
            # Even their number is masked: in some protocols a ten is one byte longer.
            text = MASK if self._sealed(played) else raw.hex(" ")
            self._add(played, -1, Told("bytes", text))

    def _add(self, played: Played, position: int, told: Told, part: int = 0) -> None:
        self._story.sealed |= self._sealed(played) and MASK in told.text
        entry = played.entry
        self._lines.add(Line(played.number, position, part, entry.at, entry.source, *told))
