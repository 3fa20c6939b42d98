"""What people ask of the table. Each class is one command `type` on the wire, with its fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from croupier_core.cards import Card
from croupier_core.rules import Remedy

ID_LENGTH_MAX = 128
# A `page` is a terminal in a browser at a real table. It has no wallet of its own.
Role = Literal["dealer", "terminal", "wallet", "office", "page"]
ItemOutcome = Literal["paid", "dropped", "retry"]
Cause = Literal[
    "face-up-card", "early-card", "two-cards", "wrong-hand", "dropped-card", "equipment", "dispute"
]


class Command:
    type: ClassVar[str]
    roles: ClassVar[tuple[Role, ...]] = ("dealer",)


@dataclass(frozen=True)
class NewShoe(Command):
    """Starts a shoe and its burn. With `join`, takes up a shoe that is already in play."""

    type = "new_shoe"
    join: bool = False


@dataclass(frozen=True)
class CutCard(Command):
    """Reports that the cut card has come out."""

    type = "cut_card"


@dataclass(frozen=True)
class OpenBetting(Command):
    """Opens the next coup for bets."""

    type = "open_betting"


@dataclass(frozen=True)
class ExtendBetting(Command):
    """Adds to the countdown."""

    type = "extend_betting"
    coup: int
    seconds: int = 10


@dataclass(frozen=True)
class CloseBetting(Command):
    """Closes betting before the countdown ends."""

    type = "close_betting"
    coup: int


@dataclass(frozen=True)
class Pause(Command):
    """Stops betting from opening by itself after this coup, or lets it again."""

    type = "pause"
    paused: bool = True


@dataclass(frozen=True)
class Reveal(Command):
    """Says that a hand's cards now lie face up."""

    type = "reveal"
    coup: int
    hand: str


@dataclass(frozen=True)
class Confirm(Command):
    """Says that the cards on the screen are the cards on the table."""

    type = "confirm"
    coup: int


@dataclass(frozen=True)
class EnterCard(Command):
    """Keys in the card that the prompt asks for; null for a face-down one.

    `turn` repeats the offer's, so that a late or doubled entry is refused as stale.
    """

    type = "enter_card"
    turn: str
    card: Card | None = None


@dataclass(frozen=True)
class UndoCard(Command):
    """Takes back the card or face last keyed in. `turn` repeats the offer's."""

    type = "undo_card"
    turn: str


@dataclass(frozen=True)
class EnterResult(Command):
    """Keys in an outcome at a table that takes only results. `turn` repeats the offer's."""

    type = "enter_result"
    turn: str
    winner: Literal["player", "banker", "tie"]
    player_pair: bool = False
    banker_pair: bool = False
    natural: bool = False


@dataclass(frozen=True)
class UndoResult(Command):
    """Takes back the outcome just keyed in. A supervisor corrects or voids an earlier one."""

    type = "undo_result"
    coup: int


@dataclass(frozen=True)
class CallSupervisor(Command):
    """Holds the table for something that its devices cannot see. `coup` is null between coups."""

    type = "call_supervisor"
    coup: int | None = None
    cause: Cause = "dispute"


@dataclass(frozen=True)
class Acknowledge(Command):
    """Clears one alert, by its id."""

    type = "acknowledge"
    alert: int


@dataclass(frozen=True)
class HandOver(Command):
    """Names the dealer now at the table."""

    type = "hand_over"
    dealer: str | None


@dataclass(frozen=True)
class PlaceBet(Command):
    """Stakes minor units on a wager. The command's id becomes the bet's.

    In a French game played with chips, the croupier sends it and names the `seat`.
    """

    type = "place_bet"
    roles = ("terminal", "dealer")
    coup: int
    wager: str
    stake: int
    seat: str | None = None


@dataclass(frozen=True)
class CancelBet(Command):
    """Takes back a bet, by its id, while betting is open."""

    type = "cancel_bet"
    roles = ("terminal", "dealer")
    coup: int
    bet: str
    seat: str | None = None


@dataclass(frozen=True)
class SlipBet:
    """Its `id` is never used again, as a command's is not."""

    id: str
    wager: str
    stake: int


