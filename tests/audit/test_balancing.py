"""Each check of the books, against a journal that was forged to need it."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from croupier_core.deciding import bookkeeping, funding, payments
from tests.audit.helpers import BANKER_WINS, corrects, faults, journal, rechain, tamper

DEBIT = "reservation.debit"


def _follow(data, path):
    for key in path:
        data = data[int(key) if isinstance(data, list) else key]
    return data


def _is(event, kind, fields):
    found = (_follow(event, path.split(".")) == value for path, value in fields.items())
    return event["$"] == kind and all(found)


class Forger:
    """Changes the first event of a kind, or the first that has these fields."""

    def __init__(self, path):
        self.path = path

    def sets(self, kind, changes, where=None):
        def change(events, at):
            for path, value in changes.items():
                *parents, last = path.split(".")
                _follow(events[at], parents)[last] = value

        self._edit(kind, where, change)

    def drops(self, kind, where=None):
        self._edit(kind, where, lambda events, at: events.pop(at))

    def repeats(self, kind, where=None):
        self._edit(kind, where, lambda events, at: events.insert(at, events[at]))

    def puts_before(self, kind, event, where=None):
        self._edit(kind, where, lambda events, at: events.insert(at, event))

    def puts_after(self, kind, event, where=None):
        self._edit(kind, where, lambda events, at: events.insert(at + 1, event))

    def reads(self, kind, path):
        _, events, at = self._find(kind, None)
        return _follow(events[at], path.split("."))

    def runs(self, script):
        tamper(self.path, script)

    def _find(self, kind, where):
        with closing(sqlite3.connect(self.path)) as db:
            for number, text in db.execute("SELECT id, events FROM entries").fetchall():
                for at, event in enumerate(events := json.loads(text)):
                    if _is(event, kind, where or {}):
                        return number, events, at
        raise AssertionError(f"no {kind} has {where}")

    def _edit(self, kind, where, change):
        number, events, at = self._find(kind, where)
        change(events, at)
        with closing(sqlite3.connect(self.path)) as db, db:
            db.execute("UPDATE entries SET events = ? WHERE id = ?", (json.dumps(events), number))


@pytest.fixture
def forged(tmp_path):
    """Gives the faults that are found once the chain is mended."""

    def forge(table, forgery):
        path = shutil.copy(table.settings.journal_path, tmp_path / "forged.db")
        forgery(Forger(path))
        rechain(path)
        return "\n".join(faults(path))

    return forge


def caused(cause):
    return {"movements.0.cause": cause}


def locks(seat, lock):
    return {"$": "seats-locked", "seats": [seat], "lock": lock}


def rewrites_balances(old, new):
    where = """body LIKE '{"type":"balance"%'"""
    return f"UPDATE messages SET body = replace(body, '{old}', '{new}') WHERE {where}"


BETTING_CLOSED = {"$": "betting-closed", "cause": "time"}
CASH_OUT = {"receipt.kind": "cash-out"}
ON_CREDIT = {
    "seat/seat-1 changes by 10001, where 10000 was due": lambda f: f.sets(
        "booked", {"movements.0.amount": 10_001}
    ),
    "cage changes by 0, where -10000 was due": lambda f: f.sets(
        "booked", {"movements.0.source": "house"}
    ),
    "seat/seat-1 changes by 10000, where 0 was due": lambda f: f.drops("receipt-issued"),
    "house changes by 0, where 1400 was due": lambda f: f.drops("booked", caused("settlement")),
    "seat/seat-1 changes by 8000, where 4000 was due": lambda f: f.repeats(
        "booked", caused("resettlement")
    ),
    "seat/seat-1 changes by 0, where -100 was due": lambda f: f.drops(
        "booked", caused("commission")
    ),
    "seat/seat-2 changes by 800, where 0 was due": lambda f: f.sets(
        "booked", {"movements.0.target": "seat/seat-2"}, caused("closed-account")
    ),
    "names the wrong seat, cause or coup": lambda f: f.sets("booked", caused("settlement")),
    "is negative": lambda f: f.sets(
        "booked",
        {
            "movements.0.source": "seat/seat-1",
            "movements.0.target": "cage",
            "movements.0.amount": -10_000,
        },
    ),
    "stakes account differs from the bets that stand by 3400": lambda f: f.puts_before(
        "betting-closed", {"$": "coup-freed"}
    ),
    "suspense account differs from the open items by -1500": lambda f: f.drops(
        "item-listed", {"item.cause": "overdrawn"}
    ),
    "put on the staff's list is not what its events give": lambda f: f.sets(
        "item-listed", {"item.seat": "seat-1"}, {"item.cause": "overdrawn"}
    ),
    "seat-3 put up 1001 with a credit of 1000": lambda f: f.sets(
        "bet-placed", {"bet.stake": 1001}, {"bet.client": "seat-3"}
    ),
    "seat-1 put up 300 while it was locked": lambda f: f.sets(
        "seats-locked", {"seats": ["seat-1"]}
    ),
    "placed or cancelled while betting was closed": lambda f: f.puts_before(
        "bet-placed", BETTING_CLOSED
    ),
    "seat-1 took back a bet that did not stand": lambda f: f.repeats("bet-cancelled"),
    "its receipt is number 3, where 2 was due": lambda f: f.sets(
        "receipt-issued", {"receipt.number": 3}, {"receipt.number": 2}
    ),
    "receipt 1 does not say what happened": lambda f: f.sets(
        "receipt-issued", {"receipt.dealer": "Ana"}
    ),
    "receipt 4 does not say what happened": lambda f: f.sets(
        "receipt-issued", {"receipt.commission": 5}, CASH_OUT
    ),
    "its cash-out does not empty seat-2": lambda f: (
        f.sets("receipt-issued", {"receipt.amount": 500}, CASH_OUT),
        f.sets("booked", {"movements.0.amount": 500}, caused("cash-out")),
    ),
    "the accounts that it closes": lambda f: f.drops("account-closed"),
    "its adjustment of seat-1 has no ruling": lambda f: f.drops("ruled"),
    "against neither the house nor the cage": lambda f: (
        f.sets("credit-adjusted", {"against": "seat/seat-2"}),
        f.sets("booked", {"movements.0.target": "seat/seat-2"}, caused("adjusted")),
    ),
    "item 1 was cleared without its ruling": lambda f: f.drops("ruled", {"ruling": "clear_item"}),
    "item 1 was cleared, but is not the one": lambda f: f.sets(
        "item-cleared", {"item.seat": "seat-1"}
    ),
}
WITH_A_BANK = {
    "cagnotte changes by 31, where 30 was due": lambda f: f.sets(
        "booked", {"movements.0.amount": 31}, caused("cagnotte")
    ),
    "seat/seat-1 changes by 0, where 400 was due": lambda f: f.drops("booked", caused("uncovered")),
    "bank account differs from the bank or the bids by -1": lambda f: f.sets(
        "bank-changed", {"bank.amount": 1001}, {"bank.holder": "seat-1"}
    ),
    "seat-1 put up 5001 with a credit of 5000": lambda f: f.sets("bank-posted", {"amount": 5001}),
    "suspense changes by 0, where 1170 was due": lambda f: f.drops(
        "booked", caused("unsettled-bank")
    ),
    "the journal forks, and seat-2 is not locked": lambda f: f.sets(
        "seats-locked", {"seats": ["seat-1"]}
    ),
    "unlocked after a fork without a ruling": lambda f: f.puts_before(
        "ruled", locks("seat-2", None)
    ),
    "the credit of seat-1 was changed before it was reconciled": lambda f: f.sets(
        "credit-adjusted", {"cause": "adjusted"}
    ),
}
ROLLBACK, CREDIT, RETRY = ({"call.cause": cause} for cause in ("rollback", "settlement", "retry"))
LATE = {"code": "betting-closed"}
WITH_A_WALLET = {
    "wallet/seat-1 changes by 0, where -1100 was due": lambda f: f.drops("booked"),
    "not those that the wallet was debited for": lambda f: f.drops("debited"),
    "the bets or banks that it accepts": lambda f: f.drops("bet-placed", {"bet.wager": "tie"}),
    "is not one that could be made": lambda f: f.sets("reserved", {f"{DEBIT}.amount": 1}),
    "ends as another than was reserved": lambda f: f.sets("debited", {f"{DEBIT}.amount": 1}),
    "confirmed after betting had closed": lambda f: f.puts_before("debited", BETTING_CLOSED),
    "is still awaited, though it is too late": lambda f: f.drops("declined", LATE),
    "cannot be replayed": lambda f: f.repeats("declined"),
    "forgets a debit that was awaited": lambda f: f.puts_after(
        "reserved", {"$": "forked", "parent": "p", "entry": 1, "seq": 1, "cause": "rewound"}
    ),
    "its rollbacks are not one for each": lambda f: f.drops("call-queued", ROLLBACK),
    "one for each debit that was declined": lambda f: f.sets(
        "declined", {"code": "insufficient-funds"}, LATE
    ),
    "are not what it owes the wallet": lambda f: f.sets(
        "call-queued", {"call.amount": 1951}, CREDIT
    ),
    "do not settle the debits of their bets": lambda f: f.drops("call-queued", {"call.amount": 0}),
    "names no debit": lambda f: f.sets(
        "call-queued", {"call.cause": "ended", "call.debits": []}, {"call.amount": 0}
    ),
    "has been used before": lambda f: f.sets(
        "call-queued",
        {"call.transaction": f.reads("reserved", f"{DEBIT}.transaction")},
        {"call.amount": 0},
    ),
    "its retries are not the refused calls": lambda f: f.sets(
        "call-queued", {"call.transaction": "new"}, RETRY
    ),
    "ends as another than was queued": lambda f: f.sets("call-ended", {"call.amount": 1}),
    "the calls on its staff's list": lambda f: f.sets("item-listed", {"item.transaction": "other"}),
}


@pytest.mark.parametrize(
    ("evening", "fault", "forgery"),
    [
        pytest.param(evening, fault, forgery, id=fault)
        for evening, forgeries in [
            ("on_credit", ON_CREDIT),
            ("with_a_bank", WITH_A_BANK),
            ("with_a_wallet", WITH_A_WALLET),
        ]
        for fault, forgery in forgeries.items()
    ],
)
def test_forged_books_are_caught(request, forged, evening, fault, forgery):
    assert fault in forged(request.getfixturevalue(evening), forgery)


@pytest.mark.parametrize(
    ("evening", "script"),
    [
        ("on_credit", rewrites_balances('"available":9500', '"available":9501')),
        ("on_credit", rewrites_balances('"change":-500', '"change":500')),
        ("on_credit", rewrites_balances('"balance"', '"nothing"')),
        ("with_a_wallet", rewrites_balances('"available":8900', '"available":8901')),
    ],
)
def test_a_forged_balance_message_is_caught(request, forged, evening, script):
    found = forged(request.getfixturevalue(evening), lambda f: f.runs(script))
    assert "the balances that it published are not those that replay gives" in found


def test_a_difference_that_lasts_is_blamed_on_one_entry(forged, on_credit):
    found = forged(on_credit, lambda f: f.drops("item-listed", {"item.cause": "overdrawn"}))
    assert found.count("suspense account differs") == 1


def test_a_table_with_no_source_of_money_cannot_be_given_credit(forged, evening):
    movement = {"source": "house", "target": "seat/seat-1", "amount": 5, "cause": "settlement"}
    gift = {"$": "booked", "movements": [movement]}
    assert "seat/seat-1 changes by 5" in forged(evening, lambda f: f.puts_after("settled", gift))


def test_damage_to_one_entry_does_not_unbalance_the_later_ones(on_credit, tmp_path):
    path = shutil.copy(on_credit.settings.journal_path, tmp_path / "damaged.db")
    tamper(path, "UPDATE entries SET events = '[]' WHERE id = 5")
    assert faults(path) == ["Entry 5, or one of its messages, was changed or moved."]


def test_the_summary_says_what_was_balanced(on_credit, with_a_wallet, evening):
    assert journal("verify", on_credit).splitlines()[1:3] == [
        "The books balance after every entry. Movements: 24. Receipts: 5. Wallet calls: 0.",
        "Accounts: seats 11100; stakes 300; house 220; cage -10120; suspense -1500",
    ]
    assert "Wallet calls: 7." in journal("verify", with_a_wallet)
    assert "books" not in journal("verify", evening).partition("is sound")[2]


@pytest.mark.parametrize(
    ("module", "name", "bug", "fault"),
    [
        (payments, "returned_to", lambda *_: 0, "seat/seat-1 changes by 0, where -1950 was due"),
        (bookkeeping, "_CORRECTIONS", (), "seat/seat-2 changes by -975, where 0 was due"),
        (funding, "require_funds", lambda *_: None, "seat-3 put up 100 with a credit of 0"),
    ],
)
def test_a_table_that_keeps_its_books_wrongly_is_caught(
    tabletop, monkeypatch, module, name, bug, fault
):
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(1000, "seat-1", "seat-2")
    monkeypatch.setattr(module, name, bug)
    table.does("open_betting")
    for seat, stake in enumerate((1000, 500, 100), 1):
        table.bets("banker", stake, f"seat-{seat}")
    table.deals(BANKER_WINS)
    table.command("cash_out", seat="seat-2")
    corrects(table, 1, "9S KH", "3D 4C")
    assert fault in "\n".join(faults(table.settings.journal_path))
