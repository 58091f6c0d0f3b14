"""Ordering a corpus's evidence by strength, which is how `[analysis] metric = "auto"` chooses.

It goes by what each metric declares: its kind of `evidence`, and its `priority` within that kind.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mtassay.statistics.score_matrix import EvidenceKind, MetricFormula, ScoreMatrix

# With fewer judged segments for each engine, people's ratings are weaker than a lexical metric.
MIN_JUDGED_SEGMENTS = 100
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
    texts. Without one, they are `engines` and any that some metric ranks.
    """
    ranked, most = [], {}
    for matrix in matrices:
        counts, rows = np.count_nonzero(matrix.scored, axis=1), matrix.ranked
        own = dict(zip(matrix.names[rows], counts[rows].tolist(), strict=True))
        ranked.append((matrix.reference, matrix.metric, own))
        most[matrix.metric.name] = int(counts.max(initial=0))
    wanted = {name for _, metric, own in ranked if metric.evidence == "lexical" for name in own}
    wanted = wanted or {*engines, *(name for _, _, own in ranked for name in own)}
    by_kind: dict[EvidenceKind, list[tuple[int, Evidence]]] = {}
    for reference, metric, own in ranked:
        covers, lacks = tuple(sorted(wanted & own.keys())), tuple(sorted(wanted - own.keys()))
        segments = min((own[name] for name in covers), default=most[metric.name])
        found = Evidence(
            metric.evidence, reference, metric.name, metric.label, covers, lacks, segments
        )
        by_kind.setdefault(metric.evidence, []).append((metric.priority, found))
    return sorted(map(_best, by_kind.values()), key=lambda e: strength(e.kind, e.segments))


def choose_primary(evidence: Sequence[Evidence]) -> Evidence | None:
    """The strongest evidence that covers every engine or, failing that, the most engines."""
    usable = (each for each in evidence if each.covers)
    return min(usable, key=lambda each: len(each.lacks), default=None)


def _best(candidates: list[tuple[int, Evidence]]) -> Evidence:
    """Of one kind's metrics and their priorities, the one that covers the most engines."""
    fewest = min(len(each.lacks) for _, each in candidates)
    widest = [(priority, each) for priority, each in candidates if len(each.lacks) == fewest]
    # A better metric on a handful of segments says less than a good one on all of them.
    enough = min(MIN_JUDGED_SEGMENTS, max(each.segments for _, each in widest) / 2)
    return max(widest, key=lambda pair: (pair[1].segments >= enough, pair[0]))[1]
