"""The commented table file that `croupier init` writes."""

import json
from dataclasses import dataclass

from croupier.errors import UserError

OPEN_ADDRESS = "0.0.0.0:8080"
_Value = int | str | tuple[str, ...]

_TEMPLATE = """\
# A Croupier table. `croupier check` checks this file, and docs/settings.md lists every setting.
# A setting after a # is off: remove the # to use it. Restart the table after a change.

[table]
id = {id}  # in every topic and message, so unique on the floor
game = {game}
# decks = 6
# deal = "squeeze"  # cards stay concealed until they are turned
{betting}  # bets by tablet or MQTT, in place of chips; name them under [clients]

[shoe]
{shoe}

{camera}

[money]
# Who holds the terminals' balances. With "cashier" the table does, and the dealer buys players in
# and cashes them out. With "wallet" the casino's wallet does: see docs/money.md.
{money}

[web]
# The scoreboard, console and terminal pages. 127.0.0.1 is this computer alone, and 0.0.0.0 is
# every network that it is on.
{listen}

[mqtt]
# With no url, the table runs a broker of its own that only this computer can reach.
{mqtt}
# username = {controller}
# password_file = "mqtt-password"

[journal]
# The record of all play, by default beside this file. Keep it on a local disk.
# path = {journal}

[clients]
# MQTT clients. For the table's own broker, `croupier password` gives each its password.
{terminals}
# wallets = ["cashier"]
"""
_NO_CAMERA = """\
# To check the cards with a camera, turn these two lines on and run `croupier calibrate`.
# [camera]
# source = 0"""
_CAMERA = """\
[camera]
# A device number, a stream URL or a video file. `croupier calibrate` sets the zones, and
# learns the house deck if its cards cannot be read.
source = {source}"""


@dataclass(frozen=True)
class ShoeChoice:
    protocol: str
    port: str | None = None
    baudrate: int | None = None
    codes: str | None = None


@dataclass(frozen=True)
class MoneyChoice:
    source: str
    url: str | None = None
    secret_file: str | None = None


@dataclass(frozen=True)
class Choices:
    id: str
    game: str
    shoe: ShoeChoice
    camera: int | str | None = None
    listen: str | None = None
    mqtt: str | None = None
    terminals: tuple[str, ...] = ()
    money: MoneyChoice | None = None


def table_file(choices: Choices) -> str:
    seats = choices.terminals
    camera = _NO_CAMERA if choices.camera is None else _CAMERA.format(source=_toml(choices.camera))
    return _TEMPLATE.format(
        id=_toml(choices.id),
        controller=_toml(f"{choices.id}-controller"),
        game=_toml(choices.game),
        betting=_optional("betting", "terminals" if seats else None, "terminals"),
        shoe=_settings(choices.shoe),
        money=_settings(choices.money) if choices.money else '# source = "cashier"',
        terminals=_optional("terminals", seats or None, ("seat-1", "seat-2")),
        camera=camera,
        listen=_optional("listen", choices.listen, OPEN_ADDRESS),
        mqtt=_optional("url", choices.mqtt, "mqtt://192.168.1.10:1883"),
        journal=_toml(f"{choices.id}.db"),
    )


def _settings(choice: ShoeChoice | MoneyChoice) -> str:
    return "\n".join(f"{key} = {_toml(v)}" for key, v in vars(choice).items() if v is not None)


def _optional(key: str, value: _Value | None, example: _Value) -> str:
    return f"# {key} = {_toml(example)}" if value is None else f"{key} = {_toml(value)}"


def _toml(value: _Value) -> str:
    """For printable text, JSON's escapes are TOML's."""
    if not str(value).isprintable():
        raise UserError("An answer holds a character that cannot be printed. Type it again.")
    return json.dumps(value, ensure_ascii=False)
