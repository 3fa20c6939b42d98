"""Reads a file of settings as people save it, and turns each mistake into one line."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from croupier.errors import UserError
from croupier.settings.model import Settings
from croupier.settings.source import TABLE_FILE, read_source
from croupier.wording import closest, one_of

_Model = TypeVar("_Model", bound=BaseModel)
_SPELLINGS = {"colors": "colours"}
_EXPECTED = {
    "int_type": "a whole number, without quotes",
    "float_type": "a number, without quotes",
    "bool_type": "true or false, without quotes",
    "string_type": "text in quotes",
    "model_type": "a section of settings",
    "dict_type": "a section of settings",
}


def load_settings(path: Path) -> Settings:
    return load_file(Settings, path, TABLE_FILE)


def load_file(model: type[_Model], path: Path, wanted: str) -> _Model:
    """`wanted` says what kind of file that is, and how to get one."""
    source = read_source(path, wanted)
    source.check_certain(source.text)
    return _validate(model, source.text, path)


def is_floor_file(path: Path) -> bool:
    """Every table file has `[table]` and `[shoe]`. A floor file has neither, and has `[mqtt]`."""
    sections = _parse(read_source(path).text, path).keys()
    return "mqtt" in sections and not sections & {"table", "shoe"}


def parse_settings(text: str, path: Path) -> Settings:
    """As if `text` were the file at `path`."""
    return _validate(Settings, text, path)


def _validate(model: type[_Model], text: str, path: Path) -> _Model:
    document = _parse(text, path)
    try:
        return model.model_validate(document, context={"folder": path.resolve().parent})
    except ValidationError as invalid:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        line = _line_of(text, first["loc"])
        where = f" (line {line})" if line else ""
        raise UserError(f"{path}: {_explain(model, first)}{where}") from None


def _parse(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UserError(f"{path} is nested too deeply to be settings.") from None
    except ValueError as error:
        at = re.search(r"line (\d+)", str(error))
        lines = text.split("\n")
        cause = str(error).replace("end of document", f"the end, line {len(lines)}")
        hint = _syntax_hint(lines[int(at[1]) - 1 if at else -1])
        if cause.startswith(("Cannot declare", "Cannot overwrite")):
            hint = "That section or key is already above. Merge the two."
        raise UserError(f"{path} is not valid TOML: {cause}. {hint}") from None


def _syntax_hint(line: str) -> str:
    if "\0" in line:
        return "Save the file as UTF-8."
    if "\\" in line:
        return "Write a Windows path in 'single quotes', or with forward slashes."
    if line.lstrip().startswith("```"):
        return "Remove the lines of backticks: they belong to the page that it was copied from."
    if re.search(r"^\s*(;|//)|;\s*$", line) or not re.search(r"[=\[]", line):
        return "Start a comment or a title with #, and end no line with a semicolon."
    if not line.isascii():
        return "Use plain quotes and spaces, not a word processor's."
    return 'Each line is key = value, with text in "quotes".'


def _line_of(text: str, location: tuple[int | str, ...]) -> int | None:
    """The first line that sets the key, or else the nearest section or key that holds it."""
    wanted = [part for part in location if isinstance(part, str)]
    section: list[str] = []
    best, depth = None, 0
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.match(r"\s*(\[*)([\w\-.\"'][\w\-.\"' \t]*)[=\]]", line):
            names = [name.strip("\"' \t") for name in found[2].split(".")]
            section, key = (names, names) if found[1] else (section, section + names)
            shared = min(len(key), len(wanted))
            if shared > depth and key[:shared] == wanted[:shared]:
                best, depth = number, shared
    return best


def _explain(root: type[BaseModel], error: ErrorDetails) -> str:
    where = [part for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    key, kind = ".".join(where), error["type"]
    if kind == "extra_forbidden":
        return f"{key} is not a setting. {_suggest(root, where)}"
    if kind == "missing":
        return f"{key if len(where) > 1 else f'[{key}]'} is missing. Add it."
    if kind == "value_error":
        return f"{key} {error['ctx']['error']}".strip()
    if kind == "literal_error":
        choices = re.findall("'(.+?)'", error["ctx"]["expected"])
        return f"{key} {one_of(error['input'], choices)}"
    if kind == "int_type" and isinstance(error["input"], float):
        return f"{key} must be a whole number, with no decimal point. Money is in minor units."
    if kind in _EXPECTED:
        return f"{key} must be {_EXPECTED[kind]}."
    return f"{key} {error['msg'].split(' ', 1)[1]}."


def _suggest(root: type[BaseModel], where: list[str]) -> str:
    *section, key = where
    model = _section_model(root, section)
    if _SPELLINGS.get(key) in model.model_fields:
        return "It is there under two spellings. Merge the two."
    for home in (*([name] for name in root.model_fields), ["house", "colours"]):
        known = home[0] in root.model_fields and home != ["wagers"]
        if known and _SPELLINGS.get(key, key) in _section_model(root, home).model_fields:
            return f"Did you mean {'.'.join([*home, key])}?"
    if close := closest(key, model.model_fields):
        return f"Did you mean {'.'.join([*section, close])}?"
    return f"The settings here are {', '.join(model.model_fields)}."


def _section_model(root: type[BaseModel], section: list[str]) -> type[BaseModel]:
    """The model of the innermost section that the path leads through."""
    model = root
    for name in section:
        field = model.model_fields.get(_SPELLINGS.get(name, name))
        pending: list[Any] = [field.annotation] if field else []
        while pending:
            kind = pending.pop()
            if isinstance(kind, type) and not get_args(kind) and issubclass(kind, BaseModel):
                model = kind
            pending += get_args(kind)
    return model
