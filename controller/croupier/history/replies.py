"""The bodies of the replies to an office's lookups."""

from dataclasses import dataclass
from typing import Any

from croupier_core.public.types import ResultView


@dataclass(frozen=True)
class HistoryPage:
    """The `records` of the entries after `since`, up to `through`, whose time is `through_at`.

    `began` is the time of entry 1, which a journal shares with its forks. Unless it `follows`,
    the journal has no such entry at that time, and there are no records. While there is `more`,
    ask again.
    """

    began: str
    follows: bool
    through: int
    through_at: str
    more: bool
    currency: str
    minor_digits: int
    records: tuple[dict[str, Any], ...]


@dataclass(frozen=True)
class AnchorView:
    """`entry` and `hash` are null if no shoe has ended since `after`.

    If those entries have been `altered`, the journal's own hash of `entry` is another.
    """

    entry: int | None
    hash: str | None
    altered: bool


@dataclass(frozen=True)
class LineView:
    entry: int
    at: str
    source: str
    kind: str
    text: str


@dataclass(frozen=True)
class PictureView:
    """It is `withheld` until its shoe has ended if a concealed card was on the table."""

    at: str
    sha256: str
    withheld: bool


@dataclass(frozen=True)
class TimelineView:
    """A coup as `croupier journal show` tells it. If it is `sealed`, some of it is masked."""

    coup: int
    shoe: int
    number: int | None
    sealed: bool
    results: tuple[ResultView, ...]
    pictures: tuple[PictureView, ...]
    lines: tuple[LineView, ...]
    more: bool


@dataclass(frozen=True)
class PicturePart:
    """Bytes of a JPEG file, in base64. While there is `more`, ask again and `skip` them."""

    jpeg: str
    more: bool
