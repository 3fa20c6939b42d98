import polib
import pytest

from croupier.web.catalogues import FOLDER, LANGUAGES
from tests.web.catalogues import HOLE, calls, template


def keys(entries):
    return {(entry.msgctxt, entry.msgid) for entry in entries}


def test_every_phrase_is_a_literal_that_the_catalogues_can_list():
    assert ("shared/dialog.js", "Page {page} of {pages}") in calls()
    assert [script for script, phrase in calls() if phrase is None] == []


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_catalogue_has_every_phrase_and_message_and_no_other(language):
    catalogue = polib.pofile(str(FOLDER / f"{language}.po"))
    assert keys(catalogue.translated_entries()) == keys(template()), "Run `make catalogues`."
    for entry in catalogue:
        assert set(HOLE.findall(entry.msgstr)) == set(HOLE.findall(entry.msgid)), entry.msgid


def test_korean_is_marked_as_model_written():
    assert "model-written" in polib.pofile(str(FOLDER / "ko.po")).header.lower()
