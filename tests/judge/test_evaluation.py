import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from mtassay.judge import evaluation


def test_scores_agree_with_scikit_learn_and_a_tie_is_half_right():
    random = np.random.default_rng(0)
    labels = random.random(200) < 0.7
    margins = np.round(labels + random.normal(size=200) - 0.5)
    pairs = pd.DataFrame(
        {"corpus": "c", "segment": range(200), "article": None, "a_preferred": labels}
    )
    found = evaluation.agreement(pairs, margins)
    # Each pair twice, and a tie once each way.
    truth, said = np.tile(labels, 2), np.append(margins > 0, margins >= 0)
    expected = {
        "accuracy": metrics.accuracy_score(truth, said),
        "mcc": metrics.matthews_corrcoef(truth, said),
        "precision_a": metrics.precision_score(truth, said),
        "recall_a": metrics.recall_score(truth, said),
        "precision_b": metrics.precision_score(~truth, ~said),
        "recall_b": metrics.recall_score(~truth, ~said),
        "kendall_tau": np.where(np.where(labels, margins > 0, margins < 0), 1, -1).mean(),
    }
    for name, value in expected.items():
        assert found[f"{name}_low"] < found[name] == pytest.approx(value)
        assert found[name] < found[f"{name}_high"]
