"""The published results, held against the physical cards."""

from dataclasses import dataclass
from typing import NamedTuple

from tests.oracle import rules
from tests.oracle.broken import ONE_PLACE, TRUE_RESULT, Broken
from tests.oracle.cards import cards_of


class Result(NamedTuple):
    revision: int
    stands: bool
    free_hand: bool
    hands: tuple  # (hand, faces)

    @property
    def pays(self):
        return self.stands and not self.free_hand

    def misread(self, cards, coup):
        """(card, face) wherever the result names another face than the card's."""
        layout = cards.layout(coup)
        named = (zip(cards_of(layout, hand), faces, strict=True) for hand, faces in self.hands)
        return [(card, face) for own in named for card, face in own if face != cards.faces[card]]


@dataclass
class Results:
    recent: tuple = ()  # (coup, result)
    earlier: tuple = ()  # the faces in this shoe's other results

    def take(self, announced, cards, house):
        """Checks a result as it goes out."""
        hands = {hand: tuple(view.cards) for hand, view in announced.hands.items()}
        result = Result(
            announced.revision,
            announced.status != "void",
            announced.free_hand,
            tuple(hands.items()),
        )
        last = dict(self.recent).get(announced.coup)
        if announced.revision != (last.revision if last else 0) + 1:
            raise Broken(TRUE_RESULT, "a revision is out of turn", announced)
        self.recent = tuple({**dict(self.recent), announced.coup: result}.items())
        if not result.stands:
            return
        lying = cards.hands(cards.layout(announced.coup), house.hands)
        detail = f"Coup {announced.coup} went out as {words(hands)}, and was {words(lying)}"
        if any(len(hands[hand]) != len(lying[hand]) for hand in hands):
            raise Broken(TRUE_RESULT, "it has other cards", detail)
        for card, face in result.misread(cards, announced.coup):
            if (card, face) not in cards.told:
                raise Broken(TRUE_RESULT, "it has a face that nobody gave for that card", detail)
            if (card, cards.faces[card]) in cards.told:
                raise Broken(TRUE_RESULT, "the table had been told the true face", detail)
            if announced.status == "final" and self._faces().count(face) > house.decks:
                raise Broken(TRUE_RESULT, "it has one copy too many of a card", detail)
        if not rules.is_a_coup(house.game, hands):
            raise Broken(TRUE_RESULT, "it breaks the drawing rules", detail)
        marked = "player" not in hands or announced.winner == rules.winner(hands)
        if announced.outcomes != rules.outcomes(hands) or not marked:
            raise Broken(TRUE_RESULT, "it has the wrong winner", detail)

    def check(self, cards, dealt_again):
        """What must hold unless the table is held. It has `dealt_again` cards that were swept."""
        placed = [*cards_of(cards.felt), *cards.aside, *dealt_again]
        for coup, result in self.recent:
            if not result.stands:
                continue
            misread = dict(result.misread(cards, coup))
            for card, face in misread.items():
                if (card, cards.faces[card]) in cards.told:
                    detail = f"Coup {coup} has {face} for the {cards.faces[card]}"
                    raise Broken(TRUE_RESULT, "it stands though the true face came later", detail)
            # A correction that names the wrong face does not say which card it means.
            unmeant = misread if result.revision > 1 else ()
            placed += [card for card in cards_of(cards.layout(coup)) if card not in unmeant]
        if len(placed) != len(set(placed)):
            twice = {cards.faces[card] for card in placed if placed.count(card) > 1}
            raise Broken(ONE_PLACE, "one card is in two coups", twice)

    def forget_oldest(self):
        (coup, result), self.recent = self.recent[0], self.recent[1:]
        self.earlier += _faces_in(result)
        return coup

    def _faces(self):
        return self.earlier + sum((_faces_in(result) for _, result in self.recent), ())


def check_count(count, cards, fates_lost):
    """Between coups, the table's count of the cards is the room's, as far as it can know."""
    if count.drawn != count.burned + count.played + count.discarded + count.on_table:
        raise Broken(ONE_PLACE, "the count does not add up", count)
    detail = f"{cards.drawn} have left the shoe, not {count}"
    if count.drawn + count.waiting > cards.drawn + len(cards.muddled):
        raise Broken(ONE_PLACE, "it counts too many", detail)
    if count.drawn + count.waiting < cards.drawn - len(cards.missed | cards.muddled):
        raise Broken(ONE_PLACE, "it counts too few", detail)
    least, most = len(set(cards.aside) - cards.missed), len(cards.aside) + fates_lost
    if not least <= count.on_table + count.waiting <= most:
        aside = [cards.faces[card] for card in cards.aside]
        raise Broken(ONE_PLACE, "it is wrong about the cards set aside", f"{aside}, not {count}")


def words(hands):
    return " / ".join(" ".join(face or "?" for face in faces) for faces in hands.values())


def _faces_in(result):
    return tuple(face for _, faces in result.hands for face in faces) if result.stands else ()
