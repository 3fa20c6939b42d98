"""`croupier read`: the cards in pictures, or the reader's score on a labelled folder."""

import json
import sys
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from croupier.errors import UserError

if TYPE_CHECKING:
    from croupier_vision.french_deck import FrenchDeckCheck
    from croupier_vision.reader import CardReader, Reading
    from croupier_vision.scoring import Score


def read(
    images: Annotated[
        list[str] | None, typer.Argument(metavar="IMAGE...", help="Pictures of face-up cards.")
    ] = None,
    labels: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score the reader on the images that this CSV lists."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print lines of JSON.")] = False,
) -> None:
    """Read the cards in pictures, as the table's camera does."""
    if images and labels:
        raise UserError("Give images or --labels, not both. The labels file names its own images.")
    if labels:
        whole = _score(labels, as_json)
    elif images:
        whole = _list_cards(images, as_json)
    else:
        raise UserError("No image was named. Try: croupier read photo.jpg")
    if not whole:
        raise typer.Exit(2)


def _list_cards(images: list[str], as_json: bool) -> bool:
    """Returns whether every image could be opened."""
    from croupier_vision.french_deck import FrenchDeckCheck
    from croupier_vision.reader import CardReader

    reader, deck_check, whole = CardReader(), FrenchDeckCheck(), True
    for image in images:
        readings = _read_file(reader, deck_check, image)
        if readings is None:
            whole = False
        elif as_json:
            cards = [{"card": r.card, "confidence": round(r.confidence, 3)} for r in readings]
            print(json.dumps({"file": image, "cards": cards}), flush=True)
        else:
            listed = ", ".join(f"{r.card} ({r.confidence:.2f})" for r in readings)
            print(f"{_printable(image)}: {listed or 'no cards'}", flush=True)
    return whole


def _score(path: Path, as_json: bool) -> bool:
    """Returns whether every image could be opened. The others are left out of the figures."""
    from croupier_vision.french_deck import FrenchDeckCheck
    from croupier_vision.reader import CardReader
    from croupier_vision.scoring import BadLabels, Score, load_labels

    try:
        labels = load_labels(path)
    except BadLabels as error:
        raise UserError(_printable(str(error))) from None
    reader, total, misread = CardReader(), Score(), []
    sources: dict[str, Score] = defaultdict(Score)
    deck_checks: dict[str, FrenchDeckCheck] = defaultdict(FrenchDeckCheck)
    errors = Console(stderr=True)
    for label in track(labels, "Reading", console=errors, disable=not errors.is_terminal):
        readings = _read_file(reader, deck_checks[label.source], str(label.image))
        if readings is None:
            continue
        cards = sorted(reading.card for reading in readings)
        total.add(label.cards, cards)
        if label.source:
            sources[label.source].add(label.cards, cards)
        if cards != sorted(label.cards):
            misread.append((str(label.image), sorted(label.cards), cards))

    if as_json:
        report = {
            "total": asdict(total),
            "sources": {source: asdict(score) for source, score in sources.items()},
            "misread": [{"file": f, "labelled": want, "read": got} for f, want, got in misread],
        }
        print(json.dumps(report))
    else:
        for file, wanted, got in misread:
            labelled, seen = (" ".join(cards) or "nothing" for cards in (wanted, got))
            print(f"{_printable(file)}: labelled {labelled}, read {seen}")
        Console().print(_figures([*sources.items(), ("All", total)]))
    return total.frames == len(labels)


def _read_file(
    reader: "CardReader", deck_check: "FrenchDeckCheck", image: str
) -> "list[Reading] | None":
    from croupier_vision.images import BadImage, load_image

    try:
        return deck_check.trusted(reader.read(load_image(image)))
    except BadImage as error:
        print(_printable(str(error)), file=sys.stderr)
        return None


def _figures(scores: "list[tuple[str, Score]]") -> Table:
    def share(count: int, value: float | None) -> str:
        return "-" if value is None else f"{count} ({value:.1%})"

    titles = ("Frames", "Cards", "Read", "Wrong", "Exact frames")
    table = Table("Source", *(Column(title, justify="right") for title in titles), box=None)
    for source, score in scores:
        table.add_row(
            Text(_printable(source)),
            str(score.frames),
            str(score.cards),
            share(score.read, score.read_share),
            share(score.wrong, score.wrong_share),
            share(score.exact, score.exact_share),
        )
    return table


def _printable(text: str) -> str:
    """File names may hold line breaks, terminal codes, or bytes that are not text."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)
