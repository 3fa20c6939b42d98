"""Signs managers and surveillance in and out, and shuts out those who have left."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aiohttp import web

from croupier.errors import UserError
from croupier.guesses import STRANGERS, Guesses, TooSoon, insider, stranger
from croupier.office.staff import FloorStaff
from croupier.office.web.exchange import answer
from croupier.staff import OFFICE_ROLES, Member, PinRefused
from croupier.web.hub import Page
from croupier.web.json_bodies import read_fields, refusal
from croupier.web.sessions import LIFETIME_SECONDS, REMEMBERED_SECONDS, Session, Sessions

log = logging.getLogger(__name__)
ROLL_CALL_SECONDS = 1


class Access:
    """`note_wrong_pin` is given the member's name, or None if that was wrong too."""

    def __init__(
        self, staff: FloorStaff, sessions: Path, note_wrong_pin: Callable[[str | None], None]
    ) -> None:
        self._staff = staff
        self._sessions = Sessions(sessions)
        self._note_wrong_pin = note_wrong_pin
        self._guesses = Guesses()
        self._sockets: dict[Page, str] = {}
        # Each guess is counted before the next is allowed. And an old roll cannot shut out
        # somebody who has just signed in.
        self._in_turn = asyncio.Lock()

    async def member(self, request: web.Request) -> Member | None:
        """Who is signed in, as the staff file has them now."""
        session = self._sessions.find(_token(request))
        if session is None or session.host != request.host:
            return None
        member = await self._staff.find(session.name)
        return member if _holds(member, session) else None

    async def has_manager(self) -> bool:
        return any(each.role == "manager" and each.has_pin for each in await self._staff.members())

    async def sign_in(self, request: web.Request) -> web.Response:
        who, pin = await read_fields(request, staff=(str, int), pin=(str,))
        async with self._in_turn:
            member = await self._verify(request, who, pin)
            token = self._sessions.open(member, "office", request.host, replacing=_token(request))
        self._drop_sockets()
        response = answer(name=member.name, role=member.role)
        response.set_cookie(
            _cookie(request), token, max_age=LIFETIME_SECONDS["office"] + REMEMBERED_SECONDS,
            httponly=True, samesite="Strict",
        )  # fmt: skip
        return response

    async def sign_out(self, request: web.Request) -> web.Response:
        self._sessions.end(_token(request))
        self._drop_sockets()
        return answer()

    @contextmanager
    def tying(self, page: Page, request: web.Request) -> Iterator[None]:
        """Drops that page's socket when its session ends."""
        self._sockets[page] = _token(request)
        try:
            yield
        finally:
            del self._sockets[page]

    async def keep_checking(self) -> None:
        while True:
            if self._sessions:
                with suppress(UserError):  # each request says what is wrong with the file
                    await self._call_the_roll()
            self._drop_sockets()
            await asyncio.sleep(ROLL_CALL_SECONDS)

    async def _verify(self, request: web.Request, who: str | int, pin: str) -> Member:
        last = self._sessions.recall(_token(request))
        sources = [insider(last.name)] if last else [stranger(request.remote), STRANGERS]
        try:
            self._guesses.allow(time.monotonic(), *sources)
            member = await self._staff.verify(who, pin)
            if member.role not in OFFICE_ROLES:  # or a supervisor's PIN could be tried here
                raise PinRefused(member.name)
        except TooSoon as wait:
            raise refusal(web.HTTPTooManyRequests, wait) from None
        except PinRefused as refused:
            self._guesses.count(time.monotonic(), refused.name, *sources)
            self._note_wrong_pin(refused.name)
            log.warning("A wrong name or PIN came from %s.", request.remote)
            raise refusal(web.HTTPForbidden, refused) from None
        if last:
            self._guesses.forgive(member.name, insider(last.name))
        return member

    async def _call_the_roll(self) -> None:
        async with self._in_turn:
            members = {member.name: member for member in await self._staff.members()}
            self._sessions.end_all_but(lambda session: _holds(members.get(session.name), session))

    def _drop_sockets(self) -> None:
        for page, token in self._sockets.items():
            if self._sessions.find(token) is None:
                page.dropped.set()


def _holds(member: Member | None, session: Session) -> bool:
    return member is not None and member.stamp == session.stamp and member.role in OFFICE_ROLES


def _cookie(request: web.Request) -> str:
    """Browsers share cookies between the ports of a host, and so between its offices."""
    port = request.host.rpartition(":")[2]
    return f"croupier-office-{port}" if port.isascii() and port.isdigit() else "croupier-office"


def _token(request: web.Request) -> str:
    return request.cookies.get(_cookie(request), "")
