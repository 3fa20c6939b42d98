"""A simulated Bee-Tek shoe, in each of its two protocols."""

from croupier_core.cards import Card
from croupier_sim.shoes.card_reader import CardReader, rank_number


class BeeTekShoe(CardReader):
    protocol = "bee-tek"

    def _message(self, card: Card, hand: str, index: int) -> bytes:
        return f"[Manual Burn Cards]<Card:{card}>\r\n".encode()

    def _failed_read(self) -> bytes:
        return b"[Manual Burn Cards]<Alarm:E3 Card Not Read>\r\n"


class BeeTekStarShoe(CardReader):
    protocol = "bee-tek-star"

    def _message(self, card: Card, hand: str, index: int) -> bytes:
        body = f"0D{'HDCS'.index(card[1])}{rank_number(card):X}"
        return f"*{body}{sum(map(ord, body)) % 256:02X}\r\n".encode()

    def _failed_read(self) -> bytes:
        # The real message is not known. This is a card message with no such rank.
        return b"*0D00D4\r\n"
