"""Lines of a text file, in whichever encoding it was saved."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from .table import MAX_ROW_CHARACTERS, row_too_long

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_BLOCK = 1 << 20


class TextFile:
    def __init__(self, path: Path, name: str, encoding: str | None) -> None:
        self.path, self.name = path, name
        with path.open("rb") as file:
            start = file.read(_BLOCK)
        self.encoding = encoding or self._find_encoding(start)
        try:
            text = start.decode(self.encoding, errors="ignore")
        except LookupError:
            raise ValueError(f"--encoding {encoding!r} is not a known encoding.") from None
        # Only one kind of ending counts, so that a stray carriage return shifts no rows.
        self._ending = "\r" if "\r" in text and text.count("\n") * 2 < text.count("\r") else "\n"
        guessed = not encoding and self.encoding == "cp1252"
        self.notes = [f"{name} is not UTF-8; read as Windows-1252 (--encoding)."] if guessed else []

    def _find_encoding(self, start: bytes) -> str:
        for mark, encoding in _MARKS:
            if start.startswith(mark):
                return encoding
        even, odd = start[::2].count(0), start[1::2].count(0)
        if max(even, odd) > max(len(start) // 50, 10 * min(even, odd)):
            return "utf-16-be" if even > odd else "utf-16-le"
        if even + odd > 1 + len(start) // 1000:
            raise ValueError(
                f"{self.name} holds binary data, not text. If it is text, set --encoding."
            )
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        valid = invalid = in_runs = 0
        with self.path.open("rb") as file:
            while block := file.read(_BLOCK):
                if len(block) == _BLOCK and b"\n" not in block and b"\r" not in block:
                    break  # a huge line, perhaps: `lines` says so without reading it all
                text = decoder.decode(block, final=len(block) < _BLOCK)
                if not text.isascii():
                    broken = re.findall("[\udc80-\udcff]+", text)
                    invalid += sum(map(len, broken))
                    in_runs += sum(len(run) for run in broken if len(run) > 2)
                    valid += len(re.findall("[^\0-\x7f\udc80-\udcff]", text))
        if not invalid:
            return "utf-8"
        # Western text has its accents one or two at a time, and never valid UTF-8 among them.
        if 50 * valid > invalid or 3 * in_runs > invalid:
            raise ValueError(
                f"{self.name} is neither UTF-8 nor Windows-1252 throughout. Name its encoding with "
                "--encoding, or save it as UTF-8."
            )
        return "cp1252"

    def lines(self) -> Iterator[str]:
        """With their endings."""
        number = 0
        try:
            with self.path.open(encoding=self.encoding, newline=self._ending) as file:
                while line := file.readline(MAX_ROW_CHARACTERS + 1):
                    number += 1
                    if len(line) > MAX_ROW_CHARACTERS:
                        raise row_too_long(self.name, f"line {number}")
                    yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise ValueError(
                f"{self.name} is not {self.encoding} ({error}). Name its encoding with --encoding."
            ) from None