@dataclass(frozen=True)
class PlaceBets(Command):
    """Takes a whole slip, or none of it. A refusal's `args` name the `wager` and the `limit`."""

    type = "place_bets"
    roles = ("terminal",)
    coup: int
    bets: tuple[SlipBet, ...]


@dataclass(frozen=True)
class CancelBets(Command):
    """Takes back all of these bets, by their ids, or none."""

    type = "cancel_bets"
    roles = ("terminal",)
    coup: int
    bets: tuple[str, ...]


@dataclass(frozen=True)
class BuyIn(Command):
    """Adds to a seat's credit. The reply is a numbered receipt.

    `since` is the latest receipt that the sender knows of. If the seat has had a later one, this is
    refused as stale: it may have been done from another console while this copy was delayed.
    """

    type = "buy_in"
    seat: str
    amount: int
    since: int | None = None


@dataclass(frozen=True)
class CashOut(Command):
    """Takes any commission owed, empties the seat and closes its account. The reply is a receipt.

    Given the `amount` that the dealer has confirmed, it is refused as stale if that has changed.
    `since` is as in `buy_in`.
    """

    type = "cash_out"
    seat: str
    amount: int | None = None
    since: int | None = None


@dataclass(frozen=True)
class VacateSeat(Command):
    """With a wallet, says that the player has left. It calls in commission, as a cash-out does."""

    type = "vacate_seat"
    seat: str


@dataclass(frozen=True)
class LockSeat(Command):
    """Stops a seat from betting or banking, or lets it again. Its bets stand."""

    type = "lock_seat"
    seat: str
    locked: bool = True


@dataclass(frozen=True)
class CommissionDue(Command):
    """Calls in deferred commission: a terminal's own, or that of the terminal named `client`."""

    type = "commission_due"
    roles = ("terminal", "dealer", "wallet")
    client: str | None = None


@dataclass(frozen=True)
class Choose(Command):
    """Answers a `choose` prompt, from the seat that holds the hand or from the croupier."""

    type = "choose"
    roles = ("terminal", "dealer")
    coup: int
    hand: str
    choice: Literal["card", "stand", "natural", "no-natural"]


@dataclass(frozen=True)
class BankCommand(Command):
    """`turn` repeats `state.bank.turn`, so that a late or doubled answer is refused as stale."""

    roles: ClassVar[tuple[Role, ...]] = ("terminal", "dealer")
    turn: str


@dataclass(frozen=True)
class PostBank(BankCommand):
    """Takes the bank that is offered or, at an auction, bids or adds to a bid.

    A wallet debits `amount` first, as for a bet. With chips, the croupier names the `seat`.
    """

    type = "post_bank"
    amount: int
    seat: str | None = None


@dataclass(frozen=True)
class AwardBank(BankCommand):
    """Ends the auction in favour of a highest bidder."""

    type = "award_bank"
    roles = ("dealer",)
    seat: str


@dataclass(frozen=True)
class TakeBackBank(BankCommand):
    """With chips, undoes a seat's whole bid, or its bank until a stake or a card meets it.

    The same seat is asked again, or the auction goes on with the bids that it had.
    """

    type = "take_back_bank"
    roles = ("dealer",)
    seat: str


@dataclass(frozen=True)
class DeclineBank(BankCommand):
    """Lets the offer of the bank go on to the next seat."""

    type = "decline_bank"


@dataclass(frozen=True)
class PassBank(BankCommand):
    """Withdraws the bank between coups, and offers it to the others at the same amount."""

    type = "pass_bank"


@dataclass(frozen=True)
class KeepBank(BankCommand):
    """The banker plays on. With `auto_open`, this is what opens the next calls."""

    type = "keep_bank"


@dataclass(frozen=True, kw_only=True)
class Ruling(Command):
    """On the wire a ruling also carries `pin`, which the service checks and never passes on."""

    staff: str
    reason: str


