"""An honest supervisor, who compares the screen with the felt and rules in any permitted way."""

from tests.tabletop import SUPERVISOR
from tests.torture.witness import promise


def rule(table, felt, rng):
    """Ends a hold, and gives the name of the ruling."""
    cards = differences(table.state, felt) if rng.random() < 0.8 else []
    if (cards or "resume" in table.offers) and rng.random() < 0.75:
        if table.settings.table.deal == "face-up":
            table.exposed |= {ruled["card"] for ruled in cards}
        table.exposed |= {ruled["card"] for ruled in cards if ruled["index"] == 2}
        if _sign(table, "resume", cards=cards)["ok"]:
            return "ruled cards" if cards else "resumed"
    void(table)
    return "voided"


def void(table):
    reply = _sign(table, "void", discard_waiting=True)
    promise(4, reply["ok"], f"there is no way out: {reply}")


def differences(state, felt):
    """Cards that the screen shows wrongly or, if none is waiting, lacks. In dealing order."""
    ruled = []
    for index in range(3):
        for hand, cards in felt.items():
            if index >= len(cards):
                continue
            shown = state["hands"][hand]["cards"]
            missed = index >= len(shown) and not state["cards"]["waiting"]
            if missed or (index < len(shown) and shown[index] not in (None, cards[index])):
                ruled.append({"hand": hand, "index": index, "card": cards[index]})
    return ruled


def _sign(table, kind, **fields):
    return table.command(kind, coup=table.state["coup"], reason="as seen", **SUPERVISOR, **fields)
