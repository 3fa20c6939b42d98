"""Every message's payload, by topic and name: its dataclass, and what the service adds to it."""

from typing import Any, get_args

from croupier.asyncapi.schemas import (
    Catalogue,
    Schema,
    array,
    described,
    docstring,
    extended,
    one_of,
    record,
    ref,
)
from croupier.history.records import RECORDS
from croupier.history.replies import AnchorView, HistoryPage, PicturePart, TimelineView
from croupier.messages import Heartbeat, House, OpenBet, Refusal, Status
from croupier.staff_messages import StaffStatus, StaffVersions
from croupier.table.orders import COMMANDS
from croupier.table.queries import CATCH_UP_MAX
from croupier.table.service_commands import OpenQuery, StaffCommand
from croupier_core.books import Receipt
from croupier_core.commands import ID_LENGTH_MAX, Command, Signed
from croupier_core.deciding import TABLE_COMMANDS
from croupier_core.deciding.declaring import Management
from croupier_core.public import seat_messages
from croupier_core.public.accounts import Accounts
from croupier_core.public.announcements import Announcement, ResultGiven
from croupier_core.public.period import PeriodView
from croupier_core.public.previews import Preview
from croupier_core.public.recall import PastCoup
from croupier_core.public.sign import SignView
from croupier_core.public.statement import Statement
from croupier_core.public.types import BoardView, ResultView, StateView

Payloads = dict[str, Schema]

SHARED = {
    "table": described("string", "The table's id, as in the topic."),
    "journal": described("string", "Counters are unique within it. A new one resets consumers."),
    "at": described("string", "When it happened, in UTC.") | {"format": "date-time"},
    "seq": described("integer", "An event's gapless number, or that of the latest one reflected."),
    "tag": described("string", "The message is current while the heartbeat's `tags` has this."),
    "client_seq": described("integer", "Gapless for each client, from 1."),
    "id": described("string", "The command's id, chosen by its sender and never used again.")
    | {"minLength": 1, "maxLength": ID_LENGTH_MAX},
}
_PAYMENT_ID = described(
    "string", "The same in every copy and repeat of this payment. Those made by 0.1.0 have none."
)
_STRING, _INTEGER = {"type": "string"}, {"type": "integer"}
_CELL = {
    "type": "array",
    "description": "Column, row and letter; then any flags; then, on the big road, the ties.",
    "items": [_INTEGER, _INTEGER, _STRING, _STRING, _INTEGER],
    "minItems": 3,
    "maxItems": 5,
}
ROADS = record(
    "A shoe's roads, which docs/roads.md describes.",
    outcomes=_STRING,
    columns=array(_STRING),
    ties=array(_INTEGER),
    grid=array(_STRING),
    big_eye_boy=_STRING,
    small_road=_STRING,
    cockroach_pig=_STRING,
    ask={"type": "object", "additionalProperties": _STRING},
    cells={"type": "object", "additionalProperties": array(_CELL)},
)
_CONFIRMATIONS: dict[type[seat_messages.SeatMessage], str] = {
    seat_messages.BetAccepted: "The bet was taken.",
    seat_messages.BetCancelled: "The bet was taken back: refund its stake.",
    seat_messages.BankPosted: "The bank or the bid was taken.",
}


