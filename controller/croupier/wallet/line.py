"""One attempt at a call to the wallet, over HTTP."""

import ssl
from typing import NamedTuple

import aiohttp

from croupier.settings import Settings
from croupier.wallet.dialect import Dialect
from croupier_core.phrases import Phrase, phrase
from croupier_core.wallet import Call, Outcome

# A command that awaits its debit is answered within 4 s.
ANSWER_SECONDS = 3
ANSWER_BYTES_MAX = 64 * 1024
# Below any server's, or a debit would now and then meet a connection as it closes.
KEEP_ALIVE_SECONDS = 2


class Answer(NamedTuple):
    outcome: Outcome
    available: int | None = None
    fault: Phrase | None = None  # why the outcome is unknown


class Line:
    """It belongs to the event loop that it was made on."""

    def __init__(self, settings: Settings) -> None:
        money, table = settings.money, settings.table
        assert money.url
        self._url = money.url.rstrip("/")
        self._dialect = Dialect(table.id, table.currency, money.signing_secret)
        tls = ssl.create_default_context(cafile=money.ca_file)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=KEEP_ALIVE_SECONDS, ssl=tls),
            timeout=aiohttp.ClientTimeout(total=ANSWER_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def close(self) -> None:
        await self._session.close()

    async def ask(self, seat: str, call: Call | None) -> Answer:
        post = self._dialect.write(seat, call)
        try:
            async with self._session.post(
                f"{self._url}/{post.path}",
                data=post.body,
                headers=post.headers,
                allow_redirects=False,
            ) as response:
                status, body = response.status, await _body_of(response)
        except TimeoutError:
            return Answer("unknown", fault=phrase("wallet-silent"))
        except aiohttp.ClientSSLError:
            return Answer("unknown", fault=phrase("wallet-tls"))
        except (aiohttp.ClientError, OSError):
            return Answer("unknown", fault=phrase("wallet-unreachable"))
        outcome, available = self._dialect.read(call, status, body)
        if outcome != "unknown":
            return Answer(outcome, available)
        garbled = status == 200
        fault = phrase("wallet-garbled") if garbled else phrase("wallet-rejects", status=status)
        return Answer(outcome, fault=fault)


async def _body_of(response: aiohttp.ClientResponse) -> bytes:
    body = b""
    async for chunk in response.content.iter_any():
        if len(body := body + chunk) > ANSWER_BYTES_MAX:
            return b""
    return body
