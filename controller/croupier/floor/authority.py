"""The floor's certificate authority, which vouches for its broker and its pages."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Self

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from croupier.floor.hosts import address_of

Key = ec.EllipticCurvePrivateKey

AUTHORITY_LIFE = timedelta(days=20 * 365)
CERTIFICATE_LIFE = timedelta(days=820)  # Apple's devices refuse more than 825
SLOW_CLOCK = timedelta(days=1)
_PEM = serialization.Encoding.PEM


class Authority:
    def __init__(self, key: Key, certificate: bytes) -> None:
        self.key, self.certificate = key, certificate
        self._own = x509.load_pem_x509_certificate(certificate)
        if self._own.public_key() != key.public_key():
            raise ValueError("it is another authority's")

    @classmethod
    def new(cls) -> Self:
        # Tagged, as a browser may be given the authorities of two floors.
        key, name = new_key(), _name(f"Croupier floor {secrets.token_hex(4)}")
        own = (
            _draft(name, name, key, key, AUTHORITY_LIFE)
            .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
            .add_extension(_usage(authority=True), critical=True)
        )
        return cls(key, own.sign(key, hashes.SHA256()).public_bytes(_PEM))

    def issue(self, title: str, key: Key, hosts: Sequence[str]) -> bytes:
        """A server's certificate, good for each of these hosts."""
        names = [
            x509.IPAddress(address) if (address := address_of(host)) else x509.DNSName(host)
            for host in dict.fromkeys(hosts)
        ]
        issued = (
            _draft(_name(f"Croupier {title}"), self._own.subject, key, self.key, CERTIFICATE_LIFE)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(_usage(authority=False), critical=True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
        )
        return issued.sign(self.key, hashes.SHA256()).public_bytes(_PEM)

    def has_issued(self, certificate: x509.Certificate) -> bool:
        return certificate.issuer == self._own.subject


def new_key() -> Key:
    return ec.generate_private_key(ec.SECP256R1())


def key_as_pem(key: Key) -> bytes:
    return key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())


def key_from_pem(pem: bytes) -> Key:
    try:
        key = serialization.load_pem_private_key(pem, None)
    except (ValueError, TypeError):
        raise ValueError("it holds no PEM key, or has a passphrase") from None
    if not isinstance(key, Key):
        raise ValueError("it is not a key that this floor made")
    return key


def _name(common: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common)])


def _draft(
    subject: x509.Name, issuer: x509.Name, key: Key, signer: Key, life: timedelta
) -> x509.CertificateBuilder:
    """With both key identifiers, which strict verification asks for."""
    now, own, signers = datetime.now(UTC), key.public_key(), signer.public_key()
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer)
        .public_key(own)
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - SLOW_CLOCK)
        .not_valid_after(now + life)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(own), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signers), critical=False)
    )


def _usage(*, authority: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=not authority, key_cert_sign=authority, crl_sign=authority,
        content_commitment=False, key_encipherment=False, data_encipherment=False,
        key_agreement=False, encipher_only=False, decipher_only=False,
    )  # fmt: skip
