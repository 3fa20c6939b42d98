"""Format 1's lists of faces, followed in a ledger."""

from dataclasses import dataclass, replace
from typing import Any

from croupier.journal.format1 import rows
from croupier.journal.format1.rows import Backlogged, Data, Flags, face_of
from croupier.journal.records import Step
from croupier_core.angel_eye import AngelEye, hear
from croupier_core.cards import Card
from croupier_core.events import Event
from croupier_core.events.cards import (
    CardDealt,
    CardDrawn,
    CardPlaced,
    CardSeen,
    CardStruck,
    PersonRead,
    ShoeRead,
)
from croupier_core.events.shoe import ReportQueued, ReportTaken
from croupier_core.ledger import (
    DISCARDED,
    IN_SHOE,
    SURPLUS,
    WAITING,
    Cards,
    Loan,
    Place,
    ShoeCard,
    in_hand,
)
from croupier_core.reports import CardOut, Drawn, Report
from croupier_core.state import Queued, Result, Table

# Cards are numbered from their entry, so that replay from any checkpoint numbers them alike.
NUMBERS_PER_ENTRY = 100
# Format 1 did not count a card that a correction added, which was often another coup's too.
NO_SHOE = 0


@dataclass(frozen=True)
class Remarked(Event):
    """Something that format 1 recorded and format 2 has no event for. It is never stored."""

    text: str


