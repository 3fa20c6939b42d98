"""The simulated table that users drive, from Python or with scenarios."""

from pathlib import Path
from typing import Any

from croupier_sim.scenarios.scenario import Scenario
from croupier_sim.table.fault_rig import FaultRig


class SimTable(FaultRig):
    """A context manager. It takes the fields of `Options`, and a `scenario` file to `play`."""

    def __init__(self, *, scenario: Path | str | None = None, **options: Any) -> None:
        given = Scenario.read(Path(scenario), **options) if scenario else Scenario("", **options)
        super().__init__(**given.options)
        self._scenario = given
        self._steps = self._scenario.steps(self.options)

    def play(self, verbs: str | None = None) -> list[Any]:
        """Plays these lines, or else the table's scenario file. Gives each line's value."""
        scenario = self._scenario if verbs is None else Scenario(verbs)
        if verbs is not None and scenario.sets:
            raise ValueError("A running table cannot be `set`. Start it with scenario=FILE.")
        steps = self._steps if verbs is None else scenario.steps(self.options)
        return [value for _, value in scenario.play(steps, self)]
