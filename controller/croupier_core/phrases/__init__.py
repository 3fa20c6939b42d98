"""Every message for people: a code and arguments, from which any language can word it.

A wording's key is its kind, its code and, where one code has several wordings, its case.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from croupier_core.hold_kinds import KINDS
from croupier_core.phrases.alarms import ALARMS
from croupier_core.phrases.alerts import ALERTS
from croupier_core.phrases.faults import FAULTS
from croupier_core.phrases.prompts import CALLS, PROMPTS
from croupier_core.phrases.refusals import REFUSALS

Args = Mapping[str, str | int]
Kind = Literal["prompt", "call", "hold", "alert", "fault", "refusal", "alarm"]

_WORDINGS: Mapping[Kind, Mapping[str, str]] = {
    "prompt": PROMPTS,
    "call": CALLS,
    "hold": {code: kind.text for code, kind in KINDS.items()},
    "alert": ALERTS,
    "fault": FAULTS,
    "refusal": REFUSALS,
    "alarm": ALARMS,
}
ENGLISH = {f"{kind}/{key}": text for kind, all_ in _WORDINGS.items() for key, text in all_.items()}
# An argument of one of these names is the code of another message, which shares the rest.
_NESTED = ("hold", "fault")


@dataclass(frozen=True)
class Phrase:
    """`args.case`, where there is one, tells apart the wordings of one `code`."""

    code: str
    args: Args = field(default_factory=dict)

    def english(self, kind: Kind, **titles: str) -> str:
        """`titles` stand in for arguments that are not shown as they are sent."""
        args = {**self.args, **titles}
        for name in _NESTED:
            if name in args:
                args[name] = ENGLISH[f"{name}/{args[name]}"].format_map(args)
        key = f"{self.code}/{args['case']}" if "case" in args else self.code
        return _WORDINGS[kind][key].format_map(args)


def phrase(key: str, /, **args: str | int) -> Phrase:
    """`key` is a code, or a code and a case as `not-now/held`."""
    code, _, case = key.partition("/")
    return Phrase(code, {"case": case, **args} if case else args)
