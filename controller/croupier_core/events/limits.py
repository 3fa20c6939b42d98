"""Events about the limits that a supervisor sets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from croupier_core.events.base import Event
from croupier_core.limits import Notice, Override
from croupier_core.state import Table


def _off_notice(table: Table, wagers: Collection[str]) -> Table:
    left = (
        replace(notice, wagers={n: each for n, each in notice.wagers.items() if n not in wagers})
        for notice in table.notices
    )
    return table.with_(notices=tuple(notice for notice in left if notice.wagers))


@dataclass(frozen=True)
class NoticeGiven(Event):
    notice: Notice

    def apply(self, table: Table) -> Table:
        return table.with_(notices=(*table.notices, self.notice), notices_given=self.notice.id)


@dataclass(frozen=True)
class NoticeWithdrawn(Event):
    wagers: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        return _off_notice(table, self.wagers)


@dataclass(frozen=True)
class NoticeCounted(Event):
    """A restart goes on from here, as the screens show no notice while the controller is down."""

    notice: int
    seconds_left: int

    def apply(self, table: Table) -> Table:
        notices = (
            replace(each, seconds_left=self.seconds_left) if each.id == self.notice else each
            for each in table.notices
        )
        return table.with_(notices=tuple(notices))


@dataclass(frozen=True)
class LimitsApplied(Event):
    wagers: Mapping[str, Override]

    def apply(self, table: Table) -> Table:
        return _off_notice(table, self.wagers).with_(overrides={**table.overrides, **self.wagers})


@dataclass(frozen=True)
class LimitsLapsed(Event):
    """These wagers have changed in the table file, whose limits are in force again."""

    wagers: tuple[str, ...]

    def apply(self, table: Table) -> Table:
        left = {name: each for name, each in table.overrides.items() if name not in self.wagers}
        return table.with_(overrides=left)
