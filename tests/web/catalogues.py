"""Brings every catalogue into line with the source. Name a language to start its catalogue."""

import re
import sys

import polib

from croupier.web.catalogues import FOLDER, MESSAGES
from croupier.web.site import STATIC

CALL = re.compile(r'(?<![\w.])(?<!function )t\(\s*(?:"((?:[^"\\]|\\.)*)"\s*[,)])?')
HOLE = re.compile(r"\{\w+\}")


def calls():
    """Each script's calls of `t`, with None for one whose phrase is no literal."""
    for path in sorted(STATIC.rglob("*.js")):
        for call in CALL.finditer(path.read_text("utf-8")):
            yield path.relative_to(STATIC).as_posix(), call[1]


def template():
    """A wording that is only another message needs no translating."""
    made, scripts = polib.POFile(), {}
    for script, phrase in calls():
        if phrase:
            scripts.setdefault(phrase, {})[script] = ""
    for phrase, where in sorted(scripts.items()):
        made.append(polib.POEntry(msgid=phrase, occurrences=list(where.items())))
    for key, text in MESSAGES.items():
        if not HOLE.fullmatch(text):
            made.append(polib.POEntry(msgctxt=key, msgid=text))
    return made


def update(language):
    path = FOLDER / f"{language}.po"
    old = polib.pofile(str(path)) if path.exists() else polib.POFile()
    known = {(entry.msgctxt, entry.msgid): entry for entry in old}
    new = template()
    new.header, new.wrapwidth = old.header, 0
    new.metadata = old.metadata | {"Language": language}
    new.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    for entry in new:
        if was := known.get((entry.msgctxt, entry.msgid)):
            entry.msgstr, entry.tcomment, entry.flags = was.msgstr, was.tcomment, was.flags
    new.save(str(path))
    print(f"{path.name}: {len(new) - len(new.translated_entries())} of {len(new)} to translate")


if __name__ == "__main__":
    for language in sorted({*sys.argv[1:], *(path.stem for path in FOLDER.glob("*.po"))}):
        update(language)
