"""One run of training: its jobs, their order, and the folder that lets it resume."""

import math
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from croupier_vision.detector import Candidate, Detector
from croupier_vision.styles import Style
from training import networks, samples
from training.art import load_art, with_more_fonts
from training.chance import Dice
from training.fitting import Course, fit
from training.hard_cases import HardCases
from training.lettering import Lettering
from training.losses import classifier_loss, detector_loss, locator_loss
from training.scenes import Scene, make_scene

SHARDS, SHARD_SCENES, STRETCH_STEPS = 20, 3_600, 250
DETECTOR = Course("detector", networks.Detector, detector_loss, stretches=72)
CLASSIC = Course("classic", networks.classic, classifier_loss, stretches=60)
STUDIO = Course("studio", networks.studio, classifier_loss, stretches=38)
LOCATOR = Course("locator", networks.locator, locator_loss, stretches=24)
POLISH = Course("polish", networks.classic, classifier_loss, 8, rate=1.2e-3, after=CLASSIC)
SHIPPED = {"detector": DETECTOR, "classic": POLISH, "studio": STUDIO, "locator": LOCATOR}
# The longest course goes from easy to hard. It starts beside the detector's, before there are any
# decoys, and meets the hard cases last.
DECOYS_FROM, HARD_CASES_FROM = 24, 35
HARD_SHARDS, LETTERING_SHARDS = 6, 4

_art = cache(load_art)
_hard_cases = cache(lambda: HardCases(_art()))
_lettering = cache(lambda: Lettering(with_more_fonts(_art())))


@dataclass(frozen=True)
class Run:
    folder: Path
    seed: int
    effort: float

    def stages(self) -> Iterator[list[Callable[[], None]]]:
        """The jobs of a stage can run side by side. One that is done already returns at once."""
        yield [
            *(partial(self._draw, shard) for shard in range(SHARDS)),
            *(partial(self._draw_hard_cases, shard) for shard in range(HARD_SHARDS)),
            *(partial(self._draw_lettering, shard) for shard in range(LETTERING_SHARDS)),
        ]
        yield [self._fit_detector, self._start_classic]
        yield [partial(self._find_decoys, shard) for shard in range(SHARDS)]
        yield [self._finish_classic, self._fit_studio, self._fit_locator]

    def _draw(self, shard: int) -> None:
        self._keep_scenes("scenes", shard, lambda dice: make_scene(_art(), dice))

    def _draw_hard_cases(self, shard: int) -> None:
        self._keep_scenes("hard-cases", shard, lambda dice: make_scene(_art(), dice, _hard_cases()))

    def _draw_lettering(self, shard: int) -> None:
        self._keep_scenes(
            "lettering", shard, lambda d: make_scene(_lettering().art, d, _lettering())
        )

    def _keep_scenes(self, name: str, shard: int, draw: Callable[[Dice], Scene]) -> None:
        dice, count = Dice(f"{self.seed} {name} {shard}"), math.ceil(SHARD_SCENES * self.effort)
        self._keep(f"{name}-{shard}", lambda: [draw(dice) for _ in range(count)])

    def _find_decoys(self, shard: int) -> None:
        def find() -> list[list[Candidate]]:
            detector = Detector(self.folder)
            return [samples.find_decoys(each, detector) for each in self._load(f"scenes-{shard}")]

        self._keep(f"decoys-{shard}", find)

    def _fit_detector(self) -> None:
        self._fit(DETECTOR, partial(samples.detector_batches, self._scenes()), DETECTOR.stretches)

    def _start_classic(self) -> None:
        self._fit_classifier(CLASSIC, self._scenes(), [], DECOYS_FROM)

    def _finish_classic(self) -> None:
        scenes, decoys = self._scenes(), self._gather("decoys", SHARDS)
        self._fit_classifier(CLASSIC, scenes, decoys, HARD_CASES_FROM)
        scenes += self._gather("hard-cases", HARD_SHARDS)
        self._fit_classifier(CLASSIC, scenes, decoys, CLASSIC.stretches)
        scenes += 2 * self._gather("lettering", LETTERING_SHARDS)
        self._fit_classifier(POLISH, scenes, decoys, POLISH.stretches)

    def _fit_studio(self) -> None:
        self._fit_classifier(
            STUDIO, self._scenes(), self._gather("decoys", SHARDS), STUDIO.stretches
        )

    def _fit_classifier(
        self, course: Course, scenes: list[Scene], decoys: list[list[Candidate]], until: int
    ) -> None:
        style = Style.STUDIO if course is STUDIO else Style.CLASSIC
        decoys = decoys + [[]] * (len(scenes) - len(decoys))
        batches = partial(samples.classifier_batches, style, scenes, decoys)
        self._fit(course, batches, until)

    def _fit_locator(self) -> None:
        self._fit(LOCATOR, partial(samples.locator_batches, self._scenes()), LOCATOR.stretches)

    def _fit(
        self, course: Course, batches: Callable[[Dice], Iterator[samples.Batch]], until: int
    ) -> None:
        steps = math.ceil(STRETCH_STEPS * self.effort)
        fit(course, batches, until=until, steps=steps, seed=self.seed, folder=self.folder)

    def _scenes(self) -> list[Scene]:
        return self._gather("scenes", SHARDS)

    def _gather(self, name: str, shards: int) -> list[Any]:
        return [each for shard in range(shards) for each in self._load(f"{name}-{shard}")]

    def _load(self, name: str) -> Any:
        return pickle.loads((self.folder / name).read_bytes())

    def _keep(self, name: str, make: Callable[[], object]) -> None:
        path = self.folder / name
        if not path.exists():
            unfinished = path.with_suffix(".partial")
            unfinished.write_bytes(pickle.dumps(make()))
            unfinished.replace(path)
            print(f"{name} made", flush=True)
