"""The exception that a device's code raises."""

from croupier_core.phrases import Phrase


class Fault(Exception):
    """Carries a phrase of `phrases.faults`, for the screens. As text it is the English."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.phrase = phrase

    def __str__(self) -> str:
        return self.phrase.english("fault")
