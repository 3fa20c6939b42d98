"""What a simulated table is made of, and the table file that describes it to the controller."""

import hashlib
import json
import math
import secrets
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from croupier_sim.common.decks import DECKS
from croupier_sim.shoes import SHOES

DEALER, WALLET = "dealer", "cashier"
PROTOCOLS = (*SHOES, "manual", "results")
BROKERS = ("embedded", "standalone", "mosquitto")
TERMINALS_MAX = 1000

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
    money: str | None = None
    terminals: int = 2
    auto_bet: bool = False
    camera: bool = False
    deck: str = "english"
    printed_cards: bool = False
    fps: float = 10
    line: str = "socket"
    line_at: int | Path | None = None
    camera_port: int = 0
    paced: bool = False
    timing_checks: bool = False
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
        check_choice("deck", self.deck, DECKS)
        check_choice("line", self.line, ("socket", "pty"))
        check_choice("deal", self.deal, ("face-up", "squeeze"))
        check_choice("betting", self.betting, ("chips", "terminals"))
        if self.money is not None:
            check_choice("money", self.money, ("cashier", "wallet"))
        if self.money and self.betting == "chips":
            raise ValueError("Only terminals have a source of money. Set betting to terminals.")
        if not 0 <= self.terminals <= TERMINALS_MAX:
            raise ValueError(f"A simulated table has 0 to {TERMINALS_MAX} terminals.")
        if "://" not in self.broker:
            check_choice("broker", self.broker, (*BROKERS, "an mqtt:// URL"))
        if self.speed is not None and not (0.001 <= self.speed < math.inf):
            raise ValueError(f"The speed cannot be {self.speed}. Use 0.001 or more; 1 is real.")

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """What `settings` says of the money holds, and any source of it means terminals."""
        settings = given.get("settings") or {}
        money = settings.get("money", {}).get("source", given.get("money"))
        betting = given.get("betting", "terminals" if money else cls.betting)
        betting = settings.get("table", {}).get("betting") or betting
        given.update(settings=settings, money=money, betting=betting)
        return cls(**given)

    @property
    def simulates_wallet(self) -> bool:
        return self.money == "wallet" and "url" not in self.settings.get("money", {})

    @property
    def has_reader(self) -> bool:
        return self.protocol in SHOES

    @property
    def checks_timing(self) -> bool:
        """The controller holds a coup whose first cards come faster than a hand could draw."""
        asked = self.house("timing_checks", self.timing_checks)
        return bool(asked or not self.house("simulated", True))

    @property
    def seats(self) -> list[str]:
        return [f"seat-{number}" for number in range(1, self.terminals + 1)]

    @property
    def clients(self) -> list[str]:
        return [DEALER, WALLET, *self.seats]

    @cached_property
    def embedded_passwords(self) -> dict[str, str]:
        """The embedded broker asks for them once `table.simulated` is turned off."""
        if self.broker != "embedded" or self.house("simulated", True):
            return {}
        return {name: secrets.token_hex(16) for name in self.clients} | dict(self.passwords)

    def house(self, name: str, default: Any) -> Any:
        """A setting under [table]."""
        return self.settings.get("table", {}).get(name, default)

    def check_stall(self) -> None:
        if self.betting == "terminals" and not self.checks_timing:
            raise ValueError(
                "A simulated table notices a stall only if it is started with timing checks. "
                "Use `set timing-checks yes`, timing_checks=True or --timing-checks."
            )

    def check_twin(self) -> None:
        if self.broker == "embedded":
            raise ValueError(
                "A twin needs an outside broker to share. "
                'Use broker="standalone", or --mqtt standalone.'
            )

    def pause(self, seconds: float) -> None:
        """For as long as a real dealer's `seconds` take at this speed."""
        if self.speed:
            time.sleep(seconds / self.speed)

    def table_file(self, equipment: Settings) -> str:
        table = {
            "id": self.table_id,
            "game": self.game,
            "deal": self.deal,
            "betting": self.betting,
            "simulated": True,
        }
        if self.timing_checks and self.house("simulated", True):
            table["timing_checks"] = True
        shoe = {"protocol": self.protocol}
        if self.protocol == "lines":
            shoe["codes"] = self.codes
        hashes = {
            name: f"sha256:{hashlib.sha256(password.encode()).hexdigest()}"
            for name, password in self.embedded_passwords.items()
        }
        roles = {"dealers": [DEALER], "terminals": self.seats, "wallets": [WALLET]}
        clients = {**roles, "passwords": hashes or None}
        own: dict[str, Any] = {"table": table, "shoe": shoe, "clients": clients}
        if self.money:
            own["money"] = {"source": self.money}
        sections = merged(merged(own, equipment), self.settings)
        return "\n".join(
            f"[{name}]\n" + "".join(f"{k} = {_toml(v)}\n" for k, v in keys.items() if v is not None)
            for name, keys in sections.items()
        )


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"The {what} cannot be {value[:40]!r}. Use one of {', '.join(choices)}.")


def did_you_mean(given: str, choices: Collection[str]) -> str:
    close = get_close_matches(given[:40], list(choices), 1)
    return f"Did you mean {close[0]}?" if close else f"Use one of {', '.join(choices)}."


def merged(under: Settings, over: Settings) -> dict[str, Any]:
    return {name: {**under.get(name, {}), **over.get(name, {})} for name in {**under, **over}}


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False, default=str)
