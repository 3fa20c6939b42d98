"""A rig whose controller, journal, shoe link and broker can be made to fail."""

import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from croupier_sim.network.client import Body
from croupier_sim.processes import disk
from croupier_sim.table.rig import Rig
from croupier_sim.table.twin import Twin


class FaultRig(Rig):
    """Has everything that a scenario's verbs call."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._backups: list[Path] = []
        self._before_stall = (0, 0, 0)

    def kill_controller(self) -> None:
        self._controller.stop(kill=True)

    def restart_controller(self) -> None:
        """kill -9, then a start."""
        self.kill_controller()
        self.start_controller()

    def new_journal(self) -> None:
        """Restarts the controller on an empty journal, as after a lost disk."""
        self.stop_controller()
        disk.delete(self.journal)
        self._journal_id = ""
        self.start_controller()
        self._start_afresh()

    def reboot(self) -> None:
        """A power cut, and a start in another boot with the clock where it stopped."""
        self.kill_controller()
        disk.stop_the_clock(self.journal)
        self.start_controller()

    def back_up(self) -> Path:
        """Runs `croupier journal backup`, and gives the file."""
        folder = Path(tempfile.mkdtemp(prefix="backup-", dir=self.folder))
        self._controller.back_up(backup := folder / self.journal.name)
        self._backups.append(backup)
        return backup

    def restore(self, backup: Path | str | None = None) -> None:
        """Restarts the controller on this backup, or on the latest."""
        if backup is None and not self._backups:
            raise ValueError("There is no backup to restore. Back up first.")
        if self.pid and self._network.up:
            for terminal in self._seated:  # what it has not heard by now, it never will
                terminal.catch_up()
        self.stop_controller()
        self._controller.restore(Path(backup or self._backups[-1]))
        self.start_controller()

    def spoil_wal(self, fault: str = "delete") -> None:
        """Deletes, empties, cuts or damages the journal's -wal file, as a rule after a kill."""
        disk.spoil_wal(self.journal, fault)
        if fault == "delete":
            self._wait_journal_down()

    def delete_journal(self) -> None:
        """A controller that is running refuses commands as `busy` until it is restarted."""
        disk.delete(self.journal)
        self._wait_journal_down()

    def stall(self) -> None:
        super().stall()
        coups = {result["coup"] for result in self.results} if self.dealer.screen.client else ()
        self._before_stall = (len(self.dealer.dealt), len(coups), self.line.spoilt)

    def release(self) -> None:
        """Returns once the table has caught up with the felt, or needs a person."""
        super().release()
        dealer, (dealt, published, spoilt) = self.dealer, self._before_stall

        def caught_up(state: Body) -> bool:
            if state["hold"] or state["prompt"]["action"] in ("confirm", "reveal", "choose"):
                return True
            ended = len({result["coup"] for result in self.results}) - published
            on_felt = sum(map(len, dealer.cards.values()))
            shown = sum(len(hand["cards"]) for hand in state["hands"].values())
            # A card reader's table ends a coup at its last card, before the dealer has swept.
            due = len(dealer.dealt) - dealt
            return ended > due or (ended == due and (not on_felt or shown == on_felt))

        if self.line.spoilt == spoilt:
            dealer.screen.wait(caught_up, "the table to hear what the link held")

    @property
    def twin(self) -> Twin:
        if self._twin is None:
            raise ValueError("There is no twin. Start one first.")
        return self._twin

    def start_twin(self, *, serving: bool = False) -> None:
        """Starts another controller with this table's id on the same broker.

        With `serving`, this one is cut off from the broker meanwhile, so that both come to serve.
        """
        self.options.check_twin()
        if self.pid is None:
            raise ValueError("A twin needs a running controller. Start that first.")
        if self._twin is None:
            shared = {"mqtt": self._network.twin_settings, **self._wallet_settings}
            self._twin = Twin(self.options, shared, self.folder / "twin", self._reaper)
            self._parts.callback(self._twin.close)
        with self._network.partitioned() if serving else nullcontext():
            self._twin.start()
        self._settle()

    def stop_twin(self, *, kill: bool = False) -> None:
        """Returns once the controller no longer hears it."""
        self.twin.stop(kill=kill)
        if self.pid and self._network.up:
            self.wait_device("broker", "ok")
            self.watcher.command("snapshot")

    def stop_broker(self) -> None:
        """Kills a broker that the table started. Any other is cut off at the relay."""
        self._network.stop()

    def start_broker(self) -> None:
        self._network.start()
        self._settle()

    def drop(self, topic: str = "result", count: int = 1) -> None:
        """The next messages of a topic are acknowledged, but reach no subscriber."""
        self._network.arm("drop", self.prefix + topic, count)

    def duplicate(self, topic: str = "result", count: int = 1) -> None:
        """The next messages of a topic reach each subscriber twice."""
        self._network.arm("duplicate", self.prefix + topic, count)

    def _wait_journal_down(self) -> None:
        if self.pid and self._network.up:
            self.wait_device("journal", "down")
