"""What the report and the exports are made from: the published tables, as frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mtassay.core.errors import NotComputable
from mtassay.metrics.registry import canonical

type Row = dict[str, Any]


@dataclass(frozen=True)
class Texts:
    """One corpus down to the word. `row` in a frame is a row's index in `translations`."""

    # Of the whole corpus, which `segments` may be a sample of.
    total: int
    segments: pa.Table
    translations: pa.Table
    scores: pa.Table
    outliers: pa.Table
    edits: pa.Table
    findings: pa.Table


@dataclass(frozen=True)
class Results:
    project: str
    # By table. Rows about engines have `place`, the leaderboard's order, and are sorted by it.
    frames: Mapping[str, pa.Table]
    # By table and then by column.
    descriptions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # For each table that is too large to be here whole, which of its rows are.
    abridged: Mapping[str, str] = field(default_factory=dict)

    def rows(self, table: str, **equal: object) -> list[Row]:
        """The rows in which the named columns have these values."""
        frame = self.frames[table]
        for column, value in equal.items():
            frame = frame.filter(pc.equal(frame[column], value))
        return frame.to_pylist()

    @property
    def corpora(self) -> list[str]:
        return self.frames["corpora"]["corpus"].to_pylist()

    def verdict(self, corpus: str) -> Row | None:
        """The row of `metrics` that decides the corpus's leaderboard, if it has been scored."""
        return next(iter(self.rows("metrics", corpus=corpus, verdict=True)), None)

    def sheets(
        self, corpora: Sequence[str], metric: str | None, reference: str | None
    ) -> list[Row]:
        """For each corpus that has one, its row of `metrics`. None stands for the verdict's."""
        found = []
        for corpus in corpora:
            verdict = self.verdict(corpus) or {}
            name = canonical(metric) if metric else verdict.get("metric", "")
            references = [reference] if reference else [verdict.get("reference"), "none"]
            rows = self.rows("metrics", corpus=corpus, metric=name)
            found += [row for row in rows if row["reference"] in references][:1]
        if not found:
            rows = [row for row in self.rows("metrics") if row["corpus"] in corpora]
            metrics, names = (
                ", ".join(dict.fromkeys(r[c] for r in rows)) for c in ("metric", "reference")
            )
            known = f"The metrics are {metrics}; the references, {names}."
            raise NotComputable(
                "There are no such scores.", known if rows else "Add an engine and a reference."
            )
        return found
