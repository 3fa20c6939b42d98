"""The verbs of a scenario. Each checks its words first, and gives the action that they name."""

import math
import time
from functools import partial
from typing import NamedTuple

from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options, did_you_mean
from croupier_sim.games import dealer_of
from croupier_sim.network.client import PUBLIC, Body, accepted
from croupier_sim.network.line import FAULTS
from croupier_sim.processes.disk import WAL_FAULTS
from croupier_sim.scenarios.camera_verbs import CAMERA_VERBS
from croupier_sim.scenarios.french_verbs import FRENCH_VERBS, french_bet, is_french
from croupier_sim.scenarios.management_verbs import MANAGEMENT_VERBS
from croupier_sim.scenarios.money_verbs import MONEY_VERBS
from croupier_sim.scenarios.words import Action, Reader, at_most, cards_of, count_of, one_of, plain
from croupier_sim.shoes.angel_eye import PULLS
from croupier_sim.table.bench import DEVICES
from croupier_sim.table.fault_rig import FaultRig


class Verb(NamedTuple):
    read: Reader
    needs_table: bool = True


def _deal(words: list[str], options: Options) -> Action:
    dealer, name = dealer_of(options.game), "-".join(words).removeprefix("a-")
    if name == "shoe":
        return lambda table: table.dealer.deals_shoe()
    if words[1:] in (["coups"], ["coup"]):
        count = count_of(words[:1])
        return lambda table: table.dealer.deals_coups(count)
    if name in dealer.outcomes or not name:
        return lambda table: table.dealer.deals(name)
    if len(words[0]) > 3 and words[0][:3].isalpha():
        raise ValueError(f"{name[:30]!r} is not an outcome. {did_you_mean(name, dealer.outcomes)}")
    cards = _coup(words, options)
    return lambda table: table.dealer.deals(cards)


def _coup(words: list[str], options: Options) -> str:
    text = " ".join(words)
    cards_of(text.replace("/", " ").split(), options)
    dealer_of(options.game).check_coup(text, options)
    return text


def _draw(words: list[str], options: Options) -> Action:
    cards = " ".join(cards_of(words, options))
    return lambda table: table.dealer.draws(cards)


def _new_shoe(words: list[str], options: Options) -> Action:
    sparing = cards_of(words, options)
    return lambda table: table.dealer.starts_shoe(sparing)


def _reveal(words: list[str], options: Options) -> Action:
    hand = one_of(
        "hand", [word.replace("ponte", "player") for word in words], dealer_of(options.game).hands
    )
    return lambda table: table.dealer.reveals(hand)


def _mistake(method: str, words: list[str], options: Options) -> Action:
    at_most(1, words)
    card = "".join(cards_of(words, options))
    return lambda table: getattr(table.dealer, method)(card)


def _frames(fault: str, words: list[str], _: Options) -> Action:
    count = count_of([word for word in words if word not in ("frame", "frames")])
    return lambda table: table.line.arm(fault, count)


def _cable(method: str, words: list[str], _: Options) -> Action:
    device = one_of("device", words or ["shoe"], DEVICES)
    return lambda table: getattr(table, method)(device)


def _stall(words: list[str], options: Options) -> Action:
    one_of("device", words or ["shoe"], ("shoe",))
    options.check_stall()
    return lambda table: table.stall()


def _release(words: list[str], _: Options) -> Action:
    one_of("device", words or ["shoe"], ("shoe",))
    return lambda table: table.release()


def _pull(words: list[str], options: Options) -> Action:
    if options.protocol != "angel-eye":
        raise ValueError("Only an Angel Eye reports a pulled card. Use that protocol.")
    error = int(one_of("error", words or ["4"], [*map(str, PULLS)]))
    return lambda table: table.dealer.pulls_card(error)


def _wal(fault: str) -> Reader:
    return plain(lambda table: table.spoil_wal(fault))


def _twin(words: list[str], options: Options) -> Action:
    options.check_twin()
    serving = one_of("twin", words or ["silent"], ("silent", "serving")) == "serving"
    return lambda table: table.start_twin(serving=serving)


def _bytes(words: list[str], _: Options) -> Action:
    try:
        data = bytes.fromhex(" ".join(words))
    except ValueError:
        raise ValueError("That is not hex. Write each byte as two digits, as 05 3A.") from None
    return lambda table: table.line.write(data)


def _wait(words: list[str], _: Options) -> Action:
    at_most(1, [word for word in words if word not in ("second", "seconds")])
    try:
        seconds = float("".join(words[:1]))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 3600:
        raise ValueError("Give the wait in seconds, up to 3600, as `wait 0.5`.")
    return lambda _: time.sleep(seconds)


def _delivery(method: str, words: list[str], options: Options) -> Action:
    topics = [*PUBLIC, *(f"client/{name}" for name in options.clients)]
    topic, count = one_of("topic", words[:1] or ["result"], topics), count_of(words[1:])
    return lambda table: getattr(table, method)(topic, count)


def _bet(words: list[str], options: Options) -> Action:
    if len(words) != 3:
        raise ValueError("A bet is a seat, a wager and a stake, as `bet seat-1 banker 500`.")
    if is_french(options):
        return french_bet(words, options)
    seat = options.seats.index(one_of("seat", words[:1], options.seats))
    stake = count_of(words[2:])
    return lambda table: accepted("place_bet", table.terminals[seat].bet(words[1], stake))


