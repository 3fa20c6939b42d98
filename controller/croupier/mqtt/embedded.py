"""A broker inside the controller. It has no TLS, so it only ever binds loopback."""

import asyncio
import logging
import socket
from contextlib import closing, suppress
from typing import Any

from amqtt.adapters import StreamWriterAdapter
from amqtt.broker import Broker
from amqtt.contexts import Action
from amqtt.session import Session

from croupier.errors import UserError
from croupier.listening import ports_to_try
from croupier.mqtt.access import CONTROLLER, Access
from croupier.mqtt.gate import admit
from croupier.settings.values import BrokerAddress

HOST = "127.0.0.1"
DEFAULT_PORT = 1883


class _MendedBroker(Broker):
    """Mends two faults of amqtt 0.12.1, which is why that version is pinned."""

    async def _initialize_client_session(self, *args: Any, **kwargs: Any) -> Any:
        # It never drops a silent client, whose will therefore never fires.
        handler, session = await super()._initialize_client_session(*args, **kwargs)
        session.keep_alive += (session.keep_alive + 1) // 2

        def drop() -> None:
            self._dropping = asyncio.ensure_future(handler.handle_connection_closed())

        handler.handle_read_timeout = drop  # type: ignore[method-assign]
        return handler, session

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Session
    ) -> None:
        # It sends each new client the retained messages of everybody else's subscriptions.
        if any(own is session for own, _ in self._subscriptions.get(subscription[0], ())):
            await super()._publish_retained_messages_for_subscription(subscription, session)


class _GuardedBroker(_MendedBroker):
    """A session's user name is one that the gate has seen proved."""

    def __init__(self, access: Access) -> None:
        super().__init__(_configuration())
        self._access = access

    async def retain_message(
        self,
        source_session: Session | None,
        topic_name: str | None,
        data: bytes | bytearray | None,
        qos: int | None = None,
    ) -> None:
        # amqtt gives a retained message to anybody who subscribes, whatever the rules say.
        if self._access.is_public(topic_name or ""):
            await super().retain_message(source_session, topic_name, data, qos)

    async def _topic_filtering(self, session: Session, topic: str, action: Action) -> bool:
        # Not a plugin: amqtt waits for one while it walks its subscriptions, and loses the
        # message if somebody subscribes meanwhile.
        if action == Action.SUBSCRIBE:
            return True  # each delivery is judged, so that `#` brings what may be read
        if action == Action.RECEIVE:
            return self._access.may_read(session.username, topic)
        if not (allowed := self._access.may_publish(session.username, topic)):
            self._access.note_dropped(topic)
        return allowed


class EmbeddedBroker:
    def __init__(self, access: Access | None) -> None:
        """With no `access`, anybody may do anything."""
        self._access = access

    async def start(self, port: int | None) -> BrokerAddress:
        """With no port, takes 1883 or the next free one. Gives the controller's way in."""
        for name in ("amqtt", "transitions"):  # they log every disconnection as an error
            logging.getLogger(name).setLevel(logging.CRITICAL)
        access = self._access
        self._server = await self._bind(port)
        self._broker = _GuardedBroker(access) if access else _MendedBroker(_configuration())
        await self._broker.start()
        await self._server.start_serving()
        username, password = (CONTROLLER, access.secret) if access else (None, None)
        port = self._server.sockets[0].getsockname()[1]
        return BrokerAddress(HOST, port, username=username, password=password)

    async def stop(self) -> None:
        self._server.close()
        await self._broker.shutdown()

    async def _bind(self, port: int | None) -> asyncio.Server:
        for candidate in ports_to_try(port, DEFAULT_PORT):
            with suppress(OSError):
                return await asyncio.start_server(
                    self._serve, sock=socket.create_server((HOST, candidate)), start_serving=False
                )
        raise UserError(
            f"The embedded broker cannot listen on port {port or DEFAULT_PORT}: it is in use. "
            "Change mqtt.embedded_port or, if your own broker is there, set mqtt.url."
        )

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer):
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if admitted := await admit(reader, writer, self._access):
                await self._broker.external_connected(
                    admitted, StreamWriterAdapter(writer), "default"
                )


def _configuration() -> dict[str, Any]:
    return {
        "listeners": {"default": {"type": "external"}},
        "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
        "session_expiry_interval": 3600,
    }
