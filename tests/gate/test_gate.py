"""The gate's comparisons and statuses, with the library alone."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mtassay.core.corpus import System
from mtassay.gate.comparison import Comparison, compare_scores, compare_versions, lost_segments
from mtassay.gate.settings import GateSettings
from mtassay.gate.status import add_statuses
from mtassay.metrics.base import MeanMetric
from mtassay.metrics.registry import metric_class
from mtassay.statistics.score_matrix import ScoreMatrix

NEW, OLD = (System(name, "engine", Path(name), "mt") for name in ("mt@2", "mt@1"))


class Quality(MeanMetric):
    name = "quality"
    higher_is_better = True


class Errors(MeanMetric):
    higher_is_better = False


def matrix(new, old, metric=Quality, articles=None):
    scores = np.array([new, old], float)
    statistics = np.stack([np.nan_to_num(scores), ~np.isnan(scores)], axis=-1)
    systems = pd.DataFrame({"system": [NEW.name, OLD.name], "own_reference": False})
    segments = pd.DataFrame(
        {"segment": range(1, len(new) + 1), "article": articles, "reference_words": 10}
    )
    return ScoreMatrix("ref", metric, systems, segments, scores, statistics)


def statuses(*changes, **settings):
    usual = {"system": "mt@2", "baseline": "mt@1", "against": "previous", "metric": "chrf"}
    usual |= {"score": 1.0, "baseline_score": 1.0, "delta": -1, "lost_segments": 0, "p_raw": 0.001}
    usual |= {"drop": 1.0, "decimals": 2}
    tests = pd.DataFrame([{"corpus": n, **usual, **change} for n, change in enumerate(changes)])
    return add_statuses(tests, GateSettings(**settings), 0.05)["verdict"].tolist()


def test_the_test_is_one_sided_in_the_metrics_direction():
    old = np.random.default_rng(0).normal(50, 10, 100)
    p = {
        (metric, step): compare_scores(matrix(old + step, old, metric), NEW.name, OLD.name)["p_raw"]
        for metric in (Quality, Errors)
        for step in (-1, 0, 1)
    }
    assert [case for case, value in p.items() if value < 0.99] == [(Quality, -1), (Errors, 1)]
    assert max(p[Quality, -1], p[Errors, 1]) < 0.001


def test_equally_good_versions_seldom_fail_though_articles_differ():
    random = np.random.default_rng(0)
    articles = np.repeat(np.arange(25), 8)

    def version():
        return random.normal(50, 5, 25)[articles] + random.normal(0, 10, len(articles))

    matrices = (matrix(version(), version(), articles=articles) for _ in range(300))
    alarms = sum(compare_scores(each, NEW.name, OLD.name)["p_raw"] <= 0.05 for each in matrices)
    # At a true rate of 5%, more than 24 in 300 come about once in a hundred seeds.
    assert 5 < alarms <= 24


def test_holm_runs_over_all_corpora_but_counts_a_repeated_test_once():
    assert statuses({"p_raw": 0.03}, {"p_raw": 0.5}) == ["passed", "passed"]
    pinned = {"corpus": 0, "against": "pinned", "p_raw": 0.03}
    untested = {"baseline": None, "p_raw": np.nan, "lost_segments": np.nan}
    assert statuses({"p_raw": 0.03}, pinned, untested) == ["worse", "worse", "untested"]


@pytest.mark.parametrize(
    ("metric", "delta", "status"),
    [
        ("chrf", -0.49, "passed"),
        ("chrf", -0.5, "worse"),
        ("ter", 0.6, "worse"),
        ("comet", -0.004, "passed"),
        ("comet", -0.006, "worse"),
    ],
)
def test_min_delta_is_in_points_of_a_hundred(metric, delta, status):
    declared = {name: getattr(metric_class(metric), name) for name in ("scale", "higher_is_better")}
    scores = matrix(np.full(32, delta), np.zeros(32), type(metric, (Quality,), declared))
    assert statuses(compare_scores(scores, NEW.name, OLD.name)) == [status]


def test_lost_segments_fail_even_a_better_version_unless_allowed():
    better = {"drop": -5, "p_raw": 1.0, "lost_segments": 1}
    assert statuses(better) == ["lost"]
    assert statuses(better, max_lost=1) == ["passed"]
    assert statuses(better, accepted=("MT@2",)) == ["accepted"]


def test_what_counts_as_lost():
    old = pd.Series({1: "a", 2: "b", 3: "", 4: "d"})
    assert lost_segments(pd.Series({1: "a", 3: "", 4: "", 5: "e"}), old, None) == [2, 4]
    assert lost_segments(pd.Series({1: "a", 2: "b", 3: "c", 4: ""}), old, None) == []


@pytest.mark.parametrize(
    ("before", "now", "lost"), [(0, 2, 0), (0, 7, 7), (9, 14, 0), (20, 31, 31)]
)
def test_empty_lines_are_lost_unless_chance_explains_them(before, now, lost):
    old = pd.Series([""] * before + ["text"] * (1000 - before))
    new = pd.Series(["text"] * (1000 - now) + [""] * now)
    assert len(lost_segments(new, old, None)) == lost


def test_an_aligners_doubts_are_no_loss_but_a_missing_article_is():
    old = pd.Series("text", range(1, 41))
    articles = pd.Series(["long"] * 38 + ["short"] * 2, old.index)
    assert lost_segments(old.drop([5, 6]), old, articles) == []
    assert lost_segments(old.drop([5, 39, 40]), old, articles) == [39, 40]
    assert len(lost_segments(old.drop(range(1, 11)), old, articles)) == 10


def test_the_worst_segments_come_with_their_texts_and_the_lost_first():
    scores = matrix([10, 60, np.nan, 40], [50, 50, 50, 50])
    segments = scores.segments.assign(source=list("abcd"))
    texts = {NEW.name: pd.Series({1: "x", 2: "y", 4: "z"}), OLD.name: pd.Series("o", [1, 2, 3, 4])}
    tests, worst = compare_versions(
        [Comparison(NEW, "previous", OLD)], [scores], segments, texts.get, 5
    )
    assert tests.loc[0, ["segments", "lost_segments", "baseline_score"]].tolist() == [3, 1, 50]
    assert worst[["source", "text"]].fillna("").sum(axis=1).tolist() == ["c", "ax", "dz"]


def gated_by(samples, changed=range(300), named=None):
    """The metric of the gate's test, where each kind of evidence has these (new, old) segments."""
    found = {}
    for kind, scored in ({"lexical": [range(300)] * 2} | samples).items():
        metric = type(kind, (Quality,), {"name": kind, "evidence": kind})
        new, old = (np.where(np.isin(range(300), own), 50.0, np.nan) for own in scored)
        found[kind] = matrix(new, old, metric)
    old = pd.Series("old", range(1, 301))
    texts = {OLD.name: old, NEW.name: old.mask(np.isin(range(300), changed), "new")}
    segments = found["lexical"].segments.assign(source="s")
    tests, _ = compare_versions(
        [Comparison(NEW, "previous", OLD)],
        [*found.values()],
        segments,
        texts.get,
        0,
        found.get(named),
    )
    return tests["metric"].item()


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        ({"people": [range(100)] * 2, "learned": [range(300)] * 2}, "people"),
        ({"people": [[], range(300)], "learned": [range(300)] * 2}, "learned"),
        ({"people": [[], range(300)], "learned": [[], range(300)]}, "lexical"),
        ({"people": [range(99)] * 2, "learned": [range(5)] * 2}, "lexical"),
    ],
)
def test_the_gate_takes_the_strongest_evidence_that_both_versions_have(samples, expected):
    assert gated_by(samples) == expected


def test_scores_on_the_unchanged_segments_alone_cannot_pass_a_version():
    assert gated_by({"people": [range(270), range(300)]}, changed=range(270, 300)) == "lexical"


def test_a_named_metric_gates_the_versions_that_have_it():
    assert gated_by({"people": [range(300)] * 2}, named="lexical") == "lexical"
    assert gated_by({"people": [[], range(300)]}, named="people") == "lexical"


def test_an_error_message_in_place_of_translations_is_a_loss():
    old = pd.Series([f"line {number}" for number in range(500)])
    new = (old + ".").mask(old.index.isin(range(100, 130)), "Error 503")
    assert lost_segments(new, old, None) == list(range(100, 130))
    assert lost_segments(old, new, None) == lost_segments(new, new, None) == []
    repeats = old.mask(old.index < 50, "OK")
    assert lost_segments(repeats.replace("OK", "Okay"), repeats, None) == []
