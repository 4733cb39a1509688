"""Lines of a text file, in whichever encoding it was saved."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from .options import ReadOptions
from .table import MAX_ROW_CHARACTERS, ReadError, row_too_long

_UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
# What spreadsheets and editors save where a language is written. Others would draw wrong guesses.
_LANGUAGES_BY_ENCODINGS = {
    "cp1250": "bs cs hr hu pl ro sh sk sl sq",
    "cp1251 koi8_r": "be bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932 euc_jp": "ja",
    "cp949": "ko",
    "gb18030 big5": "zh",
}
_WESTERN = "cp1252"
_MOST_CHAOS = 0.2  # the library's own limit on how untidy a text may look
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f][^\x00-@]{0,20}")


class TextFile:
    """A text file that can be read line by line, as often as needed.

    Attributes:
        name: What messages call the file.
        encoding: The one that was given, or else the one that is found in the whole file.
        has_mark: Whether the file starts with a byte order mark.
        notes: What the user should know about a guessed encoding.
    """

    def __init__(self, path: Path, name: str, options: ReadOptions) -> None:
        encoding = options.encoding
        self.path, self.name = path, name
        self.encoding = encoding or _detected_encoding(path, name, options.lang or "en")
        with path.open("rb") as file:
            start = file.read(MAX_ROW_CHARACTERS)
        try:
            self._line_ending = _line_ending_of(start.decode(self.encoding, errors="ignore"))
        except LookupError:
            raise ValueError(f"--encoding {encoding!r} is not a known encoding.") from None
        self.has_mark = start.startswith(_BYTE_ORDER_MARKS)
        is_unicode = self.encoding.lower().startswith(("utf", "ascii"))
        self.notes = [] if encoding or is_unicode else [self._note_on_guess()]

    def lines(self) -> Iterator[str]:
        """Yield each line with its ending."""
        try:
            with self.path.open(encoding=self.encoding, newline=self._line_ending) as file:
                lines = iter(lambda: file.readline(MAX_ROW_CHARACTERS + 1), "")
                for number, line in enumerate(lines, start=1):
                    if len(line) > MAX_ROW_CHARACTERS:
                        raise row_too_long(self.name, f"line {number}")
                    yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise ReadError(f"{self.name} is not {self.encoding}: {error}.", "--encoding") from None

    def _note_on_guess(self) -> str:
        """Quote a word as it was read, so that a wrong guess shows."""
        note = f"{self.name} is not UTF-8; read as {self.encoding}"
        for number, line in enumerate(self.lines(), start=1):
            if word := _WORD_BEYOND_ASCII.search(line):
                return f'{note}, which gives "{word[0]}" in line {number} (--encoding).'
        return f"{note} (--encoding)."


def _detected_encoding(path: Path, name: str, lang: str) -> str:
    lang = re.split("[-_]", lang.lower())[0]
    local = (names for names, langs in _LANGUAGES_BY_ENCODINGS.items() if lang in langs.split())
    encodings = [*_UNICODE, *next(local, _WESTERN).split()]
    content = path.read_bytes()
    found = charset_normalizer.from_bytes(
        content, cp_isolation=encodings, threshold=1, preemptive_behaviour=False
    )
    # It ranks by how tidy a text looks. But valid UTF-8 is no accident, whatever it spells.
    if b"\0" not in content and any("utf_8" in one.could_be_from_charset for one in found):
        return "utf_8"
    if (best := found.best()) is None or best.chaos > _MOST_CHAOS:
        raise ReadError(
            f"{name} is binary data, or text in an encoding that does not go with {lang!r}.",
            "--lang or --encoding if it is text",
        )
    return best.encoding


def _line_ending_of(text: str) -> str:
    """Only one kind of ending counts, so that a stray carriage return shifts no rows."""
    ends_in_returns = 2 * text.count("\n") < text.count("\r") and not text.endswith("\n")
    return "\r" if ends_in_returns else "\n"
