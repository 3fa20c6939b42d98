"""The table as the camera sees it, with a verb for everything that can happen there."""

import math
import random
import threading
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from croupier_core.cards import Card
from croupier_sim.camera.cloth import HEIGHT, WIDTH, cloth, slot
from croupier_sim.camera.faces import SHRINK
from croupier_sim.camera.paint import Image, Point
from croupier_sim.camera.scene import Laid, Scene
from croupier_sim.common.decks import DECKS
from croupier_sim.common.options import check_choice

JPEG_QUALITY = 88
SIDE_PX_MIN, SIDE_PX_MAX = 16, 8192


def check_size(width: int, height: int) -> None:
    if not all(SIDE_PX_MIN <= side <= SIDE_PX_MAX for side in (width, height)):
        raise ValueError(
            f"A frame cannot be {width} by {height}. "
            f"Use {SIDE_PX_MIN} to {SIDE_PX_MAX} pixels each way."
        )


class Felt:
    """A 1280x720 layout with one zone for each hand, left to right. Safe to share between threads.

    Points are (x, y) as shares of the frame. A hand's cards are counted from 0.
    """

    def __init__(
        self,
        hands: Sequence[str] = ("player", "banker"),
        seed: int = 0,
        deck: str = "english",
        *,
        printed_cards: bool = False,
    ) -> None:
        """With `printed_cards`, the cloth has a picture of a jack and an ace in each zone."""
        check_choice("deck", deck, DECKS)
        self._hands = tuple(hands)
        self._cloth = cloth(self._hands, printed_cards)
        self.zones = {
            hand: (column / len(hands), 0.0, (column + 1) / len(hands), 1.0)
            for column, hand in enumerate(hands)
        }
        self._random = random.Random(seed)
        self._lock = threading.RLock()
        self._scene = Scene(self._cloth, DECKS[deck])
        self._frozen: Scene | None = None
        # Drawing has its own lock so that a dealer never waits for a viewer.
        self._film_lock = threading.RLock()
        self._filmed: Scene | None = None
        self._drawings: dict[int, Image] = {}
        self._jpegs: dict[int, bytes] = {}

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of a frame of the felt."""
        return self._scene.size or (WIDTH, HEIGHT)

    @property
    def index_px(self) -> float:
        """The length of an upright card's index. A studio card's is 0.6 of the card's length."""
        return self._scene.design.index_length / SHRINK * self.size[1] / HEIGHT

    @property
    def index_range(self) -> tuple[int, int]:
        """`camera.index_px`, as a calibration would set it."""
        return math.floor(self.index_px / 1.2), math.ceil(self.index_px * 1.2)

    # Cards

    def place(self, hand: str, card: str, face_up: bool = True, *, overlap: bool = False) -> None:
        """Lays the hand's next card: the third sideways, and any extra card below it.

        With `overlap` it lands partly on the card before it.
        """
        with self._lock:
            before = self._positions(hand)
            x, y, degrees = slot(len(self._hands), self._hands.index(hand), len(before))
            if overlap and before:
                under_x, under_y = self._scene.cards[before[-1]].centre
                x, y = (under_x + 72, under_y + 14) if len(before) == 1 else (x, y - 64)
            jitter = self._random.uniform
            centre = (x + jitter(-5, 5), y + jitter(-6, 6))
            laid = Laid(hand, Card(card), centre, degrees + jitter(-4, 4), face_up)
            self._change(cards=(*self._scene.cards, laid))

    def turn(self, hand: str, index: int | None = None) -> None:
        """Turns one card face up, or the whole hand. This ends a squeeze."""
        with self._lock:
            for each in range(len(self._positions(hand))) if index is None else [index]:
                self._change_card(hand, each, face_up=True, squeezed=False)

    def squeeze(self, hand: str, index: int = 0) -> None:
        """Keeps bending and handling a card, its index hidden, until it is turned."""
        self._change_card(hand, index, face_up=False, squeezed=True)

    def swap(self, hand: str, index: int, card: str) -> None:
        """Puts another card exactly where this one lay."""
        self._change_card(hand, index, card=Card(card))

    def sweep(self) -> None:
        """Clears the cards, and any photograph being shown."""
        self._change(cards=(), backdrop=self._cloth)

    def show(self, image: Image | str | PathLike[str]) -> None:
        """Shows a photograph (a file or a BGR array) at its own size, until the next sweep."""
        if isinstance(image, np.ndarray):
            photograph: Image | None = image.copy()
        else:
            data = np.frombuffer(Path(image).read_bytes(), np.uint8)
            photograph = cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None
        if photograph is None:
            raise ValueError(f"{image} is not a picture. Use a JPEG or PNG file.")
        self._change(cards=(), backdrop=photograph)

    def where(self, hand: str, index: int) -> Point:
        """The centre of a card, for aiming a nuisance."""
        with self._lock:
            x, y = self._scene.cards[self._position(hand, index)].centre
        return x / WIDTH, y / HEIGHT

    # Nuisances

    def reach(self, point: Point | None) -> None:
        """Holds a person's hand over a point. `None` takes it away."""
        self._change(arm=point)

    def glare(self, point: Point | None) -> None:
        """Washes out the picture around a point. `None` ends it."""
        self._change(glare=point)

    def blur(self, sigma_px: float) -> None:
        self._change(blur=sigma_px)

    def noise(self, sigma: float) -> None:
        """Adds sensor noise, in levels out of 255, that differs from frame to frame."""
        self._change(noise=sigma)

    def shake(self, px: float) -> None:
        """Moves each frame up to this far from rest, and rolls it a little. 0 ends it."""
        if not 0 <= px < math.inf:
            raise ValueError(f"The camera cannot shake by {px} pixels. Use 0 or more.")
        self._change(shake=px)

    def resize(self, width: int, height: int) -> None:
        """Gives the same view in frames of another size, stretched if their shape differs."""
        check_size(width, height)
        self._change(size=(width, height))

    # Faults

    def darken(self, dark: bool = True) -> None:
        self._change(dark=dark)

    def freeze(self, frozen: bool = True) -> None:
        """Repeats the present picture, whatever happens on the table."""
        with self._lock:
            self._frozen = (self._frozen or self._scene) if frozen else None

    def knock(self, shift: Point | None = (0.08, 0.06)) -> None:
        """Shifts and slightly turns the view. `None` puts the camera back."""
        self._change(knock=shift)

    # Pictures

    def picture(self, frame: int = 0) -> Image:
        """The view as a read-only BGR array. `frame` moves noise, shaking and squeezes."""
        return self._film(*self._moment(frame))

    def jpeg(self, frame: int = 0) -> bytes:
        with self._film_lock:
            scene, phase = self._moment(frame)
            if scene is not self._filmed or phase not in self._jpegs:
                options = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY]
                _, encoded = cv2.imencode(".jpg", self._film(scene, phase), options)
                self._jpegs[phase] = encoded.tobytes()
            return self._jpegs[phase]

    def _moment(self, frame: int) -> tuple[Scene, int]:
        with self._lock:
            return (self._frozen, 0) if self._frozen else (self._scene, self._scene.phase(frame))

    def _film(self, scene: Scene, phase: int) -> Image:
        with self._film_lock:
            if scene is not self._filmed:
                self._filmed, self._drawings, self._jpegs = scene, {}, {}
            pose = phase if scene.squeezing else 0
            if pose not in self._drawings:
                self._drawings[pose] = scene.draw(pose)
                self._drawings[pose].flags.writeable = False
            return scene.expose(self._drawings[pose], phase)

    def _change(self, **changes: Any) -> None:
        with self._lock:
            self._scene = replace(self._scene, **changes)

    def _change_card(self, hand: str, index: int, **changes: Any) -> None:
        with self._lock:
            cards = list(self._scene.cards)
            position = self._position(hand, index)
            cards[position] = replace(cards[position], **changes)
            self._change(cards=tuple(cards))

    def _positions(self, hand: str) -> list[int]:
        if hand not in self._hands:
            raise ValueError(f"This felt has no hand {hand!r}. Use {' or '.join(self._hands)}.")
        return [position for position, laid in enumerate(self._scene.cards) if laid.hand == hand]

    def _position(self, hand: str, index: int) -> int:
        positions = self._positions(hand)
        if not 0 <= index < len(positions):
            raise ValueError(
                f"{hand} has no card {index}: it holds {len(positions)}, counted from 0."
            )
        return positions[index]
