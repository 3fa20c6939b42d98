"""Events in words.

A sealed event is told only from what the room could see. An event that is not listed here is
told by its name alone until it is unsealed, so a new kind of event cannot leak a card.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import NamedTuple

from croupier.audit.archive import Step
from croupier_core.cards import Card
from croupier_core.events import Event, bank, betting, coup, shoe, table
from croupier_core.public.views import result_view, state_view
from croupier_core.standing import cards_complete
from croupier_core.state import Dealt, Result, Table
from croupier_drivers.describe import describe

MASK = "**"
UNKNOWN = "??"


class Told(NamedTuple):
    kind: str
    text: str


def tell(step: Step, *, sealed: bool) -> Told:
    event = step.event
    told = _of_cards(step, sealed) or _of_play(step)
    if told := told or _of_money(event) or _of_bank(event) or _of_table(event):
        return told
    name = re.sub("(?<=.)(?=[A-Z])", " ", type(event).__name__).capitalize()
    return Told("event", name if sealed or not vars(event) else f"{name}: {_spell(event)}")


def face(card: Card | None, *, sealed: bool) -> str:
    """Of a card that has not been exposed."""
    return MASK if sealed else card or UNKNOWN


def dealt_face(card: Dealt, *, sealed: bool) -> str:
    return (card.face or UNKNOWN) if card.exposed else face(card.face, sealed=sealed)


def hands(result: Result) -> str:
    return " / ".join(
        f"{name.title()} {cards(hand.cards)}" + ("" if hand.total is None else f" ({hand.total})")
        for name, hand in result_view(result).hands.items()
        if hand.cards
    )


def cards(shown: Iterable[Card | None]) -> str:
    return " ".join(card or UNKNOWN for card in shown)


def outcome(result: Result) -> str:
    if result.status == "void":
        return "Void"
    if result.mark:
        return "Tie" if result.mark.winner == "tie" else f"{result.mark.winner.title()} wins"
    verbs = {"win": "wins", "lose": "loses", "tie": "ties"}
    return ", ".join(f"{hand.title()} {verbs[how]}" for hand, how in result.outcomes.items())


def verdict(result: Result) -> str:
    parts = [outcome(result), hands(result), f"Checked by {', '.join(result.checked_by)}"]
    parts += ["Free hand"] * result.free + ["Played without the camera"] * result.without_camera
    return ". ".join(filter(None, parts)) + "."


def printable(text: str) -> str:
    """People's text must not move the cursor, or pass for a line of ours."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _of_cards(step: Step, sealed: bool) -> Told | None:
    event, before, after = step
    match event:
        case coup.CardDealt() | coup.KeptCardDealt() | coup.SurplusDealt():
            card = after.cards[-1]
            notes = ", face down" * (not card.exposed) + ", keyed in" * bool(card.person)
            notes += ", drawn earlier" * (not isinstance(event, coup.CardDealt))
            place = _place(card.hand, len(after.current.hand(card.hand)) - 1)
            text = f"{place}: {dealt_face(card, sealed=sealed)}{notes}"
        case coup.ShoeRead(hand, index, read) | coup.PersonRead(hand, index, read):
            who = "The shoe" if isinstance(event, coup.ShoeRead) else "A person"
            hidden = sealed and not after.current.hand(hand)[index].exposed
            text = f"{who} reads {_place(hand, index)} as {face(read, sealed=hidden)}"
        case coup.HandExposed(hand, by):
            shown = cards(card.shown for card in after.current.hand(hand))
            text = f"{hand.title()} exposed by {by}: {shown}"
        case coup.ShoeRuled(result):
            said = describe(result, faces=not sealed or cards_complete(after))
            text = f"From the shoe: {said}"
        case shoe.CardBurned(burned):
            text = f"Burned: {face(burned, sealed=sealed)}"
        case shoe.BurnSet(left, turned):
            count = "An unknown number" if left is None else left
            text = f"Burn card {turned}. " * bool(turned) + f"{count} more to burn"
        case shoe.SurplusDrawn(drawn):
            text = f"Surplus card drawn: {face(drawn, sealed=sealed)}"
        case shoe.SurplusDiscarded(named):
            text = f"Surplus card discarded: {face(named or before.surplus[0], sealed=sealed)}"
        case shoe.SurplusKept():
            text = f"Surplus card kept for the next coup: {face(after.kept[-1], sealed=sealed)}"
        case shoe.ReportQueued(report):
            text = f"Waits its turn: {describe(report, faces=not sealed)}"
        case shoe.ReportTaken(position):
            text = f"Taken in turn: {describe(before.backlog[position], faces=not sealed)}"
        case _:
            return None
    return Told("card", text)


