"""Coups from the simulators' shoe and pay table, as records for the alarms' own rules."""

import itertools
import random
from collections import Counter

from croupier.history.records import CoupRecord, HoldRecord, PayTable, SettledBet
from croupier.messages import utc
from croupier.office.alarm_settings import AlarmsSection
from croupier.office.alarms.incidents import Rules
from croupier.office.archive.rows import Kept
from croupier_core.public.types import HandView, ResultView
from croupier_core.wagers import offer
from croupier_sim.common.options import Options
from croupier_sim.games import pays
from croupier_sim.rules.ledger import Bet
from croupier_sim.rules.tableau import burn_count, play_coup
from croupier_sim.shoes.stack import Stack

OPTIONS = Options()
SIDE_BETS = ("tie", "dragon-7", "panda-8", "perfect-pair", "tiger-pair", "dragon-bonus-player")
PAY_TABLES = {
    each.wager: PayTable(each.rule, {k: str(v) for k, v in each.pays.items()}, str(each.commission))
    for each in map(offer, ("player", "banker", "big-tiger", *SIDE_BETS))
}
HANDS = ("player", "banker")
START = 1_800_000_000


def coups(seed):
    """Shoe after shoe of eight decks, each dealt to its cut card."""
    for shoe in itertools.count():
        stack = Stack(f"{seed}/{shoe}")
        for _ in range(burn_count(stack.draw())):
            stack.draw()
        while not stack.past_cut_card:
            yield play_coup(stack)


# A style gives a seat's stakes from its dice, its losses in a row, the last coup and the coming
# one, at which only a cheat looks.
FAIR = {
    "flat on Banker": lambda dice, lost, last, _: {"banker": 1000},
    "following the last winner": lambda dice, lost, last, _: {_hand(last): 1000},
    "martingale": lambda dice, lost, last, _: {"player": 100 * 2 ** (lost % 11)},
    "wild stakes": lambda dice, lost, last, _: {dice.choice(HANDS): int(10 ** dice.uniform(2, 6))},
    "long shots": lambda dice, lost, last, _: {dice.choice(("big-tiger", *SIDE_BETS)): 100},
    "both hands": lambda dice, lost, last, _: {"player": 10_000, "banker": 10_000},
    "hedged with side bets": lambda dice, lost, last, _: {
        "banker": 5000, "player": dice.choice((1000, 4800)),
        **dict.fromkeys(dice.sample(SIDE_BETS, 2), 200),
    },
}  # fmt: skip
CHEATS = {
    "knows the first card": lambda dice, lost, last, coup: {_favoured(coup): 1000},
    "knows it one coup in five, with twenty times more": lambda dice, lost, last, coup: (
        {_favoured(coup): 20_000} if dice.random() < 0.2 else {dice.choice(HANDS): 1000}
    ),
    "bets late on every coup": lambda dice, lost, last, coup: {_hand(coup): 1000},
    "bets late on one coup in five": lambda dice, lost, last, coup: {
        _hand(coup) if dice.random() < 0.2 else dice.choice(HANDS): 1000
    },
    "bets late on one in twenty, with twenty times more": lambda dice, lost, last, coup: (
        {_hand(coup): 20_000} if dice.random() < 0.05 else {dice.choice(HANDS): 1000}
    ),
    "adds a late bet on one tie in three": lambda dice, lost, last, coup: (
        {"banker": 1000} | ({"tie": 1000} if coup.winner == "tie" and dice.random() < 1 / 3 else {})
    ),
}


def _hand(coup):
    return "player" if coup and coup.winner == "player" else "banker"


def _favoured(coup):
    return "player" if coup.player[0][0] in "6789" else "banker"


def record(number, coup, stakes, *, revision=1, status="final", dealer=None, table="t1"):
    """`stakes` is by seat and then by wager."""
    bets = tuple(
        SettledBet(seat, "", wager, stake, _returned(coup, wager, stake, status), 0)
        for seat, own in stakes.items()
        for wager, stake in own.items()
    )
    hands = {hand: HandView(getattr(coup, hand), None) for hand in HANDS}
    result = ResultView(
        number, 1, number, revision, status, hands, coup.winner, {}, False, False, False,
        ("shoe",), False, False, (),
    )  # fmt: skip
    used = {bet.wager: PAY_TABLES[bet.wager] for bet in bets}
    about = (number, revision, utc(START + 50 * number), 1, number, dealer)
    made = CoupRecord(*about, result, "punto-banco", 8, "terminals", bets, used)
    return Kept(table, made, dealer, "USD", 2)


def _returned(coup, wager, stake, status):
    return stake if status == "void" else pays.payout(OPTIONS, coup, Bet(0, wager, stake)).returned


def table(styles, seed):
    """Each style has a seat of its own name."""
    dice, lost, last = random.Random(seed), Counter(), None
    for number, coup in enumerate(coups(seed), 1):
        stakes = {name: style(dice, lost[name], last, coup) for name, style in styles.items()}
        kept, last, net = record(number, coup, stakes), coup, Counter()
        for bet in kept.record.bets:
            net[bet.seat] += bet.returned - bet.stake
        for seat, won in net.items():
            lost[seat] = 0 if won > 0 else lost[seat] + (won < 0)
        yield kept


def dealing(error_rate, seed):
    """One dealer's coups, with no bets. A card is dropped in some."""
    dice = random.Random(seed)
    clean = record(1, next(coups(seed)), {}, dealer="Dealer").record
    for number in itertools.count(1):
        if dice.random() < error_rate:
            held = HoldRecord(number, 0, clean.at, 1, number, "Dealer", "dropped-card")
            yield Kept("t1", held, "Dealer", "USD", 2)
        made = CoupRecord(**vars(clean) | {"coup": number})
        yield Kept("t1", made, "Dealer", "USD", 2)


def findings(records, count, **settings):
    """Those of the first `count` coups, each with the number of its coup."""
    rules = Rules(AlarmsSection(**settings))
    for kept in itertools.takewhile(lambda each: each.record.coup <= count, records):
        rules.take(kept)
        while rules.reading.incidents:
            yield kept.record.coup, rules.reading.incidents.pop().phrase


def caught_at(records, count):
    return next((coup for coup, _ in findings(records, count)), None)
