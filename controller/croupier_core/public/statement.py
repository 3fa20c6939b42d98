"""One seat's money, for its own terminal: what it has now, and how it came to that.

The past is read from the seat's numbered messages, so it says nothing that they did not.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from croupier_core.books import Lock
from croupier_core.public.accounts import available
from croupier_core.public.letters import BetView, PaidView
from croupier_core.rules import MoneySource
from croupier_core.state import Status, Table

COUPS = 10
TRANSFERS = 10
_OF_COUPS = ("bet", "cancel", "settlement", "resettlement", "wallet")

Message = Mapping[str, Any]


@dataclass(frozen=True)
class CoupLine:
    """One settlement. A correction has a line of its own, with a higher `revision`.

    `before` is the credit without this coup's stakes, or before the correction, and `after` is the
    credit once it was paid. Both are null with no source of money, or until the wallet has paid.
    `number` is null for a coup that was called off, or that the table no longer recalls.
    """

    at: str
    coup: int
    number: int | None
    revision: int
    status: Status
    bets: tuple[PaidView, ...]
    staked: int
    returned: int
    returns: Mapping[str, int]  # by wager
    net: int
    commission_owed: int
    before: int | None
    after: int | None


@dataclass(frozen=True)
class TransferLine:
    """Any other `change` to the credit, with the `cause` of its `balance` message."""

    at: str
    cause: str
    change: int
    before: int
    after: int


@dataclass(frozen=True)
class Statement:
    """The caller's money now, then its last ten coups and transfers, newest first.

    `stakes` are its `bets` by wager, and `staked` is their total. A player who leaves empties
    the lists and adds one to `players_left`, by which a terminal that was away can tell.
    """

    players_left: int
    available: int | None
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
    stakes: Counter[str] = Counter()
    for bet in bets:
        stakes[bet.wager] += bet.stake
    messages = _of_this_player(table, seat, newest_first)
    balances = [message for message in messages if message["type"] == "balance"]
    return Statement(
        players_left=table.books.players_left.get(seat, 0),
        available=available(table, seat),
        lock=table.books.locks.get(seat),
        commission_owed=table.debts.get(seat, 0),
        bets=tuple(BetView(bet.id, bet.wager, bet.stake) for bet in bets),
        stakes=stakes,
        staked=stakes.total(),
        banked=table.bank.funds.get(seat, 0) if table.bank else 0,
        coups=tuple(_coup(table, m, balances) for m in messages if m["type"] == "settlement"),
        transfers=tuple(_transfer(m) for m in balances if m["cause"] not in _OF_COUPS)[:TRANSFERS],
    )


def _of_this_player(table: Table, seat: str, newest_first: Iterable[Message]) -> list[Message]:
    """As far back as the balance before the tenth coup, or else the last player's leaving."""
    found, coups = [], set[int]()
    for message in newest_first:
        if message["type"] == "settlement":
            wanted = len(coups) < COUPS or message["coup"] in coups
            if wanted and not table.books.has_left(seat, message["coup"]):
                coups.add(message["coup"])
                found.append(message)
        elif message["type"] == "balance":
            if message["cause"] in ("cash-out", "vacated"):
                break
            found.append(message)
            if len(coups) == COUPS:
                break
    return found


def _coup(table: Table, settlement: Message, balances: list[Message]) -> CoupLine:
    bets = tuple(PaidView(**bet) for bet in settlement["bets"])
    returns: Counter[str] = Counter()
    for bet in bets:
        returns[bet.wager] += bet.returned
    past = table.finished(settlement["coup"])
    source = settlement.get("paid_by")  # older messages lack it
    before, after = _credit_around(settlement, balances, source)
    return CoupLine(
        at=settlement["at"],
        coup=settlement["coup"],
        number=past.result.number if past else None,
        revision=settlement["revision"],
        status=settlement["status"],
        bets=bets,
        staked=sum(bet.stake for bet in bets),
        returned=returns.total(),
        returns=returns,
        net=settlement["net"],
        commission_owed=settlement["commission_owed"],
        before=before,
        after=after,
    )


def _credit_around(
    settlement: Message, balances: list[Message], source: MoneySource | None
) -> tuple[int | None, int | None]:
    about = (settlement["coup"], settlement["revision"])
    if own := next((m for m in balances if (m["coup"], m["revision"]) == about), None):
        moved = own["change"] if own["cause"] == "resettlement" else settlement["net"]
        return own["available"] - moved, own["available"]
    # A loss changes no credit, nor does every correction. A wallet may have yet to pay, though.
    last = next((m for m in balances if m["client_seq"] < settlement["client_seq"]), None)
    revised, won = settlement["revision"] > 1, any(bet["returned"] for bet in settlement["bets"])
    if last is None or source is None or (source == "wallet" and (won or revised)):
        return None, None
    return last["available"] - (0 if revised else settlement["net"]), last["available"]


def _transfer(balance: Message) -> TransferLine:
    change, after = balance["change"], balance["available"]
    return TransferLine(balance["at"], balance["cause"], change, after - change, after)
