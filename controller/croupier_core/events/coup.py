"""Events in the life of a coup."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from croupier_core.cards import Card
from croupier_core.events.base import Event
from croupier_core.events.shoe import count_exposed
from croupier_core.reports import ShoeResult
from croupier_core.state import Coup, Dealt, Finished, Hands, Keyed, Result, Table

HISTORY_MAX = 250  # more than any shoe holds; it bounds a table that never starts a new one


def _add(table: Table, card: Dealt) -> Table:
    coup = table.current
    muddled = coup.muddled
    if len(coup.hand(card.hand)) == 2 and len(coup.seen.get(card.hand, ())) != 2:
        muddled = (*muddled, card.hand)
    return table.with_coup(
        cards=(*coup.cards, card), muddled=muddled, camera_waited=False, confirmed=False
    )


def _change(table: Table, hand: str, index: int, **changes: Any) -> Table:
    cards = list(table.cards)
    at = [at for at, card in enumerate(cards) if card.hand == hand][index]
    cards[at] = replace(cards[at], **changes)
    return table.with_coup(cards=tuple(cards))


def _faces(result: Result) -> Counter[Card]:
    return Counter(card for cards in result.hands.values() for card in cards if card)


@dataclass(frozen=True)
class CoupOpened(Event):
    coup: int

    def apply(self, table: Table) -> Table:
        coup = Coup(self.coup, free=table.free_hand, by_hand=table.by_hand)
        return replace(table, coup=coup, coups_opened=self.coup, free_hand=False)


@dataclass(frozen=True)
class CoupDropped(Event):
    """It had no cards, and no bets that are not settled elsewhere."""

    def apply(self, table: Table) -> Table:
        return replace(table, coup=None, free_hand=table.current.free)


@dataclass(frozen=True)
class CardDealt(Event):
    card: Dealt

    def apply(self, table: Table) -> Table:
        played = table.shoe.overdraw_played and bool(table.cards)
        return _add(table, self.card).with_shoe(
            drawn=table.shoe.drawn + 1, voided=False, overdraw_played=played
        )


@dataclass(frozen=True)
class KeptCardDealt(Event):
    hand: str
    exposed: bool

    def apply(self, table: Table) -> Table:
        card = Dealt(self.hand, shoe=table.kept[0], exposed=self.exposed, kept=True)
        table, kept = _add(table, card).with_shoe(voided=False), table.kept[1:]
        return replace(table, kept=kept, free_hand=table.free_hand and bool(kept))


@dataclass(frozen=True)
class SurplusDealt(Event):
    """A card that the shoe called an overdraw belongs to a hand after all."""

    card: Dealt

    def apply(self, table: Table) -> Table:
        table = _add(table, self.card).with_shoe(overdraw_played=True)
        return replace(table, surplus=table.surplus[1:])


@dataclass(frozen=True)
class EntryMade(Event):
    entry: Keyed

    def apply(self, table: Table) -> Table:
        return table.with_coup(entries=(*table.current.entries, self.entry))


@dataclass(frozen=True)
class EntryUndone(Event):
    def apply(self, table: Table) -> Table:
        *earlier, last = table.current.entries
        table = table.with_coup(entries=tuple(earlier))
        if not last.new:
            return _change(table, last.hand, last.index, person=None)
        if last.surplus:
            surplus = (table.cards[-1].shoe, *table.surplus)
            return replace(table.with_coup(cards=table.cards[:-1]), surplus=surplus)
        return table.with_coup(cards=table.cards[:-1]).with_shoe(drawn=table.shoe.drawn - 1)


@dataclass(frozen=True)
class NextCardSeen(Event):
    """It lies face up in the shoe, so the coup that gets it is played without wagers."""

    def apply(self, table: Table) -> Table:
        return table.with_coup(known_card=len(table.cards))


@dataclass(frozen=True)
class ShoeRead(Event):
    hand: str
    index: int
    card: Card

    def apply(self, table: Table) -> Table:
        return _change(table, self.hand, self.index, shoe=self.card)


@dataclass(frozen=True)
class PersonRead(Event):
    hand: str
    index: int
    card: Card

    def apply(self, table: Table) -> Table:
        return _change(table, self.hand, self.index, person=self.card)


@dataclass(frozen=True)
class CameraRead(Event):
    seen: Hands

    def apply(self, table: Table) -> Table:
        return table.with_coup(seen=self.seen)


@dataclass(frozen=True)
class CameraWaited(Event):
    def apply(self, table: Table) -> Table:
        return table.with_coup(camera_waited=True)


@dataclass(frozen=True)
class HandExposed(Event):
    hand: str
    by: str

    def apply(self, table: Table) -> Table:
        cards = (replace(c, exposed=True) if c.hand == self.hand else c for c in table.cards)
        return table.with_coup(cards=tuple(cards), camera_waited=False)


@dataclass(frozen=True)
class CardsRelaid(Event):
    """The cards, in shoe order, go to these hands. Any left over are surplus."""

    hands: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        cards = tuple(replace(c, hand=h) for c, h in zip(table.cards, self.hands, strict=False))
        over = tuple(card.face for card in table.cards[len(self.hands) :])
        table = table.with_coup(cards=cards, overdraws=table.current.overdraws + len(over))
        return replace(table, surplus=(*over, *table.surplus))


@dataclass(frozen=True)
class ThirdCardsReordered(Event):
    """The card just added left the shoe before the one ahead of it."""

    def apply(self, table: Table) -> Table:
        *opening, later, earlier = table.cards
        return table.with_coup(cards=(*opening, earlier, later))


@dataclass(frozen=True)
class ShoeRuled(Event):
    result: ShoeResult

    def apply(self, table: Table) -> Table:
        return table.with_coup(shoe_result=self.result)


@dataclass(frozen=True)
class CoupTakenOver(Event):
    """People finish this coup without the shoe."""

    def apply(self, table: Table) -> Table:
        return table.with_coup(by_hand=True)


@dataclass(frozen=True)
class Confirmed(Event):
    def apply(self, table: Table) -> Table:
        return table.with_coup(confirmed=True)


@dataclass(frozen=True)
class CoupFinished(Event):
    result: Result

    def apply(self, table: Table) -> Table:
        coup, shoe = table.current, table.shoe
        left = shoe.coups_left
        if left and (coup.cards or self.result.status == "final"):
            left -= 1
        table = count_exposed(table, *(card.shown for card in coup.cards)).with_shoe(
            coups=self.result.number,
            coups_left=left,
            played=shoe.played + len(coup.cards),
            voided=self.result.status == "void" or (coup.by_hand and coup.shoe_result is None),
        )
        past = Finished(self.result, table.rules, coup.bets, bank=table.bank)
        history = (*table.history, past)[-HISTORY_MAX:]
        # Voided before its first card, a free hand leaves the exposed card still to be dealt.
        unplayed = coup.known_card is not None and coup.known_card >= len(coup.cards)
        free_hand = table.free_hand or unplayed or (coup.free and not coup.cards)
        return replace(table, coup=None, history=history, free_hand=free_hand)


@dataclass(frozen=True)
class ResultRevised(Event):
    result: Result

    def apply(self, table: Table) -> Table:
        if self.result.shoe == table.shoe.number and (old := table.finished(self.result.coup)):
            exposed = Counter(table.shoe.exposed) - _faces(old.result) + _faces(self.result)
            table = table.with_shoe(exposed=dict(exposed))
        history = (
            replace(past, result=self.result) if past.result.coup == self.result.coup else past
            for past in table.history
        )
        return replace(table, history=tuple(history))
