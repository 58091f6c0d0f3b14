from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from mtassay.core.errors import InputError, NotComputable
from mtassay.judge import cross_validation, evaluation
from mtassay.judge.dataset import PairDataset
from mtassay.judge.features.encoders import Encoders
from mtassay.judge.models import learners
from mtassay.judge.models.model import learner_of, probabilities, train
from mtassay.judge.models.preprocessing import balanced
from mtassay.judge.models.word_vectors import read_vectors
from mtassay.judge.predictions import Utilities
from mtassay.judge.saved import FORMAT, Header, Judge, Variant
from mtassay.judge.settings import Experiment, JudgeSettings, NetworkSettings
from mtassay.models.settings import ModelSettings
from tests.judge import planted

SMALL = NetworkSettings(
    lstm_size=8, pair_size=8, dense_size=16, epochs=6, batch_size=64, learning_rate=0.01
)
SETTINGS = JudgeSettings(fused=SMALL)
SIDES = ("good", "smt")
EXPERIMENTS = [
    Experiment(),
    Experiment(model="svm", pca=True),
    Experiment(model="svm", features=("noise", "word_sets"), selection="rfecv"),
    Experiment(model="forest", selection="information_gain"),
    Experiment(selection="chi_square", engines=SIDES, smote=True),
    pytest.param(Experiment(model="fused"), marks=pytest.mark.models),
    pytest.param(Experiment(model="fused", engines=SIDES, smote=True), marks=pytest.mark.models),
]


@pytest.fixture(params=EXPERIMENTS, ids=lambda experiment: experiment.label)
def experiment(request):
    if request.param.model == "fused":
        request.getfixturevalue("torch")
    return request.param


def run(study, experiment, validation="split70", settings=SETTINGS):
    own = study.between(experiment.engines, planted.SYSTEMS)
    return cross_validation.run_trial(own, experiment, settings, "cpu", [validation])


def test_a_model_learns_the_planted_rule_symmetrically_and_repeatably(study, experiment):
    done = run(study, experiment)
    row = next(cross_validation.evaluation(done))
    assert row["accuracy"] > 0.85
    assert row["beats_chrf"]
    np.testing.assert_array_equal(
        done.margins["split70"], run(study, experiment).margins["split70"]
    )
    [(_, model)] = done.rounds["split70"]
    forth = probabilities(model.margins(study.examples))
    back = probabilities(model.margins(study.examples.swapped()))
    assert (forth == 1 - back).all()
    assert (back == 1 - forth).all()


def test_with_shuffled_labels_a_model_falls_to_chance(study, experiment):
    # Each pair is there twice, so a model that met its twin in training would be found out.
    own = study.between(experiment.engines, planted.SYSTEMS)
    labels = np.random.default_rng(1).permutation(own.pairs["a_preferred"])
    shuffled = replace(own, pairs=own.pairs.assign(a_preferred=labels))
    done = run(PairDataset.pooled([shuffled, shuffled]), experiment, "cv10")
    # Over shuffles, the network's MCC has a mean of 0.01 and a standard deviation of 0.1.
    chance = 0.3 if experiment.model == "fused" else 0.15
    assert abs(next(cross_validation.evaluation(done))["mcc"]) < chance


@pytest.mark.parametrize(("segments", "unit"), [(120, "article"), (60, "source")])
def test_folds_hold_out_whole_units_and_test_every_pair_once(segments, unit):
    _, study = planted.study(segments)
    folds = list(study.held_out("cv10", 0))
    assert len(folds) == 10
    assert (np.sum(folds, axis=0) == 1).all()
    [split] = study.held_out("split70", 0)
    assert 0.25 < split.mean() < 0.38
    for tested in (*folds, split):
        assert set(study.pairs[unit][tested]).isdisjoint(study.pairs[unit][~tested])


def test_the_feature_that_decides_is_the_most_important(study):
    lead = study.examples.lead("word_length")
    ruled = PairDataset(
        study.pairs.assign(a_preferred=lead > 0)[lead != 0], study.examples.at(lead != 0)
    )
    rows = cross_validation.importances(run(ruled, Experiment(model="svm")), seed=0)
    assert max(rows, key=lambda row: row["importance"])["feature"] == "word_length"


def test_a_segments_preferences_ignore_its_own_labels():
    outputs, study = planted.study()
    own = study.pairs["segment"] == study.pairs["segment"][0]
    flipped = replace(study, pairs=study.pairs.assign(a_preferred=study.pairs["a_preferred"] ^ own))
    first, second = (
        Utilities.of(outputs, run(each, Experiment(), "cv10"), SETTINGS).values
        for each in (study, flipped)
    )
    row = study.pairs["segment"][0] - 1
    assert (first[row] == second[row]).all()
    assert (first != second).any()


