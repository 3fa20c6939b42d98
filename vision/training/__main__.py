"""Trains the recogniser from a seed, and replaces the shipped model. Run it again to resume."""

import argparse
import operator
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2
import torch

from croupier_vision.network import MODEL
from training.run import SHIPPED, Run


def _use_one_thread() -> None:
    """Sums split among threads would round differently from one machine to the next."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--out", type=Path, default=MODEL, help="where to put the ONNX files")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for checkpoints")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the scenes and steps")
    parser.add_argument("--threads", type=int, default=2, help="jobs to run side by side")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not 0.001 <= options.effort <= 100 or options.threads < 1:
        parser.error("--effort must be from 0.001 to 100, and --threads at least 1")
    folder = options.work / f"seed-{options.seed}-effort-{options.effort:g}"
    folder.mkdir(parents=True, exist_ok=True)
    options.out.mkdir(parents=True, exist_ok=True)

    with ProcessPoolExecutor(options.threads, get_context("fork"), _use_one_thread) as pool:
        for jobs in Run(folder, options.seed, options.effort).stages():
            list(pool.map(operator.call, jobs))
    # The networks are replaced together, and only by a run that finishes.
    for name, course in SHIPPED.items():
        shutil.copyfile(folder / f"{course.name}.onnx", options.out / f"{name}.onnx")
    print(f"The model is in {options.out}. Delete {folder} before training a changed generator.")


if __name__ == "__main__":
    main()
