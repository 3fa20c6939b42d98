"""Writes a capture or a journal as a scenario, for `croupier sim replay`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from croupier.audit.journal_view import JournalView, Played, has_backlog
from croupier.cli.decode import protocol_named
from croupier.errors import UserError
from croupier.journal.records import Entry, Step
from croupier_core.cards import DECK
from croupier_core.events import Event, bank, coup, shoe, table
from croupier_core.events.cards import CardPlaced
from croupier_core.ledger import KEPT
from croupier_core.reports import Report
from croupier_core.rules import Rules
from croupier_core.state import Table
from croupier_drivers.capture import BadCapture, Capture, read_capture
from croupier_drivers.capture.playback import play, repeats_codes
from croupier_drivers.coups import LeftOut, coups_from_leader, coups_from_reader
from croupier_drivers.describe import describe
from croupier_drivers.frames import DecoderOptions, Frame
from croupier_drivers.guess import Guess, guess_protocol
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim.scenarios.verbs import in_shoe_order

_SQLITE = b"SQLite format 3\0"
_HOUSE_RULES = ("decks", "deal", "confirm", "last_hand", "surplus_card", "wrong_hand", "two_cards")
_CAMERA_HOLDS = ("mismatch", "misplaced-card", "card-on-felt")


def scenario_lines(file: Path, protocol: str | None) -> Iterator[str]:
    protocol = protocol and protocol_named(protocol)
    try:
        with file.open("rb") as opened:
            is_journal = opened.read(len(_SQLITE)) == _SQLITE
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Check the name.") from None
    return _from_journal(file, protocol) if is_journal else _from_capture(file, protocol)


def _shoe_lines(guess: Guess) -> Iterator[str]:
    yield f"set protocol {guess.protocol}"
    if guess.codes:
        yield f"set codes {guess.codes}"


def _from_capture(file: Path, protocol: str | None) -> Iterator[str]:
    try:
        capture = read_capture(file, protocol or "angel-eye", DecoderOptions())
    except BadCapture as error:
        raise UserError(str(error)) from None
    guess = guess_protocol(data := capture.data)
    if guess is None or guess == Guess("lines") or protocol not in (None, guess.protocol):
        raise UserError(
            f"{file} holds no frames of {protocol or 'a known protocol'}. "
            "`croupier decode` says more."
        )
    leads = PROTOCOLS[guess.protocol].leads
    if not leads and not _is_countable(capture, guess):
        raise UserError(
            f"The cards in {file} cannot be counted, as it was interrupted, repeats codes or has "
            "other text among them. Replay one unbroken part, with each card in it once."
        )
    yield from _shoe_lines(guess)
    if not leads:
        yield from ("set table.burn none", "set table.confirm auto")
    lines: list[str] = []
    doubt = ""
    for found in (coups_from_leader if leads else coups_from_reader)(_sent(data, guess, lines)):
        if isinstance(found, LeftOut):
            lines.append(f"# A coup has no result: {found.reason}. A hold needs `press void`.")
            doubt = "# "  # later results may wait for that ruling
        else:
            hands = {"player": {"cards": found.player}, "banker": {"cards": found.banker}}
            lines.append(f"{doubt}expect cards {_cards({'hands': hands})}")
    yield from lines


def _is_countable(capture: Capture, guess: Guess) -> bool:
    played = play(capture, guess.protocol, guess.options)
    return len(capture.stretches) == 1 and not played.doubt and not repeats_codes(played.frames)


def _sent(data: bytes, guess: Guess, lines: list[str]) -> Iterator[Report]:
    """Adds every byte to `lines`, noise and repeats too, as it gives the reports in them."""
    decoder, start = PROTOCOLS[guess.protocol].decoder(guess.options), 0
    for end in range(1, len(data) + 1):
        frames = [each for each in decoder.feed(data[end - 1 : end]) if isinstance(each, Frame)]
        if frames or end == len(data):
            reports = [report for frame in frames for report in frame.reports]
            words = "; ".join(describe(report, faces=True) for report in reports)
            lines.append(f"bytes {data[start:end].hex(' ')}  # {words}".removesuffix("  # "))
            start = end
            yield from reports


def _from_journal(file: Path, protocol: str | None) -> Iterator[str]:
    with JournalView(file) as journal, journal.reading():
        now = journal.recover()
        entries = [row.entry for row in journal.rows()]
        open_from = _first_secret_shoe(now, journal)
        # Before the first shoe, frames may belong to a coup of it whose start went unheard.
        told = [e for e in entries if max(e.shoe, 1) < open_from]
        guess = guess_protocol(b"".join(e.raw for e in told if e.source == "shoe"))
        if guess == Guess("lines"):  # codes of the house's own, which no simulated shoe has
            guess = None
        if guess or protocol:
            yield from _shoe_lines(guess or Guess(str(protocol)))
        yield from _rule_lines(now.rules)
        exact = len(told) if guess else 0
        for played in islice(journal.play(), exact):
            yield from _exactly(played, now.rules)
    for number, rest in groupby(entries[exact:], key=lambda entry: entry.shoe):
        if number:
            lines = list(_by_results(rest, now.rules))
            yield f"# Shoe {number}: only its exposed cards."
            # Or the burn could take a card that a coup needs.
            yield " ".join(["new shoe", *_dealt(lines)])
            yield from lines


def _first_secret_shoe(now: Table, journal: JournalView) -> int:
    """The bytes of this shoe and later ones could give away a card that is still to be exposed."""
    number = now.shoe.number
    if now.shoe.stage == "ended" and not (has_backlog(now) or now.cards):
        return number + 1
    since = journal.play(journal.before_shoe(number))
    opening = next((played for played in since if played.entry.shoe == number), None)
    # A shoe whose first cards waited for a ruling has its bytes among those of the shoe before.
    return number - bool(opening and has_backlog(opening.before))


def _rule_lines(rules: Rules) -> Iterator[str]:
    yield f"set game {rules.game}"
    for name in _HOUSE_RULES:
        yield f"set {'' if name == 'deal' else 'table.'}{name} {getattr(rules, name)}"
    if rules.seats:
        yield f"set table.banker_draw {rules.banker_draw}"
    yield f"set table.burn {'by-value' if rules.burn is None else rules.burn or 'none'}"


def _exactly(played: Played, rules: Rules) -> Iterator[str]:
    entry, pressed = played.entry, (_pressed(each.event, played, rules) for each in played.steps)
    if entry.raw and entry.source.startswith("shoe"):
        yield f"bytes {entry.raw.hex(' ')}"
    elif entry.source == "controller" and played.number > 1:
        yield from ("wait 0.5", "restart controller")
    elif line := next(filter(None, pressed), None):
        yield line
    for message in (json.loads(each.body) for each in entry.messages if each.topic == "event"):
        if message["type"] == "held":
            remark = "# The camera is not replayed: " if message["code"] in _CAMERA_HOLDS else ""
            yield f"{remark}expect hold {message['code']}"
        elif message["type"] == "result" and message["status"] == "final":
            yield f"expect cards {_cards(message)}"


def _pressed(event: Event, played: Played, rules: Rules) -> str | None:
    by_a_person = played.entry.source.startswith("client/")
    match event:
        case table.Ruled(ruling):
            return _ruling(ruling, played.steps, rules)
        case coup.HandExposed(hand):
            return f"press reveal {hand}"
        case bank.Chose():
            return f"press choose {event.choice}"
        case coup.Confirmed():
            return "press confirm"
        case shoe.ShoeStarted() if by_a_person:
            return f"press new_shoe {str(event.partial).lower()}"
        case shoe.CutCardDrawn() if by_a_person:
            return "press cut_card"
        case table.Held() if by_a_person:
            return "press call_supervisor"
    return None


def _ruling(ruling: str, steps: Sequence[Step], rules: Rules) -> str:
    for event, _, after in steps:
        match event:
            case coup.ResultRevised(result) if result.status == "corrected":
                hands = {hand: {"cards": cards} for hand, cards in result.hands.items()}
                return f"correct {_coup({'hands': hands}, rules)}"
            case coup.ResultRevised():
                return "void last"
            case CardPlaced(card, place) if place == KEPT and ruling == "dispose_card":
                return f"press dispose_card {'free-hand' if after.ledger[card].seen else 'keep'}"
    if ruling == "play_without_camera":
        return "# A supervisor ruled on playing without the camera."
    return "press dispose_card burn" if ruling == "dispose_card" else f"press {ruling}"


def _by_results(entries: Iterable[Entry], rules: Rules) -> Iterator[str]:
    last = None
    for stored in (each for entry in entries for each in entry.messages if each.topic == "event"):
        message = json.loads(stored.body)
        if message["type"] == "held":
            yield f"# Held: {message['code']}"
        if message["type"] != "result":
            continue
        cards = _cards(message) if message["status"] == "void" else _coup(message, rules)
        if message["revision"] == 1:
            last = message["coup"]
            if message["status"] == "final":
                yield f"deal {cards or message['winner']}"
            else:
                yield from (f"draw {cards}".strip(), "void")
        elif message["coup"] != last:
            yield f"# Coup {message['number']} was later {message['status']}: {cards}"
        else:
            yield "void last" if message["status"] == "void" else f"correct {cards}"


def _dealt(lines: list[str]) -> list[str]:
    words = (word for line in lines if line.startswith(("deal ", "draw ")) for word in line.split())
    return [word for word in words if word in DECK]


def _coup(result: dict[str, Any], rules: Rules) -> str:
    """Where players choose, shoe order alone does not say whose a third card is."""
    if not rules.seats:
        return _cards(result)
    return " / ".join(" ".join(hand["cards"]) for hand in result["hands"].values())


def _cards(result: dict[str, object]) -> str:
    """Up to the first that was never shown."""
    cards = [*in_shoe_order(result), None]
    return " ".join(map(str, cards[: cards.index(None)]))
