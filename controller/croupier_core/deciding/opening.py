"""Opening and closing: shoes, coups and the betting window."""

from croupier_core import claims
from croupier_core.deciding import banking, cards, limits
from croupier_core.deciding.draft import Draft, require_none
from croupier_core.doubts import DOUBTS, doubt
from croupier_core.events.betting import BetsVouched, BettingClosed, BettingOpened, CommissionCalled
from croupier_core.events.coup import CoupDropped, CoupOpened
from croupier_core.events.shoe import PlayResumed, ShoeAdrift, ShoeEnded, ShoeStarted
from croupier_core.events.table import DealingByHand, RulesAdopted
from croupier_core.games import game_of
from croupier_core.ledger import DISCARDED, IN_SHOE, LEFT, Cards
from croupier_core.phrases import phrase
from croupier_core.rules import Rules
from croupier_core.situation import is_burning, is_free_hand
from croupier_core.state import Stage, Table

RECALLED_COUPS = 10


def adopt(draft: Draft, rules: Rules, next_rules: Rules | None = None) -> None:
    goes_on = draft.table.bank and banking.same_bank(draft.table.rules, rules)
    if not goes_on:  # first, so that its money goes back the way that it came
        banking.close_bank(draft)
    if draft.table.rules.shoe_leads and not rules.shoe_leads:  # it cannot now keep its overdraw
        discard_surplus(draft)
    draft.emit(RulesAdopted(rules, next_rules))
    limits.follow_the_file(draft)
    if not goes_on:
        banking.open_bank(draft)
    if next_rules:
        draft.alert(phrase("settings"), "settings")
    else:
        draft.clear_alerts("settings")


def discard_surplus(draft: Draft) -> None:
    cards.move(draft, DISCARDED, *draft.table.surplus)


def end_shoe(draft: Draft) -> None:
    if draft.table.shoe.stage in ("absent", "ended"):
        return
    _clear_away(draft)
    # Any other card that waits may be the next shoe's.
    cards.move(draft, DISCARDED, *(card for card in draft.table.waiting if card.seen))
    draft.emit(ShoeEnded())
    if draft.table.by_hand:
        draft.emit(DealingByHand(enabled=False))
    call_in_commission(draft)
    if draft.table.bank:
        banking.end_shoe(draft, draft.table.bank)


def call_in_commission(draft: Draft) -> None:
    for client, amount in draft.table.debts.items():
        draft.emit(CommissionCalled(client, amount))


def leave_shoe(draft: Draft) -> None:
    """Ends it early. A coup that has no card or bet on record goes with it."""
    if draft.table.coup and not (draft.table.cards or draft.table.bets_stand):
        draft.emit(CoupDropped())
    end_shoe(draft)


def _clear_away(draft: Draft) -> None:
    """What was left of a shoe is no part of the next."""
    cards.move(draft, DISCARDED, *draft.table.kept, *draft.table.surplus)
    cards.move(draft, LEFT, *draft.table.ledger.at(IN_SHOE))


def _begin_shoe(draft: Draft, stage: Stage, burn: int = 0, *, partial: bool = False) -> None:
    _clear_away(draft)
    recalled = draft.table.history[-RECALLED_COUPS:]
    oldest = recalled[0].result.coup if recalled else draft.table.coup_id
    draft.emit(ShoeStarted(stage, oldest, burn, partial))


def start_shoe(draft: Draft, *, burn: bool, partial: bool = False) -> None:
    close_betting(draft, "new-shoe")
    leave_shoe(draft)
    if draft.table.bets_stand:
        draft.alert(phrase("bets-before-shoe"))
    # Bets that stand were taken under the old pay table.
    if draft.table.next_rules and not draft.table.bets_stand:
        adopt(draft, draft.table.next_rules)
    rules = draft.table.rules
    if not burn or rules.burn == 0:
        _begin_shoe(draft, "playing", partial=partial)
    elif rules.burn is None or rules.shoe_leads:
        _begin_shoe(draft, "turning", partial=partial)
    else:
        _begin_shoe(draft, "burning", rules.burn)


