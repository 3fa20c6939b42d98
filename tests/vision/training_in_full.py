"""Needs PyTorch and the training art, so only `make test-training` runs it."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import torch

from croupier_vision.crops import Pose, Pyramid
from croupier_vision.detector import Detector
from croupier_vision.network import MODEL, Network
from croupier_vision.styles import Style
from tests.vision.drawn_table import Laid, table
from training.art import load_art
from training.chance import Dice
from training.fitting import fit
from training.run import LOCATOR
from training.samples import locator_batches
from training.scenes import make_scene


@pytest.mark.timeout(900)
def test_one_command_makes_every_network_of_the_model(tmp_path):
    out = tmp_path / "model"
    options = ["--effort", "0.004", "--out", out, "--work", tmp_path / "work"]
    subprocess.run([sys.executable, "-m", "training", *options], check=True)
    assert {path.name for path in out.iterdir()} == {path.name for path in MODEL.iterdir()}

    image = table([Laid("9S", 320 + 240j)])
    assert Detector(out).find(image, (28, 36), heat_min=0.001)
    for style in Style:
        crop = Pyramid(image).crop(Pose(281 + 192j, 32j), style.view)
        [output] = Network(out / f"{style.value}.onnx").run_crops([crop])
        [shipped] = Network(MODEL / f"{style.value}.onnx").run_crops([crop])
        assert output.shape == shipped.shape
        assert np.isfinite(output).all()


def test_a_run_that_resumes_ends_as_one_that_never_stopped(tmp_path):
    torch.set_num_threads(1)
    art = load_art()

    def trained(name, seed, *stops):
        folder, dice = tmp_path / name, Dice(seed)
        folder.mkdir()
        batches = partial(locator_batches, [make_scene(art, dice) for _ in range(20)])
        for until in stops:
            fit(LOCATOR, batches, until=until, steps=2, seed=seed, folder=folder)
        return (folder / "locator.onnx").read_bytes()

    assert trained("whole", 0, 2) == trained("resumed", 0, 1, 2) != trained("other", 1, 2)
