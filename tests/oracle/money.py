"""The room's book of bets: it enters each seat message and knows what each bet should have won."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.oracle import rules
from tests.oracle.broken import BLIND_BETS, MONEY, Broken
from tests.oracle.cards import cards_of
from tests.oracle.house import SEATS
from tests.oracle.tally import Tally

UNOFFERED = "try"  # how the id of a command begins that was sent whatever the screen said
AT_ONCE = "at once"  # when commission is due that a correction changes for a closed account


class Terms(NamedTuple):
    """What a bet was made on."""

    source: str | None  # of the table's money
    known: frozenset  # the cards that the room had seen, and that a coup could yet use
    banker: str | None = None
    bank: int = 0


class Bet(NamedTuple):
    """A seat's first bet on a coup has the `owed` and the `adjusted` of them all."""

    coup: int
    seat: str
    id: str
    wager: str
    stake: int
    terms: Terms
    won: int = 0  # by the cards
    revision: int = 0  # of its last settlement
    returned: int | None = None
    owed: int = 0  # as deferred commission
    adjusted: int = 0
    carried: bool = False  # it stayed up after a tie, as a new bet on the next coup
    called_in: bool = False  # the table has been closed since, and all commission paid
    left: frozenset = frozenset()  # the seats whose players have gone since

    @property
    def known(self):
        return self.terms.known

    @property
    def is_open(self):
        return self.returned is None and not self.carried


class Gain(NamedTuple):
    """What the cards of a coup give a seat, the house or the cagnotte, beyond what they did."""

    to: str
    amount: int
    coup: int
    source: str | None
    has_left: bool


