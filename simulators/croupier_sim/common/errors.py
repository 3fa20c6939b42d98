"""How a simulated table fails. A mistake in what it is asked to do is a plain ValueError."""


class Discrepancy(AssertionError):
    """The controller did not do what the simulator's own rules expect."""


class TableHeld(Discrepancy):
    """The dealer cannot go on until a supervisor rules."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(f"The table is held ({code}): {text}")
        self.code = code


class Refusal(Discrepancy):
    """The controller refused a command."""

    def __init__(self, command: str, code: str, message: str) -> None:
        super().__init__(f"{command} was refused ({code}): {message}")
        self.code = code
