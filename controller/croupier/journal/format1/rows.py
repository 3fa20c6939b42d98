"""The JSON of format 1, which is tagged with the class names of that release."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

from croupier.journal import codec
from croupier_core.cards import Card
from croupier_core.events import Event
from croupier_core.ledger import SURPLUS, Place, ShoeCard, in_hand
from croupier_core.phrases import Args
from croupier_core.reports import Report
from croupier_core.state import Keyed, Table

Data = Mapping[str, Any]

# These have kept their fields and their meaning.
UNCHANGED = frozenset((
    "AlertRaised", "AlertsCleared", "BankChanged", "BankPosted", "BetCancelled", "BetPlaced",
    "BettingClosed", "BettingExtended", "BettingOpened", "CameraRead", "CardsMissed",
    "ChoicesRuled", "Chose", "CommissionCalled", "Confirmed", "ControllerStarted", "CoupAdjusted",
    "CoupFreed", "CoupTakenOver", "CutCardDrawn", "DealerChanged", "DeviceChanged", "EvidenceKept",
    "FeltChanged", "Paused", "PinRefused", "PlayingWithoutCamera", "Ruled", "RulesAdopted",
    "Settled", "ShoeExtended", "ShoeRemoved", "StakesCarried", "Transferred",
))  # fmt: skip
# Fields that the earliest journals lack.
_ADDED: Mapping[str, Data] = {
    "Coup": {"known_card": None, "entries": ()},
    "Dealt": {"unheard": False},
    "Keyed": {"surplus": False},
}
# Without its case, each of these alerts would be worded as the hold that has its code.
_ALERT_CASES = {
    "early-card": "discard",
    "sequence-gap": "between-coups",
    "shoe-unheard": "between-coups",
}


class Backlogged(NamedTuple):
    report: Report
    card: int | None  # the waiting card that it drew


@dataclass
class Flags:
    """What format 1 knew that has no place of its own in today's table."""

    backlog: list[Backlogged] = field(default_factory=list)
    holds: tuple[str, ...] = ()  # the one that stands, after any that it overwrote
    known_card: int | None = None  # where in this coup a card that the room has seen would come
    free_hand: bool = False  # the next coup takes no wagers
    astray: bool = False  # the shoe may be dealing a coup that the table has ended or missed
    overdraw_played: int | None = None  # a card in a hand that the shoe thinks surplus
    camera_waited: bool = False
    camera_overruled: bool = False


def parse(text: str) -> Any:
    return json.loads(text, object_hook=_with_added_fields)


def event_of(data: Data) -> Event:
    event: Event = codec.decode(Event, renamed(data))
    return event


def report_of(data: Data) -> Report:
    report: Report = codec.decode(Report, renamed(data))
    return report


def face_of(text: str | None) -> Card | None:
    face: Card | None = codec.decode(Card | None, text)
    return face


def drawn(number: int, table: Table, place: Place, face: Card | None) -> ShoeCard:
    return ShoeCard(number, table.shoe.number, place, face, heard=True)


def entry_of(data: Data, table: Table) -> Keyed:
    card = table.hand(data["hand"])[data["index"]]
    if not data["new"]:
        return Keyed(card.id, card.place, card.facing)
    return Keyed(card.id, SURPLUS if data["surplus"] else None)


def in_shoe_order(
    coup: int, hands: Mapping[str, tuple[Card | None, ...]]
) -> Iterator[tuple[Place, Card | None]]:
    laid = ([(in_hand(coup, hand), face) for face in faces] for hand, faces in hands.items())
    return (card for deal in zip_longest(*laid) for card in deal if card)


def renamed(data: Data) -> Data:
    """Format 2 calls `BetPlaced` `bet-placed`."""
    return {**data, "$": re.sub("(?<=.)(?=[A-Z])", "-", data["$"]).lower()}


def _with_added_fields(data: dict[str, Any]) -> Data:
    kind = data.get("$", "")
    added = {"args": _args_of(data)} if kind in ("Alert", "AlertRaised") else _ADDED.get(kind)
    return {**added, **data} if added else data


def _args_of(alert: Data) -> Args:
    """Only where it could be taken for another. One with no wording is shown as it was written."""
    if alert["source"] != "hold" and (case := _ALERT_CASES.get(alert["code"])):
        return {"case": case}
    numbered = re.match(r"The shoe raised alarm (\w+)", alert["text"])
    return {"case": "numbered", "number": numbered[1]} if numbered else {}
