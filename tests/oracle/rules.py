"""The rules of the three games, written apart from the core's so that each checks the other."""

HANDS = {
    "punto-banco": ("player", "banker"),
    "chemin-de-fer": ("player", "banker"),
    "banque": ("right", "left", "banker"),
}
RANKS = "A23456789TJQK"
DECK = tuple(rank + suit for suit in "SHDC" for rank in RANKS)
# A row for each of Banker's totals, and a column for each value of the third card that it faces.
# The last column is for a punter who stood. D draws, and ? is a choice in the French games.
BANKER = (
    "DDDDDDDDDD D",
    "DDDDDDDDDD D",
    "DDDDDDDDDD D",
    "DDDDDDDD-? D",
    "--DDDDDD-- D",
    "----?DDD-- D",
    "------DD-- -",
    "---------- -",
)


def total(faces):
    return sum("A23456789".find(face[0]) + 1 for face in faces) % 10


def is_natural(faces):
    return total(faces[:2]) >= 8


def may_draw(game, hands, hand):
    """Whether `hand` takes a third card: {True}, {False}, or both where it may choose."""
    in_play = [faces for name, faces in hands.items() if name != "banker" and not is_natural(faces)]
    if is_natural(hands["banker"]) or is_natural(hands[hand]) or not in_play:
        return {False}
    points = total(hands[hand][:2])
    if hand == "banker":
        cells = {BANKER[points][total(faces[2:]) if faces[2:] else -1] for faces in in_play}
    else:
        cells = {"D" if points < 5 else "?" if points == 5 else "-"}
    if "?" in cells and game != "punto-banco":
        return {True, False}
    return {cell != "-" for cell in cells}


def is_a_coup(game, hands):
    dealt = all(len(faces) in (2, 3) for faces in hands.values())
    return dealt and all((len(hands[hand]) == 3) in may_draw(game, hands, hand) for hand in hands)


def hand_due(game, hands):
    """Who must have the next card. None if nobody must."""
    fewest = min(hands, key=lambda hand: len(hands[hand]))
    if len(hands[fewest]) < 2:
        return fewest
    if len(hands["banker"]) == 3:
        return None
    due = (h for h in hands if len(hands[h]) == 2 and may_draw(game, hands, h) == {True})
    return next(due, None)


def deal(game, faces, drew):
    """The coup that these faces make, with a choice made by `drew`. None if they are too few."""
    names = HANDS[game]
    opening, rest = faces[: 2 * len(names)], list(faces[2 * len(names) :])
    if len(opening) < 2 * len(names):
        return None
    hands = {name: tuple(opening[at :: len(names)]) for at, name in enumerate(names)}
    for name in names:
        options = may_draw(game, hands, name)
        if options == {True} or (True in options and name in drew):
            if not rest:
                return None
            hands[name] += (rest.pop(0),)
    return hands


def outcomes(hands):
    """A natural beats any three cards."""
    strength = {hand: total(faces) + 10 * is_natural(faces) for hand, faces in hands.items()}
    bank = strength.pop("banker")
    return {h: "win" if s > bank else "lose" if s < bank else "tie" for h, s in strength.items()}


def winner(hands):
    return {"win": "player", "lose": "banker", "tie": "tie"}[outcomes(hands)["player"]]


def pairs(hands):
    return tuple(faces[0][0] == faces[1][0] for faces in hands.values())


def winnings(wager, stake, hands):
    """What a bet gains, or loses if negative."""
    if wager == "tie":
        return 8 * stake if winner(hands) == "tie" else -stake
    if wager == "banker":
        return {"banker": stake * 95 // 100, "tie": 0, "player": -stake}[winner(hands)]
    if wager == "a-cheval":
        return winnings("right", stake - stake // 2, hands) + winnings("left", stake // 2, hands)
    return {"win": stake, "tie": 0, "lose": -stake}[outcomes(hands)[wager]]


def cagnotte(bankers_gain):
    """Five percent, to the nearest unit."""
    return (max(bankers_gain, 0) + 10) // 20
