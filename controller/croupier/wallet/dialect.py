"""The wallet's wire format, and nothing else. For another wallet's, replace this file."""

import uuid
from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import BaseModel, Field, ValidationError
from standardwebhooks import Webhook

from croupier_core.wallet import Call, Outcome

EXACT_MAX = 2**53  # what a page's script can still count
_REFUSALS = {"balance": 402, "debit": 402, "credit": 422, "rollback": 422}


class BalanceRequest(BaseModel):
    table: str = Field(description="The table's id.")
    seat: str = Field(description="The terminal's name. The wallet knows who is playing there.")
    currency: str = Field(description="As `table.currency`. Amounts are in its minor units.")


class DebitRequest(BalanceRequest):
    transaction: str = Field(description="Random. A repeat has the same one, and the same body.")
    coup: int | None = Field(description="Null for a bank or a bid, and for most transfers.")
    amount: int


class CreditRequest(DebitRequest):
    settles: tuple[str, ...] = Field(description="Its debits. Several credits may name one.")


class RollbackRequest(DebitRequest):
    reverses: str = Field(description="The debit, whose `amount` this repeats.")


class Available(BaseModel, strict=True):
    available: int = Field(ge=-EXACT_MAX, le=EXACT_MAX, description="What the seat can now bet.")


class Post(NamedTuple):
    path: str
    headers: dict[str, str]
    body: bytes


class Dialect:
    def __init__(self, table: str, currency: str, secret: str) -> None:
        self._table, self._currency, self._signer = table, currency, Webhook(secret)

    def write(self, seat: str, call: Call | None) -> Post:
        """With no call, it asks for the seat's balance. Each attempt is signed afresh."""
        request = BalanceRequest(table=self._table, seat=seat, currency=self._currency)
        body = (_with_call(request, call) if call else request).model_dump_json()
        name, now = call.transaction if call else uuid.uuid4().hex, datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": name,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(name, now, body),
        }
        return Post(_kind(call), headers, body.encode())

    def read(self, call: Call | None, status: int, body: bytes) -> tuple[Outcome, int | None]:
        """The outcome, and the balance if the answer has one."""
        try:
            available = Available.model_validate_json(body).available
        except ValidationError:
            available = None
        if status == _REFUSALS[_kind(call)]:
            return "refused", available
        return ("done", available) if status == 200 and available is not None else ("unknown", None)


def _kind(call: Call | None) -> str:
    return call.kind if call else "balance"


def _with_call(about: BalanceRequest, call: Call) -> DebitRequest:
    debit = DebitRequest(
        **dict(about), transaction=call.transaction, coup=call.coup, amount=call.amount
    )
    if call.kind == "credit":
        return CreditRequest(**dict(debit), settles=call.debits)
    if call.kind == "rollback":
        return RollbackRequest(**dict(debit), reverses=call.debits[0])
    return debit
