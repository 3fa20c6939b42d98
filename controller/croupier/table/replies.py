"""Replies, and the memory of them that lets a command be sent again without harm."""

from typing import Any

from croupier.journal.records import Reply
from croupier.journal.writing import Journal
from croupier.messages import Refusal, body

AWAITED = ""  # in place of a reply's body, while the command awaits its debit


def reply(command_id: str | None, at: str, refusal: Refusal | None = None, **more: Any) -> str:
    if refusal:
        more["error"] = refusal
    return body(more, type="reply", id=command_id, ok=refusal is None, at=at)


class Replies:
    """Those of the journal, and those that the next commit will add to it."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.fresh: dict[tuple[str, str], Reply] = {}

    def earlier(self, client: str, command_id: str, shoe: int) -> Reply | None:
        fresh = self.fresh.get((client, command_id))
        return fresh or self._journal.reply(client, command_id, since_shoe=shoe - 1)

    def keep(self, client: str, command_id: str, shoe: int, digest: str, text: str) -> None:
        self.fresh[client, command_id] = Reply(client, command_id, shoe, digest, text)

    def complete(self, client: str, command_id: str, shoe: int, text: str) -> None:
        """For a command that has awaited its debit."""
        if awaited := self.earlier(client, command_id, shoe):
            self.keep(client, command_id, shoe, awaited.digest, text)

    def use_up(self, client: str, bet_id: str, shoe: int) -> None:
        """A wallet books each bet's id once, so a second bet with it would be free."""
        if not self.earlier(client, bet_id, shoe):
            self.keep(client, bet_id, shoe, digest="slip", text=AWAITED)
