"""The simulated croupier at a table with chips, among slips and rulings, counting every pile.

The table is in this process, as the broker's pace would make 10,000 coups take hours.
"""

import random
from collections import Counter
from types import SimpleNamespace

from croupier_sim.common.errors import Discrepancy, Refusal
from croupier_sim.common.options import Options
from croupier_sim.games import dealer_of
from croupier_sim.games.french_rules import Play, endings
from croupier_sim.people.screen import Screen
from croupier_sim.people.supervisor import Supervisor
from tests.tabletop import SEATS, Tabletop

RECALLED = 8  # fewer than a new shoe lets the table correct
HEARD_KEPT = 400
TRIES = 50


class Console:
    """What the simulators ask of their MQTT client."""

    def __init__(self, table):
        self.table = table
        self.status = {}

    state = property(lambda self: self.table.state)
    board = property(lambda self: self.table.board)
    events = property(lambda self: self.messages("event"))
    results = property(lambda self: self.messages("result"))

    def messages(self, topic):
        return [body for heard, body in self.table.heard[-HEARD_KEPT:] if heard == topic]

    def command(self, kind, /, **fields):
        reply = self.table.command(kind, **fields)
        if not reply["ok"]:
            raise Refusal(kind, reply["error"]["code"], reply["error"]["message"])
        return reply

    def wait(self, condition, what):
        if not (found := condition()):
            raise Discrepancy(f"There is no sign of {what}. The prompt is {self.table.prompt!r}.")
        return found

    def catch_up(self):
        pass


def house_rules(rng, game):
    house = {"seats": SEATS[:-1], "standing": SEATS[-1:], "cagnotte_step": rng.choice([1, 10])}
    house |= {"banker_draw": rng.choice(["table", "free"]), "burn": "none", "confirm": "auto"}
    if game == "banque":
        return house | {"bank_limit": rng.choice(["limited", "limited", "open"])}
    return house | {
        "tie_stakes": rng.choice(["stay", "released"]),
        "uncovered_bank": rng.choice(["returned", "stays"]),
    }


