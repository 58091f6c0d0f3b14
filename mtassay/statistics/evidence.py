"""Ordering a corpus's evidence by strength, which is how `[analysis] metric = "auto"` chooses.

It goes by what each metric declares: its kind of `evidence`, and its `priority` within that kind.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mtassay.statistics.score_matrix import EvidenceKind, MetricFormula, ScoreMatrix

# With fewer judged segments for each engine, people's ratings are weaker than a lexical metric.
MIN_JUDGED_SEGMENTS = 100
# A learned metric on fewer can seldom tell even a ruined engine from a good one.
MIN_LEARNED_SEGMENTS = 20
_ORDER = ("people", "learned", "lexical", "few people", "checks")


@dataclass(frozen=True)
class Evidence:
    """The metric that stands for one kind of evidence, and the engines that it can rank."""

    kind: EvidenceKind
    reference: str
    metric: str
    label: str
    # The ranked engines' system names, by whether this metric ranks them.
    covers: tuple[str, ...]
    lacks: tuple[str, ...]
    # The fewest segments that any covered engine has a score on; if none is covered, the most
    # that any version has.
    segments: int

    @property
    def name(self) -> tuple[str, str]:
        """The key of its score matrix."""
        return self.reference, self.metric


@dataclass(frozen=True)
class _Coverage:
    """What a score matrix has scores on. It is kept in place of the matrix, which may be large."""

    reference: str
    metric: MetricFormula
    # Each ranked engine's number of scored segments.
    ranked: dict[str, int]
    # The engines that it cannot rank because they had a hand in its reference.
    authors: set[str]
    # The most segments that any version has a score on, and how many the corpus has.
    most: int
    size: int

    @classmethod
    def of(cls, matrix: ScoreMatrix) -> Self:
        counts, rows = np.count_nonzero(matrix.scored, axis=1), matrix.ranked
        ranked = dict(zip(matrix.names[rows], counts[rows].tolist(), strict=True))
        authors, most = set(matrix.names[matrix.own_reference]), int(counts.max(initial=0))
        return cls(matrix.reference, matrix.metric, ranked, authors, most, len(matrix.segments))


def can_decide(metric: MetricFormula) -> bool:
    """Whether the metric may rank engines without being named in the settings."""
    return metric.priority > 0 or metric.evidence == "people"


def strength(kind: EvidenceKind, segments: int) -> int:
    """The place of this much evidence in the order of strength; 0 is the strongest."""
    return _ORDER.index(
        "few people" if kind == "people" and segments < MIN_JUDGED_SEGMENTS else kind
    )


def available_evidence(
    matrices: Iterable[ScoreMatrix], engines: Iterable[str] = ()
) -> list[Evidence]:
    """One metric for each kind of evidence among the matrices, the strongest kind first.

    The engines to cover are those that a lexical metric ranks, since it needs nothing but their
    texts. Without one, they are `engines` and any that some metric ranks. A learned metric on a
    few of many segments is no evidence.
    """
    coverages = list(map(_Coverage.of, matrices))
    lexical = [each.most for each in coverages if each.metric.evidence == "lexical"]
    # With no reference, what it would displace is the checks, which see every segment.
    breadth = max(lexical or [each.size for each in coverages], default=0)
    enough = min(MIN_LEARNED_SEGMENTS, breadth / 2)
    coverages = [c for c in coverages if c.metric.evidence != "learned" or c.most >= enough]
    wanted = _wanted(coverages, engines)
    by_kind: dict[EvidenceKind, list[tuple[int, Evidence]]] = {}
    for each in coverages:
        metric, own = each.metric, each.ranked
        covers, lacks = tuple(sorted(wanted & own.keys())), tuple(sorted(wanted - own.keys()))
        segments = min((own[name] for name in covers), default=each.most)
        found = Evidence(
            metric.evidence, each.reference, metric.name, metric.label, covers, lacks, segments
        )
        by_kind.setdefault(metric.evidence, []).append((metric.priority, found))
    return sorted(map(_best, by_kind.values()), key=lambda e: strength(e.kind, e.segments))


def choose_primary(evidence: Sequence[Evidence]) -> Evidence | None:
    """The strongest evidence that covers every engine or, failing that, the most engines."""
    usable = (each for each in evidence if each.covers)
    return min(usable, key=lambda each: len(each.lacks), default=None)


def _wanted(coverages: Sequence[_Coverage], engines: Iterable[str]) -> set[str]:
    lexical = [each for each in coverages if each.metric.evidence == "lexical"]
    usual = {name for each in lexical for name in each.ranked}
    if not usual:
        return {*engines, *(name for each in coverages for name in each.ranked)}
    # An engine behind the reference joins them if stronger evidence can rank it with them all.
    authors = {name for each in lexical for name in each.authors}
    wanted = set(usual)
    for each in coverages:
        place = strength(each.metric.evidence, min(each.ranked.values(), default=0))
        if place < _ORDER.index("lexical") and usual <= each.ranked.keys():
            wanted |= authors & each.ranked.keys()
    return wanted


def _best(candidates: list[tuple[int, Evidence]]) -> Evidence:
    """Of one kind's metrics and their priorities, the one that covers the most engines."""
    fewest = min(len(each.lacks) for _, each in candidates)
    widest = [(priority, each) for priority, each in candidates if len(each.lacks) == fewest]
    # A better metric on a handful of segments says less than a good one on all of them.
    enough = min(MIN_JUDGED_SEGMENTS, max(each.segments for _, each in widest) / 2)
    return max(widest, key=lambda pair: (pair[1].segments >= enough, pair[0]))[1]
