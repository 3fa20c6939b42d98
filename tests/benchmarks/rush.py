"""Many terminals on one table, all betting within a second or two, with each source of money.

Usage: python -m tests.benchmarks.rush [RUN]..., with the names in `RUNS`
"""

import json
import subprocess
import sys
import time
from statistics import median
from typing import NamedTuple

from tests.benchmarks.harness import CROUPIER, Bench, Table, ms

COUPS = 5
WALLET_SECONDS = 0.2
DEALERS = ["console", *(f"console-{number}" for number in range(2, 51))]  # each has a rate limit


class Timings(NamedTuple):
    spread: float  # how long the bets really took to send
    reply: float
    settled: float
    cards: list


class Seat:
    def __init__(self, bench, table, name, tally):
        self.name, self.topic, self.tally = name, f"{table.prefix}command/{name}", tally
        self.has_credit = False
        self.client = bench.client([f"{table.prefix}client/{name}"], self.heard)

    def bet(self, coup):
        self.sent_at = time.perf_counter()
        bet = {"id": str(coup), "type": "place_bet", "coup": coup, "wager": "banker", "stake": 100}
        self.client.publish(self.topic, json.dumps(bet), qos=1)

    def heard(self, _topic, payload):
        now, message = time.perf_counter(), json.loads(payload)
        if message["type"] == "settlement":
            self.tally["settled"].append(now)
        elif message["type"] == "balance":
            self.has_credit = True
        elif message["type"] == "reply":
            self.tally["replies"].append(now - self.sent_at)
            self.tally["accepted"] += [True] * message["ok"]


def rush(bench, table, seats, tally, seconds, card_after):
    """The first card leaves the shoe once `card_after` bets have been sent."""
    for values in tally.values():
        values.clear()
    first, *rest = table.next_coup()
    bench.pause(0.2)
    table.command("open_betting")
    bench.until(lambda: table.latest["state"]["phase"] == "betting")
    coup, began = table.latest["state"]["coup"], time.perf_counter()
    for number, seat in enumerate(seats, 1):
        due = began + seconds * (number - 1) / len(seats)
        bench.until(lambda due=due: time.perf_counter() >= due)
        seat.bet(coup)
        if number == len(seats) // 2:  # as an open console does each second
            table.command("accounts")
        if number == card_after:
            table.shoe.draw(*first)
    spread = time.perf_counter() - began
    bench.until(lambda: len(tally["replies"]) == len(seats))
    if card_after is None:
        table.shoe.draw(*first)
    bench.until(lambda: table.cards_shown == 1)
    cards = [table.heard_at["state"] - table.written_at]
    for shown, draw in enumerate(rest, 2):
        bench.pause(0.2)  # any quicker, and the table holds the bets as for a stalled link
        table.shoe.draw(*draw)
        bench.until(lambda shown=shown: table.cards_shown == shown)
        cards.append(table.heard_at["state"] - table.written_at)
    table.shoe.end_coup()
    bench.until(lambda: len(tally["settled"]) == len(tally["accepted"]))
    settled = max(tally["settled"]) - table.heard_at["result"]
    return Timings(spread, max(tally["replies"]), settled, cards)


def buy_in(bench, table, seats):
    for start in range(0, len(seats), len(DEALERS)):
        group = seats[start : start + len(DEALERS)]
        for dealer, seat in zip(DEALERS, group, strict=False):
            table.command("buy_in", by=dealer, seat=seat.name, amount=100_000)
        bench.until(lambda group=group: all(seat.has_credit for seat in group), seconds=10)
        bench.pause(0.02)


def money_section(bench, source):
    if source != "wallet":
        return f'[money]\nsource = "{source}"\n' if source else ""
    command = [*CROUPIER, "sim", "wallet", "--delay", str(WALLET_SECONDS)]
    ready = json.loads(bench.spawn(command, stdout=subprocess.PIPE).stdout.readline())
    return f'[money]\nsource = "wallet"\nurl = "{ready["url"]}"\nsecret = "{ready["secret"]}"\n'


def measure(count, source, seconds=1):
    names = [f"seat-{number}" for number in range(count)]
    clients = f'[clients]\ndealers = {DEALERS}\nwallets = ["cashier"]\nterminals = {names}\n'
    with Bench() as bench:
        more = clients + money_section(bench, source)
        table = Table(bench, "t1", 'betting = "terminals"', more).start().wait_until_ready()
        tally = {"replies": [], "accepted": [], "settled": []}
        seats = [Seat(bench, table, name, tally) for name in names]
        if source == "cashier":
            buy_in(bench, table, seats)
        whole = [rush(bench, table, seats, tally, seconds, None) for _ in range(COUPS * 2)]
        assert len(tally["accepted"]) == count
        late = count * 3 // 4
        cut_short = [rush(bench, table, seats, tally, seconds, late) for _ in range(COUPS)]
    cards = [card for coup in whole for card in coup.cards]
    print(
        f"{count} terminals, {source or 'own wallets'}, betting within "
        f"{max(coup.spread for coup in whole):.2f} s: slowest reply "
        f"{ms(max(coup.reply for coup in whole))}; all settled "
        f"{ms(max(coup.settled for coup in whole))} after the result; a card "
        f"{ms(median(cards))} (median), or in the rush {ms(max(c.cards[0] for c in cut_short))}"
        f" (worst) and {ms(median(c.cards[0] for c in cut_short))} (median)"
    )


RUNS = {"own": (1000, None), "cashier": (1000, "cashier")}
RUNS |= {"no-wallet": (100, None), "wallet": (100, "wallet")}
RUNS |= {"own-5000": (5000, None, 2), "cashier-5000": (5000, "cashier", 2)}

if __name__ == "__main__":
    for name in sys.argv[1:] or RUNS:
        measure(*RUNS[name])
