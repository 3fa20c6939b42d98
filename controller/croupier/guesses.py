"""Makes whoever gives wrong PINs wait. It counts against the guesser, never the PIN's owner."""

import math
from dataclasses import dataclass

from croupier_core.deciding import Refused

MEMORY_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Source:
    """Waits a second after `tries` wrong PINs, and twice as long after each further one."""

    name: str
    tries: int
    longest_wait: int = MEMORY_SECONDS


# More than one address can use up in a day, so that a lone guesser slows nobody else.
STRANGERS = Source("strangers", 50)


def stranger(address: str | None) -> Source:
    return Source(f"address {address}", 5)


def insider(name: str) -> Source:
    """A dealer's client, or a browser that has signed in. Play may hang on its next try."""
    return Source(f"insider {name}", 5, 15 * 60)


class TooSoon(Refused):
    def __init__(self, seconds: int) -> None:
        if seconds < 120:
            super().__init__("rate-limited/pin-seconds", seconds=seconds)
        else:
            super().__init__("rate-limited/pin-minutes", minutes=math.ceil(seconds / 60))


@dataclass(frozen=True)
class _Guess:
    at: float
    member: str | None


class Guesses:
    """For one thread. The waits themselves bound how much it holds."""

    def __init__(self) -> None:
        self._wrong: dict[Source, list[_Guess]] = {}

    def allow(self, now: float, *sources: Source) -> None:
        """Raises `TooSoon` while any of them must wait. Such a try is not judged or counted."""
        wait = max(self._wait(now, source) for source in sources)
        if wait > 0:
            raise TooSoon(math.ceil(wait))

    def count(self, now: float, member: str | None, *sources: Source) -> None:
        """`member` is whose PIN was missed, or None if the name was wrong."""
        self._wrong = {s: recent for s in self._wrong if (recent := self._recent(now, s))}
        for source in sources:
            self._wrong.setdefault(source, []).append(_Guess(now, member))

    def forgive(self, member: str, source: Source) -> None:
        """Tries at others' PINs stand, or a dealer's own PIN would buy guesses at them."""
        if guesses := self._wrong.get(source):
            guesses[:] = [guess for guess in guesses if guess.member not in (member, None)]

    def _wait(self, now: float, source: Source) -> float:
        recent = self._recent(now, source)
        if len(recent) < source.tries:
            return 0
        return recent[-1].at + min(1 << (len(recent) - source.tries), source.longest_wait) - now

    def _recent(self, now: float, source: Source) -> list[_Guess]:
        return [guess for guess in self._wrong.get(source, ()) if now - guess.at < MEMORY_SECONDS]
