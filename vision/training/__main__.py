"""Trains the recogniser from nothing, and replaces the shipped model."""

import argparse
import math
import shutil
import tempfile
from dataclasses import astuple, dataclass
from pathlib import Path

import cv2
import torch

from croupier_vision.detector import Detector
from croupier_vision.network import MODEL
from training import networks, samples
from training.art import load_art
from training.chance import Dice
from training.fitting import classifier_loss, detector_loss, fit, locator_loss
from training.scenes import Scene, make_scene


@dataclass(frozen=True)
class Round:
    """Fresh scenes to add, then the steps that each network takes over all the scenes so far."""

    scenes: int
    detector: int
    classifier: int
    locator: int


ROUNDS = (Round(21_000, 5_000, 4_000, 3_000), Round(24_000, 5_000, 7_500, 2_500))


def train(folder: Path, effort: float, seed: int) -> None:
    torch.manual_seed(seed)
    art, dice = load_art(), Dice(seed)
    detector, classifier, locator = networks.Detector(), networks.classifier(), networks.locator()
    scenes: list[Scene] = []
    for number, plan in enumerate(ROUNDS, 1):
        print(f"Round {number} of {len(ROUNDS)}: drawing scenes", flush=True)
        fresh, *steps = (math.ceil(amount * effort) for amount in astuple(plan))
        scenes += [make_scene(art, dice) for _ in range(fresh)]

        batches = samples.detector_batches(scenes, dice)
        fit(detector, batches, detector_loss, steps[0], folder / "detector.onnx")

        finder = Detector(folder)
        decoys = [samples.find_decoys(scene, finder) for scene in scenes]
        batches = samples.classifier_batches(scenes, decoys, dice)
        fit(classifier, batches, classifier_loss, steps[1], folder / "classifier.onnx")

        batches = samples.locator_batches(scenes, dice)
        fit(locator, batches, locator_loss, steps[2], folder / "locator.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--out", type=Path, default=MODEL, help="where to put the ONNX files")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the scenes and steps")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not 0.001 <= options.effort <= 100 or options.threads < 1:
        parser.error("--effort must be from 0.001 to 100, and --threads at least 1")
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(options.threads)
    options.out.mkdir(parents=True, exist_ok=True)
    # The three networks are replaced together, and only by a run that finishes.
    with tempfile.TemporaryDirectory() as folder:
        train(Path(folder), options.effort, options.seed)
        for path in Path(folder).iterdir():
            shutil.copyfile(path, options.out / path.name)
    print(f"The model is in {options.out}")


if __name__ == "__main__":
    main()
