"""A table under random inputs, sensible and not, with what must hold after every one."""

import random
from dataclasses import replace
from itertools import chain

from croupier.journal import codec
from croupier.table.orders import COMMANDS
from croupier_core import reports
from croupier_core.cards import DECK
from croupier_core.commands import CardAt
from croupier_core.deciding import Refused, decide, timers
from croupier_core.deciding.banking import same_bank
from croupier_core.deciding.bets import CancelBet, PlaceBet
from croupier_core.deciding.dealer import CallSupervisor
from croupier_core.deciding.declaring import Ruling
from croupier_core.deciding.entry import EnterCard, EnterResult
from croupier_core.deciding.limits import NewLimits, SetLimits, limited
from croupier_core.deciding.periods import CloseTable, OpenTable
from croupier_core.deciding.rulings import Correct, Resume, Void
from croupier_core.deciding.seats import PostBank
from croupier_core.doubts import doubt
from croupier_core.events import bank, betting, coup, replay
from croupier_core.events.limits import LimitsApplied
from croupier_core.events.table import Forked, RulesAdopted
from croupier_core.games import game_of
from croupier_core.inputs import (
    CameraSees,
    Health,
    NoticeRan,
    Request,
    ShoeBack,
    ShoeSays,
    Start,
    TwinHeard,
)
from croupier_core.phrases import phrase
from croupier_core.public import announcements, seat_messages
from croupier_core.public.views import inventory, state_view
from croupier_core.rules import Rules
from croupier_core.state import Table
from croupier_core.wagers import offer
from tests.core.chip_count import ChipCount

SEATS = ("1", "2", "3", "4", "5")
NO_READER = ("manual", "results")
SIGNED = {"staff": "Supervisor", "reason": "test"}
CAUSES = ("face-up-card", "early-card", "two-cards", "wrong-hand", "dropped-card", "dispute")
# What the walk would rather not do too often, or no coup would ever finish.
RARE = {"void", "call_supervisor", "deal_by_hand", "play_without_camera", "cut_card", "new_shoe",
        "undo_card", "pause", "extend_betting", "take_back_bank"}  # fmt: skip


def random_rules(rng, game=None):
    game = game or rng.choice(["punto-banco"] * 3 + ["chemin-de-fer", "banque"])
    french = game != "punto-banco"
    terminals = rng.random() < 0.7
    source = rng.choice(["reader", "reader", "manual"] + ["leading-shoe"] * 3 * (not french))
    return Rules(
        game=game,
        decks=rng.choice([3, 8]),
        deal=rng.choice(["face-up", "squeeze"]),
        burn=rng.choice([None, 0, 2]),
        last_hand=rng.choice(["one-more", "finish", "finish-unless-tie"]),
        exposed_card=rng.choice(["free-hand", "burn", "burn-by-value"]),
        face_up_card=rng.choice(["free-hand", "burn", "burn-by-value"]),
        early_card="keep" if source == "leading-shoe" else rng.choice(["keep", "keep", "discard"]),
        betting="terminals" if terminals else "chips",
        offers={} if french else {name: offer(name) for name in ("player", "banker", "tie")},
        commission_timing=rng.choice(["immediate", "deferred"]),
        seats=SEATS * french,
        standing=("6",) * french,
        cagnotte_step=rng.choice([1, 10]),
        banker_draw=rng.choice(["table", "free"]),
        tie_stakes=rng.choice(["stay", "released"]),
        uncovered_bank=rng.choice(["returned", "stays"]),
        bank_limit=rng.choice(["limited", "limited", "open"]),
        source=source,
        camera=rng.random() < 0.5,
        confirm=rng.choice(["auto", "dealer"]),
        auto_open=terminals and rng.random() < 0.4,
    )


