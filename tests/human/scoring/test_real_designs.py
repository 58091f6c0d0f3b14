"""The metric `human` on the public corpora, and on truths planted in their designs."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import lsqr
from scipy.stats import t

from mtassay.answers.leaders import Contest
from mtassay.answers.rankings import Ranking
from mtassay.statistics.anova import AnovaDesign
from tests.human.designs import REAL, false_alarms, human_matrix, planted, ranked, real_design

UNBALANCED = ["esa en-cs", "esa en-ja", "ted", "wmt16"]
# People put an engine significantly below another if p is under this.
SIGNIFICANT = 0.0025


@cache
def real(shared, name):
    """Return the standings, the comparisons, and people's segments × engines, by article."""
    judgements, articles = real_design(shared, name)
    given = judgements.assign(score=judgements["score"].fillna(-judgements["rank"]))
    table, tests = ranked(human_matrix(judgements, articles=articles))
    means = given.pivot_table("score", "segment", "system")[table.index]
    return table, tests, means.set_axis(np.array(articles)[means.index - 1])


def clustered_p(differences):
    differences = differences.dropna()
    sums = (differences - differences.mean()).groupby(level=0).sum()
    error = np.sqrt(len(sums) * sums.var()) / len(differences)
    return 2 * t.sf(abs(differences.mean()) / error, len(sums) - 1)


def least_squares_means(judgements):
    """The systems' effects beside fixed ones of segments and raters, by a general solver."""
    factors = [pd.get_dummies(judgements[name]) for name in ("system", "segment", "rater")]
    design = hstack([csr_array(factor.to_numpy(float)) for factor in factors])
    effects = lsqr(design, judgements["score"], atol=1e-10, btol=1e-10)[0]
    return pd.Series(effects[: factors[0].shape[1]], factors[0].columns)


def ordered_alike(tests, means):
    gaps = means[tests["system_a"]].to_numpy() - means[tests["system_b"]].to_numpy()
    return np.sign(gaps) == np.sign(tests["delta"])


@pytest.mark.parametrize("name", REAL)
def test_the_leaders_have_peoples_first_engine_and_none_clearly_below_it(shared, name):
    table, tests, given = real(shared, name)
    assert table["rank"].notna().all()
    rows = table.reset_index()
    ranking = Ranking("none", "human", "Human", "people", 2, True, 0.05, rows, rows, tests)
    leaders, first = set(Contest(ranking, (), {}).leaders), given.mean().idxmax()
    assert first in leaders
    assert all(clustered_p(given[first] - given[n]) > SIGNIFICANT for n in leaders - {first})


def test_pairs_are_ordered_as_peoples_means_order_them(shared):
    plain, adjusted = [], []
    for name in REAL:
        _, tests, given = real(shared, name)
        plain += list(alike := ordered_alike(tests, given.mean()))
        # Removing the raters' effects reverses only pairs that the plain means cannot tell apart.
        for a, b in tests.loc[~alike, ["system_a", "system_b"]].to_numpy():
            assert clustered_p(given[a] - given[b]) > SIGNIFICANT
        judgements, _ = real_design(shared, name)
        means = given.mean() if name == "wmt16" else least_squares_means(judgements)
        adjusted += list(ordered_alike(tests, means))
    assert np.mean(adjusted) >= 0.99 and np.mean(plain) >= 0.93


@pytest.mark.parametrize("name", ["esa en-cs", "ted"])
def test_a_planted_truth_is_recovered_under_harsh_and_lenient_raters(shared, rng, name):
    design, articles = real_design(shared, name)
    engines = sorted(system for system in set(design["system"]) if not system.startswith("ref"))
    truth = pd.Series(np.arange(len(engines), dtype=float), engines)
    errors, plain = [], []
    for _ in range(10):
        judgements = planted(design, articles, truth, rng)
        table, _ = ranked(human_matrix(judgements, articles=articles))
        errors.append((table["score"] - truth).std())
        plain.append((judgements.groupby("system")["score"].mean() - truth).std())
    assert np.mean(errors) < min(1, np.mean(plain) / 2)


def test_a_planted_order_is_recovered_from_sparse_ranks(shared, rng):
    design, articles = real_design(shared, "wmt16")
    engines = sorted(set(design["system"]))
    truth = {engine: -4.0 * place for place, engine in enumerate(engines)}
    matrix = human_matrix(planted(design, articles, truth, rng), articles=articles)
    table, _ = ranked(matrix)
    assert table.index.tolist() == engines and table["coverage"].max() < 0.9
    anova = AnovaDesign.of(matrix)
    assert anova.table.mean(axis=1) == pytest.approx(table["score"].to_numpy())


@pytest.mark.parametrize("name", UNBALANCED)
def test_equal_engines_differ_in_a_twentieth_of_trials(shared, rng, name):
    assert 0.03 <= false_alarms(*real_design(shared, name), 40, rng) <= 0.075
