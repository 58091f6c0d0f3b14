"""The quality checks' findings as a score matrix, which ranks engines that have no scores."""

import numpy as np
import pandas as pd

from mtassay.answers.rankings import records
from mtassay.core.arrays import Floats
from mtassay.metrics.base import Metric
from mtassay.metrics.pairing import NONE, unranked_reasons
from mtassay.quality.scores import STANDARD_WORDS
from mtassay.statistics.score_matrix import ScoreMatrix, segment_rows


class ErrorScore(Metric):
    """The findings' weights per 100 words. Only its formula is used, on the rows of `quality`."""

    name = "error_score"
    label = "the automatic checks"
    higher_is_better = False
    evidence = "checks"

    @classmethod
    def corpus_scores(cls, totals: Floats) -> Floats:
        return STANDARD_WORDS * totals[..., 0] / np.maximum(totals[..., 1], 1)


def checks_matrix(
    quality: pd.DataFrame, segments: pd.DataFrame, systems: pd.DataFrame, faults: pd.DataFrame
) -> ScoreMatrix:
    """From rows of `quality`, `segments`, the engines in `systems`, and `input_faults`."""
    systems = systems.sort_values(["system", "age"]).drop_duplicates("system", keep="last")
    systems = systems.reset_index(drop=True).assign(own_reference=False, signature=None)
    systems["fault"] = systems["system"].map(unranked_reasons(NONE, records(faults)))
    quality = quality[quality["system"].isin(systems["system"])]
    cells = (
        pd.Index(systems["system"]).get_indexer(pd.Index(quality["system"])),
        segment_rows(quality, segments),
    )
    statistics = np.zeros((len(systems), len(segments), 2))
    statistics[cells] = quality[["error_score", "words"]].to_numpy(float)
    scores = np.full(statistics.shape[:2], np.nan)
    scores[cells] = ErrorScore.corpus_scores(statistics[cells])
    return ScoreMatrix(NONE, ErrorScore, systems, segments, scores, statistics)  # type: ignore[arg-type]
