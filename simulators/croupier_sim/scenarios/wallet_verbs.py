"""The wallet's verbs. Each checks its words first, and gives the action that they name."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from croupier_sim.common.options import did_you_mean
from croupier_sim.network.client import Body
from croupier_sim.scenarios.words import amount_of, at_most, count_of
from croupier_sim.wallet.faults import FAULTS, Fault, check_seconds

if TYPE_CHECKING:
    from croupier_sim.wallet.requests import Request
    from croupier_sim.wallet.server import SimWallet

Action = Callable[["SimWallet"], Any]
SeatOf = Callable[[str], str]
_NUMBER = r"\d{1,9}(\.\d{1,9})?"


def read_verb(words: list[str], seat_of: SeatOf = str) -> Action:
    """`seat_of` checks a seat's name, and gives its own spelling."""
    lower = [word.lower() for word in words]
    for length in (2, 1):
        name, rest = "-".join(lower[:length]), words[length:]
        if (fault := name.removesuffix("s")) in FAULTS:
            return _fault(fault, lower[length:])
        if name in _PLAIN:
            at_most(0, rest)
            return _PLAIN[name]
        if name in _WITH_WORDS:
            return _WITH_WORDS[name](rest, seat_of)
    names = [name.replace("-", " ") for name in (*FAULTS, *_PLAIN, *_WITH_WORDS)]
    given = " ".join(lower[: 2 if lower[:1] == ["lose"] else 1])[:30]
    raise ValueError(f"{given!r} is not a verb of the wallet. {did_you_mean(given, names)}")


def _fault(name: str, words: list[str]) -> Action:
    """`[N | P%] [KIND]`, and for a slow call `[by SECONDS]`."""
    given: dict[str, Any] = {}
    if name == "slow" and "by" in words:
        at = words.index("by")
        words, given["seconds"] = words[:at], _seconds(words[at + 1 :])
    if words and words[0].endswith("%"):
        if not re.fullmatch(f"{_NUMBER}%", words[0]):
            raise ValueError(f"{words[0][:30]!r} is not a rate. Write it as 5%.")
        words, given["rate"] = words[1:], float(words[0][:-1]) / 100
    elif words and not words[0].isalpha():
        words, given["count"] = words[1:], count_of(words[:1])
    at_most(1, words)
    if words and (kind := words[0].removesuffix("s")) != "call":
        given["on"] = kind
    Fault(name, **given)
    return lambda wallet: wallet.arm(name, **given)


def _seconds(words: list[str]) -> float:
    at_most(1, words := [word for word in words if word not in ("second", "seconds")])
    if not re.fullmatch(_NUMBER, word := "".join(words)):
        raise ValueError(f"{word[:30]!r} is not a time. Write seconds, as 0.2.")
    check_seconds(float(word))
    return float(word)


def _delay(words: list[str], _: SeatOf) -> Action:
    seconds = _seconds(words)
    return lambda wallet: setattr(wallet, "delay", seconds)


def _payment(sign: int) -> Callable[[list[str], SeatOf], Action]:
    def read(words: list[str], seat_of: SeatOf) -> Action:
        if len(words) != 2:
            raise ValueError("Give a seat and an amount, as `deposit seat-1 5000`.")
        seat, amount = seat_of(words[0]), amount_of(words[1:])
        return lambda wallet: wallet.deposit(seat, sign * amount)

    return read


def _balance(words: list[str], seat_of: SeatOf) -> Action:
    if len(words) != 1:
        raise ValueError("Name one seat, as `balance seat-1`, or ask for `balances`.")
    seat = seat_of(words[0])
    return lambda wallet: wallet.balance(seat)


def _leave(words: list[str], seat_of: SeatOf) -> Action:
    if len(words) != 1:
        raise ValueError("Name one seat, as `leave seat-1`.")
    seat = seat_of(words[0])
    return lambda wallet: wallet.leave(seat)


def _told(request: "Request") -> Body:
    return {"call": request.kind, **request.model_dump(mode="json")}


_PLAIN: dict[str, Action] = {
    "down": lambda wallet: wallet.down(),
    "up": lambda wallet: wallet.up(),
    "release": lambda wallet: wallet.release(),
    "heal": lambda wallet: wallet.heal(),
    "check": lambda wallet: wallet.check(),
    "balances": lambda wallet: wallet.balances,
    "transactions": lambda wallet: [_told(each) for each in wallet.transactions],
    "calls": lambda wallet: [
        {**_told(call.request), "faults": call.faults, "status": call.status}
        for call in wallet.calls
    ],
}
_WITH_WORDS = {
    "delay": _delay,
    "deposit": _payment(1),
    "withdraw": _payment(-1),
    "leave": _leave,
    "balance": _balance,
}
