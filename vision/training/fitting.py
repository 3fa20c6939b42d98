"""Fits a network, a stretch of steps at a time, and saves it as ONNX."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from training.chance import Dice
from training.losses import Loss
from training.samples import Batch

MOMENTUM, WEIGHT_DECAY = 0.95, 0.05


@dataclass(frozen=True)
class Course:
    name: str
    network: Callable[[], nn.Module]
    loss: Loss
    stretches: int
    rate: float = 6e-3  # of learning, at the start
    after: "Course | None" = None  # whose weights it starts from


def fit(
    course: Course,
    batches: Callable[[Dice], Iterator[Batch]],
    *,
    until: int,
    steps: int,
    seed: int,
    folder: Path,
) -> None:
    """Goes on from the last checkpoint to stretch `until`, each stretch being `steps` long.

    A stretch has dice of its own, so a run that was interrupted ends as one that was not.
    """
    torch.manual_seed(seed)
    network = course.network()
    for weight in network.parameters():
        if weight.ndim == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    hidden = [weight for weight in network.parameters() if weight.ndim > 1][:-1]
    rest = [weight for weight in network.parameters() if all(weight is not h for h in hidden)]
    adam = torch.optim.AdamW(rest, weight_decay=0.01)
    momenta, done = [torch.zeros_like(weight) for weight in hidden], 0
    checkpoint = folder / f"{course.name}.pt"
    if checkpoint.exists():
        weights, optimiser, momenta, done = torch.load(checkpoint)
        network.load_state_dict(weights)
        adam.load_state_dict(optimiser)
    elif course.after:
        network.load_state_dict(torch.load(folder / f"{course.after.name}.pt")[0])

    for stretch in range(done, until):
        supply, losses = batches(Dice(f"{seed} {course.name} {stretch}")), Counter[str]()
        network.train()
        for step in range(stretch * steps + 1, (stretch + 1) * steps + 1):
            inputs, targets = map(torch.from_numpy, next(supply))
            output = network(inputs.contiguous(memory_format=torch.channels_last))
            parts = course.loss(output, targets)
            network.zero_grad()
            torch.autograd.backward(list(parts.values()))
            rate = course.rate * min(step / 50, 1.005 - step / steps / course.stretches)
            adam.param_groups[0]["lr"] = rate
            adam.step()
            for weight, momentum in zip(hidden, momenta, strict=True):
                _muon_step(weight, momentum, rate)
            losses.update({name: part.item() / steps for name, part in parts.items()})
        _export(network, inputs[:1], folder / f"{course.name}.onnx")
        partial = checkpoint.with_suffix(".partial")
        torch.save((network.state_dict(), adam.state_dict(), momenta, stretch + 1), partial)
        partial.replace(checkpoint)
        figures = ", ".join(f"{name} {value:.3f}" for name, value in losses.items())
        print(f"{course.name} {stretch + 1}/{course.stretches}: {figures}", flush=True)


def _muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    """Muon needs about half the steps of AdamW.

    PyTorch's own works in bfloat16, which without AVX-512 takes longer than the network does.
    """
    assert weight.grad is not None
    momentum.lerp_(weight.grad, 1 - MOMENTUM)
    update = weight.grad.lerp(momentum, MOMENTUM).flatten(1)
    update /= update.norm() + 1e-7
    for _ in range(5):  # Newton-Schulz, towards the nearest orthogonal matrix
        gram = update @ update.T
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    weight.data.mul_(1 - rate * WEIGHT_DECAY)
    weight.data.sub_(update.view(weight.shape), alpha=rate * 0.2 * max(update.shape) ** 0.5)


def _export(network: nn.Module, example: Tensor, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (example,),
            path,
            dynamo=False,  # the newer exporter needs onnxscript as well
            opset_version=13,
            input_names=["input"],
            dynamic_axes={"input": {0: "batch", 2: "rows", 3: "columns"}},
        )
