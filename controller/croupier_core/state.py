"""Everything the table knows, concealed faces included. Only `public` may be shown to anyone.

Checkpoints store these fields by name, so one may be added (with a default) but never renamed or
removed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from croupier_core.angel_eye import AngelEye
from croupier_core.bank import Bank, Due
from croupier_core.books import Books
from croupier_core.cards import DECK, Card
from croupier_core.frozen import Frozen
from croupier_core.ledger import IN_SHOE, KEPT, SURPLUS, WAITING, Cards, Facing, Ledger, Place
from croupier_core.limits import Notice, Override
from croupier_core.period import Period
from croupier_core.phrases import Args
from croupier_core.reports import Report, ShoeResult
from croupier_core.roads import Mark
from croupier_core.rules import Rules
from croupier_core.wallet import Call, Owed, Wallet

Hands = Mapping[str, tuple[Card, ...]]
Choices = Mapping[str, str]  # answers, by question

# absent: no shoe yet. turning: the burn's first card is due. unread: it is out, but unreadable.
Stage = Literal["absent", "turning", "unread", "burning", "playing", "ended"]
Status = Literal["final", "void", "corrected"]
Doubt = Literal["twin", "shoe-down", "card-pulled", "card-in-sight"]


@dataclass(frozen=True)
class Keyed:
    """A card that the dealer keyed in, and how it lay before. With no `place`, it was new."""

    card: int
    place: Place | None
    facing: Facing = "down"


@dataclass(frozen=True)
class Bet:
    client: str
    id: str
    wager: str
    stake: int
    debit: str | None = None  # the wallet's transaction that paid for it


def by_wager(bets: Iterable[Bet]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for bet in bets:
        totals[bet.wager] += bet.stake
    return totals


def debits_of(bets: tuple[Bet, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(bet.debit for bet in bets if bet.debit))


@dataclass(frozen=True)
class Reservation:
    """A `command` that awaits its debit: for `bets`, or else for a bank or a bid at that `turn`."""

    debit: Call
    command: str
    bets: tuple[Bet, ...] = ()
    slip: bool = False  # the command was `place_bets`
    turn: str = ""


@dataclass(frozen=True)
class Coup(Frozen):
    """Its cards are in the ledger."""

    id: int
    discarded: int = 0  # cards up to this number that were discarded are not its own
    betting: bool = False
    betting_seconds: int = 0
    bets: Mapping[str, tuple[Bet, ...]] = field(default_factory=dict)  # by client
    staked: Mapping[str, int] = field(default_factory=dict)  # by wager
    # The latest card's number when betting opened, until somebody vouches that the bets came first.
    timed_from: int | None = None
    free: bool = False
    carried: bool = False  # its bets were left up after a tie
    choices: Choices = field(default_factory=dict)
    seen: Hands = field(default_factory=dict)  # by the camera, in the order first seen
    dismissed: Hands = field(default_factory=dict)  # sightings that a supervisor has overruled
    muddled: tuple[str, ...] = ()  # hands whose third card the camera cannot tell from the rest
    camera_waited: int = 0  # how far the coup had come when the camera's time last ran out
    by_hand: bool = False  # people finish it, and the shoe only checks them
    entries: tuple[Keyed, ...] = ()  # since the last hold, in the order keyed

    def all_bets(self) -> Iterator[Bet]:
        for bets in self.bets.values():
            yield from bets


@dataclass(frozen=True)
class Result:
    coup: int
    shoe: int
    number: int
    status: Status
    hands: Mapping[str, tuple[Card | None, ...]]  # the faces that it published
    mark: Mark | None = None
    outcomes: Mapping[str, str] = field(default_factory=dict)
    checked_by: tuple[str, ...] = ()
    revision: int = 1
    free: bool = False
    without_camera: bool = False
    cards: tuple[int, ...] = ()  # their numbers, in shoe order
    dues: tuple[Due, ...] = ()  # for a later revision, the difference


@dataclass(frozen=True)
class Finished:
    """A past coup, with what a correction needs to settle it again."""

    result: Result
    rules: Rules
    bets: Mapping[str, tuple[Bet, ...]] = field(default_factory=dict)
    commission_owed: Mapping[str, int] = field(default_factory=dict)
    bank: Bank | None = None  # as it stood while the coup was dealt
    adjusted: bool = False  # a correction was paid outside the bank, so any other must be too
    numbered: int = 0  # the latest card's number when it ended
    discarded: int = 0  # as its coup had it


@dataclass(frozen=True)
class Shoe(Frozen):
    number: int = 0
    stage: Stage = "absent"
    partial: bool = False  # some of its cards went unheard
    adrift: bool = False  # nobody has said yet whether a coup or a burn is under way
    burn_card: Card | None = None
    burn_left: int = 0
    coups: int = 0
    cut: bool = False
    coups_left: int | None = None
    extended: bool = False  # a tie has already earned one more coup
    removed: bool = False  # the device restarted after the last hand


@dataclass(frozen=True)
class Queued:
    """A report that draws no card, waiting its turn `behind` the card that came before it."""

    report: Report
    behind: int | None = None
    deal: int = 0
    card: int | None = None  # the overdrawn card that it is about


@dataclass(frozen=True)
class Followed:
    """The Angel Eye's latest deal that the table has reached, and which of our coups it is."""

    deal: int = 0
    coup: int | None = None
    result: ShoeResult | None = None


