"""The evidence that `direction` compares scores with, from a corpus's tables.

Each piece is a label, and scores by `system` and `segment` in which higher is better.
"""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mtassay.metrics.imported.declarations import declared_metric
from mtassay.metrics.registry import metric_class

type Pieces = Iterator[tuple[str, pd.Series]]

TRANSLATION = ["system", "segment"]


def translation_means(rows: pd.DataFrame, column: str) -> pd.Series:
    return rows.groupby(TRANSLATION)[column].mean().dropna()


def lexical_evidence(scores: pa.Table, reference: str) -> Pieces:
    """The leading lexical metric."""
    rows = scores.filter(pc.field("reference") == reference)
    if metrics := list(map(metric_class, rows["metric"].unique().to_pylist())):
        metric = max(metrics, key=lambda each: each.priority)
        own = rows.filter(pc.field("metric") == metric.name).to_pandas()
        direction = 1 if metric.higher_is_better else -1
        yield metric.label, direction * own.set_index(TRANSLATION)["score"]


def learned_evidence(scores: pd.DataFrame) -> Pieces:
    """Each imported or computed metric, in the direction that its signature gives."""
    for name, rows in scores.groupby("metric"):
        metric = declared_metric(str(name), rows["signature"].iloc[0])
        yield str(name), (1 if metric.higher_is_better else -1) * translation_means(rows, "score")


def rank_evidence(judgements: pd.DataFrame) -> Pieces:
    yield "people's ranks", -translation_means(judgements, "rank")


def mark_evidence(marks: pd.DataFrame) -> Pieces:
    """How many errors a rater marked, in the translations that `errors.csv` lists."""
    counts = marks.groupby([*TRANSLATION, "rater"], dropna=False)["category"].count()
    yield "people's error marks", -counts.groupby(level=TRANSLATION).mean()
