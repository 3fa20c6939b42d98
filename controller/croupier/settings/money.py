"""`[money]`: who holds the seats' balances."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, PrivateAttr, model_validator

from croupier.settings.signing import check_secret, check_url, find_secret
from croupier.settings.values import FilePath, Section, why_no_authority
from croupier_core.rules import MoneySource


def check_wallet_url(url: str) -> str:
    hint = 'must look like "https://wallet.example/croupier", with no login or query.'
    return check_url(url, hint, "@?# ")


class MoneySection(Section):
    source: MoneySource | None = None
    url: Annotated[str, AfterValidator(check_wallet_url)] | None = None
    secret: str | None = Field(None, repr=False)
    secret_env: str | None = None
    secret_file: FilePath | None = None
    ca_file: FilePath | None = None
    _secret: str = PrivateAttr("")

    @model_validator(mode="after")
    def _fits_the_source(self) -> Self:
        if self.source != "wallet":
            if others := sorted(self.model_fields_set - {"source"}):
                raise ValueError(f'has {others[0]}, which needs source = "wallet". Change one.')
            return self
        given = find_secret(self.secret, self.secret_env, self.secret_file)
        if self.url is None or given is None:
            raise ValueError("needs the wallet's url and secret_file. Add both.")
        self._secret = check_secret(given, "Ask the wallet's operator for it.")
        if why_no_authority(self.ca_file):
            raise ValueError(f"finds no certificate in {self.ca_file}. Check ca_file.")
        return self

    @property
    def signing_secret(self) -> str:
        return self._secret