def test_a_fixed_pair_puts_its_first_engine_on_side_a_and_smote_balances_it(study):
    own = study.between(("GOOD", "smt"), planted.SYSTEMS)
    assert set(own.pairs["system_a"]) == {"good"}
    assert set(own.pairs["system_b"]) == {"fair", "poor"}
    assert ((own.examples.lead("repeated_words") < 0) == own.pairs["a_preferred"]).mean() > 0.9
    assert own.lesson.labels.mean() > 0.8
    assert balanced(own.lesson, 0).labels.mean() == 0.5
    with pytest.raises(NotComputable, match="nearest known one is 'good'"):
        study.between(("god", "smt"), planted.SYSTEMS)


@pytest.mark.parametrize("penalty", [1, 1000])
def test_logistic_weights_are_scikit_learns_even_where_the_classes_separate(penalty):
    leads = np.random.default_rng(0).normal(size=(300, 4)) * [1, 10, 100, 0]
    labels = leads[:, 0] + leads[:, 1] > 0
    oracle = LogisticRegression(
        C=1 / penalty, fit_intercept=False, solver="newton-cholesky", tol=1e-10
    )
    expected = oracle.fit(leads, labels).coef_[0]
    assert learners._logistic(leads, labels, penalty) == pytest.approx(expected, abs=1e-5)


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


def test_a_flattened_forest_votes_as_scikit_learns():
    inputs = np.random.default_rng(0).normal(size=(200, 4)).astype(np.float32)
    forest = RandomForestClassifier(5, max_depth=6, random_state=0)
    forest.fit(inputs[:100], inputs[:100].prod(axis=1) > 0)
    votes = learners.voted(learners.flattened(forest), inputs)
    np.testing.assert_allclose(votes, forest.predict_proba(inputs)[:, 1])


def test_a_saved_judge_predicts_as_it_did(study, experiment, tmp_path):
    own = study.between(experiment.engines, planted.SYSTEMS)
    model = train(learner_of(experiment.model), own.lesson, experiment, SETTINGS)
    variant = Variant([measure.name for measure in model.measures], {})
    header = Header(FORMAT, "0", experiment.model, [], Encoders(ModelSettings(), {}), [variant])
    Judge(header, [model]).save(tmp_path / "judge")
    [loaded] = Judge.load(tmp_path / "judge").models
    np.testing.assert_array_equal(loaded.margins(study.examples), model.margins(study.examples))


@pytest.mark.models
@pytest.mark.parametrize("pretrained", [False, True])
def test_the_lstms_learn_a_rule_that_no_feature_shows(torch, tmp_path, pretrained):
    _, study = planted.study()
    labels = np.random.default_rng(0).random(len(study.pairs)) < 0.5
    texts = np.where(labels[:, None], ["Fine", "grim", "ref"], ["grim", "fine", "ref"])
    examples = replace(study.examples, texts=texts.astype(object))
    (tmp_path / "words.vec").write_text("2 3\nfine 1 0 0.5\ngrim 0 1 -0.5\n")
    vectors = tmp_path / "words.vec" if pretrained else None
    experiment = Experiment(model="fused", features=("source",), embeddings=vectors)
    settings = JudgeSettings(fused=msgspec.structs.replace(SMALL, epochs=20))
    done = run(
        PairDataset(study.pairs.assign(a_preferred=labels), examples), experiment, settings=settings
    )
    assert next(cross_validation.evaluation(done))["accuracy"] > 0.95


@pytest.mark.parametrize(
    "text",
    [
        "3 2\nÉté 1 2 \nété 5 5\nb 3 4\n",
        "\ufeff3 2\r\nE\u0301te\u0301\t1\t2\r\n\r\nb 3 4",
        "été 1 2\nb 3.0 4e0\n",
    ],
)
def test_word_vectors_are_read_as_their_makers_write_them(tmp_path, text):
    (tmp_path / "v.vec").write_bytes(text.encode())
    words, vectors = read_vectors(tmp_path / "v.vec", 10)
    assert (words, vectors.tolist()) == (["été", "b"], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"2 2\na 1 2\nb 1\n", "line 3"), (b"\x1f\x8b\x08 \xff\n", "unpacked"), (b"", "no word")],
)
def test_bad_word_vectors_are_refused(tmp_path, content, message):
    (tmp_path / "v.vec").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v.vec", 10)
