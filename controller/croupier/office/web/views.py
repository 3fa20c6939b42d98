"""The archive's records as the pages show them, with every sum worked out."""

from croupier.display.floor import Fields
from croupier.history.records import CoupRecord
from croupier.office.archive.rows import Kept
from croupier.office.archive.tally import win_of


def record_view(kept: Kept, *, bets: bool = False) -> Fields:
    record = kept.record
    view = vars(record) | {
        "id": kept.id,
        "type": record.type,
        "table": kept.table,
        "dealer": kept.dealer,
        "currency": kept.currency,
        "minor_digits": kept.minor_digits,
        "lost_in": kept.lost_in,
    }
    if isinstance(record, CoupRecord):
        listed = record.bets if bets else ()
        view |= {
            "staked": sum(bet.stake for bet in record.bets),
            "win": win_of(record),
            "bets": [vars(bet) | {"net": bet.returned - bet.stake} for bet in listed],
        }
    return view