def payloads(catalogue: Catalogue) -> dict[str, Payloads]:
    events = {f"event.{kind.type}": _typed(catalogue, kind, "seq") for kind in _kinds(Announcement)}
    numbered = {
        f"client.{kind.type}": _typed(catalogue, kind, "client_seq")
        for kind in _kinds(seat_messages.SeatMessage)
    }
    for kind in get_args(seat_messages.Payment):
        numbered[f"client.{kind.type}"]["properties"]["id"] = _PAYMENT_ID
    numbered |= {f"reply.{kind.type}": _confirmation(catalogue, kind) for kind in _CONFIRMATIONS}
    numbered |= {
        "reply.place_bets": _slip("The whole slip was taken.", cancelled=False),
        "reply.cancel_bets": _slip("The bets were taken back: refund each.", cancelled=True),
    }
    commands = {f"command.{name}": _command(catalogue, kind) for name, kind in COMMANDS.items()}
    state, board = catalogue.published(StateView), catalogue.published(BoardView)
    catalogue.parts |= {"Offer": _offer(commands), "Roads": ROADS}
    state["properties"]["offers"] = array(ref("Offer"))
    for holder in (board, catalogue.parts["TableauView"]):
        holder["properties"]["roads"] = ref("Roads")
    return {
        "status": {"status": _sealed(catalogue.published(Status), "tag")},
        "heartbeat": {"heartbeat": _sealed(catalogue.published(Heartbeat))},
        "state": {"state": _sealed(state, "seq", "tag")},
        "board": {"board": _sealed(board, "seq", "tag")},
        "sign": {"sign": extended(catalogue.published(SignView), tag=ref("tag"))},
        "house": {"house": _sealed(catalogue.published(House), "tag")},
        "result": {"result": _result(catalogue)},
        "event": events,
        "command": commands,
        "client": _replies(catalogue, events, numbered) | numbered,
    }


def roles(name: str) -> list[str]:
    """Who may send the command of that message name."""
    kind = COMMANDS[name.removeprefix("command.")]
    return ["any"] if issubclass(kind, OpenQuery) else list(kind.roles)


def _kinds(base: type) -> list[Any]:
    return base.__subclasses__()


def _sealed(schema: Schema, *counters: str) -> Schema:
    return extended(schema, **{name: ref(name) for name in ("table", "journal", "at", *counters)})


def _typed(catalogue: Catalogue, kind: Any, counter: str) -> Schema:
    return _sealed(extended(catalogue.published(kind), type={"const": kind.type}), counter)


def _result(catalogue: Catalogue) -> Schema:
    return _typed(catalogue, ResultGiven, "seq") | {"description": docstring(ResultView)}


def _command(catalogue: Catalogue, kind: type[Command]) -> Schema:
    schema = catalogue.accepted(kind)
    if issubclass(kind, Signed):
        schema = extended(schema, pin=described("string", "The PIN of `staff`, a supervisor."))
    if issubclass(kind, StaffCommand) and kind.sets_a_pin:
        schema = extended(schema, new_pin=described("string", "The PIN for `name`."))
    if issubclass(kind, Management):
        schema["required"].remove("pin")
    return extended(schema, id=ref("id"), type={"const": kind.type})


def _offer(commands: Payloads) -> Schema:
    fields: dict[str, list[Schema]] = {
        name: [] for kind in TABLE_COMMANDS.values() for name in kind.filled
    }
    for command in commands.values():
        for name, schema in command["properties"].items():
            if name in fields and (bare := _without_default(schema)) not in fields[name]:
                fields[name].append(bare)
    offer = record(
        "A command that the table would accept now, less what a person adds.",
        type={"enum": list(COMMANDS)},
    )
    offer["properties"] |= {name: {"anyOf": kinds} for name, kinds in fields.items()}
    offer["properties"]["card"] = described("null", "Only in an offer to deal it face down.")
    return offer


def _without_default(schema: Schema) -> Schema:
    return {key: value for key, value in schema.items() if key != "default"}


def _reply(schema: Schema, *counters: str) -> Schema:
    reply = extended(schema, type={"const": "reply"}, id=ref("id"), ok={"const": True})
    return _sealed(reply, *counters)


def _confirmation(catalogue: Catalogue, kind: type[seat_messages.SeatMessage]) -> Schema:
    schema = catalogue.published(kind) | {"description": _CONFIRMATIONS[kind]}
    return _reply(
        extended(schema, cancelled={"const": kind is seat_messages.BetCancelled}), "client_seq"
    )


def _slip(description: str, *, cancelled: bool) -> Schema:
    bets = array(ref("BetView"))
    slip = record(description, cancelled={"const": cancelled}, client=_STRING, coup=_INTEGER)
    return _reply(extended(slip, bets=bets), "client_seq")


