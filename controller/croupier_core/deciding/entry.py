"""Cards and outcomes that the dealer keys in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from croupier_core import claims
from croupier_core.angel_eye import POSITIONS
from croupier_core.cards import DECK, Card
from croupier_core.deciding import cards, lapses, reader, results
from croupier_core.deciding.declaring import Filled, TableCommand
from croupier_core.deciding.draft import Draft, Refused, require, require_open
from croupier_core.deciding.opening import begin_dealing, discard_surplus
from croupier_core.events.coup import EntriesChanged
from croupier_core.events.shoe import CoupsRecounted, CutCardDrawn, PlayResumed, ShoeExtended
from croupier_core.games import game_of
from croupier_core.games.base import Draw, Unread
from croupier_core.inputs import Request
from croupier_core.ledger import IN_SHOE, ShoeCard
from croupier_core.roads import Mark
from croupier_core.situation import is_burning, next_step, turn
from croupier_core.state import Finished, Keyed, Table


@dataclass(frozen=True)
class EnterCard(TableCommand):
    """Keys in the card that the prompt asks for; null for a face-down one.

    `turn` repeats the offer's, so that a late or doubled entry is refused as stale.
    """

    type = "enter_card"
    rank = 40
    turn: Filled[str]
    card: Card | None = None

    def carry_out(self, draft: Draft, _: Request) -> None:
        table, face = draft.table, self.card
        _check_turn(table, self.turn)
        step = next_step(table)
        if table.shoe.stage == "unread":
            require(face, "invalid/no-card")
            aside = (card for card in reversed(table.ledger.cards) if not card.place.coup)
            turned = next((card for card in aside if card.facing == "up" and not card.face), None)
            if turned:
                reader.burn_by_value(draft, _keyed(turned, face), turned.place)
            else:  # a correction has played it after all
                reader.set_burn(draft, 0)
        elif table.keyed and is_burning(table):
            _key_burn(draft, face)
            if not (is_burning(draft.table) or draft.table.cards):
                lapses.end_with_burn(draft)
        elif isinstance(step, Unread) and not table.follows_shoe:
            require(face, "invalid/no-card")
            # An unread third card may lie beside two that are still face down.
            card = next(each for each in table.hand(step.hand) if each.exposed and not each.face)
            cards.amend(draft, _keyed(card, face))
            _remember(draft, Keyed(card.id, card.place, card.facing))
        elif not table.keyed:
            raise Refused("not-now/shoe-supplies")
        elif isinstance(step, Draw):
            require_open(table)
            index = len(table.hand(step.hand))
            require(face or not game_of(table).face_up(table.rules, index), "invalid/no-card")
            _key_draw(draft, face)
        else:
            raise Refused("not-now/no-card-due")

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if _may_key(table) and (table.keyed or _has_unread_card(table)):
            now = turn(table)
            yield from (cls(now, DECK[0]), cls(now, None))

    def offer(self) -> dict[str, Any]:
        """A null `card` offers to deal it face down."""
        return super().offer() | ({} if self.card else {"card": None})


@dataclass(frozen=True)
class UndoCard(TableCommand):
    """Takes back the card or face last keyed in. `turn` repeats the offer's."""

    type = "undo_card"
    rank = 41
    turn: Filled[str]

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        _check_turn(table, self.turn)
        require(table.keyed and _may_undo(table), "not-now/nothing-keyed")
        *earlier, last = table.current.entries
        draft.emit(EntriesChanged(tuple(earlier)))
        card = replace(table.ledger[last.card], person=None, facing=last.facing)
        if last.place:
            cards.amend(draft, replace(card, place=last.place, keyed=last.place.kind == "hand"))
        else:
            cards.strike(draft, card)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup and table.coup.entries and _may_key(table):
            yield cls(turn(table))


