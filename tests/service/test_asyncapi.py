"""The AsyncAPI document and the integrator's page say what the controller does."""

import copy
import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

from croupier.asyncapi import document
from croupier.journal.evidence import EvidenceStore
from croupier.table.orders import COMMANDS, read_order
from croupier.table.photographer import Photographer
from croupier_core.deciding import Refused
from croupier_core.phrases.refusals import REFUSALS
from croupier_sim import SimTable
from croupier_sim.network.client import Message
from tests.audit.helpers import croupier
from tests.conformance import conformance
from tests.office.helpers import look_up
from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL
from tests.table.french import French
from tests.table.management import sets, signs
from tests.tabletop import SEATS, WEB_CONSOLE

ROOT = Path(__file__).resolve().parents[2]
DOCUMENT = document()
SCHEMAS = DOCUMENT["components"]["schemas"]


def published_validator(name):
    return Draft7Validator({**SCHEMAS[name], "components": {"schemas": SCHEMAS}})


def test_the_shipped_document_is_up_to_date():
    printed = croupier("asyncapi").out
    up_to_date = json.loads(printed) == json.loads((ROOT / "docs/asyncapi.json").read_bytes())
    assert up_to_date, "Run: .venv/bin/croupier asyncapi > docs/asyncapi.json"


def test_every_schema_is_well_formed():
    for schema in SCHEMAS.values():
        Draft7Validator.check_schema(schema)


def punto_banco(tabletop):
    table = tabletop(betting="terminals", commission_timing="deferred")
    table.burns("2S 3S 4S")
    table.does("open_betting")
    table.does("extend_betting")
    coup = table.state["coup"]
    table.bets("banker", 1000)
    table.command("cancel_bet", "seat-1", coup=coup, bet=table.bets("tie", 100)["id"])
    table.bets("tie", -1)
    table.raw_command("seat-1", b"{")
    table.command("snapshot", "cashier")
    table.deals(BANKER_NATURAL)
    table.command("commission_due", "seat-1")
    table.command("recall", "seat-1")
    table.command("preview", coup=coup, revision=1, hands={"player": ["9S"], "banker": []})
    table.unplug()
    table.plug()
    table.does("cut_card")
    table.draws("9S 3D")
    table.does("call_supervisor")
    table.rules("void")
    table.abandons_coup()
    table.does("new_shoe")
    return table


def with_a_camera(tabletop):
    table = tabletop(camera=True)
    table.burns("AS 3S")
    table.draws(PLAYER_NATURAL)
    table.camera_sees(player="9S KH", banker="3D 5C")
    table.presses_result()
    assert table.hold
    table.command("preview", coup=1, hands={"player": ["9S", "KH"], "banker": ["3D", "5C"]})
    return table


def chemin_de_fer(tabletop):
    table = French(tabletop("bee-tek", game="chemin-de-fer", betting="terminals", seats=SEATS))
    table.does("new_shoe", join=True)
    table.says("post_bank", "seat-1", amount=5000)
    table.stakes(("seat-2", "player", 1000))
    table.plays(PLAYER_NATURAL, "natural")
    return table


def banque(tabletop):
    table = French(tabletop("bee-tek", game="banque", betting="terminals", seats=SEATS))
    table.does("new_shoe", join=True)
    table.says("post_bank", "seat-1", amount=5000)
    table.does("award_bank")
    table.stakes(("seat-2", "a-cheval", 1000))
    table.plays("9S 8D 2H KH KC 3C", "natural natural")
    table.does("confirm")
    assert table.board["results"]
    return table


def rewound(tabletop):
    table = tabletop(betting="terminals")
    table.does("open_betting")
    table.bets("banker", 1000)
    with table.losing_its_log():
        table.deals(BANKER_NATURAL)
    return table


def with_seat_credit(tabletop):
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(5000)
    table.does("open_betting")
    placed = table.slip(player=1000, tie=100)
    table.command("cancel_bets", "seat-1", coup=1, bets=[placed["bets"][1]["id"]])
    table.deals(PLAYER_NATURAL)
    table.command("statement", "seat-1")
    table.command("cash_out", seat="seat-1")
    table.command("lock_seat", seat="seat-1")
    table.command("void", coup=1, revision=1, **table.signature())
    assert table.command("accounts")["items"]
    return table


def with_a_bank_from_credit(tabletop):
    table = French(tabletop("lines", game="chemin-de-fer", betting="terminals", money="cashier"))
    table.buys_in(5000, "seat-1", "seat-2")
    table.says("post_bank", "seat-1", amount=5000)
    table.stakes(("seat-2", "player", 1000))
    table.plays(PLAYER_NATURAL, "natural")
    return table


def with_an_office(tabletop):
    table = tabletop(camera=True)
    table.burns("AS 3S")
    store = EvidenceStore(table.settings.journal_path, bytes_max=1000)
    table.loop.photographer = Photographer(store, lambda: b"felt")
    store.start()
    table.draws("9S")
    table.does("call_supervisor")
    store.stop()
    (picture,) = look_up(table, "timeline", coup=1)["pictures"]
    for kind in ("history", "anchor", "timeline", "picture"):
        table.heard.append(
            ("client/office", look_up(table, kind, coup=1, **picture | {"at": None}))
        )
    return table


