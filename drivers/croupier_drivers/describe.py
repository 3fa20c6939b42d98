"""A shoe's reports in words, for a technician."""

from croupier_core import reports as r
from croupier_core.cards import Card


def describe(report: r.Report, *, faces: bool) -> str:
    """Without `faces`, nothing that depends on a face is told: that includes the result."""

    def face(card: Card | None) -> str:
        return "face withheld" if card is None else card if faces else "**"

    match report:
        case r.Drawn(card, str(hand), int(index)):
            return f"Card drawn to {hand.title()} {index + 1}: {face(card)}"
        case r.Drawn(card):
            return f"Card drawn: {face(card)}"
        case r.Unreadable():
            return "Card drawn: unreadable"
        case r.FaceGiven(card, hand, index):
            return f"Face of {hand.title()} {index + 1}: {face(card)}"
        case r.Burned(card, first):
            return f"{'First card of a new shoe' if first else 'Card burned'}: {face(card)}"
        case r.Overdrawn(card):
            return f"Card drawn outside play: {face(card)}"
        case r.OverdrawDiscarded(card):
            return f"Overdrawn card discarded: {face(card)}"
        case r.OverdrawKept(card):
            return f"Overdrawn card kept as Player 1: {face(card)}"
        case r.ShoeResult(None):
            return "Coup ended by force"
        case r.ShoeResult(winner, player_pair, banker_pair):
            pairs = ", Player pair" * player_pair + ", Banker pair" * banker_pair
            return f"Result: {winner}{pairs}" if faces else "Result: **"
        case r.CutCardOut():
            return "Cut card"
        case r.PoweredUp():
            return "Shoe started"
        case r.SequenceGap():
            return "Messages were lost"
        case r.FaultsCleared():
            return "Errors cleared"
        case r.ShoeFault() | r.ShoeNotice():
            return report.phrase.english("alert")
    return type(report).__name__
