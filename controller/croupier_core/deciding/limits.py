"""Changes limits: with notice, between coups, and until the table file changes that wager."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from croupier_core.deciding.declaring import Management
from croupier_core.deciding.draft import Draft, record_ruling, require
from croupier_core.events.limits import (
    LimitsApplied,
    LimitsLapsed,
    NoticeCounted,
    NoticeGiven,
    NoticeWithdrawn,
)
from croupier_core.games import GAMES
from croupier_core.games.french import FrenchGame
from croupier_core.inputs import NoticeRan, Request
from croupier_core.limits import AMOUNT_MAX, BANK, NOTICE_SECONDS_MAX, Limits, Notice, Override
from croupier_core.rules import Rules
from croupier_core.state import Table
from croupier_core.wagers import Offer


def in_force(table: Table, wager: str) -> Limits:
    if override := table.overrides.get(wager):
        return override.limits
    rules = table.rules
    if offer := rules.offers.get(wager) if table.bank is None else None:
        return Limits(offer.min, offer.max)
    return Limits(rules.min_bank if wager == BANK else rules.min_stake, AMOUNT_MAX)


def limited(rules: Rules) -> Mapping[str, Offer]:
    """All that has limits under these rules. A French call has none: it stakes the whole bank."""
    game = GAMES[rules.game]
    if not isinstance(game, FrenchGame):
        return rules.offers
    least = {wager: rules.min_stake for wager in game.wagers if wager not in game.calls}
    return {
        name: Offer(name, rules.game, {}, Fraction(0), amount, AMOUNT_MAX, None)
        for name, amount in (least | {BANK: rules.min_bank}).items()
    }


@dataclass(frozen=True)
class NewLimits:
    """In minor units. One that is left out stays as it is now."""

    min: int | None = None
    max: int | None = None


@dataclass(frozen=True)
class SetLimits(Management):
    """Changes these wagers' limits, from the first coup that opens after the notice.

    The notice is the house's, unless `notice_seconds` is longer. A wager's earlier notice is
    replaced, so naming its present limits withdraws that. A French game also has `bank`.
    """

    type = "set_limits"
    wagers: Mapping[str, NewLimits]
    notice_seconds: int | None = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        table = draft.table
        require(self.wagers, "invalid/no-limits")
        asked = {name: _checked(table, name, new) for name, new in self.wagers.items()}
        least = table.rules.notice_seconds
        seconds = least if self.notice_seconds is None else self.notice_seconds
        fits = least <= seconds <= NOTICE_SECONDS_MAX
        require(fits, "invalid/notice", seconds=least, count=NOTICE_SECONDS_MAX)
        record_ruling(draft, self, None, request)
        noticed = [name for notice in table.notices for name in notice.wagers if name in asked]
        _withdraw(draft, noticed)
        now, filed = limited(table.rules), limited(table.next_rules or table.rules)
        changes = {}
        for name, limits in asked.items():
            old = table.overrides.get(name) or Override(in_force(table, name), now[name])
            new = Override(limits, filed.get(name))
            # The present limits withdraw a notice, or else are kept against a change to the file.
            if new.limits != old.limits or (new.filed != old.filed and name not in noticed):
                changes[name] = new
        if changes:
            draft.emit(NoticeGiven(Notice(table.notices_given + 1, changes, seconds)))
        apply_due(draft)


def count_down(draft: Draft, ran: NoticeRan) -> None:
    notices = draft.table.notices
    if any(each.id == ran.notice and ran.seconds_left < each.seconds_left for each in notices):
        draft.emit(NoticeCounted(ran.notice, ran.seconds_left))
        apply_due(draft)


def apply_due(draft: Draft) -> bool:
    """Only between coups, so that a coup keeps the limits that it opened with."""
    table = draft.table
    for notice in () if table.coup else table.notices:
        if not notice.seconds_left:
            draft.emit(LimitsApplied(notice.wagers))
    return draft.table is not table


def follow_the_file(draft: Draft) -> None:
    """A wager's own limits are back once the table plays by a table file that has changed it."""
    table = draft.table
    now, filed = limited(table.rules), limited(table.next_rules or table.rules)

    def outdated(wagers: Mapping[str, Override]) -> list[str]:
        return [
            name
            for name, override in wagers.items()
            if name not in now or now[name] == filed.get(name) != override.filed
        ]

    _withdraw(draft, [name for notice in table.notices for name in outdated(notice.wagers)])
    if lapsed := outdated(table.overrides):
        draft.emit(LimitsLapsed(tuple(lapsed)))


def _withdraw(draft: Draft, wagers: list[str]) -> None:
    if wagers:
        draft.emit(NoticeWithdrawn(tuple(wagers)))


def _checked(table: Table, wager: str, new: NewLimits) -> Limits:
    names = limited(table.rules)
    require(wager in names, "unknown-wager", wager=wager[:40], names=", ".join(names))
    given = [amount for amount in (new.min, new.max) if amount is not None]
    require(given, "invalid/no-limits")
    whole = all(0 < amount <= AMOUNT_MAX for amount in given)
    require(whole, "invalid/limit", wager=wager, limit=AMOUNT_MAX)
    old = in_force(table, wager)
    limits = Limits(new.min or old.min, new.max or old.max)
    ordered = limits.min <= limits.max
    require(ordered, "invalid/limits", wager=wager, least=limits.min, most=limits.max)
    return limits
