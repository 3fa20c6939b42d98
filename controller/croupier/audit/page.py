"""A disputed coup as one HTML page that needs no other file, and can run no script."""

from base64 import b64encode
from html import escape

from croupier.audit import wording
from croupier.audit.journal_view import JournalView
from croupier.audit.reports import SEALED
from croupier.audit.timeline import Line, Picture, Timeline
from croupier.journal.evidence import find_picture
from croupier_core.cards import Card
from croupier_core.public.views import result_view
from croupier_core.state import Result

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; max-width: 70rem;
  margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; }
h2 { margin-top: 2rem; border-bottom: 1px solid #bbb; }
.hands { display: flex; flex-wrap: wrap; gap: 2.5rem; }
.hands p { margin: 0 0 .3rem; }
.face { display: inline-block; min-width: 2.6rem; padding: 1rem 0; margin-right: .3rem;
  border: 1px solid #777; border-radius: .3rem; font-size: 1.2rem; text-align: center; }
.H, .D { color: #b3001b; }
.replaced { opacity: .6; }
figure { margin: 1rem 0; break-inside: avoid; }
img { max-width: 100%; max-height: 28rem; }
figcaption, .note { color: #555; overflow-wrap: anywhere; }
table { border-collapse: collapse; width: 100%; font-size: 13px; }
th, td { padding: .15rem .6rem; text-align: left; vertical-align: top; white-space: nowrap; }
td:last-child { white-space: pre-wrap; overflow-wrap: anywhere; width: 100%; }
tr.bytes, tr.prompt, tr.event, tr.wallet { color: #666; }
tr.hold, tr.pin, tr.alert, tr.item { background: #fdeaea; }
tr.ruling, tr.correction, tr.result { background: #fff6d6; font-weight: 600; }
"""


def dispute_page(journal: JournalView, story: Timeline) -> str:
    results = "".join(_result(each, each is story.results[-1]) for each in story.results)
    pictures = "".join(_picture(journal, story.coup, each) for each in story.pictures)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Table {_text(journal.table_id)}. {_text(story.title)}</title>
<style>{_STYLE}</style>
<h1>{_text(story.title)}</h1>
<p class="note">Table {_text(journal.table_id)}, journal {_text(journal.id)}, as of
{_text(journal.time_of(journal.length))}. Times are UTC and money is in minor units.
{_text(SEALED) if story.sealed else ""}</p>
<h2>Result</h2>
{results or "<p>The coup has no result.</p>"}
<h2>Pictures</h2>
{pictures or "<p>None was taken.</p>"}
<h2>Timeline</h2>
<table>
<tr><th>Time</th><th>Entry</th><th>From</th><th>Kind</th><th>What</th></tr>
{"".join(map(_line, story.lines))}</table>
</html>
"""


def _result(result: Result, stands: bool) -> str:
    hands = "".join(
        f"<div><p>{_text(name.title())} {'' if hand.total is None else _text(hand.total)}</p>"
        f"{''.join(map(_card, hand.cards))}</div>"
        for name, hand in result_view(result).hands.items()
    )
    return (
        f'<section class="{"stands" if stands else "replaced"}">'
        f"<h3>Revision {_text(result.revision)}{'' if stands else ', replaced'}: "
        f'{_text(wording.outcome(result))}</h3><div class="hands">{hands}</div></section>\n'
    )


def _card(card: Card | None) -> str:
    if card is None:
        return '<span class="face">?</span>'
    rank, suit = card[0].replace("T", "10"), card[1]
    return f'<span class="face {suit}">{rank}{_SUITS[suit]}</span>'


def _picture(journal: JournalView, coup: int, picture: Picture) -> str:
    if picture.withheld:
        shown = "<p>Withheld until the shoe has ended: a concealed card was on the table.</p>"
    elif jpeg := find_picture(journal.path, coup, picture.sha256):
        source = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
        shown = f'<img alt="The felt, from the camera" src="{source}">'
    else:
        shown = "<p>Missing: the file was pruned, or no longer has this hash.</p>"
    caption = f"{_text(picture.at)}, SHA-256 {_text(picture.sha256)}"
    return f"<figure>{shown}<figcaption>{caption}</figcaption></figure>\n"


def _line(line: Line) -> str:
    cells = (line.at, line.entry, line.source, line.kind, line.text)
    return f'<tr class="{line.kind}">{"".join(f"<td>{_text(c)}</td>" for c in cells)}</tr>\n'


def _text(value: object) -> str:
    return escape(wording.printable(str(value)))
