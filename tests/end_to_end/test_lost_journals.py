"""No money is lost or moves twice when a journal is restored, rewound, deleted or damaged."""

import json
import shutil
import sqlite3
import urllib.error
import urllib.request
from contextlib import closing

import pytest

from tests.audit.helpers import croupier
from tests.simulators.helpers import hands

PLAYER_WINS, BANKER_WINS = "9S 3D KH 4C", "2S 8D 3H KC"
pytestmark = pytest.mark.croupier(betting="terminals")


def kinds(messages):
    return [message["type"] for message in messages]


def forks(table):
    return [event for event in table.watcher.events if event["type"] == "journal_forked"]


def health(table):
    url = table.addresses["console"].rpartition("/")[0] + "/healthz"
    try:
        with urllib.request.urlopen(url, timeout=30) as response:
            return response.status, json.load(response)["state"]
    except urllib.error.HTTPError as response:
        return response.code, json.load(response)["state"]


def asks_once(client, type, **fields):
    """Gives the reply, even one that `send` would take as undecided."""
    command = {"id": client.new_id(), "type": type, **fields}
    client.publish(command)
    replies = lambda: client.messages(f"client/{client.name}")  # noqa: E731
    return client.wait(lambda: next((m for m in replies() if m.get("id") == command["id"]), None))


def test_a_restore_settles_and_calls_nothing_again_and_joins_the_shoe_afresh(croupier_tables):
    table = croupier_tables(settings={"table": {"decks": 1, "commission_timing": "deferred"}})
    seat, wallet = table.terminals[0], table.wallet
    table.play(f"new shoe {BANKER_WINS} {PLAYER_WINS}\nopen betting\nbet seat-1 banker 1000")
    won = table.dealer.deals(BANKER_WINS)["coup"]
    open_coup = table.dealer.opens_betting()
    bet = seat.bet("player", 300)["bet"]
    table.back_up()
    table.play(f"deal {PLAYER_WINS}\nnew shoe {BANKER_WINS}")
    wallet.catch_up()
    assert kinds(wallet.letters)[-2:] == ["settlement", "commission_due"]
    parent, repeated = table.state["journal"], wallet.letters[:3]

    table.restore()

    ((fork,), state) = forks(table), table.state
    assert (fork["parent"], fork["cause"]) == (parent, "restored")
    assert state["journal"] != parent
    assert (state["coup"], state["hold"], state["cards"]["drawn"]) == (None, None, 0)
    assert (table.watcher.board["results"], table.watcher.board["partial"]) == ([], True)
    signed = {"staff": table.supervisor.name, "pin": table.supervisor.pin, "reason": "A test"}
    for ruling, about in [
        ("resume", {"coup": open_coup}),
        ("void", {"coup": open_coup}),
        ("void", {"coup": won, "revision": 1}),
    ]:
        assert table.watcher.send(ruling, **signed, **about)["error"]["code"] == "stale"
    # The same four cards of a single deck would be impossible in the shoe that was backed up.
    table.play(f"open betting\nbet seat-1 player 100\ndeal {BANKER_WINS}\nnew shoe")

    wallet.catch_up()
    assert wallet.letters[:3] == [each | {"journal": state["journal"]} for each in repeated]
    left, *later = wallet.letters[3:]
    assert (left["type"], left["bets"], left["commission_owed"]) == ("unreconciled", [bet], 50)
    assert kinds(later) == ["bet_accepted", "settlement"]
    assert (table.audit(), seat.net) == (1, 1000 + 300 - 100)
    assert "seat-1" in croupier("journal", "show", table.journal).out.partition("restored")[2]


@pytest.mark.croupier(game="chemin-de-fer")
def test_a_payment_keeps_its_id_across_a_restore_and_no_two_share_one(croupier_table):
    table, wallet = croupier_table, croupier_table.wallet

    def transfers():
        wallet.catch_up()
        return [message["id"] for message in wallet.letters if message["type"] == "transfer"]

    def plays():
        table.seats.posts(table.state["bank"]["asked"], 1000)
        punter = next(s for s in table.options.seats if s != table.state["bank"]["holder"])
        table.play(f"open betting\nbet {punter} player 400\ndeal banker\npass bank")

    table.dealer.starts_shoe()
    plays()
    before = transfers()
    table.play("back up\nrestore")
    plays()
    after = transfers()
    assert (len(before), after[:2], len(set(after))) == (2, before, 4)
    assert table.audit() == 1


