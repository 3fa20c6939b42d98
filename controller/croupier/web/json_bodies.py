"""Reads the JSON that a page sends, and refuses in JSON."""

import json
from typing import Any

from aiohttp import web

from croupier.messages import Refusal, body
from croupier_core.deciding import Refused


def refusal(kind: type[web.HTTPError], refused: Refused) -> web.HTTPError:
    return kind(text=body({"error": Refusal.of(refused)}), content_type="application/json")


async def read_fields(request: web.Request, **kinds: tuple[type, ...]) -> list[Any]:
    """Insists on JSON, which no form on another site can send."""
    try:
        fields = json.loads(await request.read())
        sound = all(type(fields[name]) in kind for name, kind in kinds.items())
    except (ValueError, LookupError, TypeError, RecursionError):
        sound = False
    if request.content_type != "application/json" or not sound:
        raise refusal(web.HTTPBadRequest, Refused("malformed/fields", names=", ".join(kinds)))
    return [fields[name] for name in kinds]