@dataclass(frozen=True)
class Lapse:
    """A card reader has failed while cards are keyed in, so its reports are only counted."""

    first: int  # the next card's number when it did
    failed: int = 0  # reads, which may each have been of no card at all
    read: int = 0
    carried: bool = False  # it is left over from the coup or the burn before

    def keyed(self, ledger: Ledger) -> Cards:
        since = (card for card in ledger.cards if card.id >= self.first and not card.heard)
        return tuple(card for card in since if not (card.loan or card.place == IN_SHOE))

    def balance(self, ledger: Ledger) -> int:
        """The draws that the reader has reported, less those that the dealer has keyed in."""
        return self.failed + self.read - len(self.keyed(ledger))


@dataclass(frozen=True)
class Felt(Frozen):
    """The camera's latest sight, and which of those cards are left from an earlier coup."""

    up: bool = False
    cards: Hands = field(default_factory=dict)
    stale: Hands | None = None  # None until the first sight or result


@dataclass(frozen=True)
class Finding:
    """One thing that needs a ruling: its hold code, and the coup and cards that it concerns."""

    code: str
    coup: int
    cards: tuple[int, ...] = ()


@dataclass(frozen=True)
class Alert:
    id: int
    code: str
    text: str
    source: str = "table"
    amounts: Mapping[str, int] = field(default_factory=dict)  # chips due to each seat, or from it
    args: Args = field(default_factory=dict)


