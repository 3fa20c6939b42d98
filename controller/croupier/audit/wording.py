"""Events in words.

A sealed event is told only from what the room could see. An event that is not listed here is
told by its name alone until it is unsealed, so a new kind of event cannot leak a card.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import NamedTuple

from croupier.audit.books.wording import of_books, of_wallet
from croupier.audit.management import of_management
from croupier.journal.format1.cards import Remarked
from croupier.journal.records import Step
from croupier_core.cards import Card
from croupier_core.events import Event, bank, betting, coup, shoe, table
from croupier_core.events import cards as ledger
from croupier_core.events.staff import StaffChanged, StaffFound
from croupier_core.games import game_of
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import IN_SHOE, WAITING, Claim, ShoeCard
from croupier_core.public.views import result_view
from croupier_core.situation import cards_complete, may_show_shoes_reading
from croupier_core.state import Result, Table
from croupier_core.verdicts import checks
from croupier_drivers.describe import describe

MASK = "**"
UNKNOWN = "??"
_CLAIMS = {
    "first-burn": "First card of a new shoe",
    "burn": "Card burned",
    "overdraw": "Card drawn outside play",
}
_PLACES = {
    "burned": "Burned",
    "surplus": "Surplus card",
    "kept": "Kept for the next coup",
    "discarded": "Discarded",
    "waiting": "Waits its turn",
    "in-shoe": "Still in the shoe",
    "left": "Left in the shoe",
}


class Told(NamedTuple):
    kind: str
    text: str


def tell(step: Step, *, sealed: bool) -> Told:
    event = step.event
    told = _of_cards(step, sealed) or _of_play(step)
    if told := told or _of_money(event) or _of_bank(event) or _of_table(event):
        return told
    if worded := of_books(step) or of_wallet(step) or of_management(step):
        return Told(*worded)
    name = re.sub("(?<=.)(?=[A-Z])", " ", type(event).__name__).capitalize()
    return Told("event", name if sealed or not vars(event) else f"{name}: {_spell(event)}")


def unreconciled(left: betting.Unreconciled) -> str:
    parts = [f"{b.stake} on {b.wager} in coup {left.coup} (bet {b.id})" for b in left.bets]
    parts += [f"{left.commission_owed} owed in commission"] * bool(left.commission_owed)
    parts += [f"{left.banked} in the bank"] * bool(left.banked)
    return f"{left.client} had {'; '.join(parts)}"


def face(card: Card | None, *, sealed: bool) -> str:
    """Of a card that has not been exposed."""
    return MASK if sealed else card or UNKNOWN


def card_face(card: ShoeCard, *, sealed: bool) -> str:
    return (card.shown or UNKNOWN) if card.exposed else face(card.face, sealed=sealed)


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
        case ledger.CardDrawn(card):
            text = _drawn(card, sealed)
        case ledger.CardHeard(number):
            text = f"The shoe reports {_named(after, number)}"
        case ledger.ShoeRead(number, read):
            hidden = sealed and not may_show_shoes_reading(after, after.ledger[number])
            text = f"The shoe reads {_named(after, number)} as {face(read, sealed=hidden)}"
        case ledger.PersonRead(number, None):
            text = f"No person has read {_named(after, number)}"
        case ledger.PersonRead(number, read):
            hidden = sealed and not after.ledger[number].shown
            text = f"A person reads {_named(after, number)} as {face(read, sealed=hidden)}"
        case ledger.CardSeen(number, "down", seen):
            how = "is no longer shown" if seen == before.ledger[number].seen else "has been seen"
            text = f"{_named(after, number).capitalize()} {how}"
        case ledger.CardSeen(number):
            shown = after.ledger[number].shown or UNKNOWN
            text = f"{_named(after, number).capitalize()} is turned: {shown}"
        case ledger.CardPlaced(number):
            text = _placed(before.ledger[number], after, sealed)
        case ledger.CardStruck(number):
            card = before.ledger[number]
            text = f"Struck out: {_named(before, number)}, {card_face(card, sealed=sealed)}"
        case coup.HandExposed(hand, by):
            text = f"{hand.title()} exposed by {by}"
        case shoe.ShoeRuled(result):
            # It may be the result of an earlier coup, whose cards were never turned.
            turned = after.shoe_result is not None and cards_complete(after)
            text = f"From the shoe: {describe(result, faces=turned or not sealed)}"
        case shoe.BurnSet(stage, left, turned):
            count = "An unknown number" if stage == "unread" else left
            is_new = turned and turned != before.shoe.burn_card
            text = f"Burn card {turned}. " * bool(is_new) + f"{count} more to burn"
        case shoe.ReportQueued(queued):
            text = f"Waits its turn: {describe(queued.report, faces=not sealed)}"
        case shoe.ReportTaken():
            text = f"Taken in turn: {describe(before.queue[0].report, faces=not sealed)}"
        case Remarked(remark):
            text = remark
        case _:
            return None
    return Told("card", text)


def _staff_change(change: StaffChanged) -> str:
    done = {
        "add_staff": "adds {name} as a {role}",
        "set_pin": "sets the PIN of {name}, a {role}",
        "change_role": "makes {name} a {role}",
        "remove_staff": "removes {name}, a {role}",
    }[change.action].format(name=change.name, role=change.role)
    reason = f". Reason: {change.reason}" * bool(change.reason)
    where = f", from the office ({change.office})" if change.office else ""
    return f"{change.staff} {done}{where}{reason}"


def _drawn(card: ShoeCard, sealed: bool) -> str:
    if card.place == WAITING:
        return f"Waits its turn: {_claimed(card.claim)}: {card_face(card, sealed=sealed)}"
    return f"{_PLACES[card.place.kind]}: {card_face(card, sealed=sealed)}"


def _claimed(claim: Claim | None) -> str:
    if claim is None:
        return "Card drawn"
    return _CLAIMS.get(claim.to) or f"Card drawn to {_place(claim.to, claim.index or 0)}"


def _placed(was: ShoeCard, now: Table, sealed: bool) -> str:
    card = now.ledger[was.id]
    text = card_face(card, sealed=sealed)
    if not card.place.coup:
        return f"{_PLACES[card.place.kind]}: {text}"
    text += ", face down" * (not card.exposed)
    if card.person:
        text += ", keyed in" if card.keyed else ", by a ruling"
    if card.overruled and (may_show_shoes_reading(now, card) or not sealed):
        text += f", though the shoe read {card.shoe}"
    if was.place.coup == card.place.coup:
        text += ", laid again"
    elif was.place.coup:
        text += f", moved from coup {was.place.coup} to coup {card.place.coup}"
    elif was.place not in (WAITING, IN_SHOE):
        text += ", drawn earlier"
    return f"{_named(now, card.id)}: {text}"


def _named(table: Table, number: int) -> str:
    card = table.ledger[number]
    if not card.place.coup:
        return "the next card" if card.place == IN_SHOE else f"a {card.place.kind} card"
    hand = [each for each in table.ledger.of_coup(card.place.coup) if each.hand == card.hand]
    return _place(card.hand, hand.index(card))


def _of_play(step: Step) -> Told | None:
    match step.event:
        case coup.CoupOpened(number):
            dealer = f", dealt by {step.after.dealer}" if step.after.dealer else ""
            return Told("coup", f"Coup {number} opened{dealer}")
        case coup.CameraRead():
            return Told("camera", _readings(step.after))
        case coup.CameraOverruled():
            return Told("camera", f"Overruled. {_readings(step.after)}")
        case coup.CoupFinished(result):
            return Told("result", verdict(result))
        case coup.ResultRevised(result):
            return Told("correction", f"Revision {result.revision}: {verdict(result)}")
        case shoe.ShoeStarted(partial=partial):
            how = "joined in play" if partial else "started"
            return Told("shoe", f"Shoe {step.after.shoe.number} {how}")
        case shoe.DealFollowed(coup=None):
            return Told("shoe", "The shoe is dealing a coup that the table is not following")
        case shoe.CoupsRecounted(coups):
            return Told("coup", f"Taken back. The next outcome is number {coups + 1}")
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
        case betting.BetsVouched():
            return Told("bet", "The bets are taken to have come before any card")
        case betting.Unreconciled():
            return Told("settlement", f"Left to reconcile: {unreconciled(event)}")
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
        case bank.DuesListed(dues):
            lines = (" ".join(filter(None, (d.action, d.seat, str(d.amount)))) for d in dues)
            return Told("bank", f"Chips due: {'; '.join(lines) or 'none'}")
        case bank.StakesCarried():
            return Told("bet", "The stakes stay up after the tie")
    return None


def _of_table(event: Event) -> Told | None:
    match event:
        case table.Held(finding):
            return Told("hold", f"Held ({finding.code}): {KINDS[finding.code].text}")
        case table.IncidentNoted(finding):
            return Told("hold", f"To be ruled on ({finding.code}): {KINDS[finding.code].text}")
        case table.Released():
            return Told("hold", "Released")
        case table.Ruled(ruling, staff, reason):
            where = f" from the office ({event.office})" if event.office else ""
            return Told("ruling", f"{staff} rules {ruling}{where}. Reason: {reason}")
        case StaffChanged():
            return Told("staff", _staff_change(event))
        case StaffFound():
            return Told("staff", "The staff were set up before this journal began")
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
        case table.Forked(parent, entry, _, cause):
            return Told("device", f"The journal was {cause}, to entry {entry} of journal {parent}")
        case table.DoubtRaised(doubt) | table.DoubtLifted(doubt):
            change = "raised" if isinstance(event, table.DoubtRaised) else "lifted"
            return Told("device", f"Doubt {change} ({doubt})")
        case table.RulesAdopted(rules):
            money = f", money from the {rules.money}" if rules.money else ""
            return Told("rules", f"{rules.game}, {rules.decks} decks, {rules.betting}{money}")
        case table.DealerChanged(dealer):
            return Told("dealer", f"{dealer} takes over" if dealer else "The dealer left")
        case table.EvidenceKept(_, sha256):
            return Told("picture", f"Picture kept, SHA-256 {sha256}")
    return None


def _place(hand: str, index: int) -> str:
    return f"{hand.title()} {index + 1}"


def _readings(now: Table) -> str:
    return "; ".join(
        f"{_place(hand, index)} {check.camera or UNKNOWN} {check.verdict}"
        for hand in game_of(now).hands
        for index, check in enumerate(checks(now, hand))
    )


def _spell(value: object) -> str:
    if is_dataclass(value):
        return _spell({field.name: getattr(value, field.name) for field in fields(value)})
    if isinstance(value, Mapping):
        return "(" + ", ".join(f"{key} {_spell(each)}" for key, each in value.items()) + ")"
    if isinstance(value, tuple):
        return "[" + " ".join(map(_spell, value)) + "]"
    return str(value)
