"""The commands that the table would accept now, ready to send but for what a person adds."""

from typing import Any

from croupier_core.deciding import TABLE_COMMANDS
from croupier_core.deciding.declaring import TableCommand, accepted
from croupier_core.state import Table

_SOURCES = [
    kind.candidates
    for kind in sorted(TABLE_COMMANDS.values(), key=lambda kind: kind.rank)
    if "dealer" in kind.roles
]


def offers(table: Table) -> tuple[dict[str, Any], ...]:
    candidates: list[TableCommand] = []
    for source in _SOURCES:
        candidates += source(table)
    return tuple([command.offer() for command in accepted(table, candidates)])
