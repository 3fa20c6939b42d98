"""One table's night: an honest dealer, and everything else going wrong."""

import random
from collections import Counter

from croupier_core.cards import DECK
from croupier_sim.rules import Coup, total
from tests.tabletop import SEATS, refusal
from tests.torture import supervisor
from tests.torture.witness import CARD, WatchedTable, Witness, check_result, faces, promise

GAMES = ("punto-banco", "chemin-de-fer", "banque")
# Faults that must never cost a coup its result.
HARMLESS = {"camera", "broker", "clock jump", "dispute"}
FAULTS = ("noise", "lost frame", "crash", "unplug", "full disk", *sorted(HARMLESS))
FAULT_RATE = 0.03
SWAP_RATE = 0.004
SECONDS_PER_CARD = 1.5
STEPS_MAX = 200


class Night:
    def __init__(self, seed, folder):
        rng = self.rng = random.Random(seed)
        self.game = GAMES[seed % 3]
        readers = ["bee-tek-star", "lines"]
        protocol = rng.choice(readers + ["angel-eye"] * 6 * (self.game == "punto-banco"))
        self.face_up = self.game == "punto-banco" and rng.random() < 0.6
        self.table = WatchedTable(
            folder, protocol, faces_at_draw=rng.random() < 0.5, camera=rng.random() < 0.6,
            game=self.game, decks=8, deal="face-up" if self.face_up else "squeeze",
            betting="terminals", betting_seconds=60,
        )  # fmt: skip
        self.table.signature()
        self.witness = Witness(self.table)
        self.leads = self.table.shoe.leads
        self.tally = Counter()
        self.stack, self.kept, self.felt, self.shown = [], None, {}, {}
        self.faults, self.bets = set(), 0
        self.miscounted = set()  # faces that a void coup of this shoe showed, but did not have
        self.camera_up = self.cable_in = True

    def play_coup(self):
        table = self.table
        table.heard.clear()
        # Frames lost at the end of one coup show only in the next.
        earlier, self.faults = self.faults, set()
        self.felt = {hand: [] for hand in table.state["hands"]}
        self.shown = {hand: [] for hand in self.felt}
        self.change_shoe()
        self.take_bets()
        coup = table.state["coup"] if self.witness.acknowledged else None
        last_result = table.state["last_result"]
        if self.leads:
            self.deal_by_the_shoe()
        self.follow_prompts(last_result)
        results = self.witness.catch_up()
        for result in results:
            self.tally[result["status"]] += 1
            if result["status"] == "final":
                check_result(result, self.felt, self.game)
                promise(1, coup in (None, result["coup"]), "bets were settled on another coup")
            else:
                coup = None if result["coup"] == coup else coup
                lying = Counter(card for cards in self.felt.values() for card in cards)
                self.miscounted |= set(faces(result) - lying)
        if self.faults | earlier <= HARMLESS:
            promise(4, [r["status"] for r in results] == ["final"], f"stopped by {self.faults}")
        self.sweep()

    # Before the deal

    def change_shoe(self):
        table = self.table
        for alert in table.state["alerts"]:
            table.command("acknowledge", alert=alert["id"])
        if len(self.stack) > 30 and table.state["phase"] != "shoe-ended":
            return
        if table.state["coup"]:  # stakes left up after a tie
            supervisor.void(table)
            self.witness.catch_up()
        self.stack, self.kept, self.miscounted = list(DECK) * 8, None, set()
        self.rng.shuffle(self.stack)
        if self.leads:
            table.exposed.add(self.stack[-1])
            table.burns(f"{self.stack.pop()} {self.stack.pop()}")
            return
        table.command("new_shoe")
        while table.state["prompt"]["action"] == "burn":
            if table.state["prompt"]["code"] == "turn-burn-card":
                table.exposed.add(self.stack[-1])
            table.draws(self.stack.pop())

    def take_bets(self):
        table, rng = self.table, self.rng
        while (bank := table.state["bank"]) and not bank["holder"]:
            if bank["bids"]:
                table.does("award_bank")
            else:
                seat, amount = bank["asked"] or rng.choice(SEATS), rng.randint(500, 5000)
                table.command("post_bank", seat, turn=bank["turn"], amount=bank["asking"] or amount)
        if "open_betting" not in table.offers:
            return
        table.does("open_betting")
        for seat in rng.sample(SEATS, 2):
            wager = rng.choice(list(table.board["wagers"]))
            self.bet(seat, wager, bank["amount"] if "banco" in wager else rng.randint(100, 2000))

    def bet(self, seat, wager, stake):
        """As a wallet must: the same command again until it is decided, and once more."""
        table, self.bets = self.table, self.bets + 1
        bet = {"id": f"bet-{self.bets}", "coup": table.state["coup"] or 0}
        self.upset(only=("crash", "full disk", "broker", "clock jump"))
        first = table.bets(wager, stake, seat, **bet) if table.loop else None
        self.upset(only=("crash",))
        self.mend()
        again = table.bets(wager, stake, seat, **bet)
        promise(2, first in (None, again) or refusal(first) == "busy", "a repeat got a new answer")
        if again["ok"]:
            self.witness.acknowledged[bet["id"]] = stake

    # The deal

    def deal_by_the_shoe(self):
        table, coup = self.table, Coup()
        while position := coup.next_position:
            card, self.kept = self.kept or self.stack.pop(), None
            coup = coup.with_card(card, position[0])
            self.draw(card, *position)
        if self.rng.random() < 0.03:
            self.faults.add("overdraw")
            table.shoe.overdraw(card := self.stack.pop())
            self.kept = self.rng.choice([card, None])
            (table.shoe.keep_overdraw if self.kept else table.shoe.discard_overdraw)()
        self.upset()
        table.now += SECONDS_PER_CARD * 4
        table.shoe.end_coup()

    def draw(self, card, hand, index):
        table = self.table
        self.upset()
        table.now += SECONDS_PER_CARD
        lying = card
        if table.has_camera and self.rng.random() < SWAP_RATE:
            self.faults.add("swap")
            lying = next(other for other in self.stack if other != card)
            self.stack.remove(lying)  # or a ruling on it could make a ninth copy
        self.felt[hand].append(lying)
        french = self.game != "punto-banco"
        if self.face_up or (french and index == 2):
            table.exposed |= {card, lying}
            self.shown[hand].append(lying)
        elif french and len(table.state["hands"][hand]["cards"]) == 2:
            # Noise was ruled to be a card, so the prompt calls for this one face up.
            table.exposed.add(card)
        table.shoe.draw(card, hand, index)
        if "lost frame" in self.faults and table.loop and self.cable_in:
            table.plugged_in = True
        self.look()

    def follow_prompts(self, last_result):
        table = self.table
        for _ in range(STEPS_MAX):
            self.mend()
            state = table.state
            ended = state["last_result"] != last_result or not state["coup"]
            cards_out = state["coup"] and any(view["cards"] for view in state["hands"].values())
            if any(self.felt.values()) and ended and not (state["hold"] or cards_out):
                return
            self.obey(state["prompt"], state)
        promise(4, False, f"the table is stuck at {table.prompt!r}")

    def obey(self, prompt, state):
        table, hand = self.table, prompt["to"]
        false_alarm = table.hold == "impossible-card" and self.miscounted & set(faces(state))
        if table.hold == "dispute" or false_alarm:
            table.rules("resume")
        elif table.hold:
            self.tally[supervisor.rule(table, self.felt, self.rng)] += 1
        elif prompt["action"] == "reveal":
            self.reveal(hand)
        elif prompt["code"] == "choose":
            table.does("choose", choice=self.answer(hand, prompt["options"]))
        elif prompt["code"] == "camera":
            table.wait(2)
        elif prompt["action"] == "confirm":
            self.confirm(state)
        elif prompt["code"] == "enter-card" or (state["by_hand"] and prompt["action"] == "draw"):
            self.key_in(hand, state["readings"][hand])
        elif self.leads or prompt["action"] == "enter" or len(self.felt.get(hand, ())) == 3:
            supervisor.void(table)
        elif prompt["action"] == "draw":
            self.draw(self.stack.pop(), hand, len(self.felt[hand]))
        else:  # betting is open, or nobody wants to: the first card goes to the first hand
            self.draw(self.stack.pop(), next(iter(self.felt)), 0)

    def reveal(self, hand):
        table = self.table
        self.shown[hand] = list(self.felt[hand])
        sound = self.faults <= HARMLESS
        # After a fault the table's cards may not be the felt's; the dealer's word exposes them.
        table.exposed |= set(self.felt[hand] if sound else DECK)
        self.look()
        if table.state["prompt"] | {"action": "reveal", "to": hand} == table.state["prompt"]:
            table.does("reveal", hand=hand)

    def key_in(self, hand, readings):
        table, index = self.table, len(readings)
        if table.state["prompt"]["action"] == "enter":
            unread = [
                at for at, read in enumerate(readings) if not (read["shoe"] or read["person"])
            ]
            index = unread[0 if self.shown[hand][:2] == self.felt[hand][:2] else -1]
        if index < len(self.felt[hand]):
            self.tally["keyed in"] += 1
            table.exposed.add(self.felt[hand][index])
            table.keys_in(self.felt[hand][index])
        else:
            supervisor.void(table)

    def answer(self, hand, options):
        points = total(self.felt[hand][:2])
        if "natural" in options and points >= 8:
            return "natural"
        if "no-natural" in options:
            return "no-natural"
        free = hand == "banker" or points == 5
        return self.rng.choice(["card", "stand"]) if free else "card" if points < 5 else "stand"

    def confirm(self, state):
        table = self.table
        if not self.leads and "overdraw" not in self.faults and self.rng.random() < 0.03:
            self.faults.add("overdraw")
            table.draws(self.stack.pop())
            promise(1, table.hold == "extra-card", "an overdraw went unseen")
            table.rules("dispose_card", remedy="burn")
        elif {hand: view["cards"] for hand, view in state["hands"].items()} == self.felt:
            table.does("confirm")
        else:
            supervisor.void(table)

    def look(self):
        if self.table.has_camera and self.camera_up and self.table.loop:
            self.table.camera_sees(**{hand: " ".join(c) for hand, c in self.shown.items()})

    def sweep(self):
        table = self.table
        self.shown = {}
        if table.has_camera and not self.camera_up:
            self.camera_up = True
            table.device("camera", "ok")
        self.look()
        table.broker_up = True
        table.exposed = set(CARD.findall(str(table.state).replace("'", '"')))

    # Faults

    def upset(self, only=FAULTS):
        table, rng = self.table, self.rng
        if rng.random() >= FAULT_RATE or not table.loop:
            return
        fault = rng.choice(only)
        self.faults.add(fault)
        self.tally[fault] += 1
        match fault:
            case "noise":
                table.line(rng.randbytes(rng.randint(1, 20)))
            case "lost frame":
                table.plugged_in = False
            case "crash":
                if table.latest["status"]["devices"]["journal"]["state"] == "ok":
                    promise(2, table.journal.recover() == table.loop._now.table, "replay differs")
                table.crash()
                table.now += rng.choice([0.5, 3, 30])
                if rng.random() < 0.6:
                    self.restart()
            case "unplug":
                self.cable_in = False
                table.unplug()
            case "full disk":
                table.journal.db.execute("PRAGMA query_only = ON")
            case "clock jump":
                table.clock_offset += rng.choice([-86_400, -5, 3600])
            case "camera" if table.has_camera:
                self.camera_up = False
                table.device("camera", "down")
            case "broker":
                table.broker_up = False
            case "dispute":
                table.command("call_supervisor", coup=table.state["coup"])

    def restart(self):
        self.table.plugged_in = self.cable_in = True
        self.table.start()
        if self.table.has_camera and not self.camera_up:
            self.table.device("camera", "down")
        self.look()

    def mend(self):
        """What staff put right before they look at the console again."""
        table = self.table
        if not table.loop:
            self.restart()
        if not self.cable_in:
            self.cable_in = True
            table.plug()
        table.plugged_in = True
        table.journal.db.execute("PRAGMA query_only = OFF")
        if table.latest["status"]["devices"]["journal"]["state"] != "ok":
            table.wait(1)
