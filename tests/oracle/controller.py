"""The oracle's only way to the core: plain inputs go in, and only its output comes back.

That is what it publishes and answers, the calls that it makes, and the books that it journals.
"""

import dataclasses
import hashlib
import io
import pickle
from functools import cache, cached_property
from typing import NamedTuple

from croupier_core import reports
from croupier_core.cards import Card
from croupier_core.commands import CardAt
from croupier_core.deciding import TABLE_COMMANDS, Refused, decide, timers
from croupier_core.deciding.bets import SlipBet
from croupier_core.deciding.declaring import Ruling
from croupier_core.events.books import ReceiptIssued
from croupier_core.events.table import Forked
from croupier_core.events.wallet import CallQueued, Debited, Declined, Reserved
from croupier_core.inputs import (
    CameraSees,
    Health,
    Request,
    ShoeBack,
    ShoeSays,
    Start,
    TwinHeard,
    WalletSays,
)
from croupier_core.ledger import Ledger
from croupier_core.phrases import phrase
from croupier_core.public import announcements, seat_messages
from croupier_core.public.accounts import accounts
from croupier_core.public.views import board_view, state_view
from croupier_core.rules import Rules
from croupier_core.state import Table
from croupier_core.wagers import offer
from tests.oracle.house import SEATS

SIGNATURE = {"staff": "Supervisor", "reason": "as seen"}
BETTING_SECONDS = 3000
OVERDRAW = reports.ShoeFault("overdraw")
PULLED = reports.ShoeFault("pushed-back", pulled=True)
DRAWS = ("drawn", "overdrawn", "unreadable", "burned")
REPORTS = {
    "drawn": reports.Drawn,
    "face": reports.FaceGiven,
    "burned": reports.Burned,
    "overdrawn": reports.Overdrawn,
    "discarded": reports.OverdrawDiscarded,
    "kept": reports.OverdrawKept,
    "result": lambda _, *result: reports.ShoeResult(*result),
    "unreadable": lambda _: reports.Unreadable(),
    "started": lambda _: reports.PoweredUp(),
    "cut": lambda _: reports.CutCardOut(),
    "error": lambda _: OVERDRAW,
    "pulled": lambda _: PULLED,
    "cleared": lambda _: reports.FaultsCleared(),
}
_UNDIGESTED = ("alerts", "alerts_raised", "books")  # the oracle's own accounts stand for the books
_REMEMBERED = [f.name for f in dataclasses.fields(Table) if f.name not in _UNDIGESTED]
_MONEY = ("books", "wallet", "reserved", "debts", "rules")
_REPLIES = {
    Debited: lambda event: _reply(event.reservation, None),
    Declined: lambda event: _reply(event.reservation, event.code),
    ReceiptIssued: lambda event: Receipt(
        *(getattr(event.receipt, n) for n in Receipt._fields[:-1])
    ),
    Reserved: lambda event: Committed(event.reservation.debit),
    CallQueued: lambda event: Committed(event.call),
}
_PLACES_FOR_GOOD = ("hand", "burned", "discarded")
_ABRIDGED = {
    Rules: lambda _: (tuple, ()),
    Ledger: lambda ledger: (tuple, ((ledger.numbered, ledger.shoe),)),
}
_card = cache(Card)


class Refusal(NamedTuple):
    code: str
    type: str = "refusal"


class Reply(NamedTuple):
    """To a command that has awaited its debit. It has a `code` if it is a refusal."""

    client: str
    id: str
    code: str | None
    type: str = "reply"


class Receipt(NamedTuple):
    number: int
    kind: str
    seat: str
    amount: int
    commission: int
    owes: int
    type: str = "receipt"


class Committed(NamedTuple):
    call: object
    type: str = "call"


