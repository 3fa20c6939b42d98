import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RAISED = re.compile(r'(?:alert|AlertRaised|ShoeFault|ShoeNotice)\(\s*"[\w-]+",\s*"([^"]+)"')


def read(*patterns):
    return "".join(file.read_text("utf-8") for pattern in patterns for file in ROOT.glob(pattern))


def test_every_fixed_sentence_of_an_alert_is_in_the_phrase_book():
    texts = RAISED.findall(read("controller/**/*.py", "drivers/**/*.py"))
    sentences = {sentence for text in texts for sentence in re.split(r"(?<=\.) ", text)}
    book = read("controller/croupier/web/static/shared/phrases/*.js")
    assert "Discard it." in sentences
    assert {sentence for sentence in sentences if f'"{sentence}":' not in book} == set()
