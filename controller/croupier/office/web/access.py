"""Signs managers and surveillance in and out, and shuts out those who have left."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from aiohttp import web

from croupier.errors import UserError
from croupier.office.staff import FloorStaff
from croupier.office.web.exchange import answer
from croupier.staff import OFFICE_ROLES, Member, PinRefused
from croupier.web.hub import Page
from croupier.web.json_bodies import read_fields
from croupier.web.pin_attempts import PinAttempts
from croupier.web.sessions import RECHECK_SECONDS, Session, Sessions, set_cookie


class Access:
    """`note_wrong_pin` is given the member's name, or None if that was wrong too."""

    def __init__(
        self, staff: FloorStaff, sessions: Path, note_wrong_pin: Callable[[str | None], None]
    ) -> None:
        self._staff = staff
        self._sessions = Sessions(sessions)
        self._attempts = PinAttempts(note_wrong_pin)
        # Each guess is counted before the next is allowed. And an old list cannot shut out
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
        response = answer(name=member.name, role=member.role)
        set_cookie(response, _cookie(request), token, "office")
        return response

    async def sign_out(self, request: web.Request) -> web.Response:
        self._sessions.end(_token(request))
        return answer()

    def attach(self, page: Page, request: web.Request) -> AbstractContextManager[None]:
        return self._sessions.attach(page, _token(request))

    async def keep_checking(self) -> None:
        while True:
            if self._sessions:
                with suppress(UserError):  # each request says what is wrong with the file
                    await self._check_sessions()
            self._sessions.drop_signed_out_pages()
            await asyncio.sleep(RECHECK_SECONDS)

    async def _verify(self, request: web.Request, who: str | int, pin: str) -> Member:
        last = self._sessions.recall(_token(request))
        with self._attempts.attempt(request.remote, last):
            member = await self._staff.verify(who, pin)
            if member.role not in OFFICE_ROLES:  # or a supervisor's PIN could be tried here
                raise PinRefused(member.name)
        self._attempts.forgive(member, last)
        return member

    async def _check_sessions(self) -> None:
        async with self._in_turn:
            members = {member.name: member for member in await self._staff.members()}
            self._sessions.end_all_but(lambda session: _holds(members.get(session.name), session))


def _holds(member: Member | None, session: Session) -> bool:
    return member is not None and member.stamp == session.stamp and member.role in OFFICE_ROLES


def _cookie(request: web.Request) -> str:
    """Browsers share cookies between the ports of a host, and so between its offices."""
    port = request.host.rpartition(":")[2]
    return f"croupier-office-{port}" if port.isascii() and port.isdigit() else "croupier-office"


def _token(request: web.Request) -> str:
    return request.cookies.get(_cookie(request), "")
