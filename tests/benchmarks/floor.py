"""Fifty tables with fourteen terminals each, at a real dealer's pace, on one Mosquitto."""

import heapq
import json
import random
import time
from statistics import median

import psutil

from tests.benchmarks.harness import Bench, Table, ms, percentile

TABLES, SEATS, COUPS = 50, 14, 3
BETTING_SECONDS, CARD_SECONDS, PAYING_SECONDS = 15, 2, 5


class BusyTable(Table):
    def __init__(self, bench, number):
        names = [f"seat-{seat}" for seat in range(SEATS)]
        clients = f'[clients]\ndealers = ["console"]\nterminals = {names}'
        self.delays, self.results, self.settled, self.awaited = [], set(), 0, None
        super().__init__(bench, f"t{number}", 'betting = "terminals"', clients)
        self.seats = {}
        for name in names:
            topics = [self.prefix + topic for topic in (f"client/{name}", "state", "heartbeat")]
            self.seats[name] = bench.client(topics, self.seat_heard)

    def on_heard(self, topic, message):
        if topic == "result":
            self.results.add(message["coup"])
        elif topic == "state" and self.cards_shown == self.awaited:
            self.delays.append(self.heard_at["state"] - self.written_at)
            self.awaited = None

    def seat_heard(self, _topic, payload):
        self.settled += b'"type":"settlement"' in payload

    def play(self, chance):
        """Yields the seconds to wait."""
        yield chance.uniform(0, 30)
        for _ in range(COUPS):
            draws = self.next_coup()
            yield 1
            self.command("open_betting")
            for name, client in self.seats.items():
                yield BETTING_SECONDS / (SEATS + 1)
                coup = self.latest["state"]["coup"]
                bet = {"id": str(coup), "type": "place_bet", "wager": "player", "stake": 100}
                client.publish(f"{self.prefix}command/{name}", json.dumps(bet | {"coup": coup}), 1)
            for count, draw in enumerate(draws, 1):
                yield CARD_SECONDS
                self.awaited = count
                self.shoe.draw(*draw)
            yield CARD_SECONDS
            self.shoe.end_coup()
            yield PAYING_SECONDS


def main():
    with Bench() as bench:
        tables = [BusyTable(bench, number).start().wait_until_ready() for number in range(TABLES)]
        processes = [psutil.Process(table.process.pid) for table in tables]
        used, began = sum(sum(p.cpu_times()[:2]) for p in processes), time.monotonic()
        due = [(began, n, table.play(random.Random(n))) for n, table in enumerate(tables)]
        while due:
            at, number, play = heapq.heappop(due)
            bench.pause(at - time.monotonic())
            if (seconds := next(play, None)) is not None:
                heapq.heappush(due, (at + seconds, number, play))
        used = (sum(sum(p.cpu_times()[:2]) for p in processes) - used) / (time.monotonic() - began)
        memory = sum(p.memory_full_info().pss for p in processes) / 1e6
    delays = [delay for table in tables for delay in table.delays]
    print(
        f"{TABLES} tables of {SEATS} terminals: {sum(len(t.results) for t in tables)} of "
        f"{TABLES * COUPS} results, {sum(t.settled for t in tables)} of {TABLES * COUPS * SEATS} "
        f"settlements; card to subscriber median {ms(median(delays))}, p99 "
        f"{ms(percentile(delays, 0.99))}; the controllers took {used:.1%} of a core and "
        f"{memory:.0f} MB in all"
    )


if __name__ == "__main__":
    main()
