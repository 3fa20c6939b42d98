"""Posts each change of an alarm, signed as Standard Webhooks, until the receiver takes it."""

import asyncio
import logging
import random
import ssl
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

import aiohttp
from pydantic_core import to_json
from standardwebhooks import Webhook as Signer

from croupier.office.alarm_settings import AlarmsSection
from croupier.office.alarms.alarm import Alarm, Change
from croupier.office.alarms.register import Register
from croupier.office.days import now, seconds_between
from croupier_core.phrases import Args, Phrase, phrase

log = logging.getLogger(__name__)
ANSWER_SECONDS = 15
CALLS_AT_ONCE = 4
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 1, 300
GIVE_UP_SECONDS = 3 * 86_400
SAVE_SECONDS = 5  # how long a call waits for an archive that may be down


@dataclass(frozen=True)
class Trouble:
    """Why the latest call failed. Its key in a catalogue is `alarm/<code>`."""

    code: str
    args: Args
    text: str


@dataclass(frozen=True)
class WebhookState:
    waiting: int  # alarms of which it has yet to be told something
    delivered_at: str | None  # the latest success since the office started
    trouble: Trouble | None


class _Retry(NamedTuple):
    due: float
    wait: float


_AT_ONCE = _Retry(float("-inf"), 0)


class Webhook:
    def __init__(self, settings: AlarmsSection, register: Register) -> None:
        assert settings.url
        self._url, self._ca_file = settings.url, settings.ca_file
        self._signer = Signer(settings.signing_secret)
        self._register = register
        self._retries: dict[str, _Retry] = {}  # by alarm
        self._calling: set[str] = set()
        self._delivered_at: str | None = None
        self._trouble: Trouble | None = None

    @property
    def state(self) -> WebhookState:
        return WebhookState(len(self._unsent()), self._delivered_at, self._trouble)

    async def run(self) -> None:
        # A connection for each call, so that none is lost to one that the receiver is closing.
        tls = ssl.create_default_context(cafile=self._ca_file)
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=tls, force_close=True),
            timeout=aiohttp.ClientTimeout(total=ANSWER_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        async with session, asyncio.TaskGroup() as calls:
            while True:
                self._register.to_send.clear()
                for alarm in self._due()[: CALLS_AT_ONCE - len(self._calling)]:
                    self._calling.add(alarm.id)
                    calls.create_task(self._deliver(session, alarm))
                with suppress(TimeoutError):
                    async with asyncio.timeout(FIRST_RETRY_SECONDS / 2):
                        await self._register.to_send.wait()

    def _unsent(self) -> list[Alarm]:
        return [alarm for alarm in self._register.alarms.values() if alarm.unsent]

    def _due(self) -> list[Alarm]:
        """New calls go first, so that one which the receiver refuses holds up no other alarm."""
        unsent, at = self._unsent(), time.monotonic()
        retries = self._retries = {each.id: self._retries.get(each.id, _AT_ONCE) for each in unsent}
        due = (
            each for each in unsent if retries[each.id].due <= at and each.id not in self._calling
        )
        return sorted(due, key=lambda each: retries[each.id])

    async def _deliver(self, session: aiohttp.ClientSession, alarm: Alarm) -> None:
        change = alarm.unsent[0]
        await self._register.saved(SAVE_SECONDS)  # or a restart might raise it under another id
        fault = await self._post(session, f"{alarm.id}-{change}", message(alarm, change))
        self._note(fault)
        _, waited = self._retries.pop(alarm.id, _AT_ONCE)
        if fault is None:
            self._register.note_sent(alarm.id, change)
        elif seconds_between(_time_of(alarm, change), now()) < GIVE_UP_SECONDS:
            wait = min(max(2 * waited, FIRST_RETRY_SECONDS), LONGEST_RETRY_SECONDS)
            self._retries[alarm.id] = _Retry(time.monotonic() + wait * random.uniform(0.8, 1), wait)
        elif alarm.id in self._register.alarms:
            self._register.abandon(alarm.id)
        self._calling.remove(alarm.id)
        self._register.to_send.set()

    async def _post(self, session: aiohttp.ClientSession, id: str, body: str) -> Phrase | None:
        at = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": str(int(at.timestamp())),
            "webhook-signature": self._signer.sign(id, at, body),
        }
        try:
            async with session.post(
                self._url, data=body.encode(), headers=headers, allow_redirects=False
            ) as response:
                status = response.status
        except TimeoutError:
            return phrase("webhook-silent")
        except aiohttp.ClientSSLError:
            return phrase("webhook-tls")
        except (aiohttp.ClientError, OSError):  # its text may have the url, and that a token
            return phrase("webhook-unreachable")
        return None if 200 <= status < 300 else phrase("webhook-rejects", status=status)

    def _note(self, fault: Phrase | None) -> None:
        trouble = Trouble(fault.code, fault.args, fault.english("alarm")) if fault else None
        if trouble is None:
            self._delivered_at = now()
        elif trouble != self._trouble:
            log.warning("%s", trouble.text)
        self._trouble = trouble


def message(alarm: Alarm, change: Change) -> str:
    """It has nothing that a later change could alter, so every attempt has the same body."""
    names = ["id", "kind", "code", "args", "text", "table", "since", "raised_at"]
    names += ["acknowledged_by"] if change != "raised" else []
    data: dict[str, Any] = {name: getattr(alarm, name) for name in names}
    about = {"type": f"alarm.{change}", "timestamp": _time_of(alarm, change)}
    return to_json(about | {"data": data}).decode()


def _time_of(alarm: Alarm, change: Change) -> str:
    at: str = getattr(alarm, f"{change}_at")
    return at
