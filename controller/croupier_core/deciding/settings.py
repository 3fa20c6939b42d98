"""When a changed table file takes effect: its equipment at once, its rules with the next shoe.

Its source of money changes nobody's odds, so that does not wait if none is in play.
"""

from dataclasses import replace

from croupier_core.deciding.draft import Draft
from croupier_core.deciding.holds import note
from croupier_core.deciding.opening import adopt, close_betting, leave_shoe
from croupier_core.phrases import phrase
from croupier_core.rules import Rules
from croupier_core.situation import can_go_on_with


def follow(draft: Draft, rules: Rules) -> None:
    close_betting(draft, "restart")
    table = draft.table
    if table.shoe.stage in ("absent", "ended") and table.coup is None:
        adopt(draft, rules)
    elif can_go_on_with(table, rules):
        now = table.rules.with_equipment_of(rules)
        fits = (now.betting, now.bank_limit) == (rules.betting, rules.bank_limit)
        if fits and not (table.bets_stand or table.has_accounts):
            now = replace(now, money=rules.money)
        adopt(draft, now, None if now == rules else rules)
    elif table.cards or table.bets_stand:
        adopt(draft, table.rules, rules)
        note(draft, "equipment-changed")
    elif table.hold:
        adopt(draft, table.rules, rules)
    else:
        leave_shoe(draft)
        adopt(draft, rules)
        draft.alert(phrase("shoe-withdrawn"))


def catch_up(draft: Draft) -> bool:
    """Takes up equipment that had to wait for a ruling."""
    table, waiting = draft.table, draft.table.next_rules
    if waiting is None or table.rules.with_equipment_of(waiting) == table.rules:
        return False
    follow(draft, waiting)
    return True
