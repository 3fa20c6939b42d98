"""The house's look. It is no rule of play, so the journal knows nothing of it."""

import re
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, Field, PlainValidator, ValidationInfo

from croupier.settings.logo import Logo
from croupier.settings.values import Section, beside_the_file

NAME_LENGTH_MAX = 80


def check_house_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= NAME_LENGTH_MAX:
        raise ValueError(f"must have 1 to {NAME_LENGTH_MAX} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in name):
        raise ValueError("must be one line of text, with no control characters.")
    return name


def check_colour(colour: Any) -> str:
    """Gives `#rrggbb`, which can carry nothing else into a page's style."""
    found = isinstance(colour, str) and re.fullmatch(
        "#?((?:[0-9a-f]{3}){1,2})", colour.strip().lower()
    )
    if not found:
        raise ValueError(
            f'cannot be {repr(colour)[:60]}. Write a colour in hexadecimal, as "#1a2b5c" or "#fc0".'
        )
    digits = found[1]
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def _logo(value: Any, info: ValidationInfo) -> Logo:
    return Logo.read(beside_the_file(value, info))


Colour = Annotated[str, PlainValidator(check_colour, json_schema_input_type=str)]


class ColoursSection(Section):
    background: Colour | None = None
    felt: Colour | None = None
    accent: Colour | None = None

    @property
    def chosen(self) -> dict[str, str]:
        return {key: colour for key, colour in self if colour}


class HouseSection(Section):
    name: Annotated[str, AfterValidator(check_house_name)] | None = None
    logo: Annotated[Logo, PlainValidator(_logo, json_schema_input_type=str)] | None = None
    colours: ColoursSection = Field(
        ColoursSection(), validation_alias=AliasChoices("colours", "colors")
    )
