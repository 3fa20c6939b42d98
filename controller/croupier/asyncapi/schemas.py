"""JSON Schemas of the messages. They allow fields that they do not name, as consumers must."""

import inspect
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from croupier_core.cards import RANKS, SUITS, Card

Schema = dict[str, Any]
SCHEMAS = "#/components/schemas/"
CARD = {
    "type": "string",
    "description": "Rank then suit.",
    "pattern": f"^[{RANKS}][{SUITS}]$",
}
TYPED_CARD = {
    "type": "string",
    "description": "Rank then suit, as `TH`. `10h` and any letter case are also taken.",
    "pattern": rf"^\s*(10|[{RANKS}atjqk])[{SUITS}{SUITS.lower()}]\s*$",
}


def ref(name: str) -> Schema:
    return {"$ref": SCHEMAS + name}


def one_of(names: Iterable[str]) -> Schema:
    return {"oneOf": [ref(name) for name in names]}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def described(kind: str, description: str) -> Schema:
    return {"type": kind, "description": description}


def record(description: str, /, **fields: Schema) -> Schema:
    return extended({"type": "object", "description": description}, **fields)


def extended(schema: Schema, /, **first: Schema) -> Schema:
    """With more fields, all of them required."""
    return schema | {
        "properties": first | schema.get("properties", {}),
        "required": list(dict.fromkeys([*first, *schema.get("required", ())])),
    }


def docstring(kind: type) -> str:
    """Empty if the class has only the signature that `dataclass` gives it."""
    text = inspect.cleandoc(kind.__doc__ or "")
    return "" if text.startswith(f"{kind.__name__}(") else text


class Catalogue:
    """Makes the schemas of dataclasses, and collects those of their parts."""

    def __init__(self) -> None:
        self.parts: dict[str, Schema] = {}

    def published(self, kind: type) -> Schema:
        return self._schema(kind, "serialization")

    def accepted(self, kind: type) -> Schema:
        return self._schema(kind, "validation")

    def _schema(self, kind: type, mode: Literal["validation", "serialization"]) -> Schema:
        # A part may go both ways, and a card may be typed more freely than it is published.
        prefix = "Typed" if mode == "validation" else ""
        schema = TypeAdapter(kind).json_schema(
            ref_template=SCHEMAS + prefix + "{model}", schema_generator=_Generator, mode=mode
        )
        for name, part in schema.pop("$defs", {}).items():
            if self.parts.setdefault(prefix + name, part) != part:
                raise ValueError(f"Two parts of messages are named {name}. Rename one.")
        return schema


class _Generator(GenerateJsonSchema):
    def dataclass_schema(self, schema: core_schema.DataclassSchema) -> Schema:
        made = super().dataclass_schema(schema)
        made.pop("title", None)
        if text := docstring(schema["cls"]):
            made["description"] = text
        if self.mode == "serialization":  # a field with a default is published like any other
            made["required"] = list(made["properties"])
        return made

    def function_after_schema(self, schema: core_schema.AfterValidatorFunctionSchema) -> Schema:
        if schema["function"]["function"] is Card:
            return dict(CARD if self.mode == "serialization" else TYPED_CARD)
        return super().function_after_schema(schema)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Schema, parent_key: str | None = None) -> Schema:
        return value
