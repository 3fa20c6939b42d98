"""The dealer's next action, at every step."""

from collections.abc import Sequence

from croupier_core import situation, verdicts
from croupier_core.bank import Bank
from croupier_core.cards import total
from croupier_core.deciding.opening import why_betting_cannot_open
from croupier_core.doubts import doubt
from croupier_core.games import game_of
from croupier_core.games.base import Choose, Draw, Reveal, Unread
from croupier_core.games.french import CARD, NATURAL, NO_NATURAL, STAND
from croupier_core.phrases import Args, Kind, Phrase, phrase
from croupier_core.public.types import Action, Prompt
from croupier_core.state import Table

_BANK_OFFERED = ("post_bank", "decline_bank")
_BANK_HELD = ("keep_bank", "pass_bank")
_QUESTIONS: dict[tuple[str, ...], str] = {
    (CARD, STAND, NATURAL): "choose/card-or-natural",
    (CARD, STAND): "choose/card",
    (NATURAL, NO_NATURAL): "choose/natural",
}


def prompt(table: Table) -> Prompt:
    if table.hold:
        cause = phrase("held", hold=table.hold.code)
        return say(table, "call-supervisor", cause, calls=[cause])
    if table.coup and table.coup.betting:
        return say(table, "wait", phrase("betting/french" if table.bank else "betting"))
    if table.period.closed:
        burning = table.shoe.stage in ("turning", "unread", "burning")
        return (_shoe_prompt(table) if burning else None) or say(table, "wait", phrase("closed"))
    if table.rules.source == "results":
        return say(table, "enter", phrase("enter-result"))
    return _shoe_prompt(table) or _between_coups(table) or _coup_prompt(table)


def say(
    table: Table,
    action: Action,
    order: Phrase,
    to: str | None = None,
    calls: Sequence[Phrase] = (),
    seat: str | None = None,
    options: tuple[str, ...] = (),
) -> Prompt:
    def english(said: Phrase, kind: Kind) -> str:
        return said.english(kind, hand=game_of(table).title(str(said.args.get("hand"))))

    text = " ".join([*(english(call, "call") for call in calls), english(order, "prompt")])
    return Prompt(action, to, text, order.code, seat, options, order.args, tuple(calls))


def _shoe_prompt(table: Table) -> Prompt | None:
    shoe = table.shoe
    if shoe.stage == "ended" and not table.cards:
        return say(table, "new-shoe", phrase("new-shoe"))
    if shoe.adrift and not table.keyed:
        return say(table, "new-shoe", phrase("join-shoe"))
    if shoe.stage == "unread":
        return say(table, "enter", phrase("enter-burn-card"))
    if shoe.stage == "burning":
        return say(table, "burn", phrase("burn", count=shoe.burn_left))
    if shoe.stage == "absent" and table.rules.shoe_leads:  # it may be in mid-shoe
        return None
    if situation.is_burning(table):
        count = table.rules.burn if shoe.stage == "absent" else None
        return say(
            table, "burn", phrase("burn", count=count) if count else phrase("turn-burn-card")
        )
    return None


def _between_coups(table: Table) -> Prompt | None:
    cause = None if table.keyed else doubt(table)  # a card that is out must be keyed in
    said = phrase(f"no-betting/{cause}") if cause else None
    no_betting = say(table, "wait", said, calls=[said]) if said else None
    if table.coup:
        return (no_betting if table.coup_is_empty else None) or _kept_card_prompt(table)
    bank = None if situation.is_free_hand(table) else table.bank
    if bank and (about_bank := _bank_prompt(table, bank)):
        return no_betting if cause == "twin" else about_bank
    if not (obstacle := why_betting_cannot_open(table)):
        if table.paused:
            return say(table, "wait", phrase("paused"))
        return say(table, "open-betting", phrase("open-betting"))
    if no_betting and obstacle == f"not-now/doubt-{cause}":
        return no_betting
    return _kept_card_prompt(table)


def _kept_card_prompt(table: Table) -> Prompt | None:
    if table.kept and not table.cards:
        hands = game_of(table).hands
        hand, kept = hands[len(table.kept) % len(hands)], phrase("kept-card", hand=hands[0])
        return say(table, "draw", phrase("draw", hand=hand), hand, [*_tie_call(table), kept])
    return None


def _tie_call(table: Table) -> list[Phrase]:
    """A tie whose stakes stay up opens the next coup at once, so it is called there."""
    return [phrase("tie")] if table.coup and table.coup.carried and not table.cards else []


def _bank_prompt(table: Table, bank: Bank) -> Prompt | None:
    if bank.asked:
        order = phrase("offer-bank", seat=bank.asked[0])
        return say(table, "choose", order, seat=bank.asked[0], options=_BANK_OFFERED)
    if bank.holder is None:
        return say(table, "choose", phrase("auction"), options=("post_bank",))
    if table.rules.auto_open and not table.paused:
        order = phrase("keep-bank", seat=bank.holder)
        return say(table, "choose", order, seat=bank.holder, options=_BANK_HELD)
    return None


def _coup_prompt(table: Table) -> Prompt:
    game, layout = game_of(table), situation.layout(table)
    calls = game.announce(layout)
    match game.next_step(layout):
        case Draw(hand) if len(layout.faces[hand]) < 2:
            return say(table, "draw", phrase("draw", hand=hand), hand, _tie_call(table))
        case Draw(hand):
            return say(table, "draw", phrase("draw/third", hand=hand), hand, calls)
        case Reveal(hand):
            return say(table, "reveal", phrase("reveal", hand=hand), hand, calls)
        case Choose(hand, options):
            order, seat = phrase(_QUESTIONS[options], hand=hand), situation.player_of(table, hand)
            return say(table, "choose", order, hand, calls, seat, options)
        case Unread(hand) if not table.follows_shoe:
            return say(table, "enter", phrase("enter-card", hand=hand), hand)
        case Unread() if not situation.awaits_camera(table):
            return say(table, "wait", phrase("follow-shoe"))
        case _ if situation.awaits_camera(table):
            return say(table, "wait", phrase("camera"))
        case _ if not situation.cards_complete(table):
            return say(table, "wait", phrase("press-result"), calls=calls)
    totals = {hand: total(verdicts.shown(table, hand)) for hand in game.hands}
    score: Args = {**({"hand": "player"} if "player" in totals else {"case": "tableaux"}), **totals}
    if table.uses_camera and not situation.camera_agrees(table):
        return say(table, "confirm", Phrase("confirm-by-eye", score))
    return say(table, "confirm", Phrase("confirm", score), calls=calls)
