"""A shoe that leads: it names each card's position, runs the burn and gives its own result.

Whatever reaches here is due, and fits the coup if cards or bets are at stake.
"""

from croupier_core import claims
from croupier_core.angel_eye import AngelEye
from croupier_core.cards import Card
from croupier_core.deciding import cards, holds, lost_frames, reader
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import (
    auto_open,
    close_betting,
    discard_surplus,
    enter_play,
    start_shoe,
)
from croupier_core.events.shoe import CardsMissed, DealFollowed, ShoeRemoved, ShoeRuled
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import BURNED, DISCARDED, KEPT, SURPLUS, Claim, ShoeCard
from croupier_core.phrases import phrase
from croupier_core.reports import (
    FaceGiven,
    OverdrawDiscarded,
    OverdrawKept,
    PoweredUp,
    SequenceGap,
    ShoeResult,
    Unheard,
)
from croupier_core.situation import cards_complete
from croupier_core.state import Queued, Table


def take_card(draft: Draft, card: ShoeCard) -> None:
    table, claim = draft.table, claims.claim_of(card)
    close_betting(draft, "card")
    if claim.to in claims.BURNS:
        _burn(draft, card, claim)
    elif claim.to == "overdraw":
        cards.move(draft, SURPLUS, card)
    elif not table.follows_shoe and claims.is_ours(table, claim.deal):
        cards.move(draft, SURPLUS, card)  # people have completed the coup without it
    elif not table.follows_shoe:
        cards.forget(draft, card)  # the dealer keys it in as a new one
    elif claims.fits(table, card):
        if claims.opens_a_coup(card):
            _drop_kept_card(draft)
            discard_surplus(draft)
        lost_frames.make_up_draws(draft, claims.position_of(card))
        cards.deal(draft, draft.table.ledger[card.id], claim.to)
    else:
        cards.move(draft, DISCARDED, card)
        if card.shoe is None and claim.deal == table.followed.deal and claims.doubles(table):
            _miss_a_coup(draft)  # but follow it, as its faces may yet show that it was ours
        else:
            _let_go_by(draft, claim.deal)


def take_report(draft: Draft, queued: Queued) -> None:
    table, card = draft.table, draft.table.ledger.find(queued.card)
    match queued.report:
        case FaceGiven() | ShoeResult() as told:
            _account(draft, told, queued.deal)
        case OverdrawDiscarded(face) if card:
            cards.amend(draft, card := card.with_(shoe=card.shoe or face))
            # A coup that people are finishing may need it, whatever the shoe thinks.
            needed = table.cards and not (table.follows_shoe or cards_complete(table))
            if card.place == SURPLUS and not needed:
                cards.move(draft, DISCARDED, card)
        case OverdrawKept(face) if not claims.is_spent(table, queued.deal):
            _keep(draft, card, face, queued.deal)
        case OverdrawKept() if card and card.place == SURPLUS:
            cards.move(draft, DISCARDED, card)
        case PoweredUp() if table.cards and table.follows_shoe:
            holds.note(draft, "shoe-restarted")
        case PoweredUp():
            _drop_kept_card(draft)
            if not table.cards:
                discard_surplus(draft)
            if table.shoe.stage == "ended" and not table.shoe.removed:
                draft.emit(ShoeRemoved())
            in_play = table.shoe.stage == "playing" and queued.deal > AngelEye().deal
            if table.bets_stand and table.follows_shoe and in_play:
                holds.note(draft, "shoe-unheard")  # its digits start again, and so show no loss
        case SequenceGap():
            lost_frames.take(draft, queued.deal, "sequence-gap")
        case Unheard():
            lost_frames.take(draft, queued.deal, "shoe-unheard")


def discard_what_it_cannot_keep(draft: Draft) -> None:
    table = draft.table
    undecided = (*table.eye.undecided, *(queued.card for queued in table.queue))
    cards.move(draft, DISCARDED, *(card for card in table.surplus if card.id not in undecided))


def warn_of_played_card(draft: Draft) -> None:
    draft.alert(phrase("kept-card/played"))


