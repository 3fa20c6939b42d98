"""Works each result out again from its cards, and each payment from its result.

It shares the tableau and the pay tables with the table, but none of the code that decides.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from croupier.audit.archive import Played, Step
from croupier.messages import body
from croupier_core import tableau, wagers
from croupier_core.events.betting import CoupFreed, Paid, Settled
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.games import GAMES
from croupier_core.public.letters import letter
from croupier_core.public.views import result_view
from croupier_core.rules import Rules
from croupier_core.state import Bet, Hands, Result

# Messages may gain fields, so an old journal is held only to these.
_RESULT_FIELDS = (
    "coup", "shoe", "number", "revision", "status", "hands", "winner", "outcomes",
    "player_pair", "banker_pair", "natural", "checked_by",
)  # fmt: skip
_SETTLEMENT_FIELDS = ("client", "coup", "revision", "status", "net", "commission_owed", "bets")

Bets = Mapping[str, tuple[Bet, ...]]


def recount(played: Played) -> Iterator[str]:
    """What is wrong with an entry's results and settlements."""
    results: list[Result] = []
    due: list[Settled] = []
    for step in played.steps:
        event, before = step.event, step.before
        match event:
            case CoupFinished(result):
                yield from _judge(result, before.rules, _cards_differ(step, result))
                results.append(result)
                due += _settlements(result, before.current.bets, before.rules)
            case ResultRevised(result):
                past = before.finished(result.coup)
                if past is None or result.revision != past.result.revision + 1:
                    yield f"coup {result.coup} has a revision out of turn."
                    continue
                yield from _judge(result, past.rules, cards_differ=False)
                results.append(result)
                due += _settlements(result, past.bets, past.rules)
            case CoupFreed():
                refund = Result(before.current.id, 0, 0, "void", {})
                due += _settlements(refund, before.current.bets, before.rules)
    settled = [step.event for step in played.steps if isinstance(step.event, Settled)]
    if settled != due:
        yield "its settlements are not what the cards and the pay table give."
    yield from _published(played, results, settled)


def _cards_differ(step: Step, result: Result) -> bool:
    coup = step.before.current
    dealt = {hand: tuple(card.shown for card in coup.hand(hand)) for hand in result.hands}
    return result.coup != coup.id or result.hands != dealt


def _judge(result: Result, rules: Rules, cards_differ: bool) -> Iterator[str]:
    game, hands = GAMES[rules.game], _faces(result)
    if cards_differ:
        yield f"the result of coup {result.coup} is not of the cards that were dealt."
    elif result.status == "void":
        if result.mark or result.outcomes:
            yield f"coup {result.coup} is void, yet has a winner."
    elif rules.source == "results" and not any(hands.values()):
        return  # only the outcome was keyed in
    elif hands != result.hands or not _drawn_by_the_rules(hands, rules):
        yield f"the cards of coup {result.coup} are not a whole coup by the drawing rules."
    elif (result.mark, result.outcomes) != (game.mark(hands), game.outcomes(hands)):
        yield f"the cards of coup {result.coup} give another result."


def _faces(result: Result) -> Hands:
    return {hand: tuple(filter(None, cards)) for hand, cards in result.hands.items()}


def _drawn_by_the_rules(hands: Hands, rules: Rules) -> bool:
    if not all(len(cards) in (2, 3) for cards in hands.values()):
        return False
    if rules.game != "punto-banco":  # there, drawing is the players' choice
        return True
    sizes = {"player": 2, "banker": 2}
    while hand := tableau.next_hand(*(hands[name][:size] for name, size in sizes.items())):
        sizes[hand] += 1
        if sizes[hand] > len(hands[hand]):
            return False
    return all(len(hands[hand]) == size for hand, size in sizes.items())


def _settlements(result: Result, bets: Bets, rules: Rules) -> Iterator[Settled]:
    for client, own in bets.items():
        paid = tuple(_pay(bet, result, rules) for bet in own)
        deferred = rules.commission_timing == "deferred"
        owed = sum(bet.commission for bet in paid) if deferred else 0
        yield Settled(client, result.coup, result.revision, result.status, paid, owed)


def _pay(bet: Bet, result: Result, rules: Rules) -> Paid:
    if result.status == "void":
        return Paid(bet.id, bet.wager, bet.stake, bet.stake)
    hands = _faces(result)
    returned, commission = wagers.settle(
        rules.offers[bet.wager], bet.stake, hands["player"], hands["banker"], rules.commission_step
    )
    taken = commission if rules.commission_timing == "immediate" else 0
    return Paid(bet.id, bet.wager, bet.stake, returned - taken, commission)


def _published(played: Played, results: list[Result], settled: list[Settled]) -> Iterator[str]:
    sent = [_gist(text, _RESULT_FIELDS) for _, text in _of_type(played, "result")]
    if sent != [_gist(body(result_view(result)), _RESULT_FIELDS) for result in results]:
        yield "the results that it published are not those that replay gives."
    letters = {
        (topic, _gist(text, _SETTLEMENT_FIELDS)) for topic, text in _of_type(played, "settlement")
    }
    own = {(f"client/{s.client}", _gist(body(letter(s)), _SETTLEMENT_FIELDS)) for s in settled}
    # The rest must be the wallets' copies.
    if not (own <= letters and {gist for _, gist in letters} == {gist for _, gist in own}):
        yield "the settlements that it published are not those that replay gives."


def _of_type(played: Played, kind: str) -> Iterator[tuple[str, str]]:
    opening = f'{{"type":"{kind}"'
    return ((m.topic, m.body) for m in played.entry.messages if m.body.startswith(opening))


def _gist(text: str, names: tuple[str, ...]) -> str:
    message: dict[str, Any] = json.loads(text)
    return json.dumps([message.get(name) for name in names], sort_keys=True)
