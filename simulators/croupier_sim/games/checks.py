"""Compares what the table prompts and publishes with what a dealer has dealt."""

from collections.abc import Mapping, Sequence

from croupier_core.cards import Card
from croupier_sim.common.errors import Discrepancy
from croupier_sim.network.client import Body
from croupier_sim.people.screen import Screen

Hands = Mapping[str, Sequence[Card]]


def is_over(state: Body, coup: int | None) -> bool:
    return bool(state["last_result"]) and state["last_result"]["coup"] == coup


def caught_up(screen: Screen, coup: int | None, hands: Hands, what: str) -> Body:
    """Gives the state once it has every card on the felt; empty if the screen is dark."""

    def level(state: Body) -> bool:
        same = all(len(view["cards"]) == len(hands[h]) for h, view in state["hands"].items())
        return is_over(state, coup) or (same and state["prompt"]["code"] != "camera")

    return screen.wait_unless_held(level, f"the prompt to {what}")


def check_prompt(state: Body, coup: int | None, hands: Hands, action: str, hand: str) -> None:
    if is_over(state, coup):
        raise Discrepancy(f"Coup {coup} ended early, with {_describe(hands)}.")
    prompt = state["prompt"]
    if (prompt["action"], prompt["to"]) != (action, hand):
        raise Discrepancy(
            f"With {_describe(hands)}, the rules say {action} for {hand.title()}, "
            f"but the table prompts {prompt['text']!r}."
        )


def published(screen: Screen, coup: int | None, hands: Hands, expected: Body) -> Body:
    """Confirms the coup if that is asked for, and gives its result, which must be as expected."""
    client = screen.client
    assert client
    state = screen.wait_unless_held(
        lambda state: is_over(state, coup) or state["prompt"]["action"] == "confirm", "the result"
    )
    if not is_over(state, coup):
        # The camera may make up its mind first.
        screen.command("confirm", coup=coup, tolerate=["stale", "not-now"])
        screen.wait_unless_held(lambda state: is_over(state, coup), "the confirmed result")
    result = client.wait(
        lambda: next((r for r in reversed(client.results) if r["coup"] == coup), None),
        "the result's message",
    )
    for key, value in expected.items():
        if value != {} and result[key] != value:
            raise Discrepancy(
                f"Coup {coup} was dealt as {_describe(hands)}, so its {key} "
                f"should be {value}, but the table published {result[key]}."
            )
    return result


def _describe(hands: Hands) -> str:
    return ", ".join(f"{h.title()} {' '.join(cards) or 'empty'}" for h, cards in hands.items())
