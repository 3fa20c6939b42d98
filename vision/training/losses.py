"""How far each network's answers are from the truth, part by part."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from croupier_vision.styles import CORRECTION, GLYPH, IS_INDEX, IS_RED, SUIT

Loss = Callable[[Tensor, Tensor], dict[str, Tensor]]


def detector_loss(maps: Tensor, target: Tensor) -> dict[str, Tensor]:
    logit, heat, studio, judged = maps[:, 0], target[:, 0], target[:, 6], target[:, 9]
    chance, peak = logit.sigmoid(), heat > 0.999
    missed = -functional.logsigmoid(logit) * (1 - chance) ** 2
    imagined = -functional.logsigmoid(-logit) * chance**2 * (1 - heat) ** 4 * judged
    weight = heat * (heat > 0.25)
    weight = weight / weight.sum().clamp(min=1)
    errors = (maps[:, 1:] - target[:, 1:9]).abs() * weight[:, None]
    style = functional.binary_cross_entropy_with_logits(maps[:, 6], studio, weight, reduction="sum")
    return {
        "heat": torch.where(peak, missed, imagined).sum() / peak.sum().clamp(min=1),
        "offset": errors[:, :2].sum() * 0.7,
        "direction": errors[:, 2:4].sum() * 1.5,
        "length": errors[:, 4].sum() * 2,
        "style": style * 0.5,
        "skew": (errors[:, 6:] * studio[:, None]).sum() * 1.5,
    }


def classifier_loss(output: Tensor, target: Tensor) -> dict[str, Tensor]:
    labelled = target[:, 0] >= 0
    seen, truth = output[labelled], target[labelled]
    glyph, suit = truth[:, 0].long(), truth[:, 1].long()
    return {
        "glyph": functional.cross_entropy(seen[:, GLYPH], glyph, label_smoothing=0.003),
        "suit": functional.cross_entropy(seen[:, SUIT], suit, label_smoothing=0.002) * 1.5,
        "ink": _yes_or_no(output[:, IS_RED], target[:, 2]) * 0.5,
        "index": _yes_or_no(output[:, IS_INDEX], target[:, 3]),
        "pose": functional.l1_loss(seen[:, CORRECTION], truth[:, 4:]) * 6,
    }


def locator_loss(output: Tensor, target: Tensor) -> dict[str, Tensor]:
    miss, log_error = (output[:, :2] - target[:, :2]).norm(dim=1), output[:, 2]
    return {
        "centre": miss.mean(),
        "error": (miss.detach() * (-log_error).exp() + log_error).mean() * 0.2,
        "side": _yes_or_no(output[:, 3], target[:, 2]),
    }


def _yes_or_no(logits: Tensor, truth: Tensor) -> Tensor:
    """A negative truth means that either answer will do."""
    return functional.binary_cross_entropy_with_logits(logits[truth >= 0], truth[truth >= 0])
