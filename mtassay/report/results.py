"""The input of the report and the exports: published tables as Arrow frames, with look-ups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mtassay.answers.phrases import number
from mtassay.core.errors import NotComputable
from mtassay.metrics.registry import same_name

type Row = dict[str, Any]

# The key of the table `metrics`. A "metric row" is a row of that table: it stands for one corpus
# scored by one metric against one reference.
METRIC_KEY = ("corpus", "reference", "metric")


def metric_key(row: Row) -> Row:
    return {name: row[name] for name in METRIC_KEY}


@dataclass(frozen=True)
class Texts:
    """A corpus's texts, scores and edits. A frame's `row` is an index into `translations`."""

    # The number of segments in the corpus; `segments` may hold only a sample.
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
    # By table. Rows about engines have, and are sorted by, their `position` in the leaderboard.
    frames: Mapping[str, pa.Table]
    # By table and then by column.
    descriptions: Mapping[str, Mapping[str, str]]
    # For each table that is too large to include whole, a phrase that says which rows are kept.
    abridged: Mapping[str, str]

    def rows(self, table: str, **equal: object) -> list[Row]:
        """The rows in which the named columns have these values."""
        frame = self.frames[table]
        for column, value in equal.items():
            frame = frame.filter(pc.equal(frame[column], value))
        return frame.to_pylist()

    @property
    def corpora(self) -> list[str]:
        return self.frames["corpora"]["corpus"].to_pylist()

    def label(self, metric: str) -> str:
        return self._declared.get(metric, {}).get("label", metric.upper())

    def decimals(self, metric: str) -> int:
        return self._declared.get(metric, {}).get("decimals", 2)

    def score(self, value: float, metric: str, sign: str = "") -> str:
        return number(value, self.decimals(metric), sign)

    @cached_property
    def _declared(self) -> dict[str, Row]:
        return {row["metric"]: row for row in self.rows("metrics")}

    def primary_metric(self, corpus: str) -> Row | None:
        """The metric row that ranks the corpus's leaderboard; None if the corpus has no scores."""
        return next(iter(self.rows("metrics", corpus=corpus, verdict=True)), None)

    def comparisons(self, row: Row) -> dict[str, Row]:
        """For a row's system and metric, its test against each other system."""
        return {
            test[other]: test
            for own, other in (("system_a", "system_b"), ("system_b", "system_a"))
            for test in self.rows("comparisons", **metric_key(row), **{own: row["system"]})
        }

    def metric_rows(
        self, corpora: Sequence[str], metric: str | None, reference: str | None
    ) -> list[Row]:
        """Each corpus's metric row, if it has one. None means the primary metric or reference."""
        found = []
        for corpus in corpora:
            primary = self.primary_metric(corpus) or {}
            name = metric or primary.get("metric", "")
            rows = [r for r in self.rows("metrics", corpus=corpus) if same_name(r["metric"], name)]
            if reference:
                rows = [row for row in rows if row["reference"] == reference]
            usual = ("none", primary.get("primary_reference"))
            found += sorted(rows, key=lambda row: row["reference"] not in usual)[:1]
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
