import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from mtassay.judge.models import learners


@pytest.mark.parametrize("penalty", [1, 1000])
def test_logistic_weights_are_scikit_learns_even_where_the_classes_separate(penalty):
    leads = np.random.default_rng(0).normal(size=(300, 4)) * [1, 10, 100, 0]
    labels = leads[:, 0] + leads[:, 1] > 0
    oracle = LogisticRegression(
        C=1 / penalty, fit_intercept=False, solver="newton-cholesky", tol=1e-10
    )
    expected = oracle.fit(leads, labels).coef_[0]
    assert learners._fit_logistic(leads, labels, penalty) == pytest.approx(expected, abs=1e-5)


def test_a_flattened_forest_votes_as_scikit_learns():
    inputs = np.random.default_rng(0).normal(size=(200, 4)).astype(np.float32)
    forest = RandomForestClassifier(5, max_depth=6, random_state=0)
    forest.fit(inputs[:100], inputs[:100].prod(axis=1) > 0)
    votes = learners.forest_votes(learners.flatten_forest(forest), inputs)
    np.testing.assert_allclose(votes, forest.predict_proba(inputs)[:, 1])
