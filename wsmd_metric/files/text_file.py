"""Lines of a text file, in whichever encoding it was saved."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chardet

from .table import MAX_ROW_CHARACTERS, ReadError, row_too_long

_BYTES_EXAMINED = 2 << 20
# What spreadsheets and editors save. Rarer encodings would only draw wrong guesses.
_ENCODINGS = (
    *(f"utf-{form}" for form in ("8", "8-sig", "16", "16-le", "16-be", "32")),
    *(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)),
    *("gb18030", "big5", "euc-jp", "koi8-r"),
)


class TextFile:
    def __init__(self, path: Path, name: str, encoding: str | None) -> None:
        self.path, self.name = path, name
        with path.open("rb") as file:
            start = file.read(_BYTES_EXAMINED)
        limits: Any = {"max_bytes": len(start) + 1, "include_encodings": _ENCODINGS}
        found = encoding or chardet.detect(start, **limits)["encoding"]
        if not found:
            raise ReadError(f"{name} holds binary data, not text.", "--encoding, if it is text")
        try:
            text = start.decode(found, errors="ignore")
        except LookupError:
            raise ValueError(f"--encoding {encoding!r} is not a known encoding.") from None
        self.encoding = found
        self.has_mark = start.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
        # Only one kind of ending counts, so that a stray carriage return shifts no rows.
        has_returns = text.count("\n") * 2 < text.count("\r") and text[-1] != "\n"
        self._ending = "\r" if has_returns else "\n"
        guessed = not encoding and not found.lower().startswith("utf")
        # One stray byte makes UTF-8 pass for another encoding, which would garble every row.
        as_utf8 = start.decode(errors="replace") if guessed else ""
        if 2 * as_utf8.count("\ufffd") < len(as_utf8) - len(as_utf8.encode("ascii", "ignore")):
            line = as_utf8.partition("\ufffd")[0].count(self._ending) + 1
            cause = f"{name} is mostly UTF-8, but line {line} is not."
            raise ReadError(cause, "--encoding, or mend the line")
        self.notes = [f"{name} is not UTF-8; read as {found} (--encoding)."] * guessed

    def lines(self) -> Iterator[str]:
        """With their endings."""
        try:
            with self.path.open(encoding=self.encoding, newline=self._ending) as file:
                lines = iter(lambda: file.readline(MAX_ROW_CHARACTERS + 1), "")
                for number, line in enumerate(lines, start=1):
                    if len(line) > MAX_ROW_CHARACTERS:
                        raise row_too_long(self.name, f"line {number}")
                    yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise ReadError(f"{self.name} is not {self.encoding}: {error}.", "--encoding") from None
