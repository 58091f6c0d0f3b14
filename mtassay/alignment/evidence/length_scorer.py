"""Scoring links by length: long sentences have long translations (Gale and Church 1993).

The square roots of the two lengths differ by about the same for short and long sentences. That
difference follows Student's t, whose tails allow for free translation.
"""

import math
import re
from collections.abc import Sequence

import numpy as np

from mtassay.alignment.search.band import Band
from mtassay.alignment.search.model import MAX_LINK_SIDE
from mtassay.kernels.jit import kernel

T_DEGREES = 5.0
INITIAL_SPREAD, MIN_SPREAD = 0.7, 0.25
# An outlier counts towards the spread as if its lengths differed by no more than this.
MAX_DIFFERENCE = 3.0
# How many links the initial spread is worth.
PRIOR_LINKS = 5
# Sentence lengths follow a gamma distribution, whose shape is about this in any prose.
GAMMA_SHAPE = 2.5
# The extra letters that one character counts as: for Han, then for kana and Hangul.
_DENSE = ((re.compile("[\u3400-\u9fff]"), 2.0), (re.compile("[\u3040-\u30ff\uac00-\ud7a3]"), 0.8))
_LOG_T_PEAK = (
    math.lgamma((T_DEGREES + 1) / 2)
    - math.lgamma(T_DEGREES / 2)
    - math.log(T_DEGREES * math.pi) / 2
)


class LengthScorer:
    def __init__(self, source: Sequence[str], target: Sequence[str]) -> None:
        self.totals = [np.append(0, _lengths(side).cumsum()) for side in (source, target)]
        self.set_parameters(1.0)

    def likely_ratios(self) -> list[float]:
        """Two estimates: omissions bias the ratio of totals, and splits that of mean lengths."""
        source, target = self.totals
        whole = target[-1] / source[-1]
        return [whole, whole * (len(source) - 1) / (len(target) - 1)]

    def set_parameters(self, ratio: float, spread: float = INITIAL_SPREAD) -> None:
        self.ratio, self.spread = ratio, spread
        source, target = self.totals[0] * math.sqrt(ratio), self.totals[1] / math.sqrt(ratio)
        self.tables = (*_tables(source), *_tables(target))

    def learn(self, spans: np.ndarray) -> None:
        source, target = (np.diff(self.totals[side][spans[:, side]])[:, 0] for side in (0, 1))
        if not len(spans):
            return
        trust = len(spans) / (len(spans) + PRIOR_LINKS)
        ratio = float(np.median(target / source))
        differences = np.sqrt(target) / ratio**0.25 - np.sqrt(source) * ratio**0.25
        # The mean absolute value of this t is close to its scale.
        spread = float(np.minimum(np.abs(differences), MAX_DIFFERENCE).mean())
        self.set_parameters(ratio, max(trust * spread + (1 - trust) * INITIAL_SPREAD, MIN_SPREAD))

    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        _add_scores(band, shapes, *self.tables, self.spread, scores)


def _lengths(sentences: Sequence[str]) -> np.ndarray:
    """Count characters other than spaces, of which tokenised text has more."""
    lengths = np.array([len(text) - text.count(" ") + 1 for text in sentences], float)
    whole = "".join(sentences)
    for script, extra in _DENSE:
        if script.search(whole):
            lengths += extra * np.array([len(script.findall(text)) for text in sentences])
    return lengths


def _tables(totals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the last n sentences before each rung: the root of their length, and its log density."""
    counts = np.arange(1, MAX_LINK_SIDE + 1)
    starts = np.maximum(np.arange(len(totals))[:, None] - counts, 0)
    lengths = np.maximum(totals[:, None] - totals[starts], 1e-3)
    shape, scale = GAMMA_SHAPE * counts, totals[-1] / (len(totals) - 1) / GAMMA_SHAPE
    density = shape * np.log(lengths / scale) - lengths / scale - [math.lgamma(k) for k in shape]
    return np.sqrt(lengths), density + np.log(2 / np.sqrt(lengths))


@kernel
def _add_scores(
    band: Band,
    shapes: np.ndarray,
    source_roots: np.ndarray,
    source_density: np.ndarray,
    target_roots: np.ndarray,
    target_density: np.ndarray,
    spread: float,
    scores: np.ndarray,
) -> None:
    peak = _LOG_T_PEAK - math.log(spread)
    for row in range(len(band.low)):
        i = band.first + row
        for j in range(band.low[row], band.high[row]):
            for shape in range(len(shapes)):
                a, b = shapes[shape, 0] - 1, shapes[shape, 1] - 1
                distance = (target_roots[j, b] - source_roots[i, a]) / spread
                linked = peak - (T_DEGREES + 1) / 2 * math.log(1 + distance**2 / T_DEGREES)
                unrelated = max(source_density[i, a], target_density[j, b])
                scores[band.origin[row] + j, shape] += linked - unrelated
