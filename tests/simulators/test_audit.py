"""The audit passes anybody's right bets at any pay table, and fails on each planted fault."""

import asyncio
import sqlite3
from contextlib import closing, contextmanager

import aiohttp
import pytest

from croupier_sim import Discrepancy, SimTable
from croupier_sim.wallet.requests import Credit, Debit

BANKER_6, PLAYER_WINS = "KS 6D 5H KC KD", "9S 3D KH 4C"
HOUSE = {
    "table": {"commission_timing": "deferred"},
    "wagers": {
        "player": {},
        "banker": {"commission": 4},
        "tie": {"pays": 9},
        "lucky-6": {"pays": {"two-cards": "25:2"}},
    },
}


def slip(coup, **stakes):
    bets = [
        {"id": f"{coup}-{wager}", "wager": wager.replace("_", "-"), "stake": stake}
        for wager, stake in stakes.items()
    ]
    return {"coup": coup, "bets": bets}


def a_vendor_plays(table):
    """Through a client of which the simulator's terminals know nothing."""
    vendor, coup = table.client("seat-1"), table.dealer.opens_betting()
    vendor.command("place_bets", **slip(coup, banker=1000, lucky_6=101, tie=100, player=100))
    vendor.command("cancel_bets", coup=coup, bets=[f"{coup}-tie", f"{coup}-player"])
    table.dealer.deals(BANKER_6)
    coup = table.dealer.opens_betting()
    vendor.command("place_bet", id="gone", coup=coup, wager="tie", stake=100)
    vendor.command("cancel_bet", coup=coup, bet="gone")
    vendor.command("place_bet", id="standing", coup=coup, wager="player", stake=300)


@pytest.fixture(scope="module")
def played():
    with SimTable(money="cashier", settings=HOUSE) as table:
        table.buy_in("seat-1", 5000)
        a_vendor_plays(table)
        yield table


@contextmanager
def rewritten(table, old, new):
    """As if the table had sent seat-1 something else."""
    query = "UPDATE messages SET body = replace(body, ?1, ?2) WHERE topic = 'client/seat-1'"
    with closing(sqlite3.connect(table.journal, isolation_level=None)) as db:
        assert db.execute(f"{query} AND instr(body, ?1)", (old, new)).rowcount
        try:
            yield
        finally:
            db.execute(query, (new, old))


def test_a_vendors_bets_pass_at_a_houses_own_pay(played):
    assert played.audit() == 2
    assert played.credit("seat-1") == 5000 + 1000 + 1262 - 300
    assert played.command("accounts")["seats"][0]["commission_owed"] == 40


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"returned":1363', '"returned":1364', "returned 1364 for 101 on lucky-6"),
        ('"net":2262', '"net":2263', "should net 2262"),
        ('"commission_owed":40', '"commission_owed":50', "owe 40 in commission"),
        ('"type":"settlement"', '"type":"lost"', "the ledger returns 2000 for 1000 on banker"),
        ('"cancelled":true', '"cancelled":0', "two bets with the id"),
        ('"stake":300', '"stake":301', "stakes should be 301, not 300"),
        ('"change":5000', '"change":5001', "credit should be 6963, not 6962"),
        ('"available":6962', '"available":6961', "was told should be 6962"),
        ('"cause":"buy-in"', '"cause":"adjusted"', "receipt for a buy-in of 5000"),
    ],
)
def test_a_wrong_message_fails_the_audit(played, old, new, cause):
    with rewritten(played, old, new), pytest.raises(Discrepancy, match=cause):
        played.audit()


def test_money_that_is_not_accounted_for_fails_the_audit(played, monkeypatch):
    command = played.watcher.command

    def one_more(type, **fields):
        reply = command(type, **fields)
        return reply | {"credit": reply["credit"] + 1} if type == "accounts" else reply

    monkeypatch.setattr(played.watcher, "command", one_more)
    with pytest.raises(Discrepancy, match="5000 came in, but 5001 is found"):
        played.audit()


