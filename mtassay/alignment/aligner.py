"""Hunalign's method (Varga et al. 2005): align, learn from the result, and align again."""

from collections.abc import Sequence

import numpy as np

from mtassay.alignment.evidence.boundaries import Boundaries
from mtassay.alignment.evidence.lengths import Lengths
from mtassay.alignment.evidence.words import Words
from mtassay.alignment.links import Link
from mtassay.alignment.search.anchors import first_band
from mtassay.alignment.search.band import Band, hull, widened
from mtassay.alignment.search.lattice import Ladder
from mtassay.alignment.search.model import LONGEST, Evidence, Model
from mtassay.text.sentences import Text

LEAST_REALIGNMENTS, MOST_REALIGNMENTS = 2, 4
# Realigning ends once it moves less than this share of the sentences.
SETTLED = 0.01
# How far from the last ladder a realignment looks, but for where its links are 1-to-1 and certain.
MARGIN = 4
CERTAIN = 0.98
# Two guesses of the length ratio that are this close lead to the same ladder.
SAME_RATIO = 0.1
# A gap is long if, of this many steps in a row, this share link nothing that looks alike.
LONG_GAP, MOSTLY = 20, 0.75


def align(
    sources: Sequence[Text],
    targets: Sequence[Text],
    dictionary: Sequence[tuple[str, str]] = (),
    further: Sequence[Evidence] = (),
    wary: bool = False,
) -> list[list[Link]]:
    """The links of each pair of articles, with every sentence in exactly one.

    All articles are learnt from at once. `further` is evidence from beyond the two texts.
    """
    sizes = [(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]
    corners = np.cumsum([(0, 0), *sizes], axis=0, dtype=np.int64)
    source, target = sentences_of(sources), sentences_of(targets)
    lengths = Lengths(source, target, LONGEST)
    evidence: list[Evidence] = [
        lengths,
        Words(source, target, dictionary),
        Boundaries(sources, targets),
        *further,
    ]
    model = Model(evidence, corners, wary)
    ladder = _first_ladder(model, lengths, corners)
    if _has_long_gap(ladder):
        # What has been learnt from the rest may show where the gap really lies.
        model.learn(ladder)
        ladder = model.sketch(first_band(model, corners))
    for realignments in range(1, MOST_REALIGNMENTS + 1):
        model.learn(ladder)
        before, ladder = ladder, model.ladder(_around(ladder, corners))
        if realignments >= LEAST_REALIGNMENTS and _moved(before, ladder) < SETTLED:
            break
    return _links(ladder, corners)


def sentences_of(texts: Sequence[Text]) -> list[str]:
    return [sentence for text in texts for sentence in text.sentences]


def _first_ladder(model: Model, lengths: Lengths, corners: np.ndarray) -> Ladder:
    ratios = lengths.likely_ratios()
    if abs(np.log(ratios[0] / ratios[1])) < SAME_RATIO:
        del ratios[1]
    ladders = []
    for ratio in ratios:
        lengths.assume(ratio)
        ladders.append(model.sketch(first_band(model, corners)))
    return max(ladders, key=lambda ladder: ladder.scores.sum())


def _has_long_gap(ladder: Ladder) -> bool:
    unsure = np.cumsum(~ladder.sizes.all(axis=1) | (ladder.scores < 0))
    return bool(np.any(unsure[LONG_GAP:] - unsure[:-LONG_GAP] > MOSTLY * LONG_GAP))


def _around(ladder: Ladder, corners: np.ndarray) -> Band:
    least, greatest = hull(ladder.rungs)
    unsure = (ladder.confidence < CERTAIN) | (ladder.sizes.prod(axis=1) != 1)
    rows = ladder.rungs[:-1][unsure, :1] + np.arange(-MARGIN, MARGIN + LONGEST)
    margins = np.zeros_like(least)
    margins[rows.clip(0, len(least) - 1)] = MARGIN
    return widened(least, greatest, margins, corners)


def _moved(before: Ladder, after: Ladder) -> float:
    return float(np.mean(hull(before.rungs)[0] != hull(after.rungs)[0]))


def _links(ladder: Ladder, corners: np.ndarray) -> list[list[Link]]:
    starts = ladder.rungs[:-1]
    articles = np.searchsorted(corners.sum(axis=1), starts.sum(axis=1), "right") - 1
    merged = ladder.merged[starts[:, 0]], ladder.merged[ladder.rungs[1:, 0]]
    columns = (articles, starts - corners[articles], ladder.sizes, ladder.confidence, *merged)
    links: list[list[Link]] = [[] for _ in corners[1:]]
    for article, (i, j), (a, b), *chances in zip(*(c.tolist() for c in columns), strict=True):
        links[article].append(Link(range(i, i + a), range(j, j + b), *chances))
    return links
