"""A simulated barcode scanner, and the codes that its cards may be printed with."""

from collections.abc import Callable

from croupier_core.cards import Card
from croupier_sim.shoes.base import Write
from croupier_sim.shoes.card_reader import CardReader, rank_number


def _three_digit(card: Card, hand: str, index: int) -> str:
    return f"{4 * rank_number(card) - 'SHCD'.index(card[1]):03}\r"


def _position_letter(card: Card, hand: str, index: int) -> str:
    letter = {"player": "ABE", "banker": "CDE"}.get(hand, "EEE")[index]
    return f"{letter}{'SHCD'.index(card[1]) + 1}{rank_number(card):02}0\r\n"


def _suit_letter(card: Card, hand: str, index: int) -> str:
    return f"{card[1].replace('S', 'A')}{rank_number(card):02}\r\n"


SCANNER_CODES: dict[str, Callable[[Card, str, int], str]] = {
    "three-digit": _three_digit,
    "position-letter": _position_letter,
    "suit-letter": _suit_letter,
}


class Scanner(CardReader):
    """A barcode scanner over cards printed with one of `SCANNER_CODES`."""

    protocol = "lines"

    def __init__(self, write: Write, *, codes: str = "three-digit", **_: object) -> None:
        if codes not in SCANNER_CODES:
            raise ValueError(f"{codes!r} is not a preset. Use one of {', '.join(SCANNER_CODES)}.")
        super().__init__(write)
        self.codes = codes
        self.reports_cut_card = codes == "three-digit"
        self._code = SCANNER_CODES[codes]

    def cut_card(self) -> None:
        if self.reports_cut_card:
            self._write(b"511\r")

    def _message(self, card: Card, hand: str, index: int) -> bytes:
        return self._code(card, hand, index).encode()

    def _failed_read(self) -> bytes:
        return b"NOREAD\r\n"
