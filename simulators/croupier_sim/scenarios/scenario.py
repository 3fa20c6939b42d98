"""Scenario files: `set` lines that describe the table, and then one verb a line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from croupier_sim.common.errors import Discrepancy, Refusal, TableHeld
from croupier_sim.common.options import Options, did_you_mean, merged
from croupier_sim.games import dealer_of
from croupier_sim.scenarios.verbs import VERBS
from croupier_sim.scenarios.words import Action

SCENARIO_BYTES_MAX = 16_000_000
# Only a comment can hold anything but ASCII, and Latin-1 fits any comment.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_MARK = re.compile("^(\ufeff|ï»¿)")  # the second, if a comment in a code page was added to UTF-8
_SETTABLE: dict[str, type] = {
    **dict.fromkeys(("game", "protocol", "codes", "deal", "betting", "money", "deck"), str),
    **dict.fromkeys(("faces_at_draw", "auto_bet", "timing_checks"), bool),
    **dict.fromkeys(("camera", "printed_cards"), bool),
    **dict.fromkeys(("terminals", "seed"), int),
}
_KINDS = {str: "a word", bool: "yes or no", int: "a whole number"}
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
_ANSWERS_A_HOLD = ("expect hold", "void", "press")


class Step(NamedTuple):
    line: int
    text: str
    action: Action


class Scenario:
    """`options` are those given, over those that the text sets. A mistake names its line."""

    def __init__(self, text: str, name: str = "scenario", **options: Any) -> None:
        self.name = name
        self._lines = [
            (number, words)
            for number, line in enumerate(re.split("\r\n?|\n", text), 1)
            if (words := _MARK.sub("", line).partition("#")[0].lower().split())
        ]
        self.sets: dict[str, Any] = {}
        while self._lines and self._lines[0][1][0] == "set":
            number, words = self._lines.pop(0)
            with self._at(number):
                self._set(words[1:])
        settings = merged(self.sets.get("settings", {}), options.get("settings") or {})
        self.options: dict[str, Any] = self.sets | options | {"settings": settings}

    @classmethod
    def read(cls, path: Path, **options: Any) -> "Scenario":
        try:
            with path.open("rb") as file:
                data = file.read(SCENARIO_BYTES_MAX + 1)
        except OSError as error:
            raise ValueError(f"Cannot read {path}: {error.strerror}. Check the name.") from None
        if len(data) > SCENARIO_BYTES_MAX:
            raise ValueError(f"{path} is over 16 MB, too large for a scenario. Split it.")
        if not data.strip():
            raise ValueError(f"{path} is empty. Write one verb a line, as `deal tie`.")
        # With no sample to guess from, the first encoding that fits is taken.
        found = from_bytes(
            data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        )
        return cls(str(found.best()), str(path), **options)

    def steps(self, options: Options, *, at_a_table: bool = True) -> list[Step]:
        steps = []
        for number, words in self._lines:
            with self._at(number):
                steps.append(Step(number, " ".join(words), read_verb(words, options, at_a_table)))
        return steps

    def play(self, steps: list[Step], stage: Any) -> Iterator[tuple[Step, Any]]:
        """A hold fails the scenario, unless the next line expects it or rules on it."""
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            with self._at(step.line):
                try:
                    value = step.action(stage)
                except TableHeld:
                    if not (following and following.text.startswith(_ANSWERS_A_HOLD)):
                        raise
                    value = None
            yield step, value

    @contextmanager
    def _at(self, line: int) -> Iterator[None]:
        try:
            yield
        except (ValueError, Discrepancy) as error:
            kind = Discrepancy if isinstance(error, Discrepancy) else ValueError
            raise kind(f"{self.name}, line {line}: {error}") from None

    def _set(self, words: list[str]) -> None:
        name, _, text = " ".join(words).replace("=", " ", words[1:2] == ["="]).partition(" ")
        if not (text := text.strip()):
            raise ValueError("Give a name and a value, as `set protocol bee-tek`.")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = _SWITCHES.get(text, text)
        section, dot, key = name.partition(".")
        if dot:
            key = key if section == "wagers" else key.replace("-", "_")
            if key in ("decks", "cut_depth") and type(value) is not int:
                raise ValueError(f"{name} is {_KINDS[int]}, not {text[:30]!r}.")
            self.sets["settings"] = merged(self.sets.get("settings", {}), {section: {key: value}})
            return
        if (option := name.replace("-", "_")) not in _SETTABLE:
            raise ValueError(f"{name[:30]!r} cannot be set. {did_you_mean(option, _SETTABLE)}")
        if type(value) is not _SETTABLE[option]:
            raise ValueError(f"{name} is {_KINDS[_SETTABLE[option]]}, not {text[:30]!r}.")
        self.sets[option] = value
        dealer_of(Options.of(**self.sets).game)


def read_verb(words: list[str], options: Options, at_a_table: bool = True) -> Action:
    if words[0] == "set":
        raise ValueError("`set` lines belong at the top of a scenario file.")
    if words[:2] == ["expect", "refusal"]:
        if not words[3:]:
            raise ValueError("Give the code and then the verb, as `expect refusal not-now void`.")
        return partial(_expect_refusal, words[2], read_verb(words[3:], options, at_a_table))
    for length in (2, 1):
        if verb := VERBS.get(name := " ".join(words[:length])):
            if verb.needs_table and not at_a_table:
                raise ValueError(f"`{name}` needs a controller. Use `croupier sim table`.")
            return verb.read(words[length:], options)
    two_words = any(name.startswith(words[0][:4]) and " " in name for name in VERBS)
    given = " ".join(words[: 1 + two_words])[:30]
    raise ValueError(f"{given!r} is not a verb. {did_you_mean(given, VERBS)}")


def _expect_refusal(code: str, action: Action, stage: Any) -> str:
    try:
        action(stage)
    except Refusal as refusal:
        if refusal.code != code:
            raise
        return code
    raise Discrepancy(f"The table took that, and should have refused it as {code}.")
