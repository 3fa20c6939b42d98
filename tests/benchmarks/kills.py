"""Kills the real controller and broker at random moments, then fills a real file system.

The second part mounts a small tmpfs, so it needs root or `unshare --map-root-user --mount`.

Usage: python -m tests.benchmarks.kills [KILLS]
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from croupier_sim import SimTable
from croupier_sim.people.terminals import Bet
from tests.benchmarks.harness import CROUPIER

OPTIONS = {"broker": "mosquitto", "betting": "terminals", "terminals": 3, "timeout": 60}
SETTINGS = {"table": {"betting_seconds": 600}}
JITTER_SECONDS = 0.01


class Killer:
    def __init__(self, table, seed=0):
        self.table, self.chance = table, random.Random(seed)
        self.kills = {"controller": 0, "broker": 0}

    def maybe_kill(self, likelihood):
        if self.chance.random() >= likelihood:
            return
        time.sleep(self.chance.uniform(0, JITTER_SECONDS))
        victim = self.chance.choice(list(self.kills))
        self.kills[victim] += 1
        if victim == "controller":
            self.table.restart_controller()
        else:
            self.table.stop_broker()
            self.table.start_broker()

    def play_coup(self):
        table, chance = self.table, self.chance
        coup = table.dealer.opens_betting()
        bets = [
            (seat, f"{coup}-{n}", Bet(coup, chance.choice(["player", "banker", "tie"]), 100 + n))
            for seat in table.terminals
            for n in range(3)
        ]
        for seat, name, bet in bets:
            seat.publish({"id": name, "type": "place_bet", **bet._asdict()})
        self.maybe_kill(0.6)  # with bets in flight
        for seat, name, bet in bets:
            seat.bet(bet.wager, bet.stake, coup=coup, id=name)
        table.dealer.draws()
        self.maybe_kill(0.3)  # with a card on the table
        if table.state["hold"]:
            table.supervisor.resumes()
        table.dealer.finishes_coup()
        self.maybe_kill(0.3)  # with settlements going out


def check(table):
    """Every bet agrees with the simulator's ledger, and the journal with all that was published."""
    bets, published = table.audit(), table.results
    events, more = [], True
    while more:
        reply = table.watcher.send("catch_up", since=len(events))
        events, more = events + reply["events"], reply["more"]
    assert [event for event in events if event["type"] == "result"] == published
    assert all(result in published for result in table.watcher.messages("result"))
    subprocess.run([*CROUPIER, "journal", "verify", table.journal], check=True, capture_output=True)
    return f"{len(published)} results and {bets} bets, none lost or changed"


def under_kills(count):
    with SimTable(**OPTIONS, settings=SETTINGS) as table:
        killer = Killer(table)
        while sum(killer.kills.values()) < count:
            killer.play_coup()
        print(f"kill -9 {killer.kills}: {check(table)}")


def on_a_full_disk():
    with tempfile.TemporaryDirectory() as disk:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], check=True)
        try:
            settings = SETTINGS | {"journal": {"path": f"{disk}/sim.db"}}
            with SimTable(**OPTIONS, settings=settings) as table:
                table.journal = Path(disk, "sim.db")
                fill_in_mid_coup(table, Path(disk, "filler"))
                print(f"Full file system: {check(table)}")
        finally:
            subprocess.run(["umount", disk], check=True)


def fill_in_mid_coup(table, filler):
    first, second, _ = table.terminals
    coup = table.dealer.opens_betting()
    assert first.bet("banker", 1000)["ok"]
    with suppress(OSError), filler.open("wb", buffering=0) as file:
        while file.write(bytes(4096)):
            pass
    late = {"id": "late", "type": "place_bet", "coup": coup, "wager": "tie", "stake": 100}
    second.publish(late)
    table.wait_device("journal", "down")
    assert table.wait_state(phase="held")["prompt"]["code"] == "journal-down"
    filler.unlink()
    table.wait_device("journal", "ok")
    assert second.bet("tie", 100, coup=coup, id="late")["ok"]
    table.dealer.deals_coups(2)


if __name__ == "__main__":
    under_kills(int(sys.argv[1]) if sys.argv[1:] else 500)
    on_a_full_disk()
