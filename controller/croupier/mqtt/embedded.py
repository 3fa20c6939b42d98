"""A broker inside the controller. It checks nobody's identity, so it only ever binds loopback."""

import asyncio
import logging
from typing import Any

from amqtt.broker import Broker
from amqtt.errors import BrokerError
from amqtt.session import Session

from croupier.errors import UserError
from croupier.listening import ports_to_try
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


class EmbeddedBroker:
    def __init__(self) -> None:
        self._broker: Broker | None = None

    async def start(self, port: int | None) -> BrokerAddress:
        """With no port, takes 1883 or the next free one."""
        for name in ("amqtt", "transitions"):  # they log every disconnection as an error
            logging.getLogger(name).setLevel(logging.CRITICAL)
        for candidate in ports_to_try(port, DEFAULT_PORT):
            broker = _MendedBroker(_configuration(candidate))
            try:
                await broker.start()
            except BrokerError:
                continue
            self._broker = broker
            server: Any = broker._servers["default"].instance
            return BrokerAddress(HOST, server.sockets[0].getsockname()[1])
        raise UserError(
            f"The embedded broker cannot listen on port {port or DEFAULT_PORT}: it is in use. "
            "Change mqtt.embedded_port, or set mqtt.url to use the broker that is there."
        )

    async def stop(self) -> None:
        if self._broker:
            await self._broker.shutdown()


def _configuration(port: int) -> dict[str, Any]:
    return {
        "listeners": {"default": {"type": "tcp", "bind": f"{HOST}:{port}"}},
        "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
        "session_expiry_interval": 3600,
    }
