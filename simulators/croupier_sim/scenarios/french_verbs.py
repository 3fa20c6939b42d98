"""The verbs of a scenario that only the French games have."""

from typing import cast

from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.games import dealer_of
from croupier_sim.games.french import FrenchDealer
from croupier_sim.games.french_rules import ANSWERS
from croupier_sim.scenarios.words import Action, Reader, amount_of, at_most, one_of, plain
from croupier_sim.table.fault_rig import FaultRig

_CALLS = {
    "chemin-de-fer": ("banco", "banco-suivi", "banco-avec-la-table"),
    "banque": ("banco-right", "banco-left", "banco-a-cheval"),
}


def is_french(options: Options) -> bool:
    return issubclass(dealer_of(options.game), FrenchDealer)


def french_bet(words: list[str], options: Options) -> Action:
    seat, stake = _seat(words, options), amount_of(words[2:])
    return lambda table: table.seats.stakes(seat, words[1], stake)


def _seat(words: list[str], options: Options) -> str:
    seats = [*options.house("seats", []), *options.house("standing", []), *options.seats]
    return one_of("seat", words[:1], dict.fromkeys(seats))


def _post(words: list[str], options: Options) -> Action:
    seat, amount = _seat(words, options), amount_of(words[1:])
    return lambda table: table.seats.posts(seat, amount)


def _award(words: list[str], options: Options) -> Action:
    at_most(1, words)
    seat = _seat(words, options) if words else ""
    return lambda table: table.seats.awards(seat)


def _take_back(words: list[str], options: Options) -> Action:
    at_most(1, words)
    seat = _seat(words, options)
    return lambda table: table.seats.takes_back(seat)


def _banco(words: list[str], options: Options) -> Action:
    seat = _seat(words, options)
    call = "-".join(["banco", *words[1:]]).replace("à", "a")
    wager = one_of("call", [call], _CALLS[options.game])
    return lambda table: table.seats.calls(seat, wager)


def _choose(words: list[str], _: Options) -> Action:
    answer = one_of("answer", ["-".join(words)], ANSWERS)
    return lambda table: cast(FrenchDealer, table.dealer).chooses(answer)


def _expecting(**wanted: object) -> Action:
    def expect(table: FaultRig) -> None:
        for name, value in wanted.items():
            if (found := table.seats.bank[name]) != value:
                raise Discrepancy(f"The bank's {name} is {found}, not {value}.")

    return expect


def _expect_bank(words: list[str], options: Options) -> Action:
    return _expecting(holder=_seat(words, options), amount=amount_of(words[1:]))


def _expect_outcome(words: list[str], options: Options) -> Action:
    named = [word.replace("ponte", "player") for word in words[:1]]
    hand = one_of("hand", named, dealer_of(options.game).hands[:-1])
    outcome = one_of("outcome", words[1:], ("win", "lose", "tie"))

    def expect(table: FaultRig) -> None:
        found = (table.state["last_result"] or {}).get("outcomes", {}).get(hand)
        if found != outcome:
            raise Discrepancy(f"The last outcome for {hand} is {found}, not {outcome}.")

    return expect


def _only_french(read: Reader) -> Reader:
    def checked(words: list[str], options: Options) -> Action:
        if not is_french(options):
            raise ValueError("That verb is for the French games. Add `set game chemin-de-fer`.")
        return read(words, options)

    return checked


_READERS: dict[str, Reader] = {
    "post bank": _post,
    "bid": _post,
    "award bank": _award,
    "take back bank": _take_back,
    "decline bank": plain(lambda table: table.seats.declines()),
    "pass bank": plain(lambda table: table.seats.passes()),
    "keep bank": plain(lambda table: table.seats.keeps()),
    "banco": _banco,
    "choose": _choose,
    "expect bank": _expect_bank,
    "expect cagnotte": lambda words, _: _expecting(cagnotte=amount_of(words)),
    "expect outcome": _expect_outcome,
}
FRENCH_VERBS = {name: _only_french(read) for name, read in _READERS.items()}
