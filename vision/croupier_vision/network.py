"""Runs the shipped networks with `cv2.dnn`."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from croupier_vision.crops import Floats, Pixels, normalised

MODEL = Path(__file__).parent / "model"
CROPS_A_BATCH = 4


class Network:
    def __init__(self, path: Path) -> None:
        # OpenCV cannot open every path on Windows, so Python reads the file.
        weights = np.frombuffer(path.read_bytes(), np.uint8)

        # OpenCV plans a network afresh whenever its input changes shape, so keep one a shape.
        @lru_cache(maxsize=10)
        def planned(shape: tuple[int, ...]) -> cv2.dnn.Net:
            return cv2.dnn.readNetFromONNX(weights)

        self._planned = planned

    def run(self, batch: Floats) -> Floats:
        net = self._planned(batch.shape)
        net.setInput(np.ascontiguousarray(batch))
        return np.array(net.forward(), np.float32)

    def run_crops(self, crops: Sequence[Pixels]) -> Floats:
        """One row of outputs a crop. There must be at least one."""
        batch = normalised([*crops, *[crops[0]] * (-len(crops) % CROPS_A_BATCH)])
        parts = np.split(batch, len(batch) // CROPS_A_BATCH)
        return np.concatenate([self.run(part) for part in parts])[: len(crops)]
