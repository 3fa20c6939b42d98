"""`croupier journal`"""

import codecs
import gc
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.errors import UserError
from croupier.files import new_file

if TYPE_CHECKING:
    from croupier.audit.journal_view import JournalView
    from croupier.audit.verifying import Anchor

FAULTS_SHOWN_MAX = 50
REDRAW_SECONDS = 0.1

journal = typer.Typer(
    help="Audit a journal, even while its table runs. Concealed cards stay masked.",
    no_args_is_help=True,
)


class Sheet(StrEnum):
    results = "results"
    bets = "bets"
    rulings = "rulings"
    transfers = "transfers"
    movements = "movements"
    calls = "calls"
    limits = "limits"
    periods = "periods"


JournalPath = Annotated[
    Path,
    # Opening it says better than typer why it cannot be read.
    typer.Argument(
        metavar="PATH", help="A journal, a backup, or a table's .toml file.", readable=False
    ),
]
Coup = Annotated[int | None, typer.Option(help="A coup's id, as in messages.")]
Shoe = Annotated[int | None, typer.Option(help="A shoe's number.")]
Number = Annotated[int | None, typer.Option(help="With --shoe: the coup's number in that shoe.")]
At = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="The coup at 2027-01-31T21:30, in UTC or with an offset."),
]


@journal.command()
def show(
    path: JournalPath, coup: Coup = None, shoe: Shoe = None, number: Number = None, at: At = None
) -> None:
    """Show a summary, a shoe's report, or a coup's timeline."""
    from croupier.audit import reports
    from croupier.audit.timeline import timeline

    with _open(path) as view:
        chosen = _choose_coup(view, coup, shoe, number, at)
        if chosen is not None:
            lines = list(reports.coup_report(timeline(view, chosen)))
        elif shoe is not None:
            lines = list(reports.shoe_report(view, shoe))
        else:
            lines = list(reports.summary(view))
    _say(lines)


@journal.command()
def verify(
    path: JournalPath,
    anchor: Annotated[
        str | None,
        typer.Option(metavar="ENTRY:HASH", help="An anchor printed earlier, to check against."),
    ] = None,
) -> None:
    """Check the hash chain, every result and payment, and the books. Exits 1 on a fault."""
    _verify(path, None if anchor is None else _parse_anchor(anchor))


