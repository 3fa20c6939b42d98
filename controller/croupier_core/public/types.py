"""The bodies of the public messages. The service adds `table`, `journal`, `at` and `seq`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from croupier_core.bank import Due
from croupier_core.cards import Card
from croupier_core.commands import CardAt
from croupier_core.limits import Limits
from croupier_core.phrases import Args, Phrase
from croupier_core.rules import MoneySource, Remedy
from croupier_core.state import Alert, Status
from croupier_core.verdicts import Verdict

Phase = Literal["ready", "burning", "betting", "dealing", "held", "shoe-ended"]
Action = Literal[
    "draw", "reveal", "choose", "confirm", "burn", "enter", "open-betting", "new-shoe", "wait",
    "call-supervisor",
]  # fmt: skip


@dataclass(frozen=True)
class HandView:
    """A null card is drawn but not shown; the total is null until every card is."""

    cards: tuple[Card | None, ...]
    total: int | None


@dataclass(frozen=True)
class Reading:
    """What each witness made of an exposed card."""

    verdict: Verdict | None
    shoe: Card | None
    camera: Card | None
    person: Card | None


@dataclass(frozen=True)
class CameraRuling:
    """What `resume` with these `cards`, which are the camera's readings, would lead to.

    `draws` is the hand that would then get a card. `surplus` are the cards that the coup would
    no longer need, and `remedy` is what would be done with them.
    """

    cards: tuple[CardAt, ...]
    hands: Mapping[str, HandView]
    draws: str | None
    surplus: tuple[Card | None, ...]
    remedy: Remedy | None


@dataclass(frozen=True)
class Hold:
    """The first thing that needs a ruling. It is about a finished `coup` if it has a `revision`.

    If it is `amendable`, `resume` is accepted with `cards` although it is not among the offers.
    If it is `about_bets`, the cards are not in doubt, and `resume` lets the bets stand.
    If it is `correctable`, a supervisor may change the cards of the coup in progress.
    If it is `discardable`, voiding that coup keeps waiting cards that `discard_waiting` would not.
    """

    code: str
    text: str
    coup: int
    revision: int | None
    readings: Mapping[str, tuple[Reading, ...]]
    amendable: bool
    camera_ruling: CameraRuling | None
    about_bets: bool
    correctable: bool
    discardable: bool
    args: Args = field(default_factory=dict)


@dataclass(frozen=True)
class Prompt:
    """The dealer's next action. `code` tells apart prompts that share an action.

    For `choose`, `seat` is who answers and `options` are the answers. `text` is the English of
    the `calls`, which are announced first, and then of `code` and `args`.
    """

    action: Action
    to: str | None
    text: str
    code: str
    seat: str | None = None
    options: tuple[str, ...] = ()
    args: Args = field(default_factory=dict)
    calls: tuple[Phrase, ...] = ()


@dataclass(frozen=True)
class ResultView:
    """The outcome of a coup. A higher revision replaces a lower one.

    In a French game with chips, `dues` are what it gave the croupier to do. Those of a later
    revision are the difference from the one before.
    """

    coup: int
    shoe: int
    number: int
    revision: int
    status: Status
    hands: Mapping[str, HandView]
    winner: str | None
    outcomes: Mapping[str, str]
    player_pair: bool
    banker_pair: bool
    natural: bool
    checked_by: tuple[str, ...]
    free_hand: bool
    without_camera: bool
    dues: tuple[Due, ...]


@dataclass(frozen=True)
class Inventory:
    """drawn = burned + played + discarded + on_table. `left` is null for a shoe joined late."""

    drawn: int
    burned: int
    played: int
    discarded: int
    on_table: int
    waiting: int
    left: int | None


@dataclass(frozen=True)
class StakeView:
    """`covered` is what the bank took of it, by hand; it is empty until betting closes."""

    seat: str
    id: str
    wager: str
    stake: int
    covered: Mapping[str, int]


@dataclass(frozen=True)
class PlaceView:
    """What one seat, or one standing player, may do and has done against the bank.

    `least` is the smallest amount that `post_bank` would take from it now. `staked` is what it has
    up: once the bank has covered, only that part, or the whole stake if it was `refused`. A `banco`
    is shown as such, and not as an amount. `sides` are the Banque sides that its money is on.
    """

    wagers: tuple[str, ...]
    least: int | None
    staked: int
    refused: bool
    banco: bool
    sides: tuple[str, ...]


@dataclass(frozen=True)
class BankView:
    """A French game's bank. While it is `offered`, `asked` may take it, for `asking` if set.

    The stakes are `carried` if they have stayed up after a tie.
    """

    stage: Literal["offered", "auction", "held"]
    turn: str
    holder: str | None
    amount: int
    asked: str | None
    asking: int | None
    minimum: int
    maximum: int
    bids: Mapping[str, int]
    highest_bid: int | None
    stakes: tuple[StakeView, ...]
    carried: bool
    places: Mapping[str, PlaceView]
    players: Mapping[str, str]
    suivi: str | None
    barred: tuple[str, ...]
    cagnotte: int
    seats: tuple[str, ...]
    standing: tuple[str, ...]


@dataclass(frozen=True)
class NoticeView:
    """Limits to come, from the first coup that opens once no time is left.

    `seconds_left` is never too low, and falls in steps of ten.
    """

    wagers: Mapping[str, Limits]
    seconds_left: int


@dataclass(frozen=True)
class PlayView:
    """The part of `state` that tells how the coup stands."""

    coup: int | None
    phase: Phase
    hands: Mapping[str, HandView]
    readings: Mapping[str, tuple[Reading, ...]]
    prompt: Prompt


@dataclass(frozen=True)
class StateView:
    """The table now. `offers` are the dealer's and supervisor's commands it would accept.

    A table that is `closed` takes no bets, whatever its `phase`. `notices` are of new limits.
    `closed_wagers` are the side bets that are past their last coup of the shoe.
    `dues` are the chips to move, oldest first. Each batch is done once, on top of those before it.
    """

    game: str
    phase: Phase
    coup: int | None
    shoe: int | None
    number: int
    hands: Mapping[str, HandView]
    readings: Mapping[str, tuple[Reading, ...]]
    prompt: Prompt
    hold: Hold | None
    alerts: tuple[Alert, ...]
    last_result: ResultView | None
    offers: tuple[Mapping[str, Any], ...]
    betting_seconds: int | None
    closed_wagers: tuple[str, ...]
    burn_card: Card | None
    cut_card: bool
    last_hand: bool
    free_hand: bool
    paused: bool
    by_hand: bool
    without_camera: bool
    dealer: str | None
    cards: Inventory
    bank: BankView | None
    dues: tuple[Due, ...]
    closed: bool
    notices: tuple[NoticeView, ...]


@dataclass(frozen=True)
class WagerView:
    """Limits in minor units; each pay line's odds to one; commission as a percent of the win.

    `rule` is the code of its `title`. A `call` stakes the whole of a player's bank.
    """

    rule: str
    title: str
    min: int
    max: int
    pays: Mapping[str, float]
    commission: float
    last_coup: int | None
    call: bool


@dataclass(frozen=True)
class BoardEntry:
    coup: int
    number: int
    revision: int
    winner: str | None
    outcomes: Mapping[str, str]
    totals: Mapping[str, int | None]
    player_pair: bool
    banker_pair: bool
    natural: bool


@dataclass(frozen=True)
class TableauView:
    """One side of Banque, drawn as the player's hand."""

    roads: Mapping[str, Any]
    counts: Mapping[str, int]


@dataclass(frozen=True)
class BoardView:
    """The scoreboard of the current shoe. `partial` says that some of its coups are missing.

    In Banque `roads` and `counts` are empty, and `tableaux` has them for each side.
    `money` is who holds the seats' balances. If it is null, each terminal's own wallet does.
    `wagers` has the limits in force, and `notice_seconds` is the least notice of a change to them.
    """

    shoe: int | None
    partial: bool
    results: tuple[BoardEntry, ...]
    roads: Mapping[str, Any]
    counts: Mapping[str, int]
    tableaux: Mapping[str, TableauView]
    betting: str
    money: MoneySource | None
    wagers: Mapping[str, WagerView]
    differential: int | None
    notice_seconds: int
