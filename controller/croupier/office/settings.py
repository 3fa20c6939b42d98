"""The floor file, `floor.toml`."""

import re
from dataclasses import replace
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BeforeValidator, Field, PrivateAttr, ValidationInfo, model_validator
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from croupier.office.alarm_settings import AlarmsSection
from croupier.office.days import Calendar
from croupier.settings.loading import load_file
from croupier.settings.sections import MqttSection, PathSection, WebSection
from croupier.settings.values import (
    BrokerAddress,
    FilePath,
    Section,
    beside_the_file,
    check_name,
    folder_of,
    secret,
)
from croupier.wording import closest

CLIENT = "office"
_DRIVERS = {
    **dict.fromkeys(("sqlite", "sqlite+pysqlite"), "sqlite"),
    **dict.fromkeys(("postgres", "postgresql", "postgresql+psycopg"), "postgresql+psycopg"),
}
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d)(?::(\d\d))?|h)?\s*(?:([ap])\.?m\.?)?")


def find_zone(name: Any) -> str:
    zones = {zone.lower(): zone for zone in available_timezones()}
    wanted = str(name).strip().lower().replace(" ", "_")
    if wanted in zones:
        return zones[wanted]
    cities = {zone.rpartition("/")[2].lower(): zone for zone in sorted(zones.values())}
    city = closest(wanted.rpartition("/")[2], cities)
    hint = f'Did you mean "{cities[city]}"?' if city else 'Name one, as "Asia/Macau".'
    raise ValueError(f"is not a time zone. {hint}")


def _time_of_day(given: Any) -> time:
    found = _CLOCK.fullmatch(str(given).strip().lower()) if type(given) in (str, time) else None
    if found:
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        if found[4] and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (found[4] == "p")
        elif found[4]:
            hour = 24
        if hour < 24 and minute < 60 and second < 60:
            return time(hour, minute, second)
    raise ValueError('must be a time of day in quotes, from "00:00" to "23:59".')


class FloorSection(Section):
    timezone: Annotated[str, BeforeValidator(find_zone)] = "UTC"
    day_starts: Annotated[time, BeforeValidator(_time_of_day)] = time(6)


class OfficeMqttSection(MqttSection):
    @model_validator(mode="after")
    def _names_a_broker(self) -> Self:
        if not self.url:
            raise ValueError('needs mqtt.url, the floor\'s broker, as "mqtts://host:8883".')
        if len({broker.username for broker in self.brokers}) > 1:
            raise ValueError("has a different user in each url. Use one for the whole cluster.")
        try:
            check_name(self.brokers[0].username or "")
        except ValueError as error:
            raise ValueError(f"has a user name that cannot be in a topic: it {error}") from None
        return self

    @property
    def brokers(self) -> tuple[BrokerAddress, ...]:
        return tuple(replace(each, username=each.username or CLIENT) for each in super().brokers)


class ArchiveSection(Section):
    url: str = Field("sqlite:///floor.db", repr=False)
    password_env: str | None = None
    password_file: FilePath | None = None
    _database: URL = PrivateAttr()

    @model_validator(mode="after")
    def _find_the_database(self, info: ValidationInfo) -> Self:
        hint = 'needs a url like "sqlite:///floor.db" or "postgresql://user@host/floor".'
        try:
            url = make_url(self.url.strip())
            url = url.set(drivername=_DRIVERS[url.drivername.lower()])
        except (ArgumentError, KeyError, ValueError):
            raise ValueError(hint) from None
        if url.drivername != "sqlite":
            password = secret("password", url.password, self.password_env, self.password_file)
            self._database = url.set(password=password)
        elif url.host or url.database in (None, "", ":memory:"):
            raise ValueError(hint)
        else:
            self._database = url.set(database=str(beside_the_file(url.database, info)))
        return self

    @property
    def database(self) -> URL:
        return self._database


class FloorSettings(Section):
    floor: FloorSection = FloorSection()
    mqtt: OfficeMqttSection
    archive: ArchiveSection = Field({}, validate_default=True)
    staff: PathSection = PathSection()
    web: WebSection = WebSection()
    alarms: AlarmsSection = AlarmsSection()
    _folder: Path = PrivateAttr(Path())

    @model_validator(mode="after")
    def _note_the_folder(self, info: ValidationInfo) -> Self:
        self._folder = folder_of(info)
        return self

    @property
    def folder(self) -> Path:
        return self._folder

    @property
    def staff_path(self) -> Path:
        """Not `staff.db`, which the tables in the same folder would take for theirs."""
        return self.staff.path or self._folder / "floor-staff.db"

    @property
    def calendar(self) -> Calendar:
        return Calendar(ZoneInfo(self.floor.timezone), self.floor.day_starts)


def load_floor(path: Path) -> FloorSettings:
    return load_file(FloorSettings, path, "a floor file; `croupier floor init` writes one")
