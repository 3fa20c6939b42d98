"""What the tools tell of seat credit and the wallet."""

import re

import pytest

from croupier.audit.journal_view import JournalView
from croupier.audit.wording import tell
from croupier.settings import load_settings
from croupier.table import batch
from croupier_core.events import Event, books, wallet
from croupier_core.inputs import WalletSays
from tests.audit.evenings import rules
from tests.audit.helpers import (
    BANKER_WINS,
    PLAYER_WINS,
    columns,
    croupier,
    in_order,
    journal,
    row,
    sheet,
)
from tests.audit.random_play import balances_of
from tests.tabletop import MONEY, refusal

SHEETS = ("results", "bets", "rulings", "transfers", "movements", "calls")


def test_the_movements_add_up_to_the_books(on_credit):
    assert balances_of(sheet(on_credit, "movements")) == {
        "seat/seat-1": 11_100, "stakes": 300, "house": 220, "cage": -10_120, "suspense": -1500,
    }  # fmt: skip


def test_a_movement_has_its_receipt_or_its_ruling(on_credit):
    cage = [each for each in sheet(on_credit, "movements") if "cage" in (each["from"], each["to"])]
    assert columns(cage, "shoe", "seat", "cause", "amount", "receipt", "supervisor", "reason") == [
        ("1", "seat-1", "buy-in", "10000", "1", "", ""),
        ("1", "seat-2", "buy-in", "1000", "2", "", ""),
        ("1", "seat-3", "buy-in", "1000", "3", "", ""),
        ("1", "seat-1", "adjusted", "500", "", "Supervisor", "'=miscounted"),
        ("1", "seat-2", "cash-out", "600", "4", "", ""),
        ("2", "seat-3", "cash-out", "0", "5", "", ""),
        ("2", "seat-2", "paid", "780", "", "Supervisor", "came back"),
    ]
    assert {each["dealer"] for each in cage} == {"Mei"}


def test_periods_share_out_the_movements(on_credit):
    early, late = (
        sheet(on_credit, "movements", end, "2027-01-15T08:17") for end in ("--until", "--since")
    )
    assert (len(late), early + late) == (5, sheet(on_credit, "movements"))


def test_a_slips_bets_are_rows_and_a_closed_accounts_bet_is_corrected(on_credit):
    bets = sheet(on_credit, "bets", "--shoe", 1)
    assert columns(bets, "client", "wager", "status", "net") == [
        ("seat-1", "banker", "corrected", "1900"),
        ("seat-1", "tie", "cancelled", "0"),
        ("seat-2", "banker", "corrected", "380"),
        ("seat-3", "player", "corrected", "-1000"),
        ("seat-3", "tie", "final", "-1500"),
    ]


def test_a_bet_whose_debit_failed_is_no_bet(with_a_wallet):
    assert columns(sheet(with_a_wallet, "bets"), "client", "stake") == [
        ("seat-1", "1000"),
        ("seat-1", "100"),
        ("seat-4", "400"),
    ]


def test_each_call_has_its_outcome_even_if_that_came_in_a_later_shoe(with_a_wallet):
    calls = sheet(with_a_wallet, "calls", "--shoe", 1)
    assert columns(calls, "seat", "call", "amount", "outcome", "net", "item") == [
        ("seat-1", "debit", "1100", "done", "-1100", ""),
        ("seat-2", "debit", "200", "refused", "0", ""),
        ("seat-4", "debit", "400", "done", "-400", ""),
        ("seat-3", "debit", "300", "rolled-back", "-300", ""),
        ("seat-3", "rollback", "300", "done", "300", ""),
        ("seat-1", "credit", "1950", "refused", "0", "1"),
        ("seat-4", "credit", "0", "unanswered", "", ""),
    ]
    ids = [call["transaction"] for call in calls]
    assert [call["debits"] for call in calls[4:]] == [ids[3], ids[0], ids[2]]
    retried = sheet(with_a_wallet, "calls", "--shoe", 2)
    assert columns(retried, "transaction", "cause", "outcome") == [(ids[5], "retry", "done")]


