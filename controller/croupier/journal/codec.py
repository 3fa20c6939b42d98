"""The core's frozen dataclasses as JSON, each tagged with its name under `$`.

Pydantic cannot do this for us: many events and reports have the same fields and no tag.
Every field is written, so that a default may change without changing what a journal means.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from croupier.journal.names import CLASSES, NAMES
from croupier_core.cards import Card
from croupier_core.events import Event
from croupier_core.state import Table

Decoder = Callable[[Any], Any]


def encode(value: object) -> str:
    return _ENCODER.encode(value)


def decode(kind: Any, data: Any) -> Any:
    """Parsed JSON as a value of that type. Tags are read only where the type leaves a choice."""
    return _decoder(kind)(data)


def decode_events(text: str) -> tuple[Event, ...]:
    events: tuple[Event, ...] = decode(tuple[Event, ...], json.loads(text))
    return events


def decode_table(text: str) -> Table:
    table: Table = decode(Table, json.loads(text))
    return table


def _plain(value: Any) -> Any:
    if type(value) is Fraction:
        return str(value)
    return {"$": NAMES[type(value)]} | {n: getattr(value, n) for n in value.__dataclass_fields__}


_ENCODER = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False)


@cache
def _decoder(kind: Any) -> Decoder:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is tuple:
        item = _decoder(parts[0])
        return lambda items: tuple(map(item, items))
    if origin is Mapping:
        key, value = map(_decoder, parts)
        return lambda items: {key(k): value(v) for k, v in items.items()}
    if origin in (Union, UnionType):
        kinds = [part for part in parts if part is not NoneType]
        if not any(map(is_dataclass, kinds)) and len(kinds) > 1:
            return lambda value: value
        present = _decoder(kinds[0]) if len(kinds) == 1 else _tagged(kinds)
        return lambda value: None if value is None else present(value)
    if kind is Event:
        return _tagged([each for each in CLASSES.values() if issubclass(each, Event)])
    if kind in (Card, Fraction):
        return cache(kind)
    if is_dataclass(kind):
        return _fields(kind)
    return lambda value: value


def _tagged(kinds: list[Any]) -> Decoder:
    by_tag = {NAMES[kind]: _decoder(kind) for kind in kinds}
    return lambda value: by_tag[value["$"]](value)


def _fields(kind: Any) -> Decoder:
    fields = {name: _decoder(hint) for name, hint in get_type_hints(kind).items()}
    return lambda value: kind(**{k: fields[k](v) for k, v in value.items() if k != "$"})
