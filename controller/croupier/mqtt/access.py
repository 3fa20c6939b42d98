"""Who may do what on a table's embedded broker."""

import logging

from croupier.messages import PUBLIC, ROOT
from croupier.passwords import digest, matches, new_password
from croupier.settings import Settings

log = logging.getLogger(__name__)
CONTROLLER = "(controller)"  # no client can have this name


class WrongPassword(Exception):
    pass


class Access:
    """A `name` is one that was proved, or None for a stranger."""

    def __init__(self, settings: Settings) -> None:
        self.secret = new_password()  # the controller's, for this start alone
        self._digests = {**settings.clients.passwords, CONTROLLER: digest(self.secret)}
        self._prefix = f"{ROOT}/{settings.table.id}/"
        self._public = {self._prefix + topic for topic in PUBLIC}
        self._unwarned = {f"{self._prefix}command/{n}": n for n in settings.clients.roles()}

    def identify(self, username: str | None, password: str | None) -> str | None:
        known = self._digests.get(username or "")
        if known is None or not password:
            return None
        if not matches(password, known):
            raise WrongPassword
        return username

    def may_read(self, name: str | None, topic: str) -> bool:
        return topic in self._public or self._owns(name, "client", topic)

    def may_publish(self, name: str | None, topic: str) -> bool:
        return self._owns(name, "command", topic)

    def note_dropped(self, topic: str) -> None:
        """MQTT 3.1.1 cannot tell the sender, so the log does, once for each listed client."""
        if name := self._unwarned.pop(topic, None):
            log.warning(
                "Broker: a command as %s was dropped, as its sender had not signed in as %s. "
                "`croupier password` gives a client its password.",
                *(name, name),
            )

    def _owns(self, name: str | None, kind: str, topic: str) -> bool:
        return name == CONTROLLER or (name is not None and topic == f"{self._prefix}{kind}/{name}")
