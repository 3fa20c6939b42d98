"""The kinds of value that settings share, each with an error that says what to write."""

import ipaddress
import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote, urlsplit

from charset_normalizer import from_bytes
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo

from croupier.passwords import check_digest

NAME_LENGTH_MAX = 64


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


def folder_of(info: ValidationInfo) -> Path:
    return Path(info.context["folder"]) if info.context else Path()


def beside_the_file(value: Any, info: ValidationInfo) -> Path:
    if not isinstance(value, str) or not value or "\0" in value:
        raise ValueError("must be a path in quotes.")
    if min(value) < " ":  # TOML has read the \t of C:\tables as a tab
        raise ValueError("has a backslash. Write it in 'single quotes', or with forward slashes.")
    try:
        return folder_of(info) / Path(value).expanduser()
    except RuntimeError:
        raise ValueError("names no home folder. Start it with ~/, or give it in full.") from None


def check_name(name: str) -> str:
    """Names become levels of MQTT topics, where other characters are wildcards or separators."""
    plain = name.isascii() and name.replace("-", "").replace("_", "").isalnum()
    if not plain or len(name) > NAME_LENGTH_MAX:
        raise ValueError(f"may hold only 1 to {NAME_LENGTH_MAX} letters, digits, - and _.")
    return name


def _zone(value: Any) -> Any:
    numbers = isinstance(value, list) and all(type(edge) in (int, float) for edge in value)
    if not (numbers and len(value) == 4 and all(0 <= edge <= 1 for edge in value)):
        raise ValueError("must be [left, top, right, bottom], each a share of the frame, 0 to 1.")
    if value[0] >= value[2] or value[1] >= value[3]:
        raise ValueError("is empty. Its left must be less than its right, its top than its bottom.")
    return tuple(map(float, value))


def _size(value: Any) -> Any:
    whole = isinstance(value, list) and all(type(side) is int and side > 0 for side in value)
    if not (whole and len(value) == 2):
        raise ValueError("must be [width, height] in whole pixels, as [1280, 720].")
    return tuple(value)


def _listed(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else (value,)


def split_address(listen: str) -> tuple[str, int]:
    host, _, port = listen.rpartition(":")
    if not (host and port.isascii() and port.isdigit() and int(port) <= 65535):
        raise ValueError('must be an address and a port, as "127.0.0.1:8080".')
    return host.strip("[]"), int(port)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _address(listen: str) -> str:
    split_address(listen)
    return listen


@dataclass(frozen=True)
class BrokerAddress:
    host: str
    port: int
    tls: bool = False
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'mqtts' if self.tls else 'mqtt'}://{host}:{self.port}"


def parse_broker_url(url: str) -> BrokerAddress:
    hint = 'must look like "mqtt://host:1883" or "mqtts://host:8883".'
    try:
        parts = urlsplit(url.strip())
        port = parts.port
        (parts.hostname or "").encode("idna")
    except ValueError:
        raise ValueError(hint) from None
    if parts.scheme not in ("mqtt", "mqtts") or not parts.hostname or parts.path.strip("/"):
        raise ValueError(hint)
    tls = parts.scheme == "mqtts"
    username, password = (part and unquote(part) for part in (parts.username, parts.password))
    return BrokerAddress(parts.hostname, port or (8883 if tls else 1883), tls, username, password)


def _broker_url(url: str) -> str:
    parse_broker_url(url)
    return url


def secret(name: str, value: str | None, variable: str | None, file: Path | None) -> str | None:
    """A secret given in the file itself, by an environment variable or in another file."""
    if sum(source is not None for source in (value, variable, file)) > 1:
        raise ValueError(f"has more than one of {name}, {name}_env and {name}_file. Keep one.")
    if variable is not None:
        if variable not in os.environ:
            raise ValueError(f"takes its {name} from ${variable}, which is not set. Set it.")
        return os.environ[variable]
    if file is None:
        return value
    try:
        return read_secret(file)
    except ValueError as error:
        raise ValueError(f"cannot read its {name} from {error}") from None


def why_no_authority(file: Path | None) -> str | None:
    """Why a file of certificates to trust cannot be loaded. Having none is no fault."""
    try:
        if file:
            ssl.create_default_context(cafile=file)
    except ssl.SSLError:
        return "it holds no PEM certificate"
    except OSError as error:
        return f"{error.strerror}"
    return None


def read_secret(file: Path) -> str:
    """Without blank lines. A code page is refused, as a wrong guess would change the secret."""
    try:
        data = file.read_bytes()
    except OSError as error:
        raise ValueError(f"{file}: {error.strerror}. Check that file.") from None
    found = from_bytes(data, steps=1, chunk_size=0, cp_isolation=["utf_8", "utf_16"]).best()
    if found is None or "\0" in str(found):
        raise ValueError(f"{file}: it is not UTF-8. Save it as UTF-8.")
    return "\n".join(filter(str.strip, re.split("[\r\n]", str(found))))


Name = Annotated[str, AfterValidator(check_name)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed)]
Digest = Annotated[str, AfterValidator(check_digest)]
FilePath = Annotated[Path, BeforeValidator(beside_the_file)]
Zone = Annotated[tuple[float, float, float, float], BeforeValidator(_zone)]
Range = Annotated[tuple[float, float], BeforeValidator(_listed)]
Size = Annotated[tuple[int, int], BeforeValidator(_size)]
Address = Annotated[str, AfterValidator(_address)]
BrokerUrls = Annotated[
    tuple[Annotated[str, AfterValidator(_broker_url)], ...], BeforeValidator(_listed)
]