def _receipt(catalogue: Catalogue, kind: str) -> Schema:
    receipt = catalogue.published(Receipt)
    fields = receipt["properties"] | {"kind": {"const": kind}, "available": _INTEGER}
    fields["receipt"] = fields.pop("number")
    return _reply(record(receipt["description"], **fields))


def _replies(catalogue: Catalogue, events: Payloads, numbered: Payloads) -> Payloads:
    catalogue.parts["Refusal"] = catalogue.published(Refusal)
    catalogue.parts["Preview"] = catalogue.published(Preview)
    catalogue.parts["PastCoup"] = catalogue.published(PastCoup)
    catalogue.parts["PeriodView"] = catalogue.published(PeriodView)
    done = record("The command was carried out.")
    others = (
        "client_seq",
        "messages",
        "coups",
        "period",
        "preview",
        "receipt",
        "seats",
        "records",
        "hash",
        "lines",
        "jpeg",
        "ticket",
        "staff_number",
        "versions",
    )
    done["not"] = {"anyOf": [{"required": [field]} for field in others]}
    refused = record(
        "The command was refused. `busy` and `rate-limited` decide nothing: send it again.",
        type={"const": "reply"},
        id={"anyOf": [ref("id"), described("null", "No id could be read.")]},
        ok={"const": False},
        error=ref("Refusal"),
    )
    snapshot = record(
        "The table now, and the caller's open bets. A wallet gets every terminal's.",
        status=ref("status"),
        state=ref("state"),
        board=ref("board"),
        bets=array(catalogue.published(OpenBet)),
        available={"anyOf": [_INTEGER, described("null", "The table knows of no credit.")]},
    )
    catch_up = record(
        f"What was missed, in order, {CATCH_UP_MAX} at most. While there is `more`, ask again.",
        events=array(one_of(events)),
        messages=array(one_of(numbered)),
        more={"type": "boolean"},
    )
    recall = record(
        "This shoe's finished coups and the last few before it, newest first.",
        coups=array(ref("PastCoup")),
    )
    recall["not"] = {"required": ["transfers"]}
    preview = record(
        "What those cards would lead to, or the `objection` with which they would be refused.",
        preview=ref("Preview"),
        objection={"anyOf": [ref("Refusal"), {"type": "null"}]},
    )
    period = record(
        "The period of play, and any `objection` to closing the table now, or to opening it.",
        period=ref("PeriodView"),
        objection={"anyOf": [ref("Refusal"), {"type": "null"}]},
    )
    return {
        "reply.done": _reply(done),
        "reply.refused": _sealed(refused),
        "reply.snapshot": _reply(snapshot, "seq", "client_seq"),
        "reply.catch_up": _reply(catch_up),
        "reply.recall": _reply(recall),
        "reply.preview": _reply(preview),
        "reply.buy_in": _receipt(catalogue, "buy-in"),
        "reply.cash_out": _receipt(catalogue, "cash-out"),
        "reply.accounts": _reply(catalogue.published(Accounts)),
        "reply.period": _reply(period),
        "reply.statement": _reply(catalogue.published(Statement)),
        "reply.history": _reply(_history(catalogue)),
        "reply.anchor": _reply(catalogue.published(AnchorView)),
        "reply.timeline": _reply(catalogue.published(TimelineView)),
        "reply.add_staff": _reply(record("The member was added.", staff_number=_INTEGER)),
        "reply.staff_status": _reply(catalogue.published(StaffStatus)),
        "reply.staff_versions": _reply(catalogue.published(StaffVersions)),
        "reply.picture": _reply(catalogue.published(PicturePart)),
    }


def _history(catalogue: Catalogue) -> Schema:
    for name, kind in RECORDS.items():
        catalogue.parts[kind.__name__] = extended(catalogue.published(kind), type={"const": name})
    page = catalogue.published(HistoryPage)
    page["properties"]["records"] = array(one_of(kind.__name__ for kind in RECORDS.values()))
    return page