def test_a_rewound_journal_fails_verify_and_forks_but_a_killed_one_does_not(croupier_tables):
    table = croupier_tables(protocol="bee-tek")
    seat, coup = table.terminals[0], f"open betting\nbet seat-1 player 100\ndeal {PLAYER_WINS}"
    table.play(f"{coup}\nkill controller")
    journal = table.state["journal"]
    assert croupier("journal", "verify", table.journal).code == 0
    table.start_controller()
    assert (table.state["journal"], forks(table), table.audit()) == (journal, [], 1)

    for fault in ("delete", "empty", "cut", "damage"):
        table.stop_controller()  # so that the -wal file holds the next coup, and little else
        table.start_controller()
        table.play(coup)
        table.audit()
        parent, seq = table.state["journal"], table.state["seq"]
        table.play(f"kill controller\n{fault} wal")
        verified = croupier("journal", "verify", table.journal)
        assert (verified.code, "is broken" in verified.out) == (1, True), fault
        table.start_controller()

        fork = forks(table)[-1]
        assert (fork["parent"], fork["cause"]) == (parent, "rewound"), fault
        assert fork["parent_seq"] < seq
        assert table.state["journal"] != parent
        assert croupier("journal", "verify", table.journal).code == 0

    table.play(coup)
    assert (table.audit(), seat.net, seat.unreconciled) == (1, 600, {})


@pytest.mark.parametrize("deleted", ["wal", "journal"])
def test_no_bet_is_acknowledged_once_the_journals_files_have_gone(croupier_table, deleted):
    table, (seat, _) = croupier_table, croupier_table.terminals
    coup, journal = table.dealer.opens_betting(), table.state["journal"]
    table.back_up()  # reading the journal, or moving its log into it, is no loss
    with closing(sqlite3.connect(table.journal)) as db:
        assert db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
    taken = seat.bet("player", 100)
    assert (taken["ok"], health(table)) == (True, (200, "ok"))

    table.play(f"delete {deleted}")

    refused = asks_once(seat, "place_bet", coup=coup, wager="tie", stake=100)
    assert (refused["error"]["code"], health(table)) == ("busy", (503, "journal-down"))
    assert "deleted" in table.wait_state(phase="held")["prompt"]["text"]
    table.restart_controller()
    assert table.state["journal"] != journal
    assert list(seat.unreconciled) == [taken["id"]] * (deleted == "wal")
    table.play("open betting\nbet seat-1 tie 100\ndeal tie")
    assert (table.audit(), seat.net) == (1, 800)


def test_a_damaged_old_page_refuses_that_catch_up_and_play_goes_on(croupier_tables):
    table = croupier_tables(protocol="bee-tek", broker="mosquitto")
    table.dealer.deals_coups(8)
    table.dealer.starts_shoe()
    recent = table.state["seq"]
    assert table.command("catch_up", since=0)["events"][0]["seq"] == 1
    table.stop_controller()
    with closing(sqlite3.connect(table.journal)) as db:
        (size,) = db.execute("PRAGMA page_size").fetchone()
        query = "SELECT pageno FROM dbstat WHERE name = 'messages' AND pagetype = 'leaf'"
        (page,) = db.execute(query).fetchone()
    with table.journal.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xa5" * size)
    table.start_controller()

    assert table.watcher.send("catch_up", since=0)["error"]["code"] == "journal-damaged"

    assert "journal-damaged" in [alert["code"] for alert in table.state["alerts"]]
    assert table.command("catch_up", since=recent)["events"][0]["seq"] == recent + 1
    table.play("open betting\nbet seat-1 tie 100\ndeal tie")
    assert table.audit() == 1


def test_a_backup_brings_back_a_whole_table_and_replaces_no_file(croupier_table, tmp_path):
    table, supervisor = croupier_table, croupier_table.supervisor
    table.staff("leaver", "supervisor")
    first, settings = table.dealer.deals(PLAYER_WINS), table.table_file.read_text()
    backup = shutil.copy(table.back_up(), tmp_path / "backup.db")
    table.stop_controller()
    for file in filter(lambda path: path.is_file(), list(table.folder.iterdir())):
        file.unlink()

    assert croupier("journal", "restore", backup, table.folder).code == 0
    table.start_controller()

    assert table.table_file.read_text() == settings
    assert [*map(hands, table.results)] == [hands(first)]
    table.dealer.draws()
    assert supervisor.voids()["status"] == "void"

    assert croupier("staff", "remove", table.table_file, "leaver").code == 0
    table.table_file.write_text(settings := f"# Edited since the backup.\n{settings}")
    table.restore(backup)

    assert table.table_file.read_text() == settings
    table.dealer.draws()
    signed = {"staff": "leaver", "pin": supervisor.pin, "reason": "A test"}
    assert not table.watcher.send("void", coup=table.state["coup"], **signed)["ok"]
    assert supervisor.voids()["status"] == "void"
