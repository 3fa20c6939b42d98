"""`[alarms]` in the floor file."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, PrivateAttr, model_validator

from croupier.settings.signing import check_secret, check_url, find_secret
from croupier.settings.values import FilePath, Section, why_no_authority

_OF_THE_WEBHOOK = {"secret", "secret_env", "secret_file", "ca_file"}


def _url(url: str) -> str:
    return check_url(url, 'must look like "https://alerts.example/croupier", with no login.', "# ")


class AlarmsSection(Section):
    hold_seconds: float = Field(180, ge=1, le=86_400)
    down_seconds: float = Field(30, ge=1, le=86_400)
    wrong_pins: int = Field(5, ge=2, le=100)
    dealer_error_percent: float = Field(0.5, ge=0.01, le=10)
    seat_false_alarm_coups: int = Field(100_000_000, ge=1000, le=10**18)
    url: Annotated[str, AfterValidator(_url)] | None = Field(None, repr=False)
    secret: str | None = Field(None, repr=False)
    secret_env: str | None = None
    secret_file: FilePath | None = None
    ca_file: FilePath | None = None
    _secret: str = PrivateAttr("")

    @model_validator(mode="after")
    def _has_a_whole_webhook(self) -> Self:
        if self.url is None:
            if others := sorted(self.model_fields_set & _OF_THE_WEBHOOK):
                raise ValueError(f"has {others[0]}, but no url for the webhook. Add one.")
            return self
        advice = "Make one with: echo whsec_$(openssl rand -base64 32)"
        given = find_secret(self.secret, self.secret_env, self.secret_file)
        if given is None:
            raise ValueError(f"needs a secret_file, to sign the webhook's calls. {advice}")
        self._secret = check_secret(given, advice)
        if why_no_authority(self.ca_file):
            raise ValueError(f"finds no certificate in {self.ca_file}. Check ca_file.")
        return self

    @property
    def signing_secret(self) -> str:
        return self._secret
