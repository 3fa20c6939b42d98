"""Gives the pages a house's name, colours and logo."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from aiohttp import web
from pydantic import TypeAdapter

from croupier.messages import House
from croupier.settings.house import ColoursSection, HouseSection, check_colour, check_house_name
from croupier.settings.logo import Logo

# An SVG that is opened by itself is a document. This one may run nothing and fetch nothing.
LOGO_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_HOUSE = TypeAdapter(House)


@dataclass(frozen=True)
class Look:
    name: str | None = None
    logo: Logo | None = None
    colours: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, house: HouseSection) -> Self:
        return cls(house.name, house.logo, house.colours.chosen)

    @classmethod
    def heard(cls, fields: Mapping[str, Any]) -> Self:
        """A `house` message is held to the rules of a table file, or raises ValueError."""
        house = _HOUSE.validate_python(fields)
        known = (key for key in ColoursSection.model_fields if key in house.colours)
        return cls(
            check_house_name(house.name) if house.name else None,
            Logo.from_data_url(house.logo) if house.logo else None,
            {key: check_colour(house.colours[key]) for key in known},
        )

    @cached_property
    def logo_version(self) -> int | None:
        return zlib.crc32(self.logo.content) if self.logo else None


def routes(path: str, look_for: Callable[[web.Request], Look]) -> list[web.RouteDef]:
    async def describe(request: web.Request) -> web.Response:
        look = look_for(request)
        logo = look.logo and f"{request.rel_url.raw_path}/logo?v={look.logo_version}"
        return web.json_response({"name": look.name, "logo": logo, "colours": look.colours})

    async def logo(request: web.Request) -> web.Response:
        if (logo := look_for(request).logo) is None:
            raise web.HTTPNotFound(text="This table has no logo. Set house.logo.")
        headers = {"Content-Security-Policy": LOGO_POLICY}
        return web.Response(body=logo.content, content_type=logo.media_type, headers=headers)

    return [web.get(path, describe), web.get(f"{path}/logo", logo)]
