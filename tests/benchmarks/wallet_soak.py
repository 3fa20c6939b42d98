"""Many terminals bet at a real controller, whose wallet is slow, loses and repeats calls, and dies.

At the end each seat's balance in the wallet must be what the journal's books and the simulator's
ledger both say, no bet may follow its coup's close, and each command must have had one answer.

Usage: python -m tests.benchmarks.wallet_soak [BETS] [--terminals N] [--seed N]
"""

import argparse
import json
import random
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import permutations

from croupier.journal.reading import JournalReader
from croupier_core.cards import Card
from croupier_core.events.betting import BetPlaced, BettingClosed, BettingOpened
from croupier_core.events.coup import CoupFinished
from croupier_core.events.wallet import Debited, Declined, Reserved
from croupier_sim import SimTable
from croupier_sim.rules.tableau import play_coup
from croupier_sim.scenarios.verbs import in_shoe_order
from croupier_sim.wallet.server import OPENING
from tests.simulators.helpers import BRISK

WAGERS = ("player", "banker", "tie", "player-pair", "lucky-6")
SETTINGS = {"wagers": {name: {} for name in WAGERS}, "table": {"commission_timing": "deferred"}}
RATES = {"lose-request": 0.02, "lose-answer": 0.03, "error": 0.02, "repeat": 0.05, "late": 0.002}
UNDECIDED = ("busy", "rate-limited")
TURNS = 3  # each seat's, in a coup
POOR = 3000  # the last seat's balance, so that it runs short


class Night:
    def __init__(self, table, seed):
        self.table, self.wallet = table, table.casino_wallet
        self.chance = random.Random(seed)
        self.figures = Counter()
        self.sent = {}  # the reply that each command to bet was given, by seat and id
        self.heard = defaultdict(list)  # and every reply that was delivered
        self.threads = ThreadPoolExecutor(len(table.terminals))

    def hears(self, message):
        if message.body.get("type") == "reply" and not {"state", "messages"} & message.body.keys():
            self.heard[message.topic.removeprefix("client/"), message.body["id"]].append(
                gist(message.body)
            )

    def sicken(self):
        self.wallet.delay = 0.02
        for fault, rate in RATES.items():
            self.wallet.arm(fault, rate=rate)
        self.wallet.arm("slow", rate=0.1, seconds=0.3)
        self.wallet.arm("slow", on="credit", rate=0.002)  # beyond the table's patience
        self.wallet.arm("slow", on="debit", rate=0.002)

    def plays_coup(self, number):
        table, wallet, chance = self.table, self.wallet, self.chance
        if table.dealer.shoe_is_over:
            table.dealer.starts_shoe()
        coup, closed, done = table.dealer.opens_betting(), threading.Event(), []
        seats = [
            self.threads.submit(self.bets, seat, coup, random.Random(chance.random()), closed, done)
            for seat in table.terminals
        ]

        def reached(share):
            turns = share * TURNS * len(seats)
            wallet.wait(lambda: len(done) >= turns or all(s.done() for s in seats), "the bets")

        if number % 7 == 2:
            reached(0.5)
            wallet.down()
            self.figures["outages"] += 1
        reached(chance.uniform(0.6, 0.9))  # so that the close finds debits in flight
        table.dealer.closes_betting()
        closed.set()
        for seat in seats:
            seat.result()
        if number % 11 == 3:
            table.dealer.draws()
            table.supervisor.voids()
            self.figures["voids"] += 1
        else:
            self.revises(number, table.dealer.deals())
        wallet.up()
        self.figures["coups"] += 1

    def revises(self, number, result):
        if number % 9 == 4 and (cards := another_winner(result)):
            self.table.supervisor.corrects(cards)
            self.figures["corrections"] += 1
        elif number % 13 == 6:
            self.table.supervisor.voids_last()
            self.figures["voids"] += 1

    def bets(self, seat, coup, chance, closed, done):
        for _ in range(TURNS):
            if closed.is_set():
                return
            wagers = chance.sample(WAGERS, chance.choice((1, 1, 2, 3)))
            stakes = {wager: chance.randint(100, 2000) for wager in wagers}
            if len(stakes) > 1:
                reply = seat.slip(stakes, coup=coup)
            else:
                reply = seat.bet(*stakes.popitem(), coup=coup)
            self.sent[seat.name, reply["id"]] = gist(reply)
            if chance.random() < 0.1:  # an impatient terminal
                self.repeats(seat, reply, coup)
            if reply["ok"] and chance.random() < 0.1:
                ids = [bet["id"] for bet in bets_of(reply)]
                seat.cancel(*chance.sample(ids, chance.randint(1, len(ids))))
            done.append(reply)

    def repeats(self, seat, reply, coup):
        if reply["ok"] and "bets" in reply:
            seat.send("place_bets", id=reply["id"], coup=coup, bets=reply["bets"])
        elif reply["ok"]:
            seat.send("place_bet", coup=coup, **reply["bet"])

    @property
    def accepted(self):
        return sum(len(bets) for _, bets in self.sent.values())

    def checks(self):
        table, wallet, figures = self.table, self.wallet, self.figures
        wallet.heal()
        table.dealer.starts_shoe()  # which calls in the commission
        figures["bets settled"] = table.audit()  # the wallet against the simulator's ledger
        accounts = table.command("accounts")
        assert (accounts["items"], wallet.open_debits) == ([], [])
        table.stop_controller()
        with closing(JournalReader(table.journal)) as journal:
            books = journal.recover().books.balances
            figures += check_journal(journal, self.sent)
        for seat in table.terminals:
            called = sum(m["amount"] for m in seat.letters if m["type"] == "commission_due")
            opening = POOR if seat is table.terminals[-1] else OPENING
            gain = wallet.balance(seat.name) - opening
            assert gain == books.get(f"wallet/{seat.name}", 0) == seat.net - called, seat.name
        for command, answer in self.sent.items():
            answers = {each for each in self.heard[command] if each[0] not in UNDECIDED}
            assert answers == {answer}, (command, answers)
        figures["bets cancelled"] = figures["bets accepted"] - figures["bets settled"]
        figures += Counter(f"refused as {code}" for code, _ in self.sent.values() if code)
        figures += Counter(f"{call.kind} calls" for call in wallet.calls)
        figures += Counter(f"faults: {name}" for call in wallet.calls for name in call.faults)
        figures["seats whose wallet agrees"] = len(table.terminals)
        return figures


