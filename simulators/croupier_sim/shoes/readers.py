"""Simulated card readers, which send each face as it passes and know nothing of the game."""

from abc import abstractmethod
from collections.abc import Callable

from croupier_core.cards import Card
from croupier_sim.shoes.base import Shoe, Write


def _rank_number(card: Card) -> int:
    return "A23456789TJQK".index(card[0]) + 1


class CardReader(Shoe):
    def __init__(self, write: Write) -> None:
        self._write = write
        self._kept = False

    @abstractmethod
    def _message(self, card: Card, hand: str, index: int) -> bytes: ...

    @abstractmethod
    def _failed_read(self) -> bytes: ...

    def power_up(self) -> None:
        """Readers start silently."""

    def burn(self, card: Card, *, first: bool = False, left: int = 0) -> None:
        self._kept = False
        self._write(self._message(card, "player", 0))

    def draw(self, card: Card, hand: str, index: int) -> None:
        # A kept card passed the reader when it was overdrawn.
        if not self._kept:
            self._write(self._message(card, hand, index))
        self._kept = False

    def draw_unreadable(self, card: Card, hand: str, index: int) -> None:
        if not self._kept:
            self._write(self._failed_read())
        self._kept = False

    def end_coup(self) -> None:
        """Readers have no result button."""

    def abandon_coup(self) -> None:
        """Readers do not follow the coup."""

    def cut_card(self) -> None:
        """Most cut cards carry no code."""

    def overdraw(self, card: Card) -> None:
        self._write(self._message(card, "banker", 2))

    def keep_overdraw(self) -> None:
        self._kept = True

    def discard_overdraw(self) -> None:
        """The card is put aside without passing the reader again."""


class BeeTekShoe(CardReader):
    protocol = "bee-tek"

    def _message(self, card: Card, hand: str, index: int) -> bytes:
        return f"[Manual Burn Cards]<Card:{card}>\r\n".encode()

    def _failed_read(self) -> bytes:
        return b"[Manual Burn Cards]<Alarm:E3 Card Not Read>\r\n"


class BeeTekStarShoe(CardReader):
    protocol = "bee-tek-star"

    def _message(self, card: Card, hand: str, index: int) -> bytes:
        body = f"0D{'HDCS'.index(card[1])}{_rank_number(card):X}"
        return f"*{body}{sum(map(ord, body)) % 256:02X}\r\n".encode()

    def _failed_read(self) -> bytes:
        # The real message is not known. This is a card message with no such rank.
        return b"*0D00D4\r\n"


def _three_digit(card: Card, hand: str, index: int) -> str:
    return f"{4 * _rank_number(card) - 'SHCD'.index(card[1]):03}\r"


def _position_letter(card: Card, hand: str, index: int) -> str:
    letter = {"player": "ABE", "banker": "CDE"}.get(hand, "EEE")[index]
    return f"{letter}{'SHCD'.index(card[1]) + 1}{_rank_number(card):02}0\r\n"


def _suit_letter(card: Card, hand: str, index: int) -> str:
    return f"{card[1].replace('S', 'A')}{_rank_number(card):02}\r\n"


SCANNER_CODES: dict[str, Callable[[Card, str, int], str]] = {
    "three-digit": _three_digit,
    "position-letter": _position_letter,
    "suit-letter": _suit_letter,
}


class Scanner(CardReader):
    """A barcode scanner over cards printed with one of `SCANNER_CODES`."""

    protocol = "lines"

    def __init__(self, write: Write, *, codes: str = "three-digit") -> None:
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
