"""What a simulated table is made of, and the table file that describes it to the controller."""

import json
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

DEALER, WALLET = "dealer", "cashier"
PROTOCOLS = ("angel-eye", "bee-tek", "bee-tek-star", "lines", "manual", "results")
BROKERS = ("embedded", "standalone", "mosquitto")

Settings = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Options:
    """docs/testing.md describes each one."""

    table_id: str = "sim"
    game: str = "punto-banco"
    protocol: str = "angel-eye"
    faces_at_draw: bool = False
    codes: str = "three-digit"
    deal: str = "face-up"
    betting: str = "chips"
    terminals: int = 2
    auto_bet: bool = False
    camera: bool = False
    fps: float = 10
    line: str = "socket"
    paced: bool = False
    seed: int = 0
    speed: float | None = None
    broker: str = field(default="embedded", repr=False)
    passwords: Mapping[str, str] = field(default_factory=dict, repr=False)
    relay: bool = True
    settings: Settings = field(default_factory=dict)
    folder: Path | None = None
    running: bool = True
    timeout: float = 30

    def __post_init__(self) -> None:
        check_choice("protocol", self.protocol, PROTOCOLS)
        check_choice("line", self.line, ("socket", "pty"))
        if "://" not in self.broker:
            check_choice("broker", self.broker, (*BROKERS, "an mqtt:// URL"))
        if self.speed is not None and not (0.001 <= self.speed < math.inf):
            raise ValueError(f"The speed cannot be {self.speed}. Use 0.001 or more; 1 is real.")

    @property
    def has_reader(self) -> bool:
        return self.protocol not in ("manual", "results")

    @property
    def seats(self) -> list[str]:
        return [f"seat-{number}" for number in range(1, self.terminals + 1)]

    def house(self, name: str, default: Any) -> Any:
        """A setting under [table]."""
        return self.settings.get("table", {}).get(name, default)

    def table_file(self, equipment: Settings) -> str:
        table = {
            "id": self.table_id,
            "game": self.game,
            "deal": self.deal,
            "betting": self.betting,
            "simulated": True,
        }
        shoe = {"protocol": self.protocol}
        if self.protocol == "lines":
            shoe["codes"] = self.codes
        clients = {"dealers": [DEALER], "terminals": self.seats, "wallets": [WALLET]}
        own = {"table": table, "shoe": shoe, "clients": clients}
        sections = _merged(_merged(own, equipment), self.settings)
        return "\n".join(
            f"[{name}]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in keys.items())
            for name, keys in sections.items()
        )


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"The {what} cannot be {value[:40]!r}. Use one of {', '.join(choices)}.")


def _merged(under: Settings, over: Settings) -> dict[str, Any]:
    return {name: {**under.get(name, {}), **over.get(name, {})} for name in {**under, **over}}


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False, default=str)
