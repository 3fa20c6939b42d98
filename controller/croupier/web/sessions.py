"""Who is signed in, and at which browser. It is kept on disk, so that a restart stops nobody."""

import hashlib
import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from aiohttp import web
from pydantic import TypeAdapter

from croupier.staff import Member
from croupier.web.hub import Page

log = logging.getLogger(__name__)
Place = Literal["console", "terminal", "office"]
# A console's outlasts any shift. A terminal is furniture.
LIFETIME_SECONDS: dict[Place, int] = {
    "console": 16 * 3600,
    "terminal": 90 * 24 * 3600,
    "office": 12 * 3600,
}
# An ended session lets nobody in, but still tells its browser from a stranger's.
REMEMBERED_SECONDS = 30 * 24 * 3600
SESSIONS_PER_MEMBER_MAX = 8
RECHECK_SECONDS = 1  # how often they are compared with the staff file


@dataclass(frozen=True)
class Session:
    """Good only under the host name that it was opened at, and while its member's PIN stands."""

    name: str
    stamp: str
    place: Place
    host: str
    expires: float
    ended: bool = False

    @property
    def live(self) -> bool:
        return not self.ended and self.expires > time.time()

    @property
    def remembered(self) -> bool:
        return self.expires + REMEMBERED_SECONDS > time.time()


_FILE = TypeAdapter(dict[str, Session])


class Sessions:
    """Holds only a hash of each token, so that the file lets nobody in."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._pages: dict[Page, str] = {}  # each open socket's token
        try:
            self._open = _FILE.validate_json(path.read_bytes())
        except (OSError, ValueError):  # everybody signs in again
            self._open = {}

    def open(self, member: Member, place: Place, host: str, *, replacing: str = "") -> str:
        self._open.pop(_key(replacing), None)
        own = [key for key, session in self._open.items() if session.name == member.name]
        for key in sorted(own, key=lambda key: self._open[key].live)[: 1 - SESSIONS_PER_MEMBER_MAX]:
            del self._open[key]
        token, expires = secrets.token_urlsafe(32), time.time() + LIFETIME_SECONDS[place]
        self._open[_key(token)] = Session(member.name, member.stamp, place, host, expires)
        self._save()
        self.drop_signed_out_pages()
        return token

    def find(self, token: str) -> Session | None:
        session = self.recall(token)
        return session if session and session.live else None

    def recall(self, token: str) -> Session | None:
        """Also one that has ended."""
        session = self._open.get(_key(token))
        return session if session and session.remembered else None

    def end(self, token: str) -> None:
        if session := self.find(token):
            self._open[_key(token)] = replace(session, ended=True)
            self._save()
        self.drop_signed_out_pages()

    def end_all_but(self, welcome: Callable[[Session], bool]) -> None:
        kept = {
            key: session if welcome(session) else replace(session, ended=True)
            for key, session in self._open.items()
            if session.remembered
        }
        if kept != self._open:
            self._open = kept
            self._save()
        self.drop_signed_out_pages()

    @contextmanager
    def attach(self, page: Page, token: str) -> Iterator[None]:
        """Drops that page's socket when its session ends."""
        self._pages[page] = token
        try:
            yield
        finally:
            del self._pages[page]

    def drop_signed_out_pages(self) -> None:
        for page, token in self._pages.items():
            if self.find(token) is None:
                page.dropped.set()

    def has_page(self, name: str, *, besides: str) -> bool:
        """Whether that member has a socket open under another token."""
        others = (self.find(token) for token in self._pages.values() if token != besides)
        return any(session and session.name == name for session in others)

    def names(self) -> set[str]:
        return {session.name for session in self._open.values() if session.live}

    def __bool__(self) -> bool:
        return bool(self._open)

    def _save(self) -> None:
        draft = self._path.with_name(f"{self._path.name}.new")
        try:
            draft.touch(mode=0o600)
            draft.write_bytes(_FILE.dump_json(self._open))
            draft.replace(self._path)
        except OSError as error:
            log.warning("Cannot write %s: %s. A restart will sign pages out.", self._path, error)
            # An older copy would let back in whoever has signed out since.
            with suppress(OSError):
                self._path.unlink()


def set_cookie(response: web.Response, name: str, token: str, place: Place) -> None:
    response.set_cookie(
        name, token, max_age=LIFETIME_SECONDS[place] + REMEMBERED_SECONDS,
        path="/" if place == "office" else f"/{place}", httponly=True, samesite="Strict",
    )  # fmt: skip


def _key(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
