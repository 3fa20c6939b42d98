"""A supervisor's rulings on a coup and its cards."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from croupier_core import claims
from croupier_core.cards import Card
from croupier_core.commands import CardAt
from croupier_core.deciding import (
    amendments,
    camera,
    cards,
    corrections,
    doubting,
    holds,
    results,
    voiding,
)
from croupier_core.deciding.declaring import ANYONE, Filled, Ruling
from croupier_core.deciding.draft import (
    Draft,
    Refused,
    current_coup,
    record_ruling,
    require,
    require_no_twin,
)
from croupier_core.deciding.opening import close_betting
from croupier_core.events.coup import CoupTakenOver
from croupier_core.events.shoe import DealFollowed
from croupier_core.events.table import Answered
from croupier_core.hold_kinds import KINDS
from croupier_core.inputs import Request
from croupier_core.ledger import ShoeCard
from croupier_core.roads import Mark
from croupier_core.rules import Remedy
from croupier_core.state import Finding, Finished, Hands, Table


@dataclass(frozen=True)
class Void(Ruling):
    """Voids the coup in progress or, given its `revision`, a finished one. Bets are refunded.

    With `discard_waiting`, cards drawn during the hold are discarded instead of opening a coup.
    """

    type = "void"
    rank = 64
    coup: Filled[int]
    revision: Filled[int | None] = None
    discard_waiting: bool = False

    def carry_out(self, draft: Draft, _: Request) -> None:
        table, hold = draft.table, draft.table.hold
        if table.finished(self.coup):
            if self.revision is None:
                raise Refused("stale/finished")
            _void_finished(draft, self, _revisable(table, self.coup, self.revision))
            return
        current_coup(table, self.coup)
        if table.has_accounts:  # a void may end the shoe, and so close them
            require_no_twin(table)
        if hold and (past := table.finished(hold.coup)) and not (table.cards or table.bets_stand):
            _void_finished(draft, self, past)  # this coup was opened only to be held
            return
        record_ruling(draft, self, self.coup)
        close_betting(draft, "void")
        doubting.rule_on_doubts(draft, bets_stay=False)
        withdraw = hold is not None and KINDS[hold.code].ends_shoe
        voiding.clear_cards(draft, discard_waiting=self.discard_waiting or withdraw)
        results.void(draft, withdraw_shoe=withdraw)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        past = table.finished(table.hold.coup) if table.hold else None
        if past:
            yield cls(past.result.coup, past.result.revision, **ANYONE)
        if table.coup and (table.cards or table.coup.bets or not past):
            yield cls(table.coup.id, **ANYONE)

    def offer(self) -> dict[str, Any]:
        return super().offer() if self.revision else {"type": self.type, "coup": self.coup}


@dataclass(frozen=True)
class Resume(Ruling):
    """Ends a hold: the layout is right, once `cards` are put in place of the shoe's readings."""

    type = "resume"
    rank = 60
    coup: Filled[int]
    cards: tuple[CardAt, ...] = ()

    def carry_out(self, draft: Draft, _: Request) -> None:
        finding = held_for(draft.table, self.coup)
        kind = KINDS[finding.code]
        require(holds.may_resume(draft.table, finding.code), "not-now/remedy")
        mended = self.cards or kind.resume == "as-it-lies"
        require(mended, "not-now/unmended")
        if past := draft.table.finished(finding.coup):
            _resume_finished(draft, self, past, finding)
            return
        record_ruling(draft, self, self.coup)
        draft.emit(Answered(finding))
        left_over = amendments.put_cards(draft, self.cards, finding)
        doubting.rule_on_doubts(draft, bets_stay=True)
        if finding.code == "misplaced-card":
            camera.overrule_zones(draft)
        elif kind.overrules_camera:
            camera.overrule(draft)
        if draft.table.follows_shoe and (kind.loses_shoe or _has_parted_from_shoe(draft.table)):
            _take_from_shoe(draft)
        amendments.clear_left_over(draft, left_over)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup and table.hold:
            yield cls(table.coup.id, **ANYONE)


@dataclass(frozen=True)
class Rebuild(Ruling):
    """Gives each card to the hand that shoe order says it belongs to."""

    type = "rebuild"
    rank = 61
    coup: Filled[int]

    def carry_out(self, draft: Draft, _: Request) -> None:
        finding = held_for(draft.table, self.coup)
        require(finding.code == "wrong-draw", "not-now/in-order")
        record_ruling(draft, self, self.coup)
        amendments.lay_again(draft)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup and table.hold:
            yield cls(table.coup.id, **ANYONE)


@dataclass(frozen=True)
class Rescan(Ruling):
    """Takes what was read during the hold, one card at most, as passes of the unreadable one."""

    type = "rescan"
    rank = 62
    coup: Filled[int]

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        finding = held_for(table, self.coup)
        require(finding.code == "unreadable-card", "not-now/none-unread")
        read = [card for card in table.waiting if card.shoe]
        require(table.waiting, "not-now/not-rescanned")
        require(len(read) <= 1, "not-now/others-read")
        record_ruling(draft, self, self.coup)
        draft.emit(Answered(finding))
        # Any pass may have failed too.
        passes = table.waiting[: table.waiting.index(read[0]) + 1] if read else table.waiting
        cards.strike(draft, *passes)
        cards.amend(draft, replace(table.ledger[finding.cards[0]], shoe=passes[-1].shoe))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup and table.hold:
            yield cls(table.coup.id, **ANYONE)


