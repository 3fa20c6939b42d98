"""A client of the embedded broker that may ask for anything."""

import socket
import time

import paho.mqtt.client as paho


class Client:
    """It is silent unless it is waiting."""

    def __init__(self, port, topics=(), *, user=None, will=None, keep_alive=60, id="", clean=True):
        self.heard, self._answers = [], []
        self.paho = paho.Client(paho.CallbackAPIVersion.VERSION2, id, clean_session=clean)
        self.paho.max_inflight_messages_set(0)
        self.paho.on_message = lambda _c, _u, m: self.heard.append((m.topic, m.payload.decode()))
        self.paho.on_connect = lambda _c, _u, flags, code, _p: self._answers.append((flags, code))
        self.paho.on_subscribe = lambda _c, _u, _m, codes, _p: self._answers.append(codes)
        if user:
            self.paho.username_pw_set(*user)
        if will:
            self.paho.will_set(*will, qos=1, retain=True)
        self.paho.connect("127.0.0.1", port, keep_alive)
        flags, code = self._answer()
        if code.is_failure:
            raise PermissionError(str(code))
        self.resumed = flags.session_present
        if topics:
            self.subscribe(*topics)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.paho.disconnect()

    def subscribe(self, *topics):
        self.paho.subscribe([(topic, 1) for topic in topics])
        assert not any(code.is_failure for code in self._answer())

    def publish(self, topic, payload, *, retain=False):
        self.wait(self.paho.publish(topic, payload, 1, retain).is_published)

    def vanish(self):
        """Returns once the broker has closed its own end."""
        line = self.paho.socket()
        line.settimeout(30)
        line.shutdown(socket.SHUT_WR)
        while line.recv(65536):
            pass

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not (found := condition()):
            assert time.monotonic() < deadline, self.heard[-5:]
            self.paho.loop(0.05)
        return found

    def _answer(self):
        return self.wait(lambda: self._answers).pop()