class Controller:
    """Never changes: each input gives a new one, with the messages that it published."""

    def __init__(self, house, table=None):
        self.house, self._table = house, Table() if table is None else table

    def give(self, inputs):
        table, published = self._table, []
        for given in inputs:
            for each in self._translate(table, given):
                try:
                    steps = decide(table, each)
                except Refused as refused:
                    published.append(Refusal(refused.code))
                    continue
                published += filter(None, (announcements.announce(*step) for step in steps))
                published += (
                    message for step in steps for message in seat_messages.messages_of(*step)
                )
                published += (_REPLIES[type(e)](e) for e, _ in steps if type(e) in _REPLIES)
                table = steps[-1][1] if steps else table
        return (self if table is self._table else Controller(self.house, table)), published

    @cached_property
    def screen(self):
        return state_view(self._table)

    @property
    def board(self):
        return board_view(self._table)

    @property
    def source(self):
        """Of money, as on the board."""
        return self._table.rules.money

    @cached_property
    def accounts(self):
        return accounts(self._table, SEATS)

    @property
    def books(self):
        return self._table.books.balances

    @property
    def calls(self):
        """Those that it is making of the wallet."""
        table = self._table
        return (*(each.debit for each in table.reserved.values()), *table.wallet.outbox.values())

    def has_the_money_of(self, other):
        """Whether nothing that holds money has been touched, so that it need not be counted."""
        ours, theirs = self._table, other._table
        return all(getattr(ours, name) is getattr(theirs, name) for name in _MONEY)

    @cached_property
    def fingerprint(self):
        """Of all that the core remembers, but for its books and its alerts."""
        return self._table.ledger.cards, self._digest(_REMEMBERED)

    @cached_property
    def outlook(self):
        """The same, without its record of the coups that have ended."""
        out = (card for card in self._table.ledger.cards if card.place.kind not in _PLACES_FOR_GOOD)
        return tuple(out), self._digest(n for n in _REMEMBERED if n not in ("history", "ruled"))

    def _digest(self, names):
        pickler = pickle.Pickler(stream := io.BytesIO())
        pickler.fast = True  # equal values must give equal bytes, shared or not
        pickler.dispatch_table = _ABRIDGED
        pickler.dump([getattr(self._table, name) for name in names])
        return hashlib.blake2b(stream.getvalue(), digest_size=16).digest()

    def _translate(self, table, given):
        match given:
            case "shoe", lost, message:
                return [ShoeSays(self._reports(lost, *message))]
            case "burst", frames:
                draws = [at for at, (_, message) in enumerate(frames) if message[0] in DRAWS]
                return [
                    ShoeSays(self._reports(lost, *message), bunched=at in draws[1:])
                    for at, (lost, message) in enumerate(frames)
                ]
            case "sight", zones:
                return [CameraSees({hand: tuple(map(_card, faces)) for hand, faces in zones})]
            case "command", client, name, fields:
                role = "terminal" if client in SEATS else "dealer"
                return [Request(client, role, name, _command(**fields))]
            case ("wait" | "countdown",):
                return list(timers(table))
            case "start", money, seed, seconds:
                return self._start(money, seed, seconds * 1000)
            case "reboot", money, seed, _:
                return self._start(money, seed, None)
            case "fork", cause, money, seed, _:
                return self._start(money, seed, None, Forked("parent", 0, 0, cause))
            case "wallet", *answer:
                return [WalletSays(*answer)]
            case "save", _:
                return []
            case "twin", live:
                return [TwinHeard(live)]
            case "link", "ok", seconds:
                return [Health("shoe", True), ShoeBack(seconds * 1000)]
            case "link", state:
                return [Health("shoe", False, phrase("driver-failed"), garbled=state == "garbled")]
            case "camera", state:
                return [
                    Health(
                        "camera", state == "ok", None if state == "ok" else phrase("camera-ended")
                    )
                ]
        raise ValueError(given)

    def _reports(self, lost, kind, face, *details):
        gap = (reports.SequenceGap(),) if lost and self.house.angel_eye else ()
        return (*gap, REPORTS[kind](face and _card(face), *details))

    def _start(self, money, seed, unheard_ms, forked=None):
        house = self.house
        shoe = [Health("shoe", True), ShoeBack(unheard_ms)] * (house.shoe != "manual")
        start = Start(_rules(house, money), forked, SEATS, seed if money == "wallet" else "")
        return [start, *shoe, *[Health("camera", True)] * house.camera]


def _reply(reservation, code):
    return Reply(reservation.debit.seat, reservation.command, code)


def _command(type, **fields):
    if fields.get("card"):
        fields["card"] = _card(fields["card"])
    if "cards" in fields:
        ruled = (CardAt(c["hand"], c["index"], _card(c["card"])) for c in fields["cards"])
        fields["cards"] = tuple(ruled)
    if "hands" in fields:
        fields["hands"] = {hand: tuple(map(_card, own)) for hand, own in fields["hands"].items()}
    if type == "place_bets":
        fields["bets"] = tuple(SlipBet(**bet) for bet in fields["bets"])
    command = TABLE_COMMANDS[type]
    return command(**fields, **(SIGNATURE if issubclass(command, Ruling) else {}))


@cache
def _rules(house, money):
    return Rules(
        game=house.game,
        decks=house.decks,
        deal="squeeze" if house.squeezed else "face-up",
        burn=None if house.burns else 0,
        exposed_card=house.exposed_card,
        face_up_card=house.face_up_card,
        betting="terminals",
        money=money,
        betting_seconds=BETTING_SECONDS,
        offers={} if house.french else {name: offer(name) for name in ("player", "banker", "tie")},
        commission_timing="deferred" if house.defers_commission else "immediate",
        seats=SEATS * house.french,
        source="leading-shoe" if house.angel_eye else house.shoe,
        camera=house.camera,
        confirm="auto" if house.angel_eye else "dealer",
    )