def enter_play(draft: Draft) -> None:
    """A coup is beginning, whatever stage we thought the shoe was at."""
    shoe, rules = draft.table.shoe, draft.table.rules
    if shoe.stage == "absent":
        joined = rules.shoe_leads or rules.burn != 0
        _begin_shoe(draft, "playing", partial=joined)
    elif shoe.stage == "ended" and (shoe.removed or not rules.shoe_leads):
        start_shoe(draft, burn=False)
    elif shoe.stage != "playing":
        if shoe.stage == "ended":
            draft.alert(phrase("past-last-hand"))
        draft.emit(PlayResumed(1 if shoe.cut else None))


def open_coup(draft: Draft, may_have: Cards = ()) -> None:
    if draft.table.coup is None:
        if draft.table.shoe.stage == "absent":
            enter_play(draft)
        limits.apply_due(draft)
        draft.emit(CoupOpened.next_at(draft.table, may_have))


def open_coup_for_a_ruling(draft: Draft) -> None:
    """A ruling needs a coup to name, and may be about the one that the table has just missed."""
    open_coup(draft, claims.just_let_go(draft.table))


def drop_if_empty(draft: Draft) -> None:
    if draft.table.coup_is_empty:
        draft.emit(CoupDropped())


def require_betting_may_open(table: Table) -> None:
    require_none(why_betting_cannot_open(table))


def why_betting_cannot_open(table: Table) -> str | None:
    """The key of a refusal."""
    stage = table.shoe.stage
    if table.period.closed:
        return "not-now/closed"
    if table.rules.betting != "terminals" and table.bank is None:
        return "not-now/chips"
    if table.coup:
        return "not-now/unfinished"
    if table.hold:
        return "not-now/held"
    if is_free_hand(table):
        return "not-now/free-hand"
    if stage == "ended":
        return "not-now/shoe-ended"
    if stage not in ("absent", "playing") and not table.rules.shoe_leads:
        return "not-now/mid-burn"
    if table.cards_are_out:
        return "not-now/cards-out"
    if table.bank and table.bank.holder is None:
        return "not-now/no-holder"
    if table.bank and is_burning(table):
        return "not-now/unburned"
    return f"not-now/doubt-{cause}" if (cause := doubt(table)) else None


def vouch_for_place(draft: Draft) -> None:
    """A person has seen that the next card opens a coup."""
    if draft.table.shoe.adrift:
        draft.emit(ShoeAdrift(adrift=False))


def open_betting(draft: Draft) -> None:
    vouch_for_place(draft)
    open_coup(draft)
    rules = draft.table.rules
    draft.emit(BettingOpened(rules.betting_seconds if rules.betting == "terminals" else 0))


def auto_open(draft: Draft) -> None:
    table = draft.table
    wanted = table.rules.auto_open and not table.paused and table.shoe.stage == "playing"
    may_pass = table.bank is not None and table.bank.coups > 0  # so wait for `keep_bank`
    if wanted and not (may_pass or table.unkeyed_draws or why_betting_cannot_open(table)):
        open_betting(draft)


def close_betting(draft: Draft, cause: str) -> None:
    if draft.table.coup and draft.table.coup.betting:
        draft.emit(BettingClosed(cause))
        if draft.table.bank and cause in ("time", "dealer", "restart", *DOUBTS):
            drop_if_empty(draft)  # the banker may call again, or pass


def vouch_for_bets(draft: Draft) -> None:
    coup = draft.table.coup
    if coup and coup.bets and coup.timed_from is not None:
        draft.emit(BetsVouched())


def deal_kept_cards(draft: Draft) -> None:
    """Kept cards join the coup only once betting is closed, as until then they are secret."""
    hands = game_of(draft.table).hands
    for card in () if draft.table.current.betting else draft.table.kept:
        cards.deal(draft, card, hands[len(draft.table.cards) % len(hands)])


def begin_dealing(draft: Draft) -> None:
    """What every card for a hand is preceded by."""
    if not draft.table.cards:
        close_betting(draft, "card")
        enter_play(draft)
        open_coup(draft)
        deal_kept_cards(draft)
