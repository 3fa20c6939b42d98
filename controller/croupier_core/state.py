"""Everything the table knows, concealed faces included. Only `public` may be shown to anyone.

Checkpoints store these classes by name, so a field may be added (with a default) but never
renamed or removed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeVar

from croupier_core.bank import Bank
from croupier_core.cards import DECK, Card
from croupier_core.reports import CardOut, Report, ShoeResult
from croupier_core.roads import Mark
from croupier_core.rules import Rules

_T = TypeVar("_T")
Hands = Mapping[str, tuple[Card, ...]]
Choices = Mapping[str, str]  # answers, by question

# absent: no shoe yet. turning: the burn's first card is due. unread: it is out, but unreadable.
Stage = Literal["absent", "turning", "unread", "burning", "playing", "ended"]
Status = Literal["final", "void", "corrected"]


@dataclass(frozen=True)
class Dealt:
    """A card in a hand, with the shoe's and a person's reading of it."""

    hand: str
    shoe: Card | None = None
    person: Card | None = None
    exposed: bool = False
    kept: bool = False  # it was drawn during the last coup
    unheard: bool = False  # a person put it here, with no draw from the shoe

    @property
    def face(self) -> Card | None:
        return self.person or self.shoe

    @property
    def shown(self) -> Card | None:
        return self.face if self.exposed else None

    @property
    def overruled(self) -> bool:
        return bool(self.person and self.shoe and self.person != self.shoe)


@dataclass(frozen=True)
class Keyed:
    """What the dealer keyed in: a new card, or the face of one that was already dealt."""

    hand: str
    index: int
    new: bool
    surplus: bool = False  # it was already out of the shoe


@dataclass(frozen=True)
class Bet:
    client: str
    id: str
    wager: str
    stake: int


@dataclass(frozen=True)
class Coup:
    id: int
    cards: tuple[Dealt, ...] = ()  # in shoe order
    betting: bool = False
    betting_seconds: int = 0
    bets: Mapping[str, tuple[Bet, ...]] = field(default_factory=dict)  # by client
    staked: Mapping[str, int] = field(default_factory=dict)  # by wager
    free: bool = False
    carried: bool = False  # its bets were left up after a tie
    choices: Choices = field(default_factory=dict)
    seen: Hands = field(default_factory=dict)  # by the camera, in the order first seen
    muddled: tuple[str, ...] = ()  # hands whose third card the camera cannot tell from the rest
    camera_waited: bool = False
    overdraws: int = 0
    shoe_result: ShoeResult | None = None
    by_hand: bool = False  # the shoe has no more to say about this coup
    waived: tuple[str, ...] = ()  # holds that a supervisor has ruled on
    confirmed: bool = False
    known_card: int | None = None  # where in `cards` one that the room has seen would come
    entries: tuple[Keyed, ...] = ()  # since the last hold, in the order keyed

    def hand(self, name: str) -> tuple[Dealt, ...]:
        return tuple([card for card in self.cards if card.hand == name])

    def all_bets(self) -> Iterator[Bet]:
        for bets in self.bets.values():
            yield from bets


@dataclass(frozen=True)
class Result:
    coup: int
    shoe: int
    number: int
    status: Status
    hands: Mapping[str, tuple[Card | None, ...]]  # exposed faces only
    mark: Mark | None = None
    outcomes: Mapping[str, str] = field(default_factory=dict)
    checked_by: tuple[str, ...] = ()
    revision: int = 1
    free: bool = False
    without_camera: bool = False


@dataclass(frozen=True)
class Finished:
    """A past coup, with what a correction needs to settle it again."""

    result: Result
    rules: Rules
    bets: Mapping[str, tuple[Bet, ...]] = field(default_factory=dict)
    commission_owed: Mapping[str, int] = field(default_factory=dict)
    bank: Bank | None = None  # as it stood while the coup was dealt
    adjusted: bool = False  # a correction was paid outside the bank, so any other must be too


@dataclass(frozen=True)
class Shoe:
    number: int = 0
    stage: Stage = "absent"
    partial: bool = False  # some of its cards went unheard
    burn_card: Card | None = None
    burn_left: int = 0
    coups: int = 0
    cut: bool = False
    coups_left: int | None = None
    extended: bool = False  # a tie has already earned one more coup
    removed: bool = False  # the device restarted after the last hand
    voided: bool = False  # the device may still be dealing a coup that we have ended or missed
    overdraw_played: bool = False  # the last coup used a card that the device thinks surplus
    drawn: int = 0
    burned: int = 0
    played: int = 0
    discarded: int = 0
    exposed: Mapping[Card, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Felt:
    """The camera's latest sight, and which of those cards are left from an earlier coup."""

    up: bool = False
    cards: Hands = field(default_factory=dict)
    stale: Hands | None = None  # None until the first sight or result


