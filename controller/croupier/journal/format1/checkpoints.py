"""A format-1 checkpoint as today's table, and how to tell that two such tables agree."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from croupier.journal import codec
from croupier.journal.format1 import rows
from croupier.journal.format1.rows import Backlogged, Data, Flags, face_of
from croupier_core.cards import Card
from croupier_core.ledger import KEPT, SURPLUS, WAITING, Ledger, Place, ShoeCard, in_hand
from croupier_core.reports import CardOut, ShoeResult
from croupier_core.state import Coup, Finding, Finished, Followed, Queued, Shoe, Table

_OF_TABLE = (
    "rules", "next_rules", "coups_opened", "history", "felt", "alerts", "alerts_raised", "debts",
    "bank", "dealer", "paused", "by_hand", "without_camera",
)  # fmt: skip
_OF_SHOE = (
    "number", "stage", "partial", "burn_card", "burn_left", "coups", "cut", "coups_left",
    "extended", "removed",
)  # fmt: skip
_OF_COUP = (
    "id", "betting", "betting_seconds", "bets", "staked", "free", "carried", "choices", "seen",
    "muddled", "by_hand",
)  # fmt: skip


def read(checkpoint: str) -> tuple[Table, Flags]:
    """It only counts the cards that were burned or discarded, so this ledger lacks them."""
    data = rows.parse(checkpoint)
    table: Table = _part(Table, data, _OF_TABLE)
    shoe: Shoe = _part(Shoe, data["shoe"], _OF_SHOE)
    table = table.with_(shoe=shoe, ledger=Ledger(shoe=shoe.number))
    flags = Flags(free_hand=data["free_hand"], astray=data["shoe"]["voided"])
    table = _with_past_cards(table)
    if coup := data["coup"]:
        table = _with_coup(table, coup)
        flags.known_card, flags.camera_waited = coup["known_card"], coup["camera_waited"]
        flags.camera_overruled = "camera" in coup["waived"]
    if hold := data["hold"]:
        table = table.with_(hold=Finding(hold["code"], table.current.id))
        flags.holds = (hold["code"],)
    for place in (KEPT, SURPLUS):
        for face in data[place.kind]:
            table = _with_card(table, place, face_of(face))
    for report in map(rows.report_of, data["backlog"]):
        if isinstance(report, CardOut):
            table = _with_card(table, WAITING, getattr(report, "card", None))
            flags.backlog.append(Backlogged(report, table.ledger.numbered))
        else:
            table = table.with_(queue=(*table.queue, Queued(report)))
            flags.backlog.append(Backlogged(report, None))
    return table, flags


def comparable(table: Table) -> object:
    """All that both formats say of a table. It does not depend on how the cards are numbered."""
    history = [
        replace(past, result=replace(past.result, cards=()), numbered=0, discarded=0)
        for past in table.history
    ]
    return (
        [getattr(table, name) for name in _OF_TABLE if name != "history"],
        history,
        table.shoe,
        # The upgrade takes out of `seen` what a supervisor had overruled.
        table.coup and [getattr(table.coup, name) for name in _OF_COUP if name != "seen"],
        table.hold and table.hold.code,
        [(card.hand, card.shoe, card.person, card.exposed) for card in table.cards],
        [[card.face for card in table.ledger.at(place)] for place in (KEPT, SURPLUS, WAITING)],
    )


def _part(kind: type, data: Data, names: Iterable[str]) -> Any:
    return codec.decode(kind, {name: data[name] for name in names})


def _with_card(table: Table, place: Place, face: Card | None, **more: Any) -> Table:
    card: ShoeCard = replace(rows.drawn(table.ledger.numbered + 1, table, place, face), **more)
    return table.with_(ledger=table.ledger.with_new(card, before=None))


def _with_past_cards(table: Table) -> Table:
    history: list[Finished] = []
    for past in table.history:
        result, first = past.result, table.ledger.numbered + 1
        for place, face in rows.in_shoe_order(result.coup, result.hands):
            facing = "up" if face else "down"
            table = _with_card(table, place, face, of_shoe=result.shoe, facing=facing)
        last = table.ledger.numbered
        result = replace(result, cards=tuple(range(first, last + 1)))
        history.append(replace(past, result=result, numbered=last))
    return table.with_(history=tuple(history))


def _with_coup(table: Table, data: Data) -> Table:
    coup: Coup = _part(Coup, data, _OF_COUP)
    said = codec.decode(ShoeResult | None, data["shoe_result"])
    table = table.with_(coup=coup, followed=Followed(coup=coup.id, result=said))
    for card in data["cards"]:
        table = _with_card(
            table,
            in_hand(coup.id, card["hand"]),
            face_of(card["shoe"]),
            person=face_of(card["person"]),
            heard=not card["unheard"],
            facing="up" if card["exposed"] else "down",
        )
    return table.with_coup(entries=tuple(rows.entry_of(each, table) for each in data["entries"]))
