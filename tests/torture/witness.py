"""Watches a table from outside, as a subscriber and a wallet, and holds it to its promises."""

import json
import re
from collections import Counter

from croupier_sim.rules import play_coup, total
from tests.tabletop import Tabletop

CARD = re.compile(r'"([2-9TJQKA][SHDC])"')


class Broken(AssertionError):
    def __init__(self, promise, detail):
        super().__init__(promise, detail)  # as given, so that it can cross from a worker
        self.promise, self.detail = promise, detail

    def __str__(self):
        return f"Promise {self.promise} is broken: {self.detail}"


def promise(number, holds, detail):
    if not holds:
        raise Broken(number, detail)


class WatchedTable(Tabletop):
    """Checks each message as it goes out. With the broker down, the subscriber misses it."""

    def __init__(self, *args, **options):
        self.exposed = set()
        self.broker_up = True
        self.events, self.letters = {}, {}
        super().__init__(*args, **options)

    def send(self, live, stored):
        for topic, payload in stored:
            message = json.loads(payload)
            seq = message.get("seq") or message["client_seq"]
            on_disk = self.journal.last_seq("event" if topic == "result" else topic) >= seq
            promise(2, on_disk and not self.journal.db.in_transaction, "published before commit")
            if self.broker_up and topic == "event":
                self.events[seq] = message
            elif self.broker_up and topic == "client/cashier":
                self.letters[seq] = message
        for topic, payload in (*live, *stored):
            if not topic.startswith("client/"):
                leaked = set(CARD.findall(payload)) - self.exposed
                promise(3, not leaked, f"{topic} shows {leaked}, which is face down")
        super().send(live, ())
        self.heard += [(t, json.loads(p)) for t, p in stored if t.startswith("client/seat")]


class Witness:
    def __init__(self, table):
        self.table = table
        self.seq = self.client_seq = 0
        self.acknowledged = {}  # bets that have yet to be settled
        self.results = {}
        self.float = 0  # what the table holds of the players' money

    def catch_up(self):
        """Gives the results since the last call. What came live must equal what was stored."""
        table, results, more = self.table, [], True
        while more:
            reply = table.command(
                "catch_up", "cashier", since=self.seq, client_since=self.client_seq
            )
            for event in reply["events"]:
                self.seq += 1
                same = table.events.pop(self.seq, event) == event
                promise(2, event["seq"] == self.seq and same, f"event {self.seq} was changed")
                if event["type"] == "result":
                    promise(2, event["coup"] not in self.results, "a coup has two results")
                    self.results[event["coup"]] = event
                    results.append(event)
            letters = reply["messages"]
            for letter in letters:
                self.client_seq += 1
                same = table.letters.pop(self.client_seq, letter) == letter
                promise(2, letter["client_seq"] == self.client_seq and same, "a letter was changed")
            self._book(letters)
            more = reply["more"]
        promise(2, not table.events and not table.letters, "something published was lost")
        self._check_float()
        return results

    def _book(self, letters):
        for letter in letters:
            match letter["type"]:
                case "bet_accepted":
                    self.float += letter["bet"]["stake"]
                case "bank_posted":
                    self.float += letter["amount"]
                case "transfer":
                    self.float -= letter["amount"]
                case "settlement":
                    for bet in letter["bets"]:
                        self._settle(bet, letter)

    def _settle(self, bet, settlement):
        promise(2, self.acknowledged.pop(bet["id"], None) == bet["stake"], "a bet was paid twice")
        if self.table.state["bank"]:
            self.float -= bet["returned"]
            return
        self.float -= bet["stake"]
        due = _due(bet["wager"], bet["stake"], self.results[settlement["coup"]])
        promise(1, bet["returned"] == due, f"{bet} should return {due}")

    def _check_float(self):
        held = sum(self.acknowledged.values())
        if bank := self.table.state["bank"]:
            held += bank["amount"] + sum(bank["bids"].values()) + bank["cagnotte"]
        promise(2, self.float == held, f"the table holds {held}, but was given {self.float}")


def _due(wager, stake, result):
    if result["status"] == "void" or (result["winner"] == "tie" and wager != "tie"):
        return stake
    if wager != result["winner"]:
        return 0
    return stake + {"player": stake, "banker": stake * 95 // 100, "tie": stake * 8}[wager]


def faces(message):
    return Counter(card for hand in message["hands"].values() for card in hand["cards"] if card)


def check_result(result, felt, game):
    shown = {hand: view["cards"] for hand, view in result["hands"].items()}
    promise(1, shown == felt, f"the result has {shown}, but the felt has {felt}")
    banker = felt["banker"]
    for hand, outcome in result["outcomes"].items():
        lead = _strength(felt[hand]) - _strength(banker)
        expected = "win" if lead > 0 else "lose" if lead < 0 else "tie"
        promise(1, outcome == expected, f"{hand} should {expected} with {felt}")
    if game == "punto-banco":
        order = [cards[at] for at in range(3) for cards in felt.values() if at < len(cards)]
        coup = play_coup(order)
        promise(
            1, (list(coup.banker), coup.winner) == (banker, result["winner"]), f"misdealt {felt}"
        )


def _strength(cards):
    """A natural beats any three cards."""
    return total(cards) + 10 * (len(cards) == 2 and total(cards) >= 8)
