"""One seat's money, for its own terminal: what it has now, and how it came to that.

The past is read from the seat's numbered messages, so it says nothing that they did not.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from croupier_core.books import Lock, OpenItem
from croupier_core.public.accounts import available
from croupier_core.public.seat_messages import BetView, PaidView
from croupier_core.state import Status, Table, by_wager
from croupier_core.wallet import Call

COUPS = 10
TRANSFERS = 10
_STAKING = ("bet", "cancel")
_OF_COUPS = (*_STAKING, "settlement", "resettlement", "wallet")
_RESULTS = ("settlement", "bank_result")

Message = Mapping[str, Any]


@dataclass(frozen=True)
class CoupLine:
    """One settlement, or what a coup did to the seat's bank if `cagnotte` is not null.

    A correction has a line of its own, with a higher `revision`. `net` is the whole coup's, and
    `change` is what this line added to it. `before` is the credit just before the first stake, or
    before the correction, and `after` is the credit once it was paid, which a wallet may do later.
    Both are null with no source of money, and for a bank, as that holds its own gains.
    `number` is null for a coup that was called off, or that the table no longer recalls.
    """

    at: str
    client_seq: int
    coup: int
    number: int | None
    revision: int
    status: Status
    bets: tuple[PaidView, ...]
    staked: int
    returned: int
    returns: Mapping[str, int]  # by wager
    net: int
    change: int
    commission_owed: int
    cagnotte: int | None
    before: int | None
    after: int | None


@dataclass(frozen=True)
class TransferLine:
    """Any other `change` to the credit, with the `cause` of its `balance` message."""

    at: str
    client_seq: int
    cause: str
    change: int
    before: int
    after: int


@dataclass(frozen=True)
class Statement:
    """The caller's money now, then its last ten coups and transfers, newest first.

    `stakes` are its `bets` by wager, and `staked` is their total. A player who leaves empties
    the lists and adds one to `players_left`, by which a terminal that was away can tell.
    `available` lacks what is still `sending` to the wallet, and what is `listed` for a supervisor.
    Each is due to the player, or from the player if negative.
    """

    players_left: int
    available: int | None
    sending: int
    listed: int
    lock: Lock | None
    commission_owed: int
    bets: tuple[BetView, ...]
    stakes: Mapping[str, int]
    staked: int
    banked: int
    coups: tuple[CoupLine, ...]
    transfers: tuple[TransferLine, ...]


def statement(table: Table, seat: str, newest_first: Iterable[Message]) -> Statement:
    bets = table.coup.bets.get(seat, ()) if table.coup else ()
    stakes = by_wager(bets)
    messages = _of_this_player(table, seat, newest_first)
    balances = [message for message in messages if message["type"] == "balance"]
    results = [message for message in messages if message["type"] in _RESULTS]
    credits = (call for call in table.wallet.outbox.values() if call.kind == "credit")
    return Statement(
        players_left=table.books.players_left.get(seat, 0),
        available=available(table, seat),
        sending=sum(call.amount for call in credits if _is_theirs(table, seat, call, messages)),
        listed=sum(i.amount for i in table.books.items if _is_theirs(table, seat, i, messages)),
        lock=table.books.locks.get(seat),
        commission_owed=table.debts.get(seat, 0),
        bets=tuple(BetView(bet.id, bet.wager, bet.stake) for bet in bets),
        stakes=stakes,
        staked=stakes.total(),
        banked=table.bank.funds.get(seat, 0) if table.bank else 0,
        coups=tuple(_coup(table, result, results, balances) for result in results),
        transfers=tuple(_transfer(m) for m in balances if m["cause"] not in _OF_COUPS)[:TRANSFERS],
    )


def _of_this_player(table: Table, seat: str, newest_first: Iterable[Message]) -> list[Message]:
    """As far back as the stakes of the ten coups, or else the last player's leaving."""
    found, coups = [], set[int]()
    for message in newest_first:
        if message["type"] in _RESULTS:
            coup = message["coup"]
            if len(coups) < COUPS or coup in coups:
                if not table.books.has_left(seat, coup):
                    coups.add(coup)
                    found.append(message)
            elif message["revision"] == 1 and coup < min(coups):
                break
        elif message["type"] == "balance" and message["cause"] in ("cash-out", "vacated"):
            break
        elif message["type"] in ("balance", "transfer"):
            found.append(message)
    return found


def _is_theirs(table: Table, seat: str, due: Call | OpenItem, messages: list[Message]) -> bool:
    """Whether it is the sitting player's. It may have been listed after its own player left."""
    if due.seat != seat:
        return False
    if isinstance(due, OpenItem) and due.cause.startswith("unsettled-"):
        return table.books.goes_with_credit(due)
    if due.coup:
        return not table.books.has_left(seat, due.coup)
    if not table.books.players_left.get(seat):
        return True
    transfers = (m["amount"] for m in messages if m["type"] == "transfer")
    return due.transaction is not None and due.amount in transfers


def _coup(
    table: Table, result: Message, results: list[Message], balances: list[Message]
) -> CoupLine:
    bets = tuple(PaidView(**bet) for bet in result.get("bets", ()))
    returns: Counter[str] = Counter()
    for bet in bets:
        returns[bet.wager] += bet.returned
    coup, past = result["coup"], table.finished(result["coup"])
    earlier = [each for each in results if each["client_seq"] < result["client_seq"]]
    replaced = next((each for each in earlier if each["coup"] == coup), None)
    change = result["net"] - (replaced["net"] if replaced else 0)
    before = after = None
    if result.get("paid_by"):  # a bank's result lacks it, as do older messages
        after = _credit_after(result, balances, pays=bool(replaced or returns.total()))
        if not replaced:
            before = _credit_before_stakes(result, earlier, balances)
        elif after is not None:
            before = after - change
    return CoupLine(
        at=result["at"],
        client_seq=result["client_seq"],
        coup=coup,
        number=past.result.number if past else None,
        revision=result["revision"],
        status=result["status"],
        bets=bets,
        staked=result.get("staked", sum(bet.stake for bet in bets)),
        returned=returns.total(),
        returns=returns,
        net=result["net"],
        change=change,
        commission_owed=result.get("commission_owed", 0),
        cagnotte=result.get("cagnotte"),
        before=before,
        after=after,
    )


def _credit_after(settlement: Message, balances: list[Message], *, pays: bool) -> int | None:
    about = (settlement["coup"], settlement["revision"])
    paid = (m for m in balances if (m["coup"], m["revision"]) == about)
    # A loss changes no credit, nor does every correction. A wallet may have yet to pay, though.
    last = (m for m in balances if m["client_seq"] < settlement["client_seq"])
    awaited = pays and settlement["paid_by"] == "wallet"
    found = next(paid, None if awaited else next(last, None))
    return found["available"] if found else None


def _credit_before_stakes(
    settlement: Message, earlier: list[Message], balances: list[Message]
) -> int | None:
    """Goes back until nothing stood. Stakes that stayed up after a tie are of an earlier coup."""
    coup = settlement["coup"]
    last = max((each["coup"] for each in earlier if each["coup"] < coup), default=0)
    staked, before = sum(bet["stake"] for bet in settlement["bets"]), None
    for balance in balances:
        if balance["cause"] in _STAKING and last < balance["coup"] <= coup:
            staked += balance["change"]
            if balance["cause"] == "bet":
                before = balance["available"] - balance["change"]
            if staked <= 0:
                break
    return before


def _transfer(balance: Message) -> TransferLine:
    change, after = balance["change"], balance["available"]
    return TransferLine(
        balance["at"], balance["client_seq"], balance["cause"], change, after - change, after
    )
