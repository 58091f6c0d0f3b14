"""`ParallelCorpus`, which every format is read into: source segments and their translations."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mtassay.core.corpus import Role
from mtassay.reading.options import SystemKey

ROLES: tuple[Role, ...] = ("reference", "engine", "post_edit")
# The key of a translation whose file does not say which system it is from.
UNNAMED = SystemKey("reference", "")
REFERENCE = SystemKey("reference", "ref")


class Effort(NamedTuple):
    translator: str | None = None
    seconds: float | None = None
    date: datetime | None = None


@dataclass
class Column:
    """One system's texts by row. An empty text is an empty output; no text, a missing one."""

    texts: dict[int, str] = field(default_factory=dict)
    efforts: dict[int, Effort] = field(default_factory=dict)

    def renumber(self, rows: Mapping[int, int]) -> Column:
        """Keep only the rows that are keys of `rows`, each under its new number."""
        return Column(
            {rows[row]: text for row, text in self.texts.items() if row in rows},
            {rows[row]: effort for row, effort in self.efforts.items() if row in rows},
        )

    def update(self, other: Column) -> None:
        self.texts |= other.texts
        self.efforts |= other.efforts


@dataclass
class ParallelCorpus:
    path: Path
    source_language: str | None = None
    target_language: str | None = None
    # These four lists have an item for each row, or none where the file does not hold them.
    sources: list[str] = field(default_factory=list)
    articles: list[str] = field(default_factory=list)
    domains: list[str] = field(default_factory=list)
    # A row's id in its article, by which a file with no source finds its segments.
    ids: list[str] = field(default_factory=list)
    columns: dict[SystemKey, Column] = field(default_factory=dict)
    # The test set's own name.
    name: str | None = None
    # Whether users know segments by their position, so that an untranslated one must stay.
    numbered: bool = False
    # What was guessed or left out, in sentences for the user.
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        rows = (len(column.texts) for column in self.columns.values())
        return len(self.sources) or len(self.ids) or max(rows, default=0)

    def column(self, key: SystemKey) -> Column:
        return self.columns.get(key) or self.columns.setdefault(key, Column())

    def is_translated(self) -> bool:
        return any(any(column.texts.values()) for column in self.columns.values())
