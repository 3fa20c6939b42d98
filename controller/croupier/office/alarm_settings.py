"""`[alarms]` in the floor file."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from croupier.settings.signing import SigningSection, check_url


def _url(url: str) -> str:
    return check_url(url, 'must look like "https://alerts.example/croupier", with no login.', "# ")


class AlarmsSection(SigningSection):
    hold_seconds: float = Field(180, ge=1, le=86_400)
    down_seconds: float = Field(30, ge=1, le=86_400)
    wrong_pins: int = Field(5, ge=2, le=100)
    dealer_error_percent: float = Field(0.5, ge=0.01, le=10)
    seat_false_alarm_coups: int = Field(100_000_000, ge=1000, le=10**18)
    url: Annotated[str, AfterValidator(_url)] | None = Field(None, repr=False)

    @model_validator(mode="after")
    def _has_a_whole_webhook(self) -> Self:
        if self.url is None:
            if others := sorted(self.model_fields_set & SigningSection.model_fields.keys()):
                raise ValueError(f"has {others[0]}, but no url for the webhook. Add one.")
            return self
        advice = "Make one with: echo whsec_$(openssl rand -base64 32)"
        missing = f"needs a secret_file, to sign the webhook's calls. {advice}"
        self._load_secret(if_missing=missing, advice=advice)
        return self