class ChipsNight:
    def __init__(self, folder, game, seed):
        rng = self.rng = random.Random(seed)
        house = house_rules(rng, game)
        options = Options(game=game, protocol="lines", seed=seed, settings={"table": house})
        self.table = Tabletop(folder, "lines", game=game, betting="chips", **house)
        self.console = Console(self.table)
        line = SimpleNamespace(shoe=self.table.shoe, spoilt=0)
        self.dealer = dealer_of(game)(options, Screen(self.console), line, None)
        self.seats, self.chips = self.dealer.seats, self.dealer.seats.chips
        signature = self.table.signature()
        self.supervisor = Supervisor(
            signature["staff"], signature["pin"], self.console, self.dealer
        )
        self.counts = Counter()
        self._free_banker = house["banker_draw"] == "free"
        self._correctable = {}  # each coup's latest result, and its cards
        self._unchecked = []  # results whose dues the croupier has yet to look at

    def plays(self, coups):
        while self.counts["coups"] < coups:
            if self.dealer.shoe_is_over:
                self.dealer.starts_shoe()
                self.looks()
            if not self.table.state["coup"]:
                self.finds_a_banker()
                self.takes_stakes()
            if self.table.state["coup"] or (self.seats.bank["holder"] and self.now_and_then(0.2)):
                self.deals()
            self.revises_some(0.12)
            if not self.table.state["coup"] and self.now_and_then(0.01, "restarts"):
                self.table.power_cycle()
            self.looks()
        self.counts["dues"] = len(self.chips.moved)

    def now_and_then(self, chance, counted_as=None):
        happens = self.rng.random() < chance
        if happens and counted_as:
            self.counts[counted_as] += 1
        return happens

    def looks(self):
        """The croupier has a moment for the console. Until then, dues must wait there."""
        since = len(self.chips.moved)
        self.dealer.counts_chips()
        for coup in {result["coup"] for result in self._unchecked}:
            revisions = [result for result in self._unchecked if result["coup"] == coup]
            dues = [due for result in revisions for due in result["dues"]]
            self.chips.check_result({"coup": coup, "dues": dues}, since)
        self._unchecked.clear()
        for alert in (each for each in self.table.state["alerts"] if each["code"] == "chips-due"):
            self._check_alert(alert)
            if self.now_and_then(0.3):
                self.console.command("acknowledge", alert=alert["id"])

    def _check_alert(self, alert):
        told = [("cagnotte", None, alert["args"].get("cagnotte", 0))]
        told += [("pay" if n > 0 else "take", seat, abs(n)) for seat, n in alert["amounts"].items()]
        listed = (due for due in self.table.state["dues"] if due["alert"] == alert["id"])
        lines = {(due["action"], due["seat"], due["amount"]) for due in listed}
        assert lines == {line for line in told if line[2]}

    # The bank and the stakes

    def finds_a_banker(self):
        if self.seats.bank["holder"] and "pass_bank" in self.table.offers:
            if self.now_and_then(0.1, "passes"):
                self.seats.passes()
            self.looks()
        while not self.seats.bank["holder"]:
            self._moves_the_bank()
            self.looks()
            slips = [o["seat"] for o in self.table.state["offers"] if o["type"] == "take_back_bank"]
            if slips and self.now_and_then(0.08, "taken back"):
                self.seats.takes_back(self.rng.choice(slips))
                self.looks()
            self.revises_some(0.02)
            self.looks()

    def _moves_the_bank(self):
        bank, amount = self.seats.bank, self.rng.choice([3000, 5001, 10_000, 20_000])
        if bank["asked"] and self.now_and_then(0.3):
            self.seats.declines()
        elif bank["asked"]:
            self.seats.posts(bank["asked"], bank["asking"] or amount)
        elif bank["bids"] and self.now_and_then(0.4, "auctions"):
            self.seats.awards()
        else:
            self.seats.posts(self.rng.choice(bank["seats"]), amount)

    def takes_stakes(self):
        if self.dealer.shoe_is_over:
            return
        self.dealer.opens_betting()
        assert all(due["alert"] for due in self.table.state["dues"]), "they would be paid twice"
        for seat in self.rng.sample(SEATS, self.rng.randint(1, len(SEATS))):
            self._stakes_for(seat)
        self.looks()
        self.upsets()
        if self.table.state["phase"] == "betting":
            self.dealer.closes_betting()
            self.dealer.reconciles()
            self.upsets()
        self.looks()

    def _stakes_for(self, seat):
        state, board = self.table.state, self.table.board
        for wager, stake in self.dealer.fancies(self.rng, state, board, seat):
            self.seats.stakes(seat, wager, stake)
        plain = [
            w for w in state["bank"]["places"][seat]["wagers"] if not board["wagers"][w]["call"]
        ]
        if plain and self.now_and_then(0.2):
            self.seats.stakes(seat, self.rng.choice(plain), self.rng.randint(100, 999))

    # The cards

    def deals(self):
        dealer = self.dealer
        for _ in range(self.rng.randrange(2 * len(dealer.hands) + 1)):
            dealer.steps()
        self.upsets()
        if self.table.state["coup"]:
            result = dealer.finishes_coup()
            cards = Play({hand: view["cards"] for hand, view in result["hands"].items()})
            self._correctable[result["coup"]] = (result, cards.in_shoe_order())
            self._unchecked.append(result)
            self.counts["coups"] += 1
            self.counts["ties that stayed"] += self.seats.bank["carried"]

    def upsets(self):
        self.revises_some(0.03)
        # The simulated dealer counts down to the last hand even by coups that had no card.
        counts_alike = any(self.dealer.cards.values()) or not self.table.state["cut_card"]
        if self.table.state["coup"] and counts_alike and self.now_and_then(0.015, "voids in play"):
            self._unchecked.append(self.supervisor.voids())

    # Rulings on finished coups

    def revises_some(self, chance):
        """Often several in a row, with no time for the croupier between them."""
        while self._correctable and self.now_and_then(chance):
            chance = 0.35
            last = self.table.state["last_result"]["coup"]
            recent = [coup for coup in self._correctable if coup > last - RECALLED][-RECALLED:]
            if recent:
                self.revises(self.rng.choice([recent[-1], self.rng.choice(recent)]), last)

    def revises(self, coup, last):
        result, cards = self._correctable[coup]
        named = {"coup": coup, "revision": result["revision"]}
        if result["status"] != "void" and self.now_and_then(0.3):
            self.dealer.annuls(coup)
            self.supervisor.rules("void", **named)
        elif other := self._rearranged(cards):
            hands = self.dealer.corrects(coup, " / ".join(map(" ".join, other.cards.values())))
            self.supervisor.rules("correct", hands=hands, **named)
            cards = other.in_shoe_order()
        else:
            return
        result = self.console.results[-1]
        self._correctable[coup] = (result, cards)
        self._unchecked.append(result)
        kind = "voids" if result["status"] == "void" else "corrections"
        self.counts[f"{kind} of {'the last' if coup == last else 'an earlier'} coup"] += 1

    def _rearranged(self, cards):
        """Another coup of the same cards.

        A face that comes twice, or a new last one, would make the table suspect its reader.
        """
        blank = Play({hand: [] for hand in self.dealer.hands}, banker_free=self._free_banker)
        for _ in range(TRIES if len(set(cards)) == len(cards) else 0):
            order = [*self.rng.sample(cards[:-1], len(cards) - 1), cards[-1]]
            for play in endings(self.dealer.script, blank, order):
                if play.in_shoe_order() == order != cards:
                    return play
        return None
