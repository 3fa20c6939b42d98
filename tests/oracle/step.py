"""One exchange with the table: what it was told, and all that came back."""

from functools import cached_property
from typing import NamedTuple


class Command(NamedTuple):
    client: str
    id: str
    type: str
    fields: dict

    @property
    def price(self):
        """Of a bet, a slip, a bank or a bid."""
        fields = self.fields
        return fields.get("amount") or sum(bet["stake"] for bet in fields.get("bets", [fields]))


class Step:
    """`known` has the cards that the room had seen, and `named_source` is the table file's."""

    def __init__(self, before, inputs, after, published, known, named_source):
        self.before, self.inputs, self.after, self.published = before, inputs, after, published
        self.known, self.named_source = known, named_source
        self.source = before.source
        self.forked = inputs[0][0] == "fork"

    @cached_property
    def commands(self):
        asked = (given[1:] for given in self.inputs if given[0] == "command")
        return [Command(client, name, fields["type"], fields) for client, name, fields in asked]

    def said(self, kind):
        return [message for message in self.published if message.type == kind]