class Walk:
    def __init__(self, seed, game=None):
        self.rng = random.Random(seed)
        self.rules = self.new_rules(game)
        self.table = self.checkpoint = Table()
        self.journal = []
        self.finished = self.requests = 0
        self.paid_in = 0  # to a player's bank, or as stakes, less all that came back
        self.credited = {}
        self.chips = ChipCount()
        self.unsettled = set()
        self.view = state_view(self.table)
        self.start()

    def new_rules(self, game=None):
        return random_rules(self.rng, game)

    def start(self, forked=None):
        self.give(Start(self.rules, forked))

    def give(self, given):
        before = self.table
        try:
            steps = decide(before, given)
        except Refused as refusal:
            return refusal
        self.table = steps[-1][1] if steps else before
        self.journal += [event for event, _ in steps]
        self.view = state_view(self.table)
        for (event, _), table in zip(steps, [before, *(t for _, t in steps)], strict=False):
            self.book(event, table)
        self.check()
        self.chips.check(before, steps, self.view)
        self.check_secrecy(before, given, steps)
        return None

    def ask(self, command, client="console", role="dealer"):
        self.requests += 1
        return self.give(Request(client, role, str(self.requests), command))

    # Things that happen

    def card(self):
        while self.table.ledger.copies(card := self.rng.choice(DECK)) >= self.rules.decks - 1:
            if self.rng.random() < 0.05:
                break
        return card

    def play_on(self):
        """Does what the prompt says, or else something that the table offers."""
        prompt, rng = self.view.prompt, self.rng
        if prompt.code == "closed":
            if rng.random() < 0.3:
                assert self.ask(OpenTable(**SIGNED)) is None
            else:
                rng.choice([self.fault, self.take_offer])()
        elif prompt.code == "betting" and rng.random() < 0.7:
            self.bet()
        elif prompt.code in ("offer-bank", "auction") and rng.random() < 0.7:
            self.bid()
        elif prompt.code == "camera":
            self.look()
        elif self.table.doubts and rng.random() < 0.3:
            self.mend()
        elif prompt.action in ("draw", "burn") and not self.table.keyed:
            self.draw(prompt)
        elif prompt.code in ("press-result", "follow-shoe"):
            self.press_result()
        else:
            usual = [o for o in self.view.offers if o["type"] not in RARE]
            self.take_offer(usual if usual and prompt.action != "new-shoe" else None)

    def draw(self, prompt):
        if not self.table.rules.shoe_leads:
            self.give(ShoeSays((reports.Drawn(self.card()),)))
        elif prompt.action == "burn":
            first = prompt.code == "turn-burn-card"
            self.give(ShoeSays((reports.Burned(self.card(), first, None if first else 0),)))
        else:
            index = len(self.view.hands[prompt.to].cards)
            self.give(ShoeSays((reports.Drawn(self.card(), prompt.to, index),)))

    def press_result(self):
        game = game_of(self.table)
        hands = {h: tuple(c.face or self.card() for c in self.table.hand(h)) for h in game.hands}
        faces = [reports.FaceGiven(c, h, i) for h in hands for i, c in enumerate(hands[h])]
        mark = game.mark(hands)
        result = reports.ShoeResult(mark.winner, mark.player_pair, mark.banker_pair)
        self.give(ShoeSays((*faces, result)))

    def bet(self):
        rng, table = self.rng, self.table
        if not table.coup:
            return
        game, seat = game_of(table), rng.choice((*SEATS, "6"))
        wager = rng.choice(list(game.wagers if table.bank else table.rules.offers))
        whole_bank = table.bank and wager in game.calls
        stake = table.bank.amount if whole_bank else rng.randint(100, 900)
        if (own := table.coup.bets.get(seat)) and rng.random() < 0.2:
            self.as_seat(CancelBet(table.coup.id, own[0].id, seat))
        elif not whole_bank or rng.random() < 0.3:
            self.as_seat(PlaceBet(table.coup.id, wager, stake, seat))

    def bid(self):
        view = self.view.bank
        amount = view.asking or self.rng.choice([500, 1000, 1001])
        self.as_seat(PostBank(view.turn, amount, view.asked or self.rng.choice(SEATS)))

    def as_seat(self, command):
        if self.table.rules.betting == "chips":
            self.ask(command)
        else:
            self.ask(command, command.seat, "terminal")

    def take_offer(self, among=None):
        """The table must accept whatever it offers."""
        if not self.view.offers:
            return
        fields = dict(self.rng.choice(among or self.view.offers))
        kind = COMMANDS[fields.pop("type")]
        if with_money := {PlaceBet: self.bet, PostBank: self.bid}.get(kind):
            with_money()
            return
        causes = [c for c in CAUSES if c != "face-up-card" or not self.table.waiting]
        fields |= SIGNED if issubclass(kind, Ruling) else {}
        fields |= {
            EnterCard: {"card": self.card()},
            EnterResult: {"winner": "banker"},
            CallSupervisor: {"cause": self.rng.choice(causes)},
            Void: {"discard_waiting": self.rng.random() < 0.7},
        }.get(kind, {})
        refusal = self.ask(kind(**fields))
        assert refusal is None, (kind, fields, refusal)

    def look(self):
        rng, table = self.rng, self.table
        if rng.random() < 0.1:
            self.time_passes()
            return
        seen = {hand: [c for c in view.cards if c] for hand, view in self.view.hands.items()}
        if rng.random() < 0.05:
            seen[rng.choice(list(seen))].append(self.card())
        if not table.felt.up or rng.random() < 0.05:
            self.give(Health("camera", working=not table.felt.up))
        self.give(CameraSees({hand: tuple(sorted(cards)) for hand, cards in seen.items()}))

    def time_passes(self):
        for timer in timers(self.table):
            self.give(timer)

    def fault(self):
        rng, card = self.rng, self.card()
        if self.rules.source in NO_READER:
            return
        hand, index = rng.choice(["player", "banker"]), rng.randrange(3)
        leading = [
            reports.Drawn(rng.choice([card, None]), hand, index), reports.Drawn(None, "player", 0),
            reports.FaceGiven(card, hand, index), reports.Burned(card, rng.random() < 0.5, index),
            reports.Overdrawn(card), reports.OverdrawKept(), reports.OverdrawDiscarded(card),
            reports.ShoeResult(rng.choice([hand, None])), reports.PoweredUp(),
            reports.SequenceGap(), reports.ShoeFault("pushed-back", pulled=True),
            reports.FaultsCleared(),
        ]  # fmt: skip
        reading = [reports.Drawn(card), reports.Drawn(card), reports.Unreadable()]
        possible = [*(leading if self.rules.shoe_leads else reading), reports.CutCardOut()]
        self.give(ShoeSays((rng.choice(possible),), bunched=rng.random() < 0.3))

    def lose_touch(self):
        """The shoe's link drops or stalls, or another controller takes the table's id."""
        rng, table = self.rng, self.table
        if self.rules.source in NO_READER or rng.random() < 0.3:
            self.give(TwinHeard(live=True))
        elif rng.random() < 0.5:
            self.give(Health("shoe", False, phrase("driver-failed"), garbled=rng.random() < 0.3))
        else:
            for hand in ("player", "banker"):
                drawn = reports.Drawn(self.card(), *(hand, 0) * table.rules.shoe_leads)
                self.give(ShoeSays((drawn,), bunched=hand == "banker"))

    def mend(self):
        self.give(TwinHeard(live=False))
        if "shoe-down" in self.table.doubts:
            self.hear_the_shoe_again()

    def hear_the_shoe_again(self):
        self.give(ShoeBack(self.rng.choice([2000, 60_000, None])))

    def rule_on_cards(self):
        rng, table = self.rng, self.table
        hands = game_of(table).hands
        if table.hold and rng.random() < 0.5:
            ruled = CardAt(rng.choice(hands), rng.randrange(3), self.card())
            self.ask(Resume(table.current.id, (ruled,), **SIGNED))
        elif table.history:
            past = rng.choice([table.history[-1], rng.choice(table.history)]).result
            if rng.random() < 0.3:
                self.ask(Void(past.coup, past.revision, **SIGNED))
                return
            following = [card.face for card in table.ledger.cards[-6:] if card.face]
            for _ in range(30):  # most are not a coup
                cards = {hand: self.changed(past.hands.get(hand, ()), following) for hand in hands}
                if not self.ask(Correct(past.coup, past.revision, cards, **SIGNED)):
                    return

    def changed(self, hand, following):
        rng = self.rng
        two = [card if card and rng.random() < 0.7 else self.card() for card in (*hand, 0, 0)[:2]]
        return (*two, rng.choice([*following, self.card()]))[: rng.choice([2, 3])]

    def manage(self):
        """A supervisor changes some limits or closes the table, or a notice runs on."""
        rng, table = self.rng, self.table
        if table.notices and rng.random() < 0.5:
            self.give(NoticeRan(rng.choice(table.notices).id, rng.choice([0, 0, 10])))
        elif rng.random() < 0.5:
            limits = NewLimits(rng.choice([None, 100, 300]), rng.choice([None, 700, 5000]))
            wagers = {rng.choice(list(limited(table.rules))): limits}
            self.ask(SetLimits(wagers, rng.choice([0, 30]), **SIGNED))
        else:
            self.ask(CloseTable(**SIGNED))

    def restart(self):
        self.check_replay()
        forked = Forked("parent", 0, 0, "restored") if self.rng.random() < 0.1 else None
        self.start(forked)
        if self.rules.source not in NO_READER:
            self.hear_the_shoe_again()

    def change_settings(self):
        self.rules = self.new_rules()
        if self.rules.game == "punto-banco" and self.rng.random() < 0.3:
            outcomes_only = {"betting": "chips", "camera": False, "auto_open": False, "burn": 0}
            self.rules = replace(self.rules, source="results", money=None, **outcomes_only)
        self.restart()

    def step(self, chaos):
        rng = self.rng
        if rng.random() >= chaos:
            self.play_on()
        else:
            upsets = [self.fault, self.fault, self.take_offer, self.look, self.time_passes]
            upsets.append(self.manage)
            rng.choice([*upsets, self.bet, self.rule_on_cards, self.restart, self.lose_touch])()

    # What must hold

    def book(self, event, table):
        """`table` is as the event found it. The house's own wins and losses are not booked."""
        match event:
            case coup.CoupFinished(result):
                self.finished += result.status == "final"
                assert result.status == "void" or not table.period.closed
            case LimitsApplied():
                assert table.coup is None
            case betting.BetPlaced(_, bet):
                self.paid_in += bet.stake
                self.unsettled.add(bet.id)
            case betting.BetCancelled(_, bet):
                self.paid_in -= bet.stake
                self.unsettled.remove(bet.id)
            case betting.Settled(client, number, revision, _, bets):
                earlier, credited = self.credited.get((client, number), (0, 0))
                assert revision > earlier, "settled twice"
                returned = sum(bet.returned for bet in bets)
                self.credited[client, number] = (revision, returned)
                if (table.finished(number) or table).bank:
                    self.paid_in -= returned - credited
                self.unsettled -= {bet.id for bet in bets}
            case bank.BankPosted(_, amount):
                self.paid_in += amount
            case bank.Transferred(_, amount):
                self.paid_in -= amount
            case betting.Unreconciled(_, _, bets, _, banked):
                self.paid_in -= banked + sum(bet.stake for bet in bets)
                self.unsettled -= {bet.id for bet in bets}
            case Forked():
                assert not table.bank or self.paid_in == table.bank.cagnotte, "money went unlisted"
                self.paid_in = 0
            case RulesAdopted(rules) if not (table.bank and same_bank(table.rules, rules)):
                assert not table.bank or self.paid_in == table.bank.cagnotte, "a bank was kept"
                self.paid_in = 0

    def check(self):
        table, cards = self.table, inventory(self.table)
        assert cards.drawn == cards.burned + cards.played + cards.discarded + cards.on_table
        open_bets = list(table.coup.all_bets()) if table.coup else []
        assert self.unsettled == {bet.id for bet in open_bets}, "a bet was lost"
        assert not (table.coup and table.coup.betting and (table.cards or table.hold))
        assert not (table.coup and table.coup.betting and doubt(table)), "it takes bets in doubt"
        if table.period.closed:
            assert not open_bets, "a bet stands at a closed table"
            assert not (table.coup and table.coup.betting), "a closed table takes bets"
            assert not (table.bank and table.bank.funds), "a closed table holds a bank"
        if table.hold:
            voidable = any(offer["type"] == "void" for offer in self.view.offers)
            assert voidable or doubt(table) == "twin"  # which must be stopped first
        else:
            valid_results = (p.result for p in table.history if p.result.status != "void")
            assert all(
                result.cards == tuple(card.id for card in table.ledger.of_coup(result.coup))
                for result in valid_results
            )
        if held := table.bank:
            at_stake = sum(bet.stake for bet in open_bets)
            on_table = held.amount + sum(held.bids.values()) + at_stake + held.cagnotte
            assert self.paid_in == on_table
            assert held.amount > 0 if held.holder else held.amount == 0
            if table.rules.bank_limit == "limited":
                assert sum(part.amount for part in held.cover) <= held.amount

    def check_replay(self):
        events = codec.decode_events(codec.encode(self.journal))
        assert replay(codec.decode_table(codec.encode(self.checkpoint)), events) == self.table
        self.checkpoint, self.journal = self.table, []

    def check_secrecy(self, before, given, steps):
        """With other faces on the cards that stay concealed, the room sees the same."""
        after = self.table
        if not (before.coup and after.coup and before.coup.id == after.coup.id):
            return
        if len(after.cards) < len(before.cards) or isinstance(given, CameraSees):
            return
        if isinstance(given, ShoeSays) and reports.FaceGiven in map(type, given.reports):
            return  # it names the faces itself
        if any(isinstance(each.report, reports.FaceGiven) for each in before.queue) or any(
            before.felt.cards.values()
        ):
            return
        hidden = [
            card
            for card in (*before.cards, *before.ledger.upcoming)
            if card.shoe and (now := after.ledger.find(card.id)) and not (now.seen or now.person)
        ]
        if not hidden:
            return
        unseen = [card for card in DECK if card not in chain(*before.coup.seen.values())]
        ledger = before.ledger
        for card in hidden:
            ledger = ledger.with_changed(replace(card, shoe=self.rng.choice(unseen)))
        other = decide(twin := before.with_(ledger=ledger), given)
        assert _heard(other) == _heard(steps)
        assert state_view(other[-1][1] if other else twin) == self.view


def _heard(steps):
    said = [(announcements.announce(*step), *seat_messages.messages_of(*step)) for step in steps]
    return [pair for pair in said if any(pair)]
