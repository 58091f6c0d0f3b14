"""Which judgements the metric `human` comes from, and what it refuses to compare."""

from dataclasses import replace

import numpy as np
import pytest

import mtassay
from mtassay.answers.domains import domain_tests
from mtassay.core.errors import InputError
from tests.human.designs import human_matrix, ranked, scores_of

SCORES = [(1, "a", "r", None, None, 70), (1, "b", "r", None, None, 90)]
RANKS = [(1, "a", "r", "x", 1, None), (1, "b", "r", "x", 2, None)]
MARKS = [
    *[(1, "a", "r", "Accuracy", "Major"), (1, "a", "r", "Fluency/Punctuation", "minor")],
    (1, "b", "r", None, None),
]


@pytest.mark.parametrize(
    ("judgements", "marks", "kind", "expected"),
    [
        (SCORES + RANKS, MARKS, "scores", [70, 90]),
        (RANKS, MARKS, "errors", [-5.1, 0]),
        (RANKS, [], "ranks", [100, 0]),
        (SCORES[:1] + RANKS, [], "ranks", [100, 0]),
        (SCORES[:1], [], "scores", [70]),
    ],
)
def test_scores_come_before_errors_and_errors_before_ranks(judgements, marks, kind, expected):
    found, _ = scores_of(judgements, marks)
    assert f"from:{kind}" in found.signature
    assert found.rows["score"].tolist() == pytest.approx(expected)


def test_judged_references_alone_give_no_scores():
    rows = [(1, "ref1", "r", "x", 1, 90), (1, "ref2", "r", "x", 2, 80)]
    assert scores_of(rows)[0] is None


def test_each_reading_of_a_translation_counts_once():
    marks = [*MARKS, (1, "a", "s", None, None), (1, "b", "s", None, None)]
    assert scores_of(marks=marks)[0].rows["score"].tolist() == pytest.approx([-2.55, 0])


def test_translations_that_are_clean_by_inference_have_no_lenient_rater():
    marks = [(n, "a", "r", "Style", "minor") for n in range(1, 41)]
    marks += [(n, "b", "r", "Style", "minor") for n in range(1, 11)]
    table, _ = ranked(human_matrix(marks=marks))
    assert table["score"].to_dict() == {"b": -0.25, "a": -1}


def test_an_engine_with_an_unknown_severity_has_no_score():
    marks = [*MARKS, (1, "c", "r", "Style", "dreadful")]
    assert scores_of(marks=marks)[0].rows["system"].tolist() == ["a", "b"]


def test_engines_rated_on_separate_segments_are_not_ranked():
    rows = [(n + 1, "ab"[n < 50], "r", None, None, n) for n in range(100)]
    assert "a; b" in scores_of(rows)[0].skip.reason
    assert not len(human_matrix(rows).ranked)


def test_wins_among_separate_opponents_are_not_compared():
    screens = {"a": ("x", 1), "b": ("x", 2), "c": ("x", 3), "d": ("y", 1), "e": ("y", 2)}
    rows = [
        (n, system, "r", f"{screen}{n}", rank, None)
        for n in range(1, 30)
        for system, (screen, rank) in screens.items()
    ]
    assert "a, b, c; d, e" in scores_of(rows)[0].skip.reason
    assert human_matrix(rows).names.tolist() == ["a", "b", "c"]


def test_an_engine_with_a_handful_of_ratings_is_compared_on_those_alone(rng):
    rows = [(n, e, "r", None, None, rng.normal()) for n in range(1, 101) for e in "ab"]
    rows += [(n, "c", "r", None, None, 3.0) for n in range(1, 4)]
    table, tests = ranked(human_matrix(rows))
    assert np.isnan(table.loc["c", "rank"]) and "3 of 100" in table.loc["c", "note"]
    assert tests["segments"].tolist() == [100, 3, 3] and tests["winner"].isna().all()


def test_an_engine_is_not_tested_in_a_domain_where_nobody_judged_it(rng):
    levels = {"a": 70, "b": 60, "c": 50}
    rows = [(n, e, "r", None, None, rng.normal(levels[e])) for n in range(1, 101) for e in levels]
    matrix = human_matrix([row for row in rows if row[1] != "c" or row[0] <= 50])
    segments = matrix.segments.assign(domain=np.repeat(["news", "social"], 50))
    tests = domain_tests(replace(matrix, segments=segments), list(levels), 0.05)
    assert tests.groupby("domain")["winner"].count().to_dict() == {"news": 3, "social": 1}


def test_it_cannot_be_scored_from_texts():
    with pytest.raises(InputError, match=r"people's opinion.*judgements\.csv"):
        mtassay.score(["a text"], [["a text"]], metrics=["human"])