@dataclass(frozen=True)
class Table(Frozen):
    rules: Rules = field(default_factory=Rules)
    next_rules: Rules | None = None
    shoe: Shoe = field(default_factory=Shoe)
    ledger: Ledger = field(default_factory=Ledger)
    coup: Coup | None = None
    coups_opened: int = 0
    history: tuple[Finished, ...] = ()  # this shoe's coups and the last few before it
    queue: tuple[Queued, ...] = ()
    eye: AngelEye = field(default_factory=AngelEye)
    followed: Followed = field(default_factory=Followed)
    lapse: Lapse | None = None
    garbled: bool = False  # the shoe has sent something that could not be understood
    doubts: tuple[Doubt, ...] = ()  # those that a device has raised
    incidents: tuple[Finding, ...] = ()  # told by the dealer or a device, and not yet ruled on
    ruled: tuple[Finding, ...] = ()
    hold: Finding | None = None  # the one that the room has been told of
    felt: Felt = field(default_factory=Felt)
    alerts: tuple[Alert, ...] = ()
    alerts_raised: int = 0
    debts: Mapping[str, int] = field(default_factory=dict)  # deferred commission, by client
    owing: Mapping[str, tuple[Owed, ...]] = field(default_factory=dict)  # a wallet's, by coup
    bank: Bank | None = None  # None where the house banks
    dues: tuple[Due, ...] = ()
    due_batches: int = 0
    books: Books = field(default_factory=Books)
    wallet: Wallet = field(default_factory=Wallet)
    reserved: Mapping[str, Reservation] = field(default_factory=dict)  # by transaction
    dealer: str | None = None
    staff_stamp: int = 0  # how far the journal has followed the staff file's log of changes
    paused: bool = False
    by_hand: bool = False
    without_camera: bool = False
    overrides: Mapping[str, Override] = field(default_factory=dict)  # of the rules' limits
    notices: tuple[Notice, ...] = ()
    notices_given: int = 0
    period: Period = field(default_factory=Period)
    closed_after: int = 0  # the last coup before the table was last closed

    @property
    def current(self) -> Coup:
        """The coup in progress, for callers that know there is one."""
        if self.coup is None:
            raise LookupError("no coup is in progress")
        return self.coup

    @property
    def coup_id(self) -> int:
        """The coup in progress or, between coups, the next."""
        return self.coup.id if self.coup else self.coups_opened + 1

    @property
    def cards(self) -> Cards:
        return self.ledger.index.groups.get(self.coup.id, ()) if self.coup else ()

    def hand(self, name: str) -> Cards:
        return tuple([card for card in self.cards if card.place.hand == name])

    @property
    def kept(self) -> Cards:
        return self.ledger.at(KEPT)

    @property
    def surplus(self) -> Cards:
        return self.ledger.at(SURPLUS)

    @property
    def waiting(self) -> Cards:
        return self.ledger.at(WAITING)

    @property
    def cards_to_come(self) -> Cards:
        """Those out of the shoe, or seen in it, that follow the coup's last card. In shoe order."""
        ledger = self.ledger
        later = ledger.after(self.cards[-1]) if self.cards else ledger.cards
        return tuple([card for card in later if card.place in (KEPT, SURPLUS, WAITING, IN_SHOE)])

    @property
    def bets_stand(self) -> bool:
        return bool(self.coup and self.coup.bets)

    @property
    def has_accounts(self) -> bool:
        """Whether any money outlasts the coup: a debt, a bank or a bid."""
        return bool(self.debts or (self.bank and self.bank.funds))

    @property
    def coup_is_empty(self) -> bool:
        """Whether a coup is open that has neither bets nor, as far as we know, cards."""
        return bool(self.coup and not (self.cards or self.coup.bets or self.unkeyed_draws))

    @property
    def unkeyed_draws(self) -> int:
        """How many more draws a lapsed reader has reported than the dealer has keyed in."""
        return max(self.lapse.balance(self.ledger), 0) if self.lapse else 0

    @property
    def cards_are_out(self) -> bool:
        """Whether any has surely left the shoe that the table has yet to place."""
        return bool(self.waiting or (self.lapse and self.unkeyed_draws > self.lapse.failed))

    @property
    def cards_drawn(self) -> int:
        return self.ledger.count("burned", "hand", "kept", "surplus", "discarded")

    @property
    def cards_left(self) -> int | None:
        if self.shoe.partial or self.rules.source == "results":
            return None
        return self.rules.decks * len(DECK) - self.cards_drawn

    @property
    def keyed(self) -> bool:
        """Whether the dealer may key in cards now."""
        by_hand = self.by_hand or bool(self.coup and self.coup.by_hand)
        return by_hand or self.rules.source == "manual"

    @property
    def follows_shoe(self) -> bool:
        return self.rules.shoe_leads and not (self.coup or self).by_hand

    @property
    def shoe_result(self) -> ShoeResult | None:
        """The shoe's own result for the coup in progress."""
        return self.followed.result if self.followed.coup == self.coup_id else None

    @property
    def uses_camera(self) -> bool:
        return self.rules.camera and not self.without_camera

    @property
    def last_dealt(self) -> Finished | None:
        """The latest finished coup that had any cards."""
        return next((past for past in reversed(self.history) if past.result.cards), None)

    @property
    def last_finished(self) -> int:
        """That coup's id, or 0."""
        return self.history[-1].result.coup if self.history else 0

    def finished(self, coup: int) -> Finished | None:
        return next((past for past in reversed(self.history) if past.result.coup == coup), None)

    def shoe_has_ended(self, number: int) -> bool:
        return self.shoe.stage == "ended" or self.shoe.number != number

    def with_coup(self, **changes: Any) -> Self:
        return self.with_(coup=self.current.with_(**changes))

    def with_shoe(self, **changes: Any) -> Self:
        return self.with_(shoe=self.shoe.with_(**changes))

    def with_books(self, **changes: Any) -> Self:
        return self.with_(books=self.books.with_(**changes))

    def with_wallet(self, **changes: Any) -> Self:
        return self.with_(wallet=self.wallet.with_(**changes))

    def with_felt(self, **changes: Any) -> Self:
        return self.with_(felt=self.felt.with_(**changes))
