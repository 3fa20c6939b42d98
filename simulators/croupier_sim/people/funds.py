"""The seats' money at a simulated table: credit from the dealer, or a balance in the wallet."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from croupier_sim.common.errors import Discrepancy, Refusal
from croupier_sim.network.client import Body, Client
from croupier_sim.people.screen import Screen

if TYPE_CHECKING:
    from croupier_sim.wallet.server import SimWallet

BUY_IN = 100_000
NO_FUNDS = ("insufficient-funds", "seat-locked", "wallet-down")


class Funds:
    def __init__(self, screen: Screen) -> None:
        self.wallet: SimWallet | None = None
        self._screen = screen

    def buy_in(self, seat: str, amount: int) -> Body:
        receipt = self._console.command("buy_in", seat=seat, amount=amount)
        if receipt["amount"] != amount:
            raise Discrepancy(f"{seat} bought in for {amount}, but the receipt is {receipt}.")
        return receipt

    def cash_out(self, seat: str) -> Body:
        return self._console.command("cash_out", seat=seat)

    def credit(self, seat: str) -> int | None:
        """As the dealer's console has it."""
        accounts = {each["seat"]: each for each in self._console.command("accounts")["seats"]}
        if seat not in accounts:
            raise ValueError(f"There is no seat {seat[:30]!r}. Use one of {', '.join(accounts)}.")
        available: int | None = accounts[seat]["available"]
        return available

    def affords(self, seat: str, amount: int, spend: Callable[[], object]) -> bool:
        """A player who is short gets more money, and one who is still refused sits this one out."""
        code = _lack(spend)
        if code == "insufficient-funds" and self._tops_up(seat, amount):
            code = _lack(spend)
        return code is None

    def _tops_up(self, seat: str, amount: int) -> bool:
        if self.wallet:
            self.wallet.deposit(seat, _enough(amount - self.wallet.balance(seat)))
            return True
        if self._screen.board["money"] != "cashier":
            return False
        short = amount - (self.credit(seat) or 0)
        return _lack(lambda: self.buy_in(seat, _enough(short))) is None

    @property
    def _console(self) -> Client:
        if self._screen.client is None:
            raise ValueError("Credit needs a running controller. Start one first.")
        return self._screen.client


def _enough(short: int) -> int:
    return max(-(-short // BUY_IN), 1) * BUY_IN


def _lack(spend: Callable[[], object]) -> str | None:
    """The code, if it is refused for want of money."""
    try:
        spend()
    except Refusal as refusal:
        if refusal.code not in NO_FUNDS:
            raise
        return refusal.code
    return None
