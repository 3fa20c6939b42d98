"""Punto Banco: the tableau makes every decision."""

from croupier_core import tableau
from croupier_core.cards import total
from croupier_core.games.base import Complete, Draw, Game, Layout, Reveal, Step, Unread
from croupier_core.phrases import Phrase, phrase
from croupier_core.rules import Rules


class PuntoBanco(Game):
    hands = ("player", "banker")

    def next_step(self, layout: Layout) -> Step:
        if layout.dealt < 4:
            return Draw(self.hands[layout.dealt % 2])
        for hand in self.hands:
            if hand in layout.concealed:
                return Reveal(hand)
        for hand in self.hands:
            if None in layout.faces[hand]:
                return Unread(hand)
        drawing = tableau.next_hand(layout.known("player"), layout.known("banker"))
        return Draw(drawing) if drawing else Complete()

    def face_up(self, rules: Rules, index: int) -> bool:
        return rules.deal == "face-up"

    def announce(self, layout: Layout) -> list[Phrase]:
        player, banker = layout.known("player"), layout.known("banker")
        step = self.next_step(layout)
        if layout.dealt < 4 or step not in (Draw("banker"), Complete()):
            return []
        if tableau.is_natural(player) or tableau.is_natural(banker):
            return [phrase("natural", total=max(total(player), total(banker)))]
        if step == Draw("banker"):
            return [phrase("stands", hand="player")] if len(player) == 2 else []
        if len(banker) == 3:
            return [phrase("no-more-cards")]
        return [phrase("stands", hand="banker") if len(player) == 3 else phrase("both-stand")]
