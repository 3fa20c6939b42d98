"""Signs staff in and out of the console and the terminals, and shuts out those who have left."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from typing import Any, cast

from aiohttp import web

from croupier.errors import UserError
from croupier.settings import Settings
from croupier.settings.sections import KEYBOARD
from croupier.staff import TABLE_ROLES, Member, Staff
from croupier.table.inbox import Inbox, Signal
from croupier.web.hub import Page
from croupier.web.json_bodies import read_fields, refusal
from croupier.web.pin_attempts import PinAttempts
from croupier.web.sessions import RECHECK_SECONDS, Place, Session, Sessions, set_cookie
from croupier_core.deciding import Refused
from croupier_core.events import table as table_events

log = logging.getLogger(__name__)


def place_of(request: web.Request) -> Place:
    return cast(Place, request.match_info.get("place", "console"))


class SignIn:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self._settings = settings
        self._inbox = inbox
        self._staff = Staff(settings.staff_path)
        self._members: dict[str, Member] = {}  # those who have a session
        self._colleagues: list[dict[str, object]] = []
        journal = settings.journal_path
        self._sessions = Sessions(journal.with_name(f"{journal.name}-sessions"))
        self._attempts = PinAttempts(self._note_wrong_pin)
        # One at a time, as each check of a PIN takes 16 MB.
        self._checker = ThreadPoolExecutor(1, "pins")

    async def describe(self, request: web.Request) -> web.Response:
        """What a page needs before it connects. Only a signed-in console learns of the staff."""
        place, member = place_of(request), await self._visitor(request)
        if member and place == "console":
            await self._list_colleagues()
        token = self._token(request)
        elsewhere = member is not None and self._sessions.has_page(member.name, besides=token)
        answer: dict[str, Any] = {
            "table": self._settings.table.id,
            "simulated": self._settings.table.simulated,
            "scanner": place == "console" and self._settings.shoe.port == KEYBOARD,
            "member": member and {"name": member.name, "role": member.role},
            "elsewhere": elsewhere,
            "office": bool(self._settings.clients.offices),
            "staff": self._colleagues if member and place == "console" else [],
        }
        return web.json_response(answer)

    async def sign_in(self, request: web.Request) -> web.Response:
        place, member = place_of(request), await self.check_pin(request)
        if not self._may_use(member, place):
            raise refusal(web.HTTPForbidden, Refused(f"forbidden/{place}"))
        self._members[member.name] = member
        token = self._sessions.open(member, place, request.host, replacing=self._token(request))
        response = web.json_response({"name": member.name, "role": member.role})
        set_cookie(response, self._cookie(request), token, place)
        return response

    async def sign_out(self, request: web.Request) -> web.Response:
        """A terminal is in a player's hands, so it takes a dealer's or a supervisor's PIN."""
        if place_of(request) == "terminal":
            await self.admit(request)
            if not self._may_use(await self.check_pin(request), "console"):
                raise refusal(web.HTTPForbidden, Refused("forbidden/sign-out"))
        self._sessions.end(self._token(request))
        return web.json_response({})

    async def admit(self, request: web.Request) -> Member:
        if member := await self._visitor(request):
            return member
        raise refusal(web.HTTPUnauthorized, Refused("signed-out"))

    def attach(self, page: Page, request: web.Request) -> AbstractContextManager[None]:
        return self._sessions.attach(page, self._token(request))

    async def check_pin(self, request: web.Request) -> Member:
        who, pin = await read_fields(request, staff=(str, int), pin=(str,))
        last = await self._last_session(request)
        return await asyncio.get_running_loop().run_in_executor(
            self._checker, self._verify, request.remote, last, who, pin
        )

    async def keep_checking(self) -> None:
        while True:
            if self._sessions:
                await self._check_sessions()
            await asyncio.sleep(RECHECK_SECONDS)

    def _verify(
        self, address: str | None, last: Session | None, who: str | int, pin: str
    ) -> Member:
        try:
            with self._attempts.attempt(address, last):
                member = self._staff.verify(who, pin)
        except UserError as error:
            log.error("%s", error)
            raise refusal(web.HTTPServiceUnavailable, Refused("busy/staff-file")) from None
        self._attempts.forgive(member, last)
        return member

    def _note_wrong_pin(self, name: str | None) -> None:
        self._inbox.signal(Signal("web", table_events.PinRefused(name)))

    async def _list_colleagues(self) -> None:
        with suppress(UserError):  # the last list stands
            self._colleagues = [
                {"name": member.name, "role": member.role, "number": member.number}
                for member in await asyncio.to_thread(self._staff.members)
                if member.role in TABLE_ROLES
            ]

    async def _check_sessions(self) -> None:
        try:
            # In turn with the PINs, so that an old list cannot shut out who has just signed in.
            loop, names = asyncio.get_running_loop(), self._sessions.names()
            members = await loop.run_in_executor(self._checker, self._staff.named, names)
        except UserError:  # a busy or broken file must not stop the deal
            return
        newcomers = {name: each for name, each in self._members.items() if name not in names}
        self._members = newcomers | {member.name: member for member in members}
        self._sessions.end_all_but(lambda session: self._holder(session) is not None)

    async def _last_session(self, request: web.Request) -> Session | None:
        if self._sessions.recall(self._token(request)):  # a stranger must not queue up checks
            await self._check_sessions()
        return self._sessions.recall(self._token(request))

    async def _visitor(self, request: web.Request) -> Member | None:
        session, here = await self._last_session(request), (place_of(request), request.host)
        if session and session.live and (session.place, session.host) == here:
            return self._holder(session)
        return None

    def _holder(self, session: Session) -> Member | None:
        member = self._members.get(session.name)
        if member and member.stamp == session.stamp and self._may_use(member, session.place):
            return member
        return None

    def _may_use(self, member: Member, place: Place) -> bool:
        if member.role == "terminal":
            return place == "terminal" and member.name in self._settings.clients.terminals
        return place == "console" and member.role in TABLE_ROLES

    def _cookie(self, request: web.Request) -> str:
        # Browsers share cookies between the ports of a host, and so between its tables.
        return f"croupier-{self._settings.table.id}-{place_of(request)}"

    def _token(self, request: web.Request) -> str:
        return request.cookies.get(self._cookie(request), "")
