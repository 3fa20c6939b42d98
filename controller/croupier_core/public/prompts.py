"""The dealer's next action, at every step."""

from croupier_core import standing, verdicts
from croupier_core.cards import total
from croupier_core.deciding.opening import why_betting_cannot_open
from croupier_core.deciding.reader import is_burning
from croupier_core.games import game_of
from croupier_core.games.base import Draw, Reveal, Unread
from croupier_core.public.types import Action, Prompt
from croupier_core.state import Table


def prompt(table: Table) -> Prompt:
    if table.hold:
        return _say("call-supervisor", "held", f"{table.hold.text} Call the supervisor.")
    if table.coup and table.coup.betting:
        return _say("wait", "betting", "Place your bets")
    if table.rules.source == "results":
        return _say("enter", "enter-result", "Enter the result")
    return _shoe_prompt(table) or _between_coups(table) or _coup_prompt(table)


def _say(action: Action, code: str, text: str, to: str | None = None) -> Prompt:
    return Prompt(action, to, text, code)


def _shoe_prompt(table: Table) -> Prompt | None:
    shoe = table.shoe
    if shoe.stage == "ended" and not table.cards:
        return _say("new-shoe", "new-shoe", "Shuffle and start a new shoe")
    if shoe.stage == "unread":
        return _say("enter", "enter-burn-card", "Key in the burn card")
    if shoe.stage == "burning":
        return _say("burn", "burn", f"Burn {shoe.burn_left}")
    if shoe.stage == "absent" and table.rules.shoe_leads:  # it may be in mid-shoe
        return None
    if is_burning(table):
        count = table.rules.burn if shoe.stage == "absent" else None
        if count:
            return _say("burn", "burn", f"Burn {count}")
        return _say("burn", "turn-burn-card", "Turn the burn card")
    return None


def _between_coups(table: Table) -> Prompt | None:
    if table.coup:
        return None
    if not why_betting_cannot_open(table):
        if table.paused:
            return _say("wait", "paused", "Paused")
        return _say("open-betting", "open-betting", "Open betting")
    if table.kept:
        hands = game_of(table).hands
        hand = hands[len(table.kept) % len(hands)]
        text = f"Kept card to {hands[0].title()}. Card to {hand.title()}"
        return _say("draw", "draw", text, hand)
    return None


def _coup_prompt(table: Table) -> Prompt:
    game, layout = game_of(table), standing.layout(table)
    match game.next_step(layout):
        case Draw(hand) if len(layout.faces[hand]) < 2:
            return _say("draw", "draw", f"Card to {hand.title()}", hand)
        case Draw(hand):
            return _say("draw", "draw", f"{game.call(layout)} {hand.title()} draws".strip(), hand)
        case Reveal(hand):
            return _say("reveal", "reveal", f"Show {hand.title()}", hand)
        case Unread(hand) if not table.follows_shoe:
            return _say("enter", "enter-card", f"Key in {hand.title()}'s card", hand)
        case Unread() if not standing.awaits_camera(table):
            return _say("wait", "follow-shoe", "Follow the shoe")
        case _ if standing.awaits_camera(table):
            return _say("wait", "camera", "Checking the cards")
        case _ if not standing.cards_complete(table):
            return _say("wait", "press-result", f"{game.call(layout)} Press the result button")
    score = ", ".join(
        f"{hand.title()} {total(verdicts.shown(table.current, hand))}" for hand in game.hands
    )
    if table.uses_camera and not standing.camera_agrees(table):
        return _say("confirm", "confirm-by-eye", f"Check the cards by eye, then confirm {score}")
    return _say("confirm", "confirm", f"{game.call(layout)} Confirm {score}")