def test_a_call_is_followed_past_the_time_that_its_coup_can_be_corrected(tabletop):
    table = tabletop("manual", betting="terminals", money="wallet", burn="none", confirm="auto")
    table.does("open_betting")
    table.bets("player", 100)
    table.wallet_answers(table.calls[0])
    table.does("close_betting")
    for shoe in range(3):
        for _ in range(5 if shoe else 1):
            table.keys_in(PLAYER_WINS)
        table.does("new_shoe")
    assert table.journal.recover().finished(1) is None
    table.keys_in(PLAYER_WINS)
    table.does("new_shoe")
    table.wallet_answers(table.calls[0])
    assert columns(sheet(table, "calls", "--shoe", 1), "outcome") == [("done",), ("done",)]
    assert "Taken by the wallet: a credit of 200" in journal("show", table, "--coup", 1)


def test_consecutive_reports_add_up(on_credit):
    first, second = (journal("show", on_credit, "--shoe", shoe) for shoe in (1, 2))
    # The commission that the change of shoe called in is in the first.
    assert row(first, "seat-1") == ["0", "10000", "0", "-500", "1900", "0", "11400"]
    assert row(first, "All seats") == ["0", "12000", "-600", "-500", "-1000", "0", "9900"]
    assert row(second, "All seats") == ["9900", "0", "0", "0", "-300", "1500", "11100"]
    assert in_order(
        first,
        "Credit outstanding at the closing: 9900, after 1500 that is overdrawn",
        "Receipt 4: seat-2 cashes out 600",
        "Open items at the closing: 1\n  item 1, 780 due to seat-2",
        "The credit of seat-1 is adjusted by -500, against the cage",
    )
    assert in_order(
        second, "and still owes 1500", "Settled by hand: item 1", "1500 due from seat-3"
    )


def test_the_first_shoe_has_all_that_came_before_it(tabletop, monkeypatch):
    monkeypatch.setattr(batch, "ENTRIES_PER_CHECKPOINT_MAX", 2)
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(100, *table.settings.clients.terminals)
    table.burns("2C 7H JD")
    assert row(journal("show", table, "--shoe", 1), "All seats")[:2] == ["0", "600"]
    assert len(sheet(table, "movements", "--shoe", 1)) == 6


def test_the_summary_has_the_credit_and_the_list(on_credit, with_a_wallet, evening):
    assert in_order(
        journal("show", on_credit),
        "Credit outstanding: 11100, with 300 more in stakes or the bank",
        "Open items on the staff's list: 1\n  item 2, 1500 due from seat-3",
    )
    assert "Calls that the wallet has yet to answer: 1" in journal("show", with_a_wallet)
    assert "Accounts" not in journal("show", evening) + journal("show", evening, "--shoe", 1)


def test_a_timeline_follows_a_coups_money_to_its_end(on_credit):
    first, second = (journal("show", on_credit, "--coup", coup) for coup in (1, 2))
    assert in_order(
        first,
        "Receipt 1: seat-1 buys in for 10000",
        "2100 from the credit of seat-1 to the stakes (bet). The credit is now 7400",
        "2000 from the credit of seat-3 to the house (resettlement). The credit is now -1500",
        "Settled by hand: item 1",
    )
    assert ("Receipt 4" in first, "Receipt 4" in second) == (False, True)
    assert "resettlement" not in second
    assert "The credit is now 7400" in journal("export", on_credit, "--coup", 1)


def test_a_timeline_tells_why_a_bet_was_not_taken(with_a_wallet):
    assert in_order(
        journal("show", with_a_wallet, "--coup", 1),
        "Asked for a debit of 300 for seat-3",
        "Refused by the wallet: a debit of 200 for seat-2",
        "Declined by the table (betting-closed): a debit of 300 for seat-3",
        "Taken by the wallet: a rollback of 300 for seat-3",
    )


def test_every_event_of_money_has_words_of_its_own(on_credit, with_a_bank, with_a_wallet):
    with_a_wallet.start()
    with_a_wallet.loop.step([WalletSays("seat-1", "", "refused")])
    with_a_wallet.crash()
    worded = set()
    for table in (on_credit, with_a_bank, with_a_wallet):
        with JournalView(table.settings.journal_path) as view:
            steps = [step for played in view.play() for step in played.steps]
        worded |= {type(step.event) for step in steps if tell(step, sealed=True).kind != "event"}
    modules = (books.__name__, wallet.__name__)
    assert {kind for kind in Event.__subclasses__() if kind.__module__ in modules} <= worded


