"""Keeps the rows that a report shows, so that its size does not grow with the data set."""

from collections import Counter
from collections.abc import Sequence

from ..method.interface import Examined

WORST_IN_ALL = 100
WORST_OF_EACH = 5  # group, and kind of error in a group
_MOST_BYTES, _MOST_BYTES_OF_A_ROW = 3_500_000, 100_000
_HELD_AT_ONCE = 2000
_TOO_LONG = "<p>This explanation is too long for a report. <code>wsmd explain</code> gives it.</p>"


class WorstRows:
    def __init__(self, groups: Sequence[str]) -> None:
        self._groups = groups  # of each output
        self._rows: list[Examined] = []

    def add(self, row: Examined) -> None:
        is_too_long = len(row.html.encode()) > _MOST_BYTES_OF_A_ROW
        self._rows.append(row._replace(html=_TOO_LONG) if is_too_long else row)
        if len(self._rows) >= _HELD_AT_ONCE:
            self._rows = self._wanted()

    def chosen(self) -> list[Examined]:
        """Return them worst first, as far as there is room."""
        wanted, chosen, size = self._wanted(), [], 0
        # Each count of the report needs a row to open, so those rows get their room first.
        firsts = {key: row.position for row in reversed(wanted) for key in self._keys_of(row)}
        needed = set(firsts.values())
        for row in sorted(wanted, key=lambda row: row.position not in needed):
            size += len(row.html.encode())
            if size > _MOST_BYTES:
                break
            chosen.append(row)
        return sorted(chosen, key=lambda row: (row.score, row.position))

    def _keys_of(self, row: Examined) -> list[tuple[str, str]]:
        return [(self._groups[row.position], error) for error in ("", *(row.errors or ()))]

    def _wanted(self) -> list[Examined]:
        seen: Counter[tuple[str, str]] = Counter()
        wanted = []
        for rank, row in enumerate(sorted(self._rows, key=lambda row: (row.score, row.position))):
            keys = self._keys_of(row)
            if rank < WORST_IN_ALL or any(seen[key] < WORST_OF_EACH for key in keys):
                wanted.append(row)
            seen.update(keys)
        return wanted
