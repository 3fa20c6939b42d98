"""Closes betting when a card may be out, and holds the bets that may have followed one."""

from croupier_core import claims
from croupier_core.deciding import holds
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import (
    close_betting,
    drop_if_empty,
    vouch_for_bets,
    vouch_for_place,
)
from croupier_core.doubts import DOUBTS, doubt, new_cards_in_sight
from croupier_core.events.table import DoubtLifted, DoubtRaised, FeltChanged
from croupier_core.findings import reconcile
from croupier_core.situation import opening_size
from croupier_core.state import Doubt, Table


def raise_doubt(draft: Draft, raised: Doubt) -> None:
    if raised not in draft.table.doubts:
        draft.emit(DoubtRaised(raised))


def lift_doubt(draft: Draft, lifted: Doubt) -> None:
    if lifted in draft.table.doubts:
        draft.emit(DoubtLifted(lifted))


def hear_of_pulled_card(draft: Draft) -> None:
    """Clearing the shoe's error does not undo what the room may have seen."""
    raise_doubt(draft, "card-pulled")
    table = draft.table
    unvouched = table.bets_stand and not table.cards and table.current.timed_from is not None
    if table.hold and unvouched and doubt(table) == "card-pulled":
        holds.note(draft, "card-pulled")  # the hold that closed betting asks nothing of the bets


def hear_twin(draft: Draft, *, live: bool) -> None:
    (raise_doubt if live else lift_doubt)(draft, "twin")
    if any(finding.code == "twin" for finding in reconcile(draft.table)):
        holds.note(draft, "twin")  # so that it needs a ruling even once the other has gone


def close_in_doubt(draft: Draft) -> bool:
    table = draft.table
    if not (table.coup and table.coup.betting and (cause := doubt(table))):
        return False
    close_betting(draft, cause)
    # The room sees a card some time before either device tells of it. A shoe that was only
    # unheard gives its own account when it is back.
    if table.bets_stand and cause in ("card-pulled", "card-in-sight"):
        holds.note(draft, cause)
    elif cause == "card-in-sight":  # once the felt is clear, the next step is to open again
        drop_if_empty(draft)
    return True


def note_bunched_draw(draft: Draft) -> None:
    """If the first two cards after the bets come together, nobody knows when they were drawn."""
    table, coup = draft.table, draft.table.coup
    watched = table.rules.betting == "terminals" and not table.keyed
    if not (watched and coup and coup.bets and coup.timed_from is not None):
        return
    drawn = sum(card.heard and card.id > coup.timed_from for card in table.ledger.cards)
    asked = any(incident.code in DOUBTS for incident in table.incidents)  # of the same bets
    if drawn == 1 and not asked:
        holds.note(draft, "link-stalled")


def note_unheard_deal(draft: Draft, before: Table) -> None:
    """A whole deal has come and gone on the felt, and the shoe has said nothing of it."""
    table = draft.table
    expected = table.bets_stand and not (table.keyed or table.doubts or claims.lost_draws(table))
    swept = expected and not new_cards_in_sight(table)
    if swept and new_cards_in_sight(before) >= opening_size(table):
        holds.note(draft, "shoe-unheard")


def rule_on_doubts(draft: Draft, *, bets_stay: bool) -> None:
    """A supervisor has looked at the table. A shoe that is still down stays in doubt."""
    table = draft.table
    vouch_for_place(draft)
    if table.bets_stand and not bets_stay:
        return  # a card that has spoilt these bets would spoil the next
    lift_doubt(draft, "card-pulled")
    vouch_for_bets(draft)
    # Under bets, the camera must go on checking what it sees.
    if not table.bets_stand and new_cards_in_sight(table):
        draft.emit(FeltChanged(table.felt.cards, stale=table.felt.cards))