def with_changes_of_staff(tabletop):
    table = tabletop()
    table.command("add_staff", WEB_CONSOLE, name="Ann", new_pin="1357", **table.signature())
    table.heard += [("client/office", look_up(table, f"staff_{k}")) for k in ("status", "versions")]
    return table


def managed(tabletop):
    table = tabletop()
    sets(table, banker=(500, 900))
    signs(table, "close_table", chips=100, drop=0)
    signs(table, "open_table")
    signs(table, "chip_fill", amount=50)
    table.command("period")
    table.heard.append(("client/office", look_up(table, "history")))
    return table


def test_play_makes_every_message_and_each_fits_one_schema_alone(tabletop):
    samples = {}
    more = (with_seat_credit, with_a_bank_from_credit, with_an_office, with_changes_of_staff)
    for play in (punto_banco, with_a_camera, chemin_de_fer, banque, rewound, managed, *more):
        table = play(tabletop)
        if "confirm" in table.offers:
            table.does("confirm")
        for client in ("seat-1", "cashier"):
            table.command("catch_up", client, since=0, client_since=0)
        for topic, body in table.heard:
            samples[conformance().check(topic, body)] = topic.partition("/")[0], body

    channels = conformance().channels
    assert set(samples) == {n for topic in channels if topic != "command" for n in channels[topic]}
    for name, (topic, body) in samples.items():
        newer = body | {"added_later": 1}
        assert [n for n in channels[topic] if published_validator(n).is_valid(newer)] == [name]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda state: state.update(secret="9S"),
        lambda state: state["prompt"].update(secret="9S"),
        lambda state: state.pop("journal"),
        lambda state: state.update(phase="lunch"),
        lambda state: state["hands"]["player"].update(cards=["10h"]),
    ],
)
def test_the_check_can_fail_even_inside_a_reply(tabletop, spoil):
    reply = copy.deepcopy(tabletop().command("snapshot"))
    conformance().check("client/console", reply)
    spoil(reply["state"])
    with pytest.raises(AssertionError, match="not as the AsyncAPI document has it"):
        conformance().check("client/console", reply)


def test_every_simulated_table_is_checked():
    with pytest.raises(AssertionError, match="AsyncAPI"):
        [observe(Message("heartbeat", {"seq": "one"})) for observe in SimTable.observers]


def example(schema):
    if "$ref" in schema:
        return example(SCHEMAS[schema["$ref"].rpartition("/")[2]])
    if "anyOf" in schema:
        return example(schema["anyOf"][0])
    if "const" in schema or "enum" in schema:
        return schema.get("const") or schema["enum"][0]
    if "properties" in schema:
        return {name: example(field) for name, field in schema["properties"].items()}
    if schema["type"] == "object":
        return {"player": example(schema["additionalProperties"])}
    if schema["type"] == "array":
        return [example(schema["items"])]
    return {"string": "10h", "integer": 1, "boolean": True}[schema["type"]]


@pytest.mark.parametrize("kind", COMMANDS)
def test_the_controller_reads_a_command_as_its_schema_does(kind):
    def is_read(fields):
        order = read_order("console", ("dealer",), json.dumps(fields).encode())
        return not isinstance(order.command, Refused)

    whole = example(SCHEMAS[f"command.{kind}"])
    assert conformance().check("command/console", whole) == f"command.{kind}"
    assert is_read(whole)
    for field in whole.keys() - {"pin", "new_pin"}:  # a PIN is asked for later
        without = {name: value for name, value in whole.items() if name != field}
        for changed in (without, whole | {field: 1.5}):
            assert is_read(changed) == published_validator(f"command.{kind}").is_valid(changed)


def rows(heading):
    """The cells of the table under a heading of the integrator's page."""
    section = (ROOT / "docs/mqtt.md").read_text().split(f"## {heading}\n")[1].split("\n#")[0]
    return [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]


def test_the_page_lists_every_refusal_code():
    codes = {key.partition("/")[0] for key in REFUSALS} - {"signed-out"}  # HTTP only
    assert {row[0].strip(" `") for row in rows("Refusals")} == codes


def test_the_page_lists_every_command_with_its_fields_and_roles():
    signed = {"id", "type", "staff", "pin", "reason"}
    in_source = {
        name.removeprefix("command."): (
            SCHEMAS[name]["properties"].keys() - signed,
            {
                "supervisor" if role == "dealer" and "pin" in SCHEMAS[name]["properties"] else role
                for role in message["x-roles"]
            },
        )
        for name, message in DOCUMENT["components"]["messages"].items()
        if "x-roles" in message
    }
    on_page = {
        kind.strip(" `"): (set(re.findall(r"`(\w+)`", fields)), set(re.findall(r"\w+", roles)))
        for kind, fields, roles, _ in rows("Commands")
    }
    assert on_page == in_source
