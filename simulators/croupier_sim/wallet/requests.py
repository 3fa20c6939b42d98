"""What a table may post to a wallet, as docs/wallet-openapi.json has it."""

from typing import ClassVar

from pydantic import BaseModel, Field


class Request(BaseModel, strict=True, frozen=True, extra="forbid"):
    kind: ClassVar[str] = "balance"
    table: str
    seat: str
    currency: str


class Transaction(Request, frozen=True):
    transaction: str = Field(min_length=1)
    coup: int | None
    amount: int


class Debit(Transaction, frozen=True):
    kind = "debit"
    amount: int = Field(gt=0)


class Credit(Transaction, frozen=True):
    kind = "credit"
    settles: tuple[str, ...]


class Rollback(Transaction, frozen=True):
    kind = "rollback"
    reverses: str


REQUESTS: dict[str, type[Request]] = {m.kind: m for m in (Request, Debit, Credit, Rollback)}