def test_no_tool_shows_the_secret_the_seed_or_a_concealed_card(with_a_wallet, tmp_path):
    table, copy = with_a_wallet, tmp_path / "copy.db"
    with JournalView(table.settings.journal_path) as view:
        seed = view.table.wallet.seed
    asked = [("show",), ("verify",), ("backup", copy), ("export", "--coup", 1)]
    asked += [("show", option, n) for option, n in (("--coup", 1), ("--shoe", 1), ("--shoe", 2))]
    asked += [("export", "--sheet", name) for name in SHEETS]
    shown = "".join(journal(verb, table, *options) for verb, *options in asked)
    shown += croupier("journal", "restore", copy, tmp_path / "t1.db").out
    assert "new seed" in shown
    assert not re.search(rf"{seed}|{MONEY['wallet']['secret'][6:]}|\b6H\b", shown)


def test_a_restore_lists_the_credit_and_says_that_seats_are_locked(tabletop):
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(1000, "seat-1", "seat-2")
    table.does("open_betting")
    table.bets("player", 300, id="b")
    journal("backup", table, copy := table.folder / "copy.db")
    table.crash()
    listed = (
        "with the receipts and what the terminals showed",
        "seat-1 had 300 on player in coup 1 (bet b)",
        "Credit on record, up to receipt 2:\n  seat-1 had 700\n  seat-2 had 1000\n",
    )
    said = croupier("journal", "restore", copy, table.settings.journal_path, "--replace").out
    for text in (said, journal("show", table)):
        assert in_order(text, *listed, "stays locked until a supervisor has reconciled it")
        assert "Note what each terminal shows before you start the table" in text

    table.start()
    rules(table, "reconcile", seat="seat-1", credit=1300)
    locked = "Locked until a supervisor has reconciled them: seat-2, seat-3"
    assert in_order(journal("show", table), locked, *listed)
    rules(table, "reconcile")
    assert "ocked" not in journal("show", table)


def test_a_rewind_lists_the_wallets_open_calls_before_the_table_starts_and_after(tabletop):
    table = tabletop(betting="terminals", money="wallet")
    table.does("open_betting")
    table.bets("banker", 1000)
    table.wallet_answers(table.calls[0])
    table.deals(BANKER_WINS)
    table.does("open_betting")
    table.bets("tie", 100, "seat-2", id="b")
    debit, credit = table.calls
    path = table.settings.journal_path
    table.journal.db.execute("PRAGMA wal_checkpoint")
    earlier = path.read_bytes()
    table.wallet_answers(debit)
    table.crash()
    path.write_bytes(earlier)

    listed = (
        "It was rewound",
        "none is rolled back:\n  a debit of 100 for seat-2",
        f"{debit.transaction}): 100 on tie (bet b)",
        "again under their old ids:\n  a credit of 1950 for seat-1",
        credit.transaction,
    )
    assert in_order(journal("show", table), *listed, "every seat is locked")
    table.start()
    assert in_order(journal("show", table), "Locked until", *listed)
    assert columns(sheet(table, "calls")[1:], "transaction", "outcome", "item") == [
        (debit.transaction, "unknown", "1"),
        (credit.transaction, "unanswered", ""),
    ]


@pytest.mark.parametrize("secret_file", ["wallet-secret", "keys/wallet"])
def test_a_backup_brings_back_a_table_with_its_wallets_secret(tabletop, tmp_path, secret_file):
    table, secret = tabletop(betting="terminals", money="wallet"), MONEY["wallet"]["secret"]
    table.does("open_betting")
    table.bets("player", 100)
    table.does("close_betting")
    (table.folder / "keys").mkdir()
    (table.folder / secret_file).write_text(secret)
    (table.folder / "t1.toml").write_text(
        "table = {id = 't1', betting = 'terminals'}\nshoe.protocol = 'manual'\n"
        "clients.terminals = ['seat-1']\n"
        f"money = {{source = 'wallet', url = 'http://127.0.0.1:9', secret_file = '{secret_file}'}}"
    )
    assert f"Also in it: t1.toml, {secret_file}" in journal("backup", table, tmp_path / "copy.db")
    (folder := tmp_path / "new").mkdir()
    ran = croupier("journal", "restore", tmp_path / "copy.db", folder)

    assert (ran.code, secret in ran.out) == (0, False)
    assert load_settings(folder / "t1.toml").money.signing_secret == secret
    assert (folder / secret_file).stat().st_mode & 0o777 == 0o600
    assert secret.encode() not in (folder / "t1.db").read_bytes()
    unanswered = table.calls
    table.crash()
    table.folder = folder
    table.start()
    assert [call.kind for call in unanswered] == ["rollback"]
    assert table.calls == unanswered
    table.does("open_betting")
    assert refusal(table.bets("player", 100)) == "seat-locked"
