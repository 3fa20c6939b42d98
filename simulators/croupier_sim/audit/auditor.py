"""Audits a running table. The seats' messages come from its journal, so no client is disturbed."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from croupier_sim.audit import balances
from croupier_sim.common.errors import Discrepancy
from croupier_sim.network.client import Body, Client
from croupier_sim.people.dealer import Dealer
from croupier_sim.people.seat_record import SeatRecord
from croupier_sim.people.terminals import Terminal
from croupier_sim.processes import disk

if TYPE_CHECKING:
    from croupier_sim.wallet.server import SimWallet

_DEBIT_SECONDS = 4  # within which a table decides on a debit
_LOOK_SECONDS = 0.05


class Auditor:
    def __init__(self, dealer: Dealer, journal: Path, wallet: "SimWallet | None") -> None:
        self._dealer = dealer
        self._journal = journal
        self._wallet = wallet
        self._since = ""
        self._earlier: set[str] = set()

    def starts_again(self, forked_at: str = "") -> None:
        """After a fork, or with a new journal."""
        self._since = forked_at
        self._earlier = self._wallet.ids if self._wallet else set()

    def audit(self, watcher: Client, terminals: Sequence[Terminal]) -> int:
        """Gives the number of bets that are settled."""
        watcher.command("snapshot")  # another client may have moved the bank just now
        self._dealer.reconciles()
        if self._dealer.options.betting == "chips":  # no terminal is paid
            return 0
        for terminal in terminals:
            terminal.audit(self._dealer.ledger, self._since)
        state = watcher.state
        may_debit = state["phase"] == "betting" or (state["bank"] and not state["bank"]["holder"])
        patience = _DEBIT_SECONDS if self._wallet and may_debit else 0
        return _once_it_holds(lambda: self._check(watcher), patience)

    def _check(self, watcher: Client) -> int:
        messages, accounts = self._at_rest(watcher)
        ledger = self._dealer.ledger
        watcher.catch_up()
        ended = {each["coup"]: each["at"] for each in watcher.results if each["revision"] == 1}
        seats = dict.fromkeys([*(each["seat"] for each in accounts["seats"]), *messages])
        records = [SeatRecord(seat, messages.get(seat, ()), self._since, ended) for seat in seats]
        settled = sum(record.check(ledger) for record in records)
        balances.check_stakes(records, accounts, ledger)
        if accounts["source"] == "cashier":
            balances.check_credit(records, accounts, ledger)
            balances.check_receipts((each for own in messages.values() for each in own), accounts)
        if self._wallet:
            balances.check_wallet(records, accounts, self._wallet, self._earlier)
        return settled

    def _at_rest(self, watcher: Client) -> tuple[dict[str, list[Body]], Body]:
        """The seats' messages and the accounts of one moment, with the wallet paid up."""
        deadline = time.monotonic() + self._dealer.options.timeout
        while True:
            count, accounts = disk.count_client_messages(self._journal), watcher.command("accounts")
            if not (waiting := self._wallet and accounts["unanswered"]):
                messages = disk.seat_messages(self._journal)
                if disk.count_client_messages(self._journal) == count:
                    return messages, accounts
            elif self._wallet and not self._wallet.is_up:
                raise ValueError("The wallet is down, with calls waiting. Bring it up first.")
            if time.monotonic() > deadline:
                cause = f"{waiting} wallet calls are unanswered" if waiting else "money is moving"
                raise Discrepancy(f"The table never came to rest for its audit: {cause}.")
            time.sleep(_LOOK_SECONDS)


def _once_it_holds(check: Callable[[], int], seconds: float) -> int:
    """The wallet may have taken a debit that the table has yet to hear of."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            return check()
        except Discrepancy:
            time.sleep(_LOOK_SECONDS)
    return check()
