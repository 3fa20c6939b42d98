"""The sections of a table file. docs/settings.md describes every key."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from croupier.settings.values import (
    Address,
    BrokerAddress,
    BrokerUrls,
    Digest,
    FilePath,
    Name,
    Names,
    Range,
    Section,
    Size,
    Zone,
    folder_of,
    parse_broker_url,
    secret,
)
from croupier.wording import one_of
from croupier_core.commands import Role
from croupier_core.games import GAMES
from croupier_core.limits import NOTICE_SECONDS_MAX
from croupier_core.rules import LastHand, Source
from croupier_drivers.codes import CodeTable, load_codes
from croupier_drivers.link import check_port
from croupier_drivers.protocols import PROTOCOLS

if TYPE_CHECKING:
    from croupier.tls import Certificate

KEYBOARD = "keyboard"
NO_READER: dict[str, Source] = {"manual": "manual", "results": "results"}
_BURNS = ("by-value", "by-decks", "none")


class TableSection(Section):
    id: Name
    game: str = "punto-banco"
    decks: int | None = Field(None, ge=1, le=12)
    deal: Literal["face-up", "squeeze"] = "face-up"
    betting: Literal["chips", "terminals"] = "chips"
    betting_seconds: int = Field(20, ge=1, le=3600)
    auto_open: bool = False
    confirm: Literal["auto", "dealer"] | None = None
    burn: Any = None
    cut_depth: int | None = Field(None, ge=1, le=200)
    last_hand: LastHand | None = None
    tail: Literal["keep-right", "drop"] = "keep-right"
    free_hand_on_roads: bool = True

    surplus_card: Literal["keep", "burn"] = "keep"
    exposed_card: Literal["free-hand", "burn-one", "burn-by-value"] = "free-hand"
    face_up_card: Literal["discard", "burn-by-value", "free-hand"] = "discard"
    early_card: Literal["keep", "discard"] = "keep"
    wrong_hand: Literal["rebuild", "void"] = "rebuild"
    two_cards: Literal["fix-order", "void"] = "fix-order"

    notice_seconds: int = Field(0, ge=0, le=NOTICE_SECONDS_MAX)
    differential: int | None = Field(None, ge=1)
    commission_step: int = Field(1, ge=1)
    commission_timing: Literal["immediate", "deferred"] = "immediate"

    seats: Names | None = None
    standing: Names | None = None
    min_bank: int = Field(100, ge=1)
    min_stake: int = Field(100, ge=1)
    cagnotte: float | None = Field(None, ge=0, le=50)
    cagnotte_step: int = Field(1, ge=1)
    banker_draw: Literal["table", "free"] = "table"
    tie_stakes: Literal["stay", "released"] = "stay"
    uncovered_bank: Literal["returned", "stays"] = "returned"
    bank_limit: Literal["limited", "open"] = "limited"
    banco_takes_bank: bool = True

    currency: str = Field("USD", min_length=1, max_length=8)
    minor_digits: int = Field(2, ge=0, le=8)
    simulated: bool = False
    timing_checks: bool = False

    @field_validator("game")
    @classmethod
    def _known_game(cls, game: str) -> str:
        if game not in GAMES:
            raise ValueError(one_of(game, GAMES))
        return game

    @field_validator("burn")
    @classmethod
    def _known_burn(cls, burn: Any) -> Any:
        if burn in _BURNS or (type(burn) is int and 1 <= burn <= 8):
            return burn
        raise ValueError(one_of(burn, (*_BURNS, "a number from 1 to 8")))


class ShoeSection(Section):
    protocol: str
    port: str | None = None
    baudrate: int | None = Field(None, ge=50, le=4_000_000)
    codes: str | None = None
    repeat_seconds: float = Field(0, ge=0, le=60)
    _code_table: CodeTable | None = PrivateAttr(None)

    @field_validator("protocol")
    @classmethod
    def _known_protocol(cls, protocol: str) -> str:
        if protocol not in PROTOCOLS and protocol not in NO_READER:
            raise ValueError(one_of(protocol, (*PROTOCOLS, *NO_READER)))
        return protocol

    @field_validator("port")
    @classmethod
    def _well_formed_port(cls, port: str) -> str:
        try:
            check_port(port)
        except ValueError as error:
            raise ValueError(f"is not usable: {error}") from None
        return port

    @model_validator(mode="after")
    def _fits_the_protocol(self, info: ValidationInfo) -> Self:
        if self.protocol in NO_READER and self.port is not None:
            raise ValueError(f'has a port, but "{self.protocol}" has no reader. Remove shoe.port.')
        if self.protocol in PROTOCOLS and self.port is None:
            raise ValueError("needs shoe.port. `croupier ports` lists this computer's.")
        if self.protocol != "lines" and (self.codes is not None or self.port == KEYBOARD):
            raise ValueError('can use codes or the keyboard only with protocol = "lines".')
        if self.codes is not None:
            try:
                self._code_table = load_codes(self.codes, folder_of(info))
            except ValueError as error:
                raise ValueError(f"has a bad shoe.codes: {error}") from None
        return self

    @property
    def code_table(self) -> CodeTable | None:
        return self._code_table

    @property
    def source(self) -> Source:
        if self.protocol in NO_READER:
            return NO_READER[self.protocol]
        return "leading-shoe" if PROTOCOLS[self.protocol].leads else "reader"


class CameraSection(Section):
    source: Any = None
    source_env: str | None = None
    source_file: FilePath | None = None
    zones: dict[str, Zone] | None = None
    wait_seconds: float = Field(2, gt=0, le=600)
    index_px: Range | None = None
    frame_px: Size | None = None
    deck: FilePath | None = None
    evidence_mb: int = Field(1000, ge=1)
    _device: int | str = PrivateAttr(0)

    @model_validator(mode="after")
    def _find_the_device(self, info: ValidationInfo) -> Self:
        source = secret("source", self.source, self.source_env, self.source_file)
        if type(source) not in (int, str) or not str(source).strip() or str(source).startswith("-"):
            raise ValueError("needs camera.source: a device number, a stream URL or a video file.")
        text = str(source).strip()
        if text.isascii() and text.isdigit():
            self._device = int(text)
        else:
            self._device = text if "://" in text else str(folder_of(info) / text)
        if self.index_px and not 0 < self.index_px[0] <= self.index_px[1]:
            raise ValueError("needs camera.index_px as [smallest, largest], both above 0.")
        return self

    @property
    def device(self) -> int | str:
        return self._device


class MqttSection(Section):
    url: BrokerUrls = Field((), repr=False)
    embedded_port: int | None = Field(None, ge=0, le=65535)
    username: str | None = None
    password: str | None = Field(None, repr=False)
    password_env: str | None = None
    password_file: FilePath | None = None
    ca_file: FilePath | None = None
    _password: str | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _find_the_secrets(self) -> Self:
        self._password = secret("password", self.password, self.password_env, self.password_file)
        if self.url and self.embedded_port is not None:
            raise ValueError("has both url and embedded_port. Keep one.")
        if self._password is not None and not all(b.username for b in self.brokers):
            raise ValueError("has a password but no mqtt.username. Add it.")
        if self.ca_file and not self.ca_file.is_file():
            raise ValueError(f"cannot find its ca_file, {self.ca_file}. Check the path.")
        return self

    @property
    def brokers(self) -> tuple[BrokerAddress, ...]:
        return tuple(
            replace(b, username=self.username or b.username, password=self._password or b.password)
            for b in map(parse_broker_url, self.url)
        )


class PathSection(Section):
    path: FilePath | None = None


class WebSection(Section):
    listen: Address | None = None
    cert_file: FilePath | None = None
    key_file: FilePath | None = None

    @model_validator(mode="after")
    def _has_both_or_neither(self) -> Self:
        if (self.cert_file is None) != (self.key_file is None):
            raise ValueError("needs both cert_file and key_file for TLS. Add the other.")
        return self

    def certificate(self) -> "Certificate | None":
        """Reads the files. Raises `UserError`."""
        if not (self.cert_file and self.key_file):
            return None
        from croupier.tls import load_certificate  # to spare plain pages its weight

        return load_certificate(self.cert_file, self.key_file)


class ClientsSection(Section):
    dealers: Names = ()
    terminals: Names = ()
    wallets: Names = ()
    offices: Names = ()
    passwords: dict[Name, Digest] = Field({}, repr=False)

    @model_validator(mode="after")
    def _roles_go_together(self) -> Self:
        if both := sorted({*self.wallets} & {*self.terminals}):
            raise ValueError(f"lists {both[0]} as a terminal and a wallet. A wallet cannot bet.")
        if both := sorted({*self.offices} & {*self.dealers, *self.terminals, *self.wallets}):
            raise ValueError(f"lists {both[0]} as an office and in another role. Give each a name.")
        return self

    def roles(self) -> dict[str, tuple[Role, ...]]:
        lists: dict[Role, tuple[str, ...]] = {
            "dealer": self.dealers,
            "terminal": self.terminals,
            "wallet": self.wallets,
            "office": self.offices,
        }
        found: dict[str, tuple[Role, ...]] = {}
        for role, names in lists.items():
            for name in dict.fromkeys(names):
                found[name] = (*found.get(name, ()), role)
        return found


class WagerSection(Section):
    min: int = 100
    max: int = 1_000_000
    rule: str | None = None
    pays: Any = None
    commission: Any = None
    last_coup: int | None = None
