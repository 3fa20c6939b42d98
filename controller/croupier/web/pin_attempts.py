"""Counts the wrong PINs that browsers give, for a table's pages and the office's alike."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aiohttp import web

from croupier.guesses import STRANGERS, Guesses, TooSoon, insider, stranger
from croupier.staff import Member, PinRefused
from croupier.web.json_bodies import refusal
from croupier.web.sessions import Session

log = logging.getLogger(__name__)


class PinAttempts:
    """Make one attempt at a time, so that each is counted before the next is allowed.

    `note_wrong_pin` is given the member's name, or None if that was wrong too.
    """

    def __init__(self, note_wrong_pin: Callable[[str | None], None]) -> None:
        self._note_wrong_pin = note_wrong_pin
        self._guesses = Guesses()

    @contextmanager
    def attempt(self, address: str | None, last: Session | None) -> Iterator[None]:
        """Goes around the check of a PIN, from a browser whose `last` session may be known."""
        # A known browser counts under its last member, who could otherwise make any number.
        sources = [insider(last.name)] if last else [stranger(address), STRANGERS]
        try:
            self._guesses.allow(time.monotonic(), *sources)
            yield
        except TooSoon as wait:
            raise refusal(web.HTTPTooManyRequests, wait) from None
        except PinRefused as refused:
            self._guesses.count(time.monotonic(), refused.name, *sources)
            log.warning("A wrong name or PIN came from %s.", address)
            self._note_wrong_pin(refused.name)
            raise refusal(web.HTTPForbidden, refused) from None

    def forgive(self, member: Member, last: Session | None) -> None:
        """Once that member has given the right PIN."""
        if last:
            self._guesses.forgive(member.name, insider(last.name))
