"""Signs staff in and out of the console and the terminals, and shuts out those who have left."""

import asyncio
import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, cast

from aiohttp import web

from croupier.errors import UserError
from croupier.guesses import STRANGERS, Guesses, TooSoon, insider, stranger
from croupier.settings import Settings
from croupier.settings.sections import KEYBOARD
from croupier.staff import TABLE_ROLES, Member, PinRefused, Staff
from croupier.table.inbox import Inbox, Signal
from croupier.web.hub import Page
from croupier.web.json_bodies import read_fields, refusal
from croupier.web.sessions import LIFETIME_SECONDS, REMEMBERED_SECONDS, Place, Session, Sessions
from croupier_core.deciding import Refused
from croupier_core.events import table as table_events

log = logging.getLogger(__name__)
ROLL_CALL_SECONDS = 1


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
        self._inside: dict[Page, str] = {}
        self._guesses = Guesses()
        # One at a time, as each check of a PIN takes 16 MB.
        self._checker = ThreadPoolExecutor(1, "pins")

    async def describe(self, request: web.Request) -> web.Response:
        """What a page needs before it connects. Only a signed-in console learns of the staff."""
        place, member = place_of(request), await self._visitor(request)
        if member and place == "console":
            await self._list_colleagues()
        answer: dict[str, Any] = {
            "table": self._settings.table.id,
            "simulated": self._settings.table.simulated,
            "scanner": place == "console" and self._settings.shoe.port == KEYBOARD,
            "member": member and {"name": member.name, "role": member.role},
            "elsewhere": member is not None and self._has_another_page(member, request),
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
        self._show_out()
        response = web.json_response({"name": member.name, "role": member.role})
        response.set_cookie(
            self._cookie(request), token, max_age=LIFETIME_SECONDS[place] + REMEMBERED_SECONDS,
            path=f"/{place}", httponly=True, samesite="Strict",
        )  # fmt: skip
        return response

    async def sign_out(self, request: web.Request) -> web.Response:
        """A terminal is in a player's hands, so it takes a dealer's or a supervisor's PIN."""
        if place_of(request) == "terminal":
            await self.admit(request)
            if not self._may_use(await self.check_pin(request), "console"):
                raise refusal(web.HTTPForbidden, Refused("forbidden/sign-out"))
        self._sessions.end(self._token(request))
        self._show_out()
        return web.json_response({})

    async def admit(self, request: web.Request) -> Member:
        if member := await self._visitor(request):
            return member
        raise refusal(web.HTTPUnauthorized, Refused("signed-out"))

    @contextmanager
    def escort(self, request: web.Request, page: Page) -> Iterator[None]:
        """Drops the page when its session ends."""
        self._inside[page] = self._token(request)
        try:
            yield
        finally:
            del self._inside[page]

    async def check_pin(self, request: web.Request) -> Member:
        who, pin = await read_fields(request, staff=(str, int), pin=(str,))
        last = await self._last_session(request)
        return await asyncio.get_running_loop().run_in_executor(
            self._checker, self._verify, request.remote, last, who, pin
        )

    async def patrol(self) -> None:
        while True:
            if self._sessions:
                await self._call_the_roll()
            await asyncio.sleep(ROLL_CALL_SECONDS)

    def _verify(
        self, address: str | None, last: Session | None, who: str | int, pin: str
    ) -> Member:
        # A known browser counts under its last member, who could otherwise make any number.
        sources = [insider(last.name)] if last else [stranger(address), STRANGERS]
        try:
            self._guesses.allow(time.monotonic(), *sources)
            member = self._staff.verify(who, pin)
        except TooSoon as wait:
            raise refusal(web.HTTPTooManyRequests, wait) from None
        except PinRefused as refused:
            self._guesses.count(time.monotonic(), refused.name, *sources)
            log.warning("A wrong name or PIN came from %s.", address)
            self._inbox.signal(Signal("web", table_events.PinRefused(refused.name)))
            raise refusal(web.HTTPForbidden, refused) from None
        except UserError as error:
            log.error("%s", error)
            raise refusal(web.HTTPServiceUnavailable, Refused("busy/staff-file")) from None
        if last:
            self._guesses.forgive(member.name, insider(last.name))
        return member

    async def _list_colleagues(self) -> None:
        with suppress(UserError):  # the last list stands
            self._colleagues = [
                {"name": member.name, "role": member.role, "number": member.number}
                for member in await asyncio.to_thread(self._staff.members)
                if member.role in TABLE_ROLES
            ]

    async def _call_the_roll(self) -> None:
        try:
            # In turn with the PINs, so that an old roll cannot shut out who has just signed in.
            loop, names = asyncio.get_running_loop(), self._sessions.names()
            members = await loop.run_in_executor(self._checker, self._staff.named, names)
        except UserError:  # a busy or broken file must not stop the deal
            return
        newcomers = {name: each for name, each in self._members.items() if name not in names}
        self._members = newcomers | {member.name: member for member in members}
        self._sessions.end_all_but(lambda session: self._holder(session) is not None)
        self._show_out()

    def _has_another_page(self, member: Member, request: web.Request) -> bool:
        others = (token for token in self._inside.values() if token != self._token(request))
        return any(s and s.name == member.name for s in map(self._sessions.find, others))

    def _show_out(self) -> None:
        for page, token in self._inside.items():
            if self._sessions.find(token) is None:
                page.dropped.set()

    async def _last_session(self, request: web.Request) -> Session | None:
        if self._sessions.recall(self._token(request)):  # a stranger must not queue up roll calls
            await self._call_the_roll()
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
