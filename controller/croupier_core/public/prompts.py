"""The dealer's next action, at every step."""

from croupier_core import standing, verdicts
from croupier_core.bank import Bank
from croupier_core.cards import total
from croupier_core.deciding.opening import why_betting_cannot_open
from croupier_core.doubts import REASONS, doubt
from croupier_core.games import game_of
from croupier_core.games.base import Choose, Draw, Reveal, Unread
from croupier_core.games.french import CARD, NATURAL, NO_NATURAL, STAND
from croupier_core.hold_kinds import KINDS
from croupier_core.public.types import Action, Prompt
from croupier_core.state import Table

_BANK_OFFERED = ("post_bank", "decline_bank")
_BANK_HELD = ("keep_bank", "pass_bank")
_QUESTIONS: dict[tuple[str, ...], str] = {
    (CARD, STAND, NATURAL): "carte, non, or a natural?",
    (CARD, STAND): "carte or non?",
    (NATURAL, NO_NATURAL): "a natural?",
}


def prompt(table: Table) -> Prompt:
    if table.hold:
        text = KINDS[table.hold.code].text
        return _say("call-supervisor", "held", f"{text} Call the supervisor.")
    if table.coup and table.coup.betting:
        return _say("wait", "betting", "Faites vos jeux" if table.bank else "Place your bets")
    if table.rules.source == "results":
        return _say("enter", "enter-result", "Enter the result")
    return _shoe_prompt(table) or _between_coups(table) or _coup_prompt(table)


def _say(action: Action, code: str, text: str, to: str | None = None) -> Prompt:
    return Prompt(action, to, text.strip(), code)


def _shoe_prompt(table: Table) -> Prompt | None:
    shoe = table.shoe
    if shoe.stage == "ended" and not table.cards:
        return _say("new-shoe", "new-shoe", "Shuffle and start a new shoe")
    if shoe.adrift and not table.keyed:
        return _say("new-shoe", "join-shoe", "Start a new shoe, or join the one in play")
    if shoe.stage == "unread":
        return _say("enter", "enter-burn-card", "Key in the burn card")
    if shoe.stage == "burning":
        return _say("burn", "burn", f"Burn {shoe.burn_left}")
    if shoe.stage == "absent" and table.rules.shoe_leads:  # it may be in mid-shoe
        return None
    if standing.is_burning(table):
        count = table.rules.burn if shoe.stage == "absent" else None
        if count:
            return _say("burn", "burn", f"Burn {count}")
        return _say("burn", "turn-burn-card", "Turn the burn card")
    return None


def _between_coups(table: Table) -> Prompt | None:
    cause = None if table.keyed else doubt(table)  # a card that is out must be keyed in
    no_betting = _say("wait", "no-betting", REASONS[cause]) if cause else None
    if table.coup:
        return (no_betting if table.coup_is_empty else None) or _kept_card_prompt(table)
    bank = None if standing.is_free_hand(table) else table.bank
    if bank and (about_bank := _bank_prompt(table, bank)):
        return no_betting if cause == "twin" else about_bank
    if not (obstacle := why_betting_cannot_open(table)):
        if table.paused:
            return _say("wait", "paused", "Paused")
        return _say("open-betting", "open-betting", "Open betting")
    if no_betting and obstacle == no_betting.text:
        return no_betting
    return _kept_card_prompt(table)


def _kept_card_prompt(table: Table) -> Prompt | None:
    if table.kept and not table.cards:
        game = game_of(table)
        first, hand = game.hands[0], game.hands[len(table.kept) % len(game.hands)]
        text = f"Kept card to {game.title(first)}. Card to {game.title(hand)}"
        return _say("draw", "draw", text, hand)
    return None


def _bank_prompt(table: Table, bank: Bank) -> Prompt | None:
    if bank.asked:
        text = f"Offer the bank to {bank.asked[0]}"
        return Prompt("choose", None, text, "offer-bank", bank.asked[0], _BANK_OFFERED)
    if bank.holder is None:
        return Prompt("choose", None, "Auction the bank", "auction", None, ("post_bank",))
    if table.rules.auto_open and not table.paused:
        text = f"Does {bank.holder} keep the bank?"
        return Prompt("choose", None, text, "keep-bank", bank.holder, _BANK_HELD)
    return None


def _coup_prompt(table: Table) -> Prompt:
    game, layout = game_of(table), standing.layout(table)
    call = game.call(layout)
    match game.next_step(layout):
        case Draw(hand) if len(layout.faces[hand]) < 2:
            return _say("draw", "draw", f"Card to {game.title(hand)}", hand)
        case Draw(hand):
            return _say("draw", "draw", f"{call} {game.title(hand)} draws", hand)
        case Reveal(hand):
            return _say("reveal", "reveal", f"{call} Show {game.title(hand)}", hand)
        case Choose(hand, options):
            text = f"{call} {game.title(hand)}: {_QUESTIONS[options]}".strip()
            return Prompt("choose", hand, text, "choose", standing.player_of(table, hand), options)
        case Unread(hand) if not table.follows_shoe:
            return _say("enter", "enter-card", f"Key in the card for {game.title(hand)}", hand)
        case Unread() if not standing.awaits_camera(table):
            return _say("wait", "follow-shoe", "Follow the shoe")
        case _ if standing.awaits_camera(table):
            return _say("wait", "camera", "Checking the cards")
        case _ if not standing.cards_complete(table):
            return _say("wait", "press-result", f"{call} Press the result button")
    score = ", ".join(
        f"{game.title(hand)} {total(verdicts.shown(table, hand))}" for hand in game.hands
    )
    if table.uses_camera and not standing.camera_agrees(table):
        return _say("confirm", "confirm-by-eye", f"Check the cards by eye, then confirm {score}")
    return _say("confirm", "confirm", f"{call} Confirm {score}")
