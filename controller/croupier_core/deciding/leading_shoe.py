"""A shoe that leads: it names each card's position, runs the burn and gives its own result.

Whatever reaches here is due, and fits the coup if cards or bets are at stake.
"""

from dataclasses import replace

from croupier_core import claims
from croupier_core.angel_eye import OPENING, Position
from croupier_core.cards import Card
from croupier_core.deciding import cards, holds, reader
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import (
    auto_open,
    begin_dealing,
    close_betting,
    discard_surplus,
    enter_play,
    start_shoe,
)
from croupier_core.events.shoe import CardsMissed, DealFollowed, ShoeRemoved, ShoeRuled
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import BURNED, DISCARDED, KEPT, SURPLUS, Claim, ShoeCard
from croupier_core.reports import (
    FaceGiven,
    OverdrawDiscarded,
    OverdrawKept,
    PoweredUp,
    SequenceGap,
    ShoeResult,
    Unheard,
)
from croupier_core.standing import cards_complete, now
from croupier_core.state import Queued, Table

UNHEARD = "The shoe went unheard. Check that no card left it."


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
        _make_up_lost_draws(draft, claims.position_of(card))
        cards.deal(draft, draft.table.ledger[card.id], claim.to)
    else:
        cards.move(draft, DISCARDED, card)
        _let_go_by(draft, claim.deal)


def take_report(draft: Draft, queued: Queued) -> None:
    table, card = draft.table, draft.table.ledger.find(queued.card)
    match queued.report:
        case FaceGiven() | ShoeResult() as told:
            _account(draft, told, queued.deal)
        case OverdrawDiscarded(face) if card:
            cards.amend(draft, card := replace(card, shoe=card.shoe or face))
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
        case PoweredUp() if table.shoe.stage == "ended" and not table.shoe.removed:
            _drop_kept_card(draft)
            draft.emit(ShoeRemoved())
        case PoweredUp():
            _drop_kept_card(draft)
        case SequenceGap():
            _lost_frames(draft, queued.deal, "sequence-gap")
        case Unheard():
            _lost_frames(draft, queued.deal, "shoe-unheard")


def discard_what_it_cannot_keep(draft: Draft) -> None:
    table = draft.table
    undecided = (*table.eye.undecided, *(queued.card for queued in table.queue))
    cards.move(draft, DISCARDED, *(card for card in table.surplus if card.id not in undecided))


def warn_of_played_card(draft: Draft) -> None:
    draft.alert("kept-card", "The shoe has kept a card that was played. End its coup.")


def lost_card(draft: Draft) -> ShoeCard:
    """A draw that went unheard. The first of a coup may well be an overdraw that was kept."""
    table = draft.table
    if table.cards or not table.surplus:
        return cards.unheard(draft)
    kept, *others = table.surplus
    cards.move(draft, DISCARDED, *others)
    # It may have been discarded unheard instead, so its reading only checks the dealer's.
    return replace(kept, claim=Claim(table.followed.deal, *OPENING[0]), keyed=bool(kept.shoe))


def _make_up_lost_draws(draft: Draft, position: Position) -> None:
    """Begins the coup if need be, and deals blanks for the draws that a supervisor vouched for."""
    if position == OPENING[0]:
        discard_surplus(draft)
    begin_dealing(draft)
    for hand, _ in claims.skipped(draft.table, position) or ():
        cards.deal(draft, lost_card(draft), str(hand))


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
        _make_up_lost_draws(draft, (told.hand, told.index))
        cards.deal(draft, replace(cards.unheard(draft), shoe=told.card), told.hand)


def _read(draft: Draft, card: ShoeCard, face: Card) -> None:
    past = draft.table.finished(card.place.coup)
    if past and past.result.status == "void":
        return
    if card.shoe is None:
        cards.amend(draft, replace(card, shoe=face))
    elif card.shoe != face and card.place.coup:
        holds.note(draft, "face-changed", card, coup=card.place.coup)


