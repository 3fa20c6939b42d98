from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    """`text` says what to do next. It goes into support bundles, so it holds no face or secret."""

    state: Literal["ok", "warning", "fault"]
    text: str
