"""The text of a table file, and the way back to bytes as its author saved it."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from croupier.errors import UserError

FILE_BYTES_MAX = 1_000_000
TABLE_FILE = "a table file; `croupier init` writes one"
# Between them these two carry the bytes of any code page in and out unchanged.
_CODE_PAGES = ("cp1252", "latin_1")
_ENCODINGS = ["utf_8", "utf_16", *_CODE_PAGES]
_LINE_END = re.compile("\r\n?|\n")


@dataclass(frozen=True)
class Source:
    path: Path
    data: bytes
    saved: str  # with the line ends that the file has
    encoding: str
    mark: str

    @property
    def text(self) -> str:
        return _LINE_END.sub("\n", self.saved)

    def check_certain(self, text: str) -> None:
        """Nothing says which code page a file is in, so there only comments may go beyond ASCII."""
        if self.encoding not in _CODE_PAGES:
            return
        with suppress(ValueError, RecursionError):
            if tomllib.loads(text) == tomllib.loads(text.encode("ascii", "replace").decode()):
                return
        sound = self.data.decode(errors="replace").partition("\N{REPLACEMENT CHARACTER}")[0]
        line = len(_LINE_END.split(sound))
        raise UserError(f"{self.path}: line {line} is not UTF-8. Save the file as UTF-8.")

    def encode(self, text: str) -> bytes:
        """With this file's encoding, byte order, mark and line ends."""
        self.check_certain(text)
        orders = ("utf_16_le", "utf_16_be") if self.encoding == "utf_16" else (self.encoding,)
        codec = next(each for each in orders if (self.mark + self.saved).encode(each) == self.data)
        ending = next((ending for ending in ("\r\n", "\r") if ending in self.saved), "\n")
        return (self.mark + text.replace("\n", ending)).encode(codec)


def read_source(path: Path, wanted: str = TABLE_FILE) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(FILE_BYTES_MAX + 1)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Give the path of {wanted}.") from None
    if len(data) > FILE_BYTES_MAX:
        raise UserError(f"{path} is over 1 MB, too large for settings. Check the path.")
    # With no sample to guess from, the first encoding that fits is taken.
    found = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )[0]
    return Source(path, data, str(found), found.encoding, "\ufeff" * found.bom)
