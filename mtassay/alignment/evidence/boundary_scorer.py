"""Scoring links by their punctuation: they usually end with a paragraph, seldom at a semicolon."""

from collections.abc import Sequence

import numpy as np

from mtassay.alignment.search.band import Band
from mtassay.kernels.jit import kernel
from mtassay.text.sentences import Ending, SplitText

DOUBTFUL, CLAUSE, STOP, QUESTION, OTHER, PARAGRAPH = range(KINDS := 6)
# For each kind of boundary, the log odds that a link runs on over it, relative to a full stop.
INITIAL_RUN_ON = np.array([3.0, 1.0, 0.0, 0.0, 0.0, -1.5])
INITIAL_ODDS = 0.05
# How many observations the initial values are worth.
PRIOR_COUNT = 4.0
# Below 1, because the lexical scorer counts the same punctuation marks.
AGREEMENT_WEIGHT = 0.5
_NEVER_FIRST = tuple(",;:)")
_CLOSERS = " \"'”“’‘»«)]」』）"
_BY_LAST_CHARACTER = (
    dict.fromkeys(".。।", STOP)
    | dict.fromkeys("!?！？؟", QUESTION)
    | dict.fromkeys(":;,：；，؛،", CLAUSE)
)


class BoundaryScorer:
    def __init__(self, sources: Sequence[SplitText], targets: Sequence[SplitText]) -> None:
        # The kind of boundary at each rung.
        self.kinds = [_kinds(sources), _kinds(targets)]
        self.run_on = [np.cumsum(INITIAL_RUN_ON[kinds]) for kinds in self.kinds]
        self.agreement = np.zeros((KINDS, KINDS))

    def learn(self, spans: np.ndarray) -> None:
        ends = [self.kinds[side][spans[:, side, 1]] for side in (0, 1)]
        for side, kinds in enumerate(self.kinds):
            before = np.cumsum(np.eye(KINDS, dtype=np.int32)[kinds], axis=0)
            inside = (before[spans[:, side, 1] - 1] - before[spans[:, side, 0]]).sum(axis=0)
            ending = np.bincount(ends[side], minlength=KINDS)
            usual = (inside[STOP:].sum() + 1) / (ending[STOP:].sum() + 1 / INITIAL_ODDS)
            # A gamma prior on each kind's odds, worth one observation of the rarer outcome.
            prior = usual * np.exp(INITIAL_RUN_ON)
            count = 1 / np.minimum(prior, 1)
            odds = (inside + count * prior) / (ending + count)
            self.run_on[side] = np.cumsum(np.log(odds / usual)[kinds])
        pairs = np.bincount(ends[0] * KINDS + ends[1], minlength=KINDS**2).reshape(KINDS, KINDS)
        expected = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / max(len(spans), 1)
        self.agreement = AGREEMENT_WEIGHT * np.log((pairs + PRIOR_COUNT) / (expected + PRIOR_COUNT))

    def add_scores(self, band: Band, shapes: np.ndarray, scores: np.ndarray) -> None:
        _add_scores(band, shapes, *self.kinds, *self.run_on, self.agreement, scores)


def _kinds(texts: Sequence[SplitText]) -> np.ndarray:
    kinds = [PARAGRAPH]
    for text in texts:
        following = [*text.sentences[1:], ""]
        kinds += map(_kind, text.sentences, text.endings, following, strict=False)
    return np.array(kinds)


def _kind(sentence: str, ending: Ending, following: str) -> int:
    if ending == Ending.SENTENCE:
        if sentence.rfind("(") > sentence.rfind(")") or following.startswith(_NEVER_FIRST):
            return DOUBTFUL
        return _BY_LAST_CHARACTER.get(sentence.rstrip(_CLOSERS)[-1:], OTHER)
    return PARAGRAPH if ending == Ending.PARAGRAPH else DOUBTFUL


@kernel
def _add_scores(
    band: Band,
    shapes: np.ndarray,
    source_kinds: np.ndarray,
    target_kinds: np.ndarray,
    source_run_on: np.ndarray,
    target_run_on: np.ndarray,
    agreement: np.ndarray,
    scores: np.ndarray,
) -> None:
    for row in range(1, len(band.low)):
        i = band.first + row
        for j in range(max(band.low[row], 1), band.high[row]):
            for shape in range(len(shapes)):
                scores[band.origin[row] + j, shape] += (
                    agreement[source_kinds[i], target_kinds[j]]
                    + source_run_on[i - 1]
                    - source_run_on[max(i - shapes[shape, 0], 0)]
                    + target_run_on[j - 1]
                    - target_run_on[max(j - shapes[shape, 1], 0)]
                )
