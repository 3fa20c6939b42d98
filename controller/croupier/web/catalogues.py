"""Serves each language's gettext catalogue to the pages, as JSON.

An entry with a context words the table's message of that key. The rest are the pages' own phrases.
"""

import json
from functools import cache
from pathlib import Path

import polib
from aiohttp import web

from croupier_core.games import GAMES
from croupier_core.games.french import FrenchGame
from croupier_core.phrases import ENGLISH
from croupier_core.wagers import WAGERS

FOLDER = Path(__file__).with_name("languages")
LANGUAGES = ("en", *sorted(path.stem for path in FOLDER.glob("*.po")))
MESSAGES = {
    **ENGLISH,
    **{f"wager/{rule}": wager.title for rule, wager in WAGERS.items()},
    **{
        f"wager/{name}/{wager}": title
        for name, game in GAMES.items()
        if isinstance(game, FrenchGame)
        for wager, title in game.wagers.items()
    },
}


def routes() -> list[web.RouteDef]:
    return [web.get("/languages", _languages), web.get("/languages/{language}", _catalogue)]


async def _languages(_: web.Request) -> web.Response:
    return web.json_response(LANGUAGES)


async def _catalogue(request: web.Request) -> web.Response:
    if (language := request.match_info["language"]) not in LANGUAGES:
        raise web.HTTPNotFound(text=f"The languages are {', '.join(LANGUAGES)}.")
    return web.json_response(text=_as_json(language))


@cache
def _as_json(language: str) -> str:
    path = FOLDER / f"{language}.po"
    entries = [] if language == "en" else polib.pofile(str(path)).translated_entries()
    phrases = {entry.msgid: entry.msgstr for entry in entries if not entry.msgctxt}
    messages = {entry.msgctxt: entry.msgstr for entry in entries if entry.msgctxt}
    return json.dumps({"phrases": phrases, "messages": MESSAGES | messages}, ensure_ascii=False)
