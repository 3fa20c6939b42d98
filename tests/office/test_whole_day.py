"""A day on a floor of four tables, with every report held to two other accounts of it."""

import csv
import io
import random
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

import pytest

from croupier_sim.network.brokers import BrokerProcess
from croupier_sim.processes.children import Reaper
from tests.audit.helpers import croupier
from tests.office.helpers import LISTED, eventually, figures

GROUPINGS = ("table", "dealer", "seat", "wager")
WAGERS = {name: {} for name in ("player", "banker", "tie", "player-pair")}
TABLES = {
    "credit": {"money": "cashier", "settings": LISTED | {"wagers": WAGERS}},
    "wallet": {"money": "wallet", "settings": LISTED},
    "deferred": {
        "betting": "terminals",
        "settings": LISTED | {"table": {"commission_timing": "deferred"}},
    },
    "chips": {"settings": LISTED},
}
NATURALS = ("9S 3D KH 4C", "2S 4D 5H 4H", "8S 8D KS QC")


class Sums:
    """Coups, staked and returned, in each grouping."""

    def __init__(self):
        self._coups = defaultdict(set)
        self._money = defaultdict(Counter)

    def add(self, table, dealer, coup, bets):
        whole = [("table", table), ("dealer", dealer)]
        for place in whole:
            self._coups[place].add(coup)
        for seat, wager, stake, returned in bets:
            for place in (*whole, ("seat", seat), ("wager", wager)):
                self._coups[place].add(coup)
                self._money[place].update(staked=stake, returned=returned)

    def by(self, grouping):
        return {
            name: (len(coups), money["staked"], money["returned"], _win(money))
            for (kind, name), coups in self._coups.items()
            if kind == grouping and (money := self._money[kind, name]) is not None
        }


def _win(money):
    return money["staked"] - money["returned"]


class Floor:
    """Keeps the simulators' own account of each coup, which hears nothing from the tables."""

    def __init__(self, tables):
        self.tables, self.dice = tables, random.Random(7)
        self.coups = []  # each has its table, dealer and bets, and whether it was lost
        self.dealers, self.counts = {}, Counter()

    def change_dealers(self, *names):
        for (name, table), dealer in zip(self.tables.items(), names, strict=True):
            table.command("hand_over", dealer=dealer)
            self.dealers[name] = dealer

    def play(self, rounds):
        for _ in range(rounds):
            for name in self.tables:
                self.deal(name)

    def deal(self, name):
        table, roll = self.tables[name], self.dice.random()
        if table.options.betting == "terminals":
            table.dealer.opens_betting()
            for terminal in table.terminals:
                for wager in self.dice.sample(sorted(table.watcher.board["wagers"]), 2):
                    placed = terminal.bet(wager, self.dice.randrange(100, 2000))
                    assert placed["ok"], placed
                    if self.dice.random() < 0.15:
                        assert terminal.cancel(placed["id"])["ok"]
        if roll < 0.1:
            table.dealer.draws()
            table.command("call_supervisor", coup=table.wait_state(phase="dealing")["coup"])
            table.wait_state(phase="held")
            self.counts.update([(name, "holds"), (name, "voids")])
            table.supervisor.voids()
            return
        coup = table.dealer.deals()["coup"]
        table.wait(lambda: (table.state["last_result"] or {}).get("coup") == coup)
        if roll < 0.2:
            self.counts[name, "voids"] += 1
            table.supervisor.voids_last()
            return
        if roll < 0.35:
            self.counts[name, "corrections"] += 1
            table.supervisor.corrects(self.dice.choice(NATURALS))
        bets = [
            (terminal.name, bet.wager, bet.stake, payout.returned - payout.owed)
            for terminal in (table.terminals if table.options.betting == "terminals" else ())
            for bet in terminal.bets.values()
            if bet.coup == coup and (payout := table.dealer.ledger.coups[coup](bet))
        ]
        self.coups.append((name, self.dealers[name], len(self.coups), bets))

    def ledger(self, *, but_for=()):
        sums = Sums()
        for coup in self.coups:
            if coup not in but_for:
                sums.add(*coup)
        return sums