@dataclass
class Book:
    bets: tuple = ()
    paid_in: int = 0  # less all that came back
    paid_out: int = 0  # all night, less the commission that was called in
    debts: Tally = field(default_factory=Tally)  # deferred commission, by seat

    @property
    def open_bets(self):
        return [bet for bet in self.bets if bet.is_open]

    def staked(self, seat):
        return sum(bet.stake for bet in self.bets if bet.seat == seat and bet.is_open)

    def was_cheated_on(self, coup):
        """By a player who slipped a bet in after a card, which only people can know."""
        return any(b.coup == coup and b.known and b.id.startswith(UNOFFERED) for b in self.bets)

    def enter(self, message, source, terms):
        match message.type:
            case "bet_accepted":
                bet = message.bet
                self.bets += (
                    Bet(message.coup, message.client, bet.id, bet.wager, bet.stake, terms),
                )
                self.paid_in += bet.stake
            case "bet_cancelled":
                self._cancel(message)
            case "bank_posted":
                self.paid_in += message.amount
            case "transfer":
                self._pay(message.amount)
                if message.cause == "adjustment" and (own := self._find(message)):
                    self._change(own[0], adjusted=own[0].adjusted + message.amount)
            case "settlement":
                self._settle(message, source)
            case "commission_due":
                closed = (AT_ONCE, message.client)
                debtor = closed if closed in self.debts else message.client
                if message.amount != self.debts.get(debtor):
                    raise Broken(MONEY, "commission was called that is not owed", message)
                self.debts = self.debts.plus(debtor, -message.amount)
                self._pay(-message.amount)
            case "receipt" if message.kind == "cash-out":
                self.see_off(message.seat, "cashier")

    def see_off(self, seat, source):
        """The seat's player leaves, as far as that source of money knows."""
        for bet in self.bets:
            if bet.terms.source == source:
                self._change(bet, left=bet.left | {seat})

    def call_in(self):
        self.bets = tuple(bet._replace(called_in=True) for bet in self.bets)

    def write_off(self):
        """People have settled all that was open, so the table must move none of it again."""
        self.bets, self.paid_in, self.debts = (), 0, Tally()

    def carry(self, tied, coup, known):
        for bet in self.open_bets:
            if bet.coup == tied:
                self._change(bet, carried=True)
                self.bets += (bet._replace(coup=coup, terms=bet.terms._replace(known=known)),)

    def forget(self, coup):
        self.bets = tuple(bet for bet in self.bets if bet.coup != coup)

    def recount(self, game, coup, result):
        """The gains that this result makes, or that it changes."""
        bets = [bet for bet in self.bets if bet.coup == coup]
        if not bets:
            return []
        terms, hands = bets[0].terms, dict(result.hands)
        gains, won = defaultdict(int), 0
        for bet, at_risk in _at_risk(game, bets):
            due = rules.winnings(bet.wager, at_risk, hands) if result.pays else 0
            self._change(bet, won=due)
            gains[bet.seat] += due - bet.won
            won += due
        before = sum(bet.won for bet in bets)
        if terms.banker:
            gains["cagnotte"] = rules.cagnotte(-won) - rules.cagnotte(-before)
        gains[terms.banker or "house"] = -sum(gains.values())
        left = {bet.seat for bet in bets if bet.seat in bet.left} | bets[0].left & {terms.banker}
        return [Gain(to, n, coup, terms.source, to in left) for to, n in gains.items() if n]

    def check(self, screen, results, cards):
        unpaid = defaultdict(int)
        for bet in self.bets:
            if bet.is_open:
                if bet.coup != screen.coup:
                    raise Broken(MONEY, "a bet was never settled", bet)
                continue
            paid = bet.adjusted - bet.owed
            paid += 0 if bet.returned is None else bet.returned - bet.stake
            unpaid[bet.coup, bet.seat] += bet.won - paid
            stands = bet.known and bet.coup in results and results[bet.coup].pays
            if stands and (seen := bet.known.intersection(cards_of(cards.layout(bet.coup)))):
                faces = [cards.faces[card] for card in seen]
                raise Broken(BLIND_BETS, "a bet was settled", f"{bet.seat} had seen {faces}")
        for (coup, seat), amount in unpaid.items():
            if amount:
                raise Broken(MONEY, "a bet was paid wrongly", f"{seat} lacks {amount} for {coup=}")
        if bank := screen.bank:
            stakes = sum(bet.stake for bet in self.open_bets)
            held = bank.amount + sum(bank.bids.values()) + bank.cagnotte + stakes
            if held != self.paid_in:
                raise Broken(MONEY, "the bank is out", f"It holds {held} of {self.paid_in}")

    def _cancel(self, message):
        own = (
            b for b in self._find(message) if (b.id, b.stake) == (message.bet.id, message.bet.stake)
        )
        if not ((bet := next(own, None)) and bet.is_open):
            raise Broken(MONEY, "a cancellation is of no bet", message)
        self.bets = tuple(other for other in self.bets if other is not bet)
        self.paid_in -= bet.stake

    def _settle(self, message, source):
        own = self._find(message)
        if [paid.id for paid in message.bets] != [bet.id for bet in own]:
            raise Broken(MONEY, "a settlement is for no bet", message)
        if message.revision <= own[0].revision:
            raise Broken(MONEY, "a bet was settled twice", message)
        gone = message.client in own[0].left
        closed = gone or own[0].called_in or own[0].terms.source != source
        debtor = (AT_ONCE, message.client) if closed else message.client
        self.debts = self.debts.plus(debtor, message.commission_owed - own[0].owed)
        for bet, paid in zip(own, message.bets, strict=True):
            if bet.carried:  # the tie was corrected, so its stakes did not stay up after all
                self.bets = tuple(b for b in self.bets if b.id != bet.id or b.coup <= bet.coup)
            self._pay(paid.returned - (bet.returned or 0))
            owed = message.commission_owed if bet is own[0] else 0
            self._change(
                bet, revision=message.revision, returned=paid.returned, owed=owed, carried=False
            )

    def _pay(self, amount):
        self.paid_in, self.paid_out = self.paid_in - amount, self.paid_out + amount

    def _find(self, message):
        return [b for b in self.bets if (b.coup, b.seat) == (message.coup, message.client)]

    def _change(self, bet, **changes):
        self.bets = tuple(b._replace(**changes) if b is bet else b for b in self.bets)


def banked(screen):
    """Each seat's bank or bid, which the whole room can see."""
    bank = screen.bank
    return Tally({bank.holder: bank.amount} if bank and bank.holder else bank.bids if bank else {})


def _at_risk(game, bets):
    """Each bet, with as much of it as the bank has room for."""
    banker, room = bets[0].terms.banker, bets[0].terms.bank
    if not banker:
        yield from ((bet, bet.stake) for bet in bets)
        return
    first = SEATS.index(banker) if game == "chemin-de-fer" else 0
    for bet in sorted(bets, key=lambda bet: (SEATS.index(bet.seat) - first) % len(SEATS)):
        yield bet, min(bet.stake, room)
        room -= min(bet.stake, room)
