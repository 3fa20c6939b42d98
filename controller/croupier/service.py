"""Puts one table together from its settings, and takes it apart again."""

import logging
from contextlib import ExitStack
from typing import Protocol, Self

from croupier.devices import Eye, Shoe
from croupier.journal.evidence import EvidenceStore
from croupier.journal.reading import rule_out_the_disk
from croupier.journal.records import JournalDamage
from croupier.journal.writing import Journal
from croupier.listening import ServerThread
from croupier.mqtt.link import MqttLink
from croupier.settings import Settings
from croupier.settings.values import BrokerAddress
from croupier.table.loop import TableLoop
from croupier.table.photographer import Photographer
from croupier.wallet.courier import Courier
from croupier.web.server import WebServer

log = logging.getLogger(__name__)


class Part(Protocol):
    def start(self) -> None: ...

    def stop(self) -> None: ...


class Service:
    """Entering it starts every part; `run` then deals until `stop`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.addresses: dict[str, str] = {}
        self.shoe: Shoe | None = None
        self._parts = ExitStack()

    def __enter__(self) -> Self:
        try:
            with self._parts:
                self._start()
                self._parts = self._parts.pop_all()
        except JournalDamage:
            rule_out_the_disk(self.settings.journal_path)
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.table.inbox.close()
        self._parts.close()

    def run(self) -> None:
        self.table.run()

    def stop(self) -> None:
        """Any thread may call it."""
        self.table.inbox.close()

    def _start(self) -> None:
        settings, parts = self.settings, self._parts
        journal = Journal(settings.journal_path, settings.table.id)
        parts.callback(journal.close)
        if not journal.length:
            log.info("Journal: %s is new.", journal.path)
        self.table = table = TableLoop(settings, journal)
        parts.callback(table.mark_time)
        servers = ServerThread()
        parts.callback(servers.stop)

        brokers = settings.mqtt.brokers or (self._embed_broker(servers),)
        self.addresses["mqtt"] = str(brokers[0])
        link = MqttLink(settings, brokers, table, journal.published)
        table.transports.append(link)
        table.published = lambda: link.published
        pages = WebServer(settings, table, servers, self._scanned)
        table.transports += pages.transports

        if settings.camera:
            eye = Eye(settings, settings.camera, table.inbox)
            store = EvidenceStore(settings.journal_path, settings.camera.evidence_mb * 1_000_000)
            table.photographer = Photographer(store, eye.camera.picture)
            table.photographer.recall(journal)
            table.transports.append(eye)
            table.tell_camera = eye.follow
            self._launch(store)
            self._launch(eye.camera)
        if settings.money.source == "wallet":
            table.wallet = courier = Courier(settings, table.inbox)
            self._launch(courier)
        table.step([])  # so that the broker is given a state from the first
        if settings.shoe.port:
            self.shoe = Shoe(settings, table.inbox, journal.heard.last_frame)
        self._launch(pages)
        self.addresses = pages.addresses | self.addresses
        self._launch(link)
        if settings.clients.offices:
            self._serve_offices(link, journal)
        if self.shoe:  # last, so that no card is read by a controller that then fails to start
            self._launch(self.shoe)

    def _serve_offices(self, link: MqttLink, journal: Journal) -> None:
        # Imported here to spare a table with no office its weight.
        from croupier.history.lookups import Lookups
        from croupier.history.serving import LookupThread

        lookups = Lookups(self.settings)
        self._launch(LookupThread(lookups, self.table, journal, lambda m: link.send([m], [])))

    def _scanned(self, code: str) -> None:
        assert self.shoe is not None
        self.shoe.scanned(code)

    def _launch(self, part: Part) -> None:
        part.start()
        self._parts.callback(part.stop)

    def _embed_broker(self, servers: ServerThread) -> BrokerAddress:
        # Imported here to spare a table on another broker its weight.
        from croupier.mqtt.access import Access
        from croupier.mqtt.embedded import EmbeddedBroker

        broker = EmbeddedBroker(None if self.settings.table.simulated else Access(self.settings))
        address = servers.run(broker.start(self.settings.mqtt.embedded_port))
        self._parts.callback(lambda: servers.wind_up(broker.stop()))
        return address
