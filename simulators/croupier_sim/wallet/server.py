"""A wallet that serves the four calls strictly, and fails on request."""

import asyncio
import base64
import secrets
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Self, TypeVar

from aiohttp import web
from pydantic import ValidationError
from standardwebhooks import Webhook, WebhookVerificationError

from croupier_sim.common.errors import Discrepancy
from croupier_sim.network.http_server import Server
from croupier_sim.network.ports import HOST
from croupier_sim.wallet.accounts import NOT_TAKEN, Accounts, Answer, Objection
from croupier_sim.wallet.faults import TOO_SLOW_SECONDS, Fault, Faults, check_seconds
from croupier_sim.wallet.requests import REQUESTS, Debit, Request, Transaction

T = TypeVar("T")
OPENING = 1_000_000
CALLS_MAX = 200_000
_SECRET_BYTES = 24
_LOOK_SECONDS = 0.01
_LOST_SECONDS = 60  # a late debit that no rollback follows


@dataclass
class Call:
    """One delivery. Its `status` is null until the wallet has acted on it, or if it never did."""

    request: Request
    faults: tuple[str, ...]
    status: int | None = None

    @property
    def kind(self) -> str:
        return self.request.kind


class SimWallet:
    """A context manager. Each seat starts with `balance`, and each call takes `delay` seconds.

    `objections` lists whatever it was sent that no table should send.
    """

    def __init__(
        self,
        *,
        balance: int = OPENING,
        delay: float = 0,
        secret: str | None = None,
        port: int = 0,
        seed: int = 0,
    ) -> None:
        check_seconds(delay)
        self.delay = delay
        self.secret = new_secret() if secret is None else _checked(secret.strip())
        self.objections: list[str] = []
        self.on_objection: Callable[[str], None] = lambda _: None
        self._verifier = Webhook(self.secret)
        self._accounts = Accounts(balance)
        self._faults = Faults(seed)
        self._calls: deque[Call] = deque(maxlen=CALLS_MAX)
        self._releases = 0
        self._lock = threading.RLock()
        app = web.Application()
        app.add_routes(web.post(f"/{kind}", self._serve, name=kind) for kind in REQUESTS)
        self._server = Server(app, port)
        self.url = f"http://{HOST}:{self._server.port}"

    def __enter__(self) -> Self:
        self._server.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.__exit__()

    # Money

    def balance(self, seat: str) -> int:
        with self._lock:
            return self._accounts.balance(seat)

    @property
    def balances(self) -> dict[str, int]:
        """Of every seat that it has heard of."""
        with self._lock:
            seats = {*self._accounts.moved, *self._accounts.deposits}
            return {seat: self.balance(seat) for seat in sorted(seats)}

    def moved(self, seat: str) -> int:
        """What tables have paid to the seat, less what they have taken."""
        with self._lock:
            return self._accounts.moved[seat]

    def deposit(self, seat: str, amount: int) -> int:
        """Money from elsewhere, or a withdrawal if negative. Gives the new balance."""
        with self._lock:
            self._accounts.deposit(seat, amount)
            return self.balance(seat)

    def leave(self, seat: str) -> int:
        """The seat is empty until its next deposit. Gives the balance that its player took."""
        with self._lock:
            return self._accounts.leave(seat)

    # The record

    @property
    def calls(self) -> list[Call]:
        """In the order of their arrival, with any repeats."""
        with self._lock:
            return list(self._calls)

    @property
    def transactions(self) -> list[Transaction]:
        """Those that it took, each once and in order."""
        with self._lock:
            return list(self._accounts.taken.values())

    @property
    def ids(self) -> set[str]:
        """Of the transactions that have reached it, taken or not."""
        requests = (*(call.request for call in self.calls), *self.transactions)
        return {each.transaction for each in requests if isinstance(each, Transaction)}

    @property
    def open_debits(self) -> list[Debit]:
        """Taken, and neither settled nor rolled back."""
        return self.movements()[1]

    def movements(self, leaving_out: Collection[str] = ()) -> tuple[Counter[str], list[Debit]]:
        with self._lock:
            return self._accounts.movements(leaving_out)

    def check(self) -> None:
        """Raises `Discrepancy` if it has any objection."""
        if self.objections:
            raise Discrepancy(f"The wallet objects. {' '.join(self.objections[:3])}")

    def wait(
        self, condition: Callable[[], T | None], what: str = "a condition", timeout: float = 30
    ) -> T:
        """Gives the condition's first true value."""
        deadline = time.monotonic() + timeout
        while not (found := condition()):
            if time.monotonic() > deadline:
                raise Discrepancy(f"Waited {timeout:g} s for {what}.")
            time.sleep(_LOOK_SECONDS)
        return found

    # Faults

    def arm(
        self,
        fault: str,
        count: int = 1,
        *,
        on: str | None = None,
        rate: float | None = None,
        seconds: float = TOO_SLOW_SECONDS,
    ) -> None:
        """The fault strikes the next `count` calls or, given a `rate`, that share of all."""
        with self._lock:
            self._faults.arm(Fault(fault, count, on, rate, seconds))

    def release(self) -> None:
        """The calls that are stalled go on."""
        self._releases += 1

    def heal(self) -> None:
        """Ends every fault, and comes up."""
        with self._lock:
            self._faults.disarm()
        self.release()
        self.up()

    def down(self) -> None:
        self._server.down()

    def up(self) -> None:
        self._server.up()

    @property
    def is_up(self) -> bool:
        return self._server.is_up

    # On the server's thread

    async def _serve(self, post: web.Request) -> web.Response:
        request = self._read(post, await post.read())
        with self._lock:
            taken = isinstance(request, Transaction) and request.transaction in self._accounts.taken
            faults, releases = self._faults.strike(request.kind, taken=taken), self._releases
            self._calls.append(call := Call(request, tuple(faults)))
        await asyncio.sleep(self.delay + (faults["slow"].seconds if "slow" in faults else 0))
        while "stall" in faults and releases == self._releases:
            await asyncio.sleep(_LOOK_SECONDS)
        if "lose-request" in faults or ("late" in faults and not await self._overtaken(request)):
            return _hang_up(post)
        answer = self._take(call)
        if "repeat" in faults:
            with self._lock:
                self._calls.append(again := Call(request, call.faults))
            answer = self._take(again)
        if "lose-answer" in faults:
            return _hang_up(post)
        if "error" in faults:
            raise web.HTTPInternalServerError
        body = {} if answer.available is None else {"available": answer.available}
        return web.json_response(body, status=answer.status)

    def _read(self, post: web.Request, body: bytes) -> Request:
        kind = post.path.removeprefix("/")
        try:
            self._verifier.verify(body, dict(post.headers), json_parse=False)
        except (WebhookVerificationError, ValueError) as error:
            self._object(f"A {kind} call is not signed as it should be: {error}.")
            raise web.HTTPUnauthorized(text="Sign it with this wallet's secret.") from None
        try:
            request = REQUESTS[kind].model_validate_json(body)
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))[:40] or 'body'}: {first['msg']}"
        else:
            if post.content_type != "application/json":
                problem = "its content type is not application/json"
            elif getattr(request, "transaction", None) not in (None, post.headers["webhook-id"]):
                problem = "its webhook-id is not its transaction"
            else:
                return request
        self._object(f"A {kind} call is malformed: {problem}.")
        raise web.HTTPBadRequest(text=problem)

    def _take(self, call: Call) -> Answer:
        with self._lock:
            try:
                answer = self._accounts.answer(call.request, refusing="refuse" in call.faults)
            except Objection as objection:
                self._object(f"{call.request!r} {objection}.")
                answer = Answer(NOT_TAKEN)
            call.status = answer.status
        return answer

    async def _overtaken(self, debit: Request) -> bool:
        assert isinstance(debit, Debit)
        deadline = time.monotonic() + _LOST_SECONDS
        while debit.transaction not in self._accounts.rollbacks:
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(_LOOK_SECONDS)
        return True

    def _object(self, objection: str) -> None:
        if objection not in self.objections:  # a table sends the same call again and again
            self.objections.append(objection)
            self.on_objection(objection)


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(_SECRET_BYTES)).decode()


def _checked(secret: str) -> str:
    try:
        key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if not secret.startswith("whsec_") or len(key) < _SECRET_BYTES:
        raise ValueError(
            f"The wallet's secret must be whsec_ and {_SECRET_BYTES} or more bytes in base64."
        )
    return secret


def _hang_up(post: web.Request) -> web.Response:
    if post.transport:
        post.transport.abort()
    return web.Response()