@journal.command()
def export(
    path: JournalPath,
    sheet: Annotated[
        Sheet | None, typer.Option(help="What the CSV lists.", show_default="results")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new file, in place of standard output.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help="CSV from this time.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="CSV up to this time.")] = None,
    coup: Coup = None,
    shoe: Shoe = None,
    number: Number = None,
    at: At = None,
) -> None:
    """Write CSV for a spreadsheet or, given one coup, an HTML page with its pictures."""
    from croupier.audit.accounts import Span
    from croupier.audit.page import dispute_page
    from croupier.audit.reports import require_shoe
    from croupier.audit.sheets import write_sheet
    from croupier.audit.timeline import timeline

    span = Span(shoe, *(None if text is None else _parse_time(text) for text in (since, until)))
    suffix = output.suffix.lower() if output else ""
    with _open(path, "Exporting" if output or not sys.stdout.isatty() else None) as view:
        chosen = _choose_coup(view, coup, shoe, number, at)
        if chosen is not None:
            if sheet or since or until or suffix == ".csv":
                raise UserError("One coup is exported as HTML. For CSV, choose a --shoe or times.")
            page = dispute_page(view, timeline(view, chosen))
            view.require_undisturbed()
            with _destination(output, "utf-8") as file:
                file.write(page)
            return
        if suffix in (".html", ".htm"):
            raise UserError(
                "An HTML page is of one coup. Add --coup, --shoe and --number, or --at."
            )
        if shoe is not None:
            require_shoe(view, shoe)
        # Without the mark, Excel takes UTF-8 for the local code page.
        with _destination(output, "utf-8-sig") as file:
            write_sheet(view, sheet or Sheet.results, span, file)
            view.require_undisturbed()  # while the file can still be taken back


@journal.command()
def backup(
    path: JournalPath,
    to: Annotated[
        str | None, typer.Argument(help="A new file, or a folder. By default, the journal's own.")
    ] = None,
    pictures: Annotated[bool, typer.Option(help="Copy the evidence pictures too.")] = True,
) -> None:
    """Copy a table's journal, table file and staff, even while it runs, and verify the copy."""
    from croupier.audit import table_files
    from croupier.audit.copies import back_up, copy_pictures, stamped

    _require_folder(to)
    with _open(path, "Copying") as view:
        source = view.path
        target = Path(to or source.parent)
        copy = stamped(target / source.name, "backup") if target.is_dir() else target
        table_file = path if _is_table_file(path) else table_files.table_file_of(source)
        files, troubles = table_files.gather(table_file) if table_file else ([], [])
        back_up(view, copy, files)
        names = [file.name for file in files or table_files.saved_in(view)]
    print(f"Wrote {copy}. It holds concealed cards and secrets, so only its owner can read it.")
    print(f"Pictures copied: {copy_pictures(source, copy) if pictures else 'none, as asked'}.")
    if names:
        _say([f"Also in it: {', '.join(names)}."])
    else:
        print("The table file and the staff file are not in it. Give the table file as PATH.")
    _verify(copy)
    if troubles:
        _say(troubles)
        raise typer.Exit(1)


@journal.command()
def restore(
    backup: Annotated[
        Path, typer.Argument(metavar="BACKUP", readable=False, help="The backup to bring back.")
    ],
    place: Annotated[
        str | None,
        typer.Argument(
            metavar="[TO]",
            help="The table's .toml file, its folder, or the path of the journal alone.",
            show_default="this folder",
        ),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Move a journal that is there aside.")
    ] = False,
) -> None:
    """Make a backup the table's journal, under a new id. Stop the table first.

    The table file and the staff file come back too, unless they are there.
    """
    from croupier.audit import copies, table_files
    from croupier.audit.forks import forks

    if _is_table_file(backup):
        raise UserError(f"{backup} is a table file. Give the backup first, then the table file.")
    with _open(backup) as view:
        files, table_id, source = table_files.saved_in(view), view.table_id, view.path
    _require_folder(place)
    to = Path(place or "")
    if to.is_dir():
        to /= next((file.name for file in files if file.kind == "table"), f"{table_id}.db")
    if _is_table_file(to) and (to.exists() or not files):
        _require_table(to, table_id, backup)
    _verify(backup, if_broken="Nothing was restored. Try an earlier backup.")
    for file, path in table_files.bring_back(files, to) if _is_table_file(to) else ():
        advice = " Remove anybody who has left since." if file.kind == "staff" else ""
        _say([f"Restored {path}.{advice}"])
    target = _journal_of(to)
    table_files.make_folder_for(target, to)
    with _open(backup, "Copying") as view:
        new_id, aside = copies.restore(view, target, replace=replace)
    if aside:
        print(f"The journal that was there is now {aside}, with its pictures.")
    print(
        f"Restored {target} as journal {new_id}. Pictures: {copies.copy_pictures(source, target)}."
    )
    with _open(target) as view:
        _say(list(forks(view)))


def _require_folder(path: str | None) -> None:
    if path and path.endswith(("/", os.sep)) and not Path(path).is_dir():
        raise UserError(f"There is no folder {path}. Make it, or mount its disk.")


def _require_table(table_file: Path, table_id: str, backup: Path) -> None:
    """It may not load yet, as the files that it names may be among those to bring back."""
    from croupier.settings import load_settings
    from croupier.setup.table_id import former_id

    if (other := former_id(table_file) or load_settings(table_file).table.id) != table_id:
        raise UserError(f"{backup} is a backup of table {table_id}, not {other}. Choose another.")


def _verify(path: Path, anchor: "Anchor | None" = None, if_broken: str = "") -> None:
    from croupier.audit.books.reports import keeps_books, trial_balance
    from croupier.audit.secrecy import unsealed_through
    from croupier.audit.verifying import Anchor, Verifier
    from croupier.journal.mark import mark_path

    with _open(path, "Verifying") as view:
        verifier = Verifier(view, anchor)
        faults = list(islice(verifier.faults(), FAULTS_SHOWN_MAX + 1))
        if faults:
            more = ["There are more faults."] * (len(faults) > FAULTS_SHOWN_MAX)
            advice = if_broken or "Keep it as it is, and compare it with a backup."
            lines = [*faults[:FAULTS_SHOWN_MAX], *more, f"{view.path} is broken. {advice}"]
        else:
            lines = [
                f"{view.path} is sound. Entries: {view.length}. "
                f"Results: {verifier.results}. Settlements: {verifier.settlements}.",
            ]
            if (books := verifier.books).movements or keeps_books(view.table):
                lines += [
                    f"The books balance after every entry. Movements: {books.movements}. "
                    f"Receipts: {books.receipts}. Wallet calls: {books.transactions.count}.",
                    f"Accounts: {trial_balance(view.table.books)}",
                ]
            if view.mark is None and os.access(mark := mark_path(view.path), os.F_OK):
                lines.append(f"{mark} cannot be read, so a rewind would not have shown.")
            # Later hashes cover concealed cards, which trial and error could find.
            if ended := unsealed_through(view):
                lines.append(f"Anchor: {Anchor(ended, view.hash_of(ended))}")
    _say(lines)
    if faults:
        raise typer.Exit(1)


def _journal_of(path: Path) -> Path:
    if not _is_table_file(path):
        return path
    from croupier.settings import load_settings

    return load_settings(path).journal_path


def _is_table_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


@contextmanager
def _open(path: Path, doing: str | None = None) -> Iterator["JournalView"]:
    """Shows progress on a terminal, if told what is being done."""
    from rich.console import Console
    from rich.progress import Progress

    from croupier.audit.journal_view import JournalView

    gc.set_threshold(50_000)  # a replay makes no circles, and looking for them costs a tenth
    console = Console(stderr=True)
    quiet = doing is None or not console.is_terminal
    bar = Progress(console=console, transient=True, redirect_stdout=False, disable=quiet)
    task, drawn = bar.add_task(doing or ""), 0.0

    def advance(done: int, total: int) -> None:
        nonlocal drawn
        if time.monotonic() - drawn > REDRAW_SECONDS:
            drawn = time.monotonic()
            bar.update(task, completed=done, total=total)

    with JournalView(_journal_of(path), advance) as view, bar:
        yield view


def _choose_coup(
    view: "JournalView", coup: int | None, shoe: int | None, number: int | None, at: str | None
) -> int | None:
    from croupier.audit.reports import require_shoe
    from croupier.audit.timeline import coup_at, coup_numbered

    if sum(way is not None for way in (coup, shoe, at)) > 1:
        raise UserError("Choose with one of --coup, --shoe and --at.")
    if number is not None:
        if shoe is None:
            raise UserError("--number is a coup's number in its shoe. Add --shoe.")
        require_shoe(view, shoe)
        return coup_numbered(view, shoe, number)
    return coup if at is None else coup_at(view, _parse_time(at))


def _parse_time(text: str) -> str:
    from croupier.messages import utc

    try:
        moment = datetime.fromisoformat(text.strip().upper())
        return utc(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError, OSError):
        raise UserError(
            f"{text[:40]!r} is not a time. Write 2027-01-31T21:30 for UTC, or add an offset."
        ) from None


def _parse_anchor(text: str) -> "Anchor":
    from croupier.audit.verifying import Anchor

    if found := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", text.strip().lower()):
        return Anchor(int(found[1]), found[2])
    raise UserError("--anchor is ENTRY:HASH. Give it as `journal verify` printed it.")


@contextmanager
def _destination(output: Path | None, encoding: str) -> Iterator[codecs.StreamWriter]:
    if output is None:
        yield codecs.getwriter("utf-8")(sys.stdout.buffer, "backslashreplace")
        return
    with new_file(output) as file:
        yield codecs.getwriter(encoding)(file, "backslashreplace")


def _say(lines: Iterable[str]) -> None:
    from croupier.audit.wording import printable

    for line in lines:
        print(printable(line))