def another_winner(result):
    """The coup's own cards in another order, as any others would come out of the shoe again."""
    for cards in permutations(map(Card, in_shoe_order(result))):
        with suppress(ValueError):
            coup = play_coup(cards)
            if len(coup.draws) == len(cards) and coup.winner != result["winner"]:
                return " ".join(cards)
    return None


def bets_of(reply):
    return reply.get("bets") or [reply["bet"]]


def gist(reply):
    """Its refusal's code, and the ids of the bets that it took."""
    if not reply["ok"]:
        return reply["error"]["code"], ()
    return None, tuple(bet["id"] for bet in bets_of(reply)) if "cancelled" in reply else ()


def check_journal(journal, sent):
    replay, figures = journal.replay_from(0), Counter()
    open_coup, placed, reserved, decided = None, Counter(), Counter(), Counter()
    for number, entry, _ in journal.rows():
        for event, _, after in replay.play(number, entry):
            match event:
                case BettingOpened():
                    open_coup = after.coup.id
                case BettingClosed() | CoupFinished():
                    figures["debits in flight at a close"] += len(after.reserved)
                    open_coup = None
                case BetPlaced(coup, bet):
                    assert coup == open_coup, f"Entry {number} accepts {bet} after the close."
                    placed[bet.client, bet.id] += 1
                case Reserved(reservation):
                    reserved[reservation.debit.seat, reservation.command] += 1
                case Debited(reservation) | Declined(reservation):
                    decided[reservation.debit.seat, reservation.command] += 1
    told = Counter((seat, id) for (seat, _), (_, ids) in sent.items() for id in ids)
    assert placed == told, "The journal's bets are not those that the terminals were told of."
    assert reserved == decided, "A command was left undecided, or was decided twice."
    assert max(reserved.values()) == 1, "A command was debited twice."
    for seat, id, body in journal.db.execute("SELECT client, id, body FROM replies"):
        if (seat, id) in sent:
            assert gist(json.loads(body)) == sent[seat, id], f"{seat}'s {id} has another reply."
    return figures + Counter({"bets accepted": placed.total(), "commands to bet": len(sent)})


def soak(bets, terminals=50, seed=0):
    options = {"terminals": terminals, "seed": seed, "settings": SETTINGS, "timeout": 60}
    with SimTable(money="wallet", **options, **BRISK) as table:
        night = Night(table, seed)
        table.observers = [*table.observers, night.hears]
        night.wallet.deposit(table.options.seats[-1], POOR - OPENING)
        night.sicken()
        with night.threads:
            for number in range(1, bets + 10):
                night.plays_coup(number)
                if night.accepted >= bets and number >= 4:
                    return night.checks()
    raise AssertionError(f"Only {night.accepted} bets were accepted.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bets", type=int, nargs="?", default=10_000)
    parser.add_argument("--terminals", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    started = time.monotonic()
    for name, count in sorted(soak(**vars(parser.parse_args())).items()):
        print(f"{count:>8,}  {name}")
    print(f"{time.monotonic() - started:>8,.0f}  seconds")
    print("Every balance agrees, no bet followed a close, and each command had one answer.")
