"""Settles what the flags of `croupier init` leave open: by asking, if anybody is there."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import typer

from croupier.errors import UserError
from croupier.settings.money import check_wallet_url
from croupier.settings.sections import KEYBOARD, NO_READER
from croupier.settings.values import check_name
from croupier.setup.finding import find_shoe
from croupier.setup.table_file import OPEN_ADDRESS, MoneyChoice, ShoeChoice
from croupier.setup.table_id import former_id, new_id
from croupier.staff import check_pin, check_staff_name
from croupier.wording import one_of
from croupier_core.games import GAMES
from croupier_drivers.codes import PRESETS, load_codes
from croupier_drivers.frames import DecoderOptions
from croupier_drivers.link import check_port
from croupier_drivers.ports import list_ports, stable_name
from croupier_drivers.protocols import PROTOCOLS

SEARCH = "search"
TERMINALS_MAX = 1000
MONEY_SOURCES = ("cashier", "wallet", "none")


@dataclass(frozen=True)
class Interview:
    attended: bool
    seconds: float  # to listen for the shoe

    def table_id(self, given: str | None, file: Path) -> str:
        default = former_id(file) or new_id(file)
        return self._settle("--id", given, "The table's id", default, check_name)

    def game(self, given: str | None) -> str:
        question = f"The game ({', '.join(GAMES)})"
        return self._settle("--game", given, question, "punto-banco", _among(GAMES))

    def shoe(
        self, protocol: str | None, port: str | None, baudrate: int | None, codes: str | None
    ) -> ShoeChoice:
        if protocol is not None:
            protocol = _checked("--protocol", protocol, _among((*PROTOCOLS, *NO_READER)))
        if codes is not None:
            codes = _checked("--codes", codes, _code_table)
        if port is None and protocol not in NO_READER:
            port = self._ask_port()
        if port in NO_READER:
            protocol, port = port, None
        elif port == KEYBOARD:
            protocol = protocol or "lines"
        elif port is not None:
            port = _checked("--port", port, _port)
        if protocol and port != SEARCH:
            return ShoeChoice(protocol, port, baudrate, codes)
        assert port is not None
        return self._search(protocol, port, baudrate, codes)

    def camera(self, given: str | None) -> int | str | None:
        question = "A camera: a device number such as 0, a stream's URL, or none"
        source = self._settle("--camera", given, question, "none", str.strip)
        if source.lower() == "none":
            return None
        if source.isascii() and source.isdigit():
            return int(source)
        return source if "://" in source else str(Path(source).absolute())

    def terminals(self, given: str | None) -> tuple[str, ...]:
        question = "How many bet terminals, or 0 to play with chips"
        count = int(self._settle("--terminals", given, question, "0", _terminal_count))
        return tuple(f"seat-{number}" for number in range(1, count + 1))

    def money(
        self, terminals: tuple[str, ...], given: str | None, url: str | None, secret: str | None
    ) -> MoneyChoice | None:
        for_wallet = url is not None or secret is not None
        if not terminals:
            if given not in (None, "none") or for_wallet:
                raise UserError("Only a table with terminals keeps money. Add --terminals.")
            return None
        question = (
            "Who holds their money: cashier (this table), wallet (the casino's) or none "
            "(each terminal)"
        )
        usual = "wallet" if for_wallet else "cashier"
        source = self._settle("--money", given, question, usual, _among(MONEY_SOURCES))
        if source == "wallet":
            return self._wallet(url, secret)
        if for_wallet:
            raise UserError("--wallet-url and --wallet-secret-file are only for --money wallet.")
        return None if source == "none" else MoneyChoice(source)

    def listen(self, given: str | None, screens: bool | None) -> str | None:
        if given is None and screens is None and self.attended:
            screens = typer.confirm("Will a TV or a tablet open the pages over the network?")
        return OPEN_ADDRESS if screens and given is None else given

    def supervisor(self, name: str | None, pin: str | None) -> tuple[str, str] | None:
        if name is None and not self.attended:
            return None
        name = self._settle("--supervisor", name, "The first supervisor", None, check_staff_name)
        if pin is not None:
            return name, check_pin(pin)
        if not self.attended:
            raise UserError("The supervisor needs a PIN. Set CROUPIER_PIN, or add --pin.")
        return name, _ask(f"A PIN for {name}", None, check_pin, secret=True)

    def _settle(
        self,
        flag: str,
        given: str | None,
        question: str,
        default: str | None,
        check: Callable[[str], str],
    ) -> str:
        if given is not None:
            return _checked(flag, given, check)
        return _ask(question, default, check) if self.attended or default is None else default

    def _wallet(self, url: str | None, secret: str | None) -> MoneyChoice:
        if not self.attended and None in (url, secret):
            raise UserError("The wallet needs --wallet-url and --wallet-secret-file. Give both.")
        question = "The file that holds the wallet's secret"
        return MoneyChoice(
            "wallet",
            self._settle("--wallet-url", url, "The wallet's address", None, check_wallet_url),
            self._settle("--wallet-secret-file", secret, question, None, _secret_file),
        )

    def _ask_port(self) -> str:
        if not self.attended:
            return SEARCH
        ports = list_ports()
        print("Where do the cards come from?")
        for number, port in enumerate(ports, 1):
            print(f"  {number:<10}{port.name}  {port.description}".rstrip())
        if ports:
            print(f"  {SEARCH:<10}whichever of those ports a shoe is heard on")
        print(f"  {KEYBOARD:<10}a scanner that types into the console")
        print("  manual    no reader: the dealer keys in the cards")
        print("  results   no reader: the dealer keys in only who won")
        print("  or a port's name, or socket://HOST:PORT for a serial server")
        numbered = {str(number): port.name for number, port in enumerate(ports, 1)}
        default = SEARCH if ports else None
        return _ask("The shoe", default, lambda answer: numbered.get(answer) or _port(answer))

    def _search(
        self, protocol: str | None, port: str, baudrate: int | None, codes: str | None
    ) -> ShoeChoice:
        ports = [each.name for each in list_ports()] if port == SEARCH else [port]
        if not ports:
            raise UserError(
                "No serial port was found. Plug in the shoe's adapter, give --port, "
                "or use --protocol manual."
            )
        options = DecoderOptions(codes=load_codes(codes, Path()) if codes else None)
        print(f"Draw a few cards. Listening for up to {self.seconds:g} s.", flush=True)
        port, found = find_shoe(ports, self.seconds, protocol, baudrate, options)
        if found.stage == "frames" and (guess := found.guess):
            print(f"Found a shoe on {port}. {found.detail}")
            shoe = ShoeChoice(guess.protocol, _lasting_name(port), baudrate, codes or guess.codes)
            usual = found.baudrate == PROTOCOLS[guess.protocol].baudrate
            return shoe if usual or "socket://" in port else replace(shoe, baudrate=found.baudrate)
        if not self.attended:
            raise UserError(
                f"No shoe was found. {found.detail} To skip this, give --port and --protocol."
            )
        print(f"No shoe was found. {found.detail}")
        if typer.confirm("Try again?", default=True):
            return self.shoe(protocol, None, baudrate, codes)
        question = f"The protocol of the shoe on {port} ({', '.join(PROTOCOLS)})"
        return ShoeChoice(_ask(question, protocol, _among(PROTOCOLS)), port, baudrate, codes)


def _ask(
    question: str, default: str | None, check: Callable[[str], str], *, secret: bool = False
) -> str:
    while True:
        answer = typer.prompt(question, default, hide_input=secret, confirmation_prompt=secret)
        try:
            return check(answer.strip())
        except (ValueError, UserError) as error:
            print(f"Not that: {error}")


def _checked(flag: str, given: str, check: Callable[[str], str]) -> str:
    try:
        return check(given)
    except ValueError as error:
        raise UserError(f"{flag}: {error}") from None


def _among(choices: Iterable[str]) -> Callable[[str], str]:
    def check(answer: str) -> str:
        if answer.lower() not in choices:
            raise ValueError(one_of(answer, choices))
        return answer.lower()

    return check


def _terminal_count(count: str) -> str:
    if not (count.isascii() and count.isdigit() and int(count) <= TERMINALS_MAX):
        raise ValueError(f"give a number from 0 to {TERMINALS_MAX}.")
    return count


def _secret_file(name: str) -> str:
    """The answer is not repeated, as it may be the secret itself."""
    with suppress(OSError):
        if Path(name).is_file():
            return str(Path(name).absolute())
    raise ValueError("there is no such file. Put the secret in a file, and give its name.")


def _port(port: str) -> str:
    check_port(port)
    return port


def _lasting_name(port: str) -> str:
    return stable_name(str(Path(port).absolute())) if Path(port).exists() else port


def _code_table(codes: str) -> str:
    """A path in the table file would be taken from that file's folder, not from here."""
    load_codes(codes, Path())
    return codes if codes.strip().lower() in PRESETS else str(Path(codes).absolute())
