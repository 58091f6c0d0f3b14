"""The evidence of length: long sentences have long translations (Gale and Church 1993).

The square roots of the two lengths differ by about the same for short and long sentences. That
difference follows Student's t, whose tails allow for free translation.
"""

import math
import re
from collections.abc import Sequence

import numpy as np

from mtassay.alignment.search.band import Band
from mtassay.kernels.jit import kernel

DEGREES = 5.0
FIRST_SPREAD, LEAST_SPREAD = 0.7, 0.25
# A wild link counts towards the spread as if it differed by no more than this.
WIDEST_DIFFERENCE = 3.0
# How many links the first guess of the spread is worth.
PRIOR_LINKS = 5
# Sentence lengths follow a gamma distribution, whose shape is about this in any prose.
GAMMA_SHAPE = 2.5
# How many more letters than one a character stands for: Han, then kana and Hangul.
_DENSE = ((re.compile("[\u3400-\u9fff]"), 2.0), (re.compile("[\u3040-\u30ff\uac00-\ud7a3]"), 0.8))
_LOG_T_PEAK = (
    math.lgamma((DEGREES + 1) / 2) - math.lgamma(DEGREES / 2) - math.log(DEGREES * math.pi) / 2
)


class Lengths:
    def __init__(self, source: Sequence[str], target: Sequence[str], longest: int) -> None:
        self.totals = [
            np.concatenate([[0], np.cumsum(_lengths(side))]) for side in (source, target)
        ]
        self.longest = longest
        self.assume(1.0)

    def likely_ratios(self) -> list[float]:
        """Cuts mislead the ratio of the totals, and splits that of the mean lengths."""
        source, target = self.totals
        whole = target[-1] / source[-1]
        return [whole, whole * (len(source) - 1) / (len(target) - 1)]

    def assume(self, ratio: float, spread: float = FIRST_SPREAD) -> None:
        self.ratio, self.spread = ratio, spread
        source, target = self.totals[0] * math.sqrt(ratio), self.totals[1] / math.sqrt(ratio)
        self.tables = (*_tables(source, self.longest), *_tables(target, self.longest))

    def learn(self, spans: np.ndarray) -> None:
        source, target = (np.diff(self.totals[side][spans[:, side]])[:, 0] for side in (0, 1))
        if not len(spans):
            return
        trust = len(spans) / (len(spans) + PRIOR_LINKS)
        ratio = float(np.median(target / source))
        differences = np.sqrt(target) / ratio**0.25 - np.sqrt(source) * ratio**0.25
        # The mean absolute value of this t is close to its scale.
        spread = float(np.minimum(np.abs(differences), WIDEST_DIFFERENCE).mean())
        self.assume(ratio, max(trust * spread + (1 - trust) * FIRST_SPREAD, LEAST_SPREAD))

    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        _add_scores(band, shapes, *self.tables, self.spread, scores)


def _lengths(sentences: Sequence[str]) -> np.ndarray:
    """Without blanks, of which tokenised text has more."""
    lengths = np.array([len(text) - text.count(" ") + 1 for text in sentences], float)
    whole = "".join(sentences)
    for script, extra in _DENSE:
        if script.search(whole):
            lengths += extra * np.array([len(script.findall(text)) for text in sentences])
    return lengths


def _tables(totals: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """For the n sentences before each rung: the root of their length, and its log density."""
    counts = np.arange(1, longest + 1)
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
                linked = peak - (DEGREES + 1) / 2 * math.log(1 + distance**2 / DEGREES)
                unrelated = max(source_density[i, a], target_density[j, b])
                scores[band.origin[row] + j, shape] += linked - unrelated
