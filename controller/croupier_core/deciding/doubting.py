"""Closes betting when a card may be out, and holds the bets that may have followed one."""

from croupier_core import claims
from croupier_core.deciding import holds
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import close_betting, vouch_for_bets
from croupier_core.doubts import doubt, new_cards_in_sight
from croupier_core.events.table import DoubtLifted, DoubtRaised, FeltChanged
from croupier_core.standing import opening_size
from croupier_core.state import Doubt


def raise_doubt(draft: Draft, raised: Doubt) -> None:
    if raised in draft.table.doubts:
        return
    draft.emit(DoubtRaised(raised))
    if doubt(draft.table) == raised == "twin" and draft.table.bets_stand:
        holds.note(draft, "twin")  # the other controller may have taken them too


def lift_doubt(draft: Draft, lifted: Doubt) -> None:
    if lifted in draft.table.doubts:
        draft.emit(DoubtLifted(lifted))


def close_in_doubt(draft: Draft) -> bool:
    table = draft.table
    if not (table.coup and table.coup.betting and (cause := doubt(table))):
        return False
    close_betting(draft, cause)
    # The room sees a card some time before either device tells of it. A shoe that was only
    # unheard gives its own account when it is back.
    if table.bets_stand and cause in ("card-pulled", "card-in-sight"):
        holds.note(draft, cause)
    return True


def note_bunched_draw(draft: Draft) -> None:
    """If the first two cards after the bets come together, nobody knows when they were drawn."""
    table = draft.table
    second = table.coup is not None and table.coup.timed_from == table.ledger.numbered - 1
    watched = table.rules.betting == "terminals" and not table.keyed
    if second and watched and table.bets_stand and not table.hold:
        holds.note(draft, "link-stalled")


def note_unheard_deal(draft: Draft) -> None:
    """A cable that is pulled at the shoe's end raises no doubt, and the digits may not show it."""
    table = draft.table
    expected = table.bets_stand and not (table.keyed or table.doubts or table.hold)
    whole_deal = expected and new_cards_in_sight(table) >= opening_size(table)
    if whole_deal and not claims.lost_draws(table):
        holds.note(draft, "shoe-unheard")


def rule_on_the_shoe(draft: Draft) -> None:
    """A supervisor has looked at the table. A shoe that is still down stays in doubt."""
    lift_doubt(draft, "card-pulled")
    vouch_for_bets(draft)


def rule_on_the_felt(draft: Draft) -> None:
    """What the camera sees now is no part of any coup."""
    if new_cards_in_sight(table := draft.table):
        draft.emit(FeltChanged(table.felt.cards, stale=table.felt.cards))