def test_a_table_that_pays_otherwise_than_it_was_set_to_fails(croupier_tables):
    table = croupier_tables(betting="terminals", settings=HOUSE)
    table.table_file.write_text(table.table_file.read_text().replace("25:2", "12:1"))
    table.restart_controller()
    a_vendor_plays(table)
    with pytest.raises(Discrepancy, match=r"returned 1313 for 101 .* returns 1363"):
        table.audit()


@pytest.mark.slow
def test_a_websocket_terminals_bets_pass(croupier_tables):
    table = croupier_tables(money="cashier")
    table.buy_in("seat-2", 1000)
    coup = table.dealer.opens_betting()
    replies = over_websocket(table, "seat-2", {"type": "place_bets", **slip(coup, player=400)})
    table.dealer.deals(PLAYER_WINS)
    assert (replies["ok"], table.audit(), table.credit("seat-2")) == (True, 1, 1400)


def over_websocket(table, seat, command):
    async def send():
        page, login = table.addresses["terminal"], {"staff": seat, "pin": pin}
        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as session:
            (await session.post(f"{page}/session", json=login)).raise_for_status()
            async with session.ws_connect(f"{page}/socket") as socket:
                await socket.send_json({"id": "mine", **command})
                while (heard := (await socket.receive_json())["payload"]).get("id") != "mine":
                    pass
                return heard

    pin = table.staff(seat, "terminal")
    return asyncio.run(send())


@pytest.mark.slow
@pytest.mark.parametrize("game", ["chemin-de-fer", "banque"])
def test_a_vendors_banks_and_stakes_pass(croupier_tables, game):
    table = croupier_tables(game=game, money="cashier", terminals=3)
    banker, punter, third = map(table.client, table.options.seats)
    for seat in table.options.seats:
        table.buy_in(seat, 10_000)
    table.dealer.starts_shoe()
    banker.command("post_bank", turn=table.state["bank"]["turn"], amount=1000)
    assert table.audit() == 0
    if game == "banque":
        third.command("post_bank", turn=table.state["bank"]["turn"], amount=500)
        table.audit()
        table.seats.awards()
    coup, side = table.dealer.opens_betting(), "left" if game == "banque" else "player"
    punter.command("place_bets", **slip(coup, **{side: 600}))
    third.command("place_bet", id="gone", coup=coup, stake=100, wager=side.replace("left", "right"))
    third.command("cancel_bet", coup=coup, bet="gone")
    first = table.dealer.deals("banker")
    assert table.audit() == 1

    banker.command("pass_bank", turn=table.state["bank"]["turn"])
    assert table.audit() == 1
    cagnotte = {"chemin-de-fer": 30, "banque": 12}[game]
    assert table.cash_out("seat-1")["amount"] == 10_600 - cagnotte
    table.supervisor.voids_last()
    assert [(i["seat"], i["coup"]) for i in table.command("accounts")["items"]] == [
        ("seat-1", first["coup"])
    ]
    assert (table.audit(), table.credit("seat-2")) == (1, 10_000)

    with (
        rewritten(table, '"amount":1000', '"amount":1001'),
        pytest.raises(Discrepancy, match="seat-1's banks should net"),
    ):
        table.audit()


@pytest.mark.slow
def test_the_wallet_must_hold_what_the_ledger_says(croupier_tables):
    table = croupier_tables(money="wallet", settings=HOUSE)
    wallet, about = table.casino_wallet, {"table": "sim", "currency": "USD", "coup": 1}
    a_vendor_plays(table)
    wallet.deposit("seat-1", 7)
    wallet.down()
    table.dealer.deals(PLAYER_WINS)
    with pytest.raises(ValueError, match="Bring it up first"):
        table.audit()
    wallet.up()
    table.command("commission_due", client="seat-1")
    assert (table.audit(), wallet.balance("seat-1")) == (3, 1_000_007 + 2262 + 300 - 40)

    wallet._accounts.answer(Debit(seat="seat-2", transaction="stray", amount=1, **about))
    with pytest.raises(Discrepancy, match="seat-2's wallet should be 0, not -1"):
        table.audit()
    wallet._accounts.answer(Credit(seat="seat-2", transaction="c", amount=1, settles=(), **about))
    with pytest.raises(Discrepancy, match="neither settled nor rolled back"):
        table.audit()
