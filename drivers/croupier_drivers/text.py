"""Text files as editors and spreadsheets save them."""

import codecs


def decode_text(data: bytes) -> str:
    """UTF-8 or UTF-16 with or without a byte order mark, or else the Windows code page."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if len(data) > 1 and data[1::2].count(0) > len(data) * 0.45:
        return data.decode("utf-16-le", errors="replace")
    try:
        return data.decode("utf-8").replace("\N{ZERO WIDTH NO-BREAK SPACE}", "")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
