"""Finding a table's header row below any title rows, and mapping its cells to column names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.reading.tables.rows import MAX_COLUMNS, Row


def header_name(header: str) -> str:
    """`segment_id` for `Segment ID`."""
    return re.sub(r"[\W_]+", "_", header.casefold()).strip("_")


class ExpectedColumns:
    """The columns that a caller expects, by which a header is recognised."""

    def __init__(self, columns: Mapping[str, Iterable[str]], required: Sequence[str]) -> None:
        self.required = required
        self.known = {_key(other): name for name, others in columns.items() for other in others}
        self.known |= {_key(name): name for name in (*columns, *required)}

    def name_for(self, header: str) -> str | None:
        return self.known.get(_key(header))

    def count_known(self, cells: list[str]) -> int:
        return len(set(map(self.name_for, cells)) - {None})

    def match_score(self, top: list[Row]) -> tuple[int, int]:
        """How much these rows look like the table: by known headers, then by equal widths."""
        widths = Counter(len(cells) for _, cells in top if len(cells) > 1)
        known_count = max((self.count_known(cells) for _, cells in top), default=0)
        return known_count, max(widths.values(), default=0)

    def header_row(self, top: list[Row]) -> int:
        """The first row with most known names, among those too wide to be a title."""
        # Line number 0 marks a header that was supplied: JSON's keys, or the caller's own names.
        if top[0][0] == 0:
            return 0
        widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in top]
        wide = [row for row, width in enumerate(widths) if width >= min(2, max(widths))]
        best = max(wide, key=lambda row: self.count_known(top[row][1]))
        if self.count_known(top[best][1]):
            return best
        usual = Counter(widths[row] for row in wide).most_common(1)[0][0]
        return next(row for row in wide if widths[row] >= usual)

    def positions(self, header: Row, path: Path) -> dict[str, int]:
        line, cells = header
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"has over {MAX_COLUMNS:,} columns", path, line)
        exact = {_key(cell) for cell in cells}
        positions: dict[str, int] = {}
        for index, cell in enumerate(cells):
            name = self.name_for(cell)
            # A column with the exact name takes precedence over a synonym.
            if name is None or (_key(name) != _key(cell) and _key(name) in exact):
                name = header_name(cell)
                if not name or name in positions:
                    name = f"{name or 'column'}_{index + 1}"
            if name in positions:
                both = f"'{cells[positions[name]].strip()}' and '{cell.strip()}'"
                raise InputError(f"the columns {both} both mean {name}; rename one", path, line)
            positions[name] = index
        if missing := [name for name in self.required if name not in positions]:
            found = ", ".join(cell.strip()[:30] for cell in cells)
            raise InputError(f"has no column '{missing[0]}' in its header ({found})", path, line)
        return positions


def _key(header: str) -> str:
    return header_name(header).replace("_", "")
