"""The names and addresses of a floor's computers."""

import ipaddress
import re
from contextlib import suppress

from croupier.settings.values import is_loopback

LOOPBACK = "127.0.0.1"
_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_NAME = re.compile(rf"(?=.{{1,253}}$)(?:{_LABEL}\.)*(?!\d+$){_LABEL}")

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def check_host(given: str) -> str:
    """Spells it as a certificate and a URL need it."""
    host = given.strip().lower().removesuffix(".")
    if address := address_of(host.strip("[]")):
        if not (address.is_unspecified or address.is_multicast or "%" in host):
            return str(address)
    else:
        with suppress(UnicodeError):
            if _NAME.fullmatch(name := host.encode("idna").decode()):
                return name
    raise ValueError(
        f"cannot be {given[:80]!r}. Give the name or address that other computers reach it by, "
        "as floor.example or 192.0.2.10, with no port."
    )


def address_of(host: str) -> Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def interface_for(host: str) -> str:
    """What to listen on, to be reached by that name."""
    if is_loopback(host):
        return LOOPBACK if host == "localhost" else host
    return "::" if ":" in host else "0.0.0.0"


def with_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
