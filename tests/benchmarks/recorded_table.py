"""One real table's play, recorded so that many tables can be made to repeat it to an office."""

import json
import random
from bisect import bisect_right
from contextlib import closing
from datetime import datetime

from croupier.history.lookups import Lookups
from croupier.history.paging import LINES_MAX
from croupier_sim.rules.tableau import Coup, burn_count
from croupier_sim.shoes.stack import Stack
from tests.office.helpers import look_up
from tests.tabletop import Tabletop

OWN = "ZZZZ"  # stands for each table's id in the names of its seats and dealers
SEATS = [f"{OWN}-seat-{number}" for number in range(1, 15)]
WAGERS = ("player", "banker", "tie", "player-pair", "banker-pair")
BETS_A_COUP = 2 * len(SEATS)
COUP_SECONDS, COUPS_A_DEALER = 30, 60
HEARD = ("status", "state", "board", "result", "heartbeat", "house")


class Recording(Tabletop):
    """`past` coups end at `began`. `messages` has each public one since, with its second."""

    def __init__(self, folder, past, live, began):
        self._began, self._lead = began, past * COUP_SECONDS
        self.messages, self.retained = [], {}
        self._dice, self._stack = random.Random(0), None
        clients = {"dealers": ["console"], "terminals": SEATS}
        sections = {"clients": clients, "wagers": {name: {} for name in WAGERS}}
        super().__init__(folder, betting="terminals", money="cashier", sections=sections)
        self.device("broker", "ok")
        self.buys_in(10**9, *SEATS)
        for coup in range(past + live):
            if coup % COUPS_A_DEALER == 0:
                self.hands_over(f"{OWN} dealer {coup // COUPS_A_DEALER}")
            self._play(coup)
            self.wait(self._start + (coup + 1) * COUP_SECONDS - self.now)
            self.heard.clear()
        self._read_back()

    def start(self):
        self._start, self.clock_offset = self.now, self._began - self._lead - self.now
        super().start()

    def send(self, live, stored):
        super().send(live, stored)
        second = self.now - self._start - self._lead
        for topic, payload in (*live, *stored):
            if topic in HEARD and second >= 0:
                self.messages.append((second, topic, payload))
            elif topic == "heartbeat":
                self.idle_beat = payload
            elif topic in HEARD and topic != "result":
                self.retained[topic] = payload

    def _play(self, number):
        if self._stack is None or self._stack.past_cut_card:
            stack = self._stack = Stack(number)
            first = stack.draw()
            self.burns(" ".join([first, *(stack.draw() for _ in range(burn_count(first)))]))
        self.does("open_betting")
        for seat in SEATS:
            wagers = (self._dice.choice(WAGERS[:2]), self._dice.choice(WAGERS[2:]))
            placed = self.slip(seat, **{each: self._dice.randrange(100, 5000) for each in wagers})
            assert placed["ok"], placed
            self.wait(1)
        self.does("close_betting")
        coup = Coup()
        while position := coup.next_position:
            coup = coup.with_card(card := self._stack.draw(), position[0])
            self.wait(1)
            self.draws(card)
        self.presses_result()

    def _read_back(self):
        rows = self.journal.db.execute("SELECT at, hash FROM entries ORDER BY id").fetchall()
        self._times, self._hashes = ["", *(at for at, _ in rows)], ["", *(h for _, h in rows)]
        self._seconds = [datetime.fromisoformat(at).timestamp() - self._began for at, _ in rows]
        self.records, self._ends, page = [], [], {"through": 0, "more": True}
        with closing(Lookups(self.settings)) as lookups:
            while page["more"]:
                page = look_up(self, "history", lookups, since=page["through"])
                self.records += page["records"]
        self._page = page
        self._entries = [record["entry"] for record in self.records]
        self._texts = [json.dumps(record) for record in self.records]
        self._ends = [each["entry"] - 1 for each in self.records if each.get("ended")]
        self.crash()

    def reply(self, command, second):
        """The JSON that the table gave at that second of the recording."""
        head = bisect_right(self._seconds, second)
        reply = {"table": "t1", "journal": self._page["journal"], "type": "reply", "ok": True}
        reply |= {"id": command["id"], "at": self._times[head]}
        match command["type"]:
            case "history":
                return self._history(reply, command["since"], head)
            case "anchor":
                ended = [entry for entry in self._ends if command["after"] < entry < head]
                entry = command.get("entry") or min(ended, default=None)
                reply |= {"entry": entry, "hash": entry and self._hashes[entry], "altered": False}
            case "staff_status":
                reply |= {"ticket": "1", "position": "", "differences": []}
            case "snapshot":
                latest = {t: p for at, t, p in self.messages if at <= second and t in self.retained}
                reply |= {t: json.loads(p) for t, p in (self.retained | latest).items()}
        return json.dumps(reply)

    def _history(self, reply, since, head):
        first, last = bisect_right(self._entries, since), bisect_right(self._entries, head)
        full = first + 2 * (LINES_MAX // (BETS_A_COUP + 9))  # a coup, and then its seats' credit
        through = self._entries[full - 1] if full < last else head
        texts = self._texts[first : bisect_right(self._entries, through)]
        reply |= {name: self._page[name] for name in ("began", "currency", "minor_digits")}
        reply |= {"follows": True, "through": through, "through_at": self._times[through]}
        return (
            f'{json.dumps(reply | {"more": through < head})[:-1]},"records":[{",".join(texts)}]}}'
        )
