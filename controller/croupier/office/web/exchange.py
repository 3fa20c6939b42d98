"""Reads a page's query, and gives it an answer. A bad query is refused with its cause."""

import re
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from datetime import date, datetime
from typing import TypeVar
from zoneinfo import ZoneInfo

from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from croupier.messages import body
from croupier.office.days import read_date, spelled
from croupier.staff import Member
from croupier.web.json_bodies import refusal
from croupier_core.deciding import Refused

SIGNED_IN: ContextVar[Member] = ContextVar("signed_in")  # set for each request that is admitted
YEARS = range(2000, 9000)
_Choice = TypeVar("_Choice", bound=str)
_Reply = TypeVar("_Reply")


def answer(**fields: object) -> web.Response:
    return web.Response(text=body(fields), content_type="application/json")


def understood(shape: TypeAdapter[_Reply], reply: object) -> _Reply:
    """A table may run another version, or be no controller at all."""
    try:
        return shape.validate_python(reply)
    except ValidationError:
        raise refusal(web.HTTPBadGateway, Refused("busy/not-understood")) from None


def bad_request(key: str, **args: str | int) -> web.HTTPError:
    return refusal(web.HTTPBadRequest, Refused(key, **args))


def not_found(key: str, **args: str | int) -> web.HTTPError:
    return refusal(web.HTTPNotFound, Refused(key, **args))


class Query:
    """A parameter that is empty counts as absent, as a form sends its empty fields."""

    def __init__(self, request: web.Request, *known: str) -> None:
        self._given = request.query
        for name in self._given:  # a misspelt filter would otherwise find too much
            if name not in known or len(self._given.getall(name)) > 1:
                raise bad_request("invalid/parameter", field=name, names=", ".join(known))

    def text(self, name: str) -> str | None:
        return self._given.get(name, "").strip() or None

    def choice(self, name: str, choices: Sequence[_Choice]) -> _Choice | None:
        if (text := self.text(name)) is None:
            return None
        if text.lower() not in choices:
            raise bad_request("invalid/choice", field=name, names=", ".join(choices))
        return next(choice for choice in choices if choice == text.lower())

    def number(self, name: str) -> int | None:
        if (text := self.text(name)) is None:
            return None
        if not re.fullmatch(r"[0-9]{1,15}", text):
            raise bad_request("invalid/number", field=name)
        return int(text)

    def day(self, name: str) -> date | None:
        if (text := self.text(name)) is None:
            return None
        try:
            return read_date(text)
        except ValueError:
            raise bad_request("invalid/date", field=name) from None

    def time(self, name: str, zone: ZoneInfo) -> str | None:
        """In that zone, unless it has an offset. It is given as the archive spells it."""
        if (text := self.text(name)) is None:
            return None
        with suppress(ValueError):
            if (when := datetime.fromisoformat(text)).year in YEARS:
                return spelled(when if when.tzinfo else when.replace(tzinfo=zone))
        raise bad_request("invalid/time", field=name)
