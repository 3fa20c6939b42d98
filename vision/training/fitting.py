"""The losses, and the loop that fits a network and saves it as ONNX."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.samples import Batch

Loss = Callable[[Tensor, Tensor], dict[str, Tensor]]
LEARNING_RATE = 6e-3


def detector_loss(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    logit, heat, judged = maps[:, 0], target[:, 0], target[:, 6]
    chance, peak = logit.sigmoid(), heat > 0.999
    missed = -functional.logsigmoid(logit) * (1 - chance) ** 2
    imagined = -functional.logsigmoid(-logit) * chance**2 * (1 - heat) ** 4 * judged
    weight = (heat * (heat > 0.25))[:, None]
    errors = (maps[:, 1:] - target[:, 1:6]).abs() * weight / weight.sum().clamp(min=1)
    return {
        "heat": torch.where(peak, missed, imagined).sum() / peak.sum().clamp(min=1),
        "offset": errors[:, :2].sum() * 0.7,
        "direction": errors[:, 2:4].sum() * 1.5,
        "length": errors[:, 4].sum() * 2,
    }


def classifier_loss(output: Tensor, target: Tensor) -> dict[str, Tensor]:
    labelled, judged = target[:, 0] >= 0, target[:, 2] >= 0
    seen, truth = output[labelled], target[labelled]
    return {
        "rank": functional.cross_entropy(seen[:, :13], truth[:, 0].long(), label_smoothing=0.005),
        "suit": functional.cross_entropy(seen[:, 13:17], truth[:, 1].long(), label_smoothing=0.002)
        * 1.5,
        "index": functional.binary_cross_entropy_with_logits(output[judged, 17], target[judged, 2]),
        "pose": functional.l1_loss(seen[:, 18:], truth[:, 3:]) * 4,
    }


def locator_loss(output: Tensor, target: Tensor) -> dict[str, Tensor]:
    miss, log_error = (output[:, :2] - target[:, :2]).norm(dim=1), output[:, 2]
    return {
        "centre": miss.mean(),
        "error": (miss.detach() * (-log_error).exp() + log_error).mean() * 0.2,
        "side": functional.binary_cross_entropy_with_logits(output[:, 3], target[:, 2]),
    }


def fit(network: nn.Module, batches: Iterator[Batch], loss: Loss, steps: int, path: Path) -> None:
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    # Muon needs about half the steps of AdamW, but takes only matrices: give it flat views.
    hidden = [weight for weight in network.parameters() if weight.ndim > 1][:-1]
    views = [_flat(weight.data) for weight in hidden]
    rest = [weight for weight in network.parameters() if all(weight is not h for h in hidden)]
    optimisers: tuple[torch.optim.Optimizer, ...] = (
        torch.optim.Muon(views, LEARNING_RATE, 0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, LEARNING_RATE, weight_decay=0.01),
    )
    bfloat16 = torch.cpu._is_avx512_bf16_supported()  # elsewhere it is slower than float32
    recent: dict[str, float] = {}
    for step in range(1, steps + 1):
        inputs, targets = map(torch.from_numpy, next(batches))
        with torch.autocast("cpu", enabled=bfloat16):
            output = network(inputs.contiguous(memory_format=torch.channels_last))
        parts = loss(output.float(), targets)
        network.zero_grad()
        torch.autograd.backward(list(parts.values()))
        for view, weight in zip(views, hidden, strict=True):
            assert weight.grad is not None
            view.grad = _flat(weight.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(step / 50, 1.01 - step / steps)
            optimiser.step()
        for name, part in parts.items():
            recent[name] = recent.get(name, 0) + part.item() / 250
        if step % 250 == 0:
            figures = ", ".join(f"{name} {value:.3f}" for name, value in recent.items())
            print(f"{path.stem} {step}/{steps}: {figures}", flush=True)
            recent.clear()
    _export(network, inputs[:1], path)


def _flat(weight: Tensor) -> Tensor:
    return weight.movedim(1, -1).view(len(weight), -1)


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
