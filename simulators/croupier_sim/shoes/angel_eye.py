"""A simulated Angel Eye shoe."""

from croupier_core.cards import Card
from croupier_sim.rules.tableau import Coup
from croupier_sim.shoes.base import Shoe, Write

_NO_FACE = 0x80
_ACES = {"D": 0x91, "C": 0xA1, "S": 0xB1, "H": 0xC1}
_FIRST_CARDS = {"player": 0x81, "banker": 0x91}
_RESULTS = {"player": 0x90, "tie": 0xA0, "banker": 0xC0}
_BANKER_WITH_SIX, _FORCED_END = 0xD0, 0xF0
_FIRST_BURN, _COUNTED_BURN, _OUTSIDE_PLAY = 0xC0, 0xD0, 0xA0
_ERROR, _UNREADABLE, _OVERDRAW = 0x80, 1, 0x82
PULLS = {_UNREADABLE: "unreadable", 4: "pushed-back", 5: "reversed", 7: "slow-draw"}
"""The errors that a pulled card can raise, each with the code of its alert."""


def _face(card: Card) -> int:
    return _ACES[card[1]] + "A23456789TJQK".index(card[0])


class AngelEyeShoe(Shoe):
    """Withholds faces until the result button, as recorded shoes do, unless `faces_at_draw`."""

    protocol = "angel-eye"
    baudrate = 4800
    copies = 3
    leads = True
    reports_cut_card = True

    def __init__(self, write: Write, *, faces_at_draw: bool = False, **_: object) -> None:
        super().__init__(write)
        self._faces_at_draw = faces_at_draw
        self._digit = 0
        self._coup = Coup()
        self._overdrawn = _NO_FACE
        self._kept = False
        self._error: int | None = None

    @property
    def error(self) -> int | None:
        return self._error

    @property
    def in_coup(self) -> bool:
        return bool(self._coup.draws)

    def power_up(self) -> None:
        self._coup, self._kept = Coup(), False
        self._send("S")

    def burn(self, card: Card, *, first: bool = False, left: int = 0) -> None:
        self._kept = False
        self._send("D", _FIRST_BURN if first else _COUNTED_BURN + min(left, 15), _face(card))

    def draw(self, card: Card, hand: str, index: int) -> None:
        if (hand, index) == ("player", 0):
            self._coup = Coup()
        kind, self._kept = "R" if self._kept else "D", False
        self._coup = self._coup.with_card(card, hand)
        self._send(kind, _FIRST_CARDS[hand] + index, self._face_at_draw(card))

    def draw_unreadable(self, card: Card, hand: str, index: int) -> None:
        """The shoe raises an error, and reads the card once that is cleared."""
        self.pull(_UNREADABLE)
        self.draw(card, hand, index)

    def pull(self, error: int) -> None:
        if error not in PULLS:
            raise ValueError(f"A pulled card cannot raise error {error!r}. Use 1, 4, 5 or 7.")
        self._send("E", _ERROR + error)
        self._error = error

    def clear_error(self) -> None:
        if self._error is None:
            raise ValueError("The shoe has no error to clear. Pull a card first.")
        error, self._error = self._error, None
        self._send("e", _ERROR + error)

    def end_coup(self) -> None:
        coup = self._coup
        if not self._faces_at_draw:
            for card, hand, index in coup.draws:
                self._send("I", _FIRST_CARDS[hand] + index, _face(card))
        with_six = coup.winner == "banker" and coup.banker_total == 6
        result = _BANKER_WITH_SIX if with_six else _RESULTS[coup.winner]
        self._finish(result + coup.player_pair + 2 * coup.banker_pair)

    def abandon_coup(self) -> None:
        self._finish(_FORCED_END)

    def cut_card(self) -> None:
        self._send("C")

    def overdraw(self, card: Card) -> None:
        self._overdrawn = _face(card)
        self._send("E", _OVERDRAW)
        self._send("d", _OUTSIDE_PLAY, self._face_at_draw(card))

    def keep_overdraw(self) -> None:
        self._kept = True
        self._send("e", _OVERDRAW)

    def discard_overdraw(self) -> None:
        self._send("i", _FIRST_CARDS["player"], self._overdrawn)
        self._send("e", _OVERDRAW)

    def _face_at_draw(self, card: Card) -> int:
        return _face(card) if self._faces_at_draw else _NO_FACE

    def _finish(self, result: int) -> None:
        self._coup = Coup()
        self._send("G", result)
        self._send("P")

    def _send(self, kind: str, *payload: int) -> None:
        if self._error:  # the shoe does nothing else until the dealer has cleared it
            self.clear_error()
        self._digit = 0 if kind == "S" else self._digit % 9 + 1
        body = f"{self._digit}{kind}".encode() + bytes(payload) + b"\x03"
        checksum = 0
        for byte in body:
            checksum ^= byte
        for _ in range(self.copies):
            self._write(b"\x05" + body + f"{checksum:02X}".encode())
