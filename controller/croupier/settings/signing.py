"""Where signed calls may go, and the secret that signs them as Standard Webhooks."""

import base64
from pathlib import Path
from urllib.parse import urlsplit

from croupier.settings.values import is_loopback, secret

SECRET_BYTES_MIN = 24


def check_url(url: str, hint: str, barred: str) -> str:
    """`hint` is the error for one that is malformed, or that has a `barred` character."""
    try:
        parts = urlsplit(url := url.strip())
        host, _ = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise ValueError(hint) from None
    malformed = parts.scheme not in ("http", "https") or not host or "@" in parts.netloc
    if malformed or any(each in url for each in barred):
        raise ValueError(hint)
    if parts.scheme == "http" and not is_loopback(host):
        raise ValueError("may use plain http only on this computer. Use https.")
    return url


def find_secret(value: str | None, variable: str | None, file: Path | None) -> str | None:
    if any("whsec_" in str(place) for place in (variable, file)):
        raise ValueError("has the secret where the name of its file or variable belongs.")
    return secret("secret", value, variable, file)


def check_secret(given: str, advice: str) -> str:
    text = (given := given.strip()).removeprefix("whsec_").rstrip("=")
    try:
        key = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        key = b""
    if len(key) < SECRET_BYTES_MIN or not given.startswith("whsec_"):
        raise ValueError(
            f"needs a secret of whsec_ and then {SECRET_BYTES_MIN} or more bytes in base64. "
            + advice
        )
    return given
