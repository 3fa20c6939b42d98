"""What a simulated player does with money in the French games, from what the whole table sees."""

import random

from croupier_sim.games.french_rules import SIDES
from croupier_sim.network.client import Body

_BANCO_CHANCE, _SUIVI_CHANCE, _TAKES_CHANCE, _PASSES_CHANCE = 0.12, 0.5, 0.7, 0.15
_BANK_UNITS, _STAKE_UNITS = (50, 100, 150, 200), (10, 20, 25, 50)


def stakes(chance: random.Random, state: Body, board: Body, seat: str) -> list[tuple[str, int]]:
    bank = state["bank"]
    if seat == bank["holder"]:
        return []
    place = bank["seats"].index(seat) if seat in bank["seats"] else None
    barred = ["banco-suivi", *([] if place is None else [SIDES[1 - place % 2]])]
    wagers = [name for name in board["wagers"] if not name.endswith(tuple(barred))]
    calls = [name for name in wagers if name.startswith("banco")]
    if seat == bank["suivi"] and chance.random() < _SUIVI_CHANCE:
        return [("banco-suivi", bank["amount"])]
    if calls and seat not in bank["barred"] and chance.random() < _BANCO_CHANCE:
        return [(chance.choice(calls), bank["amount"])]
    wager = chance.choice([name for name in wagers if name not in calls])
    limits = board["wagers"][wager]
    return [(wager, min(limits["min"] * chance.choice(_STAKE_UNITS), limits["max"]))]


def bank_move(chance: random.Random, state: Body, seat: str) -> tuple[str, Body] | None:
    """The command and its fields, if this seat has anything to say of the bank now."""
    bank, offered = state["bank"], {offer["type"] for offer in state["offers"]}
    if not bank or state["coup"] or seat not in bank["seats"]:
        return None
    if seat == bank["holder"]:
        if "pass_bank" in offered and chance.random() < _PASSES_CHANCE:
            return "pass_bank", {}
        return ("keep_bank", {}) if "keep_bank" in offered else None
    if seat == bank["asked"] and chance.random() > _TAKES_CHANCE:
        return "decline_bank", {}
    if seat == bank["asked"] or (bank["stage"] == "auction" and seat not in bank["bids"]):
        amount = bank["asking"] or min(
            bank["minimum"] * chance.choice(_BANK_UNITS), bank["maximum"]
        )
        return "post_bank", {"amount": amount}
    return None
