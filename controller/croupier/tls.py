"""The certificate that pages are served with."""

import ssl
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NoReturn

from cryptography import x509

from croupier.errors import UserError
from croupier.troubles import explained

NOTICE = timedelta(days=30)
_RENEW = "Replace it, and restart. On a floor, `croupier floor renew` makes a new one."


@dataclass(frozen=True)
class Certificate:
    """One that is out of date still loads, as a wrong clock must not keep a table from dealing."""

    file: Path
    context: ssl.SSLContext
    hosts: tuple[str, ...]
    starts: datetime
    ends: datetime

    @property
    def fault(self) -> str | None:
        """Why browsers refuse it today."""
        now = datetime.now(UTC)
        if now > self.ends:
            return f"The certificate {self.file} expired on {self.ends:%Y-%m-%d}. {_RENEW}"
        if now < self.starts:
            return (
                f"The certificate {self.file} is not valid until {self.starts:%Y-%m-%d}. "
                "Check this computer's clock."
            )
        return None

    @property
    def warning(self) -> str | None:
        if self.fault or datetime.now(UTC) + NOTICE < self.ends:
            return self.fault
        return f"The certificate {self.file} expires on {self.ends:%Y-%m-%d}. {_RENEW}"


def load_certificate(cert_file: Path, key_file: Path) -> Certificate:
    def refuse_passphrase() -> NoReturn:  # or OpenSSL would ask at the terminal
        raise UserError(f"The key {key_file} has a passphrase. Give one without.")

    with explained(cert_file, writing=False):
        pem = cert_file.read_bytes()
    with explained(key_file, writing=False):
        key_file.open("rb").close()
    try:
        own = x509.load_pem_x509_certificates(pem)[0]
    except ValueError:
        raise UserError(f"{cert_file} holds no PEM certificate. Give the pages' own.") from None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(cert_file, key_file, refuse_passphrase)
    except ssl.SSLError as error:
        if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            problem = f"{key_file} is not the key of {cert_file}"
        elif error.reason in (None, "PEM_LIB"):
            problem = f"{key_file} holds no PEM key"
        else:
            problem = f"{cert_file} cannot be served ({error.reason})"
        raise UserError(f"{problem}. Give a certificate and the key made with it.") from None
    return Certificate(
        cert_file, context, hosts_of(own), own.not_valid_before_utc, own.not_valid_after_utc
    )


def hosts_of(certificate: x509.Certificate) -> tuple[str, ...]:
    """The names and addresses that it is good for."""
    return tuple(
        str(name.value)
        for extension in certificate.extensions
        if isinstance(extension.value, x509.SubjectAlternativeName)
        for name in extension.value
        if isinstance(name, x509.DNSName | x509.IPAddress)
    )