def _account(draft: Draft, told: FaceGiven | ShoeResult, deal: int) -> None:
    """The shoe's faces and result check its deal's coup, even one that people have finished."""
    table = draft.table
    if deal != table.followed.deal or table.followed.coup is None:
        if not claims.is_spent(table, deal):
            _let_go_by(draft, deal)
    elif isinstance(told, ShoeResult):
        draft.emit(ShoeRuled(told))
    elif card := claims.card_meant(table, told):
        _read(draft, card, told.card)
    elif table.follows_shoe and claims.is_ours(table, deal) and claims.lost_draws(table):
        lost_frames.make_up_draws(draft, (told.hand, told.index))
        cards.deal(
            draft, lost_frames.lost_card(draft).with_(shoe=told.card, keyed=False), told.hand
        )


def _read(draft: Draft, card: ShoeCard, face: Card) -> None:
    void = claims.is_void(draft.table, card.place.coup)
    if card.shoe is None:  # a void coup's is kept unshown, as a check on any correction
        facing = "down" if void and not card.face else card.facing
        cards.amend(draft, card.with_(shoe=face, facing=facing))
    elif card.shoe != face and card.place.coup and not void:
        holds.note(draft, "face-changed", card, coup=card.place.coup)


def _keep(draft: Draft, card: ShoeCard | None, face: Card | None, deal: int) -> None:
    claim = Claim(deal, "player", 0)
    if card and card.place.coup:
        warn_of_played_card(draft)
        cards.amend(draft, card.with_(claim=claim, shoe=card.shoe or face))
        draft.emit(DealFollowed(deal, None))
        return
    # After the last hand, only a card that is really drawn puts the shoe in play again.
    if draft.table.shoe.stage != "ended" or draft.table.shoe.removed:
        enter_play(draft)
    cards.move(draft, DISCARDED, *draft.table.kept)
    if card is None or card.of_shoe != draft.table.shoe.number:  # its draw is not in this ledger
        drawn = cards.unheard(draft)
        card = drawn.with_(shoe=card.shoe, seen=card.seen) if card else drawn
        if _may_have_been_seen(draft.table):
            card = card.with_(seen=card.seen or draft.table.coup_id)
    cards.move(draft, KEPT, card.with_(heard=True, claim=claim, shoe=face or card.shoe))


def _may_have_been_seen(table: Table) -> bool:
    """An overdraw that went unheard: by a camera that was overruled, or at a closed table."""
    if table.last_dealt is None:
        return False
    last = table.last_dealt.result.coup
    ruled = (KINDS[each.code] for each in table.ruled if each.coup == last)
    return last <= table.closed_after or any(kind.overrules_camera for kind in ruled)


def _drop_kept_card(draft: Draft) -> None:
    if kept := draft.table.kept:
        draft.alert(phrase("kept-card/undealt"))
        cards.move(draft, DISCARDED, *kept)


def _let_go_by(draft: Draft, deal: int) -> None:
    """The shoe is in a coup whose start we did not hear, or which we have ended without it."""
    table = draft.table
    past = table.finished(table.followed.coup or 0)
    expected = claims.is_spent(table, deal) and (past is None or past.result.status == "void")
    if expected or deal < table.followed.deal:
        return
    cards.move(draft, DISCARDED, *table.kept)
    draft.emit(DealFollowed(deal, None))
    _miss_a_coup(draft)


def _miss_a_coup(draft: Draft) -> None:
    table = draft.table
    if table.follows_shoe:
        close_betting(draft, "card")
        if table.shoe.stage != "absent" and not table.shoe.partial:
            draft.emit(CardsMissed())
        draft.alert(phrase("missed-coup"))


def _burn(draft: Draft, card: ShoeCard, claim: Claim) -> None:
    stage, first = draft.table.shoe.stage, claim.to == "first-burn"
    if stage in ("absent", "ended") or (first and stage != "turning"):
        start_shoe(draft, burn=True, partial=not first)
    card = draft.table.ledger[card.id]
    if first and card.face:
        reader.burn_by_value(draft, card)
    else:
        cards.move(draft, BURNED, card)
        counted = 1 if first else max(draft.table.shoe.burn_left - 1, 0)
        reader.set_burn(draft, counted if claim.index is None else claim.index)
    auto_open(draft)
