"""Tells words meant for a person, such as a banner or a title, from what a shoe sends.

A card that is taken for words would move every later card, so a doubt goes to the card.
"""

import re

from croupier_drivers.codes import CodeTable
from croupier_drivers.frames import DecoderOptions, Frame
from croupier_drivers.protocols import PROTOCOLS

_CARD_MARKS = [each.card_mark for each in PROTOCOLS.values() if each.card_mark]
_FAILED_READ = re.compile(
    r"\b(not?|bad|failed|unknown|invalid)[ _-]?(read|(bar)?code|card|tag|data)\b|\bunread"
    r"|\b(read|decode|scan)[ _-]?(error|fail|time)|^(NR|\?+|err|error|fail|failed)$",
    re.IGNORECASE,
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f\x7f]")
_HEX_WORD = re.compile(r"(0x)?[A-F]?[0-9A-F]{1,2}|[0-9A-F]*\d[0-9A-F]*", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}")
_SPACED_TAG = re.compile(r"(\b[0-9A-F]{2} ){3}[0-9A-F]{2}$", re.IGNORECASE)


def is_failed_read(text: str) -> bool:
    return _FAILED_READ.search(text) is not None


def is_text(data: bytes) -> bool:
    """False once it holds a control character, or a message that no terminator need follow."""
    framed = (protocol for name, protocol in PROTOCOLS.items() if name != "lines")
    found = (each for protocol in framed for each in protocol.decoder(DecoderOptions()).feed(data))
    return not _CONTROL.search(data) and not any(isinstance(each, Frame) for each in found)


def is_words(line: bytes, codes: CodeTable | None) -> bool:
    """`codes` is None for a shoe that sends messages, and so no codes."""
    if any(mark in line for mark in _CARD_MARKS):  # or the table would wait for two decodings
        return False
    text = line.decode("utf-8-sig", "replace").strip()
    is_noise = "\N{REPLACEMENT CHARACTER}" in text and not re.search("[a-z]{4}", text)
    if is_noise or not is_text(line + b"\n"):
        return False
    return codes is None or not _could_be_a_card(text, codes)


def foreign_characters(text: str, codes: CodeTable) -> int:
    """How many of its characters are neither digits nor in any of the table's codes."""
    return sum(character not in codes.alphabet for character in text.upper())


def _could_be_a_card(text: str, codes: CodeTable) -> bool:
    has_digit = any(map(str.isdigit, text))
    if codes.look_up(text) or is_failed_read(text) or _SPACED_TAG.search(text):
        return True
    if has_digit and foreign_characters(text, codes) <= 1:
        return True
    words = re.findall(r"[^\s,;]+", text)
    if len(words) > 1:
        return all(map(_HEX_WORD.fullmatch, words))
    # One word may be a code of another deck, unless it is written as prose is.
    if not re.search("[0-9A-Za-z]", text) or _DATE.fullmatch(text):
        return False
    is_prose = re.search("[g-z][a-z]|[a-z][g-z]", text) or not (has_digit or text.isupper())
    return not is_prose or codes.shortest <= len(text) <= codes.longest
