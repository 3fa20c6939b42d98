"""The public events, each named by its `type`, and which of the table's events makes one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from croupier_core.cards import Card
from croupier_core.events import Event, bank, betting, cards, coup, limits, period, shoe, table
from croupier_core.hold_kinds import KINDS
from croupier_core.limits import Limits
from croupier_core.phrases import Args
from croupier_core.public.types import Inventory, NoticeView, PlayView, ResultView
from croupier_core.public.views import inventory, notice_view, result_view
from croupier_core.state import Table


class Announcement:
    type: ClassVar[str]


@dataclass(frozen=True)
class ShoeStarted(Announcement):
    """A new shoe, or one joined in play (`partial`)."""

    type = "shoe_started"
    shoe: int
    partial: bool


@dataclass(frozen=True)
class ShoeEnded(Announcement):
    """The shoe is over; `cards` accounts for what left it."""

    type = "shoe_ended"
    shoe: int
    coups: int
    cards: Inventory


@dataclass(frozen=True)
class CutCard(Announcement):
    """The cut card is out. `coups_left` counts the coup in progress."""

    type = "cut_card"
    coups_left: int


@dataclass(frozen=True)
class BettingOpened(Announcement):
    """Bets are taken for `seconds`; if that is 0, until the croupier closes them."""

    type = "betting_opened"
    coup: int
    seconds: int


@dataclass(frozen=True)
class BettingExtended(Announcement):
    """The countdown is `seconds` longer."""

    type = "betting_extended"
    coup: int
    seconds: int


@dataclass(frozen=True)
class BettingClosed(Announcement):
    """No more bets.

    Causes: time, dealer, card, hold, void, new-shoe, restart, shoe-down, card-pulled,
    card-in-sight, twin.
    """

    type = "betting_closed"
    coup: int
    cause: str


@dataclass(frozen=True)
class CardDrawn(Announcement):
    """A card joined a hand. `card` is null if it is not shown."""

    type = "card_drawn"
    coup: int
    hand: str
    index: int
    card: Card | None


@dataclass(frozen=True)
class Chose(Announcement):
    """A hand answered a `choose` prompt."""

    type = "chose"
    coup: int
    question: str
    choice: str


@dataclass(frozen=True)
class Held(Announcement):
    """Play stops until a supervisor rules."""

    type = "held"
    coup: int
    code: str
    text: str
    args: Args


@dataclass(frozen=True)
class Ruled(Announcement):
    """A supervisor ruled. Who, and why, stay in the journal."""

    type = "ruling"
    coup: int | None
    ruling: str


@dataclass(frozen=True)
class AlertRaised(Announcement):
    """Something that the dealer should know."""

    type = "alert"
    code: str
    text: str
    args: Args


@dataclass(frozen=True)
class LimitsAnnounced(NoticeView, Announcement):
    """Limits to come, from the first coup that opens after `seconds_left`."""

    type = "limits_announced"


@dataclass(frozen=True)
class LimitsChanged(Announcement):
    """Limits that were announced are now in force."""

    type = "limits_changed"
    wagers: Mapping[str, Limits]


@dataclass(frozen=True)
class TableClosed(Announcement):
    """A period of play has ended."""

    type = "table_closed"


@dataclass(frozen=True)
class TableOpened(Announcement):
    """A period of play has begun."""

    type = "table_opened"


@dataclass(frozen=True)
class JournalForked(Announcement):
    """Events up to `parent_seq` are journal `parent`'s, whose later ones are lost.

    Causes: restored, rewound.
    """

    type = "journal_forked"
    parent: str
    parent_seq: int
    cause: str


@dataclass(frozen=True)
class ResultGiven(ResultView, Announcement):
    """The same as the `result` topic's message."""

    type = "result"


@dataclass(frozen=True)
class TableChanged(PlayView, Announcement):
    """Accompanies every new `state`, with the part of it that a timeline needs."""

    type = "table_changed"


def announce(event: Event, after: Table) -> Announcement | None:
    match event:
        case cards.CardDealt(number):
            card = after.ledger[number]
            index = after.hand(card.hand).index(card)
            return CardDrawn(after.current.id, card.hand, index, card.shown)
        case coup.CoupFinished(result) | coup.ResultRevised(result):
            return ResultGiven(**vars(result_view(result)))
        case betting.BettingOpened(seconds):
            return BettingOpened(after.current.id, seconds)
        case betting.BettingExtended(seconds):
            return BettingExtended(after.current.id, seconds)
        case betting.BettingClosed(cause):
            return BettingClosed(after.current.id, cause)
        case shoe.ShoeStarted():
            return ShoeStarted(after.shoe.number, after.shoe.partial)
        case shoe.ShoeEnded():
            return ShoeEnded(after.shoe.number, after.shoe.coups, inventory(after))
        case shoe.CutCardDrawn(coups_left):
            return CutCard(coups_left)
        case bank.Chose(question, choice):
            return Chose(after.current.id, question, choice)
        case table.Held(finding):
            return Held(finding.coup, finding.code, KINDS[finding.code].text, {})
        case table.Forked(parent, _, seq, cause):
            return JournalForked(parent, seq, cause)
        case table.Ruled():
            return Ruled(event.coup, event.ruling)
        case table.AlertRaised(code, text):
            return AlertRaised(code, text, event.args)
        case limits.NoticeGiven(notice):
            return LimitsAnnounced(**vars(notice_view(notice)))
        case limits.LimitsApplied(wagers):
            return LimitsChanged({name: override.limits for name, override in wagers.items()})
        case period.TableClosed():
            return TableClosed()
        case period.TableOpened():
            return TableOpened()
    return None
