"""A real controller among simulated equipment and people."""

import tempfile
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar
from urllib.parse import quote, urlencode

from croupier_sim.audit.auditor import Auditor
from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import DEALER, WALLET
from croupier_sim.games.french import FrenchDealer
from croupier_sim.games.french_seats import Seats
from croupier_sim.network.client import Body, Client, Message
from croupier_sim.network.ports import free_port
from croupier_sim.network.table_network import Network
from croupier_sim.people.supervisor import Supervisor
from croupier_sim.people.terminals import Terminal
from croupier_sim.processes.children import Reaper
from croupier_sim.processes.controller import Controller
from croupier_sim.table.bench import Bench
from croupier_sim.table.twin import Twin

if TYPE_CHECKING:
    from croupier_sim.wallet.server import SimWallet

SUPERVISOR, PIN = "supervisor", "2468"
_CAMERA_WAIT_SECONDS = 20  # A busy test machine needs longer than a table's computer.
T = TypeVar("T")
C = TypeVar("C", bound=Client)


class Rig(Bench):
    observers: ClassVar[list[Callable[[Message], None]]] = []
    """Each is given every message that any table's clients hear. What it raises fails the table."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.prefix = f"croupier/v1/{self.options.table_id}/"
        self._staff: set[str] = set()
        self._objections: list[Exception] = []
        self._started_at = ""
        self._journal_id = ""  # the one that the dealer and the terminals have been following
        self._twin: Twin | None = None
        self._casino_wallet: SimWallet | None = None

    def __exit__(self, *failure: object) -> None:
        super().__exit__()
        if self._objections and not any(failure):
            raise self._objections[0]

    def _assemble(self) -> None:
        super()._assemble()
        options, parts = self.options, self._parts
        self.folder = Path(options.folder or tempfile.mkdtemp(prefix="croupier-sim-")).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        reaper = self._reaper = Reaper(scratch=None if options.folder else self.folder)
        parts.callback(reaper.close)
        self._network = Network(options, self.folder, reaper)
        parts.callback(self._network.close)
        equipment: dict[str, Any] = {
            "table": {},
            "mqtt": self._network.settings,
            "web": {"listen": f"127.0.0.1:{free_port()}"},
        }
        if self._line:
            equipment["shoe"] = {"port": self._line.outlet.port}
        if self._camera:
            equipment["camera"] = {
                "source": self._camera.url,
                "index_px": self._camera.felt.index_range,
                "wait_seconds": _CAMERA_WAIT_SECONDS,
            }
        if options.simulates_wallet:
            from croupier_sim.wallet.server import SimWallet  # aiohttp is slow to import

            wallet = self._casino_wallet = parts.enter_context(SimWallet(seed=options.seed))
            wallet.on_objection = lambda text: self._objections.append(Discrepancy(text))
            equipment |= self._wallet_settings
        if options.speed is None:  # the dealer closes the betting, however busy the computer is
            equipment["table"]["betting_seconds"] = 600
        if isinstance(self.dealer, FrenchDealer) and options.betting == "chips" and options.seats:
            equipment["table"]["seats"] = options.seats
        self._controller = self._new_controller(equipment)
        parts.callback(self._controller.stop)
        self.table_file = self._controller.table_file
        named = options.settings.get("journal", {}).get("path")
        self.journal = self.folder / (named or f"{options.table_id}.db")
        self._auditor = Auditor(self.dealer, self.journal, self._casino_wallet)
        self.dealer.funds.wallet = self._casino_wallet
        self.dealer.terminals = lambda: self.terminals
        if options.auto_bet:
            self.dealer.bettors = lambda: self.terminals
        if options.running:
            self.start_controller()

    # Addresses and credentials

    @property
    def addresses(self) -> dict[str, str]:
        """`mqtt` and the pages' URLs. They stay the same over restarts."""
        return self._controller.addresses | {"mqtt": self._network.address().url}

    @property
    def mqtt_host(self) -> str:
        return self._network.address().host

    @property
    def mqtt_port(self) -> int:
        return self._network.address().port

    @property
    def pid(self) -> int | None:
        return self._controller.pid

    @property
    def log(self) -> str:
        return self._controller.log

    def staff(self, name: str, role: str) -> str:
        """Puts a dealer, supervisor or terminal on the staff, and gives the PIN."""
        if name not in self._staff:
            self._controller.add_staff(name, role, PIN)
            self._staff.add(name)
        return PIN

    def signed_in(self, page: str, name: str = "") -> str:
        """The URL of `console` or `terminal` that signs in: as the supervisor, or as seat-1."""
        name = name or (self.options.seats[0] if page == "terminal" else SUPERVISOR)
        role = (
            "terminal" if page == "terminal" else "supervisor" if name == SUPERVISOR else "dealer"
        )
        fragment = urlencode({"staff": name, "pin": self.staff(name, role)}, quote_via=quote)
        return f"{self.addresses[page]}#{fragment}"

    # People

    @cached_property
    def watcher(self) -> Client:
        """The dealer's client, which hears every public topic."""
        watcher = self.dealer.screen.client = self._connect(Client, DEALER)
        return watcher

    @cached_property
    def supervisor(self) -> Supervisor:
        pin = self.staff(SUPERVISOR, "supervisor")
        return Supervisor(SUPERVISOR, pin, self.watcher, self.dealer)

    @cached_property
    def terminals(self) -> list[Terminal]:
        return [self._connect(Terminal, seat) for seat in self.options.seats]

    @property
    def seats(self) -> Seats:
        """In a French game: the verbs of the bank."""
        if not isinstance(self.dealer, FrenchDealer):
            raise ValueError("The house holds the bank in this game.")
        return self.dealer.seats

    @cached_property
    def wallet(self) -> Client:
        return self.client(WALLET)

    @property
    def casino_wallet(self) -> "SimWallet":
        if self._casino_wallet is None:
            raise ValueError('No wallet is simulated here. Start the table with money="wallet".')
        return self._casino_wallet

    def client(self, name: str) -> Client:
        """One more recording client, subscribed when this returns if the broker is up."""
        return self._connect(Client, name)

    def buy_in(self, seat: str, amount: int) -> Body:
        """Gives the receipt."""
        return self.dealer.funds.buy_in(seat, amount)

    def cash_out(self, seat: str) -> Body:
        """Gives the receipt."""
        return self.dealer.funds.cash_out(seat)

    def credit(self, seat: str) -> int | None:
        """What the dealer's console says that the seat can bet."""
        return self.dealer.funds.credit(seat)

    # What the table says

    @property
    def state(self) -> Body:
        return self.watcher.state

    @property
    def results(self) -> list[Body]:
        return self.watcher.results

    def command(self, type: str, /, **fields: Any) -> Body:
        """Sends a dealer's command and gives the reply. A refusal raises `Refusal`."""
        return self.watcher.command(type, **fields)

    def wait(self, condition: Callable[[], T | None], what: str = "a condition") -> T:
        return self.watcher.wait(condition, what)

    def wait_state(self, **fields: Any) -> Body:
        """Gives the first state with these values, as `wait_state(phase="held")`."""
        return self.wait(
            lambda: self.state if fields.items() <= self.state.items() else None,
            f"a state with {fields}",
        )

    def wait_results(self, count: int) -> list[Body]:
        return self.wait(lambda: self.results[count - 1 :] and self.results, f"{count} results")

    def wait_device(self, name: str, state: str = "ok") -> None:
        self.wait(lambda: self.dealer.screen.device(name) == state, f"the {name} to be {state}")

    def audit(self) -> int:
        """Checks every seat's bets and money against the ledger. Gives the number of bets."""
        return self._auditor.audit(self.watcher, self._seated)

    # Starting, and following the controller

    def start_controller(self) -> None:
        """Returns once it is online and hears every device that is plugged in."""
        if self._twin and self._twin.serving:
            raise ValueError("The twin is serving, so this one would stay silent. Stop the twin.")
        self._started_at = datetime.now(UTC).isoformat(timespec="milliseconds")[:-6]
        self._controller.start()
        self._network.controller_started(self._controller.addresses["mqtt"])
        self._settle()

    def stop_controller(self) -> None:
        self._controller.stop()

    def _new_controller(self, equipment: dict[str, Any]) -> Controller:
        return Controller(self.options, equipment, self.folder, self._reaper)

    def _check(self) -> None:
        """What it raises ends any client's wait."""
        self._controller.check()

    def _all_connected(self) -> bool:
        screen = self.dealer.screen
        unheard = "shoe" in self._unplugged or (self._line is not None and self._line.stalled)
        working = self.pid is not None and screen.device("journal") != "down"
        return working and self._network.up and (screen.keyed or not unheard)

    @property
    def _wallet_settings(self) -> dict[str, Any]:
        wallet = self._casino_wallet
        return {"money": {"url": wallet.url, "secret": wallet.secret}} if wallet else {}

    @property
    def _seated(self) -> list[Terminal]:
        """Those terminals that are connected already."""
        seated: list[Terminal] = vars(self).get("terminals", [])
        return seated

    def _settle(self) -> None:
        if self.pid is None:
            return
        super()._settle()
        if not self._network.up:
            return
        watcher = self.watcher
        self.wait(
            lambda: (
                watcher.status.get("state") == "online" and watcher.status["at"] >= self._started_at
            ),
            "the controller to be online",
        )
        for name, present in (("shoe", self._line), ("camera", self._camera)):
            if present:
                self.wait_device(name, "down" if name in self._unplugged else "ok")
        if self._twin and self._twin.serving:
            self.wait_device("broker", "duplicate")
        watcher.command("snapshot")
        watcher.catch_up()
        self._follow_journal()

    def _follow_journal(self) -> None:
        before, self._journal_id = self._journal_id, self.state["journal"]
        if before in ("", self._journal_id):
            return
        if forks := [event for event in self.watcher.events if event["type"] == "journal_forked"]:
            self.dealer.rejoins()
            self._auditor.starts_again(forks[-1]["at"])
            for terminal in self._seated:
                terminal.follows_fork(forks[-1]["at"])
        else:
            self._start_afresh()

    def _start_afresh(self) -> None:
        self.dealer.starts_afresh()
        self._auditor.starts_again()
        for terminal in self._seated:
            if self._network.up:
                terminal.catch_up()  # so that it has left the old journal
            terminal.starts_afresh()

    def _is_twins(self, journal: str) -> bool:
        if self._twin is None:
            return False
        known = self._twin.journal_id  # it may speak before that has been read
        return journal == known if known else self._journal_id not in ("", journal)

    def _connect(self, kind: type[C], name: str) -> C:
        client = kind(
            self._network.address(name),
            self.options.table_id,
            name,
            timeout=self.options.timeout,
            observer=self._observe,
            check=self._check,
            ignores=self._is_twins,
        )
        self._parts.callback(client.close)
        if self._network.up and (self.pid or self.options.broker != "embedded"):
            client.wait(lambda: client.connected, "the broker")
        return client

    def _observe(self, message: Message) -> None:
        for observer in self.observers:
            try:
                observer(message)
            except Exception as objection:
                self._objections.append(objection)
