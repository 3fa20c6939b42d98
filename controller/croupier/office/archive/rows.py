"""A table's records as the archive keeps them."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter
from pydantic_core import to_json
from sqlalchemy import Row

from croupier.history.records import RECORDS, CoupRecord, HoldRecord, Record, RulingRecord


@dataclass(frozen=True)
class Kept:
    """A record, with what the office knew on reading it. The schema explains each field."""

    table: str
    record: Record
    dealer: str | None
    currency: str
    minor_digits: int
    gap_ms: int | None = None
    first_at: str | None = None
    replaces: CoupRecord | None = None
    id: int = 0
    lineage: int = 0
    lost_in: int | None = None

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        """From a whole row of `records`."""
        record = adapter(row.type).validate_json(row.body)
        replaces = adapter(row.type).validate_json(row.replaces) if row.replaces else None
        return cls(
            row.table_id, record, row.dealer, row.currency, row.minor_digits, row.gap_ms,
            row.first_at, replaces, row.id, row.lineage, row.lost_in,
        )  # fmt: skip

    def columns(self) -> dict[str, Any]:
        record = self.record
        return {
            "lineage": self.lineage,
            "table_id": self.table,
            "entry": record.entry,
            "position": record.position,
            "at": record.at,
            "type": record.type,
            "coup": record.coup,
            "code": _code(record),
            "dealer": self.dealer,
            "currency": self.currency,
            "minor_digits": self.minor_digits,
            "body": to_json(record).decode(),
            "gap_ms": self.gap_ms,
            "first_at": self.first_at,
            "replaces": self.replaces and to_json(self.replaces).decode(),
        }


@cache
def adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(RECORDS[kind])


def storable(text: str) -> str:
    """PostgreSQL's text cannot hold a NUL."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


def _code(record: Record) -> str | None:
    match record:
        case CoupRecord():
            return record.result.status
        case HoldRecord():
            return record.code
        case RulingRecord():
            return record.ruling
    return None
