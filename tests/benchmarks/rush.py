"""A thousand terminals on one table, all betting within one second."""

import json
import time
from statistics import median

from tests.benchmarks.harness import Bench, Table, ms

TERMINALS = 1000
COUPS = 5


class Seat:
    def __init__(self, bench, table, name, tally):
        self.topic, self.tally = f"{table.prefix}command/{name}", tally
        self.client = bench.client([f"{table.prefix}client/{name}"], self.heard)

    def bet(self, coup):
        self.sent_at = time.perf_counter()
        bet = {"id": str(coup), "type": "place_bet", "coup": coup, "wager": "banker", "stake": 100}
        self.client.publish(self.topic, json.dumps(bet), qos=1)

    def heard(self, _topic, payload):
        now, message = time.perf_counter(), json.loads(payload)
        if message["type"] == "settlement":
            self.tally["settled"].append(now)
        else:
            self.tally["replies"].append(now - self.sent_at)
            self.tally["accepted"] += [True] * message["ok"]


def rush(bench, table, seats, tally, card_after):
    """The first card leaves the shoe once `card_after` bets have been sent."""
    for values in tally.values():
        values.clear()
    first, *rest = table.next_coup()
    bench.pause(0.2)
    table.command("open_betting")
    bench.until(lambda: table.latest["state"]["phase"] == "betting")
    coup, began = table.latest["state"]["coup"], time.perf_counter()
    for number, seat in enumerate(seats, 1):
        bench.until(lambda number=number: time.perf_counter() >= began + (number - 1) / len(seats))
        seat.bet(coup)
        if number == card_after:
            table.shoe.draw(*first)
    bench.until(lambda: len(tally["replies"]) == len(seats))
    if card_after is None:
        table.shoe.draw(*first)
    bench.until(lambda: table.cards_shown == 1)
    card = table.heard_at["state"] - table.written_at
    for draw in rest:
        bench.pause(0.2)  # any quicker, and the table holds the bets as for a stalled link
        table.shoe.draw(*draw)
    table.shoe.end_coup()
    bench.until(lambda: len(tally["settled"]) == len(tally["accepted"]))
    return max(tally["replies"]), max(tally["settled"]) - table.heard_at["result"], card


def main():
    names = [f"seat-{number}" for number in range(TERMINALS)]
    clients = f'[clients]\ndealers = ["console"]\nwallets = ["cashier"]\nterminals = {names}'
    with Bench() as bench:
        table = Table(bench, "t1", 'betting = "terminals"', clients).start().wait_until_ready()
        tally = {"replies": [], "accepted": [], "settled": []}
        seats = [Seat(bench, table, name, tally) for name in names]
        whole = [rush(bench, table, seats, tally, None) for _ in range(COUPS)]
        assert len(tally["accepted"]) == TERMINALS
        cards = [rush(bench, table, seats, tally, TERMINALS * 3 // 4)[2] for _ in range(COUPS)]
    replies, settled, _ = zip(*whole, strict=True)
    print(
        f"{TERMINALS} terminals, worst of {COUPS} coups: slowest reply {ms(max(replies))}; all "
        f"settled {ms(max(settled))} after the result; a card in the rush {ms(max(cards))} "
        f"(median {ms(median(cards))})"
    )


if __name__ == "__main__":
    main()
