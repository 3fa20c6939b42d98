"""`[money]`: who holds the seats' balances."""

from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from croupier.settings.signing import SigningSection, check_url
from croupier_core.rules import MoneySource


def check_wallet_url(url: str) -> str:
    hint = 'must look like "https://wallet.example/croupier", with no login or query.'
    return check_url(url, hint, "@?# ")


class MoneySection(SigningSection):
    source: MoneySource | None = None
    url: Annotated[str, AfterValidator(check_wallet_url)] | None = None

    @model_validator(mode="after")
    def _fits_the_source(self) -> Self:
        if self.source != "wallet":
            if others := sorted(self.model_fields_set - {"source"}):
                raise ValueError(f'has {others[0]}, which needs source = "wallet". Change one.')
            return self
        incomplete = "needs the wallet's url and secret_file. Add both."
        if self.url is None:
            raise ValueError(incomplete)
        self._load_secret(if_missing=incomplete, advice="Ask the wallet's operator for it.")
        return self