@dataclass(frozen=True)
class Void(Ruling):
    """Voids the coup in progress or, given its `revision`, a finished one. Bets are refunded.

    With `discard_waiting`, cards drawn during the hold are discarded instead of opening a coup.
    """

    type = "void"
    coup: int
    revision: int | None = None
    discard_waiting: bool = False


@dataclass(frozen=True)
class CardAt:
    hand: str
    index: int
    card: Card


@dataclass(frozen=True)
class Resume(Ruling):
    """Ends a hold: the layout is right, once `cards` are put in place of the shoe's readings."""

    type = "resume"
    coup: int
    cards: tuple[CardAt, ...] = ()


@dataclass(frozen=True)
class Rebuild(Ruling):
    """Gives each card to the hand that shoe order says it belongs to."""

    type = "rebuild"
    coup: int


@dataclass(frozen=True)
class Rescan(Ruling):
    """Takes what was read during the hold, one card at most, as passes of the unreadable one."""

    type = "rescan"
    coup: int


@dataclass(frozen=True)
class DisposeCard(Ruling):
    """Says what becomes of an extra, early or face-up card."""

    type = "dispose_card"
    coup: int
    remedy: Remedy


@dataclass(frozen=True)
class Correct(Ruling):
    """Replaces a finished coup's cards. `revision` is the one being replaced.

    An outcome that was keyed in without cards is replaced by `winner` and its marks instead.
    """

    type = "correct"
    coup: int
    revision: int
    hands: Mapping[str, tuple[Card, ...]] | None = None
    winner: Literal["player", "banker", "tie"] | None = None
    player_pair: bool = False
    banker_pair: bool = False
    natural: bool = False


@dataclass(frozen=True)
class DealByHand(Ruling):
    """Lets the dealer key in cards for the rest of the shoe, or goes back to the reader."""

    type = "deal_by_hand"
    enabled: bool = True


@dataclass(frozen=True)
class PlayWithoutCamera(Ruling):
    """Lets results go out without the camera, each marked so, or brings it back."""

    type = "play_without_camera"
    enabled: bool = True


@dataclass(frozen=True)
class AdjustCredit(Ruling):
    """Adds to a seat's credit, or takes from it if `amount` is negative.

    It is `against` the cage if it mends a buy-in or a cash-out, and otherwise against the house.
    """

    type = "adjust_credit"
    seat: str
    amount: int
    against: Literal["house", "cage"] = "house"


@dataclass(frozen=True)
class Reconcile(Ruling):
    """Unlocks a seat after a restore or a rewind or, with no `seat`, all that are still locked.

    `credit` is what the seat should have by the house's own records, its unsettled bets, bank and
    commission included. Without it, the credit and the staff's list stay as they are.
    """

    type = "reconcile"
    seat: str | None = None
    credit: int | None = None


@dataclass(frozen=True)
class ClearItem(Ruling):
    """Takes an item off the staff's list: `paid` by hand, `dropped`, or sent again to the wallet.

    Given the `amount` that the supervisor saw, it is refused as stale if that has changed.
    """

    type = "clear_item"
    item: int
    outcome: ItemOutcome
    amount: int | None = None


@dataclass(frozen=True)
class Management(Ruling):
    """A ruling that an office may make too: with its manager's name as `staff`, and no `pin`."""

    roles: ClassVar[tuple[Role, ...]] = ("dealer", "office")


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


@dataclass(frozen=True)
class CloseTable(Management):
    """Ends the period of play, between coups. It calls in commission and hands back a bank.

    Where chips are played, `chips` is the count of the tray, and needs the period's `drop`.
    """

    type = "close_table"
    chips: int | None = None
    drop: int | None = None


@dataclass(frozen=True)
class OpenTable(Management):
    """Starts a period of play. Where chips are played, `chips` is the count of the tray."""

    type = "open_table"
    chips: int | None = None


@dataclass(frozen=True)
class ChipFill(Management):
    """Records chips that have come from the cage to the tray."""

    type = "chip_fill"
    amount: int


@dataclass(frozen=True)
class ChipCredit(Management):
    """Records chips that have gone from the tray to the cage."""

    type = "chip_credit"
    amount: int
