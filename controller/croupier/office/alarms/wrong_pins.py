"""Whether wrong PINs at one place, or for one member, are too many to be slips."""

from dataclasses import dataclass, field

from croupier.office.days import seconds_between

BURST_SECONDS = 900
# A patient guesser stays under any burst, so this many times as many in a day count too.
DAY_SECONDS, TIMES_IN_A_DAY = 86_400, 4


@dataclass
class WrongPins:
    tries: list[tuple[str, str]] = field(default_factory=list)  # when and where, in order

    def take(self, at: str, place: str, allowed: int) -> list[str]:
        """The places of the tries that make an alarm, if they do. The count then starts afresh.

        Tables' histories come in any order, so this need not be the latest try.
        """
        near = [each for each in self.tries if abs(seconds_between(each[0], at)) <= DAY_SECONDS]
        self.tries = sorted([*near, (at, place)], key=lambda each: each[0])
        for count, seconds in ((allowed, BURST_SECONDS), (allowed * TIMES_IN_A_DAY, DAY_SECONDS)):
            for start in range(len(self.tries) - count + 1):
                run = self.tries[start : start + count]
                if seconds_between(run[0][0], run[-1][0]) <= seconds:
                    self.tries = []
                    return [where for _, where in run]
        return []
