"""Reads a client's CONNECT before the embedded broker does, and passes on only what was proved.

amqtt's own hook for passwords comes too late: by then it has handed the session of that client id
to the newcomer, or deleted it. Nor does it ask anybody about a will.
"""

import asyncio
import struct
import uuid

from amqtt.adapters import BufferReader, StreamReaderAdapter
from amqtt.errors import AMQTTError, MQTTError, NoDataError
from amqtt.mqtt.connack import NOT_AUTHORIZED, UNACCEPTABLE_PROTOCOL_VERSION, ConnackPacket
from amqtt.mqtt.connect import ConnectPacket, ConnectVariableHeader
from amqtt.mqtt.packet import CONNECT, MQTTFixedHeader

from croupier.mqtt.access import Access, WrongPassword

CONNECT_SECONDS = 10
CONNECT_BYTES_MAX = 65_000
_MQTT_3_1_1 = ("MQTT", 4)
_UNREADABLE = (AMQTTError, MQTTError, NoDataError, EOFError, OSError, struct.error)


class _Refused(Exception):
    """Its argument, if it has one, is the code to answer with."""


class Admitted(StreamReaderAdapter):
    """A client's stream, which starts with the CONNECT that the broker is to see."""

    def __init__(self, connect: ConnectPacket, rest: asyncio.StreamReader) -> None:
        super().__init__(rest)
        self._first = bytes(connect.to_bytes())

    async def read(self, n: int = -1) -> bytes:
        if not self._first:
            return await super().read(n)
        data, self._first = self._first[:n], self._first[n:]
        return data


async def admit(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, access: Access | None
) -> Admitted | None:
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            connect = await _read_connect(reader)
        if access:
            _vouch(connect, access)
        return Admitted(connect, reader)
    except _Refused as refused:
        for code in refused.args:
            writer.write(ConnackPacket.build(0, code).to_bytes())
    except _UNREADABLE:
        pass
    return None


async def _read_connect(reader: asyncio.StreamReader) -> ConnectPacket:
    fixed = await MQTTFixedHeader.from_stream(StreamReaderAdapter(reader))
    if not fixed or fixed.packet_type != CONNECT or fixed.remaining_length > CONNECT_BYTES_MAX:
        raise _Refused
    rest = BufferReader(await reader.readexactly(fixed.remaining_length))
    header = await ConnectVariableHeader.from_stream(rest, fixed)
    if (header.proto_name, header.proto_level) != _MQTT_3_1_1:
        raise _Refused(UNACCEPTABLE_PROTOCOL_VERSION)
    connect = await ConnectPacket.from_stream(rest, fixed, header)
    lacking = (
        (connect.will_flag and connect.will_message is None)
        or (connect.username_flag and connect.username is None)
        or (connect.password_flag and connect.password is None)
    )
    if lacking:
        raise _Refused
    return connect


def _vouch(connect: ConnectPacket, access: Access) -> None:
    try:
        name = access.identify(connect.username, connect.password)
    except WrongPassword:
        raise _Refused(NOT_AUTHORIZED) from None
    connect.username_flag, connect.password_flag = name is not None, False
    # Each name has client ids of its own, and a stranger's is one that nobody can ask for.
    if name:
        connect.client_id = f"{name}/{connect.client_id}"
    else:
        connect.client_id, connect.clean_session_flag = uuid.uuid4().hex, True
    if not access.may_publish(name, connect.will_topic or ""):
        connect.will_flag, connect.will_retain_flag, connect.will_qos = False, False, 0