def _correct(words: list[str], options: Options) -> Action:
    cards = _coup(words, options)
    return lambda table: table.supervisor.corrects(cards)


def _press(words: list[str], _: Options) -> Action:
    if not words:
        raise ValueError("Name the command, as `press confirm` or `press dispose_card keep`.")
    name, values = words[0].replace("-", "_"), {*words[1:]}

    def press(table: FaultRig) -> Body:
        def offered() -> Body | None:
            offers = (offer for offer in table.state["offers"] if offer["type"] == name)
            return next((o for o in offers if values <= {str(v).lower() for v in o.values()}), None)

        fields = dict(table.wait(offered, f"the table to offer {' '.join(words)}"))
        del fields["type"]
        if name in RULINGS:
            return table.supervisor.rules(name, **fields)
        return table.command(name, **fields)

    return press


def _expect_hold(words: list[str], _: Options) -> Action:
    def expect(table: FaultRig) -> Body:
        hold: Body = table.wait_state(phase="held")["hold"]
        if words and hold["code"] != "-".join(words):
            raise Discrepancy(f"The table is held for {hold['code']}, not {'-'.join(words)}.")
        return hold

    return expect


def _expect_winner(words: list[str], _: Options) -> Action:
    winner = one_of("winner", words, ("player", "ponte", "banker", "tie"))
    winner = winner.replace("ponte", "player")

    def expect(table: FaultRig) -> None:
        last = table.state["last_result"] or {}
        if last.get("winner") != winner:
            raise Discrepancy(f"The last coup's winner is {last.get('winner')}, not {winner}.")

    return expect


def _expect_cards(words: list[str], options: Options) -> Action:
    cards = list(cards_of(words, options))
    return lambda table: table.wait(
        lambda: next((each for each in table.results if in_shoe_order(each) == cards), None),
        f"a result with the cards {' '.join(cards)}",
    )


def in_shoe_order(result: Body) -> list[str | None]:
    hands = [hand["cards"] for hand in result["hands"].values()]
    return [cards[index] for index in range(3) for cards in hands if index < len(cards)]


RULINGS = (
    "void", "resume", "rebuild", "rescan", "dispose_card", "deal_by_hand", "play_without_camera",
)  # fmt: skip

_ALONE: dict[str, Reader] = {
    "deal": _deal,
    "draw": _draw,
    "reveal": _reveal,
    "finish": plain(lambda table: table.dealer.finishes_coup()),
    "new shoe": _new_shoe,
    "abandon": plain(lambda table: table.dealer.abandons_coup()),
    "swap": partial(_mistake, "swaps_next"),
    "misread": partial(_mistake, "misreads_next"),
    "overdraw": partial(_mistake, "overdraws"),
    "keep overdraw": plain(lambda table: table.dealer.keeps_overdraw()),
    "discard overdraw": plain(lambda table: table.dealer.discards_overdraw()),
    **{fault: partial(_frames, fault) for fault in FAULTS},
    "unplug": partial(_cable, "unplug"),
    "plug": partial(_cable, "plug"),
    "stall": _stall,
    "release": _release,
    "pull card": _pull,
    "clear error": plain(lambda table: table.dealer.clears_error()),
    **CAMERA_VERBS,
    "bytes": _bytes,
    "wait": _wait,
}
_AT_A_TABLE: dict[str, Reader] = {
    "open betting": plain(lambda table: table.dealer.opens_betting()),
    "close betting": plain(lambda table: table.dealer.closes_betting()),
    "bet": _bet,
    **FRENCH_VERBS,
    **MONEY_VERBS,
    **MANAGEMENT_VERBS,
    "void": plain(lambda table: table.supervisor.voids()),
    "void last": plain(lambda table: table.supervisor.voids_last()),
    "correct": _correct,
    "press": _press,
    "kill controller": plain(lambda table: table.kill_controller()),
    "start controller": plain(lambda table: table.start_controller()),
    "restart controller": plain(lambda table: table.restart_controller()),
    "new journal": plain(lambda table: table.new_journal()),
    "reboot": plain(lambda table: table.reboot()),
    "back up": plain(lambda table: str(table.back_up())),
    "restore": plain(lambda table: table.restore()),
    **{f"{fault} wal": _wal(fault) for fault in WAL_FAULTS},
    "delete journal": plain(lambda table: table.delete_journal()),
    "start twin": _twin,
    "stop twin": plain(lambda table: table.stop_twin()),
    "stop broker": plain(lambda table: table.stop_broker()),
    "start broker": plain(lambda table: table.start_broker()),
    "drop": partial(_delivery, "drop"),
    "duplicate": partial(_delivery, "duplicate"),
    "expect hold": _expect_hold,
    "expect winner": _expect_winner,
    "expect cards": _expect_cards,
    "audit": plain(lambda table: table.audit()),
}
VERBS = {name: Verb(read, needs_table=False) for name, read in _ALONE.items()} | {
    name: Verb(read) for name, read in _AT_A_TABLE.items()
}
