"""A twin of the table, which hears the same inputs with other faces on the concealed cards."""

from dataclasses import dataclass

from tests.oracle.broken import SECRECY, Broken
from tests.oracle.cards import Reading
from tests.oracle.rules import RANKS


def disguise(face):
    """Another value, whatever the rank."""
    return RANKS[(RANKS.index(face[0]) + 4) % len(RANKS)] + face[1]


@dataclass
class Twin:
    start: object = None  # the controller, before it was told any face that is still concealed
    inputs: tuple = ()  # since then
    secrets: frozenset = frozenset()
    controller: object = None

    def follow(self, before, inputs, after, published, concealed):
        secrets = concealed & {*self.secrets, *(reading.card for reading in _readings(inputs))}
        if not secrets:
            self.__init__()
            return
        if not secrets & self.secrets:
            self.start, self.inputs, self.controller = before, (), before
        elif self.secrets - secrets:  # a card was turned, so the twin needs its true face
            self.controller, _ = self.start.give(_disguised(self.inputs, secrets))
        self.controller, heard = self.controller.give(_disguised(inputs, secrets))
        self.inputs, self.secrets = (*self.inputs, *inputs), secrets
        if heard != published:
            raise Broken(SECRECY, "a message differs", f"{published} would be {heard}")
        if (other := self.controller.screen) != after.screen:
            leaks = {
                name: own for name, own in vars(after.screen).items() if own != vars(other)[name]
            }
            raise Broken(SECRECY, "the state differs", f"It gives away {leaks}")


def _readings(value):
    if isinstance(value, Reading):
        yield value
    elif isinstance(value, tuple | list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _readings(part)


def _disguised(value, secrets):
    if isinstance(value, Reading):
        return disguise(value) if value.card in secrets else value
    if isinstance(value, tuple | list):
        return tuple(_disguised(part, secrets) for part in value)
    if isinstance(value, dict):
        return {key: _disguised(part, secrets) for key, part in value.items()}
    return value