@dataclass(frozen=True)
class Hold:
    code: str
    text: str


@dataclass(frozen=True)
class Alert:
    id: int
    code: str
    text: str
    source: str = "table"
    amounts: Mapping[str, int] = field(default_factory=dict)  # chips due to each seat, or from it


@dataclass(frozen=True)
class Table:
    rules: Rules = field(default_factory=Rules)
    next_rules: Rules | None = None
    shoe: Shoe = field(default_factory=Shoe)
    coup: Coup | None = None
    coups_opened: int = 0
    history: tuple[Finished, ...] = ()  # this shoe's coups and the last few before it
    hold: Hold | None = None
    backlog: tuple[Report, ...] = ()
    surplus: tuple[Card | None, ...] = ()  # out of the shoe, fate undecided
    kept: tuple[Card | None, ...] = ()  # they open the next coup
    free_hand: bool = False  # a kept card was exposed, so the next coup takes no wagers
    felt: Felt = field(default_factory=Felt)
    alerts: tuple[Alert, ...] = ()
    alerts_raised: int = 0
    debts: Mapping[str, int] = field(default_factory=dict)  # deferred commission, by client
    bank: Bank | None = None  # None where the house banks
    dealer: str | None = None
    paused: bool = False
    by_hand: bool = False
    without_camera: bool = False

    @property
    def current(self) -> Coup:
        """The coup in progress, for callers that know there is one."""
        if self.coup is None:
            raise LookupError("no coup is in progress")
        return self.coup

    @property
    def cards(self) -> tuple[Dealt, ...]:
        return self.coup.cards if self.coup else ()

    @property
    def faces_shown(self) -> list[Card]:
        return [face for card in self.cards if (face := card.shown)]

    @property
    def bets_stand(self) -> bool:
        return bool(self.coup and self.coup.bets)

    @property
    def cards_left(self) -> int | None:
        return None if self.shoe.partial else self.rules.decks * len(DECK) - self.shoe.drawn

    @property
    def draws_waiting(self) -> int:
        return sum(isinstance(report, CardOut) for report in self.backlog)

    @property
    def has_unplaced_cards(self) -> bool:
        return bool(self.kept or self.surplus or self.draws_waiting)

    @property
    def keyed(self) -> bool:
        """Whether a person, not the shoe, supplies the cards now."""
        by_hand = self.by_hand or bool(self.coup and self.coup.by_hand)
        return by_hand or self.rules.source == "manual"

    @property
    def follows_shoe(self) -> bool:
        return self.rules.shoe_leads and not self.keyed

    @property
    def uses_camera(self) -> bool:
        return self.rules.camera and not self.without_camera

    def finished(self, coup: int) -> Finished | None:
        return next((past for past in reversed(self.history) if past.result.coup == coup), None)

    def shoe_has_ended(self, number: int) -> bool:
        return self.shoe.stage == "ended" or self.shoe.number != number

    def with_coup(self, **changes: Any) -> Self:
        return _changed(self, coup=_changed(self.current, **changes))

    def with_shoe(self, **changes: Any) -> Self:
        return _changed(self, shoe=_changed(self.shoe, **changes))

    def with_felt(self, **changes: Any) -> Self:
        return _changed(self, felt=_changed(self.felt, **changes))


def _changed(value: _T, **changes: Any) -> _T:
    """As `dataclasses.replace`, in a fifth of the time: every card and bet comes through here."""
    copy = object.__new__(type(value))
    vars(copy).update(vars(value), **changes)
    if len(vars(copy)) != len(vars(value)):
        raise TypeError(f"{type(value).__name__} lacks one of {', '.join(changes)}")
    return copy
