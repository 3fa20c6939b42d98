"""The networks. Each is plain convolutions, which `cv2.dnn` runs quickly everywhere."""

import torch
from torch import Tensor, nn

from croupier_vision.styles import FEATURES


def _conv(inputs: int, outputs: int, *, size: int = 3, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _head(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Flatten(),
        nn.Linear(inputs, hidden, bias=False),
        nn.BatchNorm1d(hidden),
        nn.ReLU(inplace=True),
        nn.Linear(hidden, outputs),
    )


class Detector(nn.Module):
    """For each cell of 8 by 8 pixels: heat, offset (2), direction (2), log length, whether it is
    a studio card, and that card's skew (2).
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(16, 32), _conv(32, 32, stride=2), _conv(32, 32))
        self.coarse = nn.Sequential(
            _conv(32, 64, stride=2),
            _conv(64, 64),
            _conv(64, 64),
            _conv(64, 64),
            _conv(64, 32, size=1),
            nn.Upsample(scale_factor=2),
        )
        maps = nn.Conv2d(40, 9, 1)
        assert maps.bias is not None
        nn.init.constant_(maps.bias[:1], -4)  # indices are rare
        self.head = nn.Sequential(_conv(32, 40), maps)

    def forward(self, tiles: Tensor) -> Tensor:
        fine = self.fine(tiles)
        maps: Tensor = self.head(fine + self.coarse(fine))
        return maps


class Classifier(nn.Module):
    """`croupier_vision.styles` lists its outputs."""

    def __init__(self, features: int, *layers: nn.Module) -> None:
        super().__init__()
        self.trunk = nn.Sequential(*layers)
        self.head = _head(features, 128, FEATURES.start)

    def forward(self, crops: Tensor) -> Tensor:
        features = self.trunk(crops).flatten(1)
        answers: Tensor = self.head(features)
        return answers if self.training else torch.cat([answers, features], dim=1)


def classic() -> nn.Module:
    return Classifier(
        96 * 6 * 5,
        _conv(3, 32, size=4, stride=2),
        _conv(32, 32),
        _conv(32, 64, stride=2),
        _conv(64, 64),
        _conv(64, 96, stride=2),
        _conv(96, 96),
    )


def studio() -> nn.Module:
    return Classifier(
        80 * 4 * 4,
        _conv(3, 24, size=4, stride=2),
        _conv(24, 48, stride=2),
        _conv(48, 48),
        _conv(48, 64, stride=2),
        _conv(64, 64),
        _conv(64, 80, stride=2),
    )


def locator() -> nn.Module:
    """The card's centre (2), the log of its likely error, and whether the index is on the right."""
    return nn.Sequential(
        _conv(3, 16, size=4, stride=2),
        _conv(16, 32, stride=2),
        _conv(32, 32),
        _conv(32, 64, stride=2),
        _conv(64, 64),
        _conv(64, 64, stride=2),
        _head(64 * 3 * 4, 128, 4),
    )