@dataclass(frozen=True)
class EnterResult(TableCommand):
    """Keys in an outcome at a table that takes only results. `turn` repeats the offer's."""

    type = "enter_result"
    rank = 42
    turn: Filled[str]
    winner: Literal["player", "banker", "tie"]
    player_pair: bool = False
    banker_pair: bool = False
    natural: bool = False

    def carry_out(self, draft: Draft, _: Request) -> None:
        require(draft.table.rules.source == "results", "not-now/cards-only")
        require_open(draft.table)
        _check_turn(draft.table, self.turn)
        begin_dealing(draft)
        mark = Mark(self.winner, self.player_pair, self.banker_pair, self.natural)
        results.finish_as(draft, mark)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.rules.source == "results" and _may_key(table):
            yield cls(turn(table), "tie")


@dataclass(frozen=True)
class UndoResult(TableCommand):
    """Takes back the outcome just keyed in. A supervisor corrects or voids an earlier one."""

    type = "undo_result"
    rank = 43
    coup: Filled[int]

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        require(table.rules.source == "results", "not-now/supervisor-corrects")
        require_open(table)
        last = _just_entered(table)
        if last is None or last.result.coup != self.coup:
            raise Refused("stale/not-last")
        require(not last.bets, "not-now/settled")
        results.revise(draft, last, table, None)
        draft.emit(CoupsRecounted(last.result.number - 1))
        # The coup is to be entered again, and must not push the last hand into the next shoe.
        if table.shoe.stage == "ended":
            draft.emit(PlayResumed(1 if table.shoe.cut else None))
        elif table.shoe.extended:
            draft.emit(ShoeExtended(earned=False))
        elif table.shoe.coups_left:
            draft.emit(CutCardDrawn(table.shoe.coups_left + 1))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.rules.source == "results" and _may_key(table) and (last := _just_entered(table)):
            yield cls(last.result.coup)


def _just_entered(table: Table) -> Finished | None:
    """The one outcome that a dealer may take back: this shoe's latest, as it was keyed in."""
    last = table.history[-1] if table.history else None
    untouched = last and last.result.status == "final" and last.result.shoe == table.shoe.number
    return last if untouched else None


def _may_key(table: Table) -> bool:
    return not table.hold and (table.shoe.stage == "unread" or not table.follows_shoe)


def _has_unread_card(table: Table) -> bool:
    return table.shoe.stage == "unread" or not all(card.face for card in table.cards)


def _keyed(card: ShoeCard, face: Card | None) -> ShoeCard:
    return replace(card, person=face, keyed=True, facing="up" if face else "down")


def _key_burn(draft: Draft, face: Card | None) -> None:
    """With no face, the whole of the burn is taken as done, as nobody sees those cards."""
    reader.start_burn(draft)
    while True:
        out = (*draft.table.waiting, *draft.table.ledger.at(IN_SHOE))
        card = next(
            (c for c in out if claims.claim_of(c).to not in claims.BURNS), None
        ) or cards.unheard(draft)
        reader.burn(draft, replace(card, person=face, keyed=bool(face)))
        if face or draft.table.shoe.stage != "burning":
            return


def _key_draw(draft: Draft, face: Card | None) -> None:
    if not draft.table.cards and any(map(claims.opens_a_coup, draft.table.waiting[:1])):
        discard_surplus(draft)  # the shoe has begun this coup with another card
    begin_dealing(draft)
    table, step = draft.table, next_step(draft.table)
    if not isinstance(step, Draw):  # a new shoe has begun, under other rules
        return
    out = claims.card_to_key(table, (step.hand, len(table.hand(step.hand))))
    card = out or cards.unheard(draft)
    trusted = face is None and claims.position_of(card) in POSITIONS  # its shoe named its place
    cards.deal(draft, card if trusted else _keyed(card, face), step.hand)
    _remember(draft, Keyed(card.id, out.place if out else None, card.facing))


def _remember(draft: Draft, entry: Keyed) -> None:
    draft.emit(EntriesChanged((*draft.table.current.entries, entry)))


def _may_undo(table: Table) -> bool:
    if not (table.coup and table.coup.entries):
        return False
    last = table.coup.entries[-1]
    # A reader that has come back to life may have dealt on.
    return bool(last.place and last.place.coup) or last.card == table.cards[-1].id


def _check_turn(table: Table, given: str) -> None:
    require(given == turn(table), "stale/turn")
    require(not table.hold, "not-now/held")
