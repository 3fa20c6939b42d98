"""A command is one class. The parser, the roles, the offers and the schema follow from it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

import croupier_core
from croupier.table.orders import COMMANDS
from croupier_core.commands import Command, declared_in
from croupier_core.deciding import TABLE_COMMANDS
from croupier_core.deciding.declaring import TableCommand

TOY = '''

@dataclass(frozen=True)
class Introduce(TableCommand):
    """Names the first dealer of a shoe."""

    type = "introduce"
    roles = ("dealer", "office")
    shoe: Filled[int]
    name: str

    def carry_out(self, draft, _):
        require(draft.table.dealer is None, "not-now/already-so")
        draft.emit(DealerChanged(self.name))

    @classmethod
    def candidates(cls, table):
        yield cls(table.shoe.number, "anyone")
'''
TRY_IT = """
import json
from croupier.asyncapi import document
from croupier.table.orders import read_order
from croupier_core.deciding import Refused, decide
from croupier_core.inputs import Request
from croupier_core.public.offers import offers
from croupier_core.state import Table

def send(role, **fields):
    payload = json.dumps({"id": "1", "type": "introduce", **fields}).encode()
    command = read_order("console", (role,), payload).command
    if isinstance(command, Refused):
        return command
    try:
        return decide(Table(), Request("console", role, "1", command))[-1][1]
    except Refused as refused:
        return refused

after = send("dealer", shoe=0, name="Ana")
print(json.dumps({
    "dealer": after.dealer,
    "refusals": [send("dealer", shoe=0).code, send("terminal", shoe=0, name="Ana").code],
    "offers": [offers(Table()), offers(after)],
    "components": document()["components"],
}))
"""


def test_one_declaration_is_parsed_carried_out_offered_and_described(tmp_path):
    core = shutil.copytree(Path(croupier_core.__file__).parent, tmp_path / "croupier_core")
    with (core / "deciding/dealer.py").open("a") as module:
        module.write(TOY)
    seen = json.loads(subprocess.check_output([sys.executable, "-c", TRY_IT], cwd=tmp_path))

    assert (seen["dealer"], seen["refusals"]) == ("Ana", ["invalid", "forbidden"])
    before, after = seen["offers"]
    assert before == [*after, {"type": "introduce", "shoe": 0}]
    message, schemas = (
        seen["components"]["messages"]["command.introduce"],
        seen["components"]["schemas"],
    )
    assert message["description"] == "Names the first dealer of a shoe."
    assert message["x-roles"] == ["dealer", "office"]
    assert schemas["command.introduce"]["required"] == ["id", "type", "shoe", "name"]
    assert {"type": "integer"} in schemas["Offer"]["properties"]["shoe"]["anyOf"]


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def test_no_command_is_left_out_or_lacks_its_help_or_its_handler():
    ours = {kind for kind in descendants(Command) if kind.__module__.startswith("croupier")}
    assert {kind for kind in ours if "type" in vars(kind)} == set(COMMANDS.values())
    assert [name for name, kind in COMMANDS.items() if not kind.__doc__.strip().endswith(".")] == []
    assert TableCommand.carry_out not in {kind.carry_out for kind in TABLE_COMMANDS.values()}


def test_two_commands_cannot_share_a_type():
    module = ModuleType("toys")
    module.First, module.Second = (type(name, (Command,), {"type": "toy"}) for name in "AB")
    with pytest.raises(TypeError, match="toy"):
        declared_in(Command, module)


def test_offers_keep_their_order():
    offered = [kind for kind in TABLE_COMMANDS.values() if kind.rank < TableCommand.rank]
    assert [kind.type for kind in sorted(offered, key=lambda kind: kind.rank)] == [
        "confirm", "reveal", "close_betting", "extend_betting",
        "choose", "place_bet", "take_back_bank", "post_bank", "award_bank", "decline_bank",
        "keep_bank", "pass_bank",
        "open_betting", "new_shoe",
        "enter_card", "undo_card", "enter_result", "undo_result",
        "pause", "cut_card", "call_supervisor",
        "resume", "rebuild", "rescan", "dispose_card", "void",
        "deal_by_hand", "play_without_camera",
    ]  # fmt: skip
