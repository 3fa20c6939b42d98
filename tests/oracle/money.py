"""A wallet that books every letter, and knows what each bet should have won."""

from dataclasses import dataclass
from typing import NamedTuple

from tests.oracle import rules
from tests.oracle.broken import BLIND_BETS, MONEY, Broken
from tests.oracle.cards import cards_of

UNOFFERED = "try"  # how the id of a command begins that was sent whatever the screen said


class Bet(NamedTuple):
    coup: int
    seat: str
    id: str
    wager: str
    stake: int
    known: frozenset  # the cards that the room had seen, and that a coup could yet use
    revision: int = 0  # of its last settlement
    returned: int | None = None
    owed: int = 0  # as deferred commission
    adjusted: int = 0
    carried: bool = False  # it stayed up after a tie, as a new bet on the next coup


@dataclass
class Wallet:
    """Each seat has one bet on a coup at most."""

    bets: tuple = ()
    paid_in: int = 0  # less all that came back
    paid_out: int = 0  # all night, less the commission that was called in
    debts: tuple = ()  # (seat, the deferred commission that it owes)

    @property
    def open_bets(self):
        return [bet for bet in self.bets if bet.returned is None and not bet.carried]

    def was_cheated_on(self, coup):
        """By a player who slipped a bet in after a card, which only people can know."""
        return any(b.coup == coup and b.known and b.id.startswith(UNOFFERED) for b in self.bets)

    def book(self, letter, known):
        match letter.type:
            case "bet_accepted":
                bet = letter.bet
                self.bets += (Bet(letter.coup, letter.client, bet.id, bet.wager, bet.stake, known),)
                self.paid_in += bet.stake
            case "bank_posted":
                self.paid_in += letter.amount
            case "transfer":
                self._pay(letter.amount)
                if letter.cause == "adjustment" and (bet := self._find(letter)):
                    self._change(bet, adjusted=bet.adjusted + letter.amount)
            case "settlement":
                self._settle(letter)
            case "commission_due":
                if letter.amount != dict(self.debts).get(letter.client):
                    raise Broken(MONEY, "commission was called that is not owed", letter)
                self._owe(letter.client, -letter.amount)
                self._pay(-letter.amount)

    def write_off(self):
        """People have settled all that was open, so the table must move none of it again."""
        self.bets, self.paid_in, self.debts = (), 0, ()

    def carry(self, tied, coup, known):
        for bet in self.open_bets:
            if bet.coup == tied:
                self._change(bet, carried=True)
                self.bets += (bet._replace(coup=coup, known=known),)

    def forget(self, coup):
        self.bets = tuple(bet for bet in self.bets if bet.coup != coup)

    def check(self, screen, results, cards):
        for bet in self.bets:
            result = results.get(bet.coup)
            if bet.returned is None and not bet.carried:
                if bet.coup != screen.coup:
                    raise Broken(MONEY, "a bet was never settled", bet)
                continue
            stands = result is not None and result.stands and not result.free_hand
            due = rules.winnings(bet.wager, bet.stake, dict(result.hands)) if stands else 0
            won = bet.adjusted - bet.owed
            won += 0 if bet.returned is None else bet.returned - bet.stake
            if won != due:
                raise Broken(MONEY, "a bet was paid wrongly", f"{bet} won {won}, not {due}")
            if stands and (seen := bet.known.intersection(cards_of(cards.layout(bet.coup)))):
                faces = [cards.faces[card] for card in seen]
                raise Broken(BLIND_BETS, "a bet was settled", f"{bet.seat} had seen {faces}")
        if bank := screen.bank:
            stakes = sum(bet.stake for bet in self.open_bets)
            held = bank.amount + sum(bank.bids.values()) + bank.cagnotte + stakes
            if held != self.paid_in:
                raise Broken(MONEY, "the bank is out", f"It holds {held} of {self.paid_in}")

    def _settle(self, letter):
        bet = self._find(letter)
        if not bet or [paid.id for paid in letter.bets] != [bet.id]:
            raise Broken(MONEY, "a settlement is for no bet", letter)
        if letter.revision <= bet.revision:
            raise Broken(MONEY, "a bet was settled twice", letter)
        if bet.carried:  # the tie was corrected, so its stakes did not stay up after all
            self.bets = tuple(b for b in self.bets if b.id != bet.id or b.coup <= bet.coup)
        returned, owed = letter.bets[0].returned, letter.commission_owed
        self._pay(returned - (bet.returned or 0))
        self._owe(bet.seat, owed - bet.owed)
        self._change(bet, revision=letter.revision, returned=returned, owed=owed, carried=False)

    def _pay(self, amount):
        self.paid_in, self.paid_out = self.paid_in - amount, self.paid_out + amount

    def _owe(self, seat, amount):
        debts = dict(self.debts)
        debts[seat] = debts.get(seat, 0) + amount
        self.debts = tuple(sorted(each for each in debts.items() if each[1]))

    def _find(self, letter):
        return next(
            (b for b in self.bets if (b.coup, b.seat) == (letter.coup, letter.client)), None
        )

    def _change(self, bet, **changes):
        self.bets = tuple(b._replace(**changes) if b is bet else b for b in self.bets)
