"""People's scores that are penalties stop a corpus; those that only disagree with chrF do not."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mtassay.core.corpus import ScoreFile
from mtassay.core.errors import InputError
from mtassay.metrics.imported.direction import check_ratings, look_like_penalties
from mtassay.project.project import open_project

CORPUS = "corpora/news.de-en"
FEW, MANY = np.tile([0, 0, 1, 0, 0], 6), np.tile([2, 5, 6, 5, 25, 3, 10, 2, 7, 11], 3)
ADVICE = r"judgements.csv.* look like penalties.* higher_is_better .* \[metrics.human\]"


def table(**scores):
    rows = [f"{n},{name},{s}" for name, own in scores.items() for n, s in enumerate(own, 1)]
    return ["segment,system,score", *rows]


@pytest.fixture
def means(project, write_files, frame_of):
    def by_engine(good, poor, setting=""):
        settings = f'[scoring]\nmetrics = ["chrf"]\n[metrics.human]\n{setting}'
        ratings = table(good=good, poor=poor)
        write_files(project, {f"{CORPUS}/judgements.csv": ratings, "mtassay.toml": settings})
        return frame_of(project, "human_scores").groupby("system")["score"].mean().tolist()

    return by_engine


def test_penalties_stop_the_corpus_until_the_setting_says_which_way_they_run(means):
    with pytest.raises(InputError, match=ADVICE):
        means(FEW, MANY)
    assert means(FEW, MANY, "higher_is_better = false") == pytest.approx([-0.2, -7.6])
    assert means(FEW, MANY, "higher_is_better = true") == pytest.approx([0.2, 7.6])


@pytest.mark.parametrize(
    ("good", "poor"),
    [
        (MANY, FEW),
        (-MANY, -FEW),
        (100 - MANY, 100 - FEW),
        (FEW, 100 - MANY),
        ([0] * 30, [1] * 30),
        ([1] * 30, [2, 2, 2, 2, 5] * 6),
    ],
    ids=["low but with chrF", "negated", "percent", "extreme", "pass or fail", "one to five"],
)
def test_other_ratings_stand(means, good, poor):
    assert means(good, poor) == pytest.approx([np.mean(good), np.mean(poor)])


def test_with_no_reference_the_penalties_are_blamed_and_not_the_metric(project, write_files, means):
    shutil.rmtree(project / CORPUS / "references")
    write_files(project / CORPUS, {"scores/cometkiwi.csv": table(good=[0.9] * 30, poor=[0.6] * 30)})
    with pytest.raises(InputError, match=ADVICE):
        means(FEW, MANY)
    assert means(FEW, MANY, "higher_is_better = false") == pytest.approx([-0.2, -7.6])


def test_penalties_that_follow_chrf_only_loosely_are_found():
    random = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([range(10), range(500)], names=["system", "segment"])
    quality = pd.Series(random.normal(size=len(index)), index)
    penalties = np.exp(random.normal(size=len(index)) - 0.08 * quality).round()
    with pytest.raises(InputError, match=ADVICE):
        check_ratings(ScoreFile("human", Path("judgements.csv")), penalties, [("chrF", quality)])


def test_a_setting_that_does_not_suit_a_corpus_is_warned_of(means, caplog):
    means(100 - FEW, 100 - MANY, "higher_is_better = false")
    assert "check higher_is_better under [metrics.human]" in caplog.text


def test_the_section_takes_no_other_setting(project, write_files):
    with pytest.raises(InputError, match="only higher_is_better"):
        open_project(write_files(project, {"mtassay.toml": '[metrics.human]\nlabel = "MQM"'}))


def test_of_real_ratings_only_mqm_with_its_sign_dropped_looks_like_penalties(shared):
    paths = list(shared.glob("*/corpora/*/judgements.csv"))
    assert paths
    for path in paths:
        scores = pd.read_csv(path)["score"].dropna()
        assert not look_like_penalties(scores)
        assert look_like_penalties(scores.abs()) == (scores.max() <= 0)
