"""A whole controller in this process and in simulated time, with a camera on a simulated felt."""

from collections import deque
from functools import lru_cache
from types import SimpleNamespace
from unittest import mock

from croupier.devices import Eye
from croupier_sim.camera.scene import LOOP_FRAMES
from croupier_vision.capture import Arrival
from croupier_vision.frame import Frame
from croupier_vision.messages import Sight
from croupier_vision.reader import CardReader
from croupier_vision.recogniser import Recogniser
from tests.tabletop import Tabletop

FPS = 10

# A still table repeats a few JPEGs, and each need be decoded only once.
frame_of = lru_cache(maxsize=LOOP_FRAMES)(Frame)


class FilmedTable(Tabletop):
    """Calls stand in for the camera's socket and the recogniser's pipes. `film` passes the time."""

    def __init__(self, folder, felt, deck_file=None):
        camera = {"source": 0, "index_px": [*felt.index_range], "frame_px": [*felt.size]}
        camera |= {"deck": str(deck_file)} if deck_file else {}
        super().__init__(
            folder, "angel-eye", faces_at_draw=False, betting="terminals",
            sections={"camera": camera},
        )  # fmt: skip
        self.felt = felt
        self.frames = self.looks = 0
        self.sights = []

        eye = Eye(self.settings, self.settings.camera, self.loop.inbox)
        self.loop.transports.append(eye)
        self.loop.tell_camera = eye.follow
        self._camera, signals = eye.camera, deque()
        pipe = SimpleNamespace(put=lambda byte: signals.append((byte, self.now)))
        self._camera._recogniser = SimpleNamespace(signals=pipe)
        with mock.patch("croupier_vision.recogniser.CardReader", self._counting_reader):
            self._recogniser = Recogniser(self._camera._setup, signals, output=None)
        self._recogniser._capture = SimpleNamespace(take=self._next_frame, refusal=None)
        self._recogniser._send = self._deliver
        self.loop.step([])

    def film(self):
        """One frame's time. Gives the layouts that the camera reported in it."""
        self.frames += 1
        self.now += 1 / FPS
        before = len(self.sights)
        self._recogniser._watch_next_frame()
        self.loop.step(self.loop.inbox.take(0))
        return self.sights[before:]

    def _next_frame(self, timeout):
        return Arrival(frame_of(self.felt.jpeg(self.frames)), self.now, connection=1)

    def _deliver(self, message):
        if isinstance(message, Sight):
            self.sights.append(message.cards)
        self._camera._deliver(message)

    def _counting_reader(self, deck):
        reader = CardReader(threads=1, deck=deck)

        def read(image, index_px):
            self.looks += 1
            return reader.read(image, index_px)

        return SimpleNamespace(read=read)
