"""Verbs as lines of JSON, so that a test in any language can work the simulators."""

import json
from collections.abc import Callable
from typing import Any

from croupier_sim.common.errors import Discrepancy, Refusal, TableHeld
from croupier_sim.network.client import Body

_EXAMPLE = '{"verb": "deal", "args": "tie"}'


def answer(line: str, obey: Callable[[list[str]], Any]) -> Body:
    """The reply to one line, whose words go to `obey`. Nothing that it says ends the session."""
    reply: Body = {"id": None}
    try:
        request = _request(line)
        reply["id"] = request.get("id")
        return reply | {"ok": True, "value": obey(_words(request))}
    except (ValueError, Discrepancy) as error:
        codes = {TableHeld: "held", Refusal: "refused", Discrepancy: "discrepancy"}
        code = codes.get(type(error), "mistake")
        return reply | {"ok": False, "error": {"code": code, "message": str(error)}}


def _request(line: str) -> Body:
    text = line.removeprefix("\ufeff").strip()
    if not text.startswith(("{", "[")):  # a person, typing a scenario's line
        return {"verb": text.partition("#")[0]}
    try:
        request: Any = json.loads(text)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise ValueError(f"That line is not a JSON object. Write it as {_EXAMPLE}.")
    return request


def _words(request: Body) -> list[str]:
    verb, args = request.get("verb"), request.get("args", [])
    if not (isinstance(verb, str) and verb.strip()) or request.keys() - {"id", "verb", "args"}:
        raise ValueError(f"A line has a `verb`, and perhaps `args` and an `id`, as {_EXAMPLE}.")
    given = [verb.replace("_", " "), *(args if isinstance(args, list) else [args])]
    return " ".join(map(str, given)).split()
