"""Works each result out again from its cards, and holds the published messages to replay.

It shares the tableau and the pay tables with the table, but none of the code that decides.
"""

import json
import re
from collections.abc import Iterator

from pydantic_core import from_json

from croupier.audit.journal_view import Played
from croupier.audit.payments import check_payments, faces
from croupier.journal.records import Step, Stored
from croupier.messages import body
from croupier_core import tableau
from croupier_core.cards import Card
from croupier_core.events.bank import Transferred
from croupier_core.events.betting import Settled
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.games import GAMES
from croupier_core.public.seat_messages import messages_of
from croupier_core.public.views import result_view
from croupier_core.rules import Rules
from croupier_core.state import Hands, Result, Table

# Messages may gain fields, so an old journal is held only to these.
_FIELDS = (
    "coup", "shoe", "number", "revision", "status", "hands", "winner", "outcomes", "player_pair",
    "banker_pair", "natural", "checked_by", "client", "net", "commission_owed", "bets", "amount",
)  # fmt: skip
_RESULT = ('{"type":"result"',)
_STAMP = re.compile(r'\A\{"type":"result","at":"[-:.0-9TZ]+","seq":[1-9][0-9]*,')
_PAYMENTS = ('{"type":"settlement"', '{"type":"transfer"')
_in_one_spelling = json.JSONEncoder(sort_keys=True, check_circular=False).encode


def recount(played: Played) -> Iterator[str]:
    """What is wrong with an entry's results and settlements."""
    results: list[Result] = []
    for step in played.steps:
        match step.event:
            case CoupFinished(result) if _of_other_cards(step, result):
                yield f"the result of coup {result.coup} is not of the cards that were dealt."
            case CoupFinished(result):
                yield from _judge(result, step.before.rules)
            case ResultRevised(result):
                past = step.before.finished(result.coup)
                if past is None or result.revision != past.result.revision + 1:
                    yield f"coup {result.coup} has a revision out of turn."
                    return
                if result.status == "corrected" and not _as_in_the_ledger(result, step.before):
                    yield f"the correction of coup {result.coup} is not of the cards that it names."
                yield from _judge(result, past.rules)
            case _:
                continue
        results.append(result)
    if results or (played.before.hold and not played.after.hold):
        yield from _cards_in_two_results(played.after)
    yield from check_payments(played)
    if not _results_agree(played, results):
        yield "the results that it published are not those that replay gives."
    if not _payments_agree(played):
        yield "the settlements that it published are not those that replay gives."


def _of_other_cards(step: Step, result: Result) -> bool:
    return result.coup != step.before.current.id or not _as_in_the_ledger(result, step.before)


def _as_in_the_ledger(result: Result, table: Table) -> bool:
    cards = table.ledger.of_coup(result.coup)
    dealt: dict[str, tuple[Card | None, ...]] = dict.fromkeys(result.hands, ())
    for card in cards:
        dealt[card.hand] = (*dealt.get(card.hand, ()), card.shown)
    return result.cards == tuple([card.id for card in cards]) and result.hands == dealt


def _cards_in_two_results(table: Table) -> Iterator[str]:
    """A correction may take a later coup's card, but then the table holds until that is void."""
    named: list[int] = []
    for past in table.history:
        named += past.result.cards
    if table.hold or len(set(named)) == len(named):
        return
    coups: dict[int, int] = {}
    for result in (past.result for past in table.history if past.result.status != "void"):
        if shared := coups.keys() & set(result.cards):
            yield f"coups {coups[min(shared)]} and {result.coup} stand on the same card."
        coups |= dict.fromkeys(result.cards, result.coup)


def _judge(result: Result, rules: Rules) -> Iterator[str]:
    game, hands = GAMES[rules.game], faces(result)
    if result.status == "void":
        if result.mark or result.outcomes:
            yield f"coup {result.coup} is void, yet has a winner."
    elif rules.source == "results" and not any(hands.values()):
        return  # only the outcome was keyed in
    elif hands != result.hands or not _drawn_by_the_rules(hands, rules):
        yield f"the cards of coup {result.coup} are not a whole coup by the drawing rules."
    elif (result.mark, result.outcomes) != (game.mark(hands), game.outcomes(hands)):
        yield f"the cards of coup {result.coup} give another result."


def _drawn_by_the_rules(hands: Hands, rules: Rules) -> bool:
    if not all(len(cards) in (2, 3) for cards in hands.values()):
        return False
    if rules.game != "punto-banco":  # in the others, the players choose
        return True
    drawn = {"player": hands["player"][:2], "banker": hands["banker"][:2]}
    while hand := tableau.next_hand(drawn["player"], drawn["banker"]):
        if drawn[hand] == hands[hand]:
            return False
        drawn[hand] = hands[hand]
    return (drawn["player"], drawn["banker"]) == (hands["player"], hands["banker"])


def _results_agree(played: Played, results: list[Result]) -> bool:
    sent = [message.body for message in _published(played, _RESULT)]
    due = [body(result_view(result)) for result in results]
    if [_STAMP.sub("{", text) for text in sent] == due:  # as they are if this release wrote them
        return True
    return [*map(_audited, sent)] == [*map(_audited, due)]


def _payments_agree(played: Played) -> bool:
    """Each went to its own client, and any other message is a wallet's copy of one."""
    due = {
        (f"client/{written.client}", _audited(body(written)))
        for step in played.steps
        if isinstance(step.event, (Settled, Transferred))
        for written in messages_of(step.event, step.after)
    }
    sent = {(message.topic, _audited(message.body)) for message in _published(played, _PAYMENTS)}
    return due == sent or (due <= sent and {text for _, text in sent} == {text for _, text in due})


def _published(played: Played, openings: tuple[str, ...]) -> list[Stored]:
    return [message for message in played.entry.messages if message.body.startswith(openings)]


def _audited(text: str) -> str:
    """The part of a message that replay must give again."""
    message = from_json(text)
    dues = message.get("dues", [])  # format 1 had none
    return _in_one_spelling([dues, *map(message.get, _FIELDS)])
