"""The table's side of its dealings with the casino's wallet. The service makes the calls."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from croupier_core.frozen import Frozen

CallKind = Literal["debit", "credit", "rollback"]
Outcome = Literal["done", "refused", "unknown"]


@dataclass(frozen=True)
class Call:
    """`debits` are those that a credit settles, or the one that a rollback reverses."""

    kind: CallKind
    transaction: str
    seat: str
    amount: int
    coup: int | None
    cause: str
    debits: tuple[str, ...] = ()
    revision: int | None = None


@dataclass(frozen=True)
class Owed:
    """One coup's deferred commission. It has a credit of its own, as players change unannounced."""

    coup: int
    amount: int
    debits: tuple[str, ...]


@dataclass(frozen=True)
class Wallet(Frozen):
    outbox: Mapping[str, Call] = field(default_factory=dict)  # by transaction, oldest first
    available: Mapping[str, int] = field(default_factory=dict)  # by seat, as it last said
    seed: str = ""
    minted: int = 0

    @property
    def next_transaction(self) -> str:
        """As random as the seed, which is new at every start: a restore cannot repeat one."""
        return hashlib.sha256(f"{self.seed}/{self.minted}".encode()).hexdigest()[:32]
