"""Each of format 1's 67 kinds of event, told as today's."""

from dataclasses import replace

from croupier.journal import codec
from croupier.journal.format1 import rows
from croupier.journal.format1.cards import Remarked, Retelling
from croupier.journal.format1.rows import Data, Flags, face_of
from croupier.journal.records import Step
from croupier_core.events import coup, shoe
from croupier_core.events.cards import CardPlaced, CardSeen, CardStruck, ShoeRead
from croupier_core.events.table import Answered, DealingByHand, Held, Released
from croupier_core.ledger import BURNED, DISCARDED, KEPT, SURPLUS, Cards, ShoeCard, in_hand
from croupier_core.reports import ShoeResult
from croupier_core.state import Finding, Followed, Result, Stage, Table

RECALLED_COUPS = 10


def retell(table: Table, flags: Flags, entry: int, events: str) -> tuple[list[Step], Table]:
    """An entry's steps, and the table after them. It brings `flags` up to date."""
    telling = _Entry(table, flags, entry)
    for data in rows.parse(events):
        telling.tell(data)
    telling.strike_taken()
    return telling.steps, telling.table


class _Entry(Retelling):
    _borrowed: Cards = ()  # by the correction that follows

    def tell(self, data: Data) -> None:
        if data["$"] in rows.UNCHANGED:
            self.ruling |= data["$"] == "Ruled"
            self.emit(rows.event_of(data))
            return
        for part in (self._of_a_hand, self._of_a_loose_card, self._of_the_coup, self._of_the_shoe):
            if part(data):
                return
        raise LookupError("format 1 has no such event")

    def _of_a_hand(self, data: Data) -> bool:
        table, flags = self.table, self.flags
        match data["$"]:
            case "CardDealt":
                flags.overdraw_played = flags.overdraw_played if table.cards else None
                self.deal_new(data["card"])
                flags.astray = False
            case "KeptCardDealt":
                self.deal(table.kept[0], data["hand"], exposed=data["exposed"])
                flags.astray = False
                flags.free_hand &= bool(self.table.kept)
            case "SurplusDealt":
                dealt = data["card"]
                if dealt["person"]:
                    self.read_by_person(table.surplus[0], face_of(dealt["person"]))
                self.deal(table.surplus[0], dealt["hand"], exposed=dealt["exposed"])
                flags.overdraw_played = table.surplus[0].id
            case "ShoeRead":
                self.emit(ShoeRead(self._named(data).id, face_of(data["card"])))
            case "PersonRead":
                self.read_by_person(self._named(data), face_of(data["card"]))
            case "HandExposed":
                for card in table.hand(data["hand"]):
                    self.turn_up(card)
                self.emit(coup.HandExposed(data["hand"], data["by"]))
                flags.camera_waited = False
            case "EntryMade":
                entries = (*table.current.entries, rows.entry_of(data["entry"], table))
                self.emit(coup.EntriesChanged(entries))
            case "EntryUndone":
                self._undo_entry()
            case "CardsRelaid":
                self._relay(data["hands"])
            case "ThirdCardsReordered":
                self.move_behind(table.cards[-2], table.cards[-1:])
                self.emit(Remarked("That card left the shoe before Banker's third"))
            case _:
                return False
        return True

    def _of_a_loose_card(self, data: Data) -> bool:
        table = self.table
        match data["$"]:
            case "CardBurned":
                self.draw(BURNED, face_of(data["card"]))
            case "SurplusDrawn":
                self.draw(SURPLUS, face_of(data["card"]))
            case "SurplusDiscarded":
                self.put(table.surplus[0], DISCARDED, face_of(data["card"]))
            case "SurplusKept":
                if data["exposed"]:
                    self.flags.free_hand = True
                    self.emit(CardSeen(table.surplus[0].id, "down", table.coups_opened + 1))
                self.put(table.surplus[0], KEPT, face_of(data["card"]))
            case "KeptCardsDiscarded":
                self._discard(table.kept)
            case "SetAsideCardPlayed":
                self._borrowed = (table.kept + table.surplus)[: len(self._borrowed) + 1]
                self.flags.overdraw_played = self._borrowed[0].id
            case "NextCardSeen":
                self.flags.known_card = len(table.cards)
                self.emit(Remarked("The room has seen the next card"))
            case "ReportQueued":
                self.queue(rows.report_of(data["report"]), first=data["first"])
            case "ReportTaken":
                self.take(data["position"])
            case _:
                return False
        return True

    def _of_the_coup(self, data: Data) -> bool:
        table, flags = self.table, self.flags
        match data["$"]:
            case "CoupOpened":
                self.emit(replace(coup.CoupOpened.next_at(table), coup=data["coup"]))
                opened = self.table.with_coup(free=flags.free_hand)
                self.table = opened.with_(followed=Followed(coup=data["coup"]))
                flags.free_hand = False
            case "CoupDropped":
                self.emit(coup.CoupDropped())
                self._leave_coup(free_hand=table.current.free)
            case "CoupFinished":
                self._finish(codec.decode(Result, data["result"]))
            case "ResultRevised":
                self._revise(codec.decode(Result, data["result"]))
            case "CameraWaited":
                self.emit(coup.CameraWaited(0))
                flags.camera_waited = True
            case "Held":
                self.table = table.with_coup(entries=())
                self.emit(Held(Finding(data["hold"]["code"], table.current.id)))
                flags.holds += (data["hold"]["code"],)
            case "Released":
                self.emit(Answered(Finding(flags.holds[-1], table.current.id)))
                self.emit(Released())
                flags.holds = ()
                flags.camera_overruled |= "camera" in data["waived"]
            case "DealingByHand":
                if table.coup and not table.cards:
                    self.table = table.with_coup(by_hand=data["enabled"])
                self.emit(DealingByHand(data["enabled"]))
            case _:
                return False
        return True

    def _of_the_shoe(self, data: Data) -> bool:
        table, flags = self.table, self.flags
        match data["$"]:
            case "ShoeStarted":
                self._discard(table.surplus + table.kept)
                recalled = table.history[-RECALLED_COUPS:]
                oldest = recalled[0].result.coup if recalled else table.coup_id
                self.emit(
                    shoe.ShoeStarted(data["stage"], oldest, data["burn_left"], data["partial"])
                )
                flags.astray, flags.overdraw_played = False, None
            case "ShoeEnded":
                self._discard(table.surplus + table.kept)
                self.table = self.table.with_(by_hand=False)
                self.emit(shoe.ShoeEnded())
                flags.free_hand = False
            case "BurnSet":
                self._set_burn(data)
            case "PlayResumed":
                self.emit(shoe.PlayResumed(1 if table.shoe.cut else None))
            case "ShoeRuled":
                self.emit(shoe.ShoeRuled(codec.decode(ShoeResult, data["result"])))
            case "ShoeStrayed":
                flags.astray = data["astray"]
                how = "is dealing" if flags.astray else "has ended"
                self.emit(Remarked(f"The shoe {how} a coup that the table is not following"))
            case _:
                return False
        return True

    def _named(self, data: Data) -> ShoeCard:
        card: ShoeCard = self.table.hand(data["hand"])[data["index"]]
        return card

    def _discard(self, cards: Cards) -> None:
        for card in cards:
            self.put(card, DISCARDED)

    def _undo_entry(self) -> None:
        *earlier, last = self.table.current.entries
        card = self.table.ledger[last.card]
        self.emit(coup.EntriesChanged(tuple(earlier)))
        if last.place is None:
            self.emit(CardStruck(card.id))
        elif last.place == SURPLUS:
            self.set_aside(card, card.shoe)
        else:
            self.read_by_person(card, None)

    def _relay(self, hands: list[str]) -> None:
        cards, number = self.table.cards, self.table.current.id
        for card, hand in zip(cards, hands, strict=False):
            if card.hand != hand:
                self.emit(CardPlaced(card.id, in_hand(number, hand)))
        for card in reversed(cards[len(hands) :]):
            self.set_aside(card, card.face)

    def _set_burn(self, data: Data) -> None:
        left, face, table = data["left"], face_of(data["card"]), self.table
        # A checkpoint has no burned cards, and may fall between one and the keying of its face.
        spent = [card for card in table.ledger.cards if card.place in (BURNED, DISCARDED)]
        if spent and (face or left is None):
            if spent[-1].face != face:
                self.read_by_person(spent[-1], face)
            self.turn_up(spent[-1])
        stage: Stage = "unread" if left is None else "burning" if left else "playing"
        self.emit(shoe.BurnSet(stage, left or 0, face or table.shoe.burn_card))

    def _finish(self, result: Result) -> None:
        table, flags = self.table, self.flags
        cards, ended, left = table.cards, table.current, table.shoe.coups_left
        if left and (cards or result.status == "final"):
            left -= 1
        self.emit(coup.CoupFinished(self._with_its_cards(result), left))
        flags.astray = result.status == "void" or (ended.by_hand and not table.shoe_result)
        unplayed = flags.known_card is not None and flags.known_card >= len(cards)
        self._leave_coup(free_hand=flags.free_hand or unplayed or (ended.free and not cards))

    def _leave_coup(self, *, free_hand: bool) -> None:
        flags = self.flags
        flags.camera_waited = flags.camera_overruled = False
        flags.known_card, flags.free_hand = None, free_hand

    def _revise(self, result: Result) -> None:
        if result.status == "corrected":
            self.correct(result, self._borrowed)
        self.emit(coup.ResultRevised(self._with_its_cards(result)))

    def _with_its_cards(self, result: Result) -> Result:
        cards = self.table.ledger.of_coup(result.coup)
        return replace(result, cards=tuple(card.id for card in cards))