class Retelling:
    """One entry's steps. Between two of them the table may change with no event to say so."""

    def __init__(self, table: Table, flags: Flags, entry: int) -> None:
        self.table = table
        self.flags = flags
        self.steps: list[Step] = []
        self.ruling = False  # so a person who reads a card is a supervisor
        self._first_number = entry * NUMBERS_PER_ENTRY
        self._taken: Backlogged | None = None  # out of the backlog, and yet to be put somewhere

    def emit(self, event: Event) -> None:
        before, self.table = self.table, event.apply(self.table)
        self.steps.append(Step(event, before, self.table))

    # Cards that leave the shoe

    def draw(self, place: Place, face: Card | None) -> None:
        if card := self._pick_up(face):
            self.put(card, place)
        else:
            self._add(place, face, self.table.waiting)

    def deal_new(self, dealt: Data) -> None:
        hand, face, person = dealt["hand"], face_of(dealt["shoe"]), face_of(dealt["person"])
        if dealt["unheard"]:
            later = self.table.surplus + self.table.waiting
            keyed = bool(person) and not self.ruling
            card = self._add(WAITING, None, later, person=person, keyed=keyed, heard=False)
        elif self._skipped_to(hand) or not (taken := self._pick_up(face)):
            card = self._add(WAITING, face, self.table.waiting)
        else:
            card = taken
        self.deal(card, hand, exposed=dealt["exposed"])

    def queue(self, report: Report, *, first: bool) -> None:
        card = None
        if isinstance(report, CardOut):
            face, later = getattr(report, "card", None), self.table.waiting if first else ()
            claim = hear(AngelEye(), report, 0).claim  # for the telling: it knows no `deal`
            card = (self._pick_up(face) or self._add(WAITING, face, later, claim=claim)).id
        else:
            self.emit(ReportQueued(Queued(report)))
        self.flags.backlog.insert(0 if first else len(self.flags.backlog), Backlogged(report, card))
        self._queue_as(self.flags.backlog)

    def take(self, position: int) -> None:
        self.strike_taken()
        taken = self.flags.backlog.pop(position)
        if taken.card is None:
            self._queue_as([taken, *self.flags.backlog])
            self.emit(ReportTaken())
        else:
            ledger, self._taken = self.table.ledger, taken
            unclaimed = ledger.with_changed(replace(ledger[taken.card], claim=None))
            self.table = self.table.with_(ledger=unclaimed)

    def strike_taken(self) -> None:
        """A card that went from the backlog to nowhere was a second pass of another."""
        if self._taken and self._taken.card:
            self.emit(CardStruck(self._taken.card))
        self._taken = None

    # Cards that are out

    def deal(self, card: ShoeCard, hand: str, *, exposed: bool) -> None:
        table, coup = self.table, self.table.current
        if len(table.hand(hand)) == 2 and len(coup.seen.get(hand, ())) != 2:
            self.table = table.with_coup(muddled=(*coup.muddled, hand))
        if exposed:
            self.turn_up(card)
        self.move_behind(card, table.cards)
        self.emit(CardDealt(card.id, in_hand(coup.id, hand)))
        self.flags.camera_waited = False

    def put(self, card: ShoeCard, place: Place, face: Card | None = None) -> None:
        """At the end of that list. The shoe may give its `face` only now."""
        if face and face != card.face:
            self.emit(ShoeRead(card.id, face))
        if place.kind in ("kept", "surplus"):
            self.move_behind(card, self.table.ledger.at(place))
        self.emit(CardPlaced(card.id, place))

    def set_aside(self, card: ShoeCard, face: Card | None) -> None:
        """From a hand to the head of the surplus cards, where it has just one face."""
        others, ledger = self.table.surplus, self.table.ledger
        card = replace(card, shoe=face, person=None, keyed=False, facing="down")
        self.table = self.table.with_(ledger=ledger.with_changed(card))
        self.emit(CardPlaced(card.id, SURPLUS))
        for other in others:
            self.move_behind(other, (card, *others[: others.index(other)]))

    def read_by_person(self, card: ShoeCard, face: Card | None) -> None:
        self.emit(PersonRead(card.id, face, keyed=bool(face) and not self.ruling))

    def turn_up(self, card: ShoeCard) -> None:
        if not card.exposed:
            self.emit(CardSeen(card.id, "up", self.table.coups_opened + 1))

    def move_behind(self, card: ShoeCard, others: Cards) -> None:
        """Format 1 ordered each list by itself, and the ledger has one order for them all."""
        ledger, numbers = self.table.ledger, {other.id for other in others}
        later = [other for other in ledger.after(card) if other.id in numbers]
        if later:
            cards = list(ledger.without(card.id).cards)
            cards.insert(cards.index(later[-1]) + 1, ledger[card.id])
            self.table = self.table.with_(ledger=replace(ledger, cards=tuple(cards)))

    def correct(self, result: Result, borrowed: Cards) -> None:
        """Lays a finished coup's cards again, in shoe order, as the correction has them."""
        own = self.table.ledger.of_coup(result.coup)
        for card in borrowed:
            self.move_behind(card, own)
        spare = [*own, *borrowed]
        for place, face in rows.in_shoe_order(result.coup, result.hands):
            card = spare.pop(0) if spare else self._add_missed(result.coup)
            if card.place != place:
                loan = card.loan if card in own else Loan(card.place, card.facing, card.person)
                self.emit(CardPlaced(card.id, place, loan))
            if card.face != face or card not in own:
                self.read_by_person(card, face)
            self.turn_up(card)
        for card in spare:
            self.emit(CardSeen(card.id, "down", card.seen))
            self.emit(CardPlaced(card.id, DISCARDED))

    def _add(self, place: Place, face: Card | None, later: Cards, **more: Any) -> ShoeCard:
        number = max(self.table.ledger.numbered + 1, self._first_number)
        card = rows.drawn(number, self.table, place, face)
        card = replace(card, **more) if more else card
        self.emit(CardDrawn(card, later[0].id if later else None))
        return card

    def _add_missed(self, coup: int) -> ShoeCard:
        ledger = self.table.ledger
        earlier = [card for card in ledger.cards if 0 < card.place.coup <= coup]
        later = ledger.after(earlier[-1]) if earlier else ledger.cards
        return self._add(IN_SHOE, None, later, of_shoe=NO_SHOE, heard=False)

    def _pick_up(self, face: Card | None) -> ShoeCard | None:
        """The card just taken from the backlog, if this is it."""
        card = self.table.ledger.find(self._taken.card) if self._taken else None
        if card is None or card.shoe != face:
            return None
        self._taken = None
        return card

    def _skipped_to(self, hand: str) -> bool:
        """Whether this card makes up for a lost draw, ahead of the one that was taken."""
        report = self._taken.report if self._taken else None
        if not (self.table.rules.shoe_leads and isinstance(report, Drawn)):
            return False
        return (report.hand, report.index) != (hand, len(self.table.hand(hand)))

    def _queue_as(self, backlog: list[Backlogged]) -> None:
        queue = tuple(Queued(each.report) for each in backlog if each.card is None)
        self.table = self.table.with_(queue=queue)