def _keep(draft: Draft, card: ShoeCard | None, face: Card | None, deal: int) -> None:
    claim = Claim(deal, "player", 0)
    if card and card.place.coup:
        warn_of_played_card(draft)
        cards.amend(draft, replace(card, claim=claim, shoe=card.shoe or face))
        draft.emit(DealFollowed(deal, None))
        return
    # After the last hand, only a card that is really drawn puts the shoe in play again.
    if draft.table.shoe.stage != "ended" or draft.table.shoe.removed:
        enter_play(draft)
    cards.move(draft, DISCARDED, *draft.table.kept)
    if card is None or card.of_shoe != draft.table.shoe.number:  # its draw is not in this ledger
        drawn = cards.unheard(draft)
        card = replace(drawn, shoe=card.shoe, seen=card.seen) if card else drawn
        if _camera_was_overruled(draft.table):  # this may be the card that it saw
            card = replace(card, seen=card.seen or now(draft.table))
    cards.move(draft, KEPT, replace(card, heard=True, claim=claim, shoe=face or card.shoe))


def _camera_was_overruled(table: Table) -> bool:
    last = table.last_dealt.result.coup if table.last_dealt else None
    return any(each.coup == last and KINDS[each.code].overrules_camera for each in table.ruled)


def _drop_kept_card(draft: Draft) -> None:
    if kept := draft.table.kept:
        draft.alert("kept-card", "The shoe did not deal the card that it had kept.")
        cards.move(draft, DISCARDED, *kept)


def _lost_frames(draft: Draft, deal: int, code: str) -> None:
    """What comes next has a new deal number, and the table decides whose it is."""
    table = draft.table
    if table.follows_shoe and table.kept and table.shoe.stage == "playing":
        begin_dealing(draft)  # the shoe's coup began with that card
        table = draft.table
    at_stake, followed = bool(table.cards or table.bets_stand), table.followed
    if deal == followed.deal:
        draft.emit(DealFollowed(deal + 1, followed.coup if _may_go_on(table, code) else None))
    elif at_stake and deal > followed.deal and followed.coup != table.coup_id:
        ours = _can_be_checked(table) and (table.cards or _saw_out_the_last_coup(table))
        draft.emit(DealFollowed(deal + 1, table.coup_id if ours else None))
    if not table.follows_shoe:
        return
    if at_stake:
        holds.note(draft, code)
    elif code == "sequence-gap" or table.coup:
        close_betting(draft, "card")  # what was lost may have been a card
        gap = "Messages from the shoe were lost between coups."
        draft.alert(code, gap if code == "sequence-gap" else UNHEARD)


def _saw_out_the_last_coup(table: Table) -> bool:
    """If the shoe gave no result for it, what comes next may be the rest of that one."""
    ended = table.followed.coup if table.followed.result else None
    return not table.history or table.history[-1].result.coup == ended


def _may_go_on(table: Table, code: str) -> bool:
    """Whether what follows lost frames may still be about the coup that the shoe was dealing."""
    if table.followed.coup == table.coup_id:
        return _can_be_checked(table)
    last = table.last_dealt
    if last is None or last.result.coup != table.followed.coup or table.cards or table.bets_stand:
        return False
    # Frames that are known to be lost must be explained by draws of its own that went unheard.
    unheard = any(not card.heard for card in table.ledger.of_coup(last.result.coup))
    return table.rules.deal == "face-up" and (unheard or code != "sequence-gap")


def _can_be_checked(table: Table) -> bool:
    """With no supervisor to vouch for it, a contradiction might show a later coup's secrets."""
    return table.follows_shoe or table.rules.deal == "face-up"


def _let_go_by(draft: Draft, deal: int) -> None:
    """The shoe is in a coup whose start we did not hear, or which we have ended without it."""
    table = draft.table
    past = table.finished(table.followed.coup or 0)
    expected = claims.is_spent(table, deal) and (past is None or past.result.status == "void")
    if expected or deal < table.followed.deal:
        return
    cards.move(draft, DISCARDED, *table.kept)
    draft.emit(DealFollowed(deal, None))
    if table.follows_shoe:
        close_betting(draft, "card")
        if table.shoe.stage != "absent" and not table.shoe.partial:
            draft.emit(CardsMissed())
        draft.alert("missed-coup", "The start of this coup was not heard. It will have no result.")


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
