"""The built-in sentence aligner: align, learn from the result, and align again.

The method is Hunalign's (Varga et al. 2005), and so are two terms. A *rung* (i, j) says that the
first i source sentences match the first j target sentences. A *ladder* is an alignment as rungs.
"""

from collections.abc import Sequence

import numpy as np

from mtassay.alignment.evidence.boundary_scorer import BoundaryScorer
from mtassay.alignment.evidence.length_scorer import LengthScorer
from mtassay.alignment.evidence.lexical_scorer import LexicalScorer
from mtassay.alignment.links import Link
from mtassay.alignment.search.anchors import initial_band
from mtassay.alignment.search.band import Band, hull, widen
from mtassay.alignment.search.lattice import Ladder
from mtassay.alignment.search.model import MAX_LINK_SIDE, Model, Scorer
from mtassay.text.sentences import SplitText

MIN_PASSES, MAX_PASSES = 2, 4
# Realigning ends once it moves less than this share of the sentences.
CONVERGED = 0.01
# Realigning searches this far from the last ladder, except around certain 1-to-1 links.
MARGIN = 4
CERTAIN = 0.98
# Two guesses of the length ratio that are this close lead to the same ladder.
SAME_RATIO = 0.1
# A long gap is so many steps in a row, of which this share are unlinked or score below 0.
LONG_GAP, GAP_SHARE = 20, 0.75


def align(
    sources: Sequence[SplitText],
    targets: Sequence[SplitText],
    dictionary: Sequence[tuple[str, str]] = (),
    extra_scorers: Sequence[Scorer] = (),
    expect_omissions: bool = False,
) -> list[list[Link]]:
    """Return the links of each pair of articles, with every sentence in exactly one.

    The articles are aligned end to end, so that the scorers learn from all of them at once.
    """
    sizes = [(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]
    corners = np.cumsum([(0, 0), *sizes], axis=0, dtype=np.int64)
    source, target = all_sentences(sources), all_sentences(targets)
    lengths = LengthScorer(source, target)
    scorers: list[Scorer] = [
        lengths,
        LexicalScorer(source, target, dictionary),
        BoundaryScorer(sources, targets),
        *extra_scorers,
    ]
    model = Model(scorers, corners, expect_omissions)
    ladder = _initial_ladder(model, lengths, corners)
    if _has_long_gap(ladder):
        # What has been learnt from the rest may show where the gap really lies.
        model.learn(ladder)
        ladder = model.rough_ladder(initial_band(model, corners))
    for passes in range(1, MAX_PASSES + 1):
        model.learn(ladder)
        before, ladder = ladder, model.best_ladder(_band_around(ladder, corners))
        moved = hull(before.rungs)[0] != hull(ladder.rungs)[0]
        if passes >= MIN_PASSES and moved.mean() < CONVERGED:
            break
    return _links(ladder, corners)


def all_sentences(texts: Sequence[SplitText]) -> list[str]:
    return [sentence for text in texts for sentence in text.sentences]


def _initial_ladder(model: Model, lengths: LengthScorer, corners: np.ndarray) -> Ladder:
    ratios = lengths.likely_ratios()
    if abs(np.log(ratios[0] / ratios[1])) < SAME_RATIO:
        del ratios[1]
    ladders = []
    for ratio in ratios:
        lengths.set_parameters(ratio)
        ladders.append(model.rough_ladder(initial_band(model, corners)))
    return max(ladders, key=lambda ladder: ladder.scores.sum())


def _has_long_gap(ladder: Ladder) -> bool:
    unsure = np.cumsum(~ladder.sizes.all(axis=1) | (ladder.scores < 0))
    return bool(np.any(unsure[LONG_GAP:] - unsure[:-LONG_GAP] > GAP_SHARE * LONG_GAP))


def _band_around(ladder: Ladder, corners: np.ndarray) -> Band:
    least, greatest = hull(ladder.rungs)
    unsure = (ladder.confidence < CERTAIN) | (ladder.sizes.prod(axis=1) != 1)
    rows = ladder.rungs[:-1][unsure, :1] + np.arange(-MARGIN, MARGIN + MAX_LINK_SIDE)
    margins = np.zeros_like(least)
    margins[rows.clip(0, len(least) - 1)] = MARGIN
    return widen(least, greatest, margins, corners)


def _links(ladder: Ladder, corners: np.ndarray) -> list[list[Link]]:
    starts = ladder.rungs[:-1]
    articles = np.searchsorted(corners.sum(axis=1), starts.sum(axis=1), "right") - 1
    merged = ladder.merged[starts[:, 0]], ladder.merged[ladder.rungs[1:, 0]]
    columns = (articles, starts - corners[articles], ladder.sizes, ladder.confidence, *merged)
    links: list[list[Link]] = [[] for _ in corners[1:]]
    for article, (i, j), (a, b), *probabilities in zip(*(c.tolist() for c in columns), strict=True):
        links[article].append(Link(range(i, i + a), range(j, j + b), *probabilities))
    return links
