"""Changed copies of the table's frozen dataclasses."""

from typing import Any, Self


class Frozen:
    def with_(self, **changes: Any) -> Self:
        """As `dataclasses.replace`, in a fifth of the time: every card and bet comes this way."""
        fields = self.__dict__ | changes
        if len(fields) != len(self.__dict__):
            raise TypeError(f"{type(self).__name__} lacks one of {', '.join(changes)}")
        copy = object.__new__(type(self))
        object.__setattr__(copy, "__dict__", fields)
        return copy
