"""What `check` and the doctor say of a table's source of money."""

import asyncio
import os
import time
from collections.abc import Iterator

from croupier.settings import Settings
from croupier.setup.diagnosis import Diagnosis
from croupier.staff import Staff
from croupier.wallet.line import ANSWER_SECONDS, Answer, Line
from croupier_core.phrases import Phrase

# Under a rush of bets, a wallet that is this slow at rest will miss its time.
SLOW_SECONDS = ANSWER_SECONDS / 3
_REJECTIONS: dict[str | int, str] = {
    401: "It does not accept the signature. Check the secret, and both computers' clocks.",
    403: "It does not accept this table. Check the secret, both clocks and table.id.",
    404: "It has no /balance at that address. Check money.url.",
}


def money_warnings(settings: Settings) -> Iterator[str]:
    money, table, clients = settings.money, settings.table, settings.clients
    if money.source is None and table.betting == "terminals" and not table.simulated:
        members = Staff(settings.staff_path).members()
        if any(each.role == "terminal" and each.name in clients.terminals for each in members):
            yield (
                "the /terminal page will take no bet, as the table has no source of money. "
                'Add source = "cashier" under [money].'
            )
    if money.source and clients.wallets:
        yield (
            "the table moves the money itself, so a client in clients.wallets that also does "
            "would pay twice. Remove any that does more than watch."
        )
    if money.secret_file and os.name == "posix" and money.secret_file.stat().st_mode & 0o004:
        yield f"anybody can read the wallet's secret in {money.secret_file}. Run chmod 600 on it."


def check_money(settings: Settings) -> Diagnosis:
    found = _check_source(settings)
    warnings = [text[0].upper() + text[1:] for text in money_warnings(settings)]
    if found.state == "ok" and warnings:
        return Diagnosis("warning", " ".join([found.text, *warnings]))
    return found


def _check_source(settings: Settings) -> Diagnosis:
    if settings.money.source == "wallet":
        return _try_wallet(settings)
    if settings.money.source == "cashier":
        return Diagnosis("ok", "The table keeps each seat's credit.")
    return Diagnosis("ok", "The table keeps no balances.")


def _try_wallet(settings: Settings) -> Diagnosis:
    """A balance moves nothing, so this is safe while the table runs. The amount is private."""
    if not settings.clients.terminals:
        return Diagnosis("warning", "No seat can use the wallet. Name them in clients.terminals.")
    seat = settings.clients.terminals[0]
    answer, seconds = asyncio.run(_ask_balance(settings, seat))
    if answer.fault:
        return Diagnosis("fault", _cause(answer.fault))
    told = f"gave {seat}'s balance" if answer.outcome == "done" else f"has nobody at {seat}"
    facts = f"The wallet answered in {seconds * 1000:.0f} ms, and {told}."
    if seconds > SLOW_SECONDS:
        return Diagnosis("warning", f"{facts} A bet that takes {ANSWER_SECONDS} s is refused.")
    return Diagnosis("ok", facts)


async def _ask_balance(settings: Settings, seat: str) -> tuple[Answer, float]:
    line = Line(settings)
    try:
        began = time.monotonic()
        return await line.ask(seat, None), time.monotonic() - began
    finally:
        await line.close()


def _cause(fault: Phrase) -> str:
    status = fault.args.get("status", 0)
    if advice := _REJECTIONS.get(status):
        return f"The wallet gave HTTP error {status}. {advice}"
    if int(status) >= 500:
        return f"The wallet gave HTTP error {status}. It is failing, so ask its operator."
    return fault.english("fault")
