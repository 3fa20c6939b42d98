"""The OpenAPI description of what a wallet must serve."""

from typing import Any

from pydantic.json_schema import models_json_schema

from croupier.wallet import dialect
from croupier.wallet.line import ANSWER_SECONDS

_SCHEMAS = "#/components/schemas/"
_ABOUT = f"""What a Croupier table asks of the casino's wallet. Money is in minor units.

Take each `transaction` once, store it in the same commit as the balance, and answer a repeat with \
200. Any answer that is not listed here, or none within {ANSWER_SECONDS} seconds, leaves the \
outcome unknown: the table then rolls a debit back, and sends a credit or a rollback again until \
it is answered."""
_HEADERS = {
    "webhook-id": "The `transaction`, or a random id for `balance`.",
    "webhook-timestamp": "This attempt's time, in seconds since 1970. Refuse one 5 minutes out.",
    "webhook-signature": "`v1,` and the base64 HMAC-SHA256 of `id.timestamp.body`, over the "
    "body's own bytes, as in Standard Webhooks.",
}
_LISTED = ("422", "The wallet will not take it. It goes on the list that the table's staff see.")
_CALLS = {
    "balance": (
        dialect.BalanceRequest,
        "Tells what the seat can bet. It moves nothing.",
        ("402", "Nobody is playing at that seat."),
    ),
    "debit": (
        dialect.DebitRequest,
        "Takes the money for a bet, a whole slip, a bank or a bid.",
        ("402", "The seat lacks the money, or this debit has already been rolled back."),
    ),
    "credit": (
        dialect.CreditRequest,
        "Pays a settlement, a cancelled bet, a transfer or commission. `amount` is 0 for a loss, "
        "and negative for commission or when a correction takes money back.",
        _LISTED,
    ),
    "rollback": (
        dialect.RollbackRequest,
        "Undoes a debit whose bet was never accepted. It may come first: if you have not taken "
        "that debit, move nothing, answer 200, and refuse the debit if it comes.",
        _LISTED,
    ),
}


def document() -> dict[str, Any]:
    models: list[Any] = [*(model for model, _, _ in _CALLS.values()), dialect.Available]
    _, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template=_SCHEMAS + "{model}"
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "A wallet for Croupier", "version": "1", "description": _ABOUT},
        "servers": [{"url": "https://wallet.example/croupier", "description": "`money.url`"}],
        "paths": {f"/{name}": {"post": _operation(name)} for name in _CALLS},
        "components": {"schemas": schemas["$defs"]},
    }


def _operation(name: str) -> dict[str, Any]:
    model, meaning, (status, refusal) = _CALLS[name]
    header = {"in": "header", "required": True, "schema": {"type": "string"}}
    return {
        "operationId": name,
        "description": meaning,
        "parameters": [{"name": n, "description": text, **header} for n, text in _HEADERS.items()],
        "requestBody": {"required": True, "content": _json(model)},
        "responses": {
            "200": {"description": "Done, now or before.", "content": _json(dialect.Available)},
            status: {"description": f"{refusal} The body may have `available`."},
        },
    }


def _json(model: type) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _SCHEMAS + model.__name__}}}
