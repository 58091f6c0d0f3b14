from dataclasses import replace

import numpy as np
import pytest

from mtassay.statistics.evidence import available_evidence, choose_primary

SEGMENTS = 300


@pytest.fixture
def scored(matrix_of):
    """A matrix in which each system has scores on its first so many segments."""

    def make(name, kind, priority=1, ages=0, **counts):
        scores = {s: np.where(np.arange(SEGMENTS) < n, 1.0, np.nan) for s, n in counts.items()}
        matrix = matrix_of(scores, age=ages)
        declared = {"name": name, "evidence": kind, "priority": priority}
        return replace(matrix, metric=type(name, (matrix.metric,), declared))

    return make


@pytest.mark.parametrize(
    ("judged", "learnt", "expected"),
    [
        ({"a": 100, "b": 100}, {"a": 300, "b": 300}, "raters"),
        ({"a": 99, "b": 99}, {"a": 300, "b": 300}, "model"),
        ({"a": 300}, {"a": 40, "b": 40}, "model"),
        ({"a": 300}, {"a": 300, "b": 40}, "overlap"),
        ({"a": 99, "b": 99}, {"b": 300}, "overlap"),
    ],
)
def test_the_strongest_evidence_that_covers_every_engine_is_primary(
    scored, judged, learnt, expected
):
    matrices = [
        scored("overlap", "lexical", a=300, b=300),
        scored("model", "learned", **learnt),
        scored("raters", "people", **judged),
    ]
    assert choose_primary(available_evidence(matrices)).metric == expected


def test_a_few_ratings_come_after_lexical_scores_and_before_checks(scored):
    kinds = ("checks", "people", "lexical", "learned")
    evidence = available_evidence(scored(kind, kind, a=50, b=50) for kind in kinds)
    assert [each.kind for each in evidence] == ["learned", "lexical", "people", "checks"]


def test_a_new_version_lacks_its_predecessors_ratings(scored):
    people, lexical = available_evidence(
        [
            scored("overlap", "lexical", ages=[1, 0, 0], a1=300, a2=300, b=300),
            scored("raters", "people", ages=[1, 0], a1=300, b=300),
        ]
    )
    assert (people.covers, people.lacks, lexical.lacks) == (("b",), ("a2",), ())
    assert choose_primary([people, lexical]) is lexical


def test_an_engine_that_translated_too_little_to_be_ranked_needs_no_ratings(scored):
    matrices = [
        scored("overlap", "lexical", a=300, b=300, partial=20),
        scored("raters", "people", a=300, b=300),
    ]
    assert choose_primary(available_evidence(matrices)).metric == "raters"


def test_with_no_reference_the_widest_evidence_ranks_those_that_it_can(scored):
    evidence = available_evidence([scored("raters", "people", a=300, b=300)], ["a", "b", "new"])
    assert choose_primary(evidence).lacks == ("new",)
    assert choose_primary([]) is None


@pytest.mark.parametrize(
    ("best", "expected"),
    [({"a": 300, "b": 300}, "best"), ({"a": 300}, "good"), ({"a": 10, "b": 10}, "good")],
)
def test_within_a_kind_priority_decides_unless_coverage_is_poor(scored, best, expected):
    matrices = [scored("good", "learned", 1, a=300, b=300), scored("best", "learned", 2, **best)]
    assert [each.metric for each in available_evidence(matrices)] == [expected]


@pytest.mark.parametrize(
    ("learnt", "lexical", "expected"),
    [
        (5, 300, ["overlap"]),
        (19, 300, ["overlap"]),
        (20, 300, ["model", "overlap"]),
        (5, 5, ["model", "overlap"]),
        (8, 12, ["model", "overlap"]),
        (5, 0, []),
        (20, 0, ["model"]),
    ],
)
def test_a_learned_metric_on_a_few_of_many_segments_has_no_say(scored, learnt, lexical, expected):
    matrices = [scored("model", "learned", a=learnt, b=learnt)]
    matrices += [scored("overlap", "lexical", a=lexical, b=lexical)] if lexical else []
    assert [each.metric for each in available_evidence(matrices)] == expected


@pytest.mark.parametrize(
    ("kind", "counts", "expected"),
    [
        ("learned", {"a": 300, "b": 300, "author": 300}, "free"),
        ("people", {"a": 100, "b": 100, "author": 100}, "free"),
        ("people", {"a": 10, "b": 10, "author": 10}, "model"),
        ("learned", {"a": 5, "b": 5, "author": 5}, "model"),
        ("people", {"a": 300, "author": 300}, "model"),
    ],
)
def test_evidence_that_also_ranks_the_references_author_decides(scored, kind, counts, expected):
    matrices = [scored("free", kind, **counts)]
    for name, own_kind in (("overlap", "lexical"), ("model", "learned")):
        matrix = scored(name, own_kind, 2, a=300, b=300, author=300)
        systems = matrix.systems.assign(own_reference=matrix.names == "author")
        matrices.append(replace(matrix, systems=systems))
    assert choose_primary(available_evidence(matrices)).metric == expected
