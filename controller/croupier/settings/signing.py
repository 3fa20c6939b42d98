"""Where signed calls may go, and the secret that signs them as Standard Webhooks."""

import base64
from urllib.parse import urlsplit

from pydantic import Field, PrivateAttr

from croupier.settings.values import FilePath, Section, is_loopback, secret, why_no_authority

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


class SigningSection(Section):
    """What a section needs to sign its calls, and to trust the server that takes them."""

    secret: str | None = Field(None, repr=False)
    secret_env: str | None = None
    secret_file: FilePath | None = None
    ca_file: FilePath | None = None
    _secret: str = PrivateAttr("")

    @property
    def signing_secret(self) -> str:
        return self._secret

    def _load_secret(self, *, if_missing: str, advice: str) -> None:
        if any("whsec_" in str(place) for place in (self.secret_env, self.secret_file)):
            raise ValueError("has the secret where the name of its file or variable belongs.")
        given = secret("secret", self.secret, self.secret_env, self.secret_file)
        if given is None:
            raise ValueError(if_missing)
        self._secret = _check_secret(given, advice)
        if why_no_authority(self.ca_file):
            raise ValueError(f"finds no certificate in {self.ca_file}. Check ca_file.")


def _check_secret(given: str, advice: str) -> str:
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