def _of_play(step: Step) -> Told | None:
    match step.event:
        case coup.CoupOpened(number):
            dealer = f", dealt by {step.after.dealer}" if step.after.dealer else ""
            return Told("coup", f"Coup {number} opened{dealer}")
        case coup.CameraRead():
            return Told("camera", _readings(step.after))
        case coup.CardsRelaid(order):
            return Told("card", f"Cards laid again, in shoe order: {', '.join(order) or 'none'}")
        case coup.ThirdCardsReordered():
            return Told("card", "That card left the shoe before Banker's third")
        case coup.CoupFinished(result):
            return Told("result", verdict(result))
        case coup.ResultRevised(result):
            return Told("correction", f"Revision {result.revision}: {verdict(result)}")
        case shoe.ShoeStarted(partial=partial):
            how = "joined in play" if partial else "started"
            return Told("shoe", f"Shoe {step.after.shoe.number} {how}")
        case shoe.ShoeStrayed(astray):
            how = "is dealing" if astray else "has ended"
            return Told("shoe", f"The shoe {how} a coup that the table is not following")
        case shoe.SetAsideCardPlayed():
            return Told("shoe", "The card that was set aside belongs to the corrected coup")
        case shoe.ShoeEnded():
            return Told("shoe", f"Shoe {step.after.shoe.number} ended")
    return None


def _of_money(event: Event) -> Told | None:
    match event:
        case betting.BettingOpened(seconds):
            return Told("bet", f"Betting opened for {seconds} s")
        case betting.BettingExtended(seconds):
            return Told("bet", f"Betting extended by {seconds} s")
        case betting.BettingClosed(cause):
            return Told("bet", f"Betting closed ({cause})")
        case betting.BetPlaced(_, bet) | betting.BetCancelled(_, bet):
            verb = "bets" if isinstance(event, betting.BetPlaced) else "takes back"
            return Told("bet", f"{bet.client} {verb} {bet.stake} on {bet.wager} (bet {bet.id})")
        case betting.Settled(client, _, revision, status, bets, owed):
            paid = "; ".join(f"{bet.stake} on {bet.wager} returns {bet.returned}" for bet in bets)
            debt = f"; owes {owed} in commission" if owed else ""
            return Told("settlement", f"{client}, revision {revision}, {status}: {paid}{debt}")
        case betting.CommissionCalled(client, amount):
            return Told("settlement", f"Commission of {amount} called in from {client}")
    return None


def _of_bank(event: Event) -> Told | None:
    match event:
        case bank.Chose(question, choice, by):
            return Told("choice", f"{question.capitalize()}: {choice}, answered by {by}")
        case bank.BankPosted(seat, amount):
            return Told("bank", f"{seat} posts {amount}")
        case bank.Transferred(seat, amount, cause):
            return Told("bank", f"{abs(amount)} {'from' if amount < 0 else 'to'} {seat} ({cause})")
        case bank.BankChanged(now) if now:
            held = f"{now.holder} holds a bank of {now.amount}" if now.holder else "Nobody banks"
            parts = [f"{part.seat} covers {part.amount} on {part.hand}" for part in now.cover]
            return Told("bank", "; ".join([held, *parts, f"cagnotte {now.cagnotte}"]))
        case bank.StakesCarried():
            return Told("bet", "The stakes stay up after the tie")
    return None


def _of_table(event: Event) -> Told | None:
    match event:
        case table.Held(hold):
            return Told("hold", f"Held ({hold.code}): {hold.text}")
        case table.Released():
            return Told("hold", "Released")
        case table.Ruled(ruling, staff, reason):
            return Told("ruling", f"{staff} rules {ruling}. Reason: {reason}")
        case table.PinRefused(staff, locked):
            who = staff or "a name that is not on the staff"
            return Told("pin", f"Wrong PIN for {who}" + ". It is locked" * locked)
        case table.AlertRaised(_, text):
            return Told("alert", text)
        case table.DeviceChanged(device, working, detail):
            state = "working" if working else "not working"
            return Told("device", detail or f"{device.title()}: {state}")
        case table.ControllerStarted():
            return Told("device", "The controller started")
        case table.RulesAdopted(rules):
            return Told("rules", f"{rules.game}, {rules.decks} decks, {rules.betting}")
        case table.DealerChanged(dealer):
            return Told("dealer", f"{dealer} takes over" if dealer else "The dealer left")
        case table.EvidenceKept(_, sha256):
            return Told("picture", f"Picture kept, SHA-256 {sha256}")
    return None


def _place(hand: str, index: int) -> str:
    return f"{hand.title()} {index + 1}"


def _readings(now: Table) -> str:
    return "; ".join(
        f"{_place(hand, index)} {reading.camera or UNKNOWN} {reading.verdict}"
        for hand, readings in state_view(now).readings.items()
        for index, reading in enumerate(readings)
    )


def _spell(value: object) -> str:
    if is_dataclass(value):
        return _spell({field.name: getattr(value, field.name) for field in fields(value)})
    if isinstance(value, Mapping):
        return "(" + ", ".join(f"{key} {_spell(each)}" for key, each in value.items()) + ")"
    if isinstance(value, tuple):
        return "[" + " ".join(map(_spell, value)) + "]"
    return str(value)