def exported(journals):
    """The journals' own sheets. A coup that two of them share has one table, id and time."""
    coups = {}
    for path in journals:
        results, bets = (
            list(csv.DictReader(io.StringIO(croupier("journal", "export", path, "--sheet", s).out)))
            for s in ("results", "bets")
        )
        first = {row["coup"]: row["at"] for row in results if row["revision"] == "1"}
        for row in results:
            if row["latest"] == "yes" and row["status"] != "void":
                own = [
                    (bet["client"], bet["wager"], stake, stake + int(bet["net"]))
                    for bet in bets
                    if bet["coup"] == row["coup"] and bet["status"] != "cancelled"
                    if (stake := int(bet["stake"]))
                ]
                coups[row["table"], row["coup"], first[row["coup"]]] = (row["dealer"], own)
    sums = Sums()
    for coup, (dealer, bets) in coups.items():
        sums.add(coup[0], dealer, coup, bets)
    return sums


def agrees(office, *accounts):
    for by in GROUPINGS:
        report = figures(office.report(by), "coups", "staked", "returned", "win")
        for account in accounts:
            assert report == account.by(by)


@pytest.fixture
def mosquitto(tmp_path):
    broker = BrokerProcess("mosquitto", tmp_path, reaper := Reaper())
    broker.start()
    yield broker
    broker.kill()
    reaper.close()


@pytest.mark.slow
def test_every_report_equals_the_ledger_and_the_exports(
    mosquitto, croupier_tables, offices, archive_url, request
):
    url = mosquitto.address.url
    tables = {
        name: croupier_tables(table_id=name, broker=url, seed=seed, **options)
        for seed, (name, options) in enumerate(TABLES.items())
    }
    floor, credit = Floor(tables), tables["credit"]
    floor.change_dealers("Ana", "Bo", "Cy", "Di")
    for seat in credit.options.seats:
        credit.buy_in(seat, 500_000)
    day_starts = f"{datetime.now(UTC) - timedelta(hours=2):%H:%M}"
    floor.play(3)
    office = offices(url, archive={"url": archive_url}, floor={"day_starts": day_starts})
    floor.play(3)
    office.kill()
    floor.change_dealers("Bo", "Cy", "Di", "Ana")
    floor.play(3)
    office.start()
    floor.play(1)
    for table in tables.values():
        table.stop_broker()
    mosquitto.kill()
    tables["chips"].dealer.deals()
    floor.coups.append(("chips", "Ana", len(floor.coups), []))
    mosquitto.start()
    for table in tables.values():
        table.start_broker()
    floor.play(2)

    credit.back_up()
    backed_up = len(floor.coups)
    floor.play(4)
    lost = [coup for coup in floor.coups[backed_up:] if coup[0] == "credit"]
    eventually(agrees, office, floor.ledger())
    credit.restore()
    credit.supervisor.reconciles()
    floor.change_dealers("Cy", "Di", "Ana", "Bo")
    floor.play(2)
    office.kill()  # perhaps in the middle of marking the lost play
    office.start()
    floor.play(2)

    journals = [table.journal for table in tables.values()]
    (replaced,) = credit.folder.glob("*-replaced-*.db")
    eventually(agrees, office, floor.ledger())
    agrees(office, floor.ledger(), exported([*journals, replaced]))
    report = office.report()
    assert report["credit"]["lost_coups"] == len(lost) > 0
    assert report["credit"]["drop"] == 1_000_000
    held = sum(credit.credit(seat) for seat in credit.options.seats)
    assert report["credit"]["credit_outstanding"] == held
    for kind in ("holds", "voids", "corrections"):
        counts = {name: floor.counts[name, kind] for name in tables}
        assert {name: row[kind] for name, row in report.items()} == counts
        assert any(counts.values())

    office.kill()
    if archive_url.startswith("sqlite"):
        for path in office.folder.parent.glob("floor.db*"):
            path.unlink()
    else:
        office.sections["archive"]["url"] = request.getfixturevalue("postgres").new_database()
    office.start()
    remaining = floor.ledger(but_for=lost)
    eventually(agrees, office, remaining)
    agrees(office, remaining, exported(journals))
    rebuilt = office.report()
    assert rebuilt.pop("credit")["credit_outstanding"] == held
    assert rebuilt == {name: report[name] for name in rebuilt}
    assert "Traceback" not in office.log
