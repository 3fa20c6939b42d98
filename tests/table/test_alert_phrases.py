import ast
import re
from pathlib import Path

from croupier_core.doubts import REASONS
from croupier_core.hold_kinds import KINDS

ROOT = Path(__file__).resolve().parents[2]
RAISERS = ("alert", "AlertRaised", "ShoeFault", "ShoeNotice")


def alert_texts(source):
    """Fixed texts given to an alert, in place or by a name that the same file sets."""
    nodes = list(ast.walk(ast.parse(source)))
    named = [(ast.unparse(n.targets[0]), n.value) for n in nodes if isinstance(n, ast.Assign)]
    for call in (node for node in nodes if isinstance(node, ast.Call) and len(node.args) > 1):
        if ast.unparse(call.func).rpartition(".")[2] in RAISERS:
            text = call.args[1]
            for given in [text.body, text.orelse] if isinstance(text, ast.IfExp) else [text]:
                values = [given, *(value for name, value in named if name == ast.unparse(given))]
                yield from (each.value for each in values if isinstance(each, ast.Constant))


def test_every_fixed_sentence_of_an_alert_is_in_the_phrase_book():
    sources = [*ROOT.glob("controller/**/*.py"), *ROOT.glob("drivers/**/*.py")]
    texts = [text for path in sources for text in alert_texts(path.read_text("utf-8"))]
    texts += [*(kind.text for kind in KINDS.values()), *REASONS.values()]
    sentences = {sentence for text in texts for sentence in re.split(r"(?<=\.) ", text)}
    phrases = ROOT.glob("controller/croupier/web/static/shared/phrases/*.js")
    book = "".join(path.read_text("utf-8") for path in phrases)
    assert {"Discard it.", "Check that no card left it.", "Pay or take:"} <= sentences
    assert {sentence for sentence in sentences if f'"{sentence}":' not in book} == set()
