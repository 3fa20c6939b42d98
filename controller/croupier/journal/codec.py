"""The core's frozen dataclasses as JSON, each tagged with its name under `$`.

Every field is written, so that a default may change without changing what a journal means.
Pydantic's core reads them, by a schema of our own: many events and reports have the same fields
and no field for a tag, and a plain value is taken as it was stored, whatever its annotation.
"""

import json
from collections.abc import Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic_core import SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from croupier.journal.names import CLASSES, NAMES
from croupier_core.cards import Card
from croupier_core.events import Event
from croupier_core.state import Table

_EVENTS = tuple[Event, ...]
_BLANKS = {
    kind: {"$": name} | dict.fromkeys(field.name for field in fields(kind))
    for kind, name in NAMES.items()
}


def _plain(value: Any) -> Any:
    """It runs for every card just before the commit, so it calls no other Python."""
    if type(value) is Fraction:
        return str(value)
    blank, own = _BLANKS[type(value)], getattr(value, "__dict__", {})
    if len(own) + 1 == len(plain := blank | own) == len(blank):
        return plain
    # It has slots, or has cached something beside its fields.
    return blank | {name: getattr(value, name) for name in value.__dataclass_fields__}


encode = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False).encode


def decode(kind: Any, data: Any) -> Any:
    """Parsed JSON as a value of that type. Tags are read only where the type leaves a choice."""
    return _validator(kind).validate_python(data)


def decode_events(text: str) -> tuple[Event, ...]:
    events: tuple[Event, ...] = _parse(_EVENTS, text)
    return events


def decode_table(text: str) -> Table:
    table: Table = _parse(Table, text)
    return table


def _parse(kind: Any, text: str) -> Any:
    try:
        return _validator(kind).validate_json(text)
    except ValidationError:  # its parser refuses half a surrogate pair, which a file name may hold
        return decode(kind, json.loads(text))


@cache
def _validator(kind: Any) -> SchemaValidator:
    return SchemaValidator(_schema(kind), {"hide_input_in_errors": True})


@cache
def _schema(kind: Any) -> schema.CoreSchema:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is tuple:
        return schema.tuple_schema([_schema(parts[0])], variadic_item_index=0)
    if origin is Mapping:
        return schema.dict_schema(*map(_schema, parts))
    if origin in (Union, UnionType):
        kinds = [part for part in parts if part is not NoneType]
        if len(kinds) == 1:
            return schema.nullable_schema(_schema(kinds[0]))
        if any(map(is_dataclass, kinds)):
            return schema.nullable_schema(_tagged(kinds))
    if kind is Event:
        return _tagged([each for each in CLASSES.values() if issubclass(each, Event)])
    if kind in (Card, Fraction):
        return schema.no_info_plain_validator_function(cache(kind))
    return _dataclass(kind) if is_dataclass(kind) else schema.any_schema()


def _tagged(kinds: list[Any]) -> schema.CoreSchema:
    return schema.tagged_union_schema({NAMES[kind]: _schema(kind) for kind in kinds}, "$")


def _dataclass(kind: Any) -> schema.CoreSchema:
    hints = get_type_hints(kind)
    own = [_field(field, _schema(hints[field.name])) for field in fields(kind)]
    untagged = schema.with_default_schema(schema.any_schema(), default=None)
    tag = schema.dataclass_field("$", untagged, init_only=True)
    return schema.dataclass_schema(
        kind,
        schema.dataclass_args_schema(kind.__name__, [tag, *own], extra_behavior="forbid"),
        [field["name"] for field in own],
        post_init=hasattr(kind, "__post_init__"),
        slots="__slots__" in vars(kind),
    )


def _field(field: Field[Any], stored: schema.CoreSchema) -> schema.DataclassField:
    """An earlier release may have lacked one that has a default."""
    if field.default is not MISSING:
        stored = schema.with_default_schema(stored, default=field.default)
    elif field.default_factory is not MISSING:
        stored = schema.with_default_schema(stored, default_factory=field.default_factory)
    return schema.dataclass_field(field.name, stored)
