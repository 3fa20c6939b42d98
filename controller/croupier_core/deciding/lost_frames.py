"""What a leading shoe may have dealt unheard, and which coup its next words belong to."""

from dataclasses import replace

from croupier_core import claims
from croupier_core.angel_eye import OPENING, Position
from croupier_core.deciding import cards, holds
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import begin_dealing, close_betting
from croupier_core.events.shoe import DealFollowed
from croupier_core.ledger import DISCARDED, Claim, ShoeCard
from croupier_core.phrases import phrase
from croupier_core.state import Table


def take(draft: Draft, deal: int, code: str) -> None:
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
    if table.bets_stand and table.current.betting:
        draft.alert(phrase("late-bets"), "hold")
    if at_stake:
        holds.note(draft, code)
    elif code == "sequence-gap" or table.coup:
        close_betting(draft, "card")  # what was lost may have been a card
        draft.alert(phrase(f"{code}/between-coups"))


def lost_card(draft: Draft) -> ShoeCard:
    """A draw that went unheard. The first of a coup may well be an overdraw that was kept."""
    table = draft.table
    if table.cards or not table.surplus:
        return cards.unheard(draft)
    kept, *others = table.surplus
    cards.move(draft, DISCARDED, *others)
    # It may have been discarded unheard instead, so its reading only checks the dealer's.
    return replace(kept, claim=Claim(table.followed.deal, *OPENING[0]), keyed=bool(kept.shoe))


def make_up_draws(draft: Draft, position: Position) -> None:
    """Begins the coup if need be, and deals blanks for the draws that a supervisor vouched for."""
    begin_dealing(draft)
    for hand, _ in claims.skipped(draft.table, position) or ():
        cards.deal(draft, lost_card(draft), str(hand))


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