@dataclass(frozen=True)
class DisposeCard(Ruling):
    """Says what becomes of an extra, early or face-up card."""

    type = "dispose_card"
    rank = 63
    coup: Filled[int]
    remedy: Filled[Remedy]

    def carry_out(self, draft: Draft, _: Request) -> None:
        table, remedy = draft.table, self.remedy
        finding = held_for(table, self.coup)
        require(remedy in holds.disposals(table, finding), "not-now/remedy")
        record_ruling(draft, self, self.coup)
        draft.emit(Answered(finding))
        if finding.code == "extra-card" or remedy != "free-hand":  # or it stays in shoe order
            amendments.dispose(draft, table.ledger[finding.cards[0]], remedy)
        if finding.code == "early-card":
            (results.refund if remedy == "free-hand" else results.void)(draft)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup and table.hold:
            for remedy in holds.disposals(table, table.hold):
                yield cls(table.coup.id, remedy, **ANYONE)


@dataclass(frozen=True)
class Correct(Ruling):
    """Replaces a finished coup's cards. `revision` is the one being replaced.

    An outcome that was keyed in without cards is replaced by `winner` and its marks instead.
    """

    type = "correct"
    coup: int
    revision: int
    hands: Mapping[str, tuple[Card, ...]] | None = None
    winner: Literal["player", "banker", "tie"] | None = None
    player_pair: bool = False
    banker_pair: bool = False
    natural: bool = False

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        past = _revisable(table, self.coup, self.revision)
        if self.hands is not None and self.winner is None:
            _correct_cards(draft, self, past, self.hands)
        elif self.winner and self.hands is None and past.rules.source == "results":
            mark = Mark(self.winner, self.player_pair, self.banker_pair, self.natural)
            require(not past.result.cards, "invalid/has-cards")
            require(mark != past.result.mark, "invalid/same-outcome")
            require(not was_taken_back(table, past), "stale/taken-back")
            record_ruling(draft, self, self.coup)
            results.revise(draft, past, table, mark)
        else:
            raise Refused("invalid/no-correction")


def _void_finished(draft: Draft, ruling: Void, past: Finished) -> None:
    table = draft.table
    require(past.result.status != "void", "not-now/already-void")
    results.check_revisable(table, past)
    record_ruling(draft, ruling, past.result.coup)
    results.revise(draft, past, table, None)


def _resume_finished(draft: Draft, ruling: Resume, past: Finished, finding: Finding) -> None:
    hands = {hand: list(filter(None, faces)) for hand, faces in past.result.hands.items()}
    for ruled in ruling.cards:
        require(ruled.hand in hands and 0 <= ruled.index <= len(hands[ruled.hand]), "invalid/place")
        hands[ruled.hand][ruled.index : ruled.index + 1] = [ruled.card]
    if (amended := {hand: tuple(faces) for hand, faces in hands.items()}) != past.result.hands:
        _correct_cards(draft, ruling, past, amended)
    else:
        record_ruling(draft, ruling, past.result.coup)
        draft.emit(Answered(finding))


def _correct_cards(draft: Draft, ruling: Ruling, past: Finished, hands: Hands) -> None:
    table, result = draft.table, past.result
    corrections.check(table, past, hands)
    changed = result.status == "void" or dict(hands) != dict(result.hands)
    require(changed, "invalid/same-cards")
    require(not was_taken_back(table, past), "stale/taken-back")
    results.check_revisable(table, past)
    record_ruling(draft, ruling, result.coup)
    if table.hold and table.hold.coup == result.coup:
        draft.emit(Answered(table.hold))
    corrections.lay(draft, past, hands)
    results.revise(draft, past, table, {hand: tuple(hands[hand]) for hand in result.hands})


def was_taken_back(table: Table, past: Finished) -> bool:
    """Then its number is another outcome's, or will be."""
    result = past.result
    later = [each.result for each in table.history if each.result.coup > result.coup]
    reused = any((each.shoe, each.number) <= (result.shoe, result.number) for each in later)
    return reused or (result.shoe == table.shoe.number and result.number > table.shoe.coups)


def _has_parted_from_shoe(table: Table) -> bool:
    """Whether a leading shoe can no longer take this coup to a result that we could use."""
    # Comparing a ruled face with a concealed one would tell the room something of it.
    ruled = (card for card in table.cards if card.person and card.shoe)
    overruled = any(not card.shown or card.overruled for card in ruled)
    item = claims.next_up(table)
    moved_on = bool(table.cards and item and claims.opens_a_coup(item))
    return overruled or (moved_on and table.shoe_result is None)


def _take_from_shoe(draft: Draft) -> None:
    """If the coup has no card yet, what the shoe is dealing is taken to be it."""
    draft.emit(CoupTakenOver())
    table, item = draft.table, claims.next_up(draft.table)
    if item is None or table.cards:
        return
    if isinstance(item, ShoeCard):
        deal = max(claims.claim_of(item).deal, table.followed.deal)
        draft.emit(DealFollowed(deal, table.coup_id))
    elif not claims.is_spent(table, item.deal):
        draft.emit(DealFollowed(item.deal, table.coup_id))


def held_for(table: Table, coup: int) -> Finding:
    if table.hold is None or table.hold.coup != coup:
        current_coup(table, coup)
    if table.hold is None:
        raise Refused("not-now/not-held")
    return table.hold


def _revisable(table: Table, coup: int, revision: int) -> Finished:
    past = table.finished(coup)
    if past is None:
        raise Refused("stale/too-old")
    latest = past.result.revision
    require(revision == latest, "stale/revision", revision=latest)
    return past
